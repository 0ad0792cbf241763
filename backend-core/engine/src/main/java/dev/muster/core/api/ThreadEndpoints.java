package dev.muster.core.api;

import static java.util.Objects.requireNonNull;

import dev.muster.core.model.Refusal;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.ThreadId;
import dev.muster.core.threads.Inboxes;
import dev.muster.core.threads.MessageLog;
import dev.muster.core.threads.MessageRequest;
import dev.muster.core.threads.Messaging;
import dev.muster.core.threads.ThreadEditor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The endpoints for threads. Any user may call them; the thread itself then checks that the caller is a member. */
record ThreadEndpoints(Messaging messaging) {
    @SchemaName(value = "SentMessage", alias = "Sent")
    record Sent(long seq) {}

    List<Endpoint> all() {
        ThreadEditor editor = messaging.editor();
        return List.of(
                Endpoint.of(
                                "POST /v1/threads",
                                Access.USER_OR_SERVICE,
                                "Open a direct thread, or make a group",
                                ThreadEditor.ThreadView.class,
                                request ->
                                        editor.open(request.viewer(), request.body(ThreadEditor.CreateRequest.class)))
                        .withBody(ThreadEditor.CreateRequest.class),
                Endpoint.of(
                        "GET /v1/threads/{t}",
                        Access.USER_OR_SERVICE,
                        "Read a thread",
                        ThreadEditor.ThreadView.class,
                        request -> editor.read(request.viewer(), thread(request))),
                Endpoint.of(
                                "PATCH /v1/threads/{t}",
                                Access.USER_OR_SERVICE,
                                "Change a thread's title or avatar",
                                ThreadEditor.ThreadView.class,
                                request -> editor.rename(
                                        request.viewer(),
                                        thread(request),
                                        request.body(ThreadEditor.RenameRequest.class)))
                        .withBody(ThreadEditor.RenameRequest.class),
                Endpoint.of(
                        "PUT /v1/threads/{t}/members/{id}",
                        Access.USER_OR_SERVICE,
                        "Add a member",
                        request -> editor.add(request.viewer(), thread(request), request.user())),
                Endpoint.of(
                        "DELETE /v1/threads/{t}/members/{id}",
                        Access.USER_OR_SERVICE,
                        "Leave, or remove a member",
                        request -> editor.remove(request.viewer(), thread(request), request.user())),
                Endpoint.of(
                                "PATCH /v1/threads/{t}/members/{id}",
                                Access.SELF_OR_SERVICE,
                                "Mute a thread, or move the read position",
                                ThreadEditor.MemberPatch.class,
                                request -> editor.patchMember(
                                        thread(request), request.user(), request.body(ThreadEditor.MemberPatch.class)))
                        .withBody(ThreadEditor.MemberPatch.class),
                Endpoint.of(
                                "POST /v1/threads/{t}/messages",
                                Access.USER,
                                "Send a message",
                                Sent.class,
                                request -> messaging
                                        .outbox()
                                        .send(
                                                requireNonNull(request.viewer()),
                                                thread(request),
                                                request.body(MessageRequest.class))
                                        .thenApply(Sent::new))
                        .withBody(MessageRequest.class),
                Endpoint.of(
                                "GET /v1/threads/{t}/messages",
                                Access.USER_OR_SERVICE,
                                "Page through messages",
                                MessageLog.Messages.class,
                                request -> messaging
                                        .log()
                                        .messages(
                                                request.viewer(),
                                                thread(request),
                                                seq(request, "after"),
                                                seq(request, "before"),
                                                size(request)))
                        .withQuery(
                                Parameter.whole("after", "A seq to start after"),
                                Parameter.whole("before", "A seq to end before"),
                                Parameter.LIMIT),
                Endpoint.of(
                        "DELETE /v1/threads/{t}/messages/{seq}",
                        Access.USER_OR_SERVICE,
                        "Blank a message, and keep its number",
                        request -> messaging.deleteMessage(
                                request.viewer(), thread(request), seq("seq", request.path("seq")))),
                Endpoint.of(
                                "GET /v1/users/{id}/threads",
                                Access.SELF_OR_SERVICE,
                                "Page through a user's threads, latest first",
                                Inboxes.Inbox.class,
                                request -> messaging
                                        .inboxes()
                                        .of(request.user(), request.query().get("cursor"), size(request)))
                        .withQuery(Parameter.CURSOR, Parameter.LIMIT));
    }

    private static ThreadId thread(ApiRequest request) {
        return new ThreadId(request.path("t"));
    }

    private static int size(ApiRequest request) {
        return request.number("limit", Inboxes.USUAL_PAGE, Inboxes.LONGEST_PAGE);
    }

    private static @Nullable Long seq(ApiRequest request, String name) {
        String text = request.query().get(name);
        return text == null ? null : seq(name, text);
    }

    private static long seq(String name, String text) {
        if (!text.matches("\\d{1,18}")) {
            throw Refusal.badInput(name + " must be a message's seq, or 0.");
        }
        return Long.parseLong(text);
    }
}
