package dev.muster.core.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.remote.ApiClient;
import dev.muster.core.testing.AnyId;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.TestDeployment;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

class UrlPropertiesTest {
    private static TestDeployment deployment;
    private static TestDeployment.Host node;

    @BeforeContainer
    static void start() {
        deployment = new TestDeployment();
        node = deployment.start("one");
    }

    @AfterContainer
    static void stop() {
        deployment.close();
    }

    @Property(seed = "1", tries = 300)
    void idInAPathReachesThatUserAndPassesOnlyTheirOwnGuard(
            @ForAll(supplier = AnyId.class) String id, @ForAll(supplier = AnyId.class) String other) {
        Assume.that(!id.equals(other));
        Http self = new Http(node.api(), TestDeployment.token(id));

        assertThat(self.presence(id).get("user").asText()).isEqualTo(id);
        assertThat(self.get("/v1/users/" + ApiClient.encode(id) + "/profile").status())
                .isEqualTo(200);
        assertThat(self.get("/v1/users/" + ApiClient.encode(other) + "/profile").status())
                .isEqualTo(403);
    }
}
