// Installs the packed extension in code-server, and uses it through Chromium on a copy of the examples.
// Usage, in the repository: node judges/vscode.mjs NODE_MODULES CODE_SERVER VSIX PROGRAM [SCREENSHOTS]
// NODE_MODULES holds playwright-core, and the package must carry PROGRAM. Only the live window is stood in for.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";

const [modules, codeServer, vsix, program, screenshots] = process.argv.slice(2).map((path) => resolve(path));
const { chromium } = createRequire(join(modules, "judge"))("playwright-core");
const home = mkdtempSync(join(tmpdir(), "shadewright-"));
const folder = join(home, "games");

const FILES = {
  "odd $(name) & co.frag": "void main() {\n  float x = gl_FragCoord.x;\n  gl_FragColor = vec4(x / 64.0);\n}\n",
  "glow.js": `const pulse = 3;
export const glow = new THREE.ShaderMaterial({
  fragmentShader: \`
    uniform float gain; // \${pulse} times
    void main() {
      float ramp = fract(gl_FragCoord.x / 200.0);
      gl_FragColor = vec4(ramp * gain * lost);
    }\`,
});
export const after = pulse + 1;
`,
  "wash.lua": `local wash = love.graphics.newShader([[
  extern number gain;
  vec4 effect(vec4 tint, Image picture, vec2 uv, vec2 pixel) {
    return tint * gain * gone; } // the end ]])
return wash
`,
  "water.gdshader": `shader_type canvas_item;
uniform vec4 tint : source_color = vec4(0.2, 0.5, 1.0, 1.0);
void fragment() {
#ifdef STILL
    COLOR = tint;
#else
    COLOR = tint * sin(UV.x * 9.0 + TIME);
#endif
}
`,
  "sea.tres": `[gd_resource type="Shader" format=3]

[resource]
code = "shader_type canvas_item;
// \\"calm\\"
void fragment() { COLOR = vec4(sunk); }
"
`,
};

/** `owner` is `User`, or `Machine` for what belongs to the server's side, as a program's path does. */
function configure(owner, settings) {
  mkdirSync(join(home, "data", owner), { recursive: true });
  writeFileSync(join(home, "data", owner, "settings.json"), JSON.stringify(settings));
}

const SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "typescript.disableAutomaticTypeAcquisition": true,
  "json.schemaDownload.enable": false,
  "chat.disableAIFeatures": true,
  "files.autoSave": "off",
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.colorTheme": "Default Dark Modern",
  "editor.minimap.enabled": false,
  "editor.hover.above": false,
};

/** A program whose `view` reports one click, and which is otherwise the real one. */
function standIn() {
  const script = `#!/bin/sh
[ "$1" = view ] || exec "$REAL_PROGRAM" "$@"
printf '%s\\n' "$@" >"$HOME/view-arguments"
echo '{"pixel":[7,3],"time":2.5,"size":[64,32]}'
exec cat
`;
  writeFileSync(join(home, "stand-in"), script, { mode: 0o755 });
  return join(home, "stand-in");
}

async function use(page) {
  const editor = page.locator(".editor-instance .monaco-editor").first();
  const shoot = async (name) => screenshots && page.screenshot({ path: join(screenshots, `${name}.png`) });
  async function sees(selector, text) {
    await page.locator(selector).filter({ hasText: text, visible: true }).first().waitFor();
    console.log(`ok: ${text ?? selector}`);
  }
  async function pick(keys, text, shown) {
    await page.keyboard.press(keys);
    await page.locator(".quick-input-widget input").fill(text);
    await page.locator(".quick-input-list .monaco-list-row.focused").filter({ hasText: shown }).waitFor();
    await page.keyboard.press("Enter");
  }
  const command = (title) => pick("F1", `>${title}`, title);
  async function open(name) {
    await pick("Control+p", name, name);
    await page.locator(".tab.active").filter({ hasText: name }).waitFor();
    await editor.locator(".view-line").first().waitFor();
  }
  /** Where the first character of that text is, and its colour. */
  const find = (text) =>
    editor.evaluate((root, wanted) => {
      for (const line of root.querySelectorAll(".view-line")) {
        let at = line.textContent.replaceAll("\u00a0", " ").indexOf(wanted);
        const nodes = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
        for (let node = nodes.nextNode(); node && at >= 0; node = nodes.nextNode()) {
          if (at < node.length) {
            const range = new Range();
            range.setStart(node, at);
            range.setEnd(node, at + 1);
            const { x, y } = range.getBoundingClientRect();
            return { x: x + 2, y: y + 8, colour: getComputedStyle(node.parentElement).color };
          }
          at -= node.length;
        }
      }
      throw new Error(`${wanted} is not shown`);
    }, text);
  async function click(text) {
    const { x, y } = await find(text);
    await page.mouse.click(x, y);
  }
  async function hover(text) {
    const { x, y } = await find(text);
    await page.mouse.move(x, y, { steps: 2 });
    await sees(".monaco-hover");
  }
  async function leave() {
    await page.mouse.move(0, 0);
    await page.keyboard.press("Escape");
  }
  async function differ(...texts) {
    for (let tries = 0; ; tries++) {
      const colours = await Promise.all(texts.map(async (text) => (await find(text)).colour));
      if (new Set(colours).size === texts.length) return console.log(`ok: colours of ${texts.join(", ")}`);
      assert(tries < 150, `${texts} have the colours ${colours}`);
      await page.waitForTimeout(200);
    }
  }

  await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
  await page.keyboard.press("Control+b");
  await open("ring.fsh");
  await differ("// A Game", "varying", "smoothstep", "0.05");
  await sees(".statusbar-item", "Pixel values");
  await hover("wave * outward");
  await sees(".monaco-hover", "float wave");
  await sees(".monaco-hover", "Range: 0 to 1");
  assert(await page.locator(".monaco-hover img").evaluate((it) => it.decode().then(() => it.naturalWidth > 100)));
  await shoot("hover");
  await leave();
  await page.locator(".statusbar-item").filter({ hasText: "Pixel values" }).click();
  await sees(".view-line", /radius\s=\s0\.15/);
  await hover("wave * wave");
  await sees(".monaco-hover img");
  await shoot("values");
  await leave();

  await click("float wave");
  await page.keyboard.press("End");
  await page.keyboard.type("\nfloat rim = smoothst", { delay: 30 });
  await sees(".suggest-widget", "smoothstep");
  await sees(".squiggly-error");
  await shoot("completion");
  await page.keyboard.press("Tab");
  await page.keyboard.type("(0.0, ", { delay: 30 });
  await sees(".parameter-hints-widget", "smoothstep(");
  await page.keyboard.type("0.5, 0.25) * 4;", { delay: 30 });
  await sees(".view-line", /rim\s=\s2/);
  await sees(".squiggly-error");
  await leave();
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Control+.");
  await sees(".action-widget", "Write '4.0'");
  await shoot("fix");
  await page.keyboard.press("Enter");
  await sees(".view-line", /\*\s4\.0;/);
  await click("outward = ");
  await page.keyboard.press("F2");
  await page.locator(".rename-box input").fill("spoke");
  await page.keyboard.press("Enter");
  await sees(".view-line", "length(spoke)");

  await command("Port to Another Engine");
  await sees(".quick-input-title", "Port to which engine?");
  await page.locator(".quick-input-list .monaco-list-row").filter({ hasText: "LÖVE" }).click();
  await sees(".quick-input-title", "The folder for the port");
  await page.keyboard.press("Enter");
  await sees(".notification-toast", "It draws the same picture");
  assert(existsSync(join(folder, "ring-love/main.lua")));
  await shoot("port");

  await open("water.gdshader");
  await sees(".colorpicker-color-decoration");
  await sees(".squiggly-inline-unnecessary");
  await differ("shader_type", "sin(", "9.0");
  await shoot("godot");
  await open("sea.tres");
  await sees(".squiggly-error");
  await differ("void", "// ", "fragment");
  await shoot("resource");
  await open("wash.lua");
  await sees(".squiggly-error");
  await differ("extern", "effect", "// the", "return wash");
  await shoot("lua");

  await open("glow.js");
  await sees(".squiggly-error");
  await differ("uniform", "fract", "200.0", "// ", "export const after");
  await click("pulse + 1");
  await hover("ulse + 1");
  await sees(".monaco-hover", "const pulse: 3");
  await leave();
  await page.keyboard.press("F2");
  await page.locator(".rename-box input").fill("beat");
  await page.keyboard.press("Enter");
  await sees(".view-line", /beat}\stimes/);
  await click("lost");
  await page.keyboard.press("Control+Delete");
  await page.keyboard.type("gai", { delay: 30 });
  await sees(".suggest-widget", "gain");
  await page.keyboard.press("Tab");
  await hover("ramp * gain");
  await sees(".monaco-hover img");
  await shoot("script");
  await leave();

  await command("Check the Game");
  await sees(".notification-toast", /games has \d+ errors?/);
  // This one has not been opened yet.
  const odd = Object.keys(FILES)[0];
  await sees(".markers-panel", odd);
  await shoot("check");
  await page.keyboard.press("Control+j");

  // The picker would take `$(name)` for an icon.
  await open("co.frag");
  configure("Machine", { "shadewright.path": join(home, "nothing") });
  await sees(".notification-toast", "there is no program there");
  configure("Machine", { "shadewright.path": standIn() });
  await sees(".view-line", /x\s=\s640\.5/);
  await page.getByRole("button", { name: "Open in the Live Window" }).click();
  await sees(".view-line", /pixel\s7,3\sof\s64x32\sat\s2\.5\ss/);
  await sees(".view-line", /x\s=\s7\.5/);
  await sees(".statusbar-item", "Pixel 7, 3");
  assert.equal(readFileSync(join(home, "view-arguments"), "utf8"), `view\n${join(folder, odd)}\n--format\njson\n`);
  await shoot("window");
}

cpSync("examples", folder, { recursive: true });
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
configure("User", SETTINGS);
configure("Machine", {});
// It runs on the Node beside it. With no gallery, it has nowhere to look for extensions.
const PATH = `${dirname(codeServer)}:${process.env.PATH}`;
const env = { PATH, HOME: home, REAL_PROGRAM: program, EXTENSIONS_GALLERY: "{}" };
const own = ["--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
execFileSync(codeServer, [...own, "--install-extension", vsix], { env, stdio: "inherit" });
const quiet = ["telemetry", "update-check", "workspace-trust", "getting-started-override", "proxy"];
const options = [...own, "--bind-addr", "127.0.0.1:0", "--auth", "none", ...quiet.map((it) => `--disable-${it}`)];
const server = spawn(codeServer, options, { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
let browser;
try {
  let address;
  for await (const line of createInterface({ input: server.stdout })) {
    address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1];
    if (address) break;
  }
  assert(address, "code-server did not start");
  server.stdout.resume();
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  // It reaches no host but this one.
  const args = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  browser = await chromium.launch({ executablePath, args });
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, reducedMotion: "reduce" });
  page.setDefaultTimeout(60_000);
  await page.goto(`${address}/?folder=${encodeURIComponent(folder)}`);
  await use(page).catch(async (error) => {
    if (screenshots) await page.screenshot({ path: join(screenshots, "failure.png") });
    throw error;
  });
} finally {
  await browser?.close();
  process.kill(-server.pid);
  rmSync(home, { recursive: true, force: true, maxRetries: 10 });
}
