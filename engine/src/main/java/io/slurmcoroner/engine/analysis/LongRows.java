package io.slurmcoroner.engine.analysis;

import java.util.Arrays;

/** Millions of rows of numbers. They lie in blocks, so growing copies nothing and needs no spare room. */
final class LongRows {
    private static final int BLOCK_BITS = 10;
    private static final int IN_BLOCK = (1 << BLOCK_BITS) - 1;

    private final int columns;
    private long[][] blocks = new long[1][];
    private int size;

    LongRows(int columns) {
        this.columns = columns;
    }

    /** Returns the number of a new row of zeros. */
    int add() {
        int block = size >> BLOCK_BITS;
        if ((size & IN_BLOCK) == 0) {
            blocks = block == blocks.length ? Arrays.copyOf(blocks, 2 * block) : blocks;
            blocks[block] = new long[columns << BLOCK_BITS];
        }
        return size++;
    }

    void add(long... values) {
        int row = add();
        System.arraycopy(values, 0, blocks[row >> BLOCK_BITS], (row & IN_BLOCK) * columns, columns);
    }

    long get(int row, int column) {
        return blocks[row >> BLOCK_BITS][(row & IN_BLOCK) * columns + column];
    }

    void set(int row, int column, long value) {
        blocks[row >> BLOCK_BITS][(row & IN_BLOCK) * columns + column] = value;
    }

    int size() {
        return size;
    }
}
