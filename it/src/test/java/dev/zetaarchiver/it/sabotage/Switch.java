package dev.zetaarchiver.it.sabotage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The engine's side of a {@link Sabotage}: obeys the files in its folder. */
final class Switch {
  static final String FOLDER_PROPERTY = "sabotage.folder";

  private Switch() {}

  static void obey(String part) {
    Path folder = Path.of(System.getProperty(FOLDER_PROPERTY));
    try {
      while (Files.exists(folder.resolve(part + "-HANG"))) {
        folder.resolve(part + "-struck").toFile().createNewFile();
        Thread.sleep(50);
      }
      if (Files.exists(folder.resolve(part + "-THROW"))) {
        folder.resolve(part + "-struck").toFile().createNewFile();
        throw new IllegalStateException("sabotaged");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
