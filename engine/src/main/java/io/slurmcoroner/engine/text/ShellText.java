package io.slurmcoroner.engine.text;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Turns an argument list into a line that a shell reads back as the same list. */
public final class ShellText {
    private static final Pattern BARE = Pattern.compile("[A-Za-z0-9_@%+:,./-][A-Za-z0-9_@%+=:,./-]*");

    private static final Pattern UNSEEN = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private ShellText() {}

    public static String join(List<String> arguments) {
        return arguments.stream().map(ShellText::quote).collect(Collectors.joining(" "));
    }

    private static String quote(String word) {
        if (BARE.matcher(word).matches()) {
            return word;
        }
        if (!UNSEEN.matcher(word).find()) {
            return "'" + word.replace("'", "'\\''") + "'";
        }
        // A control character must neither reach the terminal nor be lost, so it goes as bash's and zsh's $'\xNN'.
        StringBuilder quoted = new StringBuilder("$'");
        for (byte b : word.getBytes(StandardCharsets.UTF_8)) {
            boolean printable = b >= ' ' && b <= '~' && b != '\'' && b != '\\' && b != '!';
            quoted.append(
                    printable
                            ? String.valueOf((char) b)
                            : "\\x" + HexFormat.of().toHexDigits(b));
        }
        return quoted.append('\'').toString();
    }
}
