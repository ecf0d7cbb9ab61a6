import { announce, fill, h } from "./dom.js";
import { icon } from "./icons.js";

const CONFIRM_MS = 2000;

export function copyButton(label, text, key) {
  const button = h(
    "button",
    { type: "button", class: "button quiet copy", "data-key": key },
    icon("copy"),
    label,
  );
  button.addEventListener("click", async () => {
    const copied = await copy(text);
    const outcome = copied ? "Copied" : "The browser refused to copy";
    fill(button, icon(copied ? "check" : "cross"), outcome);
    announce(outcome);
    setTimeout(() => fill(button, icon("copy"), label), CONFIRM_MS);
  });
  return button;
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Most engines are served over plain HTTP, where browsers withhold navigator.clipboard.
    const supply = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", supply);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", supply);
    return copied;
  }
}
