import { get, routeUrl } from "./api.js";
import { announce, fill, h, refill } from "./dom.js";
import { filterForm } from "./filter-form.js";
import { plural, zoneId } from "./format.js";
import { icon } from "./icons.js";
import { errorNotice, loading, notice } from "./notices.js";
import { listHref } from "./routes.js";
import { runTable } from "./run-table.js";

// The route's cursors only lead to older runs, so the way back is remembered here.
const cursorBefore = new Map();

export function showList(view, route, signal) {
  const { filters, cursor, limit } = route;
  // A date in a filter means that day as the page shows it.
  const selection = { ...filters, zone: filters.since || filters.until ? zoneId() : null };
  const results = h("div", { id: "results" });
  const download = h(
    "a",
    {
      id: "download",
      class: "button",
      href: routeUrl("archive/export", selection),
      download: "jobs.jsonl",
      hidden: true,
      title: "Every run that matches the filters, with its failures, as JSON Lines",
    },
    icon("download"),
    "Download selection",
  );

  async function load() {
    fill(results, loading("jobs"));
    try {
      const page = await get("archive/jobs", { ...selection, cursor, limit }, signal);
      if (signal.aborted) return;
      if (page.nextCursor) cursorBefore.set(page.nextCursor, cursor);
      const nothing = page.data.length === 0 && !page.nextCursor;
      download.hidden = nothing;
      fill(results, nothing ? empty(route) : [runTable(page.data), pager(route, page)]);
      announce(`${plural(page.data.length, "run")} shown`);
    } catch (error) {
      if (!signal.aborted) fill(results, errorNotice(error, load));
    }
  }

  function apply(chosen) {
    const href = listHref({ ...chosen, limit });
    if (href === (location.hash || listHref())) load();
    else location.hash = href;
  }

  document.title = "Job history · Zeta Archiver";
  refill(
    view,
    h("div", { class: "page-head" }, h("h1", null, "Job history"), download),
    filterForm(filters, apply),
    results,
  );
  load();
}

function empty({ filters, cursor }) {
  if (cursor) {
    return notice(
      "box",
      "No older runs",
      h("a", { class: "button", href: listHref(filters) }, "Newest"),
    );
  }
  if (Object.values(filters).some(Boolean)) {
    return notice(
      "search",
      "No run matches these filters",
      h("a", { class: "button", href: listHref() }, "Clear filters"),
    );
  }
  return notice(
    "box",
    "No jobs in the archive yet",
    h(
      "p",
      null,
      "A job is listed here once it ends. To see one that is still running, enter its id at the top of the page.",
    ),
  );
}

function pager({ filters, cursor, limit }, page) {
  const link = (to, ...label) =>
    h("a", { class: "button", href: listHref({ ...filters, limit, cursor: to }) }, label);
  return h(
    "nav",
    { class: "pager", "aria-label": "Pages" },
    h(
      "span",
      { class: "muted" },
      `${plural(page.data.length, "run")}${cursor || page.nextCursor ? " on this page" : ""}, newest first`,
    ),
    cursor ? link(null, "Newest") : null,
    cursorBefore.has(cursor) && link(cursorBefore.get(cursor), icon("left"), "Newer"),
    page.nextCursor ? link(page.nextCursor, "Older", icon("right")) : null,
  );
}
