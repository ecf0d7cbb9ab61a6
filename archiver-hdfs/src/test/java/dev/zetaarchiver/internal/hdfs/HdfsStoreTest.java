package dev.zetaarchiver.internal.hdfs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.zetaarchiver.it.harness.HdfsCluster;
import dev.zetaarchiver.store.ArchiveStore;
import dev.zetaarchiver.store.ArchiveStoreContract;
import dev.zetaarchiver.store.Failures;
import dev.zetaarchiver.store.Listing;
import dev.zetaarchiver.store.StoreException.Kind;
import dev.zetaarchiver.store.StoreKey;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.SafeModeAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class HdfsStoreTest extends ArchiveStoreContract {
  private static final StoreKey KEY = StoreKey.of("jobs/0a1/key");
  private static final byte[] CONTENT = {1, 2, 3};

  @AutoClose private static HdfsCluster cluster;

  private final String name = UUID.randomUUID().toString();
  private final Path folder = new Path("/" + name);
  @AutoClose private final ArchiveStore store = open(name);

  @BeforeAll
  static void start(@TempDir File data) {
    cluster = HdfsCluster.single(data.toPath());
  }

  @Override
  protected ArchiveStore open(String root) {
    return open(cluster.uri(root), Map.of());
  }

  private static ArchiveStore open(URI uri, Map<String, String> options) {
    return new HdfsStoreProvider().open(uri, options);
  }

  private static DistributedFileSystem fs() throws IOException {
    return cluster.mini().getFileSystem();
  }

  @Test
  void readingCreatesNothing() throws Exception {
    assertThat(store.list("").next()).isNull();
    store.delete(List.of(KEY));
    store.deleteAbandonedWrites(Instant.now());

    assertThat(fs().exists(folder)).isFalse();
  }

  @Test
  void lostRaceAndDeleteLeaveNoFileOrFolder() throws Exception {
    store.create(KEY, CONTENT);
    store.create(KEY, CONTENT);
    store.delete(List.of(KEY));

    assertThat(fs().getContentSummary(folder).getFileCount()).isZero();
    assertThat(fs().exists(new Path(folder, "jobs"))).isFalse();
  }

  @Test
  void abandonedWriteIsHiddenAndClearedOnceOld() throws Exception {
    Path abandoned = new Path(folder, ".tmp/dead.part");
    fs().create(abandoned).close();

    assertThat(store.list("").next()).isNull();
    assertThat(store.deleteAbandonedWrites(Instant.now().minusSeconds(3600))).isZero();
    assertThat(store.deleteAbandonedWrites(Instant.now().plusSeconds(3600))).isOne();
    assertThat(fs().exists(abandoned)).isFalse();
  }

  @Test
  void strayFilesArePassedOver() throws Exception {
    store.create(KEY, CONTENT);
    fs().create(new Path(folder, "jobs/copy of key")).close();

    Listing listing = store.list("");
    assertThat(listing.next()).isEqualTo(KEY);
    assertThat(listing.next()).isNull();
  }

  @Test
  void rootThatIsAFileIsNotAnEmptyArchive() throws Exception {
    fs().create(folder).close();

    Failures.of(Kind.UNAVAILABLE, () -> store.list("").next()).contains("not a folder");
    Failures.of(Kind.UNAVAILABLE, () -> store.read(KEY, 10)).contains("a file is where");
    Failures.of(Kind.UNAVAILABLE, () -> store.create(KEY, CONTENT)).contains("a file is where");
  }

  @Test
  void refusedPermissionIsAuth() throws Exception {
    store.create(KEY, CONTENT);
    fs().setPermission(folder, new FsPermission("700"));

    try (ArchiveStore stranger = open(cluster.uri(name), Map.of("user", "stranger"))) {
      for (ThrowingCallable call : everyCall(stranger)) {
        Failures.of(Kind.AUTH, call).contains(name, "access denied", "user=stranger");
      }
    }
  }

  @Test
  void usedUpQuotaIsNamedAndLeavesNoFile() throws Exception {
    fs().mkdirs(folder);
    fs().setQuota(folder, 1000, 1);

    Failures.of(Kind.UNAVAILABLE, () -> store.create(KEY, CONTENT)).contains("quota is used up");
    assertThat(fs().getContentSummary(folder).getFileCount()).isZero();
  }

  @Test
  void safeModeIsNamed() throws Exception {
    fs().setSafeMode(SafeModeAction.ENTER);
    try {
      Failures.of(Kind.UNAVAILABLE, () -> store.create(KEY, CONTENT)).contains("is in safe mode");
    } finally {
      fs().setSafeMode(SafeModeAction.LEAVE);
    }
  }

  @Test
  void storeAndSharedFileSystemsDoNotCloseEachOther() throws Exception {
    store.create(KEY, CONTENT);
    // What Hadoop's shutdown hook does.
    FileSystem.closeAll();
    assertThat(store.read(KEY, 10)).isEqualTo(CONTENT);

    FileSystem shared = FileSystem.get(cluster.uri(name), new Configuration());
    store.close();
    assertThat(shared.exists(folder)).isTrue();
    Failures.of(Kind.UNAVAILABLE, () -> store.read(KEY, 10)).contains("closed");
  }

  @Test
  void storeOutlivesAnOutage() throws Exception {
    store.create(KEY, CONTENT);

    cluster.stop();
    try {
      for (ThrowingCallable call : everyCall(store)) {
        Failures.of(Kind.UNAVAILABLE, call).contains(name, "no connection to the cluster");
      }
    } finally {
      cluster.start();
    }
    assertThat(store.read(KEY, 10)).isEqualTo(CONTENT);
    assertThat(store.create(StoreKey.of("later"), CONTENT)).isTrue();
  }

  @Test
  void silentNameNodeEndsTheCall() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
        ArchiveStore waiting =
            open(
                URI.create("hdfs://127.0.0.1:" + silent.getLocalPort() + "/a"),
                Map.of("timeout", "1s", "ipc.client.rpc-timeout.ms", "0"))) {
      Failures.of(Kind.UNAVAILABLE, () -> waiting.read(KEY, 10))
          .contains("did not answer in time", "options.timeout");
    }
  }

  @Test
  void brokenSiteFileIsNamed(@TempDir File conf) throws Exception {
    Files.writeString(conf.toPath().resolve("hdfs-site.xml"), "<configuration><property>");

    try (ArchiveStore broken = open(cluster.uri(name), Map.of("site-files", conf.getPath()))) {
      Failures.of(Kind.UNAVAILABLE, () -> broken.read(KEY, 10)).contains("hdfs-site.xml", "XML");
    }
  }

  private static List<ThrowingCallable> everyCall(ArchiveStore store) {
    return List.of(
        () -> store.create(KEY, CONTENT),
        () -> store.read(KEY, 10),
        () -> store.list("").next(),
        () -> store.delete(List.of(KEY)));
  }
}
