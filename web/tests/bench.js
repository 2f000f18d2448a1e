// The processor time from an edit of each built-in effect to its picture: `node tests/bench.js [WebGPU]`.

import { effects, startSite } from "./support.js";

const EDITS = 9;
const site = await startSite(process.argv[2]);
const session = await site.browser.newBrowserCDPSession();
const tab = await site.visit({ after() {} }, null);

/** Milliseconds so far: of the page with its workers, and of the process that drives the GPU. */
async function spent() {
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  return ["renderer", "GPU"].map(
    (type) => 1000 * processInfo.filter((it) => it.type === type).reduce((sum, it) => sum + it.cpuTime, 0),
  );
}

/** In the page, since a driver's polling would be counted too. */
function edit(text) {
  const picture = document.querySelector(".view .picture");
  return new Promise((done) => {
    const watcher = new MutationObserver(() => picture.ariaBusy === "false" && done(watcher.disconnect()));
    watcher.observe(picture, { attributeFilter: ["aria-busy"] });
    document.execCommand("insertText", false, text);
  });
}

console.log("effect\tpage\tdriver");
for (const effect of effects()) {
  await tab.go(`#effect=${effect}`);
  await tab.sees(".findings .clean, .finding.warning");
  // Each edit goes after the last statement, and changes the code that the GPU is given.
  await tab.page.locator(".cm-content").press("Control+End");
  const [colour] = (await tab.code()).match(/gl_FragColor|\b\w+(?= = [^\n]*\n}\s*$)/) ?? [];
  await tab.page.keyboard.press("ArrowUp");
  if (!colour) for (const key of ["ArrowUp", "Home"]) await tab.page.keyboard.press(key);
  const times = [];
  for (let nth = 0; nth < EDITS; nth++) {
    const before = await spent();
    await tab.page.evaluate(edit, colour ? `${colour}.r *= 0.9${nth}; ` : `if (gl_FragCoord.x < ${nth}.0) discard; `);
    times.push((await spent()).map((it, at) => it - before[at]));
    if (await tab.page.locator(".fault").isVisible()) throw new Error(`the edit broke ${effect}`);
  }
  const median = (at) =>
    times
      .map((it) => it[at])
      .sort((a, b) => a - b)
      [EDITS >> 1].toFixed(0);
  console.log([effect, median(0), median(1)].join("\t"));
}
await site.close();
