package io.slurmcoroner.cli.why;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.cli.analyze.FileAnalysis;
import io.slurmcoroner.cli.analyze.Question;
import io.slurmcoroner.cli.options.ColourOption;
import io.slurmcoroner.cli.records.RecordsCommand;
import io.slurmcoroner.cli.records.TopicRecords;
import io.slurmcoroner.cli.settings.RuleSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.settings.ViewSettings;
import io.slurmcoroner.engine.feed.FeedState;
import io.slurmcoroner.engine.why.AskedJob;
import io.slurmcoroner.engine.why.JobAnswer;
import io.slurmcoroner.engine.why.JobHistory;
import io.slurmcoroner.engine.why.JobInFiles;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.FileSource;
import io.slurmcoroner.views.terminal.TerminalLayout;
import io.slurmcoroner.views.text.Times;
import io.slurmcoroner.views.text.ViewJson;
import io.slurmcoroner.views.why.UserKills;
import io.slurmcoroner.views.why.UserKillsText;
import io.slurmcoroner.views.why.WhyReply;
import io.slurmcoroner.views.why.WhyText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code coroner why}. */
@Command(name = "why", description = "Says why a job ended or waits, and which node is to blame, if one is.")
public final class WhyCommand extends RecordsCommand {
    @Mixin
    ColourOption colour;

    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "JOB",
            description =
                    "4101, JobId=4101, 4101.0, 4101.batch, 4100_3, 4100_[1-3], 4100+1, or 4100 for all its members.")
    @Nullable
    String job;

    @Parameters(index = "1..*", paramLabel = "PATH", description = PATHS)
    List<Path> paths = new ArrayList<>();

    @Option(
            names = "--user",
            paramLabel = "NAME",
            description = "In place of JOB: this user's recent kills, by cause. A name or a uid.")
    @Nullable
    String user;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text, or json: the sentences and the records behind them (default: text).")
    TextOrJson format = TextOrJson.TEXT;

    @Override
    public Integer call() {
        if (user == null && job == null) {
            throw Failure.usage("give a job id, or --user NAME");
        }
        Settings settings = options.settings();
        Times times = ViewSettings.times(settings);
        if (user != null) {
            return tellOf(user.strip(), settings, times);
        }
        AskedJob asked = AskedJob.parse(requireNonNull(job));
        if (paths.isEmpty()) {
            fromTopics(asked, settings, times);
        } else {
            fromFiles(asked, times);
        }
        return 0;
    }

    private void print(JobAnswer answer, JobHistory history, Coverage coverage, Times times) {
        if (format == TextOrJson.JSON) {
            out().println(ViewJson.forPrograms(WhyReply.of(answer, history, coverage)));
        } else {
            TerminalLayout layout = new TerminalLayout(out(), colour.enabled());
            WhyText.print(answer, layout, times);
            layout.coverage(coverage);
        }
    }

    private int tellOf(String name, Settings settings, Times times) {
        if (job != null) {
            if (job.matches("\\d[\\d_+.]*") && !Files.exists(Path.of(job))) {
                throw Failure.usage("give either a job id or --user, not both");
            }
            paths.add(0, Path.of(job));
        }
        Set<String> unowned = new HashSet<>();
        Predicate<KillRecord> wanted = kill -> {
            if (UserKills.mayBeOf(name, kill)) {
                unowned.add(kill.getId());
            } else {
                unowned.remove(kill.getId());
            }
            return UserKills.isOf(name, kill);
        };
        List<KillRecord> kills;
        Coverage coverage;
        if (paths.isEmpty()) {
            TopicRecords topics = TopicRecords.of(settings, err()).reached();
            kills = topics.kills().current(wanted);
            FeedState feed = topics.feedNow();
            coverage = topics.model(() -> feed, List::of).coverage();
        } else {
            FileAnalysis.Result files = FileAnalysis.of(paths, options, err());
            kills = files.findings().kills().stream().filter(wanted).toList();
            coverage = new FileSource(files.input()).coverage(Map.of(), times);
        }
        UserKills reply = UserKills.of(name, kills, unowned.size(), coverage);
        if (format == TextOrJson.JSON) {
            out().println(ViewJson.forPrograms(reply));
        } else {
            UserKillsText.print(reply, new TerminalLayout(out(), colour.enabled()), times);
        }
        return 0;
    }

    private void fromFiles(AskedJob asked, Times times) {
        Settings settings = options.settings();
        JobInFiles job = new JobInFiles(asked, settings.get(RuleSettings.CLUSTER), RuleSettings.rules(settings));
        FileAnalysis.Result files = FileAnalysis.of(paths, options, Question.about(job), err());
        JobHistory history = job.history(files.findings());
        JobAnswer.Basis basis = files.input().unread().isEmpty() ? JobAnswer.Basis.FILES : JobAnswer.Basis.SOME_FILES;
        print(
                JobAnswer.of(history, basis, times::full),
                history,
                new FileSource(files.input()).coverage(Map.of(), times),
                times);
    }

    /** Only this job's records are held, so there is no time span to tell of. */
    private void fromTopics(AskedJob asked, Settings settings, Times times) {
        TopicRecords topics = TopicRecords.of(settings, err()).reached();
        JobHistory history = JobInTopics.history(asked, topics);
        FeedState feed = history.kills().isEmpty() ? topics.feedNow() : new FeedState.Unchecked();
        print(
                JobAnswer.of(history, JobAnswer.Basis.TOPICS, times::full),
                history,
                topics.model(() -> feed, List::of).coverage(),
                times);
    }
}
