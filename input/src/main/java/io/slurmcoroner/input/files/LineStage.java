package io.slurmcoroner.input.files;

/** One step of reading. It passes lines on in their order, but may hold some until it knows more. */
interface LineStage {
    void accept(SavedLine entry);

    /** The next line begins with its own time. Passes on what waited to see that, and returns whether that was all. */
    default boolean passAll() {
        return false;
    }

    /** The file has ended. */
    void finish();
}
