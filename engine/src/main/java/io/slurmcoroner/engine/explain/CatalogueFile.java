package io.slurmcoroner.engine.explain;

import io.slurmcoroner.input.Failure;
import io.slurmcoroner.schemas.Part;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Remedy;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a catalogue: entries that each begin with {@code [code]}, and go on with lines of {@code key = value}. */
final class CatalogueFile {
    private static final int MOST_ENTRIES = 2000;
    private static final int LONGEST_VALUE = 600;
    private static final Pattern CODE = Pattern.compile("[A-Za-z0-9][\\w.-]{0,63}");
    private static final String REASON = "reason-";
    private static final List<String> KEYS = Stream.concat(
                    Stream.of(
                            "match",
                            "where",
                            "explains",
                            "text",
                            "advice",
                            "routine",
                            "example",
                            "weight",
                            "part",
                            "remedy"),
                    Stream.of(ReasonWords.Role.values()).map(role -> REASON + nameOf(role)))
            .toList();
    private static final List<String> FAILURES = Stream.concat(
                    Stream.of(LineMeaning.JOB, LineMeaning.HANG, LineMeaning.OUTPUT, LineMeaning.PENDING),
                    Stream.of(ReasonClass.values())
                            .filter(each -> each != ReasonClass.kill_failed)
                            .map(ReasonClass::name))
            .toList();

    record Entries(List<CatalogueEntry> ofLines, List<ReasonWords> ofReasons) {}

    private final String name;
    private final Set<String> codes = new HashSet<>();
    private final List<ReasonWords> reasons = new ArrayList<>();
    private final List<CatalogueEntry> entries = new ArrayList<>();
    private final Map<String, List<String>> values = new HashMap<>();
    private @Nullable String code;

    private CatalogueFile(String name) {
        this.name = name;
    }

    /** @throws Failure that names the file and the entry */
    static Entries read(String name, String text) {
        CatalogueFile file = new CatalogueFile(name);
        int number = 0;
        for (String line :
                text.replace("\uFEFF", "").replace('\u00a0', ' ').lines().toList()) {
            file.add(line.strip(), ++number);
        }
        file.endEntry();
        return new Entries(file.entries, file.reasons);
    }

    private void add(String line, int number) {
        if (line.isEmpty() || line.startsWith("#")) {
            return;
        }
        if (line.startsWith("[") && line.endsWith("]")) {
            endEntry();
            code = line.substring(1, line.length() - 1).strip();
            return;
        }
        int equals = line.indexOf('=');
        String key = line.substring(0, Math.max(equals, 0)).strip().toLowerCase(Locale.ROOT);
        String value = line.substring(equals + 1).strip();
        if (code == null) {
            throw Failure.usage(
                    name + ": line " + number + " stands before the first entry; begin one with [its-name]");
        }
        if (!KEYS.contains(key)) {
            throw broken(
                    "line " + number + " must be KEY = VALUE on one line, with a key of " + String.join(", ", KEYS));
        }
        if (value.isEmpty() || value.length() > LONGEST_VALUE) {
            throw broken(key + " on line " + number + " must have 1 to " + LONGEST_VALUE + " characters");
        }
        values.computeIfAbsent(key, first -> new ArrayList<>()).add(value);
    }

    private void endEntry() {
        if (code == null) {
            return;
        }
        if (!CODE.matcher(code).matches()) {
            throw broken("its name must be up to 64 letters, digits, dots, dashes or underscores");
        }
        if (!codes.add(code)) {
            throw broken("its name is used twice");
        }
        if (codes.size() > MOST_ENTRIES) {
            throw broken("there are over " + MOST_ENTRIES + " entries");
        }
        if (values.keySet().stream().anyMatch(key -> key.startsWith(REASON))) {
            reasons.add(reasonWords(code));
        } else {
            CatalogueEntry entry = new CatalogueEntry(
                    code, wordings(), failures(), one("text"), one("advice"), all("example"), choices(), device());
            check(entry);
            entries.add(entry);
        }
        values.clear();
    }

    private ReasonWords reasonWords(String ofEntry) {
        if (!values.keySet().stream().allMatch(key -> key.startsWith(REASON) || key.equals("part"))) {
            throw broken("an entry for reasons takes only part beside its words; give log lines an entry of their own");
        }
        Map<ReasonWords.Role, List<ReasonWords.Phrase>> phrases = new EnumMap<>(ReasonWords.Role.class);
        for (ReasonWords.Role role : ReasonWords.Role.values()) {
            phrases.put(
                    role,
                    all(REASON + nameOf(role)).stream()
                            .flatMap(list -> Stream.of(list.split(",", -1)))
                            .map(phrase -> ReasonWords.Phrase.of(phrase.strip()))
                            .filter(phrase -> !phrase.words().isEmpty())
                            .toList());
        }
        ReasonWords words = new ReasonWords(ofEntry, part(), phrases);
        if (words.part() == null
                && !(words.of(ReasonWords.Role.NAMES).isEmpty()
                        && words.of(ReasonWords.Role.BROKEN).isEmpty())) {
            throw broken("it needs the part that its words name, such as part = gpu");
        }
        return words;
    }

    private DeviceLine.@Nullable Rule device() {
        Weight weight = oneOf("weight", List.of(Weight.values()));
        Part part = part();
        Remedy remedy = oneOf("remedy", List.of(Remedy.values()));
        if (weight == null) {
            if (part != null || remedy != null) {
                throw broken("with a part or a remedy it needs a weight, such as weight = fault");
            }
            return null;
        }
        if (part == null && weight.bearsOnFaults()) {
            throw broken("with that weight it needs a part, such as part = gpu");
        }
        return new DeviceLine.Rule(weight, part, remedy == null && weight.isFault() ? Remedy.inspect : remedy);
    }

    private @Nullable Part part() {
        return oneOf(
                "part",
                Stream.of(Part.values()).filter(part -> part != Part.other).toList());
    }

    private <T extends Enum<T>> @Nullable T oneOf(String key, List<T> allowed) {
        String value = one(key);
        return value == null
                ? null
                : allowed.stream()
                        .filter(each -> each.name().equalsIgnoreCase(value))
                        .findFirst()
                        .orElseThrow(() -> broken(key + " is \"" + value + "\"; use "
                                + allowed.stream().map(CatalogueFile::nameOf).collect(Collectors.joining(", "))));
    }

    private static String nameOf(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    private List<Choice> choices() {
        List<Choice> choices = new ArrayList<>();
        for (String text : all("where")) {
            try {
                choices.add(Choice.of(text));
            } catch (IllegalArgumentException e) {
                throw broken("where \"" + text + "\" " + e.getMessage());
            }
        }
        return choices;
    }

    private List<Wording> wordings() {
        List<Wording> wordings = new ArrayList<>();
        for (String template : all("match")) {
            try {
                wordings.add(new Wording(template));
            } catch (IllegalArgumentException e) {
                throw broken("match \"" + template + "\" " + e.getMessage());
            }
        }
        return wordings;
    }

    private Set<String> failures() {
        Set<String> failures = new HashSet<>();
        for (String list : all("explains")) {
            for (String failure : list.split("[\\s,]+", -1)) {
                if (!failure.isEmpty() && !FAILURES.contains(failure)) {
                    throw broken("explains has \"" + failure + "\"; use " + String.join(", ", FAILURES));
                }
                failures.add(failure);
            }
        }
        failures.remove("");
        return failures;
    }

    private void check(CatalogueEntry entry) {
        String routine = one("routine");
        if (entry.wordings().isEmpty()) {
            throw broken("it has no match");
        }
        DeviceLine.Rule device = entry.device();
        boolean needsText = device == null || !(device.weight().isMend() || device.weight() == Weight.LABEL);
        if (routine == null
                ? needsText && entry.text() == null
                : (entry.text() != null || !routine.equalsIgnoreCase("true"))) {
            throw broken("it needs either a text or routine = true");
        }
        if (entry.explains().size() > 1
                && (entry.explains().contains(LineMeaning.OUTPUT)
                        || entry.explains().contains(LineMeaning.PENDING))) {
            throw broken("explains = output or pending must stand alone");
        }
        if (device != null && entry.wordings().stream().anyMatch(wording -> wording.keyword() == null)) {
            throw broken(
                    "with a weight, each match needs 7 fixed characters in a row, in ASCII and with none of \" ' \\ / < > & = +");
        }
        Matcher used = Wording.NAME.matcher(entry.text() + " " + entry.advice() + " "
                + entry.choices().stream()
                        .map(choice -> "{" + choice.gap() + "}")
                        .toList());
        while (used.find()) {
            String gap = used.group(1);
            if (!gap.equals(CatalogueEntry.DAEMON)
                    && !gap.equals(CatalogueEntry.DETAIL)
                    && !entry.wordings().stream().allMatch(wording -> wording.gives(gap))) {
                throw broken("it uses {" + gap + "}, which not every match has");
            }
        }
        for (String example : entry.examples()) {
            if (entry.findIn(example.startsWith("kernel: ") ? example.substring("kernel: ".length()) : example)
                    == null) {
                throw broken("no match fits its example \"" + example + "\"");
            }
        }
    }

    private List<String> all(String key) {
        return values.getOrDefault(key, List.of());
    }

    private @Nullable String one(String key) {
        if (all(key).size() > 1) {
            throw broken("it has " + key + " twice");
        }
        return all(key).isEmpty() ? null : all(key).get(0);
    }

    private Failure broken(String why) {
        return Failure.usage(name + ": entry [" + code + "]: " + why);
    }
}
