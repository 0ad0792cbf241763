package dev.muster.core.api;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.StoreError;
import dev.muster.core.model.Unavailable;
import dev.muster.core.text.Durations;
import dev.muster.core.text.Json;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An RFC 9457 problem document. */
@SchemaName("Problem")
record Problem(String type, String title, int status, String code, String detail) {
    private static final Logger LOG = LoggerFactory.getLogger(Problem.class);
    private static final String FAILED = "The node failed. Its log says why.";

    /** Every code, by the status that it comes with. */
    static final Map<Integer, List<String>> CODES = codes();

    static Problem of(int status, String code, String detail) {
        return new Problem("about:blank", HttpResponseStatus.valueOf(status).reasonPhrase(), status, code, detail);
    }

    /** An outage's own message names servers, so it is shown only on the operators' endpoints and the health checks. */
    static Problem of(Throwable failure, Access access) {
        boolean plain = access != Access.ANYONE && access != Access.SUPPORT && access != Access.OPERATOR;
        if (failure instanceof Refusal refusal) {
            return of(status(refusal.code()), refusal.code().word(), Futures.message(refusal));
        } else if (failure instanceof Unavailable passing) {
            return of(
                    503,
                    "unavailable",
                    plain
                            ? passing.publicMessage(
                                    "A store cannot be reached, or is being restored. Try again shortly.")
                            : Futures.message(failure));
        } else if (failure instanceof StoreError) {
            return of(500, "internal", plain ? FAILED : Futures.message(failure));
        }
        LOG.error("A request could not be handled", failure);
        return of(500, "internal", FAILED);
    }

    /** Sends a failure as a problem document, with {@code Retry-After} if the failure says how long to wait. */
    static void send(Throwable failure, Access access, HttpServerResponse response) {
        of(failure, access)
                .send(
                        response,
                        failure instanceof Refusal refusal
                                ? refusal.retryAfter()
                                : failure instanceof Unavailable passing ? passing.retryAfter() : Duration.ZERO);
    }

    private static Map<Integer, List<String>> codes() {
        Map<Integer, List<String>> codes = new TreeMap<>(Map.of(
                405,
                List.of("method_not_allowed"),
                408,
                List.of("timeout"),
                500,
                List.of("internal"),
                503,
                List.of("unavailable")));
        codes.putAll(Arrays.stream(Refusal.Code.values())
                .collect(Collectors.groupingBy(
                        Problem::status, Collectors.mapping(Refusal.Code::word, Collectors.toUnmodifiableList()))));
        return Collections.unmodifiableMap(codes);
    }

    private static int status(Refusal.Code code) {
        return switch (code) {
            case BAD_INPUT, LIMIT_EXCEEDED -> 400;
            case UNAUTHORIZED -> 401;
            case FORBIDDEN -> 403;
            case NOT_FOUND -> 404;
            case NOT_SHARING, OFFLINE, CONFLICT, LAST_NODE, ERASED, OTHER_DEPLOYMENT -> 409;
            case TOO_LARGE -> 413;
            case RATE_LIMITED -> 429;
        };
    }

    void send(HttpServerResponse response) {
        send(response, Duration.ZERO);
    }

    void send(HttpServerResponse response, Duration retryAfter) {
        if (!response.ended() && !response.closed()) {
            if (!retryAfter.isZero()) {
                response.putHeader("Retry-After", Long.toString(Durations.wholeSeconds(retryAfter)));
            }
            if (status == 401) {
                response.putHeader("WWW-Authenticate", "Bearer");
            }
            response.setStatusCode(status)
                    .putHeader("Content-Type", "application/problem+json")
                    .end(Json.write(this));
        }
    }
}
