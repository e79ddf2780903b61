package io.slurmcoroner.cli.doctor;

import io.slurmcoroner.connectors.doctor.CheckResult;
import io.slurmcoroner.connectors.doctor.Checkup;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.views.text.SafeText;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints what the doctor found. */
final class DoctorText {
    private static final int WIDTH = 100;
    private static final String INDENT = " ".repeat(9);
    private static final String ROW = "%-16s %-24s %9s %10s %-8s %12s %12s %14s%n";

    private DoctorText() {}

    static void print(Checkup checkup, boolean withHosts, PrintWriter out) {
        out.println("Read " + Text.count(checkup.lines(), "line") + " of "
                + Text.count(checkup.hosts().size(), "host") + " from " + checkup.source() + ".");
        for (CheckResult result : checkup.results()) {
            out.println();
            wrap(String.format("%-9s", result.grade()), result.what(), out);
            result.details().forEach(line -> out.println(INDENT + SafeText.of(line)));
            if (result.fix() != null) {
                wrap(INDENT, "Fix: " + result.fix(), out);
            }
        }
        if (withHosts) {
            printHosts(checkup.hosts(), out);
        }
        out.println();
        out.println(
                checkup.problems() == 0
                        ? "Nothing in this sample is known to hide an incident."
                        : Text.count(checkup.problems(), "problem") + ": incidents would be missed or wrong.");
    }

    private static void wrap(String start, String text, PrintWriter out) {
        StringBuilder line = new StringBuilder(start);
        for (String word : SafeText.of(text).split(" ", -1)) {
            if (line.length() > INDENT.length() && line.length() + word.length() > WIDTH) {
                out.println(line.toString().stripTrailing());
                line = new StringBuilder(INDENT);
            }
            line.append(word).append(' ');
        }
        out.println(line.toString().stripTrailing());
    }

    /** A positive offset is a host whose times are ahead. */
    private static void printHosts(List<Checkup.HostFigures> hosts, PrintWriter out) {
        out.println();
        out.printf(ROW, "CLUSTER", "HOST", "LINES", "SLURMSTEPD", "LEVEL", "VS SHIPPER", "VS KAFKA", "VS CONTROLLER");
        for (Checkup.HostFigures host : hosts) {
            out.printf(
                    ROW,
                    host.cluster(),
                    SafeText.of(host.host()),
                    host.lines(),
                    host.stepLines(),
                    host.level(),
                    signed(host.againstShipper()),
                    signed(host.againstKafka()),
                    signed(host.againstController()));
        }
    }

    private static String signed(@Nullable Long millis) {
        return millis == null ? "-" : (millis <= -500 ? "-" : "+") + CheckResult.span(millis);
    }
}
