package dev.muster.core.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.OutOfMemory;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http.websocketx.Utf8FrameValidator;
import io.netty.handler.codec.http.websocketx.WebSocketDecoderConfig;
import io.netty.handler.codec.http.websocketx.WebSocketFrameAggregator;
import io.netty.handler.codec.http.websocketx.WebSocketFrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketHandshakeException;
import io.netty.handler.codec.http.websocketx.WebSocketServerHandshaker13;

/** Turns an HTTP request for the socket's path into a WebSocket, and turns anything else away. */
@SuppressWarnings("FutureReturnValueIgnored") // A write or close that fails ends in channelInactive.
final class UpgradeHandler extends SimpleChannelInboundHandler<FullHttpRequest> {
    private final ListenerState listener;
    private Loop.Timer deadline = Loop.Timer.NONE;

    UpgradeHandler(ListenerState listener) {
        this.listener = listener;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        deadline = listener.loop.schedule(listener.gateway.limits().hello(), context.channel()::close);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        deadline.cancel();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
        if (request.decoderResult().isFailure()
                || !new QueryStringDecoder(request.uri()).rawPath().equals(SocketServer.PATH)) {
            refuse(
                    context,
                    HttpResponseStatus.NOT_FOUND,
                    "This port serves only the WebSocket at " + SocketServer.PATH + ".");
            return;
        }
        WebSocketDecoderConfig config = WebSocketDecoderConfig.newBuilder()
                .maxFramePayloadLength(listener.limits.frame())
                .closeOnProtocolViolation(false)
                .build();
        Channel channel = context.channel();
        try {
            if (!"13".equals(request.headers().get(HttpHeaderNames.SEC_WEBSOCKET_VERSION))) {
                throw new WebSocketHandshakeException("This is a WebSocket, of version 13.");
            }
            new WebSocketServerHandshaker13(SocketServer.PATH, null, config).handshake(channel, request);
        } catch (WebSocketHandshakeException e) {
            refuse(context, HttpResponseStatus.BAD_REQUEST, Futures.message(e));
            return;
        }
        ChannelPipeline pipeline = channel.pipeline();
        NettyTransport transport = new NettyTransport(channel, listener);
        InboundBudget inbound = new InboundBudget(listener, transport);
        pipeline.addBefore(pipeline.context(WebSocketFrameDecoder.class).name(), null, inbound);
        pipeline.addLast(
                new Utf8FrameValidator(false),
                new WebSocketFrameAggregator(listener.limits.frame()),
                new FrameHandler(listener, transport, inbound));
        pipeline.remove(this);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        OutOfMemory.check(failure);
        context.close();
    }

    private static void refuse(ChannelHandlerContext context, HttpResponseStatus status, String why) {
        FullHttpResponse response =
                new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.copiedBuffer(why + "\n", UTF_8));
        response.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, "text/plain; charset=utf-8")
                .set(HttpHeaderNames.SEC_WEBSOCKET_VERSION, "13");
        HttpUtil.setContentLength(response, response.content().readableBytes());
        context.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
    }
}
