package dev.zetaarchiver.internal.backend;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks through the causes of a client library's exception. */
public final class Causes {
  // A chain can be a ring.
  private static final int MAX_DEPTH = 32;

  private Causes() {}

  /** Returns the outermost exception of this type, or null. */
  public static <T extends Throwable> @Nullable T find(Throwable thrown, Class<T> type) {
    return chain(thrown).stream().filter(type::isInstance).map(type::cast).findFirst().orElse(null);
  }

  public static Throwable root(Throwable thrown) {
    List<Throwable> chain = chain(thrown);
    return chain.get(chain.size() - 1);
  }

  /** Returns the exception and its causes, outermost first. */
  public static List<Throwable> chain(Throwable thrown) {
    List<Throwable> chain = new ArrayList<>();
    for (Throwable t = thrown; t != null && chain.size() < MAX_DEPTH; t = t.getCause()) {
      chain.add(t);
    }
    return chain;
  }
}
