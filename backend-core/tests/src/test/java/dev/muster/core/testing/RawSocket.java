package dev.muster.core.testing;

import static dev.muster.core.testing.RawSocket.FINAL;
import static dev.muster.core.testing.RawSocket.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.text.Json;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A connection that writes arbitrary bytes, for testing input that no proper client would send. */
public final class RawSocket implements AutoCloseable {
    public static final int CONTINUATION = 0;
    public static final int TEXT = 1;
    public static final int BINARY = 2;
    public static final int CLOSE = 8;
    public static final int PING = 9;
    public static final int PONG = 10;
    public static final int FINAL = 0x80;

    private final Socket socket = new Socket();
    private final DataInputStream in;

    /**
     * Opens a plain TCP connection. Its receive window is small, so the node soon notices a client that stops reading.
     */
    public RawSocket(URI address) throws IOException {
        socket.setReceiveBufferSize(4096);
        socket.setSoTimeout(45_000);
        socket.connect(new InetSocketAddress(address.getHost(), address.getPort()));
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), 512));
    }

    public static RawSocket upgraded(URI address) throws IOException {
        RawSocket raw = new RawSocket(address).write("""
                GET /v1/socket HTTP/1.1\r
                Host: test\r
                Upgrade: websocket\r
                Connection: Upgrade\r
                Sec-WebSocket-Version: 13\r
                Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r
                \r
                """);
        assertThat(raw.readHead()).startsWith("HTTP/1.1 101");
        return raw;
    }

    public static RawSocket welcomed(URI address, String user) throws IOException {
        RawSocket raw = upgraded(address)
                .text(Client.json("{'type':'hello','token':%s,'device':'raw'}", TestDeployment.token(user)));
        assertThat(raw.read(TEXT)).asString(UTF_8).contains("welcome");
        return raw;
    }

    /** Returns a heartbeat frame of exactly this size, padded in its id. */
    public static String heartbeatOf(int bytes) {
        String empty = Client.json("{'type':'heartbeat','id':''}");
        return empty.replace("\"\"", "\"" + "x".repeat(bytes - empty.length()) + "\"");
    }

    public RawSocket write(String text) throws IOException {
        return write(text.getBytes(UTF_8));
    }

    public RawSocket write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
        return this;
    }

    public RawSocket text(String text) throws IOException {
        return frame(FINAL | TEXT, text.getBytes(UTF_8));
    }

    /** Writes a frame with a mask of zeros, which leaves the payload unchanged. */
    public RawSocket frame(int firstByte, byte[] payload) throws IOException {
        ByteBuffer frame = ByteBuffer.allocate(payload.length + 14).put((byte) firstByte);
        if (payload.length < 126) {
            frame.put((byte) (0x80 | payload.length));
        } else if (payload.length <= 0xFFFF) {
            frame.put((byte) 0xFE).putShort((short) payload.length);
        } else {
            frame.put((byte) 0xFF).putLong(payload.length);
        }
        frame.putInt(0).put(payload);
        return write(Arrays.copyOf(frame.array(), frame.position()));
    }

    /** Returns the payload of the next frame with this opcode. */
    public byte[] read(int opcode) throws IOException {
        while (true) {
            int kind = in.readUnsignedByte() & 0x0F;
            int length = in.readUnsignedByte();
            byte[] payload = in.readNBytes(
                    length == 126 ? in.readUnsignedShort() : length == 127 ? (int) in.readLong() : length);
            if (kind == opcode) {
                return payload;
            }
        }
    }

    public JsonNode answer() throws IOException {
        return Json.read(read(TEXT), JsonNode.class);
    }

    /** Waits for the node's close frame, and returns its code and reason. */
    public String readClose() throws IOException {
        byte[] payload = read(CLOSE);
        return ByteBuffer.wrap(payload).getShort() + " " + new String(payload, 2, payload.length - 2, UTF_8);
    }

    /** Returns the status line and headers of an HTTP response. */
    public String readHead() throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            head.append((char) in.readUnsignedByte());
        }
        return head.toString();
    }

    /** Reads until the node hangs up. */
    public String readToTheEnd() throws IOException {
        return new String(in.readAllBytes(), UTF_8);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
