package dev.muster.core.ops;

import static java.util.stream.Collectors.joining;

import dev.muster.core.model.Refusal;
import dev.muster.core.model.WireEnum;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which figures to give the history of. One that cannot be split as asked is given whole. */
public record HistoryQuery(
        @Param(value = "figures", about = "Names with commas between, such as connections,flaps,loop-lag")
        String names,

        @Param(value = "by", about = "node, shard or client. Leave it out for the whole fleet")
        Figure.@Nullable Split by) {
    public static HistoryQuery of(List<Figure> figures, Figure.@Nullable Split by) {
        return new HistoryQuery(figures.stream().map(Figure::word).collect(joining(",")), by);
    }

    public List<Figure> figures() {
        return Stream.of(names.split(",", -1))
                .map(name -> WireEnum.parse(Figure.class, name.strip())
                        .orElseThrow(() -> Refusal.badInput(Stream.of(Figure.values())
                                .map(Figure::word)
                                .collect(joining(", ", "figures must be among ", ".")))))
                .distinct()
                .toList();
    }
}
