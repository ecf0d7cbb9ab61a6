package dev.zetaarchiver.store;

import java.net.URI;
import java.util.Map;
import java.util.Set;

/** A backend, found through {@link java.util.ServiceLoader} by the scheme of the archive's URI. */
public interface ArchiveStoreProvider {
  /** Returns the schemes served, in lower case. */
  Set<String> schemes();

  /**
   * Returns a store without contacting or creating anything, so that a node starts while its
   * backend is down.
   *
   * @param options the {@code options} of the settings
   * @throws IllegalArgumentException for a wrong URI or option, naming it and the fix
   */
  ArchiveStore open(URI uri, Map<String, String> options);
}
