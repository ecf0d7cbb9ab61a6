package dev.zetaarchiver.it.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.jspecify.annotations.Nullable;

/** Hadoop's MiniDFSCluster in this JVM. It keeps its NameNode port and data across stops. */
public final class HdfsCluster implements AutoCloseable {
  private final Path folder;
  private final Map<String, String> settings;
  private final int port = Ports.reserve();
  private @Nullable MiniDFSNNTopology topology;
  private @Nullable MiniDFSCluster running;
  private boolean formatted;

  private HdfsCluster(Path folder, Map<String, String> settings) {
    this.folder = folder;
    this.settings = settings;
  }

  /** Starts a NameNode and a DataNode, with their data in {@code folder}. */
  public static HdfsCluster single(Path folder) {
    return single(folder, Map.of());
  }

  public static HdfsCluster single(Path folder, Map<String, String> settings) {
    return new HdfsCluster(folder, settings).start();
  }

  /** Starts two NameNodes, both standby, on ports of their own choice. */
  public static HdfsCluster highlyAvailable(Path folder) {
    HdfsCluster cluster = new HdfsCluster(folder, Map.of());
    cluster.topology = MiniDFSNNTopology.simpleHATopology();
    return cluster.start();
  }

  public URI uri(String folderName) {
    return URI.create("hdfs://127.0.0.1:" + port + "/" + folderName);
  }

  /** The unindented YAML under {@code history-archive:}; more top-level lines may be appended. */
  public String archiveYaml(String folderName) {
    return ArchiveYaml.of(uri(folderName), Map.of());
  }

  /** The running cluster, for its file system and its administration. */
  public MiniDFSCluster mini() {
    return Objects.requireNonNull(running, "The cluster is stopped");
  }

  /** Starts the stopped cluster, and waits until it takes writes. */
  public HdfsCluster start() {
    if (running != null) {
      throw new IllegalStateException("The cluster is already running");
    }
    Configuration conf = new HdfsConfiguration();
    conf.setInt("dfs.heartbeat.interval", 1);
    conf.setInt("dfs.namenode.safemode.extension", 0);
    settings.forEach(conf::set);
    try {
      running =
          new MiniDFSCluster.Builder(conf, folder.resolve("hdfs-data").toFile())
              .nameNodePort(port)
              .nnTopology(topology)
              .format(!formatted)
              .build();
      formatted = true;
      running.waitActive();
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Stops the cluster, if it is running. Connections are then refused. */
  public void stop() {
    if (running != null) {
      running.shutdown();
      running = null;
    }
  }

  @Override
  public void close() {
    stop();
  }
}
