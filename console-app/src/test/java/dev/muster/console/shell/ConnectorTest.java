package dev.muster.console.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.console.connect.Launcher;
import dev.muster.console.data.OpenDeployment;
import dev.muster.core.socket.NettyLoop;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ConnectorTest {
    @AutoClose
    private final NettyLoop loop = new NettyLoop("test");

    private final Connector connector = new Connector(loop);
    private final List<String> happened = new CopyOnWriteArrayList<>();

    @Test
    void deploymentThatOpensAfterItWasCancelledIsClosedOnceAndNeverShown() {
        CompletableFuture<Void> answered = new CompletableFuture<>();
        Launcher slow = new Launcher("Attaching", List.of(), none -> {
            answered.join();
            return new OpenDeployment(
                    OpenDeployment.Kind.ATTACHED, null, null, null, null, null, () -> happened.add("closed"));
        });
        connector.open(slow, Map.of(), step -> {}, opened -> happened.add("shown"), failure -> happened.add("failed"));
        Consumer<String> lateRead = connector.whileOpen(happened::add);
        lateRead.accept("read before");

        CompletableFuture<Void> stopped = connector.close();
        answered.complete(null);
        loop.on(stopped).join();
        lateRead.accept("read after");

        assertThat(happened).containsExactly("read before", "closed");
    }
}
