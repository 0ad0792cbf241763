package dev.muster.core.cli;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.muster.core.auth.Role;
import dev.muster.core.auth.Secret;
import dev.muster.core.auth.TokenSigner;
import dev.muster.core.local.Polling;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Author;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import dev.muster.core.node.AddressFile;
import dev.muster.core.node.DataFolder;
import dev.muster.core.node.NodeAddress;
import dev.muster.core.node.Secrets;
import dev.muster.core.node.StoreOptions;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.remote.RemoteOps;
import dev.muster.core.text.Durations;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A node that is running on a command's data folder. The command cannot open that node's stores, so it calls the node's
 * API, with a token that it signs in the name of the person who ran it.
 */
final class FolderNode {
    private static final Duration START_TIMEOUT = ofSeconds(30);
    private static final Duration TOKEN_LIFE = ofMinutes(5);
    private static final Duration CONNECT_TIMEOUT = ofSeconds(5);

    private final DataFolder folder;
    private final AddressFile file;
    private final NodeAddress address;

    private FolderNode(DataFolder folder, AddressFile file, NodeAddress address) {
        this.folder = folder;
        this.file = file;
        this.address = address;
    }

    /**
     * Returns a client of the node on the data folder. It waits for a node
     * that is starting. Returns nothing if Redis was named, or if no running node has left its address there.
     */
    static Optional<ApiClient> connect(StoreOptions stores, Role role, Consumer<String> progress) {
        if (stores.redis() != null) {
            return Optional.empty();
        }
        DataFolder folder = stores.folder();
        if (isStarting(folder)) {
            progress.accept("Waiting for the node on " + folder.path() + " to start.");
            if (!Polling.until(START_TIMEOUT, () -> !isStarting(folder))) {
                throw new Unavailable("The node on " + folder.path() + " is still starting after "
                        + Durations.words(START_TIMEOUT) + ". Check its log, and try again.");
            }
        }
        List<FolderNode> ready = AddressFile.ofRunningNodes(folder).stream()
                .flatMap(file -> file.read().map(address -> new FolderNode(folder, file, address)).stream())
                .toList();
        return ready.stream()
                .filter(node -> node.address.isOnThisNetwork())
                .findFirst()
                .or(() -> ready.stream().findFirst())
                .map(node -> node.client(stores.secrets(), role));
    }

    /** Returns true if the folder has a running node, but none that is ready. */
    private static boolean isStarting(DataFolder folder) {
        List<AddressFile> running = AddressFile.ofRunningNodes(folder);
        return !running.isEmpty()
                && running.stream().allMatch(file -> file.read().isEmpty());
    }

    private ApiClient client(Secrets secrets, Role role) {
        if (!address.isOnThisNetwork()) {
            throw cannotCall("it is in another container or on another machine. Run this command there", role);
        }
        TokenSigner signer = address.signer(secret(secrets, role));
        String person = Author.here("").name();
        // Each request gets a new token, since a sweep or an import may outlast one. None is sent once the node has
        // stopped, because another program may have taken its port, and none goes through a proxy.
        Supplier<String> token = () -> {
            if (!file.isNodeRunning()) {
                throw new Unavailable("The node on " + folder.path() + " has stopped.");
            }
            return signer.forRole(role, person, TOKEN_LIFE);
        };
        HttpClient.Builder http =
                HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).connectTimeout(CONNECT_TIMEOUT);
        if (address.certificate() != null) {
            http.sslContext(PinnedCertificate.context(address));
        }
        ApiClient api = new ApiClient(address.api(), token, http.build());
        checkAccepted(api, role);
        return api;
    }

    /** Takes the secret from where the node took it. The other place may hold an old secret, or another deployment's. */
    private Secret secret(Secrets given, Role role) {
        if (address.secretInFolder()) {
            return folder.secret(Secrets.NONE)
                    .orElseThrow(() -> cannotCall("its secret is no longer in the folder. Restore that file", role));
        } else if (given.tokenSecret().isEmpty()) {
            throw cannotCall("it was started with MUSTER_SECRET. Give this command the same MUSTER_SECRET", role);
        }
        return new Secret(given.tokenSecret());
    }

    /** The node's own refusal would speak of a token, which the person never gave. */
    private void checkAccepted(ApiClient api, Role role) {
        try {
            Futures.join(new RemoteOps(api).inspector().deployment());
        } catch (Refusal refusal) {
            if (refusal.code() == Refusal.Code.UNAUTHORIZED) {
                throw cannotCall(
                        address.secretInFolder()
                                ? "the folder's secret has changed since it started. Restart the node"
                                : "it was started with a different MUSTER_SECRET. Give this command the same one",
                        role);
            }
            // A service token is forbidden to read this endpoint, which shows just as well that it was accepted.
            if (refusal.code() != Refusal.Code.FORBIDDEN) {
                throw refusal;
            }
        }
    }

    private Refusal cannotCall(String reasonAndAdvice, Role role) {
        return new Refusal(
                Refusal.Code.CONFLICT,
                "A node is running on " + folder.path() + ", but " + reasonAndAdvice
                        + ", or reach the node with --url and a token of the " + role.word()
                        + " role in MUSTER_TOKEN.");
    }
}
