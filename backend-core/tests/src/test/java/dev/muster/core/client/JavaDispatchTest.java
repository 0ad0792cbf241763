package dev.muster.core.client;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.muster.core.model.UserId;
import dev.muster.core.node.Node;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.Shapes;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class JavaDispatchTest {
    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    private final List<String> heard = new CopyOnWriteArrayList<>();
    private volatile List<UserId> allowed = List.of(new UserId("r"), new UserId("s"));

    @Test
    void followingGoesOnOnAnotherNodeForThoseWhomTheNewTokenLists() {
        Node first = deployment.on(SharedRedis.SINGLE.emptied().uri()).startNode("one");
        TestDeployment.Host second = deployment.start("two");
        MusterApi service = new MusterApi(second.api(), second.service()::token);
        MusterSocket ada = deployment.own(MusterSocket.builder(
                        "phone", () -> TestDeployment.SIGNER.forUser(new UserId("ada"), ofHours(1), List.of(), allowed))
                .node(first.socket(), first.api())
                .node(second.socket(), second.api())
                .listener(new MusterSocket.Listener() {
                    @Override
                    public void rider(FollowedRider rider) {
                        heard.add(rider.rider() + " at " + rider.latitude());
                    }

                    @Override
                    public void followEnded(String rider) {
                        heard.add(rider + " ended");
                    }
                })
                .connect());
        ada.follow(List.of("r", "s")).join();
        assertThatThrownBy(ada.follow(List.of("other"))::join).cause().hasFieldOrPropertyWithValue("code", "forbidden");
        service.ping("r", 1, 1, Instant.now().minusSeconds(9)).join();
        await().until(() -> heard.contains("r at 1.0"));

        allowed = List.of(new UserId("r"));
        first.close();
        service.ping("r", 2, 1, Instant.now()).join();

        await().untilAsserted(() -> assertThat(heard).contains("s ended", "r at 2.0"));
    }

    @Test
    void dispatchBackendKeepsZonesTagsAndBusyRiders() {
        TestDeployment.Host node = deployment.start("one");
        MusterApi service = new MusterApi(node.api(), node.service()::token);
        DispatchApi dispatch = service.dispatch();
        String zone = "Old Town/1";
        dispatch.putZone(zone, Shapes.box(0, 0, 2, 2)).join();
        dispatch.setTags("van", List.of("van", "cold")).join();
        Stream.of("van", "bike")
                .forEach(rider -> service.ping(rider, 1, 1, Instant.now().minusSeconds(60))
                        .join());

        assertThat(dispatch.nearest(1, 1, 5, 100, List.of("van", "cold"), zone).join())
                .map(FreeRider::rider)
                .containsExactly("van");
        dispatch.setBusy("van", true).join();
        assertThat(dispatch.nearest(1, 1, 5, 100, List.of(), null).join())
                .map(FreeRider::rider)
                .containsExactly("bike");
        assertThat(dispatch.ridersIn(zone).join()).map(RiderInZone::status).containsExactly("online", "busy");
        assertThat(dispatch.rider("van").join())
                .extracting("status", "tags", "zones")
                .containsExactly("busy", List.of("cold", "van"), List.of(zone));
        LocalDate today = LocalDate.now(ZoneOffset.UTC);
        assertThat(dispatch.shifts("van", today.minusDays(1), today.plusDays(1)).join())
                .map(Shift::endedBy)
                .containsExactly("open");
        assertThat(dispatch.zone(zone).join()).isEqualTo(Shapes.box(0, 0, 2, 2));
        dispatch.deleteZone(zone).join();
        assertThat(dispatch.zones().join()).isEmpty();
    }

    @Test
    void zoneMayBeLargerThanOtherBodiesUpToItsOwnLimit() {
        Http service = deployment.start("one").service();
        IntFunction<String> circle = points -> Shapes.polygon(IntStream.rangeClosed(0, points)
                .mapToDouble(i -> 2 * Math.PI * (i % points) / points)
                .mapToObj(angle -> "[" + Math.cos(angle) + "," + Math.sin(angle) + "]")
                .collect(Collectors.joining(",", "[", "]")));

        assertThat(service.send("PUT", "/v1/zones/city", circle.apply(19_000)).status())
                .isEqualTo(204);
        assertThat(service.send("PUT", "/v1/zones/city", circle.apply(21_000)).body())
                .contains("limits.zone-points");
        assertThat(service.send("PUT", "/v1/zones/city", circle.apply(30_000)).body())
                .contains("413", "limits.large-body");
        assertThat(service.send("PUT", "/v1/riders/r/tags", circle.apply(4_000)).body())
                .contains("413", "limits.frame");
    }
}
