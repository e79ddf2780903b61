package io.slurmcoroner.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.slurmcoroner.cli.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code bench/run resident}, which {@code .ci/one-jvm} starts and calls. */
@Command(name = "resident", hidden = true, description = "Runs in this JVM each call that comes over a Unix socket.")
final class ResidentCommand implements Callable<Integer> {
    private static final ObjectMapper JSON = new ObjectMapper();

    record Outcome(int exitCode, String out, String err) {}

    @Parameters(paramLabel = "SOCKET")
    Path socket;

    @Override
    public Integer call() throws IOException {
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            server.bind(UnixDomainSocketAddress.of(socket));
            while (true) {
                SocketChannel caller = server.accept();
                new Thread(() -> answer(caller)).start();
            }
        }
    }

    private static void answer(SocketChannel caller) {
        try (caller) {
            String[] arguments = JSON.readValue(Channels.newInputStream(caller).readAllBytes(), String[].class);
            StringWriter out = new StringWriter();
            StringWriter err = new StringWriter();
            int exitCode = Main.run(arguments, new PrintWriter(out), new PrintWriter(err));
            JSON.writeValue(Channels.newOutputStream(caller), new Outcome(exitCode, out.toString(), err.toString()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
