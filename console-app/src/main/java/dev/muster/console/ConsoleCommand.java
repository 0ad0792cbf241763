package dev.muster.console;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.console.connect.Launcher;
import dev.muster.console.connect.Launchers;
import dev.muster.console.connect.ProfileStore;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.screen.ViewLink;
import dev.muster.console.shell.StartupOptions;
import dev.muster.core.cli.Exit;
import dev.muster.core.cli.Muster;
import dev.muster.core.cli.SettingFlags;
import dev.muster.core.cli.StopSignal;
import dev.muster.core.cli.StoreFlags;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserId;
import dev.muster.core.node.Secrets;
import dev.muster.styles.Theme;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "console",
        description = "Open the desktop console. This is the default command. With --redis it attaches, read-only.",
        footer =
                "%nExamples:%n  muster console --demo%n  muster console --redis redis-1:6379 --user ada%n  muster console muster://eu-1/users/15m/ada")
final class ConsoleCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec command;

    @Parameters(
            arity = "0..1",
            paramLabel = "LINK",
            description =
                    "A link that the console copied. It attaches with the profile that last led to that deployment.")
    private @Nullable String link;

    @Option(names = "--demo", description = "Start the demo. With no display it runs in the terminal.")
    private boolean demo;

    @Option(
            names = "--users",
            paramLabel = "N",
            description = "How many users the demo simulates. Default: as many as this machine can carry.")
    private @Nullable Integer users;

    @Option(names = "--local", description = "Run locally: start an embedded node that clients can connect to.")
    private boolean local;

    @Option(names = "--profile", paramLabel = "NAME", description = "Attach with a saved profile.")
    private @Nullable String profile;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "Attach through a node's API, with a role token in MUSTER_TOKEN.")
    private @Nullable String url;

    @Option(
            names = "--screen",
            paramLabel = "NAME",
            description =
                    "overview, shards, map, leases, fanout, users, nodes, sweeps, riders, timeline, incidents, top or drills.")
    private @Nullable ScreenName screen;

    @Option(names = "--user", paramLabel = "ID", description = "Look this user up.")
    private @Nullable String user;

    @Option(names = "--theme", paramLabel = "THEME", description = "dark or light. Default: dark.")
    private Theme theme = Theme.DARK;

    @Mixin
    private final StoreFlags stores = new StoreFlags();

    @Mixin
    private final SettingFlags settings = new SettingFlags();

    @Override
    public Integer call() {
        CommandSpec spec = requireNonNull(command);
        Map<String, String> environment = withSecretsRead(Muster.environment(spec));
        Launchers launchers = new Launchers(stores, settings, environment);
        ProfileStore profiles = ProfileStore.standard();
        ViewLink view = link == null ? null : ViewLink.parse(link);
        if (view != null && (screen != null || user != null)) {
            throw Refusal.badInput("A link says what to show, so give it without --screen and --user.");
        }
        Launcher chosen = chosenLauncher(launchers, profiles);
        StartupOptions startup = new StartupOptions(
                chosen == null && view != null
                        ? profiles.leadingTo(view.deployment())
                                .map(launchers.attach()::forProfile)
                                .orElse(null)
                        : chosen,
                requireNonNullElse(screen, user == null ? ScreenName.OVERVIEW : ScreenName.USERS),
                user == null ? null : new UserId(user),
                view,
                theme);
        if (Desktop.start(environment)) {
            Desktop.run(launchers, profiles, startup, new StopSignal().asked());
        } else if (demo) {
            spec.commandLine()
                    .getErr()
                    .println("There is no display, so the demo runs in this terminal. Ctrl+C stops it.");
            TerminalDemo.run(
                    requireNonNull(chosen),
                    spec.commandLine().getOut(),
                    spec.commandLine().getErr(),
                    new StopSignal());
        } else {
            throw new Refusal(
                    Refusal.Code.CONFLICT,
                    "There is no display to open the console on. muster --demo runs in a terminal, and muster --help lists the other commands.");
        }
        return Exit.DONE;
    }

    /**
     * Returns the environment with each secret that is given as a file read into its variable, because profiles refer
     * to secrets by variable. Only the secrets that this command may need are read.
     */
    private Map<String, String> withSecretsRead(Map<String, String> environment) {
        Map<String, String> withSecrets = new HashMap<>(environment);
        List<String> needed = demo ? List.of() : url == null ? Secrets.VARIABLES : List.of(Secrets.ROLE_TOKEN);
        for (String variable : needed) {
            String secret = Secrets.read(environment, variable);
            if (!secret.isEmpty()) {
                withSecrets.put(variable, secret);
                withSecrets.remove(variable + Secrets.FILE);
            }
        }
        return withSecrets;
    }

    private @Nullable Launcher chosenLauncher(Launchers launchers, ProfileStore profiles) {
        List<Launcher> chosen = new ArrayList<>();
        if (demo) {
            chosen.add(users == null ? launchers.demo() : launchers.demoWithPast(users));
        } else if (users != null) {
            throw Refusal.badInput("--users sets the size of the demo, so give it with --demo.");
        }
        if (local) {
            chosen.add(launchers.local());
        }
        if (profile != null) {
            chosen.add(launchers.attach().forProfile(profiles.named(profile)));
        }
        if (url != null) {
            chosen.add(launchers.attach().forUrl(url));
        }
        if (!chosen.isEmpty()) {
            stores.ignoreServersInEnvironment();
        }
        if (chosen.isEmpty() || stores.areGiven()) {
            launchers.attach().forFlags().ifPresent(chosen::add);
        }
        // The user may still choose "Run locally" on the start screen, and that node must not use servers from the
        // environment.
        stores.ignoreServersInEnvironment();
        if (chosen.size() > 1) {
            throw Refusal.badInput("Give only one of --demo, --local, --profile, --url and --redis.");
        }
        return chosen.isEmpty() ? null : chosen.get(0);
    }
}
