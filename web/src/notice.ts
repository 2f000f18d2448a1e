// Messages that stay until they are dismissed. A later one on the same topic replaces the earlier.

import { element } from "player/dom.js";

export const notices = element("div", { className: "notices", role: "alert" });
const shown = new Map<string, HTMLElement>();

export function withdraw(topic: string): void {
  shown.get(topic)?.remove();
  shown.delete(topic);
}

export function notify(topic: string, ...contents: (string | Node)[]): void {
  withdraw(topic);
  const close = element("button", { onclick: () => withdraw(topic), "aria-label": "Dismiss" }, "×");
  shown.set(topic, notices.appendChild(element("div", { className: "notice" }, element("p", {}, ...contents), close)));
}

/** Text in which backticks mark code, as in the library's messages. */
export function prose(text: string): (string | Node)[] {
  return text.split("`").map((part, at) => (at % 2 === 1 ? element("code", {}, part) : part));
}
