package io.slurmcoroner.cli.upgrade;

import io.slurmcoroner.connectors.broker.EmbeddedBroker;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;

/** Only the broker of a data folder, in a process of its own, as if Kafka were the site's. */
public final class OwnBroker {
    static final String SIGN = "The broker is up";

    private OwnBroker() {}

    /** The arguments are the broker's folder and its port. */
    public static void main(String[] arguments) {
        try (EmbeddedBroker unused = EmbeddedBroker.start(Path.of(arguments[0]), Integer.parseInt(arguments[1]))) {
            System.out.println(SIGN);
            new Semaphore(0).acquireUninterruptibly();
        }
    }
}
