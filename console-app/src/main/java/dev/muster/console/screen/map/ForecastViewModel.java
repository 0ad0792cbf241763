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
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Calculates the forecast for the crowd that the user typed, and compares the saved forecast with the peaks that the
 * nodes recorded.
 */
final class ForecastViewModel {
    private static final double TIGHT_FROM = 0.7;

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

    void update(Optional<CellReport> latest, Supplier<Forecast.Crowd> typed) {
        report = latest;
        try {
            forecast = latest.map(cell -> new Forecast(cell.cell(), Instant.EPOCH, typed.get(), cell.ground()));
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

    /** Returns whether the crowd is safe without a pin and, if it is not, which policy to pin. */
    Status verdict() {
        return forecast.map(known -> {
                    Forecast.Row unpinned = known.under(known.unpinned());
                    double share = unpinned.first().share();
                    String advice = share <= 1
                            ? ""
                            : known.rows().stream()
                                    .filter(row -> row.first().share() <= 1)
                                    .findFirst()
                                    .map(row -> " Pin " + row.policy().words() + ".")
                                    .orElse(" No policy is enough: add capacity.");
                    return new Status(
                            tone(share),
                            (share > 1 ? "Not safe" : share > TIGHT_FROM ? "Tight" : "Safe")
                                    + ": unpinned, the nodes choose "
                                    + unpinned.policy().words() + ", which takes " + Formats.percent(share) + " of "
                                    + unpinned.first().name() + "." + advice);
                })
                .orElse(new Status(Tone.WARNING, problem));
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
        return share > 1 ? Tone.ERROR : share > TIGHT_FROM ? Tone.WARNING : Tone.GOOD;
    }
}
