package dev.muster.core.cli;

import static java.time.Duration.ofHours;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.core.auth.Role;
import dev.muster.core.auth.TokenSigner;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.RoomName;
import dev.muster.core.model.UserId;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "token",
        description = "Print a token, signed with MUSTER_SECRET or the data folder's secret.",
        footer = "%nExamples:%n  muster token --user ada --ttl 8h%n  muster token --role operator")
final class TokenCommand implements Callable<Integer> {
    enum Scope {
        TRACK
    }

    @Spec
    private @Nullable CommandSpec command;

    @Option(names = "--user", paramLabel = "ID", description = "Make a token for this user.")
    private @Nullable String user;

    @Option(
            names = "--scope",
            paramLabel = "track",
            description = "Limit a user's token to the endpoints that take tracking apps' pings.")
    private @Nullable Scope scope;

    @Option(
            names = "--rooms",
            paramLabel = "NAMES",
            split = ",",
            description = "Let the user join these rooms. A name that ends in * allows every room that starts so.")
    private List<String> rooms = List.of();

    @Option(names = "--follow", paramLabel = "IDS", split = ",", description = "Let the user follow these riders.")
    private List<String> follow = List.of();

    @Option(
            names = "--role",
            paramLabel = "ROLE",
            description = "Make a token for a role: service, support or operator.")
    private @Nullable Role role;

    @Option(
            names = "--name",
            paramLabel = "WHO",
            description = "The name that the audit log shows for a role's token. Default: your login name.")
    private @Nullable String name;

    @Option(names = "--ttl", paramLabel = "TIME", description = "How long the token is valid. Default: 1h.")
    private Duration ttl = ofHours(1);

    @Mixin
    private final StoreFlags stores = new StoreFlags();

    @Mixin
    private final SettingFlags settings = new SettingFlags();

    @Override
    public Integer call() {
        requireNonNull(command).commandLine().getOut().println(token());
        return Exit.DONE;
    }

    private String token() {
        boolean plain = rooms.isEmpty() && follow.isEmpty();
        if (user != null && role == null && name == null && (scope == null || plain)) {
            UserId id = new UserId(user);
            TokenSigner signer = stores.signer(settings.load());
            return scope == null
                    ? signer.forUser(
                            id,
                            ttl,
                            rooms.stream()
                                    .map(room -> new RoomName(room.strip()).value())
                                    .toList(),
                            follow.stream()
                                    .map(rider -> new UserId(rider.strip()))
                                    .toList())
                    : signer.forTracker(id, ttl);
        } else if (role != null && user == null && scope == null && plain) {
            return stores.signer(settings.load())
                    .forRole(role, requireNonNullElse(name, System.getProperty("user.name")), ttl);
        }
        throw Refusal.badInput(
                "Give either --user ID [--rooms NAMES --follow IDS | --scope track] or --role ROLE [--name WHO].");
    }
}
