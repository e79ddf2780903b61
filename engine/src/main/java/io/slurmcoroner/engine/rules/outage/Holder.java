package io.slurmcoroner.engine.rules.outage;

import io.slurmcoroner.schemas.HeldBy;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Why a node that is out may not be resumed, the weakest first. */
public enum Holder {
    /** Nobody is known to hold it, but nothing proves that nobody does. */
    UNKNOWN,
    REBOOT,
    /** A person or a script had a say in it. A later kill failure overwrites their reason in Slurm. */
    ADMINISTRATOR;

    static Holder stronger(@Nullable Holder one, Holder other) {
        return one != null && one.compareTo(other) > 0 ? one : other;
    }

    public HeldBy inRecord() {
        return HeldBy.valueOf(name().toLowerCase(Locale.ROOT));
    }
}
