package dev.zetaarchiver.internal.health;

/** The kinds of storage request that are counted and timed. */
enum Operation {
  WRITE,
  READ,
  LIST,
  DELETE
}
