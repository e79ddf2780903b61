package io.slurmcoroner.input.files;

/** One step of reading. It passes lines on in their order, but may hold some until it knows more. */
interface LineStage {
    void accept(SavedLine entry);

    /** The file has ended. */
    void finish();
}
