package dev.muster.core.node;

import dev.muster.core.model.Futures;
import dev.muster.core.model.Refusal;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Reads the PEM files that settings name. */
final class Pem {
    private Pem() {}

    static @Nullable KeyManagerFactory identity(SettingValues values) {
        if (values.text("tls.key").isEmpty()) {
            return null;
        }
        PemKeyCertOptions files = new PemKeyCertOptions()
                .setCertValue(read(values, "tls.certificate"))
                .setKeyValue(read(values, "tls.key"));
        try {
            return files.getKeyManagerFactory(null);
        } catch (Exception e) {
            throw Refusal.badInput("tls.certificate and tls.key must be a certificate and its unencrypted key, in PEM: "
                    + Futures.message(e));
        }
    }

    static @Nullable TrustManagerFactory trust(SettingValues values, String key) {
        if (values.text(key).isEmpty()) {
            return null;
        }
        PemTrustOptions file = new PemTrustOptions().addCertValue(read(values, key));
        try {
            return file.getTrustManagerFactory(null);
        } catch (Exception e) {
            throw values.impossible(key, "a file of PEM certificates");
        }
    }

    static SSLContext context(@Nullable KeyManagerFactory identity, @Nullable TrustManagerFactory trust) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    identity == null ? null : identity.getKeyManagers(),
                    trust == null ? null : trust.getTrustManagers(),
                    null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Buffer read(SettingValues values, String key) {
        try {
            return Buffer.buffer(Files.readAllBytes(Path.of(values.text(key))));
        } catch (IOException | InvalidPathException e) {
            throw values.impossible(key, "a file that can be read");
        }
    }
}
