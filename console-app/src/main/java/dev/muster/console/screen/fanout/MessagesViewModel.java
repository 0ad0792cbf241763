package dev.muster.console.screen.fanout;

import dev.muster.console.live.Live;
import dev.muster.console.live.Words;
import dev.muster.console.widget.Bars;
import dev.muster.console.widget.Trend;
import dev.muster.core.ops.Fanout;
import dev.muster.styles.Tone;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Which way the last minute's messages went. */
record MessagesViewModel(Live live) implements Story {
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
                        Words.count(minute(Fanout.Messages::caughtUp).orElse(null)),
                        "read back in the last minute"),
                new Figure("Webhook/s", rate(Fanout.Messages::notified), "for offline members"),
                slowReaders());
    }

    @Override
    public List<Bars.Bar> funnel() {
        double widest = minute(stages -> Math.max(
                        Math.max(stages.sent(), stages.delivered()), Math.max(stages.notified(), stages.dropped())))
                .orElse(0.0);
        return List.of(
                Story.bar("Sent and stored", minute(Fanout.Messages::sent), widest, Tone.GOOD),
                Story.bar("By route, to small threads", minute(Fanout.Messages::byRoute), widest, Tone.GOOD),
                Story.bar("By channel, to large groups", minute(Fanout.Messages::byChannel), widest, Tone.GOOD),
                Story.bar("Delivered to devices", minute(Fanout.Messages::delivered), widest, Tone.GOOD),
                Story.bar("Told to the webhook", minute(Fanout.Messages::notified), widest, Tone.GOOD),
                Story.bar("Dropped before the webhook", minute(Fanout.Messages::dropped), widest, Tone.WARNING));
    }

    @Override
    public List<Trend.Series> rates() {
        return List.of(
                series("Delivered", fanout -> fanout.messagesPerSecond().delivered()),
                series("Sent", fanout -> fanout.messagesPerSecond().sent()),
                series("Webhook", fanout -> fanout.messagesPerSecond().notified()));
    }

    @Override
    public List<Fanout.Channel> channels() {
        return fanout().map(Fanout::channels).orElse(List.of());
    }

    private String rate(Function<Fanout.Messages, Double> stage) {
        return Words.rate(fanout().map(Fanout::messagesPerSecond).map(stage).orElse(null));
    }

    private Optional<Double> minute(Function<Fanout.Messages, Double> stage) {
        return fanout().map(Fanout::messagesLastMinute).map(stage);
    }
}
