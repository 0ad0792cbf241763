package dev.muster.core.sim;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.loop.Loop;
import dev.muster.core.model.Refusal;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The faults that a crowd's own devices cause. */
final class CrowdDrills {
    private static final int FLOOD_PER_SECOND = 400;
    private static final int FLOOD_BATCHES_PER_SECOND = 10;

    private final List<SimulatedDevice> devices;
    private final Loop loop;
    private boolean flooding;
    private boolean crashing;

    CrowdDrills(List<SimulatedDevice> devices, Loop loop) {
        this.devices = devices;
        this.loop = loop;
    }

    CompletableFuture<String> flood() {
        return loop.call(() -> {
            if (flooding) {
                throw DrillRunner.stillGoingOn();
            }
            SimulatedDevice device = devices.stream()
                    .filter(SimulatedDevice::isWelcomed)
                    .findFirst()
                    .orElseThrow(() -> new Refusal(Refusal.Code.CONFLICT, "No simulated user is connected yet."));
            flooding = true;
            device.setFlooding(true);
            Loop.Timer batches = loop.every(
                    ofSeconds(1).dividedBy(FLOOD_BATCHES_PER_SECOND),
                    () -> device.sendHeartbeats(FLOOD_PER_SECOND / FLOOD_BATCHES_PER_SECOND));
            loop.schedule(DrillRunner.LASTS, () -> {
                batches.cancel();
                device.setFlooding(false);
                flooding = false;
            });
            return completedFuture(
                    DrillRunner.lasting("One user is sending " + FLOOD_PER_SECOND + " frames a second."));
        });
    }

    CompletableFuture<String> badRelease() {
        return loop.call(() -> {
            if (crashing) {
                throw DrillRunner.stillGoingOn();
            }
            setCrashing(true);
            loop.schedule(DrillRunner.LASTS, () -> setCrashing(false));
            return completedFuture(DrillRunner.lasting("One version of the app now crashes soon after it connects."));
        });
    }

    private void setCrashing(boolean wanted) {
        crashing = wanted;
        devices.stream().filter(SimulatedDevice::hasNewestApp).forEach(device -> device.setCrashing(wanted));
    }
}
