package dev.muster.console.connect;

import static java.time.Duration.ofHours;

import dev.muster.console.live.Doorway;
import dev.muster.console.live.Link;
import dev.muster.core.cli.SettingFlags;
import dev.muster.core.cli.StoreFlags;
import dev.muster.core.model.Futures;
import dev.muster.core.node.Attachment;
import dev.muster.core.node.Closer;
import dev.muster.core.node.Node;
import dev.muster.core.node.NodeOptions;
import dev.muster.core.node.Secrets;
import dev.muster.core.node.Settings;
import dev.muster.core.node.StoreOptions;
import dev.muster.core.people.Mint;
import dev.muster.core.people.Role;
import dev.muster.core.sim.Demo;
import dev.muster.core.sim.Lab;
import dev.muster.core.sim.LocalRedis;
import dev.muster.core.sim.Ports;
import dev.muster.core.sim.Simulation;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The ways in that this command line and environment give. */
public record Ways(StoreFlags stores, SettingFlags settings, Map<String, String> environment) {
    private static final Duration TOKEN_LIFE = ofHours(24);

    public Way demo() {
        return demo(Demo.USERS);
    }

    public Way demo(int users) {
        Settings chosen = settings.load(Map.of("deployment.name", "demo"));
        return new Way(
                "Starting three nodes and " + String.format(Locale.US, "%,d", users) + " users", List.of(), none -> {
                    Demo demo = Demo.start(users, chosen);
                    return new Link(Link.Kind.DEMO, demo.inspector(), demo::operator, null, demo::close);
                });
    }

    /** The usual ports if they are free, and otherwise any. The console shows which. */
    public Way local() {
        return new Way("Starting a node", List.of(), none -> {
            boolean usual = Ports.isFree(NodeOptions.PORT) && Ports.isFree(NodeOptions.API_PORT);
            Node node = Node.start(new NodeOptions(
                    "local",
                    NodeOptions.LOOPBACK,
                    usual ? NodeOptions.PORT : 0,
                    usual ? NodeOptions.API_PORT : 0,
                    stores.options(),
                    settings.load()));
            return new Link(
                    Link.Kind.LOCAL,
                    node.engine().inspector(),
                    node.engine()::operator,
                    doorway(node.socket(), node.api(), node.mint().orElseThrow()),
                    node::close);
        });
    }

    public boolean canStartCluster() {
        return LocalRedis.isInstalled();
    }

    public Way cluster() {
        return new Way(
                "Starting six Redis servers and two nodes",
                List.of(),
                none -> Closer.build(parts -> {
                    Lab lab = parts.add(Lab.start(Simulation.USERS));
                    Attachment attachment = parts.add(Attachment.open(lab.stores(), Settings.defaults()));
                    Lab.Running first = lab.nodes().get(0);
                    return new Link(
                            Link.Kind.CLUSTER,
                            attachment.inspector(),
                            attachment::operator,
                            doorway(first.socket(), first.api(), lab.mint()),
                            parts::close);
                }));
    }

    public Way attach(SavedProfile profile) {
        List<String> asks = profile.passwords().entrySet().stream()
                .filter(entry -> entry.getValue().from() == PasswordSource.From.PROMPT)
                .map(Map.Entry::getKey)
                .toList();
        return new Way("Attaching to " + profile.name(), asks, typed -> {
            Map<String, String> passwords = new HashMap<>(typed);
            profile.passwords()
                    .forEach((store, source) -> passwords.computeIfAbsent(store, missing -> source.read(environment)));
            Secrets secrets = new Secrets(
                    "",
                    passwords.getOrDefault(SavedProfile.REDIS, ""),
                    passwords.getOrDefault(SavedProfile.CASSANDRA, ""));
            return attached(
                    profile.production() ? Link.Kind.PRODUCTION : Link.Kind.ATTACHED,
                    new StoreOptions(path(profile.data()), profile.redis(), profile.cassandra(), secrets),
                    profile.settings() == null
                            ? settings.load()
                            : Settings.load(path(profile.settings()), environment, Map.of()));
        });
    }

    /** Nothing unless the command line names Redis. */
    public Optional<Way> attachByFlags() {
        StoreOptions options = stores.options();
        return Optional.ofNullable(options.redis())
                .map(named -> new Way(
                        "Attaching", List.of(), none -> attached(Link.Kind.ATTACHED, options, settings.load())));
    }

    private static Link attached(Link.Kind kind, StoreOptions options, Settings settings) {
        return Closer.build(parts -> {
            Attachment attachment = parts.add(Attachment.open(options, settings));
            Futures.join(attachment.inspector().deployment());
            return new Link(kind, attachment.inspector(), attachment::operator, null, parts::close);
        });
    }

    private static Doorway doorway(URI socket, URI api, Mint mint) {
        return new Doorway(
                socket,
                api,
                user -> mint.forUser(user, TOKEN_LIFE),
                () -> mint.forRole(Role.SERVICE, "console", TOKEN_LIFE));
    }

    private static @Nullable Path path(@Nullable String text) {
        return text == null ? null : PasswordSource.path(text);
    }
}
