package io.slurmcoroner.cli.settings;

import io.slurmcoroner.connectors.broker.BrokerLogin;
import io.slurmcoroner.connectors.secret.PrivateFiles;
import io.slurmcoroner.connectors.secret.Secrets;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.files.TextFiles;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** The files in {@code credentials-dir}: the embedded broker's login, and the live view's token. */
public final class Credentials {

    private Credentials() {}

    private static Path file(Settings settings, String name) {
        return settings.find(KafkaSettings.CREDENTIALS_DIR)
                .orElseGet(() -> settings.get(KafkaSettings.DATA_DIR))
                .resolve(name);
    }

    public static Path clientFile(Settings settings) {
        return file(settings, "client.properties");
    }

    public static Path viewTokenFile(Settings settings) {
        return file(settings, "view-token");
    }

    /** The name that {@code run --local} gave to its cluster, for commands that may not enter the data folder. */
    public static Optional<String> localCluster(Settings settings) {
        Path file = file(settings, "cluster");
        return Files.isReadable(file)
                ? read(file).map(String::strip).filter(name -> !name.isEmpty())
                : Optional.empty();
    }

    /** The cluster that a command means: the setting's, else that of {@code run --local}, else the default. */
    public static String cluster(Settings settings) {
        return localCluster(settings)
                .filter(local -> !settings.isGiven(RuleSettings.CLUSTER, ""))
                .orElse(settings.get(RuleSettings.CLUSTER));
    }

    public static void keepLocalCluster(Settings settings, String name) {
        write(file(settings, "cluster"), name + "\n");
    }

    /** A token that is kept nowhere. */
    public static String newToken() {
        return Secrets.random();
    }

    /** Reads the live view's token, or makes it. */
    public static String viewToken(Settings settings) {
        Path file = viewTokenFile(settings);
        String token = read(file).map(String::strip).orElseGet(Secrets::random);
        if (!token.matches("[A-Za-z0-9._~-]{16,256}")) {
            throw Failure.usage(
                    file + " must hold one word of 16 or more letters and digits; delete it to get a new one");
        }
        if (!Files.exists(file)) {
            write(file, token + "\n");
        }
        return token;
    }

    /** Reads the embedded broker's login, or makes it, and leaves it for clients with the broker's address. */
    public static BrokerLogin brokerLogin(Settings settings, String brokers) {
        settings.find(KafkaSettings.CREDENTIALS_DIR).ifPresent(Credentials::refuseAnotherUsers);
        Path file = clientFile(settings);
        BrokerLogin login = read(file)
                .map(text -> BrokerLogin.in(text)
                        .orElseThrow(() -> Failure.usage(
                                file + " does not hold the embedded broker's login; move it away to get a new one")))
                .orElseGet(() -> new BrokerLogin(Secrets.random()));
        write(file, login.clientFile(brokers));
        write(file(settings, "kcat.conf"), login.kcatFile(brokers));
        return login;
    }

    /** Root's trial on an installed machine would else point the service's clients at its own broker. */
    private static void refuseAnotherUsers(Path folder) {
        try {
            if (System.getProperty("user.name").equals("root") && (int) Files.getAttribute(folder, "unix:uid") != 0) {
                throw Failure.usage(folder + " holds the login of a broker that runs as "
                        + Files.getOwner(folder).getName()
                        + "; start that with `systemctl start coroner`, or give this one another --credentials-dir");
            }
        } catch (NoSuchFileException notMadeYet) {
            // It will be this user's.
        } catch (IOException e) {
            throw failure("read", folder, e);
        }
    }

    private static Optional<String> read(Path file) {
        try {
            return Optional.of(TextFiles.read(file));
        } catch (NoSuchFileException notMadeYet) {
            return Optional.empty();
        } catch (IOException e) {
            throw failure("read", file, e);
        }
    }

    private static void write(Path file, String text) {
        try {
            PrivateFiles.write(file, text);
        } catch (IOException e) {
            throw failure("write", file, e);
        }
    }

    private static Failure failure(String verb, Path file, IOException error) {
        String cause = error instanceof AccessDeniedException ? "permission denied" : TextFiles.causeOf(error);
        return Failure.of(
                "cannot " + verb + " " + file + " (" + cause
                        + "); run this as its owner, or choose another credentials-dir",
                error);
    }
}
