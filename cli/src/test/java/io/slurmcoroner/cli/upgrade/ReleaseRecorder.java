package io.slurmcoroner.cli.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.cli.support.Child;
import io.slurmcoroner.cli.support.SearchProcess;
import io.slurmcoroner.connectors.support.FakeScontrol;
import io.slurmcoroner.connectors.support.StubServer;
import io.slurmcoroner.connectors.support.WebhookReceiver;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Status;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs a release on {@link UpgradeStory} and saves what it stored, for {@link UpgradeTest}. Run it once for each
 * release, by name: {@code ./mvnw -pl cli -am test -Dtest=ReleaseRecorder -Drelease=0.2.0 -Drelease.home=DIR}.
 */
class ReleaseRecorder {
    private static final UpgradeStory STORY = new UpgradeStory();

    private final String release = System.getProperty("release");
    private Site site;

    @TempDir
    Path folder;

    @Test
    void record() throws Exception {
        SavedSite saved = new SavedSite(folder);
        try (SearchProcess search = new SearchProcess("opensearch", Path.of("target"));
                WebhookReceiver pager = new WebhookReceiver()) {
            search.launch();
            site = new Site(
                    folder,
                    UpgradeStory.RECORDED_AT,
                    "respond.webhook = " + pager.address(),
                    "index.url = http://127.0.0.1:" + search.port());
            try (Child run = site.start(coroner("run", "--embedded", "--port=" + site.port), "Running");
                    Child respond = site.start(coroner("respond"), "In charge")) {
                site.ship("lab", STORY.before());
                run.eventually(() -> {
                    assertThat(site.findings("lab").incidents()).hasSize(7);
                    assertThat(site.findings("lab").kills()).hasSize(3);
                    assertThat(UpgradeTest.gists(pager.posts)).contains("firing cn01", "firing sw[1-3]");
                });
                if (release.equals("0.1.0")) {
                    tellWhatIsNowReadOtherwise(run, pager);
                    saved.write("hops", hopRecordsOfAnotherCluster(run));
                } else {
                    pollAndAcknowledge(run, pager);
                }
                run.eventually(() -> assertThat(call("search", "--limit=10000", "--format=json"))
                        .hasSameSizeAs(call("tail", "--latest", "--format=json")));
                saved.write(
                        "incidents",
                        call("tail", "--latest", "--format=json").stream()
                                .map(StubServer::parse)
                                .toList());
                assertThat(respond.terminate()).isZero();
                assertThat(run.terminate()).isZero();
            }
            saved.write("pages", pager.posts);
            search.stop();
            PathUtils.copyDirectory(search.data(), saved.searchData());
        }
        // No release reads these: RocksDB's own log, which names the folder, and its library, unpacked at each start.
        try (Stream<Path> files = Files.walk(site.data())) {
            for (Path file : files.filter(each -> each.getFileName().toString().matches("LOG.*|librocksdb.*"))
                    .toList()) {
                Files.delete(file);
            }
        }
        saved.pack(release);
    }

    private void tellWhatIsNowReadOtherwise(Child run, WebhookReceiver pager) {
        site.ship("north", STORY.readOtherwise());
        run.eventually(() -> {
            assertThat(UpgradeTest.gists(pager.posts)).contains("firing ib[1-3]", "firing twice2");
            assertThat(site.findings("north").incidents())
                    .filteredOn(each -> each.getStatus() == Status.resolved)
                    .extracting(Incident::getHostlist)
                    .contains("old6", "boot1", "twice1");
        });
    }

    /** Streams soon deletes what it has read from a hop, so the lines are shipped until each has been seen there. */
    private List<SavedSite.HopRecord> hopRecordsOfAnotherCluster(Child run) {
        Story story = UpgradeStory.elsewhere();
        List<SavedSite.HopRecord> records = new ArrayList<>();
        run.eventually(() -> {
            site.ship("east", story);
            Stream.of("node-lines", "controller-lines")
                    .flatMap(hop -> site.read("slurm-coroner-" + hop + "-repartition").stream())
                    .map(each -> new SavedSite.HopRecord(each.topic(), each.partition(), each.key(), each.value()))
                    .filter(record -> text(record).contains("east"))
                    .forEach(records::add);
            assertThat(story.facts())
                    .allSatisfy(line -> assertThat(records)
                            .anyMatch(record ->
                                    text(record).contains(line.fact().line().text())));
        });
        return records;
    }

    static String text(SavedSite.HopRecord record) {
        return new String(record.value(), StandardCharsets.ISO_8859_1);
    }

    private void pollAndAcknowledge(Child run, WebhookReceiver pager) throws Exception {
        FakeScontrol scontrol = FakeScontrol.in(folder);
        scontrol.prints("nodes", STORY.polledNodes());
        Path polling = Files.write(
                folder.resolve("poll.conf"),
                List.of(Files.readString(site.settings), "poll.scontrol = " + scontrol.path(), "cluster = south"));
        site.ship("south", STORY.polled());
        finish(launcher(Stream.of("poll", "--once", "--config=" + polling)));
        run.eventually(() -> assertThat(UpgradeTest.gists(pager.posts)).contains("firing gpu1", "firing gpu2"));
        call("ack", "--by=ada", "--cluster=south", "gpu2", "do not resume");
        call("silence", "--by=ada", "--cluster=south", "--for=4h", "gpu3", "new fans");
        run.eventually(() -> assertThat(site.findings("south").incidents())
                .anyMatch(each -> each.getPlanned() != null)
                .anyMatch(each ->
                        each.getHostlist().equals("gpu2") && !each.getNotes().isEmpty()));
    }

    /** The records that a command prints. */
    private List<String> call(String... arguments) throws Exception {
        return finish(coroner(arguments));
    }

    private List<String> finish(ProcessBuilder command) throws IOException, InterruptedException {
        try (Child child = new Child(folder, site.clock.on(command))) {
            assertThat(child.exitCode()).as(child.output()).isZero();
            return child.output().lines().filter(line -> line.startsWith("{")).toList();
        }
    }

    private ProcessBuilder coroner(String... arguments) {
        return launcher(Stream.concat(Stream.of(arguments), Stream.of("--config=" + site.settings)));
    }

    private static ProcessBuilder launcher(Stream<String> arguments) {
        return new ProcessBuilder(
                Stream.concat(Stream.of(System.getProperty("release.home") + "/bin/coroner"), arguments)
                        .toList());
    }
}
