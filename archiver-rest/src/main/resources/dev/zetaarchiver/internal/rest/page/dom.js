/**
 * Builds an element. Strings become text nodes, and nothing on this page parses markup, so a job's
 * text cannot turn into anything else. Children may be nested arrays; null and false are left out.
 */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") {
      element.addEventListener(name.slice("on".length), value);
    } else if (name === "style") {
      // The Content-Security-Policy forbids the style attribute, but not the object model.
      Object.assign(element.style, value);
    } else if (value != null && value !== false) {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  element.append(...nodes(children));
  return element;
}

export function fill(container, ...children) {
  container.replaceChildren(...nodes(children));
}

/** Like fill, but what the reader opened, scrolled or focused stays so, matched by data-key. */
export function refill(container, ...children) {
  const keyed = () => [...container.querySelectorAll("[data-key]")];
  const before = new Map(
    keyed().map((element) => [
      element.dataset.key,
      {
        open: element.open,
        top: element.scrollTop,
        focused: handle(element) === document.activeElement,
      },
    ]),
  );
  fill(container, children);
  for (const element of keyed()) {
    const state = before.get(element.dataset.key);
    if (!state) continue;
    if (state.open !== undefined) element.open = state.open;
    if (state.top > 0) element.scrollTop = state.top;
    if (state.focused) handle(element).focus({ preventScroll: true });
  }
}

/** Opens whatever hides an element, then takes the reader there. */
export function reveal(element) {
  for (let parent = element.parentElement; parent; parent = parent.parentElement) {
    if (parent instanceof HTMLDetailsElement) parent.open = true;
  }
  element.focus({ preventScroll: true });
  element.scrollIntoView({ block: "center" });
}

/** Tells a screen reader of a change that moves no focus. */
export function announce(text) {
  document.getElementById("announcer").textContent = text;
}

function handle(element) {
  return element instanceof HTMLDetailsElement ? element.firstElementChild : element;
}

function nodes(children) {
  return children.flat(Infinity).filter((child) => child != null && child !== false);
}
