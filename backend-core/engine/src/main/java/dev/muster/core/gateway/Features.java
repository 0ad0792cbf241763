package dev.muster.core.gateway;

import dev.muster.core.auth.Authenticator;
import dev.muster.core.erasure.Fences;
import dev.muster.core.nearby.Nearby;
import dev.muster.core.presence.Holdings;
import dev.muster.core.presence.Watches;
import dev.muster.core.threads.Messaging;

/** What a connection can ask of its node. */
public record Features(
        Authenticator tokens, Fences fences, Holdings holdings, Watches watches, Nearby nearby, Messaging messaging) {}
