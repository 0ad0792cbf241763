package dev.muster.console.screen.map;

import dev.muster.console.data.Status;
import dev.muster.console.text.Formats;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.nearby.cells.CellLoad;
import dev.muster.core.nearby.cells.Peak;
import dev.muster.core.ops.CellReport;
import dev.muster.core.ops.Forecast;
import dev.muster.styles.Tone;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Calculates the forecast for the crowd that the user typed, and compares the saved forecast with the peaks that the
 * nodes recorded.
 */
final class ForecastViewModel {
    /** A measured peak and its forecast. {@code forecast} is null if none was saved. */
    record PeakComparison(Peak peak, @Nullable CellLoad forecast) {
        String format(ToDoubleFunction<CellLoad> figure) {
            return Formats.count(figure.applyAsDouble(peak.load()))
                    + (forecast == null ? "" : " (" + Formats.count(figure.applyAsDouble(forecast)) + ")");
        }
    }

    private Optional<CellReport> report = Optional.empty();
    private Optional<Forecast> forecast = Optional.empty();
    private String problem = "";

    void update(Optional<CellReport> latest, Supplier<Forecast.Crowd> crowd, Supplier<@Nullable Long> nodes) {
        report = latest;
        try {
            Long planned = nodes.get();
            forecast = latest.map(cell -> new Forecast(
                    cell.cell(),
                    Instant.EPOCH,
                    crowd.get(),
                    planned == null ? cell.ground() : cell.ground().withNodes(planned)));
            problem = "The cell has not been read yet.";
        } catch (Refusal refusal) {
            forecast = Optional.empty();
            problem = Futures.message(refusal);
        }
    }

    Optional<Forecast> forecast() {
        return forecast;
    }

    List<Forecast.Row> rows() {
        return forecast.map(Forecast::rows).orElse(List.of());
    }

    String assumptions() {
        return forecast.map(known -> String.join(" ", known.assumptions())).orElse("");
    }

    boolean isRecommended(Forecast.Row row) {
        return forecast.map(known -> known.recommended().policy().equals(row.policy()))
                .orElse(false);
    }

    /** Returns the one policy to pin, whether the crowd is safe under it, and what would happen with no pin. */
    Status verdict() {
        return forecast.map(ForecastViewModel::verdict).orElse(new Status(Tone.WARNING, problem));
    }

    private static Status verdict(Forecast forecast) {
        Forecast.Row best = forecast.recommended();
        double share = best.first().share();
        String unpinned = best.policy().equals(forecast.unpinned())
                ? " The nodes would choose it too, once the crowd is there."
                : " Unpinned, the nodes would choose " + forecast.unpinned().words() + ": "
                        + Formats.percent(
                                forecast.under(forecast.unpinned()).first().share()) + ".";
        return new Status(
                tone(share),
                (share > 1 ? "Not safe. At best, pin " : share > Forecast.TIGHT ? "Tight. Pin " : "Safe. Pin ")
                        + best.policy().words() + ": " + limit(best).text() + "."
                        + (share > Forecast.TIGHT ? capacityAdvice(forecast) : unpinned));
    }

    private static String capacityAdvice(Forecast forecast) {
        OptionalInt needed = forecast.nodesNeeded();
        return needed.isPresent()
                ? " It needs " + Formats.count(needed.getAsInt(), "node") + " to be safe."
                : " More nodes do not help: add shards.";
    }

    Status savedForecastStatus() {
        return report.map(CellReport::forecast)
                .map(saved -> new Status(Tone.GOOD, "Against the forecast of " + Formats.dateAndTime(saved.at()) + "."))
                .orElse(new Status(
                        Tone.NEUTRAL, "No forecast is saved for this cell. Pinning from a forecast saves it."));
    }

    List<PeakComparison> comparisons() {
        return report.stream()
                .flatMap(cell -> cell.peaks().stream()
                        .map(peak -> new PeakComparison(
                                peak,
                                cell.forecast() == null
                                        ? null
                                        : cell.forecast().under(peak.policy()).load())))
                .toList();
    }

    static Status limit(Forecast.Row row) {
        return new Status(
                tone(row.first().share()),
                Formats.percent(row.first().share()) + " of " + row.first().name());
    }

    private static Tone tone(double share) {
        return share > 1 ? Tone.ERROR : share > Forecast.TIGHT ? Tone.WARNING : Tone.GOOD;
    }
}
