// The playground, as someone works on a shader in it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { PNG } from "pngjs";
import { agreement, link, pixelOf, rendered, scratch, shadewright, startSite, toy } from "./support.js";

const site = await startSite();
after(site.close);

const solid = (colour) =>
  PNG.sync.write(
    Object.assign(new PNG({ width: 2, height: 2 }), { data: Buffer.from([colour, colour, colour, colour].flat()) }),
  );
const RAMP = toy(
  "float across = at.x / iResolution.x;\n    colour = vec4(across, level, 0.0, 1.0);",
  "uniform float level; // = 0.2",
);

test("the first picture needs under 3 MB, from a host that gzips", async (t) => {
  site.served.length = 0;
  const tab = await site.visit(t, "");
  assert.ok(agreement(await tab.picture(), rendered("lantern")) >= 0.99);
  const bytes = [...new Set(site.served)].reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0);
  t.diagnostic(`${bytes} bytes`);
  assert.ok(bytes < 3e6, `${bytes} bytes`);
});

test("a pasted shader of each engine is recognised and drawn", async (t) => {
  const tab = await site.visit(t, "");
  const shaders = {
    gamemaker:
      "varying vec2 v_vTexcoord;\r\nvoid main() { gl_FragColor = texture2D(gm_BaseTexture, v_vTexcoord).bgra; }",
    love: "vec4 effect(vec4 tint, Image art, vec2 uv, vec2 at) { return Texel(art, uv).gbra; }",
    godot: "shader_type canvas_item;\nvoid fragment() { COLOR = vec4(UV, 0.5, 1.0); }",
    three: "new THREE.ShaderMaterial({ fragmentShader: `void main() { gl_FragColor = vec4(0.2, 0.4, 0.6, 1.0); }` });",
    shadertoy: toy("colour = vec4(at / iResolution.xy, 0, 1);"),
    glsl: "#version 330\nout vec4 colour;\nvoid main() { colour = vec4(fract(gl_FragCoord.xy / 64.0), 0, 1); }",
  };
  for (const [engine, text] of Object.entries(shaders)) {
    await tab.button("Open").click();
    await tab.page.getByLabel("A shader to open").fill(text);
    await tab.after(() => tab.button("Open the text").click());
    await tab.sees(".engine", `Read as ${engine}`);
    const file = engine === "three" ? "own.js" : "own.glsl";
    writeFileSync(join(scratch, file), text);
    assert.ok(agreement(await tab.picture(), rendered(file)) >= 0.99, engine);
  }
});

test("dropped pictures go to their samplers, and a file saved as UTF-16 is read", async (t) => {
  const tab = await site.visit(t, "");
  const text =
    "uniform sampler2D glow;\r\nvoid main() { gl_FragColor = texture2D(gm_BaseTexture, vec2(0.5)) + texture2D(glow, vec2(0.5)); }";
  await tab.drop({
    "lit.fsh": Buffer.from(`\ufeff${text}`, "utf16le"),
    "hero.png": solid([200, 0, 0, 255]),
    "Glow.png": solid([0, 0, 90, 255]),
  });
  await tab.sees("select[aria-label=glow] option:checked", "Glow.png", "attached");
  await tab.after(() => tab.page.getByLabel("As on a phone").check());
  assert.deepEqual(await tab.pixel(), [200, 0, 90, 255]);
  await tab.after(() => tab.drop({ "other.png": solid([0, 70, 0, 255]) }));
  assert.deepEqual(await tab.pixel(), [0, 70, 90, 255]);
});

test("each engine has a blank start with no problems", async (t) => {
  const tab = await site.visit(t, "");
  for (const engine of ["GameMaker", "LÖVE", "Godot 4", "Three.js", "Shadertoy", "Plain GLSL"]) {
    await tab.button("Open").click();
    await tab.after(() => tab.page.getByRole("link", { name: engine, exact: true }).click());
    await tab.sees(".findings", "No problems found");
  }
});

test("the picture follows the text, and an error is marked while the last picture stays", async (t) => {
  const tab = await site.visit(t, link({ "a.glsl": RAMP }));
  await tab.write(toy("colour = vec4(0, 0, 1, 1);"));
  assert.deepEqual(await tab.pixel(), [0, 0, 255, 255]);
  await tab.write(toy("/* 🦊 */ colour = vec4(missing);"));
  await tab.sees(".finding.error", "a.glsl:3");
  assert.equal(await tab.page.locator(".cm-lintRange-error").textContent(), "missing");
  assert.deepEqual(await tab.pixel(), [0, 0, 255, 255]);
});

test("names are completed and explained", async (t) => {
  const tab = await site.visit(t, link({ "a.glsl": RAMP }));
  await tab.hoverOver("iResolution");
  await tab.sees(".cm-tooltip-hover", "vec3 iResolution");
  await tab.page.locator(".cm-line").nth(2).click();
  await tab.page.keyboard.press("End");
  await tab.page.keyboard.type(" across = smooths");
  await tab.sees(".cm-tooltip-autocomplete", "smoothstep");
  await tab.page.locator(".cm-tooltip-autocomplete li").first().click();
  assert.match(await tab.code(), /across = smoothstep/);
});

test("sliders, the clock and the pointer reach the shader", async (t) => {
  const tab = await site.visit(
    t,
    link({
      "a.glsl": toy(
        "colour = vec4(level, iTime / 10.0, iMouse.x / iResolution.x, 1);",
        "uniform float level; // = 0.2",
      ),
    }),
  );
  await tab.after(() => tab.page.getByLabel("level, as a number").fill("0.6"));
  await tab.seek(2);
  const { x, y, width } = await tab.page.locator(".view .picture").boundingBox();
  await tab.page.mouse.move(x + 10, y + 10);
  await tab.page.mouse.down();
  await tab.after(() => tab.page.mouse.move(x + 0.8 * width, y + 10));
  await tab.after(() => tab.page.mouse.up());
  assert.deepEqual(await tab.pixel(), [153, 51, 204, 255]);
  await tab.after(() => tab.button("Reset level").click());
  assert.equal((await tab.pixel())[0], 51);
});

test("a pixel's values stand beside each line, and a line's value covers the frame", async (t) => {
  const tab = await site.visit(t, link({ "a.glsl": RAMP }));
  const { width, height } = await tab.page.locator(".view .picture").boundingBox();
  await tab.page.locator(".view .picture").click({ position: { x: width / 4, y: height / 2 } });
  await tab.sees(".line-value", /^across = 0\.2[45]/);
  await tab.after(() => tab.page.getByLabel("level, as a number").fill("0.75"));
  await tab.sees(".line-value", /colour = .*0\.75/);
  await tab.page.locator(".cm-lineNumbers").getByText("3", { exact: true }).click();
  await tab.sees(".inspector", "(white)");
  writeFileSync(join(scratch, "a.glsl"), RAMP);
  assert.ok((await tab.picture("canvas.map")).data.equals(rendered("a.glsl", "--show", "across@3").data));
  await tab.button("Done").click();
  assert.equal(await tab.page.locator(".line-value, canvas.map:visible").count(), 0);
});

test("it works from the keyboard", async (t) => {
  const tab = await site.visit(t, link({ "a.glsl": RAMP }));
  const { keyboard } = tab.page;
  async function tabTo(selector) {
    for (let presses = 0; (await tab.page.locator(`${selector}:focus`).count()) === 0; presses++) {
      assert.ok(presses < 30, `Tab does not reach ${selector}`);
      await keyboard.press("Tab");
    }
  }
  await tabTo(".cm-content");
  for (const key of ["ArrowDown", "ArrowDown", "Control+Enter"]) await keyboard.press(key);
  await tab.sees(".inspector", "Line 3: across");
  await tabTo(".picture");
  for (const key of ["Escape", "Enter", "Shift+ArrowRight", "ArrowUp"]) await keyboard.press(key);
  await tab.sees(".inspector", "Pixel 656,359: ");
  await tabTo("input[aria-label=level]");
  await tab.after(() => keyboard.press("End"));
  assert.equal((await tab.pixel())[1], 255);
  await tabTo("nav button:nth-of-type(2)");
  await keyboard.press("Enter");
  await tab.sees("dialog", "Nothing is uploaded");
  await keyboard.press("Escape");
  await tab.page.locator("dialog").waitFor({ state: "detached" });
});

test("the phone switch rounds as a phone does, and a finding's repair can be made and undone", async (t) => {
  const text =
    "varying vec2 v_vTexcoord;\nvoid main() {\n    float far = v_vTexcoord.x + 3000.0;\n    gl_FragColor = vec4(vec3(fract(far)), 1.0);\n}\n";
  const tab = await site.visit(t, link({ "far.fsh": text }));
  writeFileSync(join(scratch, "far.fsh"), text);
  await tab.after(() => tab.page.getByLabel("As on a phone").check());
  assert.ok(agreement(await tab.picture(), rendered("far.fsh", "--target", "mobile")) >= 0.99);
  assert.ok(agreement(await tab.picture(), rendered("far.fsh")) < 0.1);
  await tab.after(() => tab.page.locator(".findings").getByRole("button", { name: "Repair" }).first().click());
  assert.match(await tab.code(), /highp/);
  assert.ok(agreement(await tab.picture(), rendered("far.fsh")) >= 0.99);
  await tab.page.keyboard.press("Control+z");
  assert.equal(await tab.code(), text);
});

test("a port and a page are downloaded with the sliders' values", async (t) => {
  const tab = await site.visit(t, link({ "a.glsl": RAMP }));
  await tab.after(() => tab.page.getByLabel("level, as a number").fill("0.6"));
  await tab.button("Download").click();
  const archive = await tab.downloaded(() => tab.button("LÖVE").click());
  await tab.sees("dialog", "It is proved");
  execFileSync("python3", ["-m", "zipfile", "--extract", archive, join(scratch, "port")]);
  assert.match(shadewright("info", "port"), /love/);
  assert.equal(pixelOf(rendered("port"), 0, 0)[1], 153);

  await tab.page.goto(
    pathToFileURL(await tab.downloaded(() => tab.button("A page that plays it offline").click())).href,
  );
  await tab.page.locator(".picture[aria-busy=false]").waitFor();
  assert.equal((await tab.pixel(0, 0, ".picture canvas"))[1], 153);
});

test("an endless shader is reported at its line, and the page goes on", async (t) => {
  const tab = await site.visit(t, link({ "a.glsl": RAMP }));
  await tab.write(toy("while (iTime < 1.0) colour.x += at.x;"));
  await tab.sees(".finding.error", /a\.glsl:3.*loops took/);
  // It ends, but would take hours, and must give way to the next edit.
  await tab.page.locator(".cm-content").press("Control+a");
  await tab.page.keyboard.insertText(toy("for (int i = 0; i < 200000; i++) colour.x = sin(colour.x + at.x + at.y);"));
  await tab.sees(".remark", "could hang the graphics card");
  await tab.write(toy("colour = vec4(0, 1, 0, 1);"));
  assert.deepEqual(await tab.pixel(), [0, 255, 0, 255]);
});

test("on a phone nothing overflows, and a lesson starts at its text with the exercise's line ready", async (t) => {
  const tab = await site.visit(t, null, { viewport: { width: 360, height: 740 } });
  for (const fragment of ["#effect=night-lights", "#lesson="]) {
    await tab.go(fragment);
    assert.equal(await tab.page.evaluate(() => document.documentElement.scrollWidth), 360);
    assert.equal(await tab.page.evaluate(() => scrollY), 0);
  }
  await tab.go("#lesson=lantern/inversion");
  await tab.page.locator(".findings").scrollIntoViewIfNeeded();
  await tab.page.waitForFunction(() => {
    const [line, editor] = [".exercise-line", ".cm-scroller"].map((it) =>
      document.querySelector(it)?.getBoundingClientRect(),
    );
    return line?.top > editor.top && line.bottom < editor.bottom;
  });
});

test("a slider brings back a shader that it made too slow, and a scene that is slow to lay out leaves the page alive", async (t) => {
  const slow = toy(
    "for (int i = 0; i < turns; i++) colour.x = sin(colour.x + at.x);\n    colour.gba = vec3(1);",
    "uniform int turns; // = 1",
  );
  const tab = await site.visit(t, link({ "a.glsl": slow }));
  await tab.page.getByLabel("turns, as a number").fill("300000");
  await tab.sees(".remark", "could hang the graphics card");
  await tab.after(() => tab.page.getByLabel("turns, as a number").fill("0"));
  assert.deepEqual(await tab.pixel(), [0, 255, 255, 255]);
  assert.ok(await tab.page.locator(".remark").isHidden());

  await tab.page.goto(
    tab.address + link({ "a.toml": "format = 1\n[[draw]]\ncircle = 300\nsegments = 10000\ncount = 40000\n" }),
  );
  await tab.sees(".remark", "too long to lay out");
  await tab.write('format = 1\nclear = "#0000ff"\n[[draw]]\ncircle = 0\n');
  assert.deepEqual(await tab.pixel(), [0, 0, 255, 255]);
});
