package dev.zetaarchiver.internal.cli.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpreadsheetCellsTest {
  private static final String FORMULA = "(^|[;\r\n])[\\s\"\0]*[=+@-]";

  @Property
  void noPartOfACellStartsAFormula(
      @ForAll
          @StringLength(max = 12)
          @Chars({'=', '+', '-', '@', ';', '\n', '\r', '\t', ' ', '"', '\0', 'a', '1'})
          String text) {
    assertThat(SpreadsheetCells.asText(text))
        .doesNotContainPattern(FORMULA)
        .doesNotStartWith("\t")
        .doesNotStartWith("\r");
  }

  @ParameterizedTest
  @ValueSource(strings = {"orders-daily", "a=b; c=d", "订单同步", "30000", "x\n\tat a.B.c(B.java:1)"})
  void ordinaryTextIsLeftAlone(String text) {
    assertThat(SpreadsheetCells.asText(text)).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1052341197340770305", "007", "1234567890123e45"})
  void textThatWouldBeRoundedEndsInATab(String text) {
    assertThat(SpreadsheetCells.asText(text)).isEqualTo(text + "\t");
  }

  @Test
  void longTextFitsOneCellAndKeepsBothEnds() {
    for (String filler : new String[] {"=", "😀", "x😀"}) {
      String cell = SpreadsheetCells.asText("start" + filler.repeat(40_000) + "end");

      assertThat(cell)
          .hasSizeLessThanOrEqualTo(SpreadsheetCells.MAX_CHARACTERS)
          .startsWith("start")
          .endsWith("end")
          .doesNotContainPattern(FORMULA)
          .isEqualTo(new String(cell.getBytes(UTF_8), UTF_8));
    }
  }
}
