package dev.muster.console.screen;

import dev.muster.console.data.Status;
import dev.muster.console.text.Formats;
import dev.muster.console.widget.LinkList;
import dev.muster.core.archive.Event;
import dev.muster.core.ops.Health;
import dev.muster.styles.Tone;

/** Makes each finding and each event a link to where it is explained. */
public record HealthLinks(Navigator navigator) {
    public static Tone tone(Health.Severity level) {
        return switch (level) {
            case OK -> Tone.NEUTRAL;
            case UNKNOWN, WARNING -> Tone.WARNING;
            case CRITICAL -> Tone.ERROR;
        };
    }

    public LinkList.Item of(Health.Finding finding) {
        String text = finding.text() + (finding.user() == null ? "" : " Refused most: " + finding.user() + ".");
        return new LinkList.Item(new Status(tone(finding.level()), text), () -> open(finding));
    }

    public LinkList.Item of(Event event) {
        return new LinkList.Item(
                new Status(Status.of(event).tone(), Formats.time(event.at()) + "  " + event.text()), () -> {
                    if (event.kind() == Event.Kind.INCIDENT) {
                        navigator.go(ScreenName.INCIDENTS, event.subject());
                    } else {
                        navigator.go(ScreenName.TIMELINE, event.at().toString());
                    }
                });
    }

    private void open(Health.Finding finding) {
        if (finding.user() != null) {
            navigator.go(ScreenName.USERS, finding.user().value());
        } else if (!finding.clients().isEmpty()) {
            navigator.go(ScreenName.TOP, finding.clients().get(0));
        } else if (!finding.shards().isEmpty()) {
            navigator.go(ScreenName.SHARDS, finding.shards().get(0));
        } else {
            ScreenName screen = switch (finding.kind()) {
                case FLAPPING, USER_FLOODING, CONNECTIONS_LOST -> ScreenName.TOP;
                case HEARTBEATS_FAILED, STORE_UNREACHABLE -> ScreenName.SHARDS;
                case LATE_PUSHES, SLOW_READERS -> ScreenName.FANOUT;
                case STORE_RESTORED -> ScreenName.TIMELINE;
                case NO_NODE -> ScreenName.SWEEPS;
                default -> ScreenName.NODES;
            };
            navigator.go(
                    screen,
                    screen == ScreenName.NODES && finding.nodes().size() == 1
                            ? finding.nodes().get(0)
                            : "");
        }
    }
}
