// Whether a pixel's values are shown, and which pixel's.

import * as vscode from "vscode";

type Pair = [number, number];

/** A line of `view --format json`. */
export interface Pick {
  pixel: Pair;
  time?: number;
  size?: Pair;
}

export function isPick(value: unknown): value is Pick {
  const isPair = (pair: unknown) =>
    Array.isArray(pair) && pair.length === 2 && pair.every((each) => Number.isInteger(each) && each >= 0);
  const { pixel, time, size } = (value ?? {}) as Record<string, unknown>;
  return isPair(pixel) && isPair(size) && typeof time === "number";
}

function pairOf(text: string): Pair | undefined {
  const found = /^\s*(\d{1,5})\s*[,x ]\s*(\d{1,5})\s*$/.exec(text);
  return found ? [Number(found[1]), Number(found[2])] : undefined;
}

export class Values implements vscode.Disposable {
  private isOn = false;
  private picked?: Pick & { onlyFor: string };
  private readonly status = vscode.window.createStatusBarItem("values", vscode.StatusBarAlignment.Right, 101);

  constructor(private readonly changed: () => void) {
    this.status.name = "Shadewright's Pixel";
  }

  /** For the server. */
  settings(): object {
    const own = vscode.workspace.getConfiguration("shadewright");
    return {
      pictures: true,
      valuesInHover: false,
      pixelValues: this.isOn,
      findings: own.get("findings"),
      time: own.get("time"),
      size: pairOf(own.get("size") ?? ""),
      picked: this.picked,
    };
  }

  switch(): void {
    this.isOn = !this.isOn;
    this.changed();
  }

  /** `undefined` is the middle of the picture. */
  pick(uri: vscode.Uri, pick: Pick | undefined): void {
    this.picked = pick && { ...pick, onlyFor: uri.toString() };
    this.isOn = true;
    this.changed();
  }

  async choose(uri: vscode.Uri): Promise<void> {
    const last = this.pickFor(uri);
    const text = await vscode.window.showInputBox({
      title: "The pixel whose values are shown",
      prompt: "Its column and row from the top left, or nothing for the middle. You can also click one in the live window.",
      value: last?.pixel.join(", "),
      validateInput: (typed) => (typed.trim() && !pairOf(typed) ? "Write two whole numbers, such as 320, 180." : null),
    });
    const pixel = pairOf(text ?? "");
    if (text !== undefined) this.pick(uri, pixel && { ...last, pixel });
  }

  /** In the status bar, for the active document if it has a shader. */
  show(uri: vscode.Uri | undefined): void {
    if (!uri) {
      this.status.hide();
      return;
    }
    const pixel = this.pickFor(uri)?.pixel;
    const shown = pixel ? `Pixel ${pixel.join(", ")}` : "Middle pixel";
    this.status.text = this.isOn ? `$(eye) ${shown}` : "$(eye-closed) Pixel values";
    this.status.tooltip = this.isOn ? "Choose another pixel" : "Show one pixel's values at the end of each line";
    this.status.command = this.isOn ? "shadewright.choosePixel" : "shadewright.switchValues";
    this.status.show();
  }

  private pickFor(uri: vscode.Uri): Pick | undefined {
    return this.picked?.onlyFor === uri.toString() ? this.picked : undefined;
  }

  dispose(): void {
    this.status.dispose();
  }
}
