package dev.muster.core.replay;

import static java.util.Objects.requireNonNullElse;

import dev.muster.core.model.Position;
import dev.muster.core.model.Refusal;
import dev.muster.core.text.InputFile;
import dev.muster.core.text.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;

/**
 * The points of a GPX file's tracks, or of its routes if it has no track, as they are written.
 *
 * @param cutShort whether it lacks its end, as the file of a logger that was killed does
 */
record GpxFile(List<Point> points, boolean cutShort) {
    private static final int MAX_BYTES = 32 * 1024 * 1024;

    /** ISO 8601 and its near misses. The year comes first, because 03/04/2030 is two different days. */
    private static final Pattern TIME = Pattern.compile(
            "(?<year>\\d{4})[-/.]?(?<month>\\d\\d?)[-/.]?(?<day>\\d\\d?)[T\\s]+(?<hour>\\d\\d?):?(?<minute>\\d\\d)"
                    + "(:?(?<second>\\d\\d)([.,](?<fraction>\\d{1,9})\\d*)?)?\\s*(Z|UTC|GMT)?"
                    + "(?<offset>[+-]\\d\\d(:?\\d\\d)?)?Z?(\\[.*])?",
            Pattern.CASE_INSENSITIVE);

    /** {@code number} counts from 1. What the file leaves out is empty. */
    record Point(int number, String lat, String lon, String time) {
        /** Throws a {@link Refusal} that says what is wrong with it. */
        Position position() {
            if (lat.isEmpty() || lon.isEmpty()) {
                throw Refusal.badInput("it has no position.");
            }
            try {
                return new Position(
                        Double.parseDouble(lat.replace(',', '.')), Double.parseDouble(lon.replace(',', '.')));
            } catch (NumberFormatException e) {
                throw Refusal.badInput("lat and lon must be numbers of degrees.");
            }
        }

        /** GPX times are in UTC unless they say otherwise. Throws a {@link Refusal} that says what is wrong with it. */
        Instant instant() {
            Matcher parts = TIME.matcher(time);
            if (!parts.matches()) {
                throw badTime();
            }
            try {
                int second = number(parts, "second");
                return LocalDate.of(number(parts, "year"), number(parts, "month"), number(parts, "day"))
                        .atTime(number(parts, "hour"), number(parts, "minute"), second == 60 ? 59 : second)
                        .toInstant(ZoneOffset.of(requireNonNullElse(parts.group("offset"), "Z")))
                        .plusNanos(Long.parseLong(
                                (requireNonNullElse(parts.group("fraction"), "") + "000000000").substring(0, 9)));
            } catch (DateTimeException e) {
                throw badTime();
            }
        }

        private Refusal badTime() {
            return Refusal.badInput(
                    time.isEmpty()
                            ? "it has no time."
                            : "its time must be ISO 8601, such as 2030-01-31T12:00:00Z, but is "
                                    + Json.write(time.substring(0, Math.min(time.length(), 40))) + ".");
        }

        private static int number(Matcher parts, String name) {
            return Integer.parseInt(requireNonNullElse(parts.group(name), "0"));
        }
    }

    /**
     * Apps write GPX by joining strings, and leave stray ampersands, undeclared prefixes and text before the
     * declaration. A conforming XML parser stops at the first of those, and jsoup reads on.
     */
    static GpxFile read(Path file) {
        Document document;
        String text;
        try {
            byte[] bytes = InputFile.bytes(file, MAX_BYTES);
            document = Jsoup.parse(new ByteArrayInputStream(bytes), null, "", Parser.xmlParser());
            text = new String(bytes, document.charset());
        } catch (InputFile.TooLarge e) {
            throw Refusal.badInput(file + " is over 32 MiB, which is the most that a trace may be.");
        } catch (NoSuchFileException e) {
            throw Refusal.badInput("There is no file " + file + ".");
        } catch (IOException e) {
            throw Refusal.badInput("Cannot read " + file + ": " + e.getMessage());
        }
        if (document.documentType() != null) {
            throw Refusal.badInput(
                    "Cannot read " + file + " as GPX: it has a DOCTYPE, whose entities are not expanded.");
        }
        List<Element> tracked = named(document, "trkpt");
        List<Element> elements = tracked.isEmpty() ? named(document, "rtept") : tracked;
        if (elements.isEmpty()) {
            throw Refusal.badInput(
                    named(document, "gpx").isEmpty()
                            ? "Cannot read " + file + " as GPX, which is XML with a <gpx> element."
                            : file + " has no point of a track or a route (trkpt, rtept).");
        }
        boolean endsInATime = text.lastIndexOf("<time>") > text.lastIndexOf("</time");
        List<Point> points = new ArrayList<>();
        for (Element element : elements) {
            boolean timeIsCut = endsInATime && points.size() == elements.size() - 1;
            points.add(new Point(
                    points.size() + 1,
                    element.attr("lat").strip(),
                    element.attr("lon").strip(),
                    timeIsCut ? "" : time(element)));
        }
        return new GpxFile(points, !text.substring(text.lastIndexOf("</") + 1).matches("(?is)/(\\w+:)?gpx\\s*>.*"));
    }

    private static String time(Element point) {
        return point.children().stream()
                .filter(child -> is(child, "time"))
                .findFirst()
                .or(() -> point.children().stream()
                        .filter(child -> is(child, "extensions"))
                        .flatMap(child -> named(child, "time").stream())
                        .findFirst())
                .map(time -> time.ownText().strip())
                .orElse("");
    }

    private static List<Element> named(Element parent, String name) {
        return parent.stream().filter(element -> is(element, name)).toList();
    }

    private static boolean is(Element element, String name) {
        return element.tag().localName().equalsIgnoreCase(name);
    }
}
