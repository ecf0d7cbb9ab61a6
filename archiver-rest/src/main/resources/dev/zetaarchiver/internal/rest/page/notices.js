import { ApiError } from "./api.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

/** What stands in place of content that is not there. */
export function notice(shape, title, ...children) {
  return h("div", { class: "notice card" }, icon(shape), h("h2", null, title), children);
}

export function loading(what) {
  return h(
    "div",
    { class: "loading card", role: "status" },
    h("span", { class: "spinner" }),
    `Loading ${what}…`,
  );
}

export function errorNotice(error, retry) {
  const [title, advice] = explain(error);
  const element = notice(
    "warning",
    title,
    h("p", { class: "reason" }, error.message),
    h("p", null, advice),
    error.status !== 400 &&
      h("button", { type: "button", class: "button", onclick: retry }, "Try again"),
  );
  element.classList.add("error");
  element.setAttribute("role", "alert");
  return element;
}

function explain(error) {
  if (!(error instanceof ApiError)) {
    console.error(error);
    return ["The page could not show this answer", "The browser's console has the details."];
  }
  switch (error.status) {
    case 0:
      return ["The server does not answer", "Check that it is running and that you can reach it."];
    case 400:
      return ["The request was not accepted", "Correct the value that the message names."];
    case 401:
    case 403:
      return [
        "You are not signed in",
        "Reload the page and give the server's user name and password.",
      ];
    case 429:
      return [
        "The server is busy",
        "It limits searches so that jobs keep running well. Wait a moment.",
      ];
    case 503:
      return [
        "The archive cannot be read",
        "This does not mean that a job is gone. You can still open a running or recent job by its id.",
      ];
    default:
      return ["The server reported an error", "Its log has the details."];
  }
}
