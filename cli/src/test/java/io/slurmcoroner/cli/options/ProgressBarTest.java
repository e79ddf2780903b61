package io.slurmcoroner.cli.options;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class ProgressBarTest {
    private final StringWriter screen = new StringWriter();
    private final ProgressBar bar = new ProgressBar(new PrintWriter(screen));

    @Test
    void itShowsTheShareThatIsReadAndMakesWayForAWarning() {
        bar.begin("Reading", 1000);
        bar.accept(250);
        bar.draw();
        bar.println("warning: late");
        bar.close();
        bar.draw();

        assertThat(screen.toString()).matches("\\rReading \\[#{6}-{18}] 25% \\(\\d+ s\\)\\r +\\rwarning: late\\R");
    }

    @Test
    void ofAPipeItShowsTheMegabytes() {
        bar.begin("Reading", 0);
        bar.accept(12_000_000);
        bar.draw();

        assertThat(screen.toString()).startsWith("\rReading 12 MB (");
    }
}
