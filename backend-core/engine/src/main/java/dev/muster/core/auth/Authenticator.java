package dev.muster.core.auth;

import java.util.concurrent.CompletableFuture;

/** Checks a token, and says whose it is. It may be called from any thread. */
public interface Authenticator {
    /** Fails with a {@link Refusal} that says what is wrong, or with {@link Unavailable} if it cannot tell. */
    CompletableFuture<Identity> check(String token);
}
