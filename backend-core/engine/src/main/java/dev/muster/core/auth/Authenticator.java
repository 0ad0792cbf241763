package dev.muster.core.auth;

import java.util.concurrent.CompletableFuture;

/** Says who a token's bearer is. It may be called from any thread. */
public interface Authenticator {
    /** Fails with a {@link Refusal} that says what is wrong, or with {@link Unavailable} if it cannot tell. */
    CompletableFuture<Identity> check(String token);
}
