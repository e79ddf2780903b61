package io.slurmcoroner.cli.records;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.cli.support.Coroner;
import java.util.List;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

class RecordsCommandTest {
    /** Exits with the number of kill records that it holds. */
    @Command(name = "kills")
    static final class CountsKills extends RecordsCommand {
        @Option(names = "--wanted")
        boolean wanted;

        @Override
        public Integer call() {
            return read(List.of(Coroner.ROOT.resolve("samples/clean-cancel")), wanted)
                    .kills()
                    .all()
                    .size();
        }
    }

    @Test
    void killRecordsAreBuiltFromFilesOnlyForACommandThatUsesThem() {
        assertThat(new CommandLine(new CountsKills()).execute()).isZero();
        assertThat(new CommandLine(new CountsKills()).execute("--wanted")).isPositive();
    }
}
