package dev.muster.core.model;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Some hash slots, both ends included. Written {@code 0-5460}, or {@code 42} for one. */
@SchemaName("SlotRange")
public record SlotRange(int first, int last) {
    /** How many slots a store has. */
    public static final int COUNT = 16_384;

    public SlotRange {
        if (first < 0 || first > last || last >= COUNT) {
            throw unreadable();
        }
    }

    public static SlotRange parse(String text) {
        Matcher ends =
                Pattern.compile("\\s*(\\d{1,5})(?:\\s*[-–]\\s*(\\d{1,5}))?\\s*").matcher(text);
        if (!ends.matches()) {
            throw unreadable();
        }
        return new SlotRange(
                Integer.parseInt(ends.group(1)), Integer.parseInt(requireNonNullElse(ends.group(2), ends.group(1))));
    }

    public static List<SlotRange> of(BitSet slots) {
        List<SlotRange> ranges = new ArrayList<>();
        for (int first = slots.nextSetBit(0); first >= 0; first = slots.nextSetBit(slots.nextClearBit(first))) {
            ranges.add(new SlotRange(first, slots.nextClearBit(first) - 1));
        }
        return ranges;
    }

    public static BitSet bits(List<SlotRange> ranges) {
        BitSet slots = new BitSet();
        ranges.forEach(range -> slots.set(range.first, range.last + 1));
        return slots;
    }

    /** The first few ranges, as text for people. */
    public static String words(List<SlotRange> ranges) {
        int shown = 3;
        return ranges.stream()
                        .limit(shown)
                        .map(range -> range.first + "–" + range.last)
                        .collect(joining(", "))
                + (ranges.size() > shown ? " and " + (ranges.size() - shown) + " more ranges" : "");
    }

    private static Refusal unreadable() {
        return Refusal.badInput("Slots are written FIRST-LAST, from 0 to " + (COUNT - 1) + ".");
    }
}
