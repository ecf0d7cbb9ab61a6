import { h } from "./dom.js";
import { count, duration, plural, preciseTime } from "./format.js";
import { statusBadge } from "./status.js";
import { disclosure, note, section, table, time } from "./widgets.js";

/** The exact times behind the timeline, for the job and for each pipeline. */
export function transitionsSection(run) {
  if (!run.watched) return null;
  return section(
    "State changes",
    null,
    h(
      "div",
      { id: "transitions", class: "card" },
      changes("Job", run.diagnostics),
      run.pipelines.length > 3
        ? disclosure(
            "pipeline-changes",
            plural(run.pipelines.length, "pipeline"),
            h("div", { class: "nested" }, run.pipelines.map(ofPipeline)),
          )
        : run.pipelines.map(ofPipeline),
    ),
  );
}

function ofPipeline(pipeline) {
  return changes(`Pipeline ${pipeline.pipelineId}`, pipeline);
}

function changes(subject, { transitions = [], totalTransitions = 0 }) {
  const evicted = totalTransitions - transitions.length;
  const rows = transitions.map((transition, index) => ({
    ...transition,
    until: transitions[index - 1]?.timestampMs,
  }));
  const details = disclosure(`changes-${subject}`, [
    subject,
    h("span", { class: "muted" }, plural(totalTransitions, "change")),
  ]);
  // Hundreds of pipelines would otherwise build thousands of rows that nobody opens.
  details.addEventListener(
    "toggle",
    () => {
      if (rows.length > 0) details.append(changeTable(subject, rows));
      if (evicted > 0)
        details.append(
          note(`${count(evicted)} older evicted; transition-history-size sets how many are kept.`),
        );
    },
    { once: true },
  );
  return details;
}

function changeTable(subject, rows) {
  return table(
    `State changes: ${subject}`,
    [
      { title: "Time", cell: (row) => time(row.timestampMs, preciseTime) },
      { title: "From", cell: (row) => row.fromState ?? "–" },
      { title: "To", cell: (row) => statusBadge(row.toState) },
      {
        title: "Stayed",
        numeric: true,
        cell: (row) => (row.until == null ? "–" : duration(row.until - row.timestampMs)),
      },
    ],
    rows,
  );
}
