package io.slurmcoroner.engine.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillRecord;
import org.junit.jupiter.api.Test;

class VocabularyTest {
    @Test
    void theSummariesOfAHangAndOfItsKillAreInTheseWords() {
        Story story = Story.sample("stuck-batch");
        Incident hang = story.incident();
        KillRecord kill = story.kills().get(0);
        String requester = Users.requester(
                null, kill.getTrigger().getRequestedByUid(), kill.getJob().getUid());

        assertThat(hang.getSummary())
                .contains(
                        "cn01 " + Terms.wentOut(hang.getOutage().getState()),
                        "outlived " + Triggers.outlived(hang.getTrigger().getKind(), requester),
                        "probably " + Causes.name(hang.getHints().get(0)) + ", cause unknown");
        assertThat(kill.getSummary())
                .contains(Triggers.happened(kill.getTrigger().getKind(), false, requester));
    }

    @Test
    void aUserHasTheirUidBesideTheirName() {
        assertThat(Users.inFull("alice", 1001L)).isEqualTo("alice (uid 1001)");
        assertThat(Users.inFull(null, 1001L)).isEqualTo("uid 1001");
        assertThat(Users.requester("bob", 1002, 1001L)).isEqualTo("bob (uid 1002)");
    }
}
