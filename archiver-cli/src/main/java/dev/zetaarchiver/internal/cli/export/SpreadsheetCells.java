package dev.zetaarchiver.internal.cli.export;

import java.util.regex.Pattern;

/** Keeps a spreadsheet from running, rounding or splitting a text. */
final class SpreadsheetCells {
  // Excel holds 32,767 characters a cell and starts a new row with the rest.
  static final int MAX_CHARACTERS = 32_000;

  private static final String CUT = "\n[... cut to fit a spreadsheet cell ...]\n";
  private static final String FORMULA_STARTS = "=+-@＝＋－＠";
  private static final Pattern MISREAD_NUMBER = Pattern.compile("\\d{12,}+|0\\d++|\\d++[eE]\\d++");

  private SpreadsheetCells() {}

  static String asText(String text) {
    // A trailing tab makes it text without a visible mark or a formula, and SQL casts ignore it.
    if (MISREAD_NUMBER.matcher(text).matches()) {
      return cut(text + '\t');
    }
    return cut(disarm(text));
  }

  // Where Excel splits on semicolons it ignores our quotes, so a cell may also start after a
  // semicolon or a line break.
  private static String disarm(String text) {
    StringBuilder safe = new StringBuilder(text.length() + 1);
    if (text.startsWith("\t") || text.startsWith("\r")) {
      safe.append('\'');
    }
    boolean mayStartCell = true;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (mayStartCell && FORMULA_STARTS.indexOf(c) >= 0) {
        safe.append('\'');
      }
      // Spreadsheets drop a NUL, which would uncover what follows it, and many readers stop at it.
      safe.append(c == 0 ? '\uFFFD' : c);
      mayStartCell = c == ';' || c == '\n' || c == '\r' || (mayStartCell && (c <= ' ' || c == '"'));
    }
    return safe.toString();
  }

  private static String cut(String text) {
    if (text.length() <= MAX_CHARACTERS) {
      return text;
    }
    int kept = (MAX_CHARACTERS - CUT.length()) / 2 - 2;
    int headEnd = Character.isLowSurrogate(text.charAt(kept)) ? kept - 1 : kept;
    int tailStart = text.length() - kept;
    tailStart += Character.isLowSurrogate(text.charAt(tailStart)) ? 1 : 0;
    return text.substring(0, headEnd) + CUT + disarm(text.substring(tailStart));
  }
}
