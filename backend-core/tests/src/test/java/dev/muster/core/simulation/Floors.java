package dev.muster.core.simulation;

import static java.util.Map.entry;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The least that a batch of seeds must check. Without it, a referee could come to waive everything, or never be called, and
 * the seeds would still pass. Each floor is a little under what the seeds reach.
 */
final class Floors {
    /** A smaller batch varies too much to be judged. */
    static final int FEWEST_SEEDS = 50;

    /** The promises that a fault can excuse, with the least percentage of their checks that must be made. */
    private static final Map<String, Integer> PERCENT_MADE = Map.ofEntries(
            entry("A change or a position that no fault could touch is taken", 45),
            entry("A change reaches its watchers in time", 20),
            entry("A direct message is pushed in time", 10),
            entry("A group's message is pushed in time", 2),
            entry("A hello for a shard that is away is refused at once", 65),
            entry("A hello that is shed is told so within a second", 15),
            entry("A hello that no fault could touch is welcomed", 35),
            entry("A ping that no fault could touch is taken", 30),
            entry("A privacy change holds within a second", 25),
            entry("A report earns whenever it comes", 60),
            entry("A revision changes only with the state", 55),
            entry("An overloaded node completes what it can, and sheds the rest", 25),
            entry("Each crossing is one event, in order", 50),
            entry("Every session is recorded", 70),
            entry("Last seen is no earlier than the last sign of life", 45),
            entry("No acknowledged ping is lost", 80),
            entry("No member of a room outlives their lease or their node", 12),
            entry("Nobody blinks out", 10),
            entry("Nobody is online past the bound", 20),
            entry("Nobody with a live connection is offline", 75),
            entry("Nobody with a live connection is shown offline", 65),
            entry("Only a hidden time is left out", 65));

    /** Those that nothing excuses. Each must be checked. */
    private static final Set<String> NEVER_WAIVED = Set.of(
            "A blocked user sends nothing in the direct thread",
            "A coarse viewer learns only the cell",
            "A device has one connection",
            "A frame is in the order of the distances that it shows",
            "A node holds nothing",
            "A ping keeps its own time",
            "A repeated send has the same number",
            "A repeated send is one message",
            "A request fails only for want of a store",
            "A sweep finds nothing",
            "A transition outranks all earlier ones",
            "An acknowledged message has its number",
            "An event is a transition that happened, under one id",
            "Dispatch ends with each rider's latest ping",
            "Each second is counted once",
            "Each user's latest transition is delivered",
            "Every follower ends with the truth",
            "Every member ends with the last message",
            "Every member of a room ends with the truth",
            "Every nearby viewer ends with the truth",
            "Every watcher ends with the truth",
            "Last seen is no later than the last sign of life",
            "Last seen is saved",
            "Messages are pushed once, in order",
            "No dead node is listed",
            "No debt is left due",
            "No key is left but those that expire",
            "No roster is left",
            "No subscription is left",
            "No timer is left",
            "Nothing forbidden is sent",
            "Only members are pushed a message",
            "Only members send",
            "The pushes add up to the pull",
            "The receiver of events ends with the truth",
            "With history off, no position is durable",
            "With history off, no session is durable");

    private Floors() {}

    /** Returns a line for each promise that is under its floor, was never checked, or is not listed here. */
    static List<String> missedBy(Tally tally) {
        return Stream.of(tally.promises(), PERCENT_MADE.keySet(), NEVER_WAIVED)
                .flatMap(Set::stream)
                .distinct()
                .sorted()
                .filter(promise ->
                        tally.of(promise).made() == 0 || 100 * tally.of(promise).shareMade() < floorOf(promise))
                .map(promise -> promise + ": " + tally.of(promise) + ", with a floor of " + floorOf(promise) + "%")
                .toList();
    }

    /** A promise that is not listed can reach no floor. */
    private static int floorOf(String promise) {
        return PERCENT_MADE.getOrDefault(promise, NEVER_WAIVED.contains(promise) ? 100 : Integer.MAX_VALUE);
    }
}
