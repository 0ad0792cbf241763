package dev.muster.core.store.redis;

import dev.muster.core.model.NodeId;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A script's answer: a list of text, whole numbers, nils and further lists. */
record ScriptReply(List<?> items) {
    boolean has(int index) {
        return index < items.size() && items.get(index) != null;
    }

    String text(int index) {
        return String.valueOf(items.get(index));
    }

    long number(int index) {
        return Long.parseLong(text(index));
    }

    boolean flag(int index) {
        return has(index) && number(index) == 1;
    }

    Instant time(int index) {
        return Instant.ofEpochMilli(number(index));
    }

    ScriptReply list(int index) {
        return new ScriptReply((List<?>) items.get(index));
    }

    List<String> texts() {
        return items.stream().map(String::valueOf).toList();
    }

    List<ScriptReply> lists() {
        return IntStream.range(0, items.size()).mapToObj(this::list).toList();
    }

    Set<NodeId> nodes() {
        return texts().stream().flatMap(text -> NodeId.parse(text).stream()).collect(Collectors.toSet());
    }
}
