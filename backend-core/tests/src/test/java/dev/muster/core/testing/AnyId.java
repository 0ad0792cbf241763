package dev.muster.core.testing;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ArbitrarySupplier;

/** Generates valid ids, favouring characters that have a special meaning in a Redis key or a URL. */
public final class AnyId implements ArbitrarySupplier<String> {
    @Override
    public Arbitrary<String> get() {
        Arbitrary<String> awkward = Arbitraries.of(
                "%",
                "{", "}", ":", "%3A", "%25", "/", ".", "?", "#", "+", " ", "&", "=", ";", "*", "\\", "\"", "'", "a",
                "A");
        Arbitrary<String> any = Arbitraries.integers()
                .between(0, Character.MAX_CODE_POINT)
                .filter(point -> !Character.isISOControl(point) && Character.getType(point) != Character.SURROGATE)
                .map(Character::toString);
        return Arbitraries.oneOf(awkward, awkward, any)
                .list()
                .ofMinSize(1)
                .ofMaxSize(42)
                .map(parts -> String.join("", parts));
    }
}
