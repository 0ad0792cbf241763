package dev.muster.core.gateway;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.muster.core.model.SchemaName;
import dev.muster.core.model.ThreadId;
import dev.muster.core.nearby.LocationRequest;
import dev.muster.core.nearby.SharingRequest;
import dev.muster.core.threads.MessageRequest;
import java.util.List;

/** The records that describe the socket's frames, for the API's document. */
public final class FrameTypes {
    // These three are read as the requests that HTTP takes too.
    @JsonTypeName("sharing")
    @SchemaName("SharingFrame")
    private record Share(@JsonUnwrapped SharingRequest rules) {}

    @JsonTypeName("location")
    @SchemaName("LocationFrame")
    private record Locate(@JsonUnwrapped LocationRequest position) {}

    @JsonTypeName("send")
    @SchemaName("SendFrame")
    private record Send(ThreadId thread, @JsonUnwrapped MessageRequest message) {}

    public static final List<Class<?>> FROM_CLIENT = List.of(
            ClientFrame.Hello.class,
            ClientFrame.Heartbeat.class,
            ClientFrame.WatchUsers.class,
            Share.class,
            Locate.class,
            Send.class,
            ClientFrame.Open.class,
            ClientFrame.Join.class,
            ClientFrame.Leave.class,
            ClientFrame.Follow.class,
            ClientFrame.FreshToken.class);

    public static final List<Class<?>> FROM_NODE = List.of(ServerFrame.class.getPermittedSubclasses());

    private FrameTypes() {}
}
