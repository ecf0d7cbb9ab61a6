package dev.zetaarchiver.internal.s3;

import dev.zetaarchiver.store.Listing;
import dev.zetaarchiver.store.StoreException;
import dev.zetaarchiver.store.StoreException.Kind;
import dev.zetaarchiver.store.StoreKey;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Fetches a page of keys when the last is used up. */
final class S3Listing implements Listing {
  private final S3Connection connection;
  private final S3Root root;
  private final String prefix;
  private final Queue<StoreKey> page = new ArrayDeque<>();
  private @Nullable String token;
  private boolean more;

  S3Listing(S3Connection connection, S3Root root, String prefix) {
    this.connection = connection;
    this.root = root;
    this.prefix = prefix;
    // Some stores reject a prefix such as "../" that no key can have.
    this.more = StoreKey.parse(prefix).isPresent() || StoreKey.parse(prefix + "a").isPresent();
  }

  @Override
  public @Nullable StoreKey next() throws StoreException {
    // A page may be short or empty without being the last.
    while (page.isEmpty() && more) {
      more = connection.call(S3Action.LIST, root.locate(prefix), this::fetch);
    }
    return page.poll();
  }

  private boolean fetch(S3Client client) {
    ListObjectsV2Response response =
        client.listObjectsV2(
            request ->
                request
                    .bucket(root.bucket())
                    .prefix(root.objectName(prefix))
                    .continuationToken(token)
                    // A stray name may hold characters that XML cannot.
                    .encodingType(EncodingType.URL));
    if (response.isTruncated() == null) {
      throw S3Fault.notS3();
    }
    String next = response.nextContinuationToken();
    if (response.isTruncated() && (next == null || next.isEmpty() || next.equals(token))) {
      throw new S3Fault(
          Kind.UNAVAILABLE,
          "the store cut the listing short with no way to go on. It must support ListObjectsV2.");
    }
    for (S3Object object : response.contents()) {
      root.keyOf(object.key()).ifPresent(page::add);
    }
    token = next;
    return response.isTruncated();
  }
}
