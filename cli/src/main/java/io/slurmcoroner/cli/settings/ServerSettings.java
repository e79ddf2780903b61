package io.slurmcoroner.cli.settings;

import io.slurmcoroner.connectors.http.Endpoint;
import io.slurmcoroner.input.Failure;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The address of an HTTP server and the way in, under one key such as {@code index}. */
final class ServerSettings {
    private final String name;
    private final Setting<URI> url;
    private final Setting<String> user;
    private final Secret password;
    private final Secret apiKey;
    private final Setting<Path> caFile;

    /** A value that is given itself, which suits the environment, or as the name of a file. */
    private record Secret(Setting<String> value, Setting<Path> file) {
        static Secret of(String key) {
            return new Secret(Setting.of(key, text -> text, null), Setting.of(key + "-file", Path::of, null));
        }

        Optional<String> find(Settings settings) {
            if (settings.find(value).isPresent() && settings.find(file).isPresent()) {
                throw Failure.usage("set " + value.key() + " or " + file.key() + ", not both");
            }
            return settings.find(value).or(() -> settings.find(file).map(this::read));
        }

        private String read(Path path) {
            try {
                return Files.readString(path).strip();
            } catch (IOException e) {
                // The path stays out: it may be the secret, put under the wrong key.
                throw Failure.usage("cannot read the file that " + file.key() + " names; check its path and mode");
            }
        }
    }

    ServerSettings(String name) {
        this.name = name;
        url = Setting.of(name + ".url", Endpoint::url, null);
        user = Setting.of(name + ".user", text -> text, null);
        password = Secret.of(name + ".password");
        apiKey = Secret.of(name + ".api-key");
        caFile = Setting.of(name + ".ca-file", Path::of, null);
    }

    List<Setting<?>> all() {
        return List.of(url, user, password.value(), password.file(), apiKey.value(), apiKey.file(), caFile);
    }

    boolean isSet(Settings settings) {
        return settings.find(url).isPresent();
    }

    Endpoint endpoint(Settings settings) {
        URI address = settings.find(url)
                .orElseThrow(() -> Failure.usage("no server is named; give --url, or the setting " + url.key()));
        return new Endpoint(
                name,
                address,
                authorization(settings).orElse(null),
                settings.find(caFile).map(Endpoint::trusting).orElse(null));
    }

    private Optional<String> authorization(Settings settings) {
        Optional<String> userName = settings.find(user);
        Optional<String> secret = password.find(settings);
        Optional<String> key = apiKey.find(settings);
        if (userName.isPresent() != secret.isPresent()) {
            throw Failure.usage("%1$s.user and %1$s.password (or %1$s.password-file) go together".formatted(name));
        }
        if (userName.isPresent() && key.isPresent()) {
            throw Failure.usage("set %1$s.user or an API key for %1$s.url, not both".formatted(name));
        }
        return userName.map(who -> Endpoint.basic(who, secret.orElseThrow())).or(() -> key.map(Endpoint::apiKey));
    }
}
