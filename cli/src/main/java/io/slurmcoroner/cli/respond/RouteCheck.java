package io.slurmcoroner.cli.respond;

import io.slurmcoroner.cli.options.Login;
import io.slurmcoroner.cli.settings.Credentials;
import io.slurmcoroner.cli.settings.RespondSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.respond.Outputs;
import io.slurmcoroner.respond.TestPage;
import io.slurmcoroner.respond.decide.Receipt;
import io.slurmcoroner.views.text.SafeText;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** {@code coroner respond --test}. */
final class RouteCheck {
    /** Alertmanager tells nobody of an alert that ends within its group_wait, which is 30 s by default. */
    private static final Duration PAST_GROUP_WAIT = Duration.ofSeconds(45);

    private RouteCheck() {}

    static void run(Settings settings, PrintWriter out) throws InterruptedException {
        Outputs outputs = RespondSettings.outputs(settings);
        if (outputs.alertmanagers().isEmpty() && outputs.webhook().isEmpty()) {
            throw Failure.usage("there is nowhere to send a page; give --alertmanager, or set respond.webhook");
        }
        TestPage page = new TestPage(outputs, Credentials.cluster(settings), Login.name());
        List<Receipt> fired = print("test page", page.fire(), out);
        List<Receipt> cleared = List.of();
        if (fired.stream().anyMatch(receipt -> receipt.problem() == null)) {
            if (!outputs.alertmanagers().isEmpty()) {
                out.println("It clears in " + PAST_GROUP_WAIT.toSeconds() + " s, once Alertmanager has passed it on.");
                out.flush();
                Thread.sleep(PAST_GROUP_WAIT.toMillis());
            }
            cleared = print("all-clear", page.clear(), out);
        }
        if (Stream.concat(fired.stream(), cleared.stream()).anyMatch(receipt -> receipt.problem() != null)) {
            throw Failure.of("the test did not get through; check the address and the login of that output");
        }
    }

    private static List<Receipt> print(String news, List<Receipt> receipts, PrintWriter out) {
        for (Receipt receipt : receipts) {
            out.println(SafeText.of("The " + receipt.output()
                    + (receipt.problem() == null
                            ? " took the " + news + "."
                            : " did not get the " + news + ": " + receipt.problem())));
        }
        out.flush();
        return receipts;
    }
}
