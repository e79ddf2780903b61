package io.slurmcoroner.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.input.Failure;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ListenOptionTest {
    private final StringWriter err = new StringWriter();

    @Test
    void aChosenPortThatIsTakenStopsItButATakenDefaultOnlyWarns() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            InetSocketAddress address = InetSocketAddress.createUnresolved("127.0.0.1", taken.getLocalPort());
            Settings chosen = Settings.load(null, Map.of(), Map.of("http.listen", "127.0.0.1:" + address.getPort()));
            assertThatThrownBy(() -> new ListenOption().open(chosen, address, new PrintWriter(err)))
                    .isInstanceOf(Failure.class)
                    .hasMessageContaining("give --http-listen another HOST:PORT, or off");

            new ListenOption()
                    .open(Settings.load(null, Map.of(), Map.of()), address, new PrintWriter(err))
                    .close();
            assertThat(err.toString()).contains("going on without metrics", "--http-listen");
        }
    }

    @Test
    void aBarePortIsRefusedRatherThanOpenedToEverybody() {
        ListenOption option = new ListenOption();
        option.listen = ":9470";
        assertThatThrownBy(() -> option.open(Settings.load(null, Map.of(), Map.of()), new PrintWriter(err)))
                .hasMessageContaining("write HOST:PORT");
    }
}
