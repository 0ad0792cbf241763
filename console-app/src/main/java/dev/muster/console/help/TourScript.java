package dev.muster.console.help;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.console.action.Action;
import dev.muster.console.data.Status;
import dev.muster.console.help.TourStep.Cue;
import dev.muster.console.screen.ScreenContext;
import dev.muster.console.screen.ScreenName;
import dev.muster.console.text.Formats;
import dev.muster.core.drills.Drill;
import dev.muster.core.drills.DrillRun;
import dev.muster.core.drills.Drills;
import dev.muster.core.drills.ManualPhone;
import dev.muster.core.model.State;
import dev.muster.core.repair.sweep.SweepReport;
import dev.muster.styles.Tone;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What the tour says and does. It works the phones, and runs the same actions as the screens' buttons. */
record TourScript(ScreenContext context, Drills drills) {
    /** Manchester's centre. */
    private static final String CITY_GEOHASH = "gcw2hz";

    /** A condition that takes a read to check. Each look gives the last read's answer, and starts the next. */
    private static final class PolledCondition {
        private final Supplier<CompletableFuture<Boolean>> read;
        private CompletableFuture<Boolean> last = completedFuture(false);

        PolledCondition(Supplier<CompletableFuture<Boolean>> read) {
            this.read = read;
        }

        boolean held() {
            if (!last.isDone()) {
                return false;
            }
            boolean answer = !last.isCompletedExceptionally() && last.join();
            last = read.get();
            return answer;
        }
    }

    List<TourStep> steps() {
        return List.of(
                new TourStep(
                        "Two friends, two servers",
                        "Presence is the green dot in a chat app: who is online right now. These two phones are friends, and each is connected to a different server, or node. Under each is its lease: a timer that keeps it online, and that each heartbeat restarts.",
                        ScreenName.DRILLS,
                        "",
                        "#phones",
                        List.of(Cue.atOnce(this::connectPhones)),
                        () -> bothSeeEachOther()
                                ? whatTheFriendSees()
                                : new Status(
                                        Tone.BUSY, "The phones are connecting. Each will see the other in a moment.")),
                new TourStep(
                        "One goes into a tunnel",
                        "The left phone has just lost its signal. Its friend is not told at once, or every tunnel would make the dot blink. Under the phones, watch its grace period run out, and then a short debounce, which gathers changes. Only then does the dot go out.",
                        ScreenName.DRILLS,
                        "",
                        "#phones",
                        List.of(new Cue(this::bothSeeEachOther, left()::cutOff)),
                        this::whatTheFriendSees),
                new TourStep(
                        "Why do they show like that?",
                        "That is the question that support is asked. Look anybody up, and Muster answers in a sentence, with the facts behind it. This is the phone in the tunnel.",
                        ScreenName.USERS,
                        left().display().user().value(),
                        "#verdict",
                        List.of(),
                        this::whatTheFriendSees),
                new TourStep(
                        "Now a whole city",
                        "Muster does the same for everybody, and knows which friends are near each other. Each square counts its users, and none is drawn for fewer than five. The blue line is the edge of one larger cell, whose users' positions travel together.",
                        ScreenName.MAP,
                        CITY_GEOHASH,
                        "#map",
                        List.of(Cue.atOnce(this::connectPhones)),
                        this::population),
                new TourStep(
                        "Match day",
                        "A crowd is walking to Old Trafford. So many positions would swamp the one channel that carries this cell, so the nodes change its policy: from one channel (cell), to 1,024 (split), to one for each user (direct). Nobody should blink out of a friend's nearby list meanwhile.",
                        ScreenName.MAP,
                        Drills.MATCH_GEOHASH,
                        "#map",
                        List.of(start(Drill.MATCH_DAY, "Match day")),
                        () -> progress(Drill.MATCH_DAY)),
                new TourStep(
                        "A server crashes",
                        "One node has just been killed, with no chance to say goodbye. The others notice within seconds. Its users' leases are still running, so if their phones say hello to another node in time, no friend is told that they went offline.",
                        ScreenName.NODES,
                        "",
                        "#nodes",
                        List.of(Cue.atOnce(drills::endMatch), start(Drill.KILL_NODE, "Kill a node")),
                        () -> progress(Drill.KILL_NODE)),
                new TourStep(
                        "A worse crash leaves ghosts",
                        "This time a node's list of its users was lost with it. They are gone, but still show as online: ghosts. A sweep walks the store to find them. This one is a dry run, which changes nothing.",
                        ScreenName.SWEEPS,
                        "",
                        "#findings",
                        List.of(start(Drill.GHOSTS, "Leave ghosts"), sweep("Dry run")),
                        () -> progress(Drill.GHOSTS)),
                new TourStep(
                        "Repair them",
                        "Apply repairs runs the sweep for real. It marks each ghost offline, and tells the friends who were watching. That is the tour. Drills has more to break, and F1 has the keys and the glossary.",
                        ScreenName.SWEEPS,
                        "",
                        "#findings",
                        List.of(sweep("Apply repairs")),
                        () -> progress(Drill.GHOSTS)));
    }

    private ManualPhone left() {
        return drills.phones().get(0);
    }

    private void connectPhones() {
        drills.phones().forEach(phone -> phone.become(State.ONLINE));
    }

    private boolean bothSeeEachOther() {
        return drills.phones().stream()
                .allMatch(phone -> phone.display().friends().get(0).state() == State.ONLINE);
    }

    private ManualPhone.Friend leftAsSeen() {
        return drills.phones().get(1).display().friends().get(0);
    }

    private Status whatTheFriendSees() {
        ManualPhone.Friend seen = leftAsSeen();
        return seen.state() == null
                ? new Status(Tone.BUSY, "The phones are connecting.")
                : new Status(
                        Tone.NEUTRAL,
                        drills.phones().get(1).display().name() + "'s phone shows " + seen.name() + " as "
                                + seen.state().word() + ".");
    }

    private Status population() {
        return context.sharedFeeds()
                .load()
                .map(load -> new Status(
                        Tone.NEUTRAL,
                        Formats.count(load.totals().connections(), "device") + " connected; "
                                + Formats.count(load.totals().sharing(), "user") + " sharing a position."))
                .orElse(new Status(Tone.BUSY, context.sharedFeeds().whyNoLoad()));
    }

    private Status progress(Drill drill) {
        return drills.latest(drill)
                .map(run -> new Status(
                        switch (run.phase()) {
                            case RUNNING -> Tone.BUSY;
                            case AWAITING_REPAIR -> Tone.WARNING;
                            case DONE -> Tone.GOOD;
                            case FAILED -> Tone.ERROR;
                        },
                        String.join(
                                        ". ",
                                        Stream.of(run.stage(), run.figures())
                                                .filter(part -> !part.isEmpty())
                                                .toList())
                                + "."))
                .orElse(new Status(Tone.BUSY, "Starting…"));
    }

    /** A drill that is already going on is watched as it is. */
    private Cue start(Drill drill, String action) {
        return Cue.atOnce(() -> {
            if (drills.latest(drill).map(DrillRun::isOver).orElse(true)) {
                run(ScreenName.DRILLS, action);
            }
        });
    }

    /** Waits for the ghosts, and for any other sweep to end, since only one can run. */
    private Cue sweep(String action) {
        PolledCondition noSweep = new PolledCondition(() -> context.sharedFeeds()
                .inspector()
                .sweeps()
                .thenApply(all -> all.stream().allMatch(SweepReport::isOver)));
        return new Cue(
                () -> drills.latest(Drill.GHOSTS)
                                .filter(run -> run.phase() == DrillRun.Phase.AWAITING_REPAIR)
                                .isPresent()
                        && noSweep.held(),
                () -> run(ScreenName.SWEEPS, action));
    }

    private void run(ScreenName screen, String title) {
        context.navigator().go(screen, "");
        Action action = context.actions().available().stream()
                .filter(each -> each.title().equals(title))
                .findFirst()
                .orElseThrow();
        context.actions().run(action);
    }
}
