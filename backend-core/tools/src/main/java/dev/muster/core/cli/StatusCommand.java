package dev.muster.core.cli;

import dev.muster.core.loop.Futures;
import dev.muster.core.ops.DeploymentView;
import dev.muster.core.ops.FleetView;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.NodeView;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.ShardsView;
import dev.muster.core.text.Durations;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(
        name = "status",
        description = "Show how many users are online, and list the nodes and shards.",
        footer = "%nExamples:%n  muster status%n  muster status --redis redis-1:6379")
final class StatusCommand extends OperatorCommand {
    /** The totals are null when no node is alive. */
    record Result(
            String deployment,
            @Nullable Long online,
            @Nullable Long away,
            @Nullable Boolean estimated,
            List<NodeView> nodes,
            List<Server> shards) {}

    record Server(
            String address,
            String role,
            @Nullable Long keys,
            @Nullable String problem) {
        static Server of(ShardsView.Server server, String role) {
            return new Server(
                    server.address(),
                    role,
                    server.figures() == null ? null : server.figures().keys(),
                    server.problem());
        }
    }

    @Override
    int run(Inspector inspector, Operator operator) {
        DeploymentView deployment = Futures.join(inspector.deployment());
        FleetView fleet = Futures.join(inspector.fleet());
        ShardsView shards = Futures.join(inspector.shards());
        List<Server> servers = shards.shards().stream()
                .flatMap(shard -> Stream.concat(
                        Stream.of(Server.of(shard.primary(), "primary")),
                        shard.replicas().stream().map(replica -> Server.of(replica, "replica"))))
                .toList();
        FleetView.Totals totals = fleet.load() == null ? null : fleet.load().totals();
        Result result = totals == null
                ? new Result(deployment.name(), null, null, null, fleet.nodes(), servers)
                : new Result(
                        deployment.name(), totals.online(), totals.away(), totals.estimated(), fleet.nodes(), servers);
        print(
                result,
                () -> deployment.name() + " on " + deployment.liveStore() + "\n" + headline(totals) + "\n"
                        + shards.partlyDown().stream()
                                .map(shard -> shard.outage() + "\n")
                                .collect(Collectors.joining()) + storeProblems(result) + tables(result));
        return Exit.DONE;
    }

    private static String headline(FleetView.@Nullable Totals totals) {
        return totals == null
                ? "No node is alive, so the totals are unavailable. muster sweep counts them."
                : (totals.estimated() ? "About " : "") + totals.online() + " online and " + totals.away() + " away, on "
                        + totals.connections() + " connections.";
    }

    private static String storeProblems(Result result) {
        return result.nodes().stream()
                .filter(node -> node.storeProblem() != null)
                .map(node -> "Node " + node.name() + ": " + node.storeProblem() + "\n")
                .collect(Collectors.joining());
    }

    private static String tables(Result result) {
        TextTable nodes = new TextTable("NODE", "STATE", "CONNECTIONS", "LAST REPORT", "SOCKET");
        result.nodes()
                .forEach(node -> nodes.add(
                        node.name(),
                        node.state(),
                        node.connections(),
                        Durations.words(node.reportAge()) + " ago",
                        node.socket()));
        TextTable shards = new TextTable("SHARD", "ROLE", "KEYS", "PROBLEM");
        result.shards().forEach(server -> shards.add(server.address(), server.role(), server.keys(), server.problem()));
        return nodes.toString() + shards;
    }
}
