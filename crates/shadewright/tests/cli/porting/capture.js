// Lets the page draw one frame, at one second, and writes what it then shows into the document.

/** @param {string} text */
function report(text) {
  document.documentElement.appendChild(document.createElement("pre")).textContent = text;
}

console.error = (...parts) => report(parts.join(" "));
addEventListener("error", (event) => report(event.message));
addEventListener("unhandledrejection", (event) => report(String(event.reason)));

/** @param {FrameRequestCallback} draw */
window.requestAnimationFrame = (draw) => {
  window.requestAnimationFrame = () => 0;
  return setTimeout(() => {
    draw(1000);
    const shown = document.querySelector("canvas");
    const copy = Object.assign(document.createElement("canvas"), { width: shown.width, height: shown.height });
    const pen = copy.getContext("2d");
    pen.fillRect(0, 0, copy.width, copy.height);
    pen.drawImage(shown, 0, 0);
    const bytes = atob(copy.toDataURL().split(",")[1]);
    report(`png ${Array.from(bytes, (byte) => byte.charCodeAt(0).toString(16).padStart(2, "0")).join("")}`);
  });
};
