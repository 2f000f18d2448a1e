// A scene's controls and uniforms, as inputs.

import { element } from "./dom.js";
import { clamp } from "./matrices.js";

/** @import { Numbers, Parameter } from "./playback.js" */
/** @typedef {(at: number, numbers: Numbers) => void} Change */

/** Of a longer array, only so many elements have inputs. */
const MOST_ELEMENTS = 16;

/** The values that those parameters can still take. @type {(parameters: Parameter[], values: Map<string, Numbers>) => Map<string, Numbers>} */
export function fittingValues(parameters, values) {
  /** @type {(parameter: Parameter, number: number) => boolean} */
  const fits = ({ kind, choices, whole }, number) => {
    const [least, most] = { switch: [0, 1], choice: [0, choices.length - 1], number: whole, colour: null }[kind] ?? [];
    return least === undefined || (Number.isInteger(number) && number >= least && number <= most);
  };
  return new Map(
    [...values].filter(([name, numbers]) =>
      parameters.some(
        (it) => it.name === name && it.value.length === numbers.length && numbers.every((own) => fits(it, own)),
      ),
    ),
  );
}

/** @type {(parameter: Parameter, label: string, number: number, change: (number: number) => void) => HTMLElement} */
function numberInput({ range, step, whole }, label, number, change) {
  const [min, max, value] = [...range, Number(number.toPrecision(6))].map(String);
  const slider = element("input", {
    type: "range",
    min,
    max,
    step: String(step ?? (range[1] - range[0]) / 200),
    value,
    "aria-label": label,
  });
  const box = element("input", {
    type: "number",
    step: String(step ?? "any"),
    value,
    "aria-label": `${label}, as a number`,
  });
  for (const [source, other] of [
    [slider, box],
    [box, slider],
  ]) {
    source.addEventListener("input", () => {
      if (!Number.isFinite(Math.fround(source.valueAsNumber))) return;
      other.value = source.value;
      change(whole ? clamp(Math.round(source.valueAsNumber), whole[0], whole[1]) : source.valueAsNumber);
    });
  }
  return element("div", { className: "number" }, slider, box);
}

/** Those of the element that starts at `start`. @type {(parameter: Parameter, label: string, numbers: Numbers, start: number, change: Change) => HTMLElement[]} */
function elementInputs(parameter, label, numbers, start, change) {
  const own = numbers.slice(start, start + parameter.components);
  /** @param {number} at */
  const lane = (at) => (own.length > 1 ? `${label} ${(own.length <= 4 && "xyzw"[at]) || at}` : label);
  if (parameter.kind === "choice") {
    const list = element(
      "select",
      { "aria-label": label },
      ...parameter.choices.map((it) => element("option", {}, it)),
    );
    list.selectedIndex = own[0];
    list.addEventListener("change", () => change(start, [list.selectedIndex]));
    return [list];
  }
  if (parameter.kind === "switch") {
    return own.map((number, at) => {
      const box = element("input", { type: "checkbox", checked: number !== 0, "aria-label": lane(at) });
      box.addEventListener("change", () => change(start + at, [Number(box.checked)]));
      return box;
    });
  }
  if (parameter.kind === "number" || own.some((it) => it < 0 || it > 1)) {
    return own.map((number, at) => numberInput(parameter, lane(at), number, (it) => change(start + at, [it])));
  }
  const hex = own.slice(0, 3).map((it) =>
    Math.round(it * 255)
      .toString(16)
      .padStart(2, "0"),
  );
  const well = element("input", { type: "color", value: `#${hex.join("")}`, "aria-label": label });
  well.addEventListener("input", () =>
    change(
      start,
      [1, 3, 5].map((at) => Number.parseInt(well.value.slice(at, at + 2), 16) / 255),
    ),
  );
  const opacity = { ...parameter, range: [0, 1] };
  return [
    well,
    ...own.slice(3).map((alpha) => numberInput(opacity, `${label} alpha`, alpha, (it) => change(start + 3, [it]))),
  ];
}

/** @type {(parameter: Parameter, values: Map<string, Numbers>, changed: () => void) => HTMLElement} */
function parameterRow(parameter, values, changed) {
  const { name, components } = parameter;
  const numbers = [...(values.get(name) ?? parameter.value.map(Number))];
  const reset = element(
    "button",
    { className: "reset", disabled: !values.has(name), title: "Reset", "aria-label": `Reset ${name}` },
    "↺",
  );
  /** @type {Change} */
  const change = (at, own) => {
    numbers.splice(at, own.length, ...own);
    values.set(name, [...numbers]);
    reset.disabled = false;
    changed();
  };
  const count = numbers.length / components;
  const inputs = Array.from({ length: Math.min(count, MOST_ELEMENTS) }, (_, nth) =>
    elementInputs(parameter, count > 1 ? `${name}[${nth}]` : name, numbers, nth * components, change),
  );
  const more = count > MOST_ELEMENTS && element("small", {}, `and ${count - MOST_ELEMENTS} more`);
  const title = parameter.about ? `${name}: ${parameter.about}` : name;
  const row = element(
    "div",
    { className: "parameter", title },
    element("span", {}, name),
    element("div", {}, ...inputs.flat(), more),
    reset,
  );
  reset.addEventListener("click", () => {
    values.delete(name);
    const fresh = parameterRow(parameter, values, changed);
    row.replaceWith(fresh);
    /** @type {HTMLElement | null} */ (fresh.querySelector("input, select"))?.focus();
    changed();
  });
  return row;
}

/** Each edits `values`, and then calls `changed`. @type {(parameters: Parameter[], values: Map<string, Numbers>, changed: () => void) => HTMLElement[]} */
export function sliders(parameters, values, changed) {
  /** @param {boolean} isDriven */
  const rows = (isDriven) =>
    parameters
      .filter((it) => it.isDriven === isDriven)
      .flatMap((parameter, at, all) => {
        const heading =
          parameter.group && parameter.group !== all[at - 1]?.group ? [element("h3", {}, parameter.group)] : [];
        return [...heading, parameterRow(parameter, values, changed)];
      });
  const driven = rows(true);
  if (driven.length === 0) return rows(false);
  return [...rows(false), element("details", {}, element("summary", {}, "Uniforms that are set for you"), ...driven)];
}
