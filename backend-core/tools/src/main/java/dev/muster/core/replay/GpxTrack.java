package dev.muster.core.replay;

import dev.muster.core.model.Position;
import dev.muster.core.model.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** A recorded journey: positions in order, each with its time since the first. */
public record GpxTrack(List<Fix> fixes) {
    private static final long MAX_FILE_BYTES = 32L * 1024 * 1024;

    public record Fix(Duration after, Position position) {}

    /**
     * Reads the points of a GPX file's tracks, or of its routes if it has no track.
     *
     * @param every the time between points, or null to use their timestamps
     */
    public static GpxTrack read(Path file, @Nullable Duration every) {
        Element gpx = parse(file).getDocumentElement();
        List<Element> tracked = descendants(gpx, "trkpt");
        List<Element> points = tracked.isEmpty() ? descendants(gpx, "rtept") : tracked;
        long undated = points.stream()
                .filter(point -> descendants(point, "time").isEmpty())
                .count();
        if (points.isEmpty()) {
            throw Refusal.badInput(file + " has no point of a track or a route (trkpt, rtept).");
        } else if (every == null && undated > 0) {
            throw Refusal.badInput(undated + " of the " + points.size() + " points in " + file
                    + " have no time. Give --every TIME to space them all evenly.");
        }
        List<Fix> sinceEpoch = new ArrayList<>();
        for (Element point : points) {
            try {
                sinceEpoch.add(new Fix(
                        every == null ? time(point) : every.multipliedBy(sinceEpoch.size()),
                        new Position(degrees(point, "lat"), degrees(point, "lon"))));
            } catch (Refusal e) {
                throw Refusal.badInput("Point " + (sinceEpoch.size() + 1) + " of " + file + ": " + e.getMessage());
            }
        }
        sinceEpoch.sort(Comparator.comparing(Fix::after));
        return new GpxTrack(sinceEpoch.stream()
                .map(fix -> new Fix(fix.after().minus(sinceEpoch.get(0).after()), fix.position()))
                .toList());
    }

    public Duration length() {
        return fixes.get(fixes.size() - 1).after();
    }

    /**
     * Returns the track played {@code speed} times as fast, without the fixes that would come within {@code minGap} of
     * the next.
     */
    public GpxTrack faster(double speed, Duration minGap) {
        Deque<Fix> kept = new ArrayDeque<>();
        for (int i = fixes.size() - 1; i >= 0; i--) {
            Duration after = Duration.ofMillis(Math.round(fixes.get(i).after().toMillis() / speed));
            if (kept.isEmpty() || kept.getFirst().after().minus(after).compareTo(minGap) >= 0) {
                kept.addFirst(new Fix(after, fixes.get(i).position()));
            }
        }
        return new GpxTrack(List.copyOf(kept));
    }

    /** Refuses a DTD, through which a file could make the parser open another file or a URL. */
    private static Document parse(Path file) {
        try (InputStream bytes = Files.newInputStream(file)) {
            if (Files.size(file) > MAX_FILE_BYTES) {
                throw Refusal.badInput(file + " is over 32 MiB, which is the most that a trace may be.");
            }
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            DocumentBuilder parser = factory.newDocumentBuilder();
            parser.setErrorHandler(new DefaultHandler());
            return parser.parse(bytes);
        } catch (NoSuchFileException e) {
            throw Refusal.badInput("There is no file " + file + ".");
        } catch (IOException | SAXException | ParserConfigurationException e) {
            throw Refusal.badInput("Cannot read " + file + " as GPX, which is XML: " + e.getMessage());
        }
    }

    private static List<Element> descendants(Element parent, String name) {
        NodeList found = parent.getElementsByTagNameNS("*", name);
        return IntStream.range(0, found.getLength())
                .mapToObj(i -> (Element) found.item(i))
                .toList();
    }

    /** GPX times are in UTC unless they say otherwise. */
    private static Duration time(Element point) {
        String text = descendants(point, "time").get(0).getTextContent().strip().replace(' ', 'T');
        try {
            return Duration.between(
                    Instant.EPOCH,
                    DateTimeFormatter.ISO_DATE_TIME.withZone(ZoneOffset.UTC).parse(text, Instant::from));
        } catch (DateTimeParseException e) {
            throw Refusal.badInput("time must be ISO 8601, such as 2030-01-31T12:00:00Z.");
        }
    }

    private static double degrees(Element point, String attribute) {
        try {
            return Double.parseDouble(point.getAttribute(attribute).replace(',', '.'));
        } catch (NumberFormatException e) {
            throw Refusal.badInput(attribute + " must be a number of degrees.");
        }
    }
}
