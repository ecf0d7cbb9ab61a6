package dev.zetaarchiver.it.connector;

import java.io.Serializable;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** An exception for the scripted source to throw. */
public final class Fault implements Serializable {
  private static final long serialVersionUID = 1;

  private final String type;
  private final String message;
  private final @Nullable String sqlState;
  private final @Nullable Fault cause;

  private Fault(String type, String message, @Nullable String sqlState, @Nullable Fault cause) {
    this.type = type;
    this.message = message;
    this.sqlState = sqlState;
    this.cause = cause;
  }

  /** An {@link IllegalStateException}. */
  public static Fault of(String message) {
    return of(IllegalStateException.class, message);
  }

  public static Fault of(Class<? extends Exception> type, String message) {
    return of(type.getName(), message);
  }

  /** Any exception on the engine's class path whose constructor takes a message. */
  public static Fault of(String className, String message) {
    return new Fault(className, message, null, null);
  }

  public static Fault sql(String message, String sqlState) {
    return new Fault(SQLException.class.getName(), message, sqlState, null);
  }

  public Fault causedBy(Fault cause) {
    return new Fault(type, message, sqlState, cause);
  }

  Exception create() throws ReflectiveOperationException {
    Exception exception;
    if (sqlState != null) {
      exception = new SQLException(message, sqlState);
    } else if (type.equals(IllegalStateException.class.getName())) {
      // Without reflection's frames, which a real connector's trace would not have.
      exception = new IllegalStateException(message);
    } else {
      exception =
          Class.forName(type)
              .asSubclass(Exception.class)
              .getConstructor(String.class)
              .newInstance(message);
    }
    if (cause != null) {
      exception.initCause(cause.create());
    }
    return exception;
  }
}
