package dev.muster.console.screen;

import dev.muster.console.text.ChartUnit;
import dev.muster.core.ops.Figure;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Figures of one unit that a {@link HistoryPanel} draws together. */
public record FigureGroup(String title, List<Figure> figures) {
    public static final FigureGroup TRAFFIC = of("Traffic", Figure.HEARTBEATS, Figure.PUSHES);
    public static final FigureGroup HARM =
            of("Harm", Figure.CONNECTIONS_LOST, Figure.FLAPS, Figure.FAILED_HEARTBEATS, Figure.REFUSED_HELLOS);
    public static final FigureGroup PUSH_DELAY =
            of("Push delay", Figure.PRESENCE_DELAY, Figure.POSITION_DELAY, Figure.MESSAGE_DELAY, Figure.ROOM_DELAY);

    public static final FigureGroup PRESENCE_RATES = of(
            "Presence rates", Figure.CHANGES_PUSHED, Figure.CHANGES, Figure.WATCHERS_CONCERNED, Figure.PUSHES_DROPPED);
    public static final FigureGroup POSITION_RATES = of(
            "Position rates",
            Figure.NEARBY_PUSHES,
            Figure.POSITION_DELIVERIES,
            Figure.POSITION_PUBLISHES,
            Figure.POSITIONS_HELD);
    public static final FigureGroup MESSAGE_RATES =
            of("Message rates", Figure.MESSAGES_DELIVERED, Figure.MESSAGES_SENT, Figure.NOTIFICATIONS);

    public static final FigureGroup ROOM_RATES = of("Room rates", Figure.ROOM_PUSHES, Figure.ROOM_CHANGES);

    public FigureGroup {
        if (figures.stream().map(Figure::unit).distinct().count() != 1) {
            throw new IllegalArgumentException("A chart has one unit: " + figures);
        }
    }

    public static FigureGroup of(Figure figure) {
        return of(figure.title(), figure);
    }

    public static FigureGroup of(String title, Figure... figures) {
        return new FigureGroup(title, List.of(figures));
    }

    /** Returns the groups above, followed by each figure by itself. */
    static List<FigureGroup> all() {
        return Stream.concat(
                        Stream.of(TRAFFIC, HARM, PUSH_DELAY, PRESENCE_RATES, POSITION_RATES, MESSAGE_RATES, ROOM_RATES),
                        Stream.of(Figure.values()).map(FigureGroup::of))
                .toList();
    }

    /** Returns the splits that at least one of the figures has. */
    List<Figure.Split> splits() {
        return figures.stream()
                .flatMap(figure -> figure.splits().stream())
                .distinct()
                .toList();
    }

    /** Returns the figures that can be split so, because a whole among parts would be taken for one of them. */
    List<Figure> figures(Figure.@Nullable Split by) {
        return figures.stream()
                .filter(figure -> by == null || figure.splits().contains(by))
                .toList();
    }

    ChartUnit unit() {
        return switch (figures.get(0).unit()) {
            case COUNT -> ChartUnit.COUNT;
            case PER_SECOND -> ChartUnit.PER_SECOND;
            case PER_STEP -> ChartUnit.PER_STEP;
            case MILLISECONDS -> ChartUnit.MILLISECONDS;
            case BYTES -> ChartUnit.BYTES;
        };
    }
}
