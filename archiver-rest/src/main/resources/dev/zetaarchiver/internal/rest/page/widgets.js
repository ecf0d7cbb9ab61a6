import { h } from "./dom.js";
import { dateTime, preciseTime, relative, zoneName } from "./format.js";
import { icon } from "./icons.js";

export function unavailable() {
  return h("span", { class: "unavailable" }, "unavailable");
}

/** Renders a value that may be missing. */
export function known(value, render = (same) => same) {
  return value == null || value === "" ? unavailable() : render(value);
}

export function time(ms, format = dateTime) {
  return h("time", { title: `${preciseTime(ms)} ${zoneName(ms)}, ${relative(ms)}` }, format(ms));
}

export function code(text) {
  return h("code", null, text);
}

/** Labelled values, from [label, value] pairs. */
export function facts(className, pairs) {
  return h(
    "dl",
    { class: className },
    pairs
      .filter(Boolean)
      .map(([label, value]) => h("div", null, h("dt", null, label), h("dd", null, value))),
  );
}

export function section(title, aside, ...children) {
  return h(
    "section",
    null,
    h("div", { class: "section-head" }, h("h2", null, title), aside),
    children,
  );
}

/** Says that something is cut, missing or not what it seems. */
export function note(...children) {
  return h("p", { class: "note" }, icon("info"), h("span", null, children));
}

export function disclosure(key, summary, ...children) {
  return h("details", { "data-key": key }, h("summary", null, summary), children);
}

/** A table that scrolls inside its box. A column is {title, cell(row), numeric}. */
export function table(label, columns, rows) {
  const align = (column) => (column.numeric ? "numeric" : null);
  return h(
    "div",
    { class: "table-box", role: "region", "aria-label": label, tabindex: 0, "data-key": label },
    h(
      "table",
      null,
      h(
        "thead",
        null,
        h(
          "tr",
          null,
          columns.map((column) => h("th", { scope: "col", class: align(column) }, column.title)),
        ),
      ),
      h(
        "tbody",
        null,
        rows.map((row) =>
          h(
            "tr",
            null,
            columns.map((column) => h("td", { class: align(column) }, column.cell(row))),
          ),
        ),
      ),
    ),
  );
}
