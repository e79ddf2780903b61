package io.slurmcoroner.bench.measure;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A measure's table: each repeat's figure, their median and spread, and the targets. */
public final class Figures {
    private final String title;
    private final Map<String, List<Double>> rows = new TreeMap<>();
    private final List<List<String>> table = new ArrayList<>();
    private final List<String> conclusions = new ArrayList<>();

    Figures(String format, Object... arguments) {
        title = text(format, arguments);
    }

    void add(String row, double figure) {
        rows.computeIfAbsent(row, name -> new ArrayList<>()).add(figure);
    }

    double median(String row) {
        return percentile(requireNonNull(rows.get(row), row), 0.5);
    }

    double ratio(String row, String otherRow) {
        return median(row) / median(otherRow);
    }

    /** Between the two nearest figures, where it falls on none. */
    static double percentile(List<Double> figures, double share) {
        List<Double> sorted = figures.stream().sorted().toList();
        double place = share * (sorted.size() - 1);
        double below = sorted.get((int) place);
        return below + (place % 1) * (sorted.get((int) Math.ceil(place)) - below);
    }

    void atLeast(String what, double figure, double target) {
        conclude(what, figure, "at least", target, figure >= target);
    }

    void atMost(String what, double figure, double target) {
        conclude(what, figure, "at most", target, figure <= target);
    }

    private void conclude(String what, double figure, String side, double target, boolean met) {
        conclusions.add(text("%s: %,.2f; target %s %,.2f: %s", what, figure, side, target, met ? "met" : "MISSED"));
    }

    void note(String format, Object... arguments) {
        conclusions.add(text(format, arguments));
    }

    /** In place of repeats, for a table that has one figure in each of these columns. */
    void columns(String corner, List<String> names) {
        table.add(Stream.concat(Stream.of(corner), names.stream()).toList());
    }

    void row(String name, List<Double> figures) {
        table.add(Stream.concat(
                        Stream.of(name), figures.stream().map(figure -> figure.isNaN() ? "" : text("%,.2f", figure)))
                .toList());
    }

    /** As Markdown, padded for a terminal. */
    public void print(PrintWriter out) {
        List<List<String>> cells = table.isEmpty() ? repeats() : table;
        out.println("### " + title);
        out.println();
        int width = cells.stream().mapToInt(row -> row.get(0).length()).max().orElseThrow();
        for (int at = 0; at < cells.size(); at++) {
            List<String> row = cells.get(at);
            out.print(text("| %-" + Math.max(width, 1) + "s |", row.get(0)));
            row.stream().skip(1).forEach(cell -> out.print(text(" %13s |", cell)));
            out.println();
            if (at == 0) {
                out.println("|" + "-".repeat(width + 2) + "|" + ("-".repeat(14) + ":|").repeat(row.size() - 1));
            }
        }
        out.println();
        conclusions.forEach(line -> out.println("- " + line));
        out.println();
        out.flush();
    }

    private List<List<String>> repeats() {
        int repeats = rows.values().stream().mapToInt(List::size).max().orElse(0);
        List<String> header = new ArrayList<>(List.of(""));
        IntStream.rangeClosed(1, repeats).forEach(repeat -> header.add("run " + repeat));
        header.addAll(List.of("median", "spread"));
        List<List<String>> cells = new ArrayList<>(List.of(header));
        rows.forEach((name, figures) -> {
            List<String> row = new ArrayList<>(List.of(name.replace("|", "\\|")));
            IntStream.range(0, repeats)
                    .forEach(at -> row.add(at < figures.size() ? text("%,.2f", figures.get(at)) : ""));
            double range = Collections.max(figures) - Collections.min(figures);
            row.add(text("%,.2f", median(name)));
            row.add(text("%.0f%%", range == 0 ? 0 : 100 * range / median(name)));
            cells.add(row);
        });
        return cells;
    }

    private static String text(String format, Object... arguments) {
        return String.format(Locale.ROOT, format, arguments);
    }
}
