package dev.muster.core.gateway;

import dev.muster.core.auth.Authenticator;
import dev.muster.core.erasure.Fences;
import dev.muster.core.nearby.Nearby;
import dev.muster.core.presence.NodeLeases;
import dev.muster.core.presence.WatchIndex;
import dev.muster.core.threads.Messaging;

/** What a connection can ask of its node. */
public record Features(
        Authenticator tokens,
        Fences fences,
        NodeLeases nodeLeases,
        WatchIndex watches,
        Nearby nearby,
        Messaging messaging) {}
