package io.slurmcoroner.views.live;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.input.Failure;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.IncidentStore;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.RecordFilter;
import io.slurmcoroner.views.model.StoredIncident;
import io.slurmcoroner.views.model.TimeRange;
import io.slurmcoroner.views.model.UnlistedVictims;
import io.slurmcoroner.views.review.Review;
import io.slurmcoroner.views.status.ClusterStatus;
import io.slurmcoroner.views.status.NamedNode;
import io.slurmcoroner.views.text.ViewJson;
import io.slurmcoroner.views.web.Frame;
import io.slurmcoroner.views.web.ListView;
import io.slurmcoroner.views.web.ViewTemplate;
import io.slurmcoroner.views.web.WebViews;
import java.io.StringWriter;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What each address answers. Those under {@code /api/v1} are promised to programs; {@code /page} is the front end's. */
final class LiveRoutes {
    private static final int MOST_RECORDS = 1000;
    private static final int MOST_CHARACTERS = 2 << 20;
    private static final int MOST_ROWS = 2000;
    private static final int LONGEST_SEARCH = 500;

    /** @param nextOffset where the next page starts, or null on the last */
    private record IncidentPage(int total, @Nullable Integer nextOffset, List<Incident> incidents, Coverage coverage) {}

    private record FramedView(Frame frame, @Nullable Object view) {}

    private final ReadModel model;

    private final TimeParser times;
    private final HttpReply page = new HttpReply(200, "text/html; charset=utf-8", ViewTemplate.live());

    /** A pass over all incidents takes memory in proportion, so few run at once. What is out needs no pass. */
    private final Semaphore passes = new Semaphore(2, true);

    LiveRoutes(ReadModel model, TimeParser times) {
        this.model = model;

        this.times = times;
    }

    HttpReply answer(URI address) {
        try {
            String path = requireNonNullElse(address.getPath(), "");
            QueryParameters query = new QueryParameters(address.getRawQuery(), times);
            if (path.startsWith("/api/v1/")) {
                return api(path.substring("/api/v1/".length()), query);
            }
            if (path.startsWith("/page/")) {
                return view(path.substring("/page/".length()), query);
            }
            return path.equals("/") ? page : notFound();
        } catch (Failure e) {
            return HttpReply.error(400, String.valueOf(e.getMessage()));
        }
    }

    /** For a request without the token. The page itself holds no record, and asks its reader for the token. */
    HttpReply refusal(URI address) {
        return "/".equals(address.getPath())
                ? new HttpReply(401, page.type(), page.body())
                : HttpReply.error(
                        401,
                        "send the token as Authorization: Bearer or as ?token=; `coroner serve` prints it,"
                                + " and the service keeps it in the file view-token of its credentials-dir");
    }

    private static HttpReply notFound() {
        return HttpReply.error(
                404, "there are /, and under /api/v1/: status, incidents, incidents/ID, nodes/NAME, review and events");
    }

    private HttpReply api(String path, QueryParameters query) {
        if (path.startsWith("incidents/")) {
            String id = path.substring("incidents/".length());
            return model.incidents()
                    .find(id)
                    .map(stored -> HttpReply.json(stored.whole()))
                    .orElseGet(() -> HttpReply.error(404, "there is no incident " + id));
        }
        if (path.startsWith("nodes/")) {
            return node(path.substring("nodes/".length()), query);
        }
        return switch (path) {
            case "incidents" -> incidents(query);
            case "status" -> {
                RecordFilter filter = query.filter();
                query.refuseOthers();
                yield HttpReply.json(ClusterStatus.of(model, filter));
            }
            case "review" -> {
                TimeRange period = query.period();
                query.refuseOthers();
                yield HttpReply.json(pass(() -> Review.of(model, period)));
            }
            default -> notFound();
        };
    }

    private HttpReply node(String name, QueryParameters query) {
        Set<String> clusters = query.list("cluster");
        query.refuseOthers();
        NamedNode node = NamedNode.of(name, model, clusters);
        return node.clusters().isEmpty() ? HttpReply.error(404, node.nothingKnown()) : HttpReply.json(node);
    }

    private HttpReply incidents(QueryParameters query) {
        RecordFilter filter = query.filter();
        int limit = query.number("limit", 100, MOST_RECORDS);
        int offset = query.number("offset", 0, IncidentStore.MOST_INCIDENTS);
        query.refuseOthers();
        return pass(() -> {
            List<StoredIncident> matches = model.incidents().newest(Integer.MAX_VALUE, filter::matches);
            List<Incident> records = new ArrayList<>();
            int next = offset;
            for (int size = 0; next < matches.size() && records.size() < limit && size < MOST_CHARACTERS; next++) {
                Incident record = matches.get(next).whole();
                size += Codec.INCIDENTS.toJson(record).length();
                records.add(record);
            }
            Coverage coverage = model.coverageFor(filter.period());
            List<Incident> missed = model.incidents().newest(Integer.MAX_VALUE, filter::mayMiss).stream()
                    .map(StoredIncident::outline)
                    .toList();
            return HttpReply.json(new IncidentPage(
                    matches.size(),
                    next < matches.size() ? next : null,
                    records,
                    UnlistedVictims.gap(filter, missed).map(coverage::andFirst).orElse(coverage)));
        });
    }

    private HttpReply view(String name, QueryParameters query) {
        WebViews views = new WebViews(model, TimeRange.ALWAYS);
        return switch (name) {
            case "out" -> framed(views, views.out());
            case "list" ->
                framed(
                        views,
                        pass(() -> views.list(
                                search(query),
                                query.filter(),
                                query.symbol("when", List.of(ListView.When.values())),
                                query.number("rows", 0, MOST_ROWS))));
            case "incident" ->
                framed(
                        views,
                        query.text("id")
                                .flatMap(model.incidents()::find)
                                .map(views::incident)
                                .orElse(null));
            case "node" ->
                framed(
                        views,
                        model.nodesNamed(query.text("name").orElse("")).stream()
                                .map(views::node)
                                .toList());
            case "job" -> framed(views, pass(() -> views.job(query.text("id").orElse(""))));
            case "review" -> {
                TimeRange period = query.period();
                yield framed(views, pass(() -> views.review(Review.of(model, period), period)));
            }
            default -> notFound();
        };
    }

    private static String search(QueryParameters query) {
        String text = query.text("q").orElse("");
        if (text.length() > LONGEST_SEARCH) {
            throw Failure.usage("a search may have " + LONGEST_SEARCH + " characters");
        }
        return text;
    }

    private static HttpReply framed(WebViews views, @Nullable Object view) {
        StringWriter json = new StringWriter();
        ViewJson.forPages(new FramedView(views.frame(), view), json);
        return new HttpReply(200, HttpReply.JSON, json.toString());
    }

    private <T> T pass(Supplier<T> work) {
        passes.acquireUninterruptibly();
        try {
            return work.get();
        } finally {
            passes.release();
        }
    }
}
