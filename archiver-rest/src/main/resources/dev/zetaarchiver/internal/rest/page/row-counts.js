import { h } from "./dom.js";
import { bytes, count } from "./format.js";
import { code, disclosure, facts, known, section, table } from "./widgets.js";

const STAGES = [
  { title: "Read", metric: "SourceReceived" },
  { title: "Written", metric: "SinkWrite" },
  { title: "Committed", metric: "SinkCommitted" },
];

export function rowsSection(run) {
  const metrics = run.info.metrics ?? {};
  const total = ({ title, metric }) => {
    const size = metrics[`${metric}Bytes`];
    return [
      title,
      known(metrics[`${metric}Count`], (rows) => [
        count(rows),
        size != null && h("small", null, bytes(size)),
      ]),
    ];
  };
  const perTable = (stage) => metrics[`Table${stage.metric}Count`] ?? {};
  const tables = [...new Set(STAGES.flatMap((stage) => Object.keys(perTable(stage))))].sort();
  return section(
    "Rows",
    null,
    h(
      "div",
      { id: "rows", class: "card" },
      facts("figures", STAGES.map(total)),
      tables.length > 0 &&
        disclosure(
          "tables",
          "By table",
          table(
            "Rows by table",
            [
              { title: "Table", cell: code },
              ...STAGES.map((stage) => ({
                title: stage.title,
                numeric: true,
                cell: (name) => count(perTable(stage)[name] ?? "–"),
              })),
            ],
            tables,
          ),
        ),
    ),
  );
}
