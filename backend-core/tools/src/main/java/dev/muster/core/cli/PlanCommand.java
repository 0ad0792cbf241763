package dev.muster.core.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.core.loop.UserWorkers;
import dev.muster.core.model.Refusal;
import dev.muster.core.node.Settings;
import dev.muster.core.plan.CapacityPlan;
import dev.muster.core.plan.Load;
import dev.muster.core.text.Json;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "plan",
        description =
                "Project how many nodes and Redis primaries a load needs, from the benchmarks' costs. It connects to nothing.",
        footer =
                "%nExamples:%n  muster plan --users 2000000%n  muster plan --users 500000 --sharing 0 --messages 800 --cores 4")
final class PlanCommand implements Callable<Integer> {
    private static final long MAX_USERS = 10_000_000_000L;

    /** Redis Cluster's specification is for up to this many servers. */
    private static final int CLUSTER_SERVERS = 1_000;

    private static final int REDIS_MAXCLIENTS = 10_000;

    @Spec
    private @Nullable CommandSpec command;

    @Option(
            names = "--users",
            paramLabel = "N",
            required = true,
            description = "How many users are connected at the peak.")
    private long users;

    @Option(
            names = "--sessions",
            paramLabel = "N",
            description = "Connections that begin each second. Default: one for 400 users.")
    private @Nullable Double sessions;

    @Option(
            names = "--changes",
            paramLabel = "N",
            description = "Changes of presence each second. Default: one for 100 users.")
    private @Nullable Double changes;

    @Option(
            names = "--sharing",
            paramLabel = "N",
            description = "How many of the users share their position. Default: one in 20.")
    private @Nullable Double sharing;

    @Option(
            names = "--messages",
            paramLabel = "N",
            description = "Chat messages each second. Default: 3 for 400 users.")
    private @Nullable Double messages;

    @Option(
            names = "--cores",
            paramLabel = "N",
            description = "The cores, and so the workers, of each node. Default: ${DEFAULT-VALUE}.")
    private int cores = 16;

    @Option(names = "--json", description = "Print the plan as JSON.")
    private boolean json;

    @Override
    public Integer call() {
        Load usual = Load.of((long) within("--users", (double) users, 1, MAX_USERS));
        CapacityPlan plan = CapacityPlan.of(
                new Load(
                        users,
                        within("--sessions", requireNonNullElse(sessions, usual.sessions()), 0, users),
                        within("--changes", requireNonNullElse(changes, usual.changes()), 0, users),
                        within("--sharing", requireNonNullElse(sharing, usual.sharing()), 0, users),
                        within("--messages", requireNonNullElse(messages, usual.messages()), 0, users)),
                (int) within("--cores", cores, 1, UserWorkers.MAX_WORKERS));
        requireNonNull(command).commandLine().getOut().println(json ? Json.write(plan) : describe(plan));
        return Exit.DONE;
    }

    private static double within(String option, double value, long least, long most) {
        if (!(value >= least && value <= most)) {
            throw Refusal.badInput(option + " must be from " + figure((double) least) + " to "
                    + String.format(Locale.US, "%,d", most) + ".");
        }
        return value;
    }

    private static String describe(CapacityPlan plan) {
        TextTable work = new TextTable("WORK", "A SECOND", "NODE µS", "REDIS µS", "NODE CORES", "REDIS CORES");
        plan.rows()
                .forEach(row -> work.add(
                        row.work(),
                        figure(row.perSecond()),
                        figure(row.nodeMicros()),
                        figure(row.redisMicros()),
                        figure(row.nodeCores()),
                        figure(row.redisCores())));
        long connections = Math.max(1, plan.load().users() / plan.nodes());
        List<String> lines = new ArrayList<>(List.of(
                String.format(
                        Locale.US,
                        "A projection for %,d users, from costs measured on one small machine.",
                        plan.load().users()),
                work.toString(),
                "Cores of work: " + figure(plan.presenceCores()) + " for presence, and " + figure(plan.totalCores())
                        + " in all.",
                "With each core " + Math.round(100 * CapacityPlan.BUSY) + "% busy:",
                String.format(
                        Locale.US,
                        "  Nodes of %d cores: %,d. Each has %s connections, in %s GB of heap.",
                        plan.coresPerNode(),
                        plan.nodes(),
                        figure((double) connections),
                        figure(plan.heapBytes() / 1e9)),
                String.format(
                        Locale.US,
                        "  Redis primaries: %,d. Together they hold %s GB, and each has %,d connections.",
                        plan.primaries(),
                        figure(plan.redisBytes() / 1e9),
                        plan.connectionsPerPrimary()),
                "  Changes in a publish: " + figure(plan.changesPerPublish()) + "."));
        if (plan.nodes() == 1) {
            lines.add("One node is enough for the work. Run two or more to survive a failure.");
        }
        if (connections > Settings.defaults().shared().connections()) {
            lines.add("Raise limits.connections, and the open-file limit, above each node's connections.");
        }
        if (plan.connectionsPerPrimary() > REDIS_MAXCLIENTS) {
            lines.add("Raise Redis's maxclients above each primary's connections.");
        }
        if (2 * plan.primaries() > CLUSTER_SERVERS) {
            lines.add("With a replica each, that is more than the 1,000 servers that Redis Cluster is designed for.");
        }
        return String.join("\n", lines);
    }

    /** To three significant digits, and no finer than a hundredth. */
    private static String figure(double value) {
        return new DecimalFormat("#,##0.##", DecimalFormatSymbols.getInstance(Locale.US))
                .format(BigDecimal.valueOf(value).round(new MathContext(3)));
    }
}
