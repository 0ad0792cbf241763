package dev.muster.core.store.differential;

import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One step of a sequence. It holds no state, so a sequence can be played again with some steps left out.
 *
 * @param readBack reads what the step may have changed, so that a wrong write shows at the step that made it
 */
record Operation(
        String name,
        String arguments,
        Function<ComparedStore, CompletableFuture<?>> call,
        Function<ComparedStore, CompletableFuture<?>> readBack) {

    static String arguments(Object... values) {
        return Arrays.stream(values).map(String::valueOf).collect(Collectors.joining(", "));
    }

    @Override
    public String toString() {
        return name + "(" + arguments + ")";
    }
}
