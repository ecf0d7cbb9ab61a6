package dev.zetaarchiver.it.plugin;

import dev.zetaarchiver.store.ArchiveStore;
import dev.zetaarchiver.store.ArchiveStoreContract;
import java.net.URI;
import java.nio.file.Path;
import java.util.Collections;
import org.junit.jupiter.api.io.TempDir;

class FlatStoreTest extends ArchiveStoreContract {
  @TempDir Path folder;

  @Override
  protected ArchiveStore open(String root) {
    URI uri = URI.create("flat://" + folder.resolve(root).toUri().getRawPath());
    return new FlatStoreProvider().open(uri, Collections.emptyMap());
  }
}
