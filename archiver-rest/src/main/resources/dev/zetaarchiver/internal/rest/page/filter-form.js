import { h } from "./dom.js";
import { FILTERS, listHref } from "./routes.js";
import { END_STATES } from "./status.js";

const TIME_HINT = "An age such as 90m, 12h or 7d, a date, or an ISO instant";

/** The server judges the values, so the page and the command line accept the same ones. */
export function filterForm(filters, apply) {
  const control = (name) => ({ name, "data-key": `filter-${name}` });
  const field = (label, name, attributes) =>
    h(
      "label",
      { class: `filter-${name}` },
      label,
      h("input", {
        ...control(name),
        value: filters[name],
        autocomplete: "off",
        spellcheck: "false",
        ...attributes,
      }),
    );
  const submit = (event) => {
    event.preventDefault();
    apply(Object.fromEntries(FILTERS.map((name) => [name, form.elements[name].value.trim()])));
  };
  const states = [...new Set(["", ...END_STATES, filters.status])];
  const form = h(
    "form",
    { class: "filters", "aria-label": "Filters", onsubmit: submit },
    field("Name", "name", { placeholder: "Any part of it" }),
    h(
      "label",
      null,
      "Status",
      h(
        "select",
        { ...control("status"), onchange: submit },
        states.map((state) =>
          h("option", { value: state, selected: state === filters.status }, state || "Any"),
        ),
      ),
    ),
    field("Finished since", "since", { placeholder: "Date, or 7d", title: TIME_HINT }),
    field("Finished until", "until", { placeholder: "YYYY-MM-DD", title: TIME_HINT }),
    field("Min. restarts", "minRestores", { placeholder: "Any", inputmode: "numeric" }),
    field("Cause fingerprint", "fingerprint", { placeholder: "16 hex digits" }),
    h(
      "div",
      { class: "actions" },
      h("button", { class: "button primary", "data-key": "filter-apply" }, "Apply"),
      Object.values(filters).some(Boolean) &&
        h("a", { class: "button", href: listHref() }, "Clear"),
    ),
  );
  return form;
}
