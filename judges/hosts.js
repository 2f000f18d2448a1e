// Lets a page in a frame draw at each of `window.times`, and hands its parent what it then shows.

const errors = [];

/** @param {string} png */
function finish(png) {
  document.querySelector("canvas")?.getContext("webgl2").getExtension("WEBGL_lose_context")?.loseContext();
  parent.finish({ png, errors });
}

/** @param {unknown} why */
function fail(why) {
  errors.push(String(why));
  finish("");
}

function shown() {
  const canvas = document.querySelector("canvas");
  const copy = Object.assign(document.createElement("canvas"), { width: canvas.width, height: canvas.height });
  const pen = copy.getContext("2d", { willReadFrequently: true });
  pen.fillRect(0, 0, copy.width, copy.height);
  pen.drawImage(canvas, 0, 0);
  const error = canvas.getContext("webgl2").getError();
  if (error) {
    errors.push(`WebGL error ${error}`);
  }
  return copy.toDataURL().split(",")[1];
}

console.error = (...parts) => errors.push(parts.join(" "));
addEventListener("error", (event) => fail(event.message));
addEventListener("unhandledrejection", (event) => fail(event.reason));

/** @param {FrameRequestCallback} draw */
window.requestAnimationFrame = (draw) => {
  window.requestAnimationFrame = () => 0;
  return setTimeout(() => {
    for (const time of window.times) {
      draw(1000 * time);
    }
    finish(shown());
  });
};
