package dev.muster.core.cli;

import dev.muster.core.loop.Futures;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.UserMatches;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.Operator;
import dev.muster.core.ops.UserQueries;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "find",
        description = "Find users and riders by the start of their id, or of a word of their name.",
        footer = "%nExamples:%n  muster find ada%n  muster find \"ada k\" --limit 100 --json")
final class FindCommand extends OperatorCommand {
    @Parameters(paramLabel = "TEXT", description = "In any letter case. Put -- before text that starts with a dash.")
    private String text = "";

    @Option(names = "--limit", paramLabel = "N", description = "The most to list. Default: ${DEFAULT-VALUE}.")
    private int limit = UserQueries.USUAL_PAGE;

    @Override
    int run(Inspector inspector, Operator operator) {
        if (limit < 1 || limit > UserQueries.LONGEST_PAGE) {
            throw Refusal.badInput("--limit must be from 1 to " + UserQueries.LONGEST_PAGE + ".");
        }
        UserMatches found = Futures.join(inspector.users().search(text, limit));
        print(found, () -> table(found));
        if (found.more()) {
            progress("There are more. Type more of the text, or raise --limit.");
        }
        if (found.indexing()) {
            progress("A node has yet to finish indexing the users who were stored earlier, so some may be missing.");
        }
        return Exit.DONE;
    }

    private static String table(UserMatches found) {
        TextTable table = new TextTable("USER", "NAME");
        found.matches().forEach(match -> table.add(match.user(), TextTable.printable(match.name())));
        return found.matches().isEmpty()
                ? "No user or rider matches."
                : table.toString().stripLeading();
    }
}
