package dev.zetaarchiver.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.zetaarchiver.internal.audit.retention.Retention;
import dev.zetaarchiver.internal.settings.Stores;
import dev.zetaarchiver.store.ArchiveStore;
import dev.zetaarchiver.store.ArchiveStoreProvider;
import dev.zetaarchiver.store.Listing;
import dev.zetaarchiver.store.StoreException;
import dev.zetaarchiver.store.StoreKey;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands that pass over all runs name one in cold storage, do the rest, and exit with 1. */
class ColdCommandsTest {
  /** Serves a local archive in which the snapshot of one job is cold. */
  public static final class Glacier implements ArchiveStoreProvider {
    @Override
    public Set<String> schemes() {
      return Set.of("glacier");
    }

    @Override
    public ArchiveStore open(URI uri, Map<String, String> options) {
      return new OneColdJob(Stores.open(Path.of(uri.getPath()).toUri(), options));
    }
  }

  private record OneColdJob(ArchiveStore real) implements ArchiveStore {
    @Override
    public byte[] read(StoreKey key, int maxBytes) throws StoreException {
      if (key.path().startsWith("jobs/") && key.path().contains("/" + Samples.CLEAN + "_")) {
        throw new StoreException(StoreException.Kind.COLD, key + " is in Glacier");
      }
      return real.read(key, maxBytes);
    }

    @Override
    public String location() {
      return real.location();
    }

    @Override
    public boolean create(StoreKey key, byte[] content) throws StoreException {
      return real.create(key, content);
    }

    @Override
    public void replace(StoreKey key, byte[] content) throws StoreException {
      real.replace(key, content);
    }

    @Override
    public Listing list(String prefix) throws StoreException {
      return real.list(prefix);
    }

    @Override
    public void delete(Collection<StoreKey> keys) throws StoreException {
      real.delete(keys);
    }

    @Override
    public void close() {
      real.close();
    }
  }

  @TempDir Path folder;
  private Path cold;

  @BeforeEach
  void archiveFourRuns() throws IOException {
    cold = Samples.objectOf(Samples.archive(folder, Samples.quarter()), Samples.CLEAN);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      verify         | could not read 1 object in cold storage, and found no other problem
      reindex        | 0 removed, 1 unreadable
      export --out - | Exported 3 runs, but the export is incomplete
      """)
  void passNamesTheColdRun(String command, String summary) {
    assertThat(failureOf(command)).contains(summary);
    assertThat(Cli.ok("verify", "-a", folder).err())
        .contains("Checked 4 runs; the archive is whole");
  }

  @Test
  void sweepLeavesTheColdRunThatItMustJudge() throws IOException {
    Cli.ok("hold", "add", "case", "--name", "legacy", "-a", folder);
    Samples.record(folder, Retention.of(Duration.ofDays(1), Duration.ofDays(1)));

    assertThat(failureOf("sweep")).contains("Deleted 2 expired runs", "Left 1 object");
    assertThat(cold).exists();
  }

  private String failureOf(String command) {
    Cli.Result result =
        new Cli()
            .run(
                Stream.concat(Stream.of(command.split(" ")), Stream.of("-a", "glacier://" + folder))
                    .toArray())
            .exits(1);
    assertThat(result.out() + result.err()).contains("cold " + folder.relativize(cold));
    return result.err();
  }
}
