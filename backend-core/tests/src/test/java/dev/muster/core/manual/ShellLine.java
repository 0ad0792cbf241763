package dev.muster.core.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One line of the little shell syntax that the manual uses. Any other syntax, such as a pipe, fails the test.
 *
 * @param variables the assignments before the program's name
 * @param words the program and its arguments, unquoted
 * @param outputFile the file after {@code >}, or null
 */
record ShellLine(Map<String, String> variables, List<String> words, String outputFile) {
    private static final Pattern SUBSTITUTION = Pattern.compile("[$<]\\(([^()]*)\\)");
    private static final Pattern QUOTED = Pattern.compile("'([^']*)'|\"([^\"$`]*)\"");
    private static final Pattern WORD =
            Pattern.compile("\\G\\s*(#.*|>|(?:'[^']*'|\"[^\"$`]*\"|[^\\s'\"$`|&;<>()\\\\])+)");
    private static final Pattern ASSIGNMENT = Pattern.compile("([A-Z_]+)=(.*)");

    /** Splits a block into commands, joining continued lines and leaving out comments. */
    static List<String> split(String block) {
        return block.replace("\\\n", " ")
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList();
    }

    /** {@code substitute} is given the command inside each {@code $(…)} or {@code <(…)}, and returns its output. */
    static ShellLine parse(String line, UnaryOperator<String> substitute) {
        String text = SUBSTITUTION
                .matcher(line)
                .replaceAll(inner -> Matcher.quoteReplacement(
                        substitute.apply(inner.group(1)).strip()));
        Map<String, String> variables = new LinkedHashMap<>();
        List<String> words = new ArrayList<>();
        int end = 0;
        for (Matcher next = WORD.matcher(text); next.find(); end = next.end()) {
            String word = QUOTED.matcher(next.group(1)).replaceAll("$1$2");
            Matcher assignment = ASSIGNMENT.matcher(word);
            if (words.isEmpty() && assignment.matches()) {
                variables.put(assignment.group(1), assignment.group(2));
            } else if (!next.group(1).startsWith("#")) {
                words.add(word);
            }
        }
        assertThat(text.substring(end))
                .as("shell syntax that ShellLine does not know, in: %s", line)
                .isBlank();
        int redirect = words.size() - 2;
        return redirect > 0 && words.get(redirect).equals(">")
                ? new ShellLine(variables, words.subList(0, redirect), words.get(redirect + 1))
                : new ShellLine(variables, words, null);
    }

    String program() {
        return words.get(0);
    }

    List<String> arguments() {
        return words.subList(1, words.size());
    }
}
