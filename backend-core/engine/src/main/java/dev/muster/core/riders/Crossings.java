package dev.muster.core.riders;

import dev.muster.core.events.AppEvent;
import dev.muster.core.model.UserId;
import dev.muster.core.model.ZoneName;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The zones that one ping took its rider out of, and into. */
public record Crossings(UserId rider, Instant at, List<ZoneName> exited, List<ZoneName> entered) {
    static Crossings between(List<ZoneName> before, Ping next) {
        return new Crossings(next.rider(), next.at(), without(before, next.zones()), without(next.zones(), before));
    }

    Stream<AppEvent> events() {
        return Stream.concat(
                exited.stream().map(zone -> AppEvent.Zone.of(rider, zone, AppEvent.Zone.Change.EXIT, at)),
                entered.stream().map(zone -> AppEvent.Zone.of(rider, zone, AppEvent.Zone.Change.ENTER, at)));
    }

    private static List<ZoneName> without(List<ZoneName> all, List<ZoneName> some) {
        return all.stream().filter(Predicate.not(Set.copyOf(some)::contains)).toList();
    }
}
