package dev.zetaarchiver.internal.s3;

import dev.zetaarchiver.it.harness.S3Server;
import dev.zetaarchiver.store.ArchiveStore;
import dev.zetaarchiver.store.StoreKey;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a prefix of its own on S3Proxy, reached through a {@link FaultyFront}. */
abstract class BehindAFront {
  static final StoreKey KEY = StoreKey.of("jobs/key");
  static final byte[] CONTENT = {1, 2, 3};

  @AutoClose static S3Server server;

  @AutoClose FaultyFront front;
  final String prefix = UUID.randomUUID().toString();
  private final List<ArchiveStore> opened = new ArrayList<>();

  @BeforeAll
  static void startServer(@TempDir Path folder) {
    server = S3Server.s3Proxy(folder);
  }

  @BeforeEach
  final void startFront() throws IOException {
    front = new FaultyFront(server.endpoint());
  }

  @AfterEach
  final void closeStores() {
    opened.forEach(ArchiveStore::close);
  }

  /** Opens a store with these options, each name followed by its value, over the working ones. */
  final ArchiveStore store(String... changes) {
    return storeAt(server.uri(prefix), changes);
  }

  final ArchiveStore storeAt(URI uri, String... changes) {
    Map<String, String> options = server.options();
    options.put("endpoint", front.endpoint());
    for (int i = 0; i < changes.length; i += 2) {
      options.put(changes[i], changes[i + 1]);
    }
    ArchiveStore store = new S3StoreProvider().open(uri, options);
    opened.add(store);
    return store;
  }

  /** S3Proxy answers a delete in a missing bucket with success. */
  static List<ThrowingCallable> everyCallButDelete(ArchiveStore store) {
    return everyCall(store).subList(0, 4);
  }

  static List<ThrowingCallable> everyCall(ArchiveStore store) {
    return List.of(
        () -> store.create(KEY, CONTENT),
        () -> store.replace(KEY, CONTENT),
        () -> store.read(KEY, 10),
        () -> store.list("").next(),
        () -> store.delete(List.of(KEY)));
  }
}
