package dev.muster.core.cli;

import dev.muster.core.node.NodeAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedTrustManager;

/**
 * Trusts only the certificate that a node recorded in its data folder. The usual checks cannot be used there: the command
 * connects to a local IP address, which a certificate rarely names, and the issuer may be a private authority.
 */
final class PinnedCertificate extends X509ExtendedTrustManager {
    private final NodeAddress node;

    private PinnedCertificate(NodeAddress node) {
        this.node = node;
    }

    static SSLContext context(NodeAddress node) {
        try {
            SSLContext pinned = SSLContext.getInstance("TLS");
            pinned.init(null, new TrustManager[] {new PinnedCertificate(node)}, null);
            return pinned;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        if (!node.hasCertificate(chain[0])) {
            throw new CertificateException("its certificate is not the one that the node recorded in the data folder.");
        }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        checkServerTrusted(chain, authType);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        checkServerTrusted(chain, authType);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        throw new CertificateException("A command accepts no connections.");
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        checkClientTrusted(chain, authType);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        checkClientTrusted(chain, authType);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return new X509Certificate[0];
    }
}
