package dev.zetaarchiver.it;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The TCP addresses on which a process listens, as Linux reports them. */
final class Listeners {
  private static final String LISTEN = "0A";

  private Listeners() {}

  static List<String> of(long pid) throws IOException {
    Path process = Path.of("/proc/" + pid);
    Set<String> open = openFiles(process);
    List<String> addresses = new ArrayList<>();
    for (Path table : List.of(process.resolve("net/tcp"), process.resolve("net/tcp6"))) {
      for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
        String[] columns = line.trim().split("\\s+");
        if (columns[3].equals(LISTEN) && open.contains("socket:[" + columns[9] + "]")) {
          addresses.add(decode(columns[1]));
        }
      }
    }
    return addresses;
  }

  private static Set<String> openFiles(Path process) throws IOException {
    Set<String> targets = new HashSet<>();
    try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(process.resolve("fd"))) {
      for (Path descriptor : descriptors) {
        try {
          targets.add(Files.readSymbolicLink(descriptor).toString());
        } catch (NoSuchFileException expected) {
          // Closed since it was listed.
        }
      }
    }
    return targets;
  }

  private static String decode(String hex) throws IOException {
    String[] parts = hex.split(":");
    ByteBuffer bytes = ByteBuffer.allocate(parts[0].length() / 2).order(ByteOrder.nativeOrder());
    for (int i = 0; i < parts[0].length(); i += 8) {
      bytes.putInt(Integer.parseUnsignedInt(parts[0].substring(i, i + 8), 16));
    }
    String host = InetAddress.getByAddress(bytes.array()).getHostAddress();
    return host + ":" + Integer.parseInt(parts[1], 16);
  }
}
