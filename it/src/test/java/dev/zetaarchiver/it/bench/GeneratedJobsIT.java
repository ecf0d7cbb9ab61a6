package dev.zetaarchiver.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.zetaarchiver.internal.run.Rows;
import dev.zetaarchiver.internal.run.Snapshot;
import dev.zetaarchiver.it.bench.Shapes.Shape;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The benchmark's jobs are made from what the agent stores, so a change of that can spoil them. */
@Tag("slow")
class GeneratedJobsIT {
  @Test
  void copiesOfRealJobsHaveTablesAndRowsOfTheirOwn(@TempDir Path folder) throws IOException {
    Shapes shapes = new Shapes(5 * Shapes.CYCLE);
    JobGenerator generator =
        new JobGenerator(
            Seeds.load(new Workspace(folder, 1)),
            shapes.jobs(),
            Duration.ofDays(Shapes.DAYS),
            Instant.now(),
            shapes);

    Snapshot wide = generator.snapshot(shapes.last(Shape.WIDE));

    Rows rows = wide.rows();
    assertThat(rows.written()).isBetween(90_000L, 110_000L);
    assertThat(wide.tables()).hasSize(5).containsEntry("erp_tenant_0.purchase_orders_4", rows);
    assertThat(generator.encode(0, shapes.jobs())).hasSize(shapes.jobs());
  }
}
