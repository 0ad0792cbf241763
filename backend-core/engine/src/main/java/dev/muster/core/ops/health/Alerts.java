package dev.muster.core.ops.health;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.loop.RetryPolicy;
import dev.muster.core.model.Deployment;
import dev.muster.core.model.SchemaName;
import dev.muster.core.ops.Incident;
import dev.muster.core.telemetry.BackgroundWork;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.text.Digests;
import dev.muster.core.text.Durations;
import dev.muster.core.text.Json;
import dev.muster.core.threads.Webhook;
import java.util.ArrayDeque;
import java.util.Queue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Posts to {@code alerts.webhook} when an incident opens and when it ends, in that order. A post that fails is sent again with the same id. */
@LoopConfined
public final class Alerts {
    private static final Logger LOG = LoggerFactory.getLogger(Alerts.class);
    private static final int CAPACITY = 100;
    private static final RetryPolicy RETRY =
            RetryPolicy.doubling(ofSeconds(1), ofMinutes(1)).atMost(10);

    /** {@code text} is the field that Slack's incoming webhooks show. */
    /** What is posted. */
    @SchemaName("Alert")
    public record Alert(String text, Incident incident) {}

    private final Webhook.Receiver receiver;
    private final Deployment deployment;
    private final Loop loop;
    private final Telemetry telemetry;
    private final Queue<Alert> waiting = new ArrayDeque<>();

    public Alerts(Webhook.Receiver receiver, Deployment deployment, Loop loop, Telemetry telemetry) {
        this.receiver = receiver;
        this.deployment = deployment;
        this.loop = loop;
        this.telemetry = telemetry;
    }

    /** The sample of users is left out, because erasure cannot reach a chat channel. */
    void send(Incident incident) {
        if (waiting.size() >= CAPACITY) {
            telemetry.count(Count.ALERTS_DROPPED);
            return;
        }
        String text = incident.isOpen()
                ? deployment.name() + ", " + incident.level().word() + ": " + incident.text() + " Next step: "
                        + incident.nextStep()
                : deployment.name() + ", resolved after " + Durations.words(incident.length()) + ": " + incident.text();
        waiting.add(new Alert(asChatText(text), incident.withoutUsers(any -> true)));
        if (waiting.size() == 1) {
            post(1);
        }
    }

    /** A client chooses its own name, which must not mention anyone or disguise a link. */
    static String asChatText(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("@", "@\u200B")
                .replace("](", "]\u200B(");
    }

    private void post(int attempt) {
        Alert alert = waiting.element();
        String id = "msg_"
                + Digests.key(
                        deployment.id(), alert.incident().id(), alert.incident().isOpen());
        loop.when(
                Futures.attempt(() -> receiver.post(id, Json.write(alert))),
                taken -> next(Count.ALERTS_SENT),
                failure -> {
                    telemetry.failures(BackgroundWork.HEALTH).accept(failure);
                    if (RETRY.allowsRetry(attempt)) {
                        loop.schedule(RETRY.waitAfter(attempt), () -> post(attempt + 1));
                    } else {
                        LOG.warn(
                                "alerts.webhook failed {} times, so an alert is dropped: {}",
                                attempt,
                                Futures.message(failure));
                        next(Count.ALERTS_DROPPED);
                    }
                });
    }

    private void next(Count outcome) {
        telemetry.count(outcome);
        waiting.remove();
        if (!waiting.isEmpty()) {
            post(1);
        }
    }
}
