// A scene's numbers. A value is computed when it is first needed, and again only after something of its level has changed.

/** @import { Numbers, Scope, Slot, Value } from "./playback.js" */
/** @typedef {(words: Uint32Array) => number[] | undefined} Expression */

/** Numbers that do not fit are dropped. @type {(words: Uint32Array, slot: Slot, numbers: Numbers) => void} */
export function store(words, { start, end, component }, numbers) {
  const kept = numbers.slice(0, end - start);
  if (component === "float") new Float32Array(words.buffer).set(kept, start);
  else words.set(component === "bool" ? kept.map((it) => Number(it !== 0)) : kept, start);
}

/** The code is the compiler's own, and holds no word of a user's. @type {(scope: Scope) => Expression[]} */
export const compileExpressions = (scope) => new Function(scope.code)();

/** A frame is built on the page's own thread. */
const LONGEST_MS = 500;

export class Evaluation {
  /** @param {Scope} scope @param {Expression[]} expressions */
  constructor(scope, expressions) {
    this.scope = scope;
    this.deadline = performance.now() + LONGEST_MS;
    this.expressions = expressions;
    this.words = Uint32Array.from(scope.words);
    this.floats = new Float32Array(this.words.buffer);
    this.computed = scope.variables.map(() => 0);
    this.changed = [1, 1, 1, 1, 1];
  }

  /** Of a built-in name. @param {string} name @param {Numbers} numbers */
  set(name, numbers) {
    // Each copy and each corner comes through here.
    if (performance.now() > this.deadline) throw new Error("one frame of the scene takes too long to lay out");
    const { start, level } = this.scope.variables[this.scope.builtIns[name]];
    this.floats.set(numbers, start);
    this.changed.fill(this.changed[4] + 1, level);
  }

  /** @param {number} id */
  refresh(id) {
    const variable = this.scope.variables[id];
    if (variable.definition && this.computed[id] !== this.changed[variable.level]) {
      this.computed[id] = this.changed[variable.level];
      store(this.words, variable, this.get(variable.definition));
    }
  }

  /** @param {Value} value @returns {Numbers} */
  get(value) {
    if (Array.isArray(value)) return value.map(Number);
    if ("list" in value) return value.list.flatMap((item) => this.get(item));
    if ("variable" in value) {
      this.refresh(value.variable);
      const { start, end, component } = this.scope.variables[value.variable];
      const words = component === "float" ? this.floats : new Int32Array(this.words.buffer);
      return [...words.subarray(start, end)];
    }
    if ("expression" in value) {
      for (const id of value.reads) this.refresh(id);
      const outputs = this.expressions[value.expression](this.words);
      if (!outputs) throw new Error("a loop in the scene's functions does not end");
      return value.outputs.map((at) => (at === null ? 0 : outputs[at]));
    }
    const numbers = this.get(value.of);
    switch (value.adapt) {
      case "repeat":
        return Array(value.width).fill(numbers[0]);
      case "floor":
        return [Math.floor(numbers[0])];
      case "addAlpha":
        return numbers.flatMap((it, at) => (at % 3 === 2 ? [it, 1] : it));
      case "dropAlpha":
        return numbers.filter((_, at) => at % 4 !== 3);
    }
  }

  /** @param {Value} value */
  number(value) {
    return this.get(value)[0];
  }
}
