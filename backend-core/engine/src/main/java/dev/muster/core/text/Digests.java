package dev.muster.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.muster.core.model.UserId;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;

/** Stands in for an id where the id itself must not be kept. */
public final class Digests {
    private Digests() {}

    /** SHA-1, because it is the one hash that a Redis script has too. Its flaws are collisions, which reveal no id. */
    public static String of(String salt, UserId user) {
        return hex("SHA-1", salt + user);
    }

    /** 128 bits that stand for some values, none of which has a line break in it. */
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
