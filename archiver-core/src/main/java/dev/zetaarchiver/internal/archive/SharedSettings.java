package dev.zetaarchiver.internal.archive;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.zetaarchiver.internal.format.SeriesRule;
import dev.zetaarchiver.internal.insights.Expectation;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ObjectUtils;
import org.immutables.value.Value;

/**
 * The settings that a master records in the archive, so that every process reads runs by them. Each
 * is a list, and the lists of all who write to the archive are joined. A new one needs only its
 * attribute here and its line in {@code SettingsReader}.
 */
@Value.Immutable
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public interface SharedSettings {
  List<SeriesRule> series();

  List<Expectation> expect();

  /** Returns a sentence for each entry of {@code expect} that this process has to pass over. */
  default List<String> unusableSchedules() {
    return expect().stream()
        .filter(entry -> !entry.usable())
        .map(
            entry ->
                "The archive's expect entry for "
                    + ObjectUtils.getIfNull(entry.name(), entry.table())
                    + " is damaged, or this Java does not know its zone "
                    + entry.zone()
                    + ". It is ignored here, so a missed run may not show as overdue.")
        .collect(Collectors.toList());
  }

  static SharedSettings none() {
    return ImmutableSharedSettings.builder().build();
  }
}
