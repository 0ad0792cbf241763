package dev.muster.console.screen;

import static java.time.Duration.ofSeconds;

import dev.muster.console.data.Feed;
import dev.muster.console.data.SharedFeeds;
import dev.muster.console.data.Status;
import dev.muster.console.widget.StatusLabel;
import dev.muster.console.widget.Widgets;
import dev.muster.core.ops.Health;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javafx.geometry.Pos;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;

/** The worst finding of health that concerns one screen, so that its figures are never shown without the warning. Hidden if there is none. */
public final class FindingNotice extends HBox {
    private final Feed<Health> health;
    private final Predicate<Health.Finding> concerns;
    private final StatusLabel label = new StatusLabel();

    public FindingNotice(SharedFeeds sharedFeeds, Predicate<Health.Finding> concerns) {
        this.concerns = concerns;
        health = new Feed<>(sharedFeeds.loop(), ofSeconds(2));
        health.setQuery(() -> sharedFeeds.inspector().monitoring().health());
        label.setTooltip(new Tooltip());
        label.getTooltip().textProperty().bind(label.textProperty());
        setAlignment(Pos.CENTER_LEFT);
        setMinWidth(0);
        getChildren().add(Widgets.withId("finding-notice", label));
        health.state().addListener((state, before, latest) -> show());
        show();
    }

    /** Returns the screen's other feeds with this one's. */
    public List<Feed<?>> withFeeds(List<Feed<?>> others) {
        return Stream.concat(others.stream(), Stream.of(health)).toList();
    }

    private void show() {
        Optional<Health.Finding> worst = health.state().get().fresh().stream()
                .flatMap(known -> known.findings().stream())
                .filter(finding -> finding.level().isTrouble() && concerns.test(finding))
                .findFirst();
        worst.ifPresent(finding -> label.show(new Status(HealthLinks.tone(finding.level()), finding.text())));
        Widgets.setShown(this, worst.isPresent());
    }
}
