package io.slurmcoroner.input.facts;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** Slurm's host lists, such as {@code cn[01-03,07],gpu1}. Zero padding is part of a name. */
public final class HostList {
    public static final int MAX_NAMES = 100_000;
    public static final int MAX_NAME_LENGTH = 128;

    /** Orders names as people count: cn2 before cn10. */
    public static final Comparator<String> NATURAL_ORDER = HostList::compareNaturally;

    private static final int MAX_DIGITS = 18;

    private record Range(long first, long last, int width) {}

    /** Literal text and the bracket that follows it, which is empty at the end of a name. */
    private record Part(String text, List<Range> ranges) {}

    private HostList() {}

    /**
     * The names in a list, in its order.
     *
     * @throws IllegalArgumentException if it is malformed or holds over {@link #MAX_NAMES} names
     */
    public static List<String> expand(String list) {
        if (isName(list)) {
            return List.of(list);
        }
        List<String> names = new ArrayList<>();
        for (List<Part> item : parse(list)) {
            addNames("", item, 0, names);
        }
        return names;
    }

    /** How many names {@link #expand} would give, and it throws likewise. Nothing is expanded. */
    public static long size(String list) {
        return isName(list)
                ? 1
                : parse(list).stream().mapToLong(parts -> count(list, parts)).sum();
    }

    /** Whether {@link #expand} would give this name, and it throws likewise. Nothing is expanded. */
    public static boolean contains(String list, String name) {
        return isName(list) ? list.equals(name) : parse(list).stream().anyMatch(parts -> gives(parts, 0, name, 0));
    }

    private static boolean gives(List<Part> parts, int index, String name, int from) {
        Part part = parts.get(index);
        if (!name.startsWith(part.text(), from)) {
            return false;
        }
        int start = from + part.text().length();
        if (part.ranges().isEmpty()) {
            return start == name.length();
        }
        // What follows the bracket may begin with digits too.
        for (int end = start + 1;
                end <= Math.min(name.length(), start + MAX_DIGITS) && isDigit(name.charAt(end - 1));
                end++) {
            String digits = name.substring(start, end);
            long number = Long.parseLong(digits);
            boolean inRange = part.ranges().stream()
                    .anyMatch(range -> range.first() <= number
                            && number <= range.last()
                            && pad(number, range.width()).equals(digits));
            if (inRange && gives(parts, index + 1, name, end)) {
                return true;
            }
        }
        return false;
    }

    /** Whether {@link #expand} would accept it. Nothing is expanded. */
    public static boolean isValid(String list) {
        try {
            return isName(list) || !parse(list).isEmpty();
        } catch (IllegalArgumentException malformed) {
            return false;
        }
    }

    /** Whether this is one name, and one that no shell or option parser can take for anything else. */
    public static boolean isName(String text) {
        if (text.isEmpty() || text.length() > MAX_NAME_LENGTH || text.charAt(0) == '-') {
            return false;
        }
        for (int i = 0; i < text.length(); i++) {
            if (!isNameCharacter(text.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    /** The distinct names as one list, in natural order; empty for none. */
    public static String fold(Collection<String> names) {
        TreeSet<String> sorted = new TreeSet<>(NATURAL_ORDER);
        sorted.addAll(names);
        Map<String, List<String>> numbersByStem = new LinkedHashMap<>();
        for (String name : sorted) {
            int split = name.length();
            while (split > 0 && isDigit(name.charAt(split - 1))) {
                split--;
            }
            if (split == name.length() || name.length() - split > MAX_DIGITS) {
                numbersByStem.put(name, List.of());
            } else {
                numbersByStem
                        .computeIfAbsent(name.substring(0, split) + "[", stem -> new ArrayList<>())
                        .add(name.substring(split));
            }
        }
        List<String> items = new ArrayList<>();
        numbersByStem.forEach((stem, numbers) -> items.add(
                switch (numbers.size()) {
                    case 0 -> stem;
                    case 1 -> stem.substring(0, stem.length() - 1) + numbers.get(0);
                    default -> stem + foldNumbers(numbers) + "]";
                }));
        return String.join(",", items);
    }

    private static String foldNumbers(List<String> numbers) {
        List<String> ranges = new ArrayList<>();
        for (int i = 0; i < numbers.size(); i++) {
            String first = numbers.get(i);
            String last = first;
            while (i + 1 < numbers.size() && numbers.get(i + 1).equals(pad(Long.parseLong(last) + 1, first.length()))) {
                last = numbers.get(++i);
            }
            ranges.add(first.equals(last) ? first : first + "-" + last);
        }
        return String.join(",", ranges);
    }

    private static void addNames(String start, List<Part> parts, int index, List<String> names) {
        Part part = parts.get(index);
        String stem = start + part.text();
        if (part.ranges().isEmpty()) {
            names.add(stem);
        }
        for (Range range : part.ranges()) {
            for (long number = range.first(); number <= range.last(); number++) {
                addNames(stem + pad(number, range.width()), parts, index + 1, names);
            }
        }
    }

    private static List<List<Part>> parse(String list) {
        List<List<Part>> items = new ArrayList<>();
        long total = 0;
        for (int at = 0; at <= list.length(); at++) {
            List<Part> parts = new ArrayList<>();
            at = parseItem(list, at, parts);
            if (at < list.length() && list.charAt(at) != ',') {
                throw malformed(list, "a name holds only letters, digits, '.', '_' and '-'");
            }
            total += count(list, parts);
            if (total > MAX_NAMES) {
                throw tooMany(list);
            }
            items.add(parts);
        }
        return items;
    }

    private static int parseItem(String list, int from, List<Part> parts) {
        int at = from;
        int nameLength = 0;
        while (true) {
            int start = at;
            while (at < list.length() && isNameCharacter(list.charAt(at))) {
                at++;
            }
            String text = list.substring(start, at);
            List<Range> ranges = new ArrayList<>();
            if (at < list.length() && list.charAt(at) == '[') {
                at = parseBracket(list, at, ranges);
            }
            parts.add(new Part(text, ranges));
            int widest = 0;
            for (Range range : ranges) {
                widest = Math.max(widest, pad(range.last(), range.width()).length());
            }
            nameLength += text.length() + widest;
            if (nameLength == 0 || nameLength > MAX_NAME_LENGTH || list.charAt(from) == '-') {
                throw malformed(list, "a name has 1 to " + MAX_NAME_LENGTH + " characters and no leading '-'");
            }
            if (ranges.isEmpty()) {
                return at;
            }
        }
    }

    private static int parseBracket(String list, int open, List<Range> ranges) {
        int at = open;
        do {
            int start = at + 1;
            at = endOfNumber(list, start);
            int width = at - start;
            long first = Long.parseLong(list, start, at, 10);
            long last = first;
            if (list.startsWith("-", at)) {
                start = at + 1;
                at = endOfNumber(list, start);
                last = Long.parseLong(list, start, at, 10);
            }
            if (last < first) {
                throw malformed(list, "a range runs backwards");
            }
            if (last - first >= MAX_NAMES || ranges.size() == MAX_NAMES) {
                throw tooMany(list);
            }
            ranges.add(new Range(first, last, width));
        } while (list.startsWith(",", at));
        if (!list.startsWith("]", at)) {
            throw malformed(list, "a bracket is not closed");
        }
        return at + 1;
    }

    private static int endOfNumber(String list, int start) {
        int end = endOfDigits(list, start);
        if (end == start || end - start > MAX_DIGITS) {
            throw malformed(list, "brackets hold numbers of 1 to " + MAX_DIGITS + " digits");
        }
        return end;
    }

    private static long count(String list, List<Part> parts) {
        long product = 1;
        for (Part part : parts) {
            long sum = 0;
            for (Range range : part.ranges()) {
                sum += range.last() - range.first() + 1;
            }
            product *= Math.max(sum, 1);
            if (product > MAX_NAMES) {
                throw tooMany(list);
            }
        }
        return product;
    }

    private static int compareNaturally(String a, String b) {
        int i = 0;
        int j = 0;
        while (i < a.length() && j < b.length()) {
            int order;
            if (isDigit(a.charAt(i)) && isDigit(b.charAt(j))) {
                int endA = endOfDigits(a, i);
                int endB = endOfDigits(b, j);
                // The shorter number first, which also keeps each width of padding together.
                order = Integer.compare(endA - i, endB - j);
                while (order == 0 && i < endA) {
                    order = Character.compare(a.charAt(i++), b.charAt(j++));
                }
            } else {
                order = Character.compare(a.charAt(i++), b.charAt(j++));
            }
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(a.length() - i, b.length() - j);
    }

    private static int endOfDigits(String text, int start) {
        int end = start;
        while (end < text.length() && isDigit(text.charAt(end))) {
            end++;
        }
        return end;
    }

    private static String pad(long number, int width) {
        String digits = Long.toString(number);
        return digits.length() >= width ? digits : "0".repeat(width - digits.length()) + digits;
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isNameCharacter(char c) {
        return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '.' || c == '_' || c == '-';
    }

    private static IllegalArgumentException tooMany(String list) {
        return new IllegalArgumentException("host list " + quote(list) + " holds over " + MAX_NAMES + " names");
    }

    private static IllegalArgumentException malformed(String list, String why) {
        return new IllegalArgumentException("host list " + quote(list) + " is malformed: " + why);
    }

    private static String quote(String list) {
        return "'" + (list.length() > 60 ? list.substring(0, 60) + "..." : list) + "'";
    }
}
