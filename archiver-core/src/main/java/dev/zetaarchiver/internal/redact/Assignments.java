package dev.zetaarchiver.internal.redact;

import java.util.regex.Pattern;

/** Finds the places where a secret's name is given a value, in any common syntax. */
final class Assignments {
  private static final Pattern PARSER_TALK =
      Pattern.compile("(?i)(unexpected|unrecognized|illegal|expected|current|next|last) $");
  private static final Pattern SENTENCE = Pattern.compile("[A-Za-z][a-z]{0,11} [a-z(]");
  private static final Pattern AUTH_SCHEME =
      Pattern.compile("(?i)basic|bearer|digest|negotiate|ntlm|token|apikey|aws|aws4-hmac-sha256");

  private final MaskedText text;
  private final Values values;
  private final boolean jaas;

  private Assignments(String input) {
    text = new MaskedText(input);
    values = new Values(text);
    jaas = input.contains("LoginModule");
  }

  static String mask(String input) {
    return new Assignments(input).maskAll();
  }

  private String maskAll() {
    int start = 0;
    while (start < text.length()) {
      int end = text.skip(start, MaskedText::isNamePart);
      start = end == start ? start + 1 : maskValueOf(start, end);
    }
    return text.result();
  }

  /** Returns where to go on, which is {@code end} if the name assigns no secret. */
  private int maskValueOf(int start, int end) {
    if (text.isAnyOf(end, "<>")) {
      return maskXml(start, end);
    }
    int quote = text.skip(end, c -> c == '\\');
    int nameEnd = text.isAnyOf(quote, "\"'`]") ? quote + 1 : end;
    int separator = text.skipSpaces(nameEnd);
    int length = separatorLength(separator);
    if (length == 0) {
      return nameEnd == end && separator > end ? maskAfterSpace(start, end, separator) : end;
    }
    String name = text.slice(start, end);
    int value = text.skipSpaces(separator + length);
    if (nameEnd > end) {
      value = text.skip(value, Character::isWhitespace);
    }
    boolean secret =
        SecretNames.isSecret(name)
            || (name.equals("key") && text.isAnyOf(start - 1, "?&"))
            || (jaas && name.startsWith("user_") && values.isQuoted(value));
    if (!secret || (text.has(end, ": ") && isProse(name, start, value))) {
      return end;
    }
    if (text.has(end - 13, "authorization") || text.has(end - 6, "cookie")) {
      return maskHeader(value, text.has(end - 6, "cookie"));
    }
    boolean spaced = value > separator + length;
    // In "password= user=bob" the password is empty.
    if (spaced && separator == end && text.at(end) == '=' && values.startsAssignment(value)) {
      return end;
    }
    return values.mask(start, value, spaced);
  }

  private int separatorLength(int index) {
    if (text.at(index) == '=') {
      return text.at(index + 1) == '>' ? 2 : 1;
    }
    if (text.at(index) == ':') {
      return text.at(index + 1) == '='
          ? 2
          : text.has(index, "://") || text.has(index, "::") ? 0 : 1;
    }
    if (text.at(index) == '%') {
      return text.has(index, "%3D") ? 3 : 0;
    }
    return text.at(index) == '-' && text.has(index, "-> ") ? 2 : 0;
  }

  /** As in "Unexpected token: FROM" and "Cannot load credentials: connection refused". */
  private boolean isProse(String name, int start, int value) {
    if (SecretNames.isPassword(name)) {
      return false;
    }
    boolean inSentence = text.at(start - 1) == ' ' && MaskedText.isLetter(text.at(start - 2));
    if (inSentence
        && name.equalsIgnoreCase("token")
        && PARSER_TALK.matcher(text.slice(Math.max(0, start - 13), start)).find()) {
      return true;
    }
    String following = text.slice(value, Math.min(text.length(), value + 14));
    return (inSentence || text.at(start - 1) == '$')
        && !text.has(start + name.length() - 13, "authorization")
        && SENTENCE.matcher(following).lookingAt();
  }

  /** {@code --password x}, and SQL's {@code PASSWORD 'x'} and {@code IDENTIFIED BY 'x'}. */
  private int maskAfterSpace(int start, int end, int value) {
    boolean secret =
        text.has(start, "--")
            ? text.at(value) != '-' && SecretNames.isSecret(text.slice(start, end))
            : text.has(start - 11, "identified by ")
                ? text.at(start) == 'B' || values.isQuoted(value)
                : values.isQuoted(value) && SecretNames.isPassword(text.slice(start, end));
    return secret ? values.mask(start, value, /* spaced= */ false) : end;
  }

  /** {@code <password>x</password>}, and Hadoop's {@code <name>…</name><value>x</value>}. */
  private int maskXml(int start, int end) {
    int value = end + 1;
    if (text.has(end, "</name>")) {
      value = text.skip(end + 7, Character::isWhitespace) + 7;
      if (!text.has(value - 7, "<value>")) {
        return end;
      }
    } else if (text.at(start - 1) != '<' || text.at(end) != '>') {
      return end;
    }
    if (!SecretNames.isSecret(text.slice(start, end))) {
      return end;
    }
    int valueEnd = text.skip(value, c -> c != '<');
    return text.has(valueEnd, "</") ? text.mask(value, valueEnd) : end;
  }

  /** Keeps the scheme, which helps a diagnosis, and masks all of its parameters. */
  private int maskHeader(int value, boolean cookie) {
    if (values.isQuoted(value) || text.at(value) == '[') {
      return values.mask(value, value, /* spaced= */ false);
    }
    if (cookie) {
      return text.mask(value, text.lineEnd(value));
    }
    int schemeEnd = text.skip(value, MaskedText::isNamePart);
    if (text.at(schemeEnd) != ' ') {
      return values.mask(value, value, /* spaced= */ false);
    }
    int credentials = text.skipSpaces(schemeEnd);
    if (!AUTH_SCHEME.matcher(text.slice(value, schemeEnd)).matches()) {
      return text.mask(value, text.lineEnd(value));
    }
    return values.startsAssignment(credentials)
        ? text.mask(credentials, text.lineEnd(credentials))
        : values.mask(value, credentials, /* spaced= */ false);
  }
}
