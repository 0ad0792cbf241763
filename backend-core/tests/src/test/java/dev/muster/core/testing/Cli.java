package dev.muster.core.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.cli.Muster;
import dev.muster.core.text.Json;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;

/** Runs a command in this process, and keeps what it printed. */
public record Cli(int code, String out, String err) {
    public static Cli run(Map<String, String> environment, List<String> arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int code = Muster.commandLine(environment)
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(arguments.toArray(String[]::new));
        return new Cli(code, out.toString(), err.toString());
    }

    public JsonNode json() {
        assertThat(code).as(err).isZero();
        return Json.read(out, JsonNode.class);
    }
}
