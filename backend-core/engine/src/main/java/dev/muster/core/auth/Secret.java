package dev.muster.core.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.model.Refusal;
import java.security.SecureRandom;
import java.util.HexFormat;

/** The key that signs and checks HS256 tokens. */
public final class Secret {
    private static final int MIN_BYTES = 32;

    private final String text;

    public Secret(String text) {
        int length = text.getBytes(UTF_8).length;
        if (length < MIN_BYTES) {
            throw Refusal.badInput("MUSTER_SECRET needs " + MIN_BYTES + " bytes or more; this one has " + length + ".");
        }
        this.text = text;
    }

    public static Secret random() {
        byte[] bytes = new byte[MIN_BYTES];
        new SecureRandom().nextBytes(bytes);
        return new Secret(HexFormat.of().formatHex(bytes));
    }

    public String reveal() {
        return text;
    }

    byte[] bytes() {
        return text.getBytes(UTF_8);
    }

    @Override
    public String toString() {
        return "Secret[hidden]";
    }
}
