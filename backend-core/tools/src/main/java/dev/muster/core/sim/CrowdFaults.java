package dev.muster.core.sim;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Futures;
import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.model.Refusal;
import dev.muster.core.sim.Faults.Fault;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The faults that a crowd's own devices cause. */
@LoopConfined
final class CrowdFaults {
    private static final int FLOOD_PER_SECOND = 400;
    private static final int FLOOD_BATCHES_PER_SECOND = 10;

    private final List<SimulatedDevice> devices;
    private final Loop loop;

    CrowdFaults(List<SimulatedDevice> devices, Loop loop) {
        this.devices = devices;
        this.loop = loop;
    }

    /** Drops every connection, and has each device reconnect at once. */
    CompletableFuture<Fault> reconnectAll() {
        List<SimulatedDevice> connected =
                devices.stream().filter(SimulatedDevice::isWelcomed).toList();
        connected.forEach(SimulatedDevice::reconnect);
        return completedFuture(new Fault(
                RunningDrill.counted(connected.size(), "device")
                        + " lost their connections, and dialled again at once.",
                "",
                Futures.done()));
    }

    CompletableFuture<Fault> flood() {
        SimulatedDevice device = devices.stream()
                .filter(SimulatedDevice::isWelcomed)
                .findFirst()
                .orElseThrow(() -> new Refusal(Refusal.Code.CONFLICT, "No simulated user is connected yet."));
        device.setFlooding(true);
        Loop.Timer batches = loop.every(
                ofSeconds(1).dividedBy(FLOOD_BATCHES_PER_SECOND),
                () -> device.sendHeartbeats(FLOOD_PER_SECOND / FLOOD_BATCHES_PER_SECOND));
        return lasting("One user is sending " + FLOOD_PER_SECOND + " frames a second.", "One user is flooding", () -> {
            batches.cancel();
            device.setFlooding(false);
        });
    }

    CompletableFuture<Fault> badRelease() {
        setCrashing(true);
        return lasting(
                "One version of the app now crashes soon after it connects.",
                "The app is crashing",
                () -> setCrashing(false));
    }

    private CompletableFuture<Fault> lasting(String sentence, String stage, Runnable undo) {
        return completedFuture(new Fault(
                FaultRunner.lasting(sentence),
                stage,
                loop.after(FaultRunner.LASTS).thenRun(undo)));
    }

    private void setCrashing(boolean wanted) {
        devices.stream().filter(SimulatedDevice::hasNewestApp).forEach(device -> device.setCrashing(wanted));
    }
}
