package dev.muster.console.screen.fanout;

import static dev.muster.core.ops.Figure.MESSAGE_DELAY;

import dev.muster.console.data.SharedFeeds;
import dev.muster.console.screen.FigureGroup;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.BarList;
import dev.muster.core.ops.Fanout;
import dev.muster.core.ops.Figure;
import dev.muster.styles.Tone;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** How the last minute's messages were routed and delivered. */
record MessagesViewModel(SharedFeeds sharedFeeds) implements FanoutViewModel {
    @Override
    public String name() {
        return "Messages";
    }

    @Override
    public List<Figure> figures() {
        return List.of(
                new Figure("Sent/s", rate(Fanout.Messages::sent), "committed to the durable store"),
                new Figure("Delivered/s", rate(Fanout.Messages::delivered), "frames to members' devices"),
                new Figure(
                        "Caught up",
                        Formats.count(lastMinute(Fanout.Messages::caughtUp).orElse(null)),
                        "read back in the last minute"),
                new Figure("Webhook/s", rate(Fanout.Messages::notified), "for offline members"),
                slowReaders());
    }

    @Override
    public List<BarList.Bar> funnel() {
        double widest = lastMinute(stages -> Math.max(
                        Math.max(stages.sent(), stages.delivered()), Math.max(stages.notified(), stages.dropped())))
                .orElse(0.0);
        return List.of(
                FanoutViewModel.bar("Sent and stored", lastMinute(Fanout.Messages::sent), widest, Tone.GOOD),
                FanoutViewModel.bar(
                        "By route, to small threads", lastMinute(Fanout.Messages::byRoute), widest, Tone.GOOD),
                FanoutViewModel.bar(
                        "By channel, to large groups", lastMinute(Fanout.Messages::byChannel), widest, Tone.GOOD),
                FanoutViewModel.bar("Delivered to devices", lastMinute(Fanout.Messages::delivered), widest, Tone.GOOD),
                FanoutViewModel.bar("Told to the webhook", lastMinute(Fanout.Messages::notified), widest, Tone.GOOD),
                FanoutViewModel.bar(
                        "Dropped before the webhook", lastMinute(Fanout.Messages::dropped), widest, Tone.WARNING));
    }

    @Override
    public FigureGroup delayHistory() {
        return FigureGroup.of(MESSAGE_DELAY);
    }

    @Override
    public FigureGroup rates() {
        return FigureGroup.MESSAGE_RATES;
    }

    @Override
    public List<Fanout.Channel> channels() {
        return fanout().map(Fanout::channels).orElse(List.of());
    }

    private String rate(Function<Fanout.Messages, Double> stage) {
        return Formats.rate(fanout().map(Fanout::messagesPerSecond).map(stage).orElse(null));
    }

    private Optional<Double> lastMinute(Function<Fanout.Messages, Double> stage) {
        return fanout().map(Fanout::messagesLastMinute).map(stage);
    }
}
