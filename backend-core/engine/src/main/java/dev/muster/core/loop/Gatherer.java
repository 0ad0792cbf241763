package dev.muster.core.loop;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Turns the single reads that are asked for in one turn of the loop into one read of them all. */
@LoopConfined
public final class Gatherer<K, V> {
    private final Loop loop;
    private final int most;
    private final Function<List<K>, CompletableFuture<List<V>>> readAll;
    private List<K> keys = new ArrayList<>();
    private List<CompletableFuture<V>> answers = new ArrayList<>();

    /** {@code readAll} is given at most {@code most} keys, and answers in their order. */
    public Gatherer(Loop loop, int most, Function<List<K>, CompletableFuture<List<V>>> readAll) {
        this.loop = loop;
        this.most = most;
        this.readAll = readAll;
    }

    /** Completes on the loop. */
    public CompletableFuture<V> read(K key) {
        CompletableFuture<V> answer = new CompletableFuture<>();
        keys.add(key);
        answers.add(answer);
        if (keys.size() == most) {
            flush();
        } else if (keys.size() == 1) {
            loop.execute(this::flush);
        }
        return answer;
    }

    private void flush() {
        List<K> asked = keys;
        List<CompletableFuture<V>> waiting = answers;
        if (!asked.isEmpty()) {
            keys = new ArrayList<>();
            answers = new ArrayList<>();
            loop.when(
                    Futures.attempt(() -> readAll.apply(asked)),
                    values -> IntStream.range(0, waiting.size())
                            .forEach(i -> waiting.get(i).complete(values.get(i))),
                    failure -> waiting.forEach(answer -> answer.completeExceptionally(failure)));
        }
    }
}
