package dev.muster.core.node;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.core.local.LocalRedis;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.Prerequisites;
import dev.muster.core.testing.TestDeployment;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SensitiveDataTest {
    private static final String PASSWORD = "the-password-of-redis";
    private static final String LATITUDE = "38.7223417";
    private static final String LONGITUDE = "9.1393562";

    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    @Test
    void noSecretTokenOrCoordinateReachesTheFullestLogOrTheMetrics() {
        Prerequisites.redis();
        LocalRedis redis = deployment.own(LocalRedis.single("--requirepass", PASSWORD));
        TestDeployment.Host node = deployment
                .on(redis.uri().replace("//", "//:" + PASSWORD + "@"))
                .variable("MUSTER_LOG", "trace")
                .launch("one");
        String token = TestDeployment.token("someone");
        Http self = new Http(node.api(), token);
        String position = "'latitude':" + LATITUDE + ",'longitude':-" + LONGITUDE;
        node.service().befriend("someone", "friend");
        Client friend = node.connect("friend", "phone").share("exact").send("{'type':'location'," + position + "}");
        Client client = node.dial().hello(token, "phone").share("exact").send("{'type':'location'," + position + "}");
        await().until(() -> friend.nearby().containsKey("someone"));

        Runnable mistakes = () -> {
            client.send("{'type':'location'," + position)
                    .send("{'type':'location','timestamp':[]," + position + "}")
                    .send("{'type':'token','token':%s}", token + "x");
            self.send("POST", "/v1/users/someone/location", "{" + position + "}");
            self.send("POST", "/v1/users/someone/location", "{" + position);
            for (String sent : List.of(token, token + "x")) {
                Http app = new Http(node.api(), "");
                app.get("/v1/track/osmand?token=" + sent + "&lat=" + LATITUDE + "&lon=" + LONGITUDE);
                app.send("POST", "/v1/track/osmand?token=" + sent, "lat=" + LATITUDE + "&lon=%%");
                app.send("PUT", "/v1/track/osmand?token=" + sent, "");
            }
            self.get("/v1/users/%FF/nearby?token=" + token + "&latitude=" + LATITUDE);
        };
        mistakes.run();
        redis.process(redis.ports().get(0)).close();
        mistakes.run();
        node.process().awaitOutput("cannot be used", ofMinutes(1));

        String metrics = self.get("/metrics").body();
        assertThat(node.process().output() + metrics)
                .doesNotContain(
                        PASSWORD,
                        TestDeployment.SECRET,
                        token.substring(token.lastIndexOf('.')),
                        LATITUDE,
                        LONGITUDE,
                        "eycs2");
        assertThat(metrics).contains("muster_locations_total").doesNotContain("someone");
    }
}
