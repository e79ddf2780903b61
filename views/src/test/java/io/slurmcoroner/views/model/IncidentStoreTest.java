package io.slurmcoroner.views.model;

import static io.slurmcoroner.views.support.Examples.KILLED;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.views.support.Examples;
import io.slurmcoroner.views.text.Times;
import java.util.List;
import org.junit.jupiter.api.Test;

class IncidentStoreTest {
    private static final NodeId CN01 = new NodeId("lab", "cn01");

    @Test
    void aRecordComesBackWholeAndAnOlderRevisionChangesNothing() {
        IncidentStore store = new IncidentStore();
        Incident back = Examples.returned(Examples.hang("cn01", 4101, KILLED), Examples.hours(1));
        back.setRevision(2);

        store.put(back);
        store.put(Examples.hang("cn01", 4101, KILLED));

        assertThat(store.find(back.getId()).orElseThrow().whole()).isEqualTo(back);
        assertThat(store.goingOn()).isEmpty();
    }

    @Test
    void aWithdrawnIncidentLeavesEveryListButItsLinkStillWorks() {
        IncidentStore store = new IncidentStore();
        Incident hang = Examples.hang("cn01", 4101, KILLED);
        store.put(hang);

        store.put(Incident.newBuilder(hang)
                .setStatus(Status.withdrawn)
                .setStartedAt(Examples.hours(1))
                .build());

        assertThat(List.of(store.goingOn(), store.of(CN01), store.newestFirst()))
                .allMatch(List::isEmpty);
        assertThat(store.find(hang.getId())).isPresent();
    }

    @Test
    void pastItsBoundItDropsTheOldestThatIsOverAndSaysSo() {
        ReadModel empty = Examples.fromLogs(List.of());
        ReadModel model = new ReadModel(new IncidentStore(2), empty.kills(), empty.jobs(), empty.source(), Times.UTC);

        model.with(
                List.of(
                        Examples.drain("cn01", "open", KILLED, null),
                        Examples.drain("cn02", "old", Examples.hours(1), Examples.hours(2)),
                        Examples.drain("cn03", "new", Examples.hours(3), Examples.hours(4))),
                List.of());

        assertThat(model.incidents().newestFirst())
                .extracting(each -> each.outline().getHostlist())
                .containsExactly("cn03", "cn01");
        assertThat(model.coverage().gaps()).singleElement().asString().contains("oldest incidents are left out");
    }
}
