package io.slurmcoroner.engine.explain;

import io.slurmcoroner.input.Failure;
import io.slurmcoroner.schemas.ReasonClass;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a catalogue: entries that each begin with {@code [code]}, and go on with lines of {@code key = value}. */
final class CatalogueFile {
    private static final int MOST_ENTRIES = 2000;
    private static final int LONGEST_VALUE = 600;
    private static final Pattern CODE = Pattern.compile("[A-Za-z0-9][\\w.-]{0,63}");
    private static final List<String> KEYS = List.of("match", "explains", "text", "advice", "routine", "example");
    private static final List<String> FAILURES = Stream.concat(
                    Stream.of(LineMeaning.JOB, LineMeaning.HANG, LineMeaning.OUTPUT, LineMeaning.PENDING),
                    Stream.of(ReasonClass.values())
                            .filter(each -> each != ReasonClass.kill_failed)
                            .map(ReasonClass::name))
            .toList();

    private final String name;
    private final Map<String, CatalogueEntry> entries = new LinkedHashMap<>();
    private final Map<String, List<String>> values = new HashMap<>();
    private @Nullable String code;

    private CatalogueFile(String name) {
        this.name = name;
    }

    /** @throws Failure that names the file and the entry */
    static List<CatalogueEntry> read(String name, String text) {
        CatalogueFile file = new CatalogueFile(name);
        int number = 0;
        for (String line :
                text.replace("\uFEFF", "").replace('\u00a0', ' ').lines().toList()) {
            file.add(line.strip(), ++number);
        }
        file.endEntry();
        return List.copyOf(file.entries.values());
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
        if (entries.containsKey(code) || entries.size() == MOST_ENTRIES) {
            throw broken(
                    entries.containsKey(code)
                            ? "its name is used twice"
                            : "there are over " + MOST_ENTRIES + " entries");
        }
        CatalogueEntry entry =
                new CatalogueEntry(code, wordings(), failures(), one("text"), one("advice"), all("example"));
        check(entry);
        entries.put(code, entry);
        values.clear();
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
        if (routine == null ? entry.text() == null : (entry.text() != null || !routine.equalsIgnoreCase("true"))) {
            throw broken("it needs either a text or routine = true");
        }
        if (entry.explains().size() > 1
                && (entry.explains().contains(LineMeaning.OUTPUT)
                        || entry.explains().contains(LineMeaning.PENDING))) {
            throw broken("explains = output or pending must stand alone");
        }
        Matcher used = Wording.NAME.matcher(entry.text() + " " + entry.advice());
        while (used.find()) {
            String gap = used.group(1);
            if (!gap.equals(CatalogueEntry.DAEMON)
                    && !gap.equals(CatalogueEntry.DETAIL)
                    && !entry.wordings().stream().allMatch(wording -> wording.gives(gap))) {
                throw broken("it uses {" + gap + "}, which not every match has");
            }
        }
        for (String example : entry.examples()) {
            if (entry.findIn(example) == null) {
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
