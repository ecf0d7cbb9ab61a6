import { fill, h } from "./dom.js";
import { startHealthBanner } from "./health-banner.js";
import { showJob } from "./job-page.js";
import { startJumpBox } from "./jump-box.js";
import { showList } from "./list-page.js";
import { notice } from "./notices.js";
import { startPreferences } from "./preferences.js";
import { currentRoute, listHref } from "./routes.js";

const view = document.getElementById("view");
let visit = new AbortController();
let lastList = listHref();

function show() {
  visit.abort();
  visit = new AbortController();
  const route = currentRoute();
  if (route.view === "list") {
    lastList = location.hash || listHref();
    showList(view, route, visit.signal);
  } else if (route.view === "job") {
    showJob(view, route, lastList, visit.signal);
  } else {
    document.title = "No such page · Zeta Archiver";
    fill(
      view,
      notice(
        "search",
        "No such page",
        h("p", null, "A job's address ends in #/jobs/ and its id, which is a number."),
        h("a", { class: "button", href: listHref() }, "All jobs"),
      ),
    );
  }
}

addEventListener("hashchange", () => {
  show();
  if (!view.contains(document.activeElement)) {
    view.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
});
document.getElementById("skip").addEventListener("click", () => view.focus());
startPreferences(show);
startJumpBox();
startHealthBanner();
show();
