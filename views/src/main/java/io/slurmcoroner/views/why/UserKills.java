package io.slurmcoroner.views.why;

import io.slurmcoroner.engine.why.KillStory;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.views.model.Chronology;
import io.slurmcoroner.views.model.Coverage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One user's recent kills, by cause.
 *
 * @param since null if none of them has a time
 * @param older how many more there are before that
 * @param unowned how many other kills may be the user's too, since their owner is not known
 */
public record UserKills(
        String user, @Nullable Instant since, List<ByCause> causes, int older, int unowned, Coverage coverage) {
    public static final Duration RECENT = Duration.ofDays(7);

    private static final int NAMED = 5;

    /** The kills with one cause, and the newest of their jobs. */
    public record ByCause(
            String cause,
            int count,
            List<String> jobs,
            @Nullable Instant lastAt) {}

    /** Whether the job is that user's, given by name or by uid. */
    public static boolean isOf(String user, KillRecord kill) {
        Job job = kill.getJob();
        return user.equals(job.getUserName()) || user.equals(String.valueOf(job.getUid()));
    }

    /** Whether nothing says that the job is not that user's. */
    public static boolean mayBeOf(String user, KillRecord kill) {
        boolean byUid = user.chars().allMatch(Character::isDigit);
        return !kill.getPending()
                && (byUid ? kill.getJob().getUid() == null : kill.getJob().getUserName() == null);
    }

    /** Recent is counted back from the user's last kill, since files may be old. */
    public static UserKills of(String user, List<KillRecord> kills, int unowned, Coverage coverage) {
        List<KillRecord> newestFirst =
                kills.stream().sorted(Chronology.KILLS.reversed()).toList();
        Instant since = newestFirst.stream()
                .map(kill -> kill.getTrigger().getAt())
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .map(last -> last.minus(RECENT))
                .orElse(null);
        Map<String, List<KillRecord>> byCause = new TreeMap<>();
        int older = 0;
        for (KillRecord kill : newestFirst) {
            Instant at = kill.getTrigger().getAt();
            if (since != null && at != null && at.isBefore(since)) {
                older++;
            } else {
                byCause.computeIfAbsent(KillStory.cause(kill), first -> new ArrayList<>())
                        .add(kill);
            }
        }
        List<ByCause> causes = byCause.entrySet().stream()
                .map(each -> new ByCause(
                        each.getKey(),
                        each.getValue().size(),
                        each.getValue().stream()
                                .map(kill -> kill.getJob().getDisplayId())
                                .distinct()
                                .limit(NAMED)
                                .toList(),
                        each.getValue().get(0).getTrigger().getAt()))
                .sorted(Comparator.comparing(each -> -each.count()))
                .toList();
        return new UserKills(user, since, causes, older, unowned, coverage);
    }
}
