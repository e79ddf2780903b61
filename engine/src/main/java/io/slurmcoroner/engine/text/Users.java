package io.slurmcoroner.engine.text;

import org.jspecify.annotations.Nullable;

/** How a user is named. */
public final class Users {
    private Users() {}

    /** {@code alice (uid 1001)}, or as much of it as is known; empty if nothing is. */
    public static String inFull(@Nullable String name, @Nullable Long uid) {
        return name != null && uid != null ? name + " (uid " + uid + ")" : inShort(name, uid);
    }

    /** For a summary: {@code alice}, else {@code uid 1001}; empty if neither is known. */
    public static String inShort(@Nullable String name, @Nullable Long uid) {
        if (name != null) {
            return name;
        }
        return uid == null ? "" : "uid " + uid;
    }

    /** Who asked for a job's cancel: {@code root}, {@code its owner}, or another user in full. */
    public static String requester(@Nullable String name, long uid, @Nullable Long ownerUid) {
        if (uid == 0) {
            return "root";
        }
        return ownerUid != null && ownerUid == uid ? "its owner" : inFull(name, uid);
    }
}
