package dev.muster.console.connect;

import static java.time.Duration.ofHours;

import dev.muster.console.data.ClientAccess;
import dev.muster.console.data.OpenDeployment;
import dev.muster.core.auth.Role;
import dev.muster.core.auth.TokenSigner;
import dev.muster.core.cli.SettingFlags;
import dev.muster.core.cli.StoreFlags;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.local.NodeProcess;
import dev.muster.core.model.Author;
import dev.muster.core.model.Refusal;
import dev.muster.core.node.Attachment;
import dev.muster.core.node.Closer;
import dev.muster.core.node.Node;
import dev.muster.core.node.NodeOptions;
import dev.muster.core.node.Settings;
import dev.muster.core.sim.Demo;
import dev.muster.core.sim.DemoSize;
import dev.muster.core.sim.Lab;
import dev.muster.core.sim.SocketLoad;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Makes the launchers for the demo, a local node and a local cluster, from the command line and the environment. */
public record Launchers(StoreFlags stores, SettingFlags settings, Map<String, String> environment) {
    private static final Duration TOKEN_LIFETIME = ofHours(24);

    /** Returns a launcher for the demo, with as many users as this machine can carry. */
    public Launcher demo() {
        return demo(DemoSize::forThisMachine, true);
    }

    public Launcher demoWithPast(int users) {
        DemoSize size = DemoSize.chosen(users);
        return demo(() -> size, true);
    }

    /** Returns a launcher for a demo without the simulated week, which takes seconds of CPU at any size. */
    public Launcher demo(int users) {
        return demo(() -> DemoSize.chosen(users), false);
    }

    private Launcher demo(Supplier<DemoSize> size, boolean withPast) {
        Settings chosen =
                settings.load(Map.of("deployment.name", "demo", "presence.history", "7d", "nearby.heat-every", "5s"));
        return new Launcher("Starting three nodes and their simulated users", List.of(), none -> {
            Demo demo = Demo.start(size.get(), withPast, chosen);
            return new OpenDeployment(
                    OpenDeployment.Kind.DEMO,
                    demo.inspector(),
                    reason -> demo.operator(Author.here(reason)),
                    null,
                    demo.drills(),
                    null,
                    demo::close);
        });
    }

    /**
     * Returns a launcher for an embedded node. It uses the default ports if they are free, and otherwise any free
     * ports. The overview shows which.
     */
    public Launcher local() {
        return new Launcher("Starting a node", List.of(), none -> {
            Node node = startLocalNode();
            return new OpenDeployment(
                    OpenDeployment.Kind.LOCAL,
                    node.engine().inspector(),
                    reason -> node.engine().operator(Author.here(reason)),
                    clientAccess(node.socket(), node.api(), node.signer().orElseThrow()),
                    null,
                    null,
                    node::close);
        });
    }

    /** Only listening shows that a port is free: another process may take it just after a look. */
    private Node startLocalNode() {
        try {
            return startLocalNode(NodeOptions.PORT, NodeOptions.API_PORT);
        } catch (Refusal refused) {
            if (refused.code() != Refusal.Code.CONFLICT) {
                throw refused;
            }
            // A conflict that is not over a port, such as a folder in use, is refused again.
            return startLocalNode(0, 0);
        }
    }

    private Node startLocalNode(int port, int apiPort) {
        return Node.start(
                new NodeOptions("local", NodeOptions.LOOPBACK, port, apiPort, stores.options(), withHistory()));
    }

    public boolean canStartCluster() {
        return LocalRedis.isInstalled();
    }

    public Launcher cluster() {
        return cluster(SocketLoad.USERS);
    }

    public Launcher cluster(int users) {
        return new Launcher(
                "Starting six Redis servers and two nodes",
                List.of(),
                (none, launch) -> Closer.build(closer -> {
                    Lab lab = closer.add(Lab.start(
                            users,
                            step -> launch.begin(
                                    new Launch.Step(Lab.STEPS.indexOf(step) + 1, Lab.STEPS.size(), step))));
                    Attachment attachment = closer.add(Attachment.open(lab.stores(), Settings.defaults()));
                    NodeProcess first = lab.nodes().get(0);
                    return new OpenDeployment(
                            OpenDeployment.Kind.CLUSTER,
                            attachment.inspector(),
                            reason -> attachment.operator(Author.here(reason)),
                            clientAccess(first.socket(), first.api(), lab.signer()),
                            lab.drills(),
                            null,
                            closer::close);
                }),
                null);
    }

    public AttachLaunchers attach() {
        return new AttachLaunchers(stores, settings, environment);
    }

    /** A local node keeps sessions for a week, unless it is given another length, or 0s with {@code --set}. */
    private Settings withHistory() {
        Settings chosen = settings.load();
        return chosen.shared().sessionsKeptFor().isZero() ? settings.load(Map.of("presence.history", "7d")) : chosen;
    }

    private static ClientAccess clientAccess(URI socket, URI api, TokenSigner signer) {
        return new ClientAccess(
                socket,
                api,
                user -> signer.forUser(user, TOKEN_LIFETIME),
                () -> signer.forRole(Role.SERVICE, "console", TOKEN_LIFETIME));
    }
}
