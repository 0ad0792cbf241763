package dev.muster.core.ops.direct;

import static java.util.Objects.requireNonNullElse;

import dev.muster.core.fleet.MemberList;
import dev.muster.core.loop.Clock;
import dev.muster.core.report.NodeReport;
import dev.muster.core.report.SharedSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the running nodes say that they record. They can differ, as during an upgrade.
 *
 * @param memberList null if the registry cannot be read
 * @param nodes of each living node; this process's own if there is none to ask
 */
record FleetSettings(Instant now, @Nullable MemberList memberList, List<SharedSettings> nodes) {
    static FleetSettings of(Optional<FleetReports> fleet, SharedSettings own, Clock clock) {
        MemberList memberList = fleet.map(FleetReports::memberList).orElse(null);
        List<SharedSettings> living = fleet.stream()
                .flatMap(found -> found.memberList().living().stream()
                        .flatMap(node -> Stream.ofNullable(found.reports().get(node))))
                .map(NodeReport::terms)
                .toList();
        return new FleetSettings(
                memberList == null ? clock.now() : memberList.at(),
                memberList,
                living.isEmpty() ? List.of(fleet.flatMap(FleetReports::terms).orElse(own)) : living);
    }

    Duration longestHistory() {
        return Collections.max(histories());
    }

    Duration shortestHistory() {
        return Collections.min(histories());
    }

    /** Whether some node is running, and each says that it has no webhook. */
    boolean hasNoWebhook() {
        return memberList != null
                && !memberList.living().isEmpty()
                && nodes.stream().allMatch(node -> Boolean.FALSE.equals(node.webhook()));
    }

    boolean mayBeALargeGroup(int members) {
        return nodes.stream().anyMatch(node -> members > requireNonNullElse(node.channelAbove(), 2));
    }

    private List<Duration> histories() {
        return nodes.stream().map(SharedSettings::sessionsKeptFor).toList();
    }
}
