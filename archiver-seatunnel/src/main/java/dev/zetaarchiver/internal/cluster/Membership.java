package dev.zetaarchiver.internal.cluster;

import com.hazelcast.cluster.Address;
import com.hazelcast.cluster.Member;
import com.hazelcast.spi.impl.NodeEngineImpl;
import java.util.Set;
import org.apache.seatunnel.engine.common.config.EngineConfig;
import org.apache.seatunnel.engine.common.config.SeaTunnelConfig;

/** This node's place in the cluster. */
public final class Membership {
  private final NodeEngineImpl nodeEngine;
  private final boolean mayLead;

  public Membership(NodeEngineImpl nodeEngine, SeaTunnelConfig config) {
    this.nodeEngine = nodeEngine;
    mayLead = config.getEngineConfig().getClusterRole() != EngineConfig.ClusterRole.WORKER;
  }

  /** Whether this node is a master, active or standing by. */
  public boolean mayLead() {
    return mayLead;
  }

  public boolean isActiveMaster() {
    return mayLead && nodeEngine.getThisAddress().equals(nodeEngine.getMasterAddress());
  }

  /** Whether the cluster's maps end with this node. */
  public boolean isLastMaster() {
    return isActiveMaster()
        && members().stream().allMatch(member -> member.localMember() || member.isLiteMember());
  }

  Set<Member> members() {
    return nodeEngine.getClusterService().getMembers();
  }

  /** Returns an address as we show it. */
  public static String name(Address address) {
    return (address.getHost().contains(":") ? "[" + address.getHost() + "]" : address.getHost())
        + ":"
        + address.getPort();
  }
}
