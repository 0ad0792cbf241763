package dev.muster.console.screen.incidents;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.model.UserId;
import dev.muster.core.ops.FindingKind;
import dev.muster.core.ops.Health;
import dev.muster.core.ops.Incident;
import dev.muster.core.telemetry.Harm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IncidentReportTest {
    @Test
    void reportLinksItsChartsAndKeepsUsersTextAsText(@TempDir Path folder) throws IOException {
        Instant start = Instant.parse("2030-01-01T03:00:00Z");
        Health.Finding flapping = Health.Finding.of(
                        FindingKind.FLAPPING, Health.Severity.WARNING, 9, "Flaps on ![x](https://made-up.example).")
                .ofClients(List.of("<b>@all"));
        Incident incident = new Incident(
                "1-harm",
                Health.Severity.WARNING,
                start,
                start.plusSeconds(40),
                start,
                start.plusSeconds(40),
                flapping.text(),
                "Halt it.",
                List.of(flapping),
                List.of(new Incident.HurtUser(new UserId("# *ada*"), Harm.FLAPPED, "one")));

        new IncidentReport(
                        incident,
                        IncidentsViewModel.details(incident),
                        List.of(),
                        "Nothing.",
                        List.of(new IncidentReport.Picture("Flaps", () -> new byte[] {1, 2})))
                .save(folder.resolve("last night (1).md"));

        assertThat(folder.resolve("last night (1)-chart-1.png")).hasBinaryContent(new byte[] {1, 2});
        assertThat(Files.readAllLines(folder.resolve("last night (1).md")))
                .contains(
                        "Flaps on \\!\\[x\\](https\\://made-up.example).",
                        "- Clients: \\<b\\>\\@all",
                        "![Flaps](last%20night%20%281%29-chart-1.png)",
                        "Halt it.",
                        "- \\# \\*ada\\*: flapped on one");
    }
}
