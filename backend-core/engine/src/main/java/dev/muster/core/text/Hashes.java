package dev.muster.core.text;

import it.unimi.dsi.fastutil.HashCommon;

/** A 64-bit hash of text that is well distributed, and the same in every process. */
public final class Hashes {
    private Hashes() {}

    public static long of(String text) {
        long hash = text.length();
        for (int i = 0; i < text.length(); i++) {
            hash = HashCommon.murmurHash3(hash + text.charAt(i)) + i;
        }
        return hash;
    }
}
