package dev.muster.console.screen.fanout;

import dev.muster.console.live.Status;
import dev.muster.console.screen.Context;
import dev.muster.console.screen.Screen;
import dev.muster.console.widget.Bars;
import dev.muster.console.widget.Parts;
import dev.muster.console.widget.Stat;
import dev.muster.console.widget.Trend;
import dev.muster.core.ops.Fanout;
import dev.muster.styles.Css;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

public final class FanoutView implements Screen {
    private final Context context;
    private final FanoutViewModel model;
    private final Stat reduction = new Stat("reduction", "Reduction");
    private final Stat median = new Stat("delay-p50", "Delay, p50");
    private final Stat high = new Stat("delay-p95", "Delay, p95");
    private final Stat highest = new Stat("delay-p99", "Delay, p99");
    private final Stat slowReaders = new Stat("slow-readers", "Slow readers");
    private final Bars funnel = Parts.named("funnel", new Bars(88));
    private final Trend presence = new Trend();
    private final Trend nearby = new Trend();
    private final VBox root;

    public FanoutView(Context context) {
        this.context = context;
        model = new FanoutViewModel(context.live());
        funnel.setThickness(2 * Css.STEP);
        root = Parts.stack(
                Parts.evenColumns(reduction, median, high, highest, slowReaders),
                Parts.panel("Presence funnel", "in the last minute; grey bars are frames that were never sent", funnel),
                Parts.growing(Parts.evenColumns(
                        Parts.panel("Presence", "per second", presence),
                        Parts.panel("Nearby friends", "per second", nearby))));
    }

    @Override
    public Region root() {
        return root;
    }

    @Override
    public void refresh() {
        reduction.show(model.reduction(), "against telling every friend");
        median.show(model.delay(Fanout.Delay::p50), "from a change to its push");
        high.show(model.delay(Fanout.Delay::p95), "with the debounce");
        highest.show(model.delay(Fanout.Delay::p99), "slowest " + model.delay(Fanout.Delay::max));
        slowReaders.show(model.slowReaders(), "sockets with unsent bytes");
        funnel.show(model.funnel());
        presence.show(model.presence());
        nearby.show(model.nearby());
    }

    @Override
    public Status freshness() {
        return context.fleetFreshness();
    }
}
