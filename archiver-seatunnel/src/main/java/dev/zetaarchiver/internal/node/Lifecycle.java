package dev.zetaarchiver.internal.node;

import com.hazelcast.spi.impl.NodeEngineImpl;
import dev.zetaarchiver.internal.boot.Bridge;
import dev.zetaarchiver.internal.cluster.HistoryMaps;
import dev.zetaarchiver.internal.engine.EngineSettings;
import dev.zetaarchiver.internal.health.Warnings;
import dev.zetaarchiver.internal.settings.SettingsException;
import dev.zetaarchiver.internal.weave.Hook;
import java.util.Objects;
import org.apache.seatunnel.engine.common.config.SeaTunnelConfig;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Receives every hook's call, and starts and stops the archiver with the node. */
public final class Lifecycle implements Bridge.Receiver {
  private static final Logger LOG = LoggerFactory.getLogger(Lifecycle.class);
  private static final Hook[] HOOKS = Hook.values();

  private final Warnings warnings = new Warnings(LOG);
  private volatile @Nullable ArchiverNode node;

  @Override
  public void configure(Object engineConfig) {
    SeaTunnelConfig config = (SeaTunnelConfig) engineConfig;
    try {
      node = new ArchiverNode(config, EngineSettings.read(), warnings);
    } catch (SettingsException e) {
      LOG.error("Zeta Archiver stops this node: {}", e.getMessage());
      throw e;
    }
    HistoryMaps.configure(config);
  }

  @Override
  public void fire(int id, @Nullable Object self, Object[] arguments) {
    ArchiverNode current = node;
    if (current == null) {
      return;
    }
    Hook hook = HOOKS[id];
    try {
      if (hook == Hook.NODE_START) {
        current.start((NodeEngineImpl) arguments[0]);
      } else if (hook == Hook.REST) {
        RestInstaller.install(Objects.requireNonNull(self), current.filter());
      } else {
        current.hooks().on(hook, self, arguments);
      }
    } catch (Throwable e) {
      current.hookFailed(hook, e);
    }
  }
}
