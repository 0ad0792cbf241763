package dev.muster.core.released;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.auth.Role;
import dev.muster.core.model.UserId;
import dev.muster.core.testing.Cli;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.TestDeployment;
import dev.muster.core.text.Json;
import dev.muster.core.text.Resources;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;

/**
 * Plays a text file of requests, each followed by its expected response. A response may have extra fields. In an
 * expected response, {@code "*"} matches any value, {@code "..."} at the end of an array matches the rest of it, and
 * {@code "$name"} saves a value for later lines. Reads are retried until they match.
 */
final class Transcript {
    /** Is told of each HTTP exchange that matched. */
    interface ExchangeListener {
        void saw(String method, String path, String body, Http.Answer answer);
    }

    private final TestDeployment.Host node;
    private final ExchangeListener listener;
    private final Map<String, String> values = new HashMap<>();
    private final Map<String, Client> sockets = new HashMap<>();
    private final List<Client> dialled = new ArrayList<>();
    private final Set<JsonNode> used = Collections.newSetFromMap(new IdentityHashMap<>());

    Transcript(TestDeployment.Host node, ExchangeListener listener) {
        this.node = node;
        this.listener = listener;
        Stream.of("ada", "bo", "cy", "di").forEach(user -> values.put(user, TestDeployment.token(user)));
        Arrays.stream(Role.values())
                .forEach(role -> values.put(role.word(), TestDeployment.SIGNER.forRole(role, "test", ofHours(1))));
        values.put(
                "customer",
                TestDeployment.SIGNER.forUser(
                        new UserId("ada"), ofHours(1), List.of("lobby"), List.of(new UserId("cy"))));
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        values.putAll(Map.of(
                "today",
                LocalDate.ofInstant(now, ZoneOffset.UTC).toString(),
                "yesterday",
                LocalDate.ofInstant(now, ZoneOffset.UTC).minusDays(1).toString(),
                "nobody",
                "",
                "earlier",
                now.minusSeconds(600).toString(),
                "later",
                now.minusSeconds(300).toString(),
                "tomorrow",
                now.plus(ofHours(24)).toString(),
                "api",
                node.api().toString()));
    }

    /** Every frame that the node has sent. */
    List<JsonNode> received() {
        return dialled.stream().flatMap(client -> client.frames().stream()).toList();
    }

    private Client dial() {
        Client client = node.dial();
        dialled.add(client);
        return client;
    }

    Transcript play(String resource) {
        Iterator<String> lines = Resources.text(Transcript.class, resource)
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .iterator();
        while (lines.hasNext()) {
            String line = filled(lines.next());
            String[] words = line.split(" ", 3);
            try {
                switch (words[1]) {
                    case ">" ->
                        sockets.computeIfAbsent(words[0], name -> dial())
                                .socket()
                                .send(words[2]);
                    case "<" -> awaitFrame(sockets.get(words[0]), tree(filled(words[2])));
                    case "leaves" -> sockets.remove(words[0]).socket().close();
                    case "closed" ->
                        await().untilAsserted(() ->
                                assertThat(sockets.get(words[0]).closeCode()).hasToString(words[2]));
                    case "muster" -> command(words[0], words[2], expected(lines));
                    default -> request(words[0], words[1], words[2].split(" ", 2), expected(lines));
                }
            } catch (AssertionError | ConditionTimeoutException e) {
                throw new AssertionError(line + "\n" + e.getMessage(), e);
            }
        }
        return this;
    }

    private String[] expected(Iterator<String> lines) {
        return filled(lines.next()).strip().split(" ", 2);
    }

    private void awaitFrame(Client socket, JsonNode wanted) {
        await().untilAsserted(() -> assertThat(socket.frames(wanted.get("type").asText()))
                .as("frames like " + wanted)
                .matches(all -> all.stream()
                        .anyMatch(frame -> !used.contains(frame) && fits(wanted, frame) && used.add(frame))));
    }

    private void request(String caller, String method, String[] pathAndBody, String[] wanted) {
        String body = pathAndBody.length > 1 ? pathAndBody[1] : "";
        attempt(method.equals("GET"), () -> {
            Http.Answer answer = new Http(node.api(), values.get(caller)).send(method, pathAndBody[0], body);
            check(wanted, answer.status(), answer.body());
            listener.saw(method, pathAndBody[0], body, answer);
        });
    }

    private void command(String caller, String arguments, String[] wanted) {
        attempt(arguments.startsWith("status"), () -> {
            Cli result = Cli.run(Map.of("MUSTER_TOKEN", values.get(caller)), List.of(arguments.split(" ", -1)));
            check(wanted, result.code(), result.code() == 0 ? result.out() : result.err());
        });
    }

    private static void attempt(boolean untilItHolds, Runnable step) {
        if (untilItHolds) {
            await().untilAsserted(step::run);
        } else {
            step.run();
        }
    }

    private void check(String[] wanted, int status, String body) {
        assertThat(status).as(body).hasToString(wanted[0]);
        assertThat(wanted.length == 1 || fits(tree(wanted[1]), tree(body)))
                .as("%s is like %s", body, List.of(wanted))
                .isTrue();
    }

    private boolean fits(JsonNode wanted, JsonNode found) {
        if (wanted.isObject()) {
            return found.isObject()
                    && wanted.propertyStream().allMatch(field -> fits(field.getValue(), found.path(field.getKey())));
        } else if (wanted.isArray()) {
            boolean openEnded = wanted.path(wanted.size() - 1).asText().equals("...");
            int listed = wanted.size() - (openEnded ? 1 : 0);
            return found.isArray()
                    && (openEnded ? found.size() >= listed : found.size() == listed)
                    && IntStream.range(0, listed).allMatch(i -> fits(wanted.get(i), found.get(i)));
        } else if (wanted.asText().startsWith("$") && found.isTextual()) {
            values.put(wanted.asText().substring(1), found.asText());
            return true;
        }
        return wanted.isNull()
                ? found.isMissingNode()
                : wanted.asText().equals("*") ? !found.isMissingNode() : wanted.equals(found);
    }

    private String filled(String line) {
        return Pattern.compile("\\$(\\w+)")
                .matcher(line)
                .replaceAll(name -> Matcher.quoteReplacement(values.getOrDefault(name.group(1), name.group())));
    }

    private static JsonNode tree(String json) {
        return Json.read(json, JsonNode.class);
    }
}
