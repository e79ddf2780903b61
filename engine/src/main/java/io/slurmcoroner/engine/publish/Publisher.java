package io.slurmcoroner.engine.publish;

import io.slurmcoroner.engine.state.State;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.RefusedCancel;
import io.slurmcoroner.schemas.Status;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

/** Publishes a record only if it has changed, under a rising revision, and withdraws what no longer holds. */
public final class Publisher {
    private final State state;
    private final Outbox outbox;

    public Publisher(State state, Outbox outbox) {
        this.state = state;
        this.outbox = outbox;
    }

    public boolean wantsKills() {
        return outbox.wantsKills();
    }

    public Published publish(@Nullable Published last, Incident incident) {
        return revise(last, incident, Codec.INCIDENTS, outbox::send);
    }

    public Published withdraw(Published last, @Nullable String successor) {
        return withdraw(last, successor, Codec.INCIDENTS, outbox::send);
    }

    /** Publishes these kill records in place of those before. A new one supersedes those that are gone. */
    public List<Published> replaceKills(List<Published> before, List<KillRecord> kills) {
        return replace(before, kills, Codec.KILLS, outbox::send);
    }

    public List<Published> replaceRefusals(List<Published> before, List<RefusedCancel> refusals) {
        return replace(before, refusals, Codec.REFUSALS, outbox::send);
    }

    private <T extends SpecificRecordBase> List<Published> replace(
            List<Published> before, List<T> records, Codec<T> codec, Consumer<T> send) {
        Map<String, Published> left = new LinkedHashMap<>();
        before.forEach(last -> left.put(last.id(), last));
        List<Published> after = new ArrayList<>();
        String successor = null;
        for (T record : records) {
            Published last = left.remove(idOf(record));
            if (successor == null && (last == null || !last.isStanding())) {
                successor = idOf(record);
            }
            after.add(revise(last, record, codec, send));
        }
        for (Published gone : left.values()) {
            after.add(withdraw(gone, successor, codec, send));
        }
        return after;
    }

    private <T extends SpecificRecordBase> Published withdraw(
            Published last, @Nullable String successor, Codec<T> codec, Consumer<T> send) {
        if (!last.isStanding()) {
            return last;
        }
        T record = codec.decode(last.form().array());
        markWithdrawn(record, successor);
        return revise(last, record, codec, send);
    }

    private <T extends SpecificRecordBase> Published revise(
            @Nullable Published last, T record, Codec<T> codec, Consumer<T> send) {
        ByteBuffer form = record instanceof Incident incident
                ? Published.formOf(incident)
                : ByteBuffer.wrap(codec.encode(record));
        if (last != null && last.form().equals(form)) {
            return last;
        }
        // The clock keeps revisions rising when the state is rebuilt.
        long revision = Math.max(last == null ? 0 : last.revision() + 1, state.time());
        record.put("revision", revision);
        send.accept(record);
        return new Published(idOf(record), revision, state.time(), (Status) record.get("status"), form);
    }

    public static void markWithdrawn(SpecificRecordBase record, @Nullable String successor) {
        record.put("status", Status.withdrawn);
        if (record instanceof Incident incident) {
            Conclusions.withdraw(incident);
        }
        if (record.hasField("superseded_by")) {
            record.put("superseded_by", successor);
        }
    }

    private static String idOf(SpecificRecordBase record) {
        return (String) record.get("id");
    }
}
