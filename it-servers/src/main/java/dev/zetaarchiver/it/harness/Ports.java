package dev.zetaarchiver.it.harness;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Loopback ports that stay ours while the server on them is down. */
public final class Ports {
  // Below the range from which the kernel picks the ports of outgoing connections.
  private static final int FIRST = 20_000;
  private static final int END = 32_000;

  // Holding the UDP port of the same number keeps other test JVMs off the TCP port.
  private static final List<DatagramSocket> CLAIMS = new ArrayList<>();

  private Ports() {}

  public static synchronized int reserve() {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    for (int triesLeft = 100; ; triesLeft--) {
      int port = ThreadLocalRandom.current().nextInt(FIRST, END);
      try {
        CLAIMS.add(new DatagramSocket(port, loopback));
        new ServerSocket(port, 1, loopback).close();
        return port;
      } catch (IOException taken) {
        if (triesLeft == 0) {
          throw new IllegalStateException("No free port on loopback", taken);
        }
      }
    }
  }
}
