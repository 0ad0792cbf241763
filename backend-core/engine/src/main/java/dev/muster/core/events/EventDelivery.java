package dev.muster.core.events;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** For events that wait in a store of their own, whose caller removes them once they have been taken. */
public interface EventDelivery {
    /** Completes when every receiver has taken them, in this order. It never refuses, so wait for it before giving more. */
    CompletableFuture<Void> deliver(List<AppEvent> events);
}
