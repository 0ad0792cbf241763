package dev.muster.core.sim;

import dev.muster.core.model.ThreadId;
import dev.muster.core.node.Engine;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.text.Json;
import dev.muster.core.threads.MessageLog;
import dev.muster.core.threads.ThreadEditor;
import java.util.concurrent.CompletableFuture;

/** What simulated users need of threads beyond their sockets. It acts with the service role. */
interface ThreadService {
    CompletableFuture<ThreadId> open(ThreadEditor.CreateRequest create);

    CompletableFuture<MessageLog.Messages> latest(ThreadId thread, int limit);

    record OverHttp(ApiClient api) implements ThreadService {
        @Override
        public CompletableFuture<ThreadId> open(ThreadEditor.CreateRequest create) {
            return api.send("POST", "/v1/threads", create)
                    .thenApply(text ->
                            Json.read(text, ThreadEditor.ThreadView.class).thread());
        }

        @Override
        public CompletableFuture<MessageLog.Messages> latest(ThreadId thread, int limit) {
            return api.get(
                    "/v1/threads/" + ApiClient.encode(thread) + "/messages?limit=" + limit, MessageLog.Messages.class);
        }
    }

    record InProcess(Engine engine) implements ThreadService {
        @Override
        public CompletableFuture<ThreadId> open(ThreadEditor.CreateRequest create) {
            return engine.loop()
                    .call(() -> engine.messaging().editor().open(null, create))
                    .thenApply(ThreadEditor.ThreadView::thread);
        }

        @Override
        public CompletableFuture<MessageLog.Messages> latest(ThreadId thread, int limit) {
            return engine.loop().call(() -> engine.messaging().log().messages(null, thread, null, null, limit));
        }
    }
}
