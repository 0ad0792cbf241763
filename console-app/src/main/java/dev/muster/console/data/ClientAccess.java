package dev.muster.console.data;

import dev.muster.core.model.UserId;
import java.net.URI;
import java.util.function.Function;
import java.util.function.Supplier;

/** The addresses and tokens that a client needs to connect to a deployment that the console started. */
public record ClientAccess(URI socket, URI api, Function<UserId, String> userToken, Supplier<String> serviceToken) {}
