package dev.muster.core.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns pushes into calls of the listener, on a thread of its own. */
@SuppressWarnings("FutureReturnValueIgnored") // Each step handles its own failure.
final class ListenerDispatcher {
    private static final Logger LOG = LoggerFactory.getLogger(ListenerDispatcher.class);
    private static final long RETRY_SECONDS = 2;

    private final SerialExecutor thread = new SerialExecutor("muster-listener");
    private final MusterSocket.Listener listener;
    private final Map<String, NearbyFriend> nearby = new HashMap<>();
    private final RoomViews rooms = new RoomViews();
    private final MessageCatchUp messages;
    private boolean retryScheduled;

    ListenerDispatcher(MusterSocket.Listener listener, Map<String, Long> lastDelivered) {
        this.listener = listener;
        messages = new MessageCatchUp(lastDelivered, message -> callListener(target -> target.message(message)));
    }

    void notifyListener(Consumer<MusterSocket.Listener> callback) {
        thread.execute(() -> callListener(callback));
    }

    /**
     * Clears the nearby list: a new connection is pushed the whole list, but is not told who left it while disconnected.
     */
    void welcomed(String node, String user, MusterApi api) {
        notifyListener(target -> target.connected(node));
        thread.execute(() -> {
            if (!nearby.isEmpty()) {
                nearby.clear();
                reportNearby();
            }
            messages.connected(user, api);
            runWithCatchUp(messages::readInbox);
        });
    }

    void pushed(JsonNode frame) {
        thread.execute(() -> {
            switch (frame.path("type").asText()) {
                case "presence" ->
                    ClientJson.elements(frame.path("users"), Presence.class)
                            .forEach(seen -> callListener(target -> target.presence(seen)));
                case "nearby" -> {
                    ClientJson.elements(frame.path("friends"), NearbyFriend.class)
                            .forEach(friend -> nearby.put(friend.user(), friend));
                    ClientJson.elements(frame.path("gone"), String.class).forEach(nearby::remove);
                    reportNearby();
                }
                case "message" -> runWithCatchUp(() -> messages.pushed(ClientJson.read(frame, ChatMessage.class)));
                case "room" -> {
                    Room room = rooms.apply(frame);
                    callListener(target -> target.room(frame.path("room").asText(), room));
                }
                case "rider" -> callListener(target -> target.rider(ClientJson.read(frame, FollowedRider.class)));
                case "thread" ->
                    callListener(target -> target.thread(
                            frame.path("thread").asText(), frame.path("change").asText()));
                default -> LOG.debug("Passed over a frame that only a later version knows");
            }
        });
    }

    void leftRoom(String room) {
        thread.execute(() -> rooms.forget(room));
    }

    void removedFromRoom(String room) {
        leftRoom(room);
        notifyListener(target -> target.removedFromRoom(room));
    }

    /** Calls that are already queued are still made. */
    void close() {
        thread.shutdown();
    }

    private void reportNearby() {
        List<NearbyFriend> all = nearby.values().stream()
                .sorted(Comparator.comparingLong(NearbyFriend::meters).thenComparing(NearbyFriend::user))
                .toList();
        callListener(target -> target.nearby(all));
    }

    private void runWithCatchUp(Runnable step) {
        try {
            step.run();
        } catch (MusterException e) {
            LOG.debug("Cannot catch up yet: {}", e.getMessage());
            if (!retryScheduled) {
                retryScheduled = true;
                thread.schedule(
                        () -> {
                            retryScheduled = false;
                            runWithCatchUp(messages::readInbox);
                        },
                        RETRY_SECONDS,
                        TimeUnit.SECONDS);
            }
        }
    }

    private void callListener(Consumer<MusterSocket.Listener> callback) {
        try {
            callback.accept(listener);
        } catch (RuntimeException e) {
            LOG.error("A socket's listener failed", e);
        }
    }
}
