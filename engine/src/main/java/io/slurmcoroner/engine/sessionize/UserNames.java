package io.slurmcoroner.engine.sessionize;

import io.slurmcoroner.engine.hop.ToSessionize;
import io.slurmcoroner.engine.rules.kill.JobRun;
import io.slurmcoroner.engine.rules.kill.KillCause;
import io.slurmcoroner.engine.rules.kill.Requests;
import io.slurmcoroner.engine.rules.kill.Run;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.input.snapshot.JobOwner;
import io.slurmcoroner.input.snapshot.UserName;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that Slurm has given for uids, and for the owners of jobs. */
final class UserNames {
    /** A name, and the time of the word that gave it. */
    record Named(String name, long at) {}

    /** Polls repeat one list, which then needs no work until its rows near their expiry. */
    record LastList(int hash, long until) {}

    /** A job whose records show a uid with no name. */
    record Mention(long job) {}

    private final SessionizeTables tables;

    UserNames(SessionizeTables tables) {
        this.tables = tables;
    }

    void add(ToSessionize.SlurmSays says) {
        long until = tables.expiry.ofIncident(false);
        if (!says.users().isEmpty() && tables.lastUsers.get(Key.NONE) == null) {
            JobAggregate.judgeAllAgain(tables);
        }
        if (!says.users().isEmpty()
                && tables.lastUsers.update(Key.NONE, new LastList(says.users().hashCode(), until), until)) {
            for (UserName user : says.users()) {
                if (put(Key.of("uid").and(user.uid()), new Named(user.name(), says.at()), until)) {
                    Table.values(tables.mentions.under(Key.of(user.uid())))
                            .forEach(mention -> tables.mark(tables.job(mention.job())));
                }
            }
        }
        // Only saved output has these, and files are evaluated after all of them have been read.
        for (JobOwner owner : says.owners()) {
            Requests.numberIn(owner.job())
                    .ifPresent(job -> put(Key.of("job").and(job), new Named(owner.user(), says.at()), until));
        }
    }

    /** The earliest name stays, so that a uid which is given out again renames nobody's old jobs. */
    private boolean put(Key key, Named named, long until) {
        Named old = tables.names.get(key);
        boolean replaces = old == null
                || named.at() < old.at()
                || (named.at() == old.at() && named.name().compareTo(old.name()) < 0);
        tables.names.update(key, old == null || replaces ? named : old, until);
        return old == null || (replaces && !old.name().equals(named.name()));
    }

    /** The run with the names of its owner and of whoever asked for its cancel. */
    Run named(Run run, KillCause cause) {
        JobRun job = run.job();
        String owner = nameOf("uid", job.uid());
        owner = owner != null
                ? owner
                : nameOf(
                        "job",
                        job.id().parent() != 0 ? job.id().parent() : job.id().id());
        String requester = nameOf("uid", cause.requestedBy());
        return owner == null && requester == null ? run : run.of(job.named(owner, requester));
    }

    /** Has the job evaluated again once the run's uids get names. A site with no polls pays no write for that. */
    void await(Run run, KillCause cause, long until) {
        if (tables.lastUsers.get(Key.NONE) == null) {
            return;
        }
        long job = run.job().id().id();
        Stream.of(run.job().uid(), cause.requestedBy())
                .filter(Objects::nonNull)
                .filter(uid -> nameOf("uid", uid) == null)
                .forEach(uid -> tables.mentions.update(Key.of(uid).and(job), new Mention(job), until));
    }

    private @Nullable String nameOf(String what, @Nullable Long number) {
        Named named = number == null ? null : tables.names.get(Key.of(what).and(number));
        return named == null ? null : named.name();
    }
}
