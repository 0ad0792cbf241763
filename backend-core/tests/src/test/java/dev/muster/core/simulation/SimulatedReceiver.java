package dev.muster.core.simulation;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.auth.Identity;
import dev.muster.core.auth.Role;
import dev.muster.core.events.EventReceiver;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Unavailable;
import dev.muster.core.testing.EventConsumer;
import dev.muster.core.text.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A receiver of events that a test can take down, and that lists who is online when it is told to. */
public final class SimulatedReceiver {
    public final EventConsumer consumer = new EventConsumer();
    public final List<String> batchIds = new ArrayList<>();
    public boolean down;
    public Duration takes = Duration.ZERO;

    /** The share of the batches that it takes, but whose answer is lost. */
    double answersLost;

    private final World world;
    private final Supplier<World.Host> listsAt;
    private int listings;

    /** {@code listsAt} gives a node to ask who is online. */
    public SimulatedReceiver(World world, Supplier<World.Host> listsAt) {
        this.world = world;
        this.listsAt = listsAt;
    }

    /** A node's way to it. A killed node posts nothing more. */
    public EventReceiver from(SimulatedProcess process) {
        return EventReceiver.webhook(
                "simulated",
                (id, body) -> process.after(world.latency().plus(takes)).thenRun(() -> {
                    batchIds.add(id);
                    if (down) {
                        throw new Unavailable("It is down.");
                    }
                    Json.read(body, JsonNode.class).get("events").forEach(this::take);
                    if (world.chance(answersLost)) {
                        throw new Unavailable("Its answer was lost.");
                    }
                }));
    }

    private void take(JsonNode event) {
        consumer.take(event);
        if (event.get("type").asText().equals("resync")) {
            resync(++listings);
        }
    }

    /** Tries until a listing is whole. A later resync, or a later try, takes the place of one that is under way. */
    private void resync(int number) {
        Consumer<List<JsonNode>> end = consumer.beginResync();
        CompletableFuture<List<JsonNode>> listed = list(listsAt.get(), "", new ArrayList<>());
        world.time.after(ofSeconds(2), () -> {
            if (number == listings) {
                resync(++listings);
            }
        });
        Futures.when(
                listed,
                users -> {
                    if (number == listings) {
                        listings++;
                        end.accept(users);
                    }
                },
                failure -> {});
    }

    private CompletableFuture<List<JsonNode>> list(World.Host host, String cursor, List<JsonNode> users) {
        return world.callAsync(
                        host,
                        new Identity.Staff(Role.SERVICE, "test"),
                        "GET /v1/presence/online?limit=100&cursor=" + cursor,
                        "")
                .thenCompose(page -> {
                    page.get("users").forEach(users::add);
                    return page.has("next") ? list(host, page.get("next").asText(), users) : completedFuture(users);
                });
    }
}
