/** The filters of /archive/jobs, under the same names in the page's own address. */
export const FILTERS = ["status", "name", "since", "until", "minRestores", "fingerprint"];

export function currentRoute() {
  const [, path, search] = /^#?([^?]*)\??(.*)$/s.exec(location.hash);
  const query = new URLSearchParams(search);
  if (/^\/?(jobs\/?)?$/.test(path)) {
    const filters = Object.fromEntries(FILTERS.map((name) => [name, query.get(name) ?? ""]));
    return { view: "list", filters, cursor: query.get("cursor"), limit: query.get("limit") };
  }
  const job = /^\/jobs\/(-?\d+)\/?$/.exec(path);
  return job ? { view: "job", jobId: job[1], runId: query.get("run") } : { view: "unknown" };
}

export function listHref(parameters = {}) {
  return `#/${queryString(parameters)}`;
}

export function jobHref(jobId, runId) {
  return `#/jobs/${encodeURIComponent(jobId)}${queryString({ run: runId })}`;
}

export function queryString(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value != null && value !== "");
  return given.length > 0 ? `?${new URLSearchParams(given)}` : "";
}
