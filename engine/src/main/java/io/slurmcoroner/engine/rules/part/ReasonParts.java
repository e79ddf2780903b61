package io.slurmcoroner.engine.rules.part;

import io.slurmcoroner.engine.explain.Catalogue;
import io.slurmcoroner.engine.explain.ReasonWords;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.facts.ReasonText;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Part;
import io.slurmcoroner.schemas.ReasonClass;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which part a drain reason calls broken. Work on a part, or its use, is no fault. The catalogue has the words. */
public final class ReasonParts {
    /** A part, and its device as the reason names it. */
    public record Named(Part part, @Nullable String device) {}

    private static final String PCI = "\\p{XDigit}{4}:\\p{XDigit}{2}:\\p{XDigit}{2}";
    private static final Map<Part, Pattern> DEVICES = Map.of(
            Part.gpu, device(PCI + "|gpu ?#?\\d{1,2}"),
            Part.memory, device("dimm[ _]?#?(?:p\\d[_-])?[a-z]{0,2}\\d{1,2}[a-z]?"),
            Part.cpu, device("cpu ?#?\\d{1,3}"),
            Part.network, device("mlx\\d_\\d{1,2}(?::\\d)?|(?:ib|eth|hsn|bond|nic)\\d{1,2}|(?:en|ib)[ops]\\d\\w{0,12}"),
            Part.disk, device("nvme\\d{1,2}(?:n\\d)?|sd[a-z]"),
            Part.filesystem, Pattern.compile("(?<![\\w/])/[\\w./-]{0,60}\\w"),
            Part.power, device("psu ?#?\\d"),
            Part.cooling, device("fan ?#?\\d{1,2}[a-z]?"));

    /** Letters such as the B of "DIMM B2". */
    private static final int LONGEST_LABEL = 2;

    private final List<ReasonWords> entries;
    /** What is to be ignored is blank. */
    private final List<String> words;

    private ReasonParts(String text, Catalogue catalogue) {
        entries = catalogue.reasonWords();
        words = new ArrayList<>(ReasonWords.wordsOf(text));
        blank(ReasonWords.Role.IGNORE);
    }

    /** Null unless it names a part, and says or implies that it is broken. */
    public static @Nullable Named in(String reason, ReasonClass reasonClass, String node, Catalogue catalogue) {
        // A node that never started has no parts yet, whatever quota of GPUs its reason names.
        if (reasonClass == ReasonClass.kill_failed || reasonClass == ReasonClass.resume_timeout) {
            return null;
        }
        String text = withoutName(Text.shorten(ReasonText.base(reason), Line.MAX_TEXT), node);
        Part whole = new ReasonParts(text, catalogue).brokenPart(reasonClass != ReasonClass.other);
        if (whole == null) {
            return null;
        }
        // In "GPUs are fine, bad DIMM" the trouble stands with the second part.
        Part part = Stream.of(text.split("[,;]", -1))
                .map(clause -> new ReasonParts(clause, catalogue))
                .filter(ReasonParts::tellsOfTrouble)
                .map(ReasonParts::namedPart)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(whole);
        Pattern devices = DEVICES.get(part);
        Matcher device = devices == null ? null : devices.matcher(text);
        return new Named(part, device != null && device.find() ? plain(device.group()) : null);
    }

    /** Whether it tells of work or of somebody's use of the node, and of no trouble. */
    public static boolean isWork(String reason, Catalogue catalogue) {
        return new ReasonParts(Text.shorten(ReasonText.base(reason), Line.MAX_TEXT), catalogue).isWork();
    }

    private static Pattern device(String names) {
        return Pattern.compile("(?<![a-z0-9])(?:" + names + ")(?![a-z0-9%]|\\.\\d[a-z%])", Pattern.CASE_INSENSITIVE);
    }

    /** So that "gpu3" and "GPU #3" are one device on a repair list. */
    private static String plain(String device) {
        Matcher numbered =
                Pattern.compile("(?i)(gpu|cpu|psu|dimm|fan)[ _]?#?(.+)").matcher(device);
        if (!numbered.matches()) {
            return device;
        }
        String name = numbered.group(1).equalsIgnoreCase("fan")
                ? "fan"
                : numbered.group(1).toUpperCase(Locale.ROOT);
        return name + " " + numbered.group(2).toUpperCase(Locale.ROOT);
    }

    /** Nodes have names like gpu07. */
    private static String withoutName(String text, String node) {
        return node.isEmpty() ? text : text.replaceAll("(?<![\\w-])" + Pattern.quote(node) + "(?![\\w-])", " ");
    }

    /** A check takes a node out only for what it found wrong, and so does somebody who writes just "fan". */
    private @Nullable Part brokenPart(boolean byCheck) {
        Part part = namedPart();
        return part != null && !isWork() && (byCheck || tellsOfTrouble() || isOnlyName()) ? part : null;
    }

    private @Nullable Part namedPart() {
        return entries.stream()
                .filter(entry -> has(entry, ReasonWords.Role.NAMES) || has(entry, ReasonWords.Role.BROKEN))
                .findFirst()
                .map(ReasonWords::part)
                .orElse(null);
    }

    private boolean isWork() {
        return has(ReasonWords.Role.WORK) && !has(ReasonWords.Role.TROUBLE);
    }

    private boolean tellsOfTrouble() {
        return has(ReasonWords.Role.TROUBLE) || has(ReasonWords.Role.BROKEN) || has(ReasonWords.Role.DOUBT);
    }

    private boolean isOnlyName() {
        blank(ReasonWords.Role.NAMES);
        return words.stream().allMatch(word -> word.length() <= LONGEST_LABEL || Character.isDigit(word.charAt(0)));
    }

    private boolean has(ReasonWords.Role role) {
        return entries.stream().anyMatch(entry -> has(entry, role));
    }

    private boolean has(ReasonWords entry, ReasonWords.Role role) {
        for (ReasonWords.Phrase phrase : entry.of(role)) {
            for (int at = 0; at < words.size(); at++) {
                if (phrase.standsAt(words, at)) {
                    return true;
                }
            }
        }
        return false;
    }

    private void blank(ReasonWords.Role role) {
        for (ReasonWords entry : entries) {
            for (ReasonWords.Phrase phrase : entry.of(role)) {
                for (int at = 0; at < words.size(); at++) {
                    if (phrase.standsAt(words, at)) {
                        Collections.fill(words.subList(at, at + phrase.words().size()), "");
                    }
                }
            }
        }
    }
}
