package dev.muster.console.screen.users;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.console.data.Status;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.Ticks;
import dev.muster.console.widget.Widgets;
import dev.muster.core.model.DeviceId;
import dev.muster.core.model.SessionEnd;
import dev.muster.core.ops.TimeRange;
import dev.muster.core.ops.UserSessions;
import dev.muster.core.ops.UserSessions.Session;
import dev.muster.styles.Css;
import dev.muster.styles.Tone;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import javafx.geometry.Pos;
import javafx.scene.control.Label;
import javafx.scene.layout.Region;
import org.jspecify.annotations.Nullable;

/**
 * A strip for each device, with a bar for each session, over an axis of time. A session that ended in trouble has a
 * taller mark at its end. Time of which nothing is known has no track under it.
 */
final class SessionStrips extends Region {
    private static final int MAX_STRIPS = 6;
    private static final double NAME_PIXELS = 112;
    private static final double STRIP_PIXELS = 24;
    private static final double BAR_PIXELS = 12;
    private static final double AXIS_PIXELS = 20;
    private static final double TICK_PIXELS = 96;
    private static final double THINNEST = 2;
    private static final double SHORTEST_DRAG = 6;

    private final Region crosshair = Css.styled(new Region(), Css.SELECTION);
    private final Label readout = Widgets.text("", Css.FLOATING, Css.READOUT, Css.CAPTION);
    private final Consumer<Instant> onPick;
    private final Consumer<TimeRange> onNarrow;
    private SessionsViewModel.@Nullable Shown shown;
    private @Nullable Instant asked;
    private Map<String, List<Session>> strips = Map.of();
    private double pressedAt;

    SessionStrips(Consumer<Instant> onPick, Consumer<TimeRange> onNarrow) {
        this.onPick = onPick;
        this.onNarrow = onNarrow;
        setMinHeight(USE_PREF_SIZE);
        setPrefSize(0, STRIP_PIXELS + AXIS_PIXELS);
        readout.setManaged(false);
        crosshair.setManaged(false);
        hidePointer();
        widthProperty().addListener((width, before, latest) -> draw());
        setOnMouseMoved(event -> point(event.getX(), event.getX()));
        setOnMouseExited(event -> hidePointer());
        setOnMousePressed(event -> pressedAt = event.getX());
        setOnMouseDragged(event -> point(pressedAt, event.getX()));
        setOnMouseReleased(event -> release(event.getX()));
    }

    /** Returns how a session ended, as a warning if the user would have felt it. */
    static Status ending(Session session) {
        SessionEnd cause = session.cause();
        if (cause == null) {
            return new Status(Tone.GOOD, "Still connected");
        }
        return switch (cause) {
            case CLOSED -> new Status(Tone.NEUTRAL, "A clean close");
            case REPLACED -> new Status(Tone.NEUTRAL, "A newer connection");
            case DRAINED -> new Status(Tone.NEUTRAL, "A drain");
            case REMOVED -> new Status(Tone.NEUTRAL, "Being disconnected");
            case NODE_STOPPED -> new Status(Tone.NEUTRAL, "Its node stopping");
            case BROKEN -> new Status(Tone.WARNING, "A broken socket");
            case EXPIRED -> new Status(Tone.WARNING, "Missed heartbeats");
            case REAPED, REPAIRED -> new Status(Tone.WARNING, "Its node dying");
        };
    }

    void show(SessionsViewModel.@Nullable Shown latest, @Nullable Instant moment) {
        if (Objects.equals(latest, shown) && Objects.equals(moment, asked)) {
            return;
        }
        shown = latest;
        asked = moment;
        if (latest != null) {
            strips = byDevice(latest.found().sessions());
            setPrefHeight(strips.size() * STRIP_PIXELS + AXIS_PIXELS);
        }
        draw();
    }

    /** An app may make up a device id for each connection, so those past the limit share the last strip. */
    private static Map<String, List<Session>> byDevice(List<Session> sessions) {
        List<DeviceId> devices =
                sessions.stream().map(Session::device).distinct().sorted().toList();
        int own = devices.size() > MAX_STRIPS ? MAX_STRIPS - 1 : devices.size();
        Map<String, List<Session>> all = sessions.stream()
                .sorted(Comparator.comparing(Session::device))
                .collect(Collectors.groupingBy(
                        session -> devices.indexOf(session.device()) < own
                                ? session.device().value()
                                : devices.size() - own + " other devices",
                        LinkedHashMap::new,
                        Collectors.toList()));
        return all.isEmpty() ? Map.of("No device", List.of()) : all;
    }

    private void draw() {
        getChildren().clear();
        SessionsViewModel.Shown data = shown;
        if (data == null || getWidth() <= NAME_PIXELS) {
            return;
        }
        // The axis comes first, so that its lines lie under the bars.
        drawAxis(data.range(), strips.size() * STRIP_PIXELS);
        double top = 0;
        for (Map.Entry<String, List<Session>> strip : strips.entrySet()) {
            drawStrip(data.found(), strip.getKey(), strip.getValue(), top);
            top += STRIP_PIXELS;
        }

        if (asked != null
                && !asked.isBefore(data.range().from())
                && !asked.isAfter(data.range().to())) {
            place(Css.styled(new Region(), Css.CROSSHAIR), x(asked) - 1, 0, THINNEST, top + Css.SPACING / 2);
        }
        getChildren().addAll(crosshair, readout);
    }

    private void drawStrip(UserSessions found, String device, List<Session> sessions, double top) {
        double barTop = top + (STRIP_PIXELS - BAR_PIXELS) / 2;
        place(Widgets.text(device, Css.MUTED), 0, top, NAME_PIXELS - Css.SPACING, STRIP_PIXELS);
        double known = x(found.knownFrom() == null || found.more() ? found.at() : found.knownFrom());
        place(Css.styled(new Region(), Css.TRACK), known, barTop, x(found.at()) - known, BAR_PIXELS);
        if (sessions.isEmpty() && known - NAME_PIXELS > NAME_PIXELS) {
            place(Widgets.text("Not known", Css.CAPTION), NAME_PIXELS, top, NAME_PIXELS, STRIP_PIXELS);
        }
        for (Session session : sessions) {
            double left = x(session.from());
            double width = Math.max(THINNEST, x(requireNonNullElse(session.to(), found.at())) - left);
            place(Css.styled(new Region(), Css.FILL), left, barTop, width, BAR_PIXELS);
        }
        sessions.stream()
                .filter(session -> ending(session).tone() == Tone.WARNING)
                .map(session -> requireNonNull(session.to()))
                .filter(end -> !end.isAfter(range().to()))
                .forEach(end -> {
                    Region cap = Css.styled(new Region(), Css.FILL);
                    Tone.WARNING.applyTo(cap);
                    place(cap, x(end) - 1, top + THINNEST, THINNEST + 1, STRIP_PIXELS - 2 * THINNEST);
                });
    }

    private void drawAxis(TimeRange range, double top) {
        place(Widgets.text(Formats.zoneName(range.to()), Css.CAPTION), 0, top, NAME_PIXELS, AXIS_PIXELS);
        for (Ticks.TimeTick tick : Ticks.times(range, (int) Math.max(1, (getWidth() - NAME_PIXELS) / TICK_PIXELS))) {
            double x = x(tick.at());
            place(Css.styled(new Region(), Css.TRACK), x, 0, 1, top + Css.SPACING / 2);
            if (x + TICK_PIXELS / 4 < getWidth()) {
                Label label = Widgets.text(tick.label(), Css.CAPTION);
                label.setAlignment(Pos.BOTTOM_CENTER);
                place(label, x - TICK_PIXELS / 2, top, TICK_PIXELS, AXIS_PIXELS);
            }
        }
    }

    private void point(double from, double to) {
        if (shown == null || to < NAME_PIXELS) {
            hidePointer();
            return;
        }
        double left = Math.max(NAME_PIXELS, Math.min(from, to));
        double bottom = strips.size() * STRIP_PIXELS;
        crosshair.resizeRelocate(left, 0, Math.max(1, Math.min(getWidth(), Math.max(from, to)) - left), bottom);
        readout.setText(Formats.dateAndTime(time(to)));
        readout.autosize();
        readout.relocate(Math.min(to - readout.getWidth() / 2, getWidth() - readout.getWidth()), bottom);
        setPointerShown(true);
    }

    private void release(double releasedAt) {
        hidePointer();
        if (shown == null || Math.max(pressedAt, releasedAt) < NAME_PIXELS) {
            return;
        } else if (Math.abs(releasedAt - pressedAt) < SHORTEST_DRAG) {
            onPick.accept(time(releasedAt).truncatedTo(ChronoUnit.SECONDS));
        } else {
            onNarrow.accept(
                    new TimeRange(time(Math.min(pressedAt, releasedAt)), time(Math.max(pressedAt, releasedAt))));
        }
    }

    private void hidePointer() {
        setPointerShown(false);
    }

    private void setPointerShown(boolean visible) {
        crosshair.setVisible(visible);
        readout.setVisible(visible);
    }

    private TimeRange range() {
        return requireNonNull(shown).range();
    }

    private double x(Instant time) {
        double share = (double) Duration.between(range().from(), time).toMillis()
                / range().length().toMillis();
        return NAME_PIXELS + Math.max(0, Math.min(1, share)) * (getWidth() - NAME_PIXELS);
    }

    private Instant time(double x) {
        double share = Math.max(0, Math.min(1, (x - NAME_PIXELS) / (getWidth() - NAME_PIXELS)));
        return range().from().plusMillis(Math.round(share * range().length().toMillis()));
    }

    private void place(Region part, double x, double y, double width, double height) {
        part.setManaged(false);
        part.resizeRelocate(snapPositionX(x), snapPositionY(y), snapSizeX(width), height);
        getChildren().add(part);
    }
}
