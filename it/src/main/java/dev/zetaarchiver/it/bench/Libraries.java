package dev.zetaarchiver.it.bench;

import dev.zetaarchiver.it.harness.Build;
import java.io.IOException;
import java.nio.file.Path;

/** Fetches what a program under it/benchmark needs, which the build itself never does. */
final class Libraries {
  private Libraries() {}

  static Path sources(String program) {
    return Build.root().resolve("it/benchmark").resolve(program);
  }

  /** A class path of the dependencies in the program's pom.xml. */
  static String of(Workspace work, String program) throws IOException {
    Path jars =
        work.kept(
            program + "-lib",
            folder ->
                Programs.run(
                    Programs.command(
                            Build.root().resolve("mvnw"),
                            "-B",
                            "-f",
                            sources(program).resolve("pom.xml"),
                            "dependency:copy-dependencies",
                            "-DincludeScope=runtime",
                            "-DoutputDirectory=" + folder)
                        .directory(Build.root().toFile()),
                    work.newLog("fetch-" + program)));
    return jars + "/*";
  }
}
