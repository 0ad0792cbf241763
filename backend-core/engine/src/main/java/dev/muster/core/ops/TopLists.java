package dev.muster.core.ops;

import dev.muster.core.model.SchemaName;
import dev.muster.core.model.UserId;
import dev.muster.core.report.Vitals;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Who does most, merged from each node's own list. A count is therefore a lower bound.
 *
 * @param period about how far back flaps, traffic and refusals go
 * @param watchers the connections that watch each user now
 * @param clientPeriod how far back the clients' flaps and lost connections go
 * @param clients most connections first
 * @param nodes how many living nodes there are
 * @param nodesCounted how many of them are new enough to keep such lists
 */
@SchemaName("TopLists")
public record TopLists(
        Duration period,
        List<Vitals.UserCount> flaps,
        List<Vitals.UserCount> traffic,
        List<Vitals.UserCount> refusals,
        List<Vitals.UserCount> watchers,
        Duration clientPeriod,
        List<Client> clients,
        int nodes,
        int nodesCounted) {
    public TopLists without(Predicate<UserId> erased) {
        UnaryOperator<List<Vitals.UserCount>> rest =
                list -> list.stream().filter(each -> !erased.test(each.user())).toList();
        return new TopLists(
                period,
                rest.apply(flaps),
                rest.apply(traffic),
                rest.apply(refusals),
                rest.apply(watchers),
                clientPeriod,
                clients,
                nodes,
                nodesCounted);
    }

    /** The connections that gave one {@code client} in their hello. */
    @SchemaName("TopListsClient")
    public record Client(String client, long connections, long flaps, long lost) {
        /** The share of its devices that flapped. One that flaps is often not connected, so flaps count as devices too. */
        public double flapShare() {
            return flaps == 0 ? 0 : (double) flaps / Math.max(connections, flaps);
        }
    }
}
