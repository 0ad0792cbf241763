package dev.muster.core.api;

import static java.time.Duration.ofSeconds;

import dev.muster.core.model.Refusal;
import dev.muster.core.telemetry.Count;
import dev.muster.core.telemetry.Telemetry;
import dev.muster.core.telemetry.Timing;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.PlatformHandler;
import java.time.Duration;

/**
 * Bounds what requests cost before their sender is known: how long a body may take to arrive, and how many requests and
 * large bodies are in progress at once. Small requests are still served while large ones are being refused.
 */
final class AdmissionControl implements PlatformHandler {
    private static final Duration BODY_WITHIN = ofSeconds(10);
    private static final int MAX_REQUESTS = 10_000;
    private static final int MAX_LARGE_BODIES = 128;

    private final IdleDeadlines deadlines;
    private final Telemetry telemetry;
    private int requests;
    private int largeBodies;

    AdmissionControl(IdleDeadlines deadlines, Telemetry telemetry) {
        this.telemetry = telemetry;
        this.deadlines = deadlines;
    }

    @Override
    public void handle(RoutingContext context) {
        HttpServerRequest request = context.request();
        // Every body is JSON. By default curl labels it as a form, and Vert.x would then try to parse it as one.
        request.headers().remove("Content-Type");
        String length = request.getHeader("Content-Length");
        int large =
                request.headers().contains("Transfer-Encoding") || (length != null && length.length() > "1000".length())
                        ? 1
                        : 0;
        if (requests >= MAX_REQUESTS || largeBodies + large > MAX_LARGE_BODIES) {
            telemetry.count(Count.REQUESTS_REFUSED);
            hangUp(
                    context,
                    Problem.of(
                            429,
                            Refusal.Code.RATE_LIMITED.word(),
                            "This node has too many requests in hand. Try again shortly."),
                    RequestLimits.BUSY_FOR);
            return;
        }
        deadlines.busy(request.connection());
        requests++;
        largeBodies += large;
        long deadline = context.vertx().setTimer(BODY_WITHIN.toMillis(), timer -> {
            if (!request.isEnded()) {
                hangUp(
                        context,
                        Problem.of(408, "timeout", "A request must arrive within " + BODY_WITHIN.toSeconds() + " s."),
                        Duration.ZERO);
            }
        });
        long arrived = System.nanoTime();
        context.addEndHandler(ended -> {
            telemetry.timings().record(Timing.HTTP_TIME, Duration.ofNanos(System.nanoTime() - arrived));
            deadlines.answered(request.connection());
            requests--;
            largeBodies -= large;
            context.vertx().cancelTimer(deadline);
        });
        context.next();
    }

    private static void hangUp(RoutingContext context, Problem problem, Duration retryAfter) {
        problem.send(context.response().putHeader("Connection", "close"), retryAfter);
        context.request().connection().close();
    }
}
