package dev.zetaarchiver.internal.archive;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty archive. */
abstract class OnEmptySite {
  Site site;
  Archive archive;

  @BeforeEach
  void openSite(@TempDir Path folder) {
    site = new Site(folder.resolve("archive"));
    archive = site.archive;
  }

  @AfterEach
  void closeSite() {
    site.close();
  }
}
