package dev.muster.core.events;

import dev.muster.core.model.SchemaName;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A webhook or a Kafka topic. */
public interface EventReceiver {
    /** An event as JSON. {@code key} is its user, and null for one that concerns everybody. */
    record Encoded(@Nullable String key, String json) {}

    /** What a webhook is posted. */
    @SchemaName("EventBatch")
    record Batch(List<AppEvent> events) {}

    /** The setting that names it, for the log. */
    String name();

    /** Fails unless the receiver has taken them all, and within a bounded time. A batch that is sent again has the same id. */
    CompletableFuture<Void> take(String batchId, List<Encoded> events);

    /** {@code post} is given the batch's id, and a {@link Batch} as JSON. */
    static EventReceiver webhook(String name, BiFunction<String, String, CompletableFuture<Void>> post) {
        return new EventReceiver() {
            @Override
            public String name() {
                return name;
            }

            @Override
            public CompletableFuture<Void> take(String batchId, List<Encoded> events) {
                return post.apply(
                        batchId,
                        events.stream().map(Encoded::json).collect(Collectors.joining(",", "{\"events\":[", "]}")));
            }
        };
    }
}
