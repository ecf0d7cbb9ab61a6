package dev.zetaarchiver.internal.s3;

import dev.zetaarchiver.it.harness.S3Server;
import dev.zetaarchiver.store.ArchiveStore;
import dev.zetaarchiver.store.ArchiveStoreContract;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

final class S3ProxyContractTest extends ArchiveStoreContract {
  @AutoClose private static S3Server server;

  @BeforeAll
  static void start(@TempDir Path folder) {
    server = S3Server.s3Proxy(folder);
  }

  @Override
  protected ArchiveStore open(String root) {
    return new S3StoreProvider().open(server.uri(root), server.options());
  }
}
