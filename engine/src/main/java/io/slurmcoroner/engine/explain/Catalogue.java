package io.slurmcoroner.engine.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.input.parse.KernelWordings;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Known wordings with what they mean and what to do. The first entry that fits a line counts. */
public final class Catalogue {
    public static final Catalogue BUILT_IN = builtIn();

    private final List<CatalogueEntry> entries;
    /** Every error is tried against these, so they stand apart. */
    private final EntryIndex routine;
    /** Those with a weight, behind a site's routine ones. */
    private final List<CatalogueEntry> ofDevices;

    private final EntryIndex devices;

    private final List<ReasonWords> ofReasons;
    private final EntryIndex ofLogs;
    private final EntryIndex ofOutput;
    private final List<String> outputCodes;
    private final EntryIndex ofPending;

    private Catalogue(List<CatalogueEntry> entries, List<CatalogueEntry> ofDevices, List<ReasonWords> ofReasons) {
        this.entries = entries;
        this.ofDevices = ofDevices;
        this.ofReasons = ofReasons;
        Predicate<CatalogueEntry> isOfOutput = entry -> entry.explains().contains(LineMeaning.OUTPUT);
        Predicate<CatalogueEntry> isOfPending = entry -> entry.explains().contains(LineMeaning.PENDING);
        List<CatalogueEntry> logged =
                entries.stream().filter(isOfOutput.or(isOfPending).negate()).toList();
        devices = new EntryIndex(ofDevices);
        ofOutput = new EntryIndex(entries.stream().filter(isOfOutput).toList());
        outputCodes =
                entries.stream().filter(isOfOutput).map(CatalogueEntry::code).toList();
        ofPending = new EntryIndex(entries.stream().filter(isOfPending).toList());
        ofLogs = new EntryIndex(logged);
        routine = new EntryIndex(
                logged.stream().filter(entry -> entry.text() == null).toList());
    }

    private static Catalogue builtIn() {
        List<CatalogueEntry> entries = new ArrayList<>();
        List<ReasonWords> ofReasons = new ArrayList<>();
        for (String name : List.of(
                "routine", "jobs", "nodes", "gpus", "hardware", "kernel", "daemons", "output", "pending", "reasons")) {
            try (InputStream in = requireNonNull(Catalogue.class.getResourceAsStream(name + ".catalogue"))) {
                CatalogueFile.Entries read =
                        CatalogueFile.read(name, new String(in.readAllBytes(), StandardCharsets.UTF_8));
                entries.addAll(read.ofLines());
                ofReasons.addAll(read.ofReasons());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return new Catalogue(
                entries,
                entries.stream().filter(entry -> entry.device() != null).toList(),
                ofReasons);
    }

    /**
     * With a site's entries in front. One with the name of a built-in entry replaces it. One that only has another text for a
     * fault does not make it any less of a fault.
     *
     * @throws Failure that names the file and its broken entry
     */
    public Catalogue with(String fileName, String text) {
        CatalogueFile.Entries own = CatalogueFile.read(fileName, text);
        List<CatalogueEntry> weighing = own.ofLines().stream()
                .filter(entry -> entry.device() != null || entry.text() == null)
                .toList();
        return new Catalogue(
                inFront(own.ofLines(), entries, CatalogueEntry::code),
                inFront(weighing, ofDevices, CatalogueEntry::code),
                inFront(own.ofReasons(), ofReasons, ReasonWords::code));
    }

    private static <T> List<T> inFront(List<T> own, List<T> others, Function<T, String> code) {
        Set<String> replaced = own.stream().map(code).collect(Collectors.toSet());
        return Stream.concat(own.stream(), others.stream().filter(each -> !replaced.contains(code.apply(each))))
                .toList();
    }

    /** What a parser must let through for these catalogues. */
    public static KernelWordings kernelWordings(List<Catalogue> all) {
        List<String> keywords = all.stream()
                .flatMap(catalogue -> catalogue.ofDevices.stream())
                .filter(entry -> entry.device() != null)
                .flatMap(entry -> entry.wordings().stream())
                .map(wording -> requireNonNull(wording.keyword()))
                .toList();
        return KernelWordings.of(keywords, line -> {
            Kind kind = null;
            for (Catalogue catalogue : all) {
                DeviceLine found = catalogue.deviceIn(line);
                if (found != null && kind != Kind.KERNEL_DEVICE) {
                    kind = found.weight().bearsOnFaults() ? Kind.KERNEL_DEVICE : Kind.ERROR;
                }
            }
            return kind;
        });
    }

    /** Null unless the kernel logged it, and an entry gives it a weight. */
    public @Nullable DeviceLine deviceIn(Fact fact) {
        return fact.line().source() == Source.KERNEL ? deviceIn(fact.line().text()) : null;
    }

    private @Nullable DeviceLine deviceIn(String line) {
        // That line begins with a program's name and ends with a file's, and a user chooses both.
        if (line.contains("]: segfault at ")) {
            return null;
        }
        EntryIndex.Found found = devices.firstIn(line);
        DeviceLine.Rule rule = found == null ? null : found.entry().device();
        return found == null || rule == null ? null : rule.of(found.values());
    }

    public List<ReasonWords> reasonWords() {
        return ofReasons;
    }

    List<CatalogueEntry> entries() {
        return entries;
    }

    /** Whether it is chatter that healthy clusters log. */
    public boolean isRoutine(Fact fact) {
        return routine.firstIn(fact.line().text()) != null && meaningOf(fact) == null;
    }

    public @Nullable LineMeaning meaningOf(Fact fact) {
        return meaningOf(
                fact.line().text(),
                ErrorLines.writerOf(fact),
                requireNonNullElse(fact.message().text(), ""));
    }

    public @Nullable LineMeaning meaningOf(String line, String daemon, String detail) {
        return firstIn(ofLogs, line, daemon, detail);
    }

    /** Of a line that a job's own program printed. */
    public @Nullable LineMeaning meaningOfOutput(String line) {
        return firstIn(ofOutput, line, "the program", "");
    }

    /** The lower, the more likely that such output tells of a cause, and not of what followed from it. */
    public int rankOfOutput(LineMeaning meaning) {
        return outputCodes.indexOf(meaning.code());
    }

    /** Of the reason for which a job waits. scontrol prints underscores for its spaces. */
    public @Nullable LineMeaning meaningOfPending(String reason) {
        return firstIn(ofPending, "Reason=" + reason.replace('_', ' '), "Slurm", "");
    }

    private static @Nullable LineMeaning firstIn(EntryIndex entries, String line, String daemon, String detail) {
        EntryIndex.Found found = entries.firstIn(line);
        String text = found == null ? null : found.entry().text();
        if (found == null || text == null) {
            return null;
        }
        CatalogueEntry entry = found.entry();
        Map<String, String> values = found.values();
        values.putIfAbsent(CatalogueEntry.DAEMON, daemon);
        values.putIfAbsent(CatalogueEntry.DETAIL, detail);
        return new LineMeaning(
                entry.code(),
                CatalogueEntry.fill(text, values),
                entry.advice() == null ? null : CatalogueEntry.fill(entry.advice(), values),
                entry.explains(),
                Map.copyOf(values));
    }
}
