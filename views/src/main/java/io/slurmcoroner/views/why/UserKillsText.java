package io.slurmcoroner.views.why;

import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.views.terminal.TerminalLayout;
import io.slurmcoroner.views.text.Times;

/** Prints one user's kills, a line for each cause. */
public final class UserKillsText {
    private UserKillsText() {}

    public static void print(UserKills kills, TerminalLayout layout, Times times) {
        int count = kills.causes().stream().mapToInt(UserKills.ByCause::count).sum();
        if (count == 0) {
            layout.title("These logs show no kill of a job that is known to be " + kills.user() + "'s.");
        } else {
            layout.title(Text.count(count, "kill") + " of " + kills.user() + "'s jobs"
                    + (kills.since() == null ? "" : " in the " + UserKills.RECENT.toDays() + " days up to the last")
                    + ":");
        }
        for (UserKills.ByCause each : kills.causes()) {
            layout.line(each.cause() + ": " + Text.number(each.count()) + " (" + String.join(", ", each.jobs())
                    + (each.count() > each.jobs().size() ? ", ...)" : ")")
                    + (each.lastAt() == null ? "" : ", last at " + times.full(each.lastAt())));
        }
        if (kills.older() > 0) {
            layout.line(Text.count(kills.older(), "older kill") + " left out.");
        }
        if (kills.unowned() > 0) {
            layout.line("The owner of " + Text.count(kills.unowned(), "other killed job")
                    + " is not known by that name or uid."
                    + " slurmd's logs give uids; names come from `coroner poll` or job completion records.");
        }
        if (count > 0) {
            layout.line("`coroner why JOB` tells of one.");
        }
        layout.line(
                "A job that failed through a node's fault is no kill. `--user` on `coroner analyze` or `coroner tail` finds those.");
        layout.coverage(kills.coverage());
    }
}
