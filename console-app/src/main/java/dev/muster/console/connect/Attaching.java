package dev.muster.console.connect;

import static java.util.Objects.requireNonNull;

import dev.muster.console.live.Link;
import dev.muster.console.live.TypedPath;
import dev.muster.core.cli.SettingFlags;
import dev.muster.core.cli.StoreFlags;
import dev.muster.core.loop.Futures;
import dev.muster.core.model.Author;
import dev.muster.core.model.Deployment;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.Unavailable;
import dev.muster.core.node.Attachment;
import dev.muster.core.node.Secrets;
import dev.muster.core.node.Settings;
import dev.muster.core.node.StoreOptions;
import dev.muster.core.ops.ServerCheck;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.remote.RemoteOps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The ways into a deployment that is not the console's own. */
public record Attaching(StoreFlags stores, SettingFlags settings, Map<String, String> environment) {
    public Way to(SavedProfile profile) {
        Link.Kind kind = profile.production() ? Link.Kind.PRODUCTION : Link.Kind.ATTACHED;
        return new Way(
                "Attaching to " + profile.name(),
                asks(profile),
                typed -> profile.url() == null
                        ? direct(kind, options(profile, typed), settings(profile))
                        : byUrl(
                                kind,
                                profile.url(),
                                requireNonNull(secrets(profile, typed).get(SavedProfile.TOKEN))),
                profile);
    }

    /** Nothing unless the command line names Redis. */
    public Optional<Way> byFlags() {
        StoreOptions options = stores.options();
        return Optional.ofNullable(options.redis())
                .map(named ->
                        new Way("Attaching", List.of(), none -> direct(Link.Kind.ATTACHED, options, settings.load())));
    }

    /** With the token in the environment, or else one that is asked for. */
    public Way byUrl(String url) {
        Way way = to(SavedProfile.byUrl(
                url,
                url,
                false,
                environment.containsKey(Secrets.ROLE_TOKEN)
                        ? new PasswordSource(PasswordSource.From.VARIABLE, Secrets.ROLE_TOKEN)
                        : null));
        return new Way(way.progress(), way.asks(), way.opener());
    }

    /** Blocks while it tries each Redis server, and then, if they all answer, the deployment. */
    public List<ServerCheck> check(SavedProfile profile, Map<String, String> typed) {
        List<ServerCheck> lines = new ArrayList<>(
                profile.redis() == null
                        ? List.of()
                        : Attachment.check(
                                profile.redis(), options(profile, typed).secrets(), settings(profile)));
        if (lines.stream().allMatch(line -> line.problem() == null)) {
            try (Link link = to(profile).open(typed)) {
                Deployment found = Futures.join(link.inspector().deployment()).stamp();
                lines.add(new ServerCheck(
                        "The deployment " + found.name(),
                        profile.lastLedElsewhereThan(found)
                                .map(last -> "This profile last led to another, " + last.label() + ".")
                                .orElse(null)));
            } catch (Refusal | Unavailable e) {
                lines.add(new ServerCheck("The deployment", Futures.message(e)));
            }
        }
        return lines;
    }

    private static Link direct(Link.Kind kind, StoreOptions options, Settings settings) {
        Attachment attachment = Attachment.open(options, settings);
        return new Link(
                kind,
                attachment.inspector(),
                reason -> attachment.operator(Author.here(reason)),
                null,
                null,
                null,
                attachment::close);
    }

    private static Link byUrl(Link.Kind kind, String url, String token) {
        ApiClient api = new ApiClient(url, token);
        RemoteOps node = new RemoteOps(api);
        try {
            Futures.join(node.inspector().deployment());
        } catch (Refusal refusal) {
            // A token that has expired is asked for again in the open console.
            if (refusal.code() != Refusal.Code.UNAUTHORIZED) {
                throw refusal;
            }
        }
        return new Link(kind, node.inspector(), node::operator, null, null, api::useToken, () -> {});
    }

    private static List<String> asks(SavedProfile profile) {
        return profile.secrets().entrySet().stream()
                .filter(entry -> entry.getValue().from() == PasswordSource.From.PROMPT)
                .map(Map.Entry::getKey)
                .toList();
    }

    private Map<String, String> secrets(SavedProfile profile, Map<String, String> typed) {
        Map<String, String> secrets = new HashMap<>(typed);
        profile.secrets().forEach((name, source) -> secrets.computeIfAbsent(name, missing -> source.read(environment)));
        return secrets;
    }

    private StoreOptions options(SavedProfile profile, Map<String, String> typed) {
        Map<String, String> secrets = secrets(profile, typed);
        return new StoreOptions(
                profile.data() == null ? null : TypedPath.of(profile.data()),
                profile.redis(),
                profile.cassandra(),
                new Secrets(
                        "",
                        secrets.getOrDefault(SavedProfile.REDIS, ""),
                        secrets.getOrDefault(SavedProfile.CASSANDRA, ""),
                        ""));
    }

    private Settings settings(SavedProfile profile) {
        Map<String, String> own = profile.ownSettings();
        return profile.settings() == null
                ? settings.load(own)
                : Settings.load(TypedPath.of(profile.settings()), environment, own);
    }
}
