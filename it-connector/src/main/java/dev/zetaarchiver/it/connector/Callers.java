package dev.zetaarchiver.it.connector;

import java.util.Arrays;

/** Tells apart the engine's calls to a method that it uses for several purposes. */
final class Callers {
  private Callers() {}

  static boolean include(String simpleClassName, String method) {
    return Arrays.stream(new Throwable().getStackTrace())
        .anyMatch(
            frame ->
                frame.getClassName().endsWith("." + simpleClassName)
                    && frame.getMethodName().equals(method));
  }
}
