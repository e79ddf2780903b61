package io.slurmcoroner.input.parse;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * All templates as one tree of words and fields. A message walks down from its first word, so the work does not grow
 * with the number of shapes, and no regular expression has to be compiled or can run away.
 */
final class ShapeTree {
    private static final int MAX_PREFIXES = 4;
    private static final ShapeTree ROOT = grow();

    private final String literal;
    private final @Nullable Placeholder field;
    private ShapeTree[] literals = {};
    private String initials = "";
    private ShapeTree[] fields = {};

    /** The shapes that end here. */
    private Shape[] ending = {};

    /** The shape that a line has for certain once it has come this far. */
    private @Nullable Shape certain;

    private ShapeTree(String literal, @Nullable Placeholder field) {
        this.literal = literal;
        this.field = field;
    }

    /** The shape of the message that begins at {@code start}, or null. */
    static @Nullable Match match(String line, int start) {
        Walk walk = new Walk(new Cursor(line, afterPrefixes(line, start)), start);
        walk.down(ROOT, 0);
        return walk.best;
    }

    static int afterPrefixes(String line, int start) {
        Cursor in = new Cursor(line, start);
        for (int i = 0; i < MAX_PREFIXES; i++) {
            if (!skipPrefix(in)) {
                break;
            }
        }
        return in.at;
    }

    /** Skips a function name, a plugin or a debug flag: {@code sched/backfill: }. */
    private static boolean skipPrefix(Cursor in) {
        int start = in.at;
        for (char c = in.peek(); Cursor.isLetter(c) || c == '_' || c == '/' || Cursor.isDigit(c); c = in.peek()) {
            in.at++;
        }
        if (in.at == start || !in.take(": ")) {
            return in.backTo(start);
        }
        in.skipSpaces();
        return true;
    }

    private static final class Walk {
        private final Cursor in;
        private final int prefixStart;
        private final int prefixEnd;
        private final ShapeValues values = new ShapeValues();
        private @Nullable Match best;

        Walk(Cursor in, int prefixStart) {
            this.in = in;
            this.prefixStart = prefixStart;
            this.prefixEnd = in.at;
        }

        /** Whether a template fits the whole line; {@code known} counts the characters that templates spell out. */
        boolean down(ShapeTree tree, int known) {
            int start = in.at;
            if (in.atEnd()) {
                for (Shape shape : tree.ending) {
                    if (hasFunctionOf(shape)) {
                        best = new Match(shape, values, true, known);
                        return true;
                    }
                }
            }
            char next = in.peek();
            for (int i = tree.initials.indexOf(next); i >= 0; i = tree.initials.indexOf(next, i + 1)) {
                ShapeTree child = tree.literals[i];
                if (in.take(child.literal) && down(child, known + child.literal.length())) {
                    return true;
                }
                in.at = start;
            }
            for (ShapeTree child : tree.fields) {
                if (child.field != null) {
                    if (values.read(child.field, in) && down(child, known + credit(child.field, start))) {
                        return true;
                    }
                    values.clear(child.field);
                    in.at = start;
                }
            }
            Shape certain = tree.certain;
            if (certain != null && (best == null || known > best.known()) && hasFunctionOf(certain)) {
                best = new Match(certain, values.copy(), false, known);
            }
            return false;
        }

        private int credit(Placeholder field, int start) {
            return values.isFixedWording(field) ? in.at - start : 0;
        }

        private boolean hasFunctionOf(Shape shape) {
            if (shape.function() == null) {
                return true;
            }
            int found = in.text.indexOf(shape.function(), prefixStart);
            return found >= 0 && found < prefixEnd;
        }
    }

    private static ShapeTree grow() {
        ShapeTree root = new ShapeTree("", null);
        for (List<Shape> shapes : List.of(NodeShapes.ALL, ControllerShapes.ALL)) {
            for (Shape shape : shapes) {
                for (String wording : shape.wordings()) {
                    root.add(shape, wording);
                }
            }
        }
        return root;
    }

    private void add(Shape shape, String wording) {
        ShapeTree tree = this;
        boolean isCertain = false;
        for (int at = 0, end; at < wording.length(); at = end) {
            end = at + 1;
            if (wording.charAt(at) == '~') {
                isCertain = true;
            } else if (wording.charAt(at) == '{') {
                end = wording.indexOf('}', at) + 1;
                tree = tree.child(
                        Placeholder.valueOf(wording.substring(at + 1, end - 1).toUpperCase(Locale.ROOT)));
            } else {
                while (end < wording.length() && !endsWord(wording.charAt(end - 1), wording.charAt(end))) {
                    end++;
                }
                tree = tree.child(wording.substring(at, end));
            }
            if (isCertain && tree.certain == null) {
                tree.certain = shape;
            }
        }
        tree.ending = with(tree.ending, shape);
    }

    private static boolean endsWord(char last, char next) {
        return last == ' ' || next == '{' || next == '~';
    }

    private ShapeTree child(String word) {
        for (ShapeTree child : literals) {
            if (child.literal.equals(word)) {
                return child;
            }
        }
        literals = with(literals, new ShapeTree(word, null));
        initials = initials.concat(word.substring(0, 1));
        return literals[literals.length - 1];
    }

    private ShapeTree child(Placeholder wanted) {
        for (ShapeTree child : fields) {
            if (child.field == wanted) {
                return child;
            }
        }
        fields = with(fields, new ShapeTree("", wanted));
        return fields[fields.length - 1];
    }

    private static <T> T[] with(T[] array, T last) {
        T[] longer = Arrays.copyOf(array, array.length + 1);
        longer[array.length] = last;
        return longer;
    }
}
