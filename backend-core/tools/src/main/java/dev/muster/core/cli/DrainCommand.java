package dev.muster.core.cli;

import static java.time.Duration.ofSeconds;

import dev.muster.core.fleet.DrainProgress;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.NodeView;
import dev.muster.core.ops.Operator;
import java.io.Console;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "drain",
        description = "Move a node's clients to the other nodes, and wait until it is safe to stop.",
        footer = "%nExample: muster drain node-2 --redis redis-1:6379 --reason deploy")
final class DrainCommand extends OperatorCommand {
    private static final Duration POLL_EVERY = ofSeconds(1);

    @Parameters(paramLabel = "NODE", description = "The node's name.")
    private String name = "";

    @Option(names = "--yes", description = "Drain it even if no other node can take its clients.")
    private boolean evenIfLast;

    @Override
    int run(Inspector inspector, Operator operator) {
        requestDrain(operator);
        while (true) {
            List<NodeView> running = Futures.join(inspector.fleet()).nodes().stream()
                    .filter(node -> node.name().equals(name) && node.state().isRunning())
                    .toList();
            if (running.isEmpty()) {
                throw new Refusal(Refusal.Code.CONFLICT, name + " ended before it reported a finished drain.");
            }
            DrainProgress drain = running.get(0).drain();
            if (drain != null && drain.isSafeToStop()) {
                print(drain, () -> name + " is safe to stop. " + drain.words());
                return Exit.DONE;
            } else if (drain != null) {
                progress(drain.words());
            }
            LockSupport.parkNanos(POLL_EVERY.toNanos());
        }
    }

    @SuppressWarnings("SystemConsoleNull") // It is null on Java 17 when there is no terminal.
    private void requestDrain(Operator operator) {
        try {
            Futures.join(operator.drain(name, evenIfLast));
        } catch (Refusal refusal) {
            if (refusal.code() != Refusal.Code.LAST_NODE) {
                throw refusal;
            }
            Console terminal = System.console();
            String answer =
                    terminal == null ? null : terminal.readLine("%s Drain it anyway? [y/N] ", refusal.getMessage());
            if (answer == null || !answer.strip().matches("(?i)y|yes")) {
                throw new Refusal(refusal.code(), refusal.getMessage() + " Confirm with --yes.");
            }
            Futures.join(operator.drain(name, true));
        }
    }
}
