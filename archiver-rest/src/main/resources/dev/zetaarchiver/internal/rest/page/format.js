import { showsUtc } from "./preferences.js";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** How far the chosen zone is ahead of UTC at an instant. */
export function zoneOffset(ms) {
  return showsUtc() ? 0 : -new Date(ms).getTimezoneOffset() * MINUTE;
}

export function zoneId() {
  return showsUtc() ? "UTC" : Intl.DateTimeFormat().resolvedOptions().timeZone;
}

export function zoneName(ms = Date.now()) {
  const minutes = zoneOffset(ms) / MINUTE;
  if (minutes === 0) return "UTC";
  const rest = Math.abs(minutes) % 60;
  const hours = Math.floor(Math.abs(minutes) / 60);
  return `UTC${minutes < 0 ? "−" : "+"}${hours}${rest ? `:${String(rest).padStart(2, "0")}` : ""}`;
}

/** "2026-03-01 14:05:09.250" in the chosen zone: the order that logs use, whatever the locale. */
export function preciseTime(ms) {
  const date = new Date(ms + zoneOffset(ms));
  return Number.isNaN(date.getTime())
    ? String(ms)
    : date.toISOString().slice(0, -1).replace("T", " ");
}

export function dateTime(ms) {
  return preciseTime(ms).replace(/\.\d+$/, "");
}

export function duration(ms) {
  const span = Math.max(0, Math.round(ms));
  if (span < SECOND) return `${span} ms`;
  if (span < 10 * SECOND) return `${Math.floor(span / 100) / 10} s`;
  if (span < MINUTE) return `${Math.floor(span / SECOND)} s`;
  if (span < HOUR) return twoUnits(span, MINUTE, "min", SECOND, "s");
  if (span < DAY) return twoUnits(span, HOUR, "h", MINUTE, "min");
  return twoUnits(span, DAY, "d", HOUR, "h");
}

export function relative(ms, now = Date.now()) {
  const span = Math.abs(ms - now);
  if (span < MINUTE) return ms > now ? "within a minute" : "just now";
  const [unit, name] =
    span < HOUR ? [MINUTE, "minute"] : span < 2 * DAY ? [HOUR, "hour"] : [DAY, "day"];
  const words = plural(Math.round(span / unit), name);
  return ms > now ? `in ${words}` : `${words} ago`;
}

/** The engine sends its counters as strings, which may exceed 2^53. */
export function count(value) {
  return /^\d+$/.test(String(value)) ? BigInt(value).toLocaleString("en-US") : String(value);
}

export function plural(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export function bytes(value) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
  let size = Number(value);
  let unit = 0;
  for (; size >= 1024 && unit < units.length - 1; unit++) size /= 1024;
  return `${Number(size.toFixed(size < 100 ? 1 : 0))} ${units[unit]}`;
}

export function packageOf(className) {
  return className.slice(0, className.lastIndexOf(".") + 1);
}

export function simpleName(className) {
  return className.slice(packageOf(className).length);
}

export function firstLine(text) {
  return text.trimStart().split("\n", 1)[0];
}

function twoUnits(span, large, largeName, small, smallName) {
  const rest = Math.floor((span % large) / small);
  return `${Math.floor(span / large)} ${largeName}${rest ? ` ${rest} ${smallName}` : ""}`;
}
