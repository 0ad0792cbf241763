package dev.muster.console.screen.map;

import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import dev.muster.core.socket.NettyLoop;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ZoneUploadTest {
    @AutoClose
    private final NettyLoop loop = new NettyLoop("test");

    private final List<String> asked = new CopyOnWriteArrayList<>();
    private final List<Integer> progress = new CopyOnWriteArrayList<>();
    private ZoneUpload upload;

    @Test
    void cancelFinishesTheZoneInFlightAndTriesNoMore() {
        assertThat(run(
                                name -> {
                                    loop.execute(upload::cancel);
                                    return Futures.done();
                                },
                                "a",
                                "b",
                                "c")
                        .join())
                .isEqualTo("Saved 1 of 3 zones. Cancelled, with 2 not tried.");
        assertThat(asked).containsExactly("a");
        assertThat(progress).containsExactly(0, 1);
    }

    @Test
    void badNameIsRefusedAloneAndARateLimitIsWaitedOut() {
        assertThat(run(
                                name -> asked.size() == 1
                                        ? failedFuture(new Refusal(Refusal.Code.RATE_LIMITED, "Slow down."))
                                        : Futures.done(),
                                "a\tb",
                                "c")
                        .join())
                .isEqualTo("Saved 1 of 2 zones. Refused: 1.");
        assertThat(asked).containsExactly("c", "c");
        assertThat(upload.problems()).singleElement().asString().contains("control characters");
    }

    @Test
    void silentStoreStopsItWithTheOutcomeUnknown() {
        assertThatThrownBy(() -> Futures.join(run(
                        name -> name.equals("b") ? failedFuture(new Unavailable("No answer.")) : Futures.done(),
                        "a",
                        "b",
                        "c")))
                .isInstanceOf(Unavailable.class)
                .hasMessageContainingAll("Saved 1 of 3", "1 not tried", "b: It may or may not have been saved.");
        assertThat(asked).containsExactly("a", "b");
    }

    @Test
    void itIsRefusedIfEveryShapeIs() {
        assertThatThrownBy(() -> Futures.join(run(name -> failedFuture(Refusal.badInput("Not valid.")), "a", "b")))
                .isInstanceOf(Refusal.class);
        assertThat(upload.problems()).containsExactly("a: Not valid.", "b: Not valid.");
    }

    private CompletableFuture<String> run(Function<String, CompletableFuture<Void>> save, String... names) {
        upload = new ZoneUpload(
                Stream.of(names).map(name -> new ZonePlan.Zone(name, List.of())).toList(),
                (name, geoJson) -> {
                    asked.add(name.value());
                    return save.apply(name.value());
                },
                loop,
                progress::add);
        return loop.call(upload::start);
    }
}
