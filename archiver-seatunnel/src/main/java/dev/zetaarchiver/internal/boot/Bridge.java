package dev.zetaarchiver.internal.boot;

import org.jspecify.annotations.Nullable;

/** What the woven engine classes call, since they cannot see into the agent's class loader. */
public final class Bridge {
  private static final String RECEIVER = "dev.zetaarchiver.internal.node.Lifecycle";

  private static volatile @Nullable ClassLoader loader;
  private static volatile @Nullable Receiver receiver;

  /** The agent's side of the bridge. */
  public interface Receiver {
    /**
     * Takes a hook's call, and never throws.
     *
     * @param self null in a static method
     */
    void fire(int hook, @Nullable Object self, Object[] arguments);

    /** Reads the settings as the node is made, and throws to stop it if they are wrong. */
    void configure(Object engineConfig);
  }

  private Bridge() {}

  static void loadWith(ClassLoader agentLoader) {
    loader = agentLoader;
  }

  public static void fire(int hook, @Nullable Object self, Object[] arguments) {
    Receiver current = receiver;
    if (current != null) {
      current.fire(hook, self, arguments);
    }
  }

  /** Loads the rest of the agent, which a JVM that starts no node never needs. */
  @SuppressWarnings("SystemOut")
  public static synchronized void configure(Object engineConfig) {
    try {
      if (receiver == null) {
        receiver =
            Class.forName(RECEIVER, true, loader)
                .asSubclass(Receiver.class)
                .getConstructor()
                .newInstance();
      }
      receiver.configure(engineConfig);
    } catch (ReflectiveOperationException | LinkageError e) {
      receiver = null;
      System.err.println(
          "Zeta Archiver is off, and nothing will be archived: it does not fit this engine ("
              + e
              + ").");
    }
  }
}
