package dev.muster.console.screen.fanout;

import static dev.muster.core.ops.Figure.ROOM_DELAY;

import dev.muster.console.data.SharedFeeds;
import dev.muster.console.screen.FigureGroup;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.BarList;
import dev.muster.core.ops.Fanout;
import dev.muster.core.ops.Figure;
import dev.muster.styles.Tone;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** How the last minute's changes in rooms became frames. */
record RoomsViewModel(SharedFeeds sharedFeeds) implements FanoutViewModel {
    @Override
    public String name() {
        return "Rooms";
    }

    @Override
    public List<Figure> figures() {
        return List.of(
                new Figure("Changes/s", rate(Fanout.RoomFunnel::changes), "joins, states and leavings"),
                new Figure("Pushed/s", rate(Fanout.RoomFunnel::pushed), "frames to members"),
                new Figure(
                        "Reduction",
                        FanoutViewModel.reduction(
                                lastMinute(Fanout.RoomFunnel::members), lastMinute(Fanout.RoomFunnel::pushed)),
                        "against a frame for each change"),
                new Figure(
                        "Refused",
                        Formats.count(lastMinute(Fanout.RoomFunnel::refused).orElse(null)),
                        "too fast, in the last minute"),
                slowReaders());
    }

    @Override
    public List<BarList.Bar> funnel() {
        double widest = lastMinute(stages -> Collections.max(List.of(
                        stages.changes(), stages.publishes(), stages.deliveries(), stages.members(), stages.pushed())))
                .orElse(0.0);
        return List.of(
                FanoutViewModel.bar("Changes", lastMinute(Fanout.RoomFunnel::changes), widest, Tone.GOOD),
                FanoutViewModel.bar(
                        "Published, with keepalives", lastMinute(Fanout.RoomFunnel::publishes), widest, Tone.GOOD),
                FanoutViewModel.bar(
                        "Delivered to other workers", lastMinute(Fanout.RoomFunnel::deliveries), widest, Tone.GOOD),
                FanoutViewModel.bar(
                        "To every member at once", lastMinute(Fanout.RoomFunnel::members), widest, Tone.NEUTRAL),
                FanoutViewModel.bar(
                        "Pushed after gathering", lastMinute(Fanout.RoomFunnel::pushed), widest, Tone.GOOD));
    }

    @Override
    public FigureGroup delayHistory() {
        return FigureGroup.of(ROOM_DELAY);
    }

    @Override
    public FigureGroup rates() {
        return FigureGroup.ROOM_RATES;
    }

    @Override
    public List<Fanout.BusyRoom> rooms() {
        return fanout().map(Fanout::rooms).map(Fanout.Rooms::busiest).orElse(List.of());
    }

    private String rate(Function<Fanout.RoomFunnel, Double> stage) {
        return Formats.rate(fanout().map(Fanout::rooms)
                .map(Fanout.Rooms::perSecond)
                .map(stage)
                .orElse(null));
    }

    private Optional<Double> lastMinute(Function<Fanout.RoomFunnel, Double> stage) {
        return fanout().map(Fanout::rooms).map(Fanout.Rooms::lastMinute).map(stage);
    }
}
