// Opens each of three_pages.py's pages in a frame whose clocks stand still, and posts its canvas.
/* global inputs */

/** What the page that is open has done so far. */
let seen = { now: 0, frames: [], complaints: [], canvas: null };

/** @param {Window & typeof globalThis} page */
globalThis.prepare = (page) => {
    const own = seen;
    page.performance.now = page.Date.now = () => own.now;
    page.requestAnimationFrame = (frame) => own.frames.push(frame);
    page.console.error = (...parts) => own.complaints.push(parts.join(" "));
    page.addEventListener("error", (event) => own.complaints.push(event.message));
    const { getContext } = page.HTMLCanvasElement.prototype;
    page.HTMLCanvasElement.prototype.getContext = function (kind, settings) {
        if (kind.startsWith("webgl")) {
            own.canvas = this;
        }
        return getContext.call(this, kind, { ...settings, alpha: false, antialias: false, preserveDrawingBuffer: true });
    };
};

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @param {string} name */
async function visit(name) {
    seen = { now: 0, frames: [], complaints: [], canvas: null };
    const frame = document.createElement("iframe");
    Object.assign(frame, { width: inputs.width, height: inputs.height, src: `/${name}.html` });
    await new Promise((resolve) => {
        frame.onload = resolve;
        document.body.append(frame);
    });
    const load = (path) => frame.contentWindow.eval(`import(${JSON.stringify(path)})`);
    try {
        const module = name.endsWith(".js") ? await load(`/${name}`) : {};
        if (module.draw) {
            const renderer = new (await load("three")).WebGLRenderer();
            renderer.setSize(inputs.width, inputs.height);
            await module.draw(renderer);
        }
        // Until nothing more arrives.
        const arrived = () => frame.contentWindow.performance.getEntriesByType("resource").length;
        for (let before = -1; seen.frames.length > 0 && before !== arrived(); ) {
            before = arrived();
            await pause(700);
        }
        seen.now = inputs.seconds * 1000;
        for (const draw of seen.frames.splice(0)) {
            draw(seen.now);
        }
    } catch (error) {
        seen.complaints.push(String(error));
    }
    await fetch("/", { method: "POST", body: JSON.stringify([seen.canvas?.toDataURL(), seen.complaints]) });
    frame.remove();
}

(async () => {
    for (const name of inputs.pages) {
        await visit(name);
    }
})();
