package io.slurmcoroner.connectors.secret;

import java.security.SecureRandom;
import java.util.HexFormat;

/** Makes passwords and tokens. */
public final class Secrets {
    private static final SecureRandom RANDOM = new SecureRandom();

    private Secrets() {}

    /** 192 random bits in hexadecimal digits, which need no quoting in a URL, a shell or a shipper's configuration. */
    public static String random() {
        byte[] bytes = new byte[24];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
