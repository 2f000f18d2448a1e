// What an exported page runs.

import { element } from "./dom.js";
import { Painter } from "./painter.js";
import { sliders } from "./sliders.js";
import { Stage } from "./stage.js";
import { openWebGl } from "./webgl.js";

/** @import { Blits, Blobs, Numbers, Outline, Playback } from "./playback.js" */
/** @typedef {{ title: string, time: number, delta: number, mouse: Numbers | null, outline: Outline, playback: Playback, blits: Blits }} Contents */

/** @type {(selector: string) => HTMLElement} */
const part = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @type {(base64: string) => Response} */
function unpacked(base64) {
  const bytes = Uint8Array.from(atob(base64), (it) => it.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

/** @type {(sentence: string, remedy?: () => void) => void} */
function say(sentence, remedy) {
  part("#message").replaceChildren(sentence, remedy ? element("button", { onclick: remedy }, "Try again") : "");
  part("#message").hidden = sentence === "";
}

async function playPage() {
  const data = JSON.parse(part("#data").textContent);
  /** @type {Contents} */
  const { title, time, delta, mouse, outline, playback, blits } = await unpacked(data.contents).json();
  /** @type {Blobs} */
  const blobs = new Map();
  for (const [name, text] of Object.entries(data.blobs))
    blobs.set(name, new Uint8Array(await unpacked(text).arrayBuffer()));
  document.title = title;
  part("h1").textContent = title;
  part("header p").textContent = outline.about;

  /** @type {Painter | null} */
  let painter = null;
  /** @param {unknown} error */
  const stop = (error) => {
    if (!painter) return;
    painter = null;
    stage.play(false);
    say(`The picture has stopped: ${error instanceof Error ? error.message : error}. `, start);
  };
  const stage = new Stage(async (state) => {
    await painter?.paint(state, () => !stage.isStale).catch(stop);
    stage.picture.ariaBusy = String(stage.isStale);
  });
  async function start() {
    const device = openWebGl();
    if (!device) return say("This browser has no WebGL 2, which the picture needs. ", start);
    const fresh = new Painter(device, blits);
    painter = fresh;
    say("");
    device.lost.then(() => painter === fresh && stop("the GPU was lost"));
    stage.picture.replaceChildren(device.canvas);
    await fresh.load(playback, blobs).then(() => stage.show(outline), stop);
  }

  Object.assign(stage.state, {
    delta,
    mouse: mouse && { position: mouse, pressedAt: mouse, isHeld: true, pressedOn: 0 },
  });
  stage.seek(time);
  part("main").append(stage.picture, stage.transport);
  part("aside").append(...sliders(outline.parameters, stage.state.values, () => stage.redraw()));
  await start();
}

playPage().catch(() => say("This page is damaged, or too new for this browser. Ask for the file again."));
