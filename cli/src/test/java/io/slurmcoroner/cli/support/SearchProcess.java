package io.slurmcoroner.cli.support;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.connectors.broker.EmbeddedBroker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** A real Elasticsearch or OpenSearch from its zip, on loopback. The bench compiles it too: use no test library. */
public class SearchProcess implements AutoCloseable {
    protected static final boolean ROOT = System.getProperty("user.name").equals("root");

    private final String product;
    private final Path javaHome;
    private final Path home;
    private final int port = EmbeddedBroker.freePort(0);
    private final Thread cleanUp = new Thread(this::kill);
    private @Nullable Process process;

    /** Unpacks the build's zip, or the one that {@code -DPRODUCT.zip} names, to run on {@code -DPRODUCT.java}. */
    public SearchProcess(String product, Path target) throws IOException {
        this.product = product;
        javaHome = Path.of(System.getProperty(product + ".java", System.getProperty("java.home")));
        // The servers refuse to run as root, and another user may be unable to enter the checkout.
        home = Files.createTempDirectory(ROOT ? Path.of("/tmp") : target, "coroner-" + product)
                .toAbsolutePath();
        unzip(Path.of(System.getProperty(product + ".zip", target + "/search-servers/" + product + ".zip")));
        Files.createDirectories(home.resolve("tmp"));
        Files.createDirectories(home.resolve("plugins"));
        configure(
                "network.host: 127.0.0.1",
                "http.port: " + port,
                "transport.port: 0",
                "discovery.type: single-node",
                "cluster.routing.allocation.disk.threshold_enabled: false");
        Runtime.getRuntime().addShutdownHook(cleanUp);
    }

    private void unzip(Path file) throws IOException {
        try (ZipFile zip = new ZipFile(file.toFile())) {
            for (ZipEntry entry : zip.stream().toList()) {
                Path target =
                        home.resolve(entry.getName().substring(entry.getName().indexOf('/') + 1));
                Path folder =
                        Files.createDirectories(entry.isDirectory() ? target : requireNonNull(target.getParent()));
                if (!entry.isDirectory()) {
                    Files.copy(zip.getInputStream(entry), target);
                    target.toFile().setExecutable(folder.endsWith("bin"));
                }
            }
        }
    }

    public Path config(String name) {
        return home.resolve("config").resolve(name);
    }

    /** Where the indices lie. */
    public Path data() {
        return home.resolve("data");
    }

    public void configure(String... lines) throws IOException {
        Files.writeString(config(product + ".yml"), "\n" + String.join("\n", lines), StandardOpenOption.APPEND);
    }

    /** Returns before the server answers. */
    public void launch() throws IOException {
        List<String> command = new ArrayList<>();
        if (ROOT) {
            UserPrincipal nobody =
                    home.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody");
            for (Path each : tree()) {
                Files.setOwner(each, nobody);
            }
            command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
        }
        command.add(home.resolve("bin").resolve(product).toString());
        ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
        String variable = product.equals("elasticsearch") ? "ES" : "OPENSEARCH";
        builder.environment().put("HOME", home.toString());
        builder.environment().put(variable + "_JAVA_HOME", javaHome.toString());
        builder.environment().put(variable + "_TMPDIR", home.resolve("tmp").toString());
        builder.environment().put(variable + "_JAVA_OPTS", "-Xms256m -Xmx256m -XX:TieredStopAtLevel=1");
        process = builder.redirectErrorStream(true)
                .redirectOutput(home.resolve("console.log").toFile())
                .start();
    }

    public int port() {
        return port;
    }

    public boolean isAlive() {
        return process != null && process.isAlive();
    }

    public void askToStop() {
        if (process != null) {
            process.destroy();
        }
    }

    /** Returns once it has ended in good order. */
    public void stop() {
        askToStop();
        requireNonNull(process).onExit().orTimeout(2, TimeUnit.MINUTES).join();
    }

    public String console() {
        try {
            return Files.readString(home.resolve("console.log"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<Path> tree() throws IOException {
        try (Stream<Path> paths = Files.walk(home)) {
            return paths.sorted(Comparator.reverseOrder()).toList();
        }
    }

    private void kill() {
        if (process != null) {
            // Elasticsearch's launcher runs the server as its child.
            List<ProcessHandle> all = Stream.concat(process.descendants(), Stream.of(process.toHandle()))
                    .toList();
            all.forEach(ProcessHandle::destroyForcibly);
            process.onExit().join();
        }
    }

    @Override
    public void close() throws IOException {
        Runtime.getRuntime().removeShutdownHook(cleanUp);
        kill();
        for (Path each : tree()) {
            Files.deleteIfExists(each);
        }
    }
}
