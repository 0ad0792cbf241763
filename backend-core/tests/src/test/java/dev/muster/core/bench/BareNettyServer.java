package dev.muster.core.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.nimbusds.jwt.SignedJWT;
import dev.muster.core.text.Json;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolHandler;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.text.ParseException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The benchmark's baseline: a minimal Netty WebSocket server that only acknowledges each frame and forwards changes. It parses no heartbeat.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails shows as a missing answer.
public final class BareNettyServer extends SimpleChannelInboundHandler<TextWebSocketFrame> {
    private static final Map<String, Set<Channel>> WATCHERS = new HashMap<>();

    private String user = "";
    private List<String> watched = List.of();

    /** Runs one thread, on the same Netty transport as a node. */
    public static void main(String... none) {
        Channel listener = new ServerBootstrap()
                .group(new MultiThreadIoEventLoopGroup(
                        1, Epoll.isAvailable() ? EpollIoHandler.newFactory() : NioIoHandler.newFactory()))
                .channel(Epoll.isAvailable() ? EpollServerSocketChannel.class : NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline()
                                .addLast(
                                        new HttpServerCodec(),
                                        new HttpObjectAggregator(0),
                                        new WebSocketServerProtocolHandler("/"),
                                        new BareNettyServer());
                    }
                })
                .bind(InetAddress.getLoopbackAddress(), 0)
                .syncUninterruptibly()
                .channel();
        System.out.println("ready: " + ((InetSocketAddress) listener.localAddress()).getPort());
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, TextWebSocketFrame frame) throws ParseException {
        String text = frame.text();
        if (!text.contains("\"heartbeat\"")) {
            JsonNode fields = Json.read(text, JsonNode.class);
            user = fields.has("token")
                    ? SignedJWT.parse(fields.get("token").asText())
                            .getJWTClaimsSet()
                            .getSubject()
                    : user;
            watched = fields.path("users").valueStream().map(JsonNode::asText).toList();
            watched.forEach(other ->
                    WATCHERS.computeIfAbsent(other, none -> new HashSet<>()).add(context.channel()));
        } else if (text.contains("state")) {
            String change = "{\"type\":\"presence\",\"users\":[{\"user\":\"" + user + "\","
                    + text.substring(text.indexOf("\"state")) + "]}";
            WATCHERS.getOrDefault(user, Set.of())
                    .forEach(watcher -> watcher.writeAndFlush(new TextWebSocketFrame(change)));
        }
        context.writeAndFlush(new TextWebSocketFrame("{\"type\":\"ok\"}"));
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        watched.forEach(other -> WATCHERS.get(other).remove(context.channel()));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        context.close();
    }
}
