package dev.muster.core.cli;

import static java.util.Objects.requireNonNull;

import dev.muster.core.auth.Role;
import dev.muster.core.imports.FriendImport;
import dev.muster.core.imports.LayoutHints;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.StoreError;
import dev.muster.core.model.Unavailable;
import dev.muster.core.model.UserId;
import dev.muster.core.node.Closer;
import dev.muster.core.node.DirectFriends;
import dev.muster.core.node.Settings;
import dev.muster.core.node.StoreOptions;
import dev.muster.core.remote.ApiClient;
import dev.muster.core.remote.RemoteFriends;
import dev.muster.core.text.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "import",
        description = "Import data from a file.",
        footer = "%nExample: muster import friends edges.csv",
        subcommands = ImportCommand.Friends.class)
final class ImportCommand {
    @Command(
            name = "friends",
            description =
                    "Import friendships from a file with two user ids on each row. If any row is bad, or the file can be read in more than one way, nothing is imported. It is safe to repeat.",
            footer =
                    "%nExamples:%n  muster import friends edges.csv --dry-run%n  muster import friends requests.csv.gz --where status=accepted%n  muster import friends export.tsv --columns member,buddy --url 127.0.0.1:7401")
    static final class Friends implements Callable<Integer> {
        private static final Map<String, Character> SEPARATORS =
                Map.of("comma", ',', "semicolon", ';', "tab", '\t', "\\t", '\t', "space", ' ', "pipe", '|');

        /** What {@code --dry-run --json} prints. */
        record DryRun(long friendships, long users, long skipped, List<List<UserId>> firstPairs) {}

        @Spec
        private @Nullable CommandSpec command;

        @Parameters(paramLabel = "FILE", description = "Text with two ids on each row. It may be a .gz file.")
        private Path file = Path.of("");

        @Option(
                names = "--separator",
                paramLabel = "NAME",
                description =
                        "What separates the columns: comma, semicolon, tab, space, pipe, or one character. Default: detected.")
        private @Nullable String separator;

        @Option(
                names = "--header",
                negatable = true,
                description = "Whether the first row holds column names. Default: detected.")
        private @Nullable Boolean header;

        @Option(
                names = "--columns",
                paramLabel = "COLUMN",
                split = ",",
                description = "The two columns that hold the ids, by name or by number (the first is 1).")
        private List<String> columns = new ArrayList<>();

        @Option(names = "--skip", paramLabel = "N", description = "How many lines to skip before the table.")
        private int skip;

        @Option(
                names = "--where",
                paramLabel = "COLUMN=VALUE",
                description =
                        "Take only the rows that have this value. Repeat it for another column, or to allow another value.")
        private List<String> where = new ArrayList<>();

        @Option(names = "--all-rows", description = "Take every row, whatever its other columns say.")
        private boolean allRows;

        @Option(
                names = "--literal-ids",
                description = "Take ids that look like an export's mistakes, such as NULL or 101.0, as they are.")
        private boolean literalIds;

        @Option(
                names = "--dry-run",
                description = "Check the file, show its layout and first pairs, and store nothing.")
        private boolean dryRun;

        @Option(
                names = "--url",
                paramLabel = "URL",
                description =
                        "Call this node's API, with a service token in MUSTER_TOKEN. Not needed for a node on the data folder.")
        private @Nullable String url;

        @Option(names = "--json", description = "Print the result as JSON.")
        private boolean json;

        @Mixin
        private final StoreFlags stores = new StoreFlags();

        @Mixin
        private final SettingFlags settings = new SettingFlags();

        @Override
        public Integer call() {
            stores.checkNotGivenWith(url);
            CommandLine commandLine = requireNonNull(command).commandLine();
            Settings loaded = settings.load();
            FriendImport friendImport = new FriendImport(
                    file,
                    new LayoutHints(separator(), header, columns, skip, where, allRows, literalIds),
                    loaded.maxFriends(),
                    new ImportProgress(
                            dryRun && !json ? commandLine.getOut() : commandLine.getErr(),
                            commandLine.getErr(),
                            ImportProgress.onTerminal()));
            if (dryRun) {
                commandLine.getOut().println(preview(friendImport.expected(), friendImport.firstPairs()));
                return Exit.DONE;
            }
            try (Closer parts = new Closer()) {
                FriendImport.Result result = friendImport.into(target(loaded, commandLine.getErr()::println, parts));
                commandLine.getOut().println(json ? Json.write(result) : summary("Imported", "Skipped", result));
                return Exit.DONE;
            } catch (Unavailable e) {
                throw new Unavailable(
                        e.getMessage() + " Some friendships may have been imported. Run it again to finish.", e);
            } catch (StoreError e) {
                throw new StoreError(e.getMessage() + " Some friendships may have been imported.", e);
            }
        }

        private FriendImport.Target target(Settings loaded, Consumer<String> progress, Closer parts) {
            if (url != null) {
                return new RemoteFriends(new ApiClient(url, Muster.roleToken(requireNonNull(command))));
            }
            StoreOptions options = stores.options();
            return FolderNode.connect(options, Role.SERVICE, progress)
                    .<FriendImport.Target>map(RemoteFriends::new)
                    .orElseGet(() -> new DirectFriends(options, loaded, parts));
        }

        private @Nullable Character separator() {
            if (separator == null) {
                return null;
            } else if (separator.matches("[^\"#\\r\\n]") && separator.length() == 1) {
                return separator.charAt(0);
            }
            return Optional.ofNullable(
                            SEPARATORS.get(separator.toLowerCase(Locale.ROOT).replaceFirst("s$", "")))
                    .orElseThrow(() ->
                            Refusal.badInput("--separator is comma, semicolon, tab, space, pipe, or one character."));
        }

        private String preview(FriendImport.Result expected, List<List<UserId>> pairs) {
            if (json) {
                return Json.write(new DryRun(expected.friendships(), expected.users(), expected.skipped(), pairs));
            }
            return pairs.stream()
                            .map(pair -> "  " + Json.write(pair.get(0)) + " and " + Json.write(pair.get(1)) + "\n")
                            .collect(Collectors.joining("", "The first pairs:\n", ""))
                    + summary("Would import", "Would skip", expected) + " Nothing was stored.";
        }

        private static String summary(String imported, String skipped, FriendImport.Result result) {
            return imported + " " + result.friendships() + " friendships among " + result.users() + " users."
                    + (result.skipped() == 0
                            ? ""
                            : " " + skipped + " " + result.skipped()
                                    + " that pair a user with themselves, or with one who was erased.");
        }
    }
}
