package dev.muster.core.api;

import static java.util.Objects.requireNonNull;

import dev.muster.core.model.Refusal;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.ThreadId;
import dev.muster.core.threads.Groups;
import dev.muster.core.threads.Inboxes;
import dev.muster.core.threads.MessageRequest;
import dev.muster.core.threads.Messaging;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an app and its backend call for threads. Who is a member, the thread itself decides. */
public record ThreadEndpoints(Messaging messaging) {
    @SchemaName("Sent")
    record Sent(long seq) {}

    public List<Endpoint> all() {
        Groups groups = messaging.groups();
        return List.of(
                Endpoint.of(
                                "POST /v1/threads",
                                Who.USER_OR_SERVICE,
                                "Open a direct thread, or make a group",
                                Groups.View.class,
                                call -> groups.open(call.viewer(), call.body(Groups.Opening.class)))
                        .taking(Groups.Opening.class),
                Endpoint.of(
                        "GET /v1/threads/{t}",
                        Who.USER_OR_SERVICE,
                        "Read a thread",
                        Groups.View.class,
                        call -> groups.read(call.viewer(), thread(call))),
                Endpoint.of(
                                "PATCH /v1/threads/{t}",
                                Who.USER_OR_SERVICE,
                                "Change a thread's title or avatar",
                                Groups.View.class,
                                call -> groups.rename(call.viewer(), thread(call), call.body(Groups.Naming.class)))
                        .taking(Groups.Naming.class),
                Endpoint.of(
                        "PUT /v1/threads/{t}/members/{id}",
                        Who.USER_OR_SERVICE,
                        "Add a member",
                        call -> groups.add(call.viewer(), thread(call), call.user())),
                Endpoint.of(
                        "DELETE /v1/threads/{t}/members/{id}",
                        Who.USER_OR_SERVICE,
                        "Leave, or remove a member",
                        call -> groups.remove(call.viewer(), thread(call), call.user())),
                Endpoint.of(
                                "PATCH /v1/threads/{t}/members/{id}",
                                Who.SELF_OR_SERVICE,
                                "Mute a thread, or move the read position",
                                Groups.SeatPatch.class,
                                call -> groups.patchSeat(thread(call), call.user(), call.body(Groups.SeatPatch.class)))
                        .taking(Groups.SeatPatch.class),
                Endpoint.of(
                                "POST /v1/threads/{t}/messages",
                                Who.USER,
                                "Send a message",
                                Sent.class,
                                call -> messaging
                                        .outbox()
                                        .send(
                                                requireNonNull(call.viewer()),
                                                thread(call),
                                                call.body(MessageRequest.class))
                                        .thenApply(Sent::new))
                        .taking(MessageRequest.class),
                Endpoint.of(
                                "GET /v1/threads/{t}/messages",
                                Who.USER_OR_SERVICE,
                                "Page through messages",
                                Inboxes.Messages.class,
                                call -> messaging
                                        .log()
                                        .messages(
                                                call.viewer(),
                                                thread(call),
                                                seq(call, "after"),
                                                seq(call, "before"),
                                                size(call)))
                        .asking(
                                Parameter.whole("after", "A seq to start after"),
                                Parameter.whole("before", "A seq to end before"),
                                Parameter.LIMIT),
                Endpoint.of(
                        "DELETE /v1/threads/{t}/messages/{seq}",
                        Who.USER_OR_SERVICE,
                        "Blank a message, and keep its number",
                        call -> messaging.deleteMessage(call.viewer(), thread(call), seq("seq", call.path("seq")))),
                Endpoint.of(
                                "GET /v1/users/{id}/threads",
                                Who.SELF_OR_SERVICE,
                                "Page through a user's threads, latest first",
                                Inboxes.Inbox.class,
                                call -> messaging
                                        .inboxes()
                                        .of(call.user(), call.query().get("cursor"), size(call)))
                        .asking(Parameter.CURSOR, Parameter.LIMIT));
    }

    private static ThreadId thread(Call call) {
        return new ThreadId(call.path("t"));
    }

    private static int size(Call call) {
        return call.number("limit", Inboxes.USUAL_PAGE, Inboxes.LONGEST_PAGE);
    }

    private static @Nullable Long seq(Call call, String name) {
        String text = call.query().get(name);
        return text == null ? null : seq(name, text);
    }

    private static long seq(String name, String text) {
        if (!text.matches("\\d{1,18}")) {
            throw Refusal.badInput(name + " must be a message's seq, or 0.");
        }
        return Long.parseLong(text);
    }
}
