package dev.zetaarchiver.it.page;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIf;

/** Skips a test class on a machine without a browser. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@EnabledIf(
    value = "dev.zetaarchiver.it.page.Browser#isInstalled",
    disabledReason = "chromium and chromedriver are not both on PATH")
@interface NeedsBrowser {}
