package dev.zetaarchiver.it.page;

import com.sun.security.auth.module.UnixSystem;
import dev.zetaarchiver.it.harness.Ports;
import dev.zetaarchiver.it.harness.Wait;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.InvalidElementStateException;
import org.openqa.selenium.NoSuchElementException;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Headless Chromium from PATH. It can resolve no host name, so whatever it shows works offline. */
final class Browser implements AutoCloseable {
  private static final Dimension DESKTOP = new Dimension(1280, 900);

  private final ChromeDriverService service;
  private final RemoteWebDriver driver;
  private final Path downloads;

  Browser(Path folder) throws IOException {
    downloads = Files.createDirectories(folder.resolve("downloads"));
    ChromeOptions options = new ChromeOptions().setBinary(chromium().orElseThrow());
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--disable-dev-shm-usage",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--no-first-run",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (new UnixSystem().getUid() == 0) {
      // Chromium does not start its sandbox as root.
      options.addArguments("--no-sandbox");
    }
    options.setExperimentalOption(
        "prefs", Map.of("download.default_directory", downloads.toString()));
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
    service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(onPath("chromedriver").orElseThrow())
            .usingPort(Ports.reserve())
            .withTimeout(Wait.LIMIT)
            .withLogFile(folder.resolve("chromedriver.log").toFile())
            .build();
    service.start();
    try {
      driver = new RemoteWebDriver(service.getUrl(), options, false);
    } catch (RuntimeException e) {
      service.stop();
      throw e;
    }
    driver.manage().window().setSize(DESKTOP);
  }

  static boolean isInstalled() {
    return chromium().isPresent() && onPath("chromedriver").isPresent();
  }

  /** Loads an address afresh, even if only its fragment differs from the current one. */
  void open(URI address) {
    driver.get("about:blank");
    driver.get(address.toString());
  }

  /** Leaves the page, so that it asks nothing more, and returns its warnings and errors. */
  List<String> leave() {
    driver.get("about:blank");
    driver.manage().window().setSize(DESKTOP);
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel().intValue() >= Level.WARNING.intValue())
        .map(LogEntry::getMessage)
        .toList();
  }

  void saveScreenshot(Path file) throws IOException {
    Dimension window = driver.manage().window().getSize();
    int height = (int) Math.min(4000, number("document.documentElement.scrollHeight"));
    driver.manage().window().setSize(new Dimension(window.width, height + 200));
    Files.write(file, driver.getScreenshotAs(OutputType.BYTES));
  }

  void reload() {
    driver.navigate().refresh();
  }

  void back() {
    driver.navigate().back();
  }

  String address() {
    return Objects.requireNonNull(driver.getCurrentUrl());
  }

  Path downloads() {
    return downloads;
  }

  void narrowTo(int width) {
    driver.manage().window().setSize(new Dimension(width, DESKTOP.height));
  }

  /** The text of each match that a reader can see, read in one step so that none goes stale. */
  List<String> texts(String selector) {
    return list(
            "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility()).map(e => e.innerText)",
            selector)
        .stream()
        .map(String::valueOf)
        .toList();
  }

  /** Waits for a visible match and returns the text of all of them. */
  String text(String selector) {
    return String.join(
        "\n", Wait.until(selector, () -> texts(selector), found -> !found.isEmpty()));
  }

  void awaitTexts(String selector, String... expected) {
    Wait.until(
        selector + " showing " + List.of(expected),
        () -> texts(selector),
        List.of(expected)::equals);
  }

  void awaitText(String selector, String part) {
    Wait.until(
        selector + " showing " + part,
        () -> String.join("\n", texts(selector)),
        text -> text.contains(part));
  }

  /** Waits for a match, visible or not. */
  void awaitPresent(String selector) {
    act(By.cssSelector(selector), element -> {});
  }

  void click(String selector) {
    click(By.cssSelector(selector));
  }

  void click(By locator) {
    act(locator, WebElement::click);
  }

  void type(String selector, CharSequence... keys) {
    act(By.cssSelector(selector), element -> element.sendKeys(keys));
  }

  /** Sends keys to whatever has the focus. */
  void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  WebElement focused() {
    return driver.switchTo().activeElement();
  }

  Object evaluate(String expression) {
    return Objects.requireNonNull(driver.executeScript("return " + expression), expression);
  }

  double number(String expression) {
    return ((Number) evaluate(expression)).doubleValue();
  }

  @Override
  public void close() {
    try {
      driver.quit();
    } finally {
      service.stop();
    }
  }

  private List<?> list(String script, String argument) {
    return (List<?>) Objects.requireNonNull(driver.executeScript(script, argument));
  }

  private void act(By locator, Consumer<WebElement> action) {
    Wait.until(
        locator.toString(),
        () -> {
          try {
            action.accept(driver.findElement(locator));
            return true;
          } catch (NoSuchElementException
              | StaleElementReferenceException
              | InvalidElementStateException notYet) {
            return false;
          }
        });
  }

  private static Optional<File> chromium() {
    return Stream.of("chromium", "chromium-browser", "google-chrome")
        .flatMap(name -> onPath(name).stream())
        .findFirst();
  }

  private static Optional<File> onPath(String program) {
    return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .map(folder -> new File(folder, program))
        .filter(file -> file.isFile() && file.canExecute())
        .findFirst();
  }
}
