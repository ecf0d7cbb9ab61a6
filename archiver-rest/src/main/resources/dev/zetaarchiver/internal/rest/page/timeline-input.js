import { h } from "./dom.js";

const MIN_DRAG_PX = 8;

/** The chart is one tab stop; the arrow keys move among its bars and marks. */
export function enableArrowKeys(chart) {
  chart.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const lanes = [...chart.querySelectorAll(".track")]
      .map((track) => [...track.querySelectorAll(".item")])
      .filter((items) => items.length > 0);
    const row = lanes.findIndex((items) => items.includes(event.target));
    const items = lanes[Math.max(row, 0)] ?? [];
    const index = items.indexOf(event.target);
    const distance = (item) => Math.abs(item.offsetLeft - event.target.offsetLeft);
    const nearest = (others) => others?.toSorted((a, b) => distance(a) - distance(b))[0];
    const moves = {
      ArrowLeft: () => items[index - 1],
      ArrowRight: () => items[index + 1],
      ArrowUp: () => nearest(lanes[row - 1]),
      ArrowDown: () => nearest(lanes[row + 1]),
      Home: () => items[0],
      End: () => items.at(-1),
    };
    if (!Object.hasOwn(moves, event.key)) return;
    event.preventDefault();
    moves[event.key]()?.focus();
  });
}

/** Calls back with the dragged stretch of the tracks, as two fractions of their width. */
export function enableDragToZoom(chart, onZoom) {
  chart.addEventListener("pointerdown", (down) => {
    const track = down.target.closest(".track");
    // A finger's drag scrolls the page.
    if (
      !track ||
      down.button !== 0 ||
      down.pointerType === "touch" ||
      down.target.closest("button")
    )
      return;
    const { left, width } = track.getBoundingClientRect();
    const stretch = (event) =>
      [down.clientX, event.clientX]
        .map((x) => Math.min(Math.max(x - left, 0), width))
        .sort((a, b) => a - b);
    const band = h("div", { class: "band" });
    const drag = new AbortController();
    const on = (type, listener) => addEventListener(type, listener, { signal: drag.signal });
    const end = () => {
      drag.abort();
      band.remove();
    };
    on("pointermove", (event) => {
      const [from, to] = stretch(event);
      Object.assign(band.style, { left: `${from}px`, width: `${to - from}px` });
      chart.querySelector(".grid").append(band);
    });
    on("pointercancel", end);
    on("pointerup", (event) => {
      end();
      const [from, to] = stretch(event);
      if (to - from >= MIN_DRAG_PX) onZoom(from / width, to / width);
    });
  });
}
