package dev.zetaarchiver.internal.s3;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Optional;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.Abortable;

/**
 * Keeps the connection of a refused conditional put out of the pool. MinIO closes it without saying
 * so, and a few such dead connections use up the retries of the next call.
 */
final class DropRefusedConnection implements ExecutionInterceptor {
  @Override
  public Optional<InputStream> modifyHttpResponseContent(
      Context.ModifyHttpResponse context, ExecutionAttributes attributes) {
    InputStream body = context.responseBody().orElse(null);
    if (context.httpResponse().statusCode() == 412 && body instanceof Abortable) {
      ((Abortable) body).abort();
      return Optional.of(new ByteArrayInputStream(new byte[0]));
    }
    return context.responseBody();
  }
}
