package io.slurmcoroner.input.snapshot;

import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.input.facts.Timing;
import io.slurmcoroner.input.text.Text;

/** Gives a row of accounting the place among log lines that the rules sort it by. */
final class AccountingLines {
    private AccountingLines() {}

    static Line of(AccountingRow row, long at, long offset, String text, boolean backfill, long arrivedAt) {
        boolean old = Line.isOld(row.latest(), arrivedAt);
        return new Line(
                at,
                Timing.EXACT,
                Source.ACCOUNTING,
                "",
                0,
                offset,
                Text.shorten(text, Line.MAX_TEXT - "...".length()),
                backfill || old,
                0,
                old && !backfill);
    }
}
