package dev.muster.core.ops;

import static java.util.stream.Collectors.joining;

import dev.muster.core.model.SchemaName;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The proof of an erasure. It does not hold the id.
 *
 * @param digest the salted hash that the fence and the audit log keep
 * @param problem why it is incomplete; erasing again goes on from there
 */
@SchemaName(value = "ErasureReceipt", alias = "Receipt")
public record ErasureReceipt(
        String deployment,
        String digest,
        String by,
        Instant at,
        boolean complete,
        Inventory before,
        Inventory after,
        @Nullable String problem) {
    public String headline() {
        return complete
                ? "Erased: all " + after.places().size() + " places were read back, and hold nothing."
                : "Incomplete: " + problem + " Erase again to resume.";
    }

    public String text() {
        Stream<String> lines = IntStream.range(0, after.places().size())
                .mapToObj(i -> after.places().get(i).place() + " ("
                        + after.places().get(i).store().word() + "): "
                        + Objects.toString(before.places().get(i).count(), "unread") + " before, "
                        + Objects.toString(after.places().get(i).count(), "unread") + " after");
        return Stream.concat(
                        Stream.of(
                                headline(),
                                "User " + digest + " of " + deployment + ", by " + by + " at "
                                        + at.truncatedTo(ChronoUnit.SECONDS)),
                        lines)
                .collect(joining("\n"));
    }
}
