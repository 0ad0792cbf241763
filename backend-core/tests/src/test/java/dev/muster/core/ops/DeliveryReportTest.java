package dev.muster.core.ops;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.core.auth.Identity;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.ThreadId;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.DeliveryReport.Outcome;
import dev.muster.core.ops.DeliveryReport.WebhookOutcome;
import dev.muster.core.simulation.World;
import dev.muster.core.text.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Why a message did or did not arrive, on a simulated node. */
class DeliveryReportTest {
    private static final String TEXT = "the text of the message";

    private World world;
    private World.Host node;
    private String thread;
    private boolean receiverFails;
    private int sent;

    @Test
    void tellsEachMembersStoryAndNeverTheText() {
        start("1d", true, "online", "reader", "offline", "muter", "blocker");
        world.connect(node, "online", "phone");
        as("muter", "PATCH /v1/threads/{t}/members/{id}", "{'muted':true}");
        world.call(node, "PUT /v1/users/{id}/blocks/{other}", "", "blocker", "ada");
        send();
        as("reader", "PATCH /v1/threads/{t}/members/{id}", "{'readSeq':1}");
        as("ada", "PUT /v1/threads/{t}/members/{id}", "", "latecomer");

        assertThat(Stream.of("ada", "online", "reader", "offline", "muter", "blocker", "latecomer", "stranger")
                        .map(user -> report(user, null)))
                .allSatisfy(report -> assertThat(Json.write(report)).doesNotContain(TEXT))
                .extracting(
                        DeliveryReport::outcome,
                        report -> report.webhook().outcome(),
                        DeliveryReport::muted,
                        DeliveryReport::blocked)
                .containsExactly(
                        tuple(Outcome.OWN, WebhookOutcome.NOT_CALLED, false, false),
                        tuple(Outcome.CONNECTED, WebhookOutcome.NOT_CALLED, false, false),
                        tuple(Outcome.READ, WebhookOutcome.TAKEN, false, false),
                        tuple(Outcome.OFFLINE, WebhookOutcome.TAKEN, false, false),
                        tuple(Outcome.OFFLINE, WebhookOutcome.NOT_CALLED, true, false),
                        tuple(Outcome.OFFLINE, WebhookOutcome.NOT_CALLED, false, true),
                        tuple(Outcome.BEFORE_JOINING, WebhookOutcome.NOT_CALLED, false, false),
                        tuple(Outcome.NOT_A_MEMBER, WebhookOutcome.NOT_CALLED, null, false));
        assertThatThrownBy(() -> report("online", 2L)).hasMessageContaining("numbered 1 to 1");
    }

    @Test
    void followsAFailingWebhookToItsEnd() {
        start("1d", true, "bo");
        receiverFails = true;
        send();
        assertThat(report("bo", 1L).webhook().outcome()).isEqualTo(WebhookOutcome.RETRYING);
        world.pass(ofMinutes(10));
        send();
        receiverFails = false;
        world.pass(ofSeconds(10));

        assertThat(report("bo", 1L).webhook().text()).isEqualTo("Given up: your backend failed all 10 tries.");
        assertThat(report("bo", 2L).webhook().text()).isEqualTo("Taken by your backend, after 2 tries.");
    }

    @Test
    void withoutHistoryItSaysWhatIsNotKnown() {
        start("0s", true, "bo");
        assertThatThrownBy(() -> report("bo", null)).hasMessageContaining("has no message");
        send();

        DeliveryReport report = report("bo", null);
        assertThat(report.outcome()).isEqualTo(Outcome.UNKNOWN);
        assertThat(List.of(report.moment().text(), report.webhook().text()))
                .allSatisfy(text -> assertThat(text).contains("Not known", "presence.history"));
        assertThat(world.durable
                        .notifications()
                        .userData()
                        .count()
                        .apply(new UserId("bo"))
                        .join())
                .isZero();
    }

    @Test
    void saysThatNoWebhookIsSet() {
        start("1d", false, "bo");
        send();

        assertThat(report("bo", null).webhook().outcome()).isEqualTo(WebhookOutcome.NOT_SET);
    }

    private void start(String history, boolean withWebhook, String... others) {
        world = new World(
                Map.of("presence.history", history, "threads.webhook", withWebhook ? "http://127.0.0.1/" : ""));
        if (withWebhook) {
            world.webhook = (id, body) -> receiverFails ? failedFuture(new Unavailable("500")) : Futures.done();
        }
        node = world.start("one");
        List<String> members =
                Stream.concat(Stream.of("ada"), Stream.of(others)).toList();
        thread = world.call(node, "POST /v1/threads", Json.write(Map.of("members", members)))
                .get("thread")
                .asText();
    }

    private void send() {
        as("ada", "POST /v1/threads/{t}/messages", "{'clientId':'k" + ++sent + "','text':'" + TEXT + "'}");
        world.pass(ofMillis(500));
    }

    private void as(String user, String route, String body) {
        as(user, route, body, user);
    }

    private void as(String user, String route, String body, String id) {
        world.await(world.callAsync(
                node, new Identity.User(new UserId(user), Instant.EPOCH, Instant.MAX), route, body, id, thread));
    }

    private DeliveryReport report(String user, Long seq) {
        return world.await(node.engine().inspector().users().delivery(new UserId(user), new ThreadId(thread), seq));
    }
}
