package dev.muster.core.remote;

import dev.muster.core.model.Position;
import dev.muster.core.model.UserId;
import dev.muster.core.ops.RiderQueries;
import java.time.LocalDate;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

record RemoteRiderQueries(ApiClient api) implements RiderQueries {
    @Override
    public CompletableFuture<OnlineRiders> online() {
        return api.get(RemoteInspector.OPS + "riders", OnlineRiders.class);
    }

    @Override
    public CompletableFuture<NearRiders> nearest(Position from) {
        return api.get(
                RemoteInspector.OPS + "nearest?latitude=" + from.latitude() + "&longitude=" + from.longitude(),
                NearRiders.class);
    }

    @Override
    public CompletableFuture<Hexagons> hexagons(int resolution) {
        return api.get(RemoteInspector.OPS + "hexagons?resolution=" + resolution, Hexagons.class);
    }

    @Override
    public CompletableFuture<Timesheet> timesheet(UserId rider, @Nullable LocalDate from, @Nullable LocalDate to) {
        return api.get(
                RemoteInspector.OPS + "riders/" + ApiClient.encode(rider) + "/active-time" + query(from, to),
                Timesheet.class);
    }

    @Override
    public CompletableFuture<Timesheet> timesheets(
            @Nullable LocalDate from, @Nullable LocalDate to, @Nullable UserId after) {
        return api.get(
                RemoteInspector.OPS + "active-time" + query(from, to) + RemoteInspector.parameter("after", after),
                Timesheet.class);
    }

    private static String query(@Nullable LocalDate from, @Nullable LocalDate to) {
        return "?" + RemoteInspector.parameter("from", from) + RemoteInspector.parameter("to", to);
    }
}
