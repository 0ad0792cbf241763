package dev.muster.core.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.loop.Clock;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import dev.muster.core.threads.Webhook;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Posts to one address, signed as the Standard Webhooks specification says. A redirect is a failure. */
public final class SignedWebhook implements Webhook.Receiver {
    private static final String ALGORITHM = "HmacSHA256";
    private static final Duration ANSWER_WITHIN = ofSeconds(15);

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(ANSWER_WITHIN)
            .build();
    private final URI address;
    private final SecretKeySpec key;
    private final Clock clock;

    /** {@code setting} is the one that gave the address, to name if the secret is missing. */
    public SignedWebhook(String setting, URI address, String secret, Clock clock) {
        this.address = address;
        this.clock = clock;
        String encoded = secret.strip().replaceFirst("^whsec_", "");
        if (!encoded.matches("([A-Za-z0-9+/]{4}){8,21}([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")) {
            throw Refusal.badInput(
                    setting + " needs MUSTER_WEBHOOK_SECRET: whsec_ and then 24 to 64 random bytes in Base64.");
        }
        key = new SecretKeySpec(Base64.getDecoder().decode(encoded), ALGORITHM);
    }

    /**
     * The HTTP client's own timeout ends when the headers arrive, so a second timeout covers a body that never ends.
     */
    @Override
    public CompletableFuture<Void> post(String id, String body) {
        long timestamp = clock.now().getEpochSecond();
        HttpRequest request = HttpRequest.newBuilder(address)
                .header("Content-Type", "application/json")
                .header("webhook-id", id)
                .header("webhook-timestamp", Long.toString(timestamp))
                .header("webhook-signature", sign(id, timestamp, body))
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        CompletableFuture<HttpResponse<Void>> answer = http.sendAsync(request, HttpResponse.BodyHandlers.discarding());
        return answer.copy()
                .orTimeout(ANSWER_WITHIN.toSeconds(), TimeUnit.SECONDS)
                .whenComplete((response, failure) -> answer.cancel(true))
                .exceptionallyCompose(failure -> failedFuture(
                        // Neither of these has a message.
                        Futures.cause(failure) instanceof ConnectException
                                ? new Unavailable("It cannot be reached.")
                                : Futures.cause(failure) instanceof TimeoutException
                                        ? new Unavailable(
                                                "It did not answer within " + ANSWER_WITHIN.toSeconds() + " s.")
                                        : failure))
                .thenAccept(response -> {
                    if (response.statusCode() / 100 != 2) {
                        throw new Unavailable("It answered " + response.statusCode() + ".");
                    }
                });
    }

    String sign(String id, long timestamp, String body) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            return "v1,"
                    + Base64.getEncoder()
                            .encodeToString(mac.doFinal((id + "." + timestamp + "." + body).getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
