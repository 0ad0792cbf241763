package dev.muster.core.imports;

import static java.util.Objects.requireNonNullElse;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a cell of a header says about its column, in any letter case and with any punctuation. */
record ColumnName(String text) {
    /** How a column refers to a user, from the surest to be an id. */
    enum Style {
        /** {@code user_id} */
        ID,
        /** {@code user} */
        BARE,
        /** {@code user_name} */
        NAME
    }

    private static final String FIRST =
            "user|source|src|from|node|vertex|person|member|account|follower|uid|sender|requester|requestor"
                    + "|inviter|initiator|owner|profile|player|customer|ego|usuario|benutzer|utilisateur|utente";
    private static final String SECOND =
            "friend|target|dst|dest|destination|to|contact|followee|following|followed|other|recipient"
                    + "|receiver|addressee|requestee|requested|invitee|buddy|peer|alter|amigo|freund|ami|amico";
    private static final Pattern USER = Pattern.compile(
            "(?<prefix>id)?(?<role>(?:(?:" + FIRST + "|" + SECOND + ")(?:user|node)?"
                    + "|(?:user|node)(?:" + FIRST + "|" + SECOND + ")|(?:start|end)(?=id)|(?=id[12ab]$)))"
                    + "(?<before>[1-9ab]|one|two)?(?<suffix>u?u?id|name|username|email|handle|login)?(?<after>[1-9ab])?(?<last>id)?");
    private static final Pattern SECOND_ROLE = Pattern.compile("(user|node)?(" + SECOND + "|end)(user|node)?");
    private static final Pattern ID_SUFFIX =
            Pattern.compile(".*([\\s_.-](?i:id|uuid)|\\p{Ll}I[dD])[\\s_-]?[12]?|(?i:id)[\\s_.-]\\p{L}+");
    private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{N}]");
    private static final Pattern NUMBERED = Pattern.compile("(v|x|col|column|field|var)[0-3]");
    private static final Pattern ROW_NUMBER = Pattern.compile(
            "|index|idx|unnamed0|row(id|num|number|names?)?|no|nr|pk|(friendship|edge|relationship|relation|request|link)id");
    private static final Pattern ATTRIBUTE = Pattern.compile(
            "weight|value|score|count|strength|rating|sign|distance|year|since|date|time|timestamp|ts|status|state|type|kind"
                    + "|(created|updated|accepted|deleted)(at|on)");

    /** Empty unless this is a usual name for a column of users. */
    Optional<Style> style() {
        return user().map(name -> {
            String suffix = requireNonNullElse(name.group("suffix"), "");
            if (suffix.endsWith("id") || name.group("prefix") != null || name.group("last") != null) {
                return Style.ID;
            }
            return suffix.isEmpty() ? Style.BARE : Style.NAME;
        });
    }

    /** Whose column it is: the same for {@code user_id} and {@code user_name}, but not for {@code user2_id}. */
    String owner() {
        return user().map(name -> name.group("role")
                        + requireNonNullElse(name.group("before"), "")
                        + requireNonNullElse(name.group("after"), ""))
                .orElseGet(this::plain);
    }

    /** Whether it names the other end of a friendship, as {@code friend}, {@code target} and {@code user2} do. */
    boolean isSecondUser() {
        return user().filter(name -> SECOND_ROLE.matcher(name.group("role")).matches()
                        || owner().matches(".*([2-9]|two)")
                        || "b".equals(name.group("before"))
                        || "b".equals(name.group("after")))
                .isPresent();
    }

    /** Whether it names ids of any kind, as {@code mentor_id} does. */
    boolean isId() {
        return ID_SUFFIX.matcher(text).matches();
    }

    /** Whether it is what a tool calls a column that has no name, such as R's {@code V1}. */
    boolean isNumbered() {
        return NUMBERED.matcher(plain()).matches();
    }

    boolean isRowNumber() {
        return ROW_NUMBER.matcher(plain()).matches();
    }

    boolean isAttribute() {
        return ATTRIBUTE.matcher(plain()).matches();
    }

    /** In lower case, with only its letters and digits. */
    String plain() {
        return PUNCTUATION.matcher(text.toLowerCase(Locale.ROOT)).replaceAll("");
    }

    private Optional<Matcher> user() {
        return Optional.of(USER.matcher(plain())).filter(Matcher::matches).filter(name -> !text.contains("@"));
    }
}
