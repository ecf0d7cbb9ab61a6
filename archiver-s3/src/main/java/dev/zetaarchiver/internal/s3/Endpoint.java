package dev.zetaarchiver.internal.s3;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The address of an S3 server, and what it implies. */
final class Endpoint {
  private static final Pattern AWS_REGION =
      Pattern.compile(
          "(?:^|[.-])([a-z]{2}(?:-gov)?-[a-z]+-\\d+)(?:\\.vpce)?\\.amazonaws\\.com(?:\\.cn)?$");

  private final URI uri;

  private Endpoint(URI uri) {
    this.uri = uri;
  }

  /** Parses a URL or, as Hadoop allows, a bare host. No message repeats it: it may hold keys. */
  static Endpoint parse(String text, boolean tls) {
    String url = text.contains("://") ? text : (tls ? "https://" : "http://") + text;
    URI uri;
    try {
      uri = new URI(url.replaceFirst("/+$", ""));
    } catch (URISyntaxException e) {
      throw malformed();
    }
    String scheme = String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT);
    if (!scheme.matches("https?")
        || uri.getHost() == null
        || uri.getPort() > 65_535
        || uri.getUserInfo() != null
        || uri.getQuery() != null
        || uri.getFragment() != null) {
      throw malformed();
    }
    return new Endpoint(
        URI.create(
            scheme + "://" + uri.getRawAuthority().toLowerCase(Locale.ROOT) + uri.getRawPath()));
  }

  private static IllegalArgumentException malformed() {
    return new IllegalArgumentException(
        "options.endpoint is not a server's address. Write https://host or http://host:port, with"
            + " no user, password, query or underscore.");
  }

  URI uri() {
    return uri;
  }

  /** Returns the region that an AWS host name holds, or null. */
  @Nullable String region() {
    Matcher matcher = AWS_REGION.matcher(uri.getHost());
    return matcher.find() ? matcher.group(1) : null;
  }

  /** Tells whether this is Hadoop's way to say "AWS, in whichever region". */
  boolean isGlobalAws() {
    return uri.getHost().equals("s3.amazonaws.com");
  }

  /** Tells whether this looks like a server that has no DNS name for each bucket. */
  boolean looksSelfHosted() {
    return uri.getPort() >= 0 || !uri.getHost().contains(".");
  }
}
