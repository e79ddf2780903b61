package io.slurmcoroner.input.parse;

import java.util.regex.Pattern;

/** How the controller logs a text that a job's owner set. It escapes nothing, so the text can span lines. */
public final class UserText {
    /** Every line that opens one holds this. */
    public static final String KEYWORD = "setting ";

    private static final Pattern OPENING =
            Pattern.compile("(?:\\w++: ){0,4}setting (?:name|comment|admin_comment|extra|account"
                    + "|features|work_dir|dependency|mail_user|wckey) to(?!\\S)");
    private static final Pattern CLOSING =
            Pattern.compile("(?:^| )for (?:JobId=|job_id )\\d\\S*+(?: SLUID=\\S++)?\\s*+$");

    private UserText() {}

    /** Whether the rest of this line is a user's. Only the controller's own lines can say so. */
    public static boolean opens(LineHead head) {
        boolean controllers = head.daemon() == Daemon.SLURMCTLD || head.daemon() == Daemon.UNKNOWN;
        boolean prose = head.isBare() && head.line().startsWith(KEYWORD);
        return controllers
                && !prose
                && head.step() == null
                && OPENING.matcher(head.line())
                        .region(head.messageStart(), head.line().length())
                        .lookingAt();
    }

    public static boolean closes(String line) {
        return CLOSING.matcher(line).find();
    }
}
