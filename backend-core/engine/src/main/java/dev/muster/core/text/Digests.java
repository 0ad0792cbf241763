package dev.muster.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.muster.core.model.UserId;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;

/** Hashes that stand in for an id where the id itself must not be stored. */
public final class Digests {
    private Digests() {}

    /**
     * Uses SHA-1, the only hash that a Redis script can compute too. Its known weakness is collisions, which reveal no
     * id.
     */
    public static String of(String salt, UserId user) {
        return hex("SHA-1", salt + user);
    }

    /** A 128-bit key derived from some values. None of them may hold a line break. */
    public static String key(Object... parts) {
        return hex("SHA-256", Arrays.stream(parts).map(String::valueOf).collect(joining("\n")))
                .substring(0, 32);
    }

    private static String hex(String algorithm, String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance(algorithm).digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
