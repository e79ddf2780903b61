package io.slurmcoroner.engine.explain;

/** Which pairs of neighbouring characters a text has, hashed to 128 bits. It rules most wordings out with no search. */
record LetterPairs(long low, long high) {
    static LetterPairs in(String text) {
        long low = 0;
        long high = 0;
        for (int i = 1; i < text.length(); i++) {
            int bit = ((text.charAt(i - 1) << 8 | text.charAt(i)) * 0x9E3779B1) >>> 25;
            low |= bit < Long.SIZE ? 1L << bit : 0;
            high |= bit < Long.SIZE ? 0 : 1L << (bit - Long.SIZE);
        }
        return new LetterPairs(low, high);
    }

    /** False only if the other text is no part of this one. */
    boolean mayHold(LetterPairs part) {
        return (part.low & ~low) == 0 && (part.high & ~high) == 0;
    }
}
