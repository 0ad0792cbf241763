package dev.muster.core.cli;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.nearby.cells.CellMode;
import dev.muster.core.nearby.cells.CellPolicy;
import dev.muster.core.nearby.cells.Pin;
import dev.muster.core.ops.CellReport;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.PinRequest;
import dev.muster.core.ops.PolicyList;
import dev.muster.core.text.Timestamps;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "cells",
        description = "List the map cells that are crowded or pinned, show one cell, or pin its publishing policy.",
        footer = "%nExamples:%n  muster cells%n  muster cells sp3e2 --pin direct --for 6h")
final class CellsCommand extends OperatorCommand {
    @Parameters(paramLabel = "CELL", arity = "0..1", description = "A cell's geohash. Leave it out to list cells.")
    private @Nullable String cell;

    @Option(
            names = "--pin",
            paramLabel = "MODE",
            description = "Force this policy on the cell: cell, split or direct. Needs --for.")
    private @Nullable CellMode mode;

    @Option(names = "--for", paramLabel = "TIME", description = "How long the pin lasts.")
    private @Nullable Duration time;

    @Option(
            names = "--cap",
            paramLabel = "TIME",
            description = "With --pin, publish each user's position at most this often.")
    private Duration cap = Duration.ZERO;

    @Option(
            names = "--from",
            paramLabel = "TIME",
            description = "With --pin, start the pin then, such as 2030-01-31T18:00:00Z, within 7 days.")
    private @Nullable String from;

    @Option(names = "--in", paramLabel = "TIME", description = "With --pin, start the pin after this wait, such as 8h.")
    private @Nullable Duration wait;

    @Option(
            names = "--unpin",
            description = "Remove the pin, and any that has yet to start, so that the nodes choose the policy again.")
    private boolean unpin;

    @Override
    int run(Inspector inspector, Operator operator) {
        boolean pinning = mode != null || time != null || from != null || wait != null || !cap.isZero();
        if (cell != null && mode != null && time != null && !unpin) {
            PinRequest pin = PinRequest.of(new CellPolicy(mode, cap), time);
            Instant start = start();
            Futures.join(start == null ? operator.pin(cell, pin) : operator.pinLater(cell, start, pin));
        } else if (cell != null && unpin && !pinning) {
            Futures.join(operator.unpin(cell));
        } else if (pinning || unpin) {
            throw Refusal.badInput(
                    "Give either CELL --pin MODE --for TIME [--cap TIME] [--from TIME | --in TIME] or CELL --unpin.");
        }
        if (cell == null) {
            PolicyList list = Futures.join(inspector.policies());
            print(list, () -> text(list));
        } else {
            CellReport report = Futures.join(inspector.cell(cell));
            print(report, () -> text(report));
        }
        return Exit.DONE;
    }

    /** Null for now. */
    private @Nullable Instant start() {
        if (from != null && wait != null) {
            throw Refusal.badInput("Give either --from or --in.");
        }
        if (wait != null) {
            return Instant.now().truncatedTo(ChronoUnit.SECONDS).plus(wait);
        }
        return from == null ? null : Timestamps.parse(from, "--from");
    }

    private static String text(PolicyList list) {
        TextTable cells = new TextTable("CELL", "POLICY", "PINNED UNTIL");
        list.cells()
                .forEach(summary -> cells.add(
                        summary.cell(),
                        summary.policy().words(),
                        summary.pinnedUntil() == null
                                ? null
                                : summary.pinnedUntil().truncatedTo(ChronoUnit.SECONDS)));
        return (list.cells().isEmpty()
                        ? "No cell is hot or pinned."
                        : "Version " + list.version() + " of the policies.\n")
                + cells;
    }

    private static String text(CellReport report) {
        TextTable nodes = new TextTable("NODE", "VERSION", "USERS", "PUBLISHES/S", "DELIVERIES/S", "PUSHES/S");
        for (CellReport.Node node : report.nodes()) {
            Function<Function<CellLoad, Number>, @Nullable Number> figure =
                    part -> Optional.ofNullable(node.load()).map(part).orElse(null);
            nodes.add(
                    node.name(),
                    node.adopted(),
                    figure.apply(CellLoad::users),
                    figure.apply(CellLoad::publishes),
                    figure.apply(CellLoad::deliveries),
                    figure.apply(CellLoad::pushes));
        }
        Pin pin = report.pin();
        Pin next = report.nextPin();
        return report.cell() + ": " + report.line().policy().words() + ", at version " + report.version()
                + " of the policies.\n"
                + (pin == null
                        ? ""
                        : "Pinned to " + pin.policy().words() + " until "
                                + pin.until().truncatedTo(ChronoUnit.SECONDS) + ".\n")
                + (next == null
                        ? ""
                        : "To be pinned to " + next.policy().words() + " from " + next.at() + " until "
                                + next.until().truncatedTo(ChronoUnit.SECONDS) + ".\n")
                + nodes;
    }
}
