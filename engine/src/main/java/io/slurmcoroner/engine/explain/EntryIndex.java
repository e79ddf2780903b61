package io.slurmcoroner.engine.explain;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Entries in their order, with the letter pairs of all their wordings side by side, which rules most out at once. */
final class EntryIndex {
    /** An entry that fits a line, with the values of its gaps. */
    record Found(CatalogueEntry entry, Map<String, String> values) {}

    private final List<CatalogueEntry> entryOfWording = new ArrayList<>();
    private final long[] pairs;

    EntryIndex(List<CatalogueEntry> entries) {
        pairs = new long
                [2 * entries.stream().mapToInt(entry -> entry.wordings().size()).sum()];
        for (CatalogueEntry entry : entries) {
            for (Wording wording : entry.wordings()) {
                addPairs(wording.longest(), pairs, 2 * entryOfWording.size());
                entryOfWording.add(entry);
            }
        }
    }

    /** Each pair of neighbouring characters sets one of 128 bits. */
    private static void addPairs(String text, long[] bits, int at) {
        for (int i = 1; i < text.length(); i++) {
            int bit = ((text.charAt(i - 1) << 8 | text.charAt(i)) * 0x9E3779B1) >>> 25;
            bits[at + bit / Long.SIZE] |= 1L << (bit % Long.SIZE);
        }
    }

    @Nullable
    Found firstIn(String line) {
        long[] own = new long[2];
        addPairs(line, own, 0);
        for (int i = 0; i < pairs.length; i += 2) {
            if ((pairs[i] & ~own[0]) == 0 && (pairs[i + 1] & ~own[1]) == 0) {
                CatalogueEntry entry = entryOfWording.get(i / 2);
                Map<String, String> values = entry.findIn(line);
                if (values != null) {
                    return new Found(entry, values);
                }
            }
        }
        return null;
    }
}
