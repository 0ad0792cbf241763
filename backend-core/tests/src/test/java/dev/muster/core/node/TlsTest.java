package dev.muster.core.node;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.CqlSession;
import dev.muster.core.local.LocalRedis;
import dev.muster.core.local.Ports;
import dev.muster.core.model.Refusal;
import dev.muster.core.sim.JdkSocket;
import dev.muster.core.testing.Certificate;
import dev.muster.core.testing.Client;
import dev.muster.core.testing.Http;
import dev.muster.core.testing.LocalCassandra;
import dev.muster.core.testing.Prerequisites;
import dev.muster.core.testing.SharedRedis;
import dev.muster.core.testing.TestDeployment;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
    private static final String PASSWORD = "p@ss:word/1";

    private static Certificate certificate;

    @AutoClose
    private final TestDeployment deployment = new TestDeployment();

    @BeforeAll
    static void makeCertificate(@TempDir Path folder) throws IOException, GeneralSecurityException {
        certificate = Certificate.make(folder, "server", "ip:127.0.0.1,dns:localhost");
    }

    @Test
    void socketAndApiSpeakOnlyTls() {
        Node node = deployment
                .set("tls.certificate", certificate.pem())
                .set("tls.key", certificate.key())
                .startNode("one");
        HttpClient https =
                HttpClient.newBuilder().sslContext(certificate.trusting()).build();
        Client client = new Client(JdkSocket.dialer(node.socket(), https)).hello(TestDeployment.token("u"), "phone");
        await().until(client::isWelcomed);

        assertThat(node.socket()).hasScheme("wss");
        assertThat(new Http(node.api(), TestDeployment.token("u"), https)
                        .presence("u")
                        .get("state")
                        .asText())
                .isEqualTo("online");
        assertThatThrownBy(() ->
                        new Http(URI.create(node.api().toString().replace("https", "http")), "").get("/healthz"))
                .hasCauseInstanceOf(IOException.class);
        client.send("{'type':'heartbeat','id':%s}", "x".repeat(200_000));
        await().until(() -> client.closeCode() != 0);
        assertThat(client.closeCode()).isEqualTo(1009);
    }

    @Test
    void keyThatIsNotTheCertificatesStopsTheStart() throws IOException, GeneralSecurityException {
        deployment
                .set("tls.certificate", certificate.pem())
                .set(
                        "tls.key",
                        Certificate.make(deployment.folder(), "other", "ip:127.0.0.1")
                                .key());
        assertThatThrownBy(() -> deployment.startNode("one"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("tls.key");
    }

    @Test
    void redisIsReachedOverTlsAsAUserWithAPassword() throws IOException, GeneralSecurityException {
        deployment
                .on(tlsRedis(certificate))
                .variable("MUSTER_REDIS_PASSWORD", PASSWORD)
                .set("redis.ca", certificate.pem());
        servesAUser();

        deployment.variable("MUSTER_REDIS_PASSWORD", "wrong");
        assertThat(deployment.muster("status").err()).contains("WRONGPASS");
        deployment.variable("MUSTER_REDIS_PASSWORD", PASSWORD).set("redis.ca", "");
        assertThat(deployment.muster("status").err()).contains("certification path");

        Certificate elsewhere = Certificate.make(deployment.folder(), "elsewhere", "dns:redis.example.org");
        deployment.on(tlsRedis(elsewhere)).set("redis.ca", elsewhere.pem());
        assertThat(deployment.muster("status").err()).contains("subject alternative names");
    }

    @Test
    void cassandraIsReachedOverTlsAsARoleWithRightsOnlyOnItsKeyspace() {
        LocalCassandra cassandra = deployment.own(new LocalCassandra(
                """
                authenticator: PasswordAuthenticator
                authorizer: CassandraAuthorizer
                permissions_validity: 0ms
                client_encryption_options: {enabled: true, keystore: "%s", keystore_password: %s, store_type: PKCS12}
                """.formatted(certificate.store(), Certificate.PASSWORD), "-Dcassandra.superuser_setup_delay_ms=0"));
        cassandra.process().awaitOutput("Created default superuser", ofMinutes(1));
        deployment
                .on(SharedRedis.SINGLE.emptied().uri())
                .on(cassandra)
                .set("cassandra.ca", certificate.pem())
                .set("cassandra.username", "muster")
                .variable("MUSTER_CASSANDRA_PASSWORD", "its own");
        String keyspace = deployment.setting("cassandra.keyspace");
        CqlSession admin = deployment.own(cassandra
                .sessionBuilder()
                .withSslContext(certificate.trusting())
                .withAuthCredentials("cassandra", "cassandra")
                .build());
        admin.execute("CREATE ROLE muster WITH PASSWORD = 'its own' AND LOGIN = true");
        assertThatThrownBy(() -> deployment.startNode("early"))
                .hasMessageContainingAll("no CREATE permission", "CREATE KEYSPACE IF NOT EXISTS " + keyspace);
        admin.execute("CREATE KEYSPACE " + keyspace
                + " WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 1}");
        Stream.of("CREATE", "SELECT", "MODIFY")
                .forEach(right -> admin.execute("GRANT " + right + " ON KEYSPACE " + keyspace + " TO muster"));
        deployment.startNode("first").close();
        admin.execute("REVOKE CREATE ON KEYSPACE " + keyspace + " FROM muster");

        servesAUser();

        deployment.variable("MUSTER_CASSANDRA_PASSWORD", "wrong");
        assertThat(deployment.muster("status").err()).contains("password are incorrect");
        deployment
                .variable("MUSTER_CASSANDRA_PASSWORD", "its own")
                .set("cassandra.ca", "")
                .set("cassandra.tls", true);
        assertThat(deployment.muster("status").err()).contains("certification path");
    }

    private String tlsRedis(Certificate identity) {
        Prerequisites.redis();
        int port = Ports.free();
        deployment.own(LocalRedis.single(
                "--tls-port",
                "" + port,
                "--tls-cert-file",
                identity.pem().toString(),
                "--tls-key-file",
                identity.key().toString(),
                "--tls-auth-clients",
                "no",
                "--user",
                "muster",
                "on",
                ">" + PASSWORD,
                "~*",
                "&*",
                "+@all",
                "--user",
                "default",
                "off"));
        return "rediss://muster@127.0.0.1:" + port;
    }

    private void servesAUser() {
        TestDeployment.Host node = deployment.start("one");
        node.service().befriend("u", "friend");
        Client watcher = node.connect("u", "phone").watch("friend");
        await().until(() -> watcher.stateOf("friend").equals("offline"));
        node.connect("friend", "phone");
        await().until(() -> watcher.stateOf("friend").equals("online"));
    }
}
