package dev.muster.core.store.redis;

import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.output.GenericMapOutput;
import io.lettuce.core.protocol.CommandType;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/**
 * What a server says of itself in answer to {@code HELLO}, which every user may send. A field that it leaves out is
 * empty.
 */
record HelloReply(String version, String mode, String role) {
    static final HelloReply UNKNOWN = new HelloReply("", "", "");

    static CompletableFuture<HelloReply> of(StatefulRedisConnection<String, String> connection) {
        return connection
                .async()
                .dispatch(CommandType.HELLO, new GenericMapOutput<>(Utf8Codec.CODEC))
                .toCompletableFuture()
                .thenApply(fields -> {
                    UnaryOperator<String> field = name -> Objects.toString(fields.get(name), "");
                    return new HelloReply(field.apply("version"), field.apply("mode"), field.apply("role"));
                });
    }

    boolean isReplica() {
        return role.equals("replica");
    }
}
