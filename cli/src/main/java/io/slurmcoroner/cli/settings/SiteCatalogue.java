package io.slurmcoroner.cli.settings;

import io.slurmcoroner.engine.explain.Catalogue;
import io.slurmcoroner.input.files.TextFiles;
import java.io.IOException;
import java.nio.file.Path;

/** Reads the file that the setting {@code catalogue} names. */
final class SiteCatalogue {

    private SiteCatalogue() {}

    static Catalogue read(String file) {
        try {
            return Catalogue.BUILT_IN.with(file, TextFiles.read(Path.of(file)));
        } catch (IOException e) {
            throw new IllegalArgumentException("it cannot be read: " + TextFiles.causeOf(e), e);
        }
    }
}
