package dev.zetaarchiver.internal.cluster;

import com.hazelcast.cluster.Member;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.topic.ITopic;
import dev.zetaarchiver.internal.archive.Archive;
import dev.zetaarchiver.internal.archive.ArchiveInfo;
import dev.zetaarchiver.internal.health.Warnings;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether all nodes see one archive, which they do not when its path is local to each.
 * Nodes tell each other the archive id that they find; this costs the backend nothing while they
 * agree.
 */
public final class RollCall {
  private static final String NO_ARCHIVE = "none";

  private final ITopic<String> topic;
  private final Membership membership;
  private final Archive archive;
  private final Warnings warnings;
  private final Map<Member, String> others = new ConcurrentHashMap<>();
  private volatile @Nullable String own;

  public RollCall(
      HazelcastInstance hazelcast, Membership membership, Archive archive, Warnings warnings) {
    topic = hazelcast.getTopic("zeta-archiver-roll-call");
    this.membership = membership;
    this.archive = archive;
    this.warnings = warnings;
    topic.addMessageListener(
        message -> {
          Member sender = message.getPublishingMember();
          if (sender != null && !sender.localMember()) {
            others.put(sender, message.getMessageObject());
          }
        });
  }

  /** Takes the id from the active master's own setting up of the archive. */
  public void found(ArchiveInfo info) {
    own = info.archiveId();
  }

  /** Tells the others what this node sees. Called every few seconds. */
  public void answer() throws IOException {
    others.keySet().retainAll(membership.members());
    // Looking before anyone has made the archive would find none for a harmless reason.
    if ((own == null || own.equals(NO_ARCHIVE))
        && others.values().stream().anyMatch(id -> !id.equals(NO_ARCHIVE))) {
      own = archive.info().map(ArchiveInfo::archiveId).orElse(NO_ARCHIVE);
    }
    String id = own;
    if (id != null) {
      topic.publishAsync(id);
    }
    warning().ifPresent(warning -> warnings.warn("roll-call", "{}", warning));
  }

  public Optional<String> warning() {
    String id = own;
    if (id == null) {
      return Optional.empty();
    }
    String differing =
        others.entrySet().stream()
            .filter(other -> !other.getValue().equals(id))
            .map(other -> Membership.name(other.getKey().getAddress()))
            .sorted()
            .limit(10)
            .collect(Collectors.joining(", "));
    return differing.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "Nodes see different archives: "
                + archive.location()
                + " on this node is not the archive of "
                + differing
                + ". Set history-archive.uri to storage that all nodes share.");
  }
}
