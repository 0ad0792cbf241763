package dev.muster.core.cli;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.muster.core.drills.Drill;
import dev.muster.core.loop.Futures;
import dev.muster.core.sim.Lab;
import dev.muster.core.sim.SocketLoad;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "lab",
        description =
                "Run a throwaway Redis Cluster, two nodes and simulated users on this machine, until Ctrl+C. Needs redis-server.",
        footer = "%nExample: muster lab --users 500 --for 10m")
final class LabCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec command;

    @Option(names = "--users", paramLabel = "N", description = "How many users to simulate. Default: ${DEFAULT-VALUE}.")
    private int users = SocketLoad.USERS;

    @Option(names = "--for", paramLabel = "TIME", description = "Stop by itself after this long.")
    private Duration time = ofDays(365);

    @Option(
            names = "--drill",
            paramLabel = "FAULT",
            split = ",",
            description =
                    "Faults to practise on: stall, slow, flood or flap. The first begins after 30 s, and the others 3 min apart.")
    private List<Fault> faults = List.of();

    enum Fault {
        STALL,
        SLOW,
        FLOOD,
        FLAP;

        Drill drill() {
            return switch (this) {
                case STALL -> Drill.STALL_NODE;
                case SLOW -> Drill.SLOW_SHARD;
                case FLOOD -> Drill.FLOOD;
                case FLAP -> Drill.BAD_RELEASE;
            };
        }
    }

    @Override
    public Integer call() {
        CommandLine commandLine = requireNonNull(command).commandLine();
        StopSignal stop = new StopSignal();
        commandLine.getErr().println("Starting three primaries, three replicas and two nodes.");
        try (Lab lab = Lab.start(users)) {
            TextTable nodes = new TextTable("NODE", "PID", "SOCKET", "API");
            lab.nodes().forEach(node -> nodes.add(node.name(), node.pid(), node.socket(), node.api()));
            String data = " --data " + lab.stores().folder().path();
            String stores = " --redis " + lab.stores().redis() + data;
            commandLine
                    .getOut()
                    .println("muster lab ready, with " + users + " simulated users.\n" + nodes
                            + "\nAttach:  muster console" + stores + consoleNote(command)
                            + "\nStatus:  muster status" + stores
                            + "\nTokens:  muster token --user ID" + data
                            + "\n\nCtrl+C stops it all, and deletes its data.");
            runUntilStopped(lab, stop, commandLine.getErr());
            return Exit.DONE;
        }
    }

    private void runUntilStopped(Lab lab, StopSignal stop, PrintWriter progress) {
        Duration left = time;
        Duration wait = ofSeconds(30);
        for (Fault fault : faults) {
            if (wait.compareTo(left) >= 0) {
                break;
            } else if (stop.isAskedWithin(wait)) {
                return;
            }
            progress.println(Futures.join(lab.drills().start(fault.drill())));
            left = left.minus(wait);
            wait = ofMinutes(3);
        }
        stop.isAskedWithin(left);
    }

    private static String consoleNote(CommandSpec command) {
        CommandLine console = requireNonNull(command.root().subcommands().get(MissingConsoleCommand.NAME));
        return console.getCommand() instanceof MissingConsoleCommand ? "    # needs the desktop archive" : "";
    }
}
