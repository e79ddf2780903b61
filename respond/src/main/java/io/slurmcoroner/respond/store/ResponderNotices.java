package io.slurmcoroner.respond.store;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.respond.decide.Latches;
import io.slurmcoroner.respond.state.PageState;
import io.slurmcoroner.respond.state.StateEntry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.KafkaException;

/** What a person must know of the responders: the latches that are shut, and the pages that have not arrived. */
public final class ResponderNotices {
    private static final int PAGES_NAMED = 5;
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private ResponderNotices() {}

    /** One sentence each, for every responder whose state this client may see. */
    public static List<String> read(Kafka kafka, Predicate<String> clusters) {
        Pattern stateTopic = Pattern.compile(Pattern.quote(kafka.topics().prefix()) + "\\.respond(?:-(.+))?\\.state");
        List<String> notices = new ArrayList<>();
        try (var consumer = kafka.consumer(Map.of())) {
            for (String topic : new TreeMap<>(consumer.listTopics(PATIENCE)).keySet()) {
                Matcher name = stateTopic.matcher(topic);
                if (name.matches()) {
                    Optional<String> instance = Optional.ofNullable(name.group(1));
                    try (TopicReader state = new TopicReader(kafka, topic)) {
                        notices.addAll(of(ResponderTopics.of(kafka, instance).read(state), instance, clusters));
                    }
                }
            }
        } catch (KafkaException | Failure e) {
            notices.add("Cannot tell whether a cluster is latched or a page undelivered: " + e.getMessage());
        }
        return notices;
    }

    public static List<String> of(Collection<StateEntry> state, Optional<String> instance, Predicate<String> clusters) {
        List<String> notices = new ArrayList<>();
        String setting = instance.map(name -> ", with respond.name = " + name).orElse("");
        new Latches(state)
                .shut().stream()
                        .filter(latch -> clusters.test(latch.cluster()))
                        .forEach(latch -> notices.add("Cluster " + latch.cluster() + " is latched by storm "
                                + latch.lastStorm() + ": no command runs there until `coroner respond --lift-latch "
                                + latch.cluster() + "`" + setting + "."));
        Map<String, List<String>> pagesByProblem = new TreeMap<>();
        for (StateEntry entry : state) {
            if (entry instanceof PageState page && clusters.test(page.subject().cluster())) {
                String news = (page.phase() == PageState.Phase.FIRING ? "the page for " : "the all-clear for ")
                        + page.subject().name() + " of " + page.subject().cluster();
                page.undelivered()
                        .forEach((output, why) -> pagesByProblem
                                .computeIfAbsent(
                                        "Not delivered to the " + output + " (" + why + "): ",
                                        unused -> new ArrayList<>())
                                .add(news));
            }
        }
        pagesByProblem.forEach((problem, pages) -> notices.add(problem
                + String.join(", ", pages.subList(0, Math.min(pages.size(), PAGES_NAMED)))
                + (pages.size() > PAGES_NAMED ? " and " + (pages.size() - PAGES_NAMED) + " more." : ".")));
        return notices;
    }
}
