package io.slurmcoroner.input.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccountingJsonTest {
    private static final String RECORD = """
            {"format":"accounting/1","cluster":"hpc",
             "runs":[{"id":4711,"job":"4711","state":"node_fail","end":"2026-03-05T10:15:00Z","nodes":"cn[01-02]","uid":4000000000}],
             "events":[{"node":"cn01","start":"2026-03-05T10:15:00Z","down":true,"reason":"Not responding"}]}""";

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    @Test
    void onlyTheKeyAndTheFirstBytesTogetherMarkIt() {
        assertThat(AccountingJson.isAccounting(bytes(AccountingJson.KEY), bytes(RECORD)))
                .isTrue();
        assertThat(AccountingJson.isAccounting(bytes("cn01"), bytes(RECORD))).isFalse();
        assertThat(AccountingJson.isAccounting(bytes(AccountingJson.KEY), bytes("{\"message\":" + RECORD + "}")))
                .isFalse();
        assertThat(AccountingJson.isAccounting(bytes(AccountingJson.KEY), bytes("{")))
                .isFalse();
    }

    @Test
    void manyRowsTravelInSmallRecordsOfTheReadersCluster() {
        Accounting one = AccountingJson.read(bytes(RECORD), "default");
        assertThat(one.runs().get(0).uid()).isEqualTo(4_000_000_000L);

        List<byte[]> records = AccountingJson.write(
                Snapshot.UNNAMED, true, Collections.nCopies(3000, one.runs().get(0)));

        assertThat(records).allMatch(record -> record.length <= PollRecords.MAX_BYTES);
        assertThat(records.stream().map(record -> AccountingJson.read(record, "site")))
                .allMatch(read -> read.cluster().equals("site") && read.backfill())
                .flatExtracting(Accounting::runs)
                .hasSize(3000)
                .containsOnly(one.runs().get(0));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "accounting/1>accounting/2",
                "node_fail>running",
                "cn[01-02]>cn[",
                "4000000000>-1",
                "\"cn01\">\"-x\"",
                "true>false",
                "\"id\":4711,>"
            })
    void aRecordThatTheRulesCouldNotUseIsRefused(String change) {
        String[] fromAndTo = change.split(">", -1);

        assertThatThrownBy(() -> AccountingJson.read(bytes(RECORD.replace(fromAndTo[0], fromAndTo[1])), "hpc"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith("not accounting: ");
    }
}
