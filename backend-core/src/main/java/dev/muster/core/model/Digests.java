package dev.muster.core.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Stands in for an id where the id itself must not be kept. */
public final class Digests {
    private Digests() {}

    /** SHA-1, because it is the one hash that a Redis script has too. Its flaws are collisions, which reveal no id. */
    public static String of(String salt, UserId user) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest((salt + user).getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
