package dev.muster.console.screen.incidents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.muster.console.text.Formats;
import dev.muster.console.widget.DetailList;
import dev.muster.core.archive.Event;
import dev.muster.core.ops.Incident;
import dev.muster.core.telemetry.Harm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** An incident as a Markdown file, with each chart as a PNG file beside it. */
record IncidentReport(
        Incident incident,
        List<DetailList.Detail> details,
        List<Event> events,
        String whyNoEvents,
        List<Picture> charts) {
    record Picture(String title, Supplier<byte[]> png) {}

    /** It blocks. */
    void save(Path file) {
        String stem = file.getFileName().toString().replaceFirst("(?i)\\.md$", "");
        try {
            List<String> pictures = new ArrayList<>();
            for (Picture chart : charts) {
                String name = stem + "-chart-" + (pictures.size() + 1) + ".png";
                Files.write(file.resolveSibling(name), chart.png().get());
                pictures.add("![" + text(chart.title()) + "]("
                        + URLEncoder.encode(name, UTF_8).replace("+", "%20") + ")");
            }
            Files.writeString(file, markdown(pictures));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write " + file + ".", e);
        }
    }

    private String markdown(List<String> pictures) {
        return String.join(
                        "\n\n",
                        "# Incident of " + Formats.dateAndTime(incident.start()),
                        text(incident.text()),
                        list(details.stream().map(detail -> detail.name() + ": " + detail.value()), ""),
                        "## Next step",
                        text(incident.nextStep()),
                        "## Findings, each at its worst",
                        list(
                                incident.findings().stream()
                                        .map(finding -> Formats.label(finding.level()) + ": " + finding.text()),
                                ""),
                        "## Charts",
                        String.join("\n\n", pictures),
                        "## Around its start",
                        list(events.stream().map(event -> Formats.time(event.at()) + " " + event.text()), whyNoEvents),
                        "## A sample of who was hurt",
                        list(incident.hurt().stream().map(IncidentReport::describe), "No user was sampled."))
                + "\n";
    }

    static String describe(Incident.HurtUser hurt) {
        return hurt.user()
                + (hurt.harm() == Harm.ON_THE_NODE
                        ? " was"
                        : ": " + hurt.harm().word().replace('-', ' ')) + " on " + hurt.node();
    }

    private static String list(Stream<String> items, String ifNone) {
        String lines = items.map(item -> "- " + text(item)).collect(joining("\n"));
        return lines.isEmpty() ? text(ifNone) : lines;
    }

    /** Ids, clients' names and notes come from users, and must not become markup, links or mentions. */
    static String text(String raw) {
        return raw.replaceAll("\\p{Cc}", " ")
                .replaceAll("[\\\\`*_\\[\\]<>|#&~@!$]|:(?=//)|(?<=www)\\.|^[-+=]|(?<=^\\d{1,9})[.)](?= )", "\\\\$0");
    }
}
