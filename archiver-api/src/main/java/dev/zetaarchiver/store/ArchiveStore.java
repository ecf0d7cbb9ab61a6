package dev.zetaarchiver.store;

import java.time.Instant;
import java.util.Collection;

/**
 * A place for small objects. It is safe for many threads, and for many processes on one location. A
 * write is atomic and durable: a reader sees the whole object or none of it, and every read and
 * listing that starts after the write returns sees it. Every call ends in a bounded time.
 */
public interface ArchiveStore extends AutoCloseable {
  /** Returns the root as an operator would write it, without credentials. */
  String location();

  /**
   * Writes an object unless the key exists. Of racing writers exactly one wins.
   *
   * @return false if the key existed, which may be from the store's retry of this very call
   */
  boolean create(StoreKey key, byte[] content) throws StoreException;

  /** Writes an object, whether or not the key exists. A reader sees the old content or the new. */
  void replace(StoreKey key, byte[] content) throws StoreException;

  /**
   * Returns an object's content.
   *
   * @throws StoreException {@code NOT_FOUND} if there is none; {@code TOO_LARGE}, without holding
   *     it in memory, if it has more than {@code maxBytes}
   */
  byte[] read(StoreKey key, int maxBytes) throws StoreException;

  /**
   * Lists, lazily and in any order, the keys that start with {@code prefix}, at any depth. The
   * prefix may be empty or end inside a name. A key that exists throughout is listed once. Whatever
   * is no {@link StoreKey} is passed over. A root to which nothing was written yet lists as empty,
   * and is not created.
   */
  Listing list(String prefix) throws StoreException;

  /** Deletes objects; a missing one is no error. After a failure any of them may be gone. */
  void delete(Collection<StoreKey> keys) throws StoreException;

  /**
   * Deletes the temporary files of writes that began before {@code cutoff} and never ended.
   *
   * @return how many were deleted
   */
  default int deleteAbandonedWrites(Instant cutoff) throws StoreException {
    return 0;
  }

  @Override
  void close();
}
