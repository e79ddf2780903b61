package io.slurmcoroner.connectors.http;

import io.slurmcoroner.input.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * Where a server is and how to be let in.
 *
 * @param settings what its settings start with, so that an error can name the one to change
 * @param authorization the value of the Authorization header: a secret
 * @param tls trusts a private CA; null for the JDK's own list
 * @param secret whether the address is all there is to set, and so secret that only its host may be shown
 */
public record Endpoint(
        String settings,
        URI url,
        @Nullable String authorization,
        @Nullable SSLContext tls,
        boolean secret) {
    public Endpoint(String settings, URI url, @Nullable String authorization, @Nullable SSLContext tls) {
        this(settings, url, authorization, tls, false);
    }

    /** An address such as a webhook's, which may hold a token, or a user and a password. */
    public static Endpoint ofSecretUrl(String setting, URI url) {
        String login = url.getUserInfo();
        return new Endpoint(setting, url, login == null ? null : "Basic " + base64(login), null, true);
    }

    String urlSetting() {
        return secret ? settings : settings + ".url";
    }

    /** Reads an address, which may have a path in front of the API. */
    public static URI url(String text) {
        try {
            URI url = new URI(text.replaceAll("/+$", ""));
            if (url.getRawUserInfo() != null) {
                throw new IllegalArgumentException("leave the user and password out; they have settings of their own");
            }
            if (("http".equals(url.getScheme()) || "https".equals(url.getScheme()))
                    && url.getHost() != null
                    && url.getPort() <= 65535
                    && url.getRawQuery() == null
                    && url.getRawFragment() == null) {
                return url;
            }
        } catch (URISyntaxException e) {
            // Its message quotes the text, which may hold a password.
        }
        throw new IllegalArgumentException("write an address of the form https://HOST:PORT");
    }

    public static String basic(String user, String password) {
        return "Basic " + base64(user + ":" + password);
    }

    /** Takes the encoded key, or {@code id:key} as Beats do. */
    public static String apiKey(String key) {
        // The JDK would refuse such a header with a message that quotes it.
        if (!key.matches("\\p{Graph}+")) {
            throw Failure.usage("an API key is one word of printable ASCII; give its encoded form, or id:key");
        }
        return "ApiKey " + (key.contains(":") ? base64(key) : key);
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    }

    /** Trusts the certificates in a PEM file, and no others. */
    public static SSLContext trusting(Path pem) {
        try (InputStream in = Files.newInputStream(pem)) {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                trusted.setCertificateEntry("ca" + trusted.size(), each);
            }
            if (trusted.size() == 0) {
                throw Failure.usage(pem + " holds no certificate; give the CA's certificate in PEM form");
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            SSLContext tls = SSLContext.getInstance("TLS");
            tls.init(null, trust.getTrustManagers(), null);
            return tls;
        } catch (IOException | GeneralSecurityException e) {
            throw Failure.usage("cannot read " + pem + " as PEM certificates; check its path, mode and content");
        }
    }

    @Override
    public String toString() {
        return secret ? url.getHost() : url.toString();
    }
}
