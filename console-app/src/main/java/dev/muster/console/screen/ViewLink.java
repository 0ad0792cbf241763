package dev.muster.console.screen;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.console.data.RangeChoice;
import dev.muster.console.text.Moments;
import dev.muster.core.model.Refusal;
import dev.muster.core.model.WireEnum;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/**
 * A link to a view: {@code muster://DEPLOYMENT/SCREEN/RANGE/ID}. It names the deployment but gives no address, so a link
 * can never send somebody's token elsewhere. It has no character that a shell would need quoted.
 *
 * @param id what is selected; empty for nothing
 */
public record ViewLink(String deployment, ScreenName screen, RangeChoice range, String id) {
    private static final String SCHEME = "muster://";
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'").withZone(ZoneOffset.UTC);

    public static boolean looksLikeOne(String text) {
        return text.strip().regionMatches(true, 0, SCHEME, 0, SCHEME.length());
    }

    /** The range and the id may be left out. */
    public static ViewLink parse(String text) {
        String[] parts =
                looksLikeOne(text) ? text.strip().substring(SCHEME.length()).split("/", -1) : new String[0];
        if (parts.length < 2 || parts.length > 4 || parts[0].isEmpty()) {
            throw notALink();
        }
        try {
            return new ViewLink(
                    decode(parts[0]),
                    WireEnum.parse(ScreenName.class, parts[1])
                            .orElseThrow(() -> Refusal.badInput("This console has no such screen as the link names.")),
                    parts.length < 3 || parts[2].isEmpty() ? RangeChoice.DEFAULT : parseRange(parts[2]),
                    parts.length < 4 ? "" : decode(parts[3]));
        } catch (IllegalArgumentException | DateTimeException malformed) {
            throw notALink();
        }
    }

    public String text() {
        String when = range instanceof RangeChoice.Between between
                ? TIME.format(between.from()) + "-" + TIME.format(between.to())
                : ((RangeChoice.Last) range).text();
        return SCHEME + encode(deployment) + "/" + screen.word() + "/" + when + (id.isEmpty() ? "" : "/" + encode(id));
    }

    private static RangeChoice parseRange(String text) {
        String[] ends = text.split("-", -1);
        return ends.length == 2
                ? new RangeChoice.Between(TIME.parse(ends[0], Instant::from), TIME.parse(ends[1], Instant::from))
                : new RangeChoice.Last(Moments.length(text).orElseThrow(ViewLink::notALink));
    }

    /** A chat program would take a final full stop for the end of a sentence. */
    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A")
                .replaceFirst("\\.$", "%2E");
    }

    private static String decode(String part) {
        return URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
    }

    private static Refusal notALink() {
        return Refusal.badInput("That is not a link to a view. One looks like muster://eu-1/users/15m/ada.");
    }
}
