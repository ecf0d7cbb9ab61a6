package dev.zetaarchiver.store;

import org.jspecify.annotations.Nullable;

/** Keys fetched as they are asked for, by one thread. */
public interface Listing extends AutoCloseable {
  /**
   * Returns the next key, or null after the last. A listing that cannot go on throws; it never ends
   * early.
   */
  @Nullable StoreKey next() throws StoreException;

  @Override
  default void close() {}
}
