package dev.zetaarchiver.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "list", "show", "export", "import", "verify", "reindex", "sweep", "check", "serve"
      })
  void everyCommandHasHelpWithExamples(String command) {
    assertThat(Cli.ok(command, "--help").out())
        .containsSubsequence("--archive", "Examples:", "zeta-archiver " + command);
    assertThat(Cli.ok("--help").out()).contains("  " + command + " ");
  }

  @Test
  void completionIsAScriptThatBashLoads() throws Exception {
    Path script = Files.writeString(folder.resolve("completion"), Cli.ok("completion").out());
    Process bash =
        new ProcessBuilder(
                "bash",
                "-c",
                "source \"$0\"; COMP_WORDS=(zeta-archiver list --min); COMP_CWORD=2;"
                    + " COMP_LINE='zeta-archiver list --min'; _complete_zeta-archiver;"
                    + " echo \"${COMPREPLY[@]}\"",
                script.toString())
            .start();

    assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8)).contains("--min-restores");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "lst | list",
        "list | --archive or --config",
        "list -a x --sinse 7d | --since",
        "list -a x --since 01/02/2026 | --since: '01/02/2026' is not a time",
        "list -a x --since= | --since is empty",
        "list -a x --min-restores many | --min-restores: 'many'",
        "list -a x --status RUNNING | --status: 'RUNNING'",
        "list -a x --zone CST | --zone: 'CST'",
        "list -a x --limit 0 | --limit",
        "list -a x -c y | not both",
        "list -c missing.yaml | no such file",
        "list -a ftp://127.0.0.1/x | ftp",
        "show ../x -a x | JOB_ID",
        "export -a x | --out",
        "export -a x -o - --format csv | folder",
        "export -a x -o y --format xlsx | xlsx",
        "export -a x -o s3://bucket/y | local folder",
        "import missing.jsonl -a x | no such file",
        "serve -a x --port 70000 | --port",
        "serve -a x --bind 0.0.0.0 | --no-auth",
        "serve -a x --user ops | ZETA_ARCHIVER_PASSWORD"
      })
  void badUsageExitsWithTwoAndNamesTheCause(String command, String cause) {
    Cli.Result result = new Cli().run((Object[]) command.split(" ")).exits(2);

    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains(cause).doesNotContain("Exception");
  }

  @Test
  void noCommandShowsTheUsage() {
    assertThat(new Cli().run().exits(2).err()).contains("Usage: zeta-archiver");
  }

  @ParameterizedTest
  @ValueSource(strings = {"list", "show 1", "export", "verify", "reindex", "sweep", "serve -p 0"})
  void mistypedPathIsAnErrorAndCreatesNothing(String command) {
    List<Object> args = new ArrayList<>(List.of(command.split(" ")));
    args.addAll(List.of("-a", folder.resolve("histroy")));
    if (command.equals("export")) {
      args.addAll(List.of("-o", folder.resolve("out")));
    }

    Cli.Result result = new Cli().run(args.toArray()).exits(1);

    assertThat(result.err()).contains("histroy", "no archive here");
    assertThat(result.out()).isEmpty();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void settingsFileLeadsToTheEnginesDefaultArchive() throws IOException {
    Path settings = Files.createDirectories(folder.resolve("config")).resolve("seatunnel.yaml");
    Files.writeString(settings, "seatunnel:\n  engine:\n    backup-count: 1\n");
    Samples.archive(folder.resolve("history-archive"), Samples.quarter());

    assertThat(Cli.ok("list", "--config", settings).out()).contains("billing");
    assertThat(new Cli().variable("SEATUNNEL_HOME", folder).run("list").exits(0).out())
        .contains("billing");
  }

  @Test
  void wrongSettingExitsWithTwo() throws IOException {
    Path settings =
        Files.writeString(
            folder.resolve("seatunnel.yaml"),
            "seatunnel:\n  engine:\n    history-archive:\n      keep-after-expiry: 30\n");

    assertThat(new Cli().run("list", "-c", settings).exits(2).err()).contains("keep-after-expiry");
  }

  @Test
  void misplacedSecretIsNotRepeated() throws IOException {
    Path options = Files.writeString(folder.resolve("options"), "# S3\r\n\r\nhunter2\r\n");

    assertThat(new Cli().run("list", "-a", folder, "--options-file", options).exits(2).err())
        .contains("line 3")
        .doesNotContain("hunter2");
    assertThat(new Cli().run("serve", "-a", folder, "--secret-key", "hunter2").exits(2).err())
        .doesNotContain("hunter2");
  }

  @Test
  void progressIsDrawnOnlyOnATerminal() throws IOException {
    Path archive = Samples.archive(folder.resolve("archive"), Samples.quarter());

    assertThat(new Cli().onTerminal().run("export", "-a", archive, "-o", folder.resolve("a")).err())
        .contains("\rExporting [######", "25%");
    assertThat(Cli.ok("export", "-a", archive, "-o", folder.resolve("b")).err())
        .doesNotContain("\r");
  }
}
