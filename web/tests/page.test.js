// The page that `render -o page.html` writes.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { agreement, beside, effects, rendered, scratch, shadewright, startSite, toy } from "./support.js";

const site = await startSite();
after(site.close);
const CANVAS = ".picture canvas";

async function play(tab, ...words) {
  shadewright("render", ...words, "-o", "page.html");
  await tab.page.goto(pathToFileURL(join(scratch, "page.html")).href);
  await tab.page.locator(".picture[aria-busy=false], #message:visible").first().waitFor();
  assert.equal(await tab.page.locator("#message").textContent(), "", words[0]);
}

async function eventually(check) {
  for (let tries = 0; tries < 600 && !(await check()); tries++) await new Promise((it) => setTimeout(it, 50));
  assert.ok(await check());
}

test("it draws every effect, scene and material of a game offline", async (t) => {
  const [tab, misses] = [await site.visit(t, null, { offline: true }), []];
  const materials = JSON.parse(shadewright("list", beside("../../examples/fox-trot"), "--format", "json")).map((it) => [
    it.input,
  ]);
  const scenes = readdirSync(beside("scenes")).map((it) => [beside(`scenes/${it}`)]);
  const others = [
    ["toon", "--oversample", "2", "--size", "640x360"],
    ["lantern", "--mouse", "100,50", "--set", "radius=0.3"],
    [scenes[0][0], "--alpha", "over"],
  ];
  for (const words of [...effects().map((it) => [it]), ...materials, ...scenes, ...others]) {
    words.push("--time", "0.7");
    await play(tab, ...words);
    const share = agreement(await tab.picture(CANVAS), rendered(...words));
    if (share < 0.99) misses.push([words[0], share]);
  }
  assert.deepEqual(misses, []);
});

test("its sliders, clock and pointer change the picture as the options do", async (t) => {
  const [tab, size] = [await site.visit(t, null), ["--size", "640x360"]];
  const shows = (...words) => {
    const goal = rendered(...words, ...size);
    return eventually(async () => agreement(await tab.picture(CANVAS), goal) >= 0.99);
  };
  await play(tab, "waves", ...size);
  await tab.page.getByRole("slider", { name: "Time" }).fill("2");
  await shows("waves", "--time", "2");
  await tab.button("Play").click();
  await eventually(async () => Number.parseFloat(await tab.page.locator("output").textContent()) > 2.1);

  await play(tab, "lantern", ...size);
  await tab.page.getByLabel("radius, as a number", { exact: true }).fill("0.3");
  await tab.page.getByLabel("diffusion", { exact: true }).uncheck();
  const { width, height } = await tab.page.locator(".picture").boundingBox();
  await tab.page.locator(".picture").hover({ position: { x: width / 4, y: height / 2 } });
  await shows("lantern", "--set", "radius=0.3", "--set", "diffusion=false", "--mouse", "160,180");
});

test("a key reaches a shader that reads the keyboard", async (t) => {
  const tab = await site.visit(t, null);
  writeFileSync(
    join(scratch, "keys.glsl"),
    toy("colour = vec4(texelFetch(iChannel0, ivec2(65, 0), 0).x, texelFetch(iChannel0, ivec2(65, 2), 0).x, 0, 1);"),
  );
  await play(tab, "keys.glsl", "--texture", "iChannel0=keyboard", "--size", "16x16");
  await tab.page.locator(".picture").focus();
  await tab.page.keyboard.down("a");
  await eventually(async () => String(await tab.pixel(0, 0, CANVAS)) === "255,255,0,255");
  await tab.page.keyboard.up("a");
  await eventually(async () => String(await tab.pixel(0, 0, CANVAS)) === "0,255,0,255");
});

test("a scene's words stay text", async (t) => {
  const [tab, markup] = [await site.visit(t, null), "</script><img src=x onerror=alert(1)><!--"];
  const scene = `format = 1\nabout = "${markup}"\nsize = [8, 8]\n[controls]\nmode = { value = "a", choices = ["a", "${markup}"], about = "${markup}" }\n[[draw]]\ncover = true\n`;
  writeFileSync(join(scratch, "words.toml"), scene);
  await play(tab, "words.toml");
  assert.equal(await tab.page.locator("header p").textContent(), markup);
  assert.equal(await tab.page.locator("option").last().textContent(), markup);
  assert.equal(await tab.page.locator("img").count(), 0);
  assert.ok(!readFileSync(join(scratch, "page.html"), "utf8").includes("onerror"));
});

test("a loop that a slider makes endless is painted, and a lost GPU can be started again", async (t) => {
  const tab = await site.visit(t, null);
  writeFileSync(
    join(scratch, "loop.glsl"),
    toy("float x = 0.0; while (x < 1.0) x += stride; colour = vec4(0, x, 0, 1);", "uniform float stride;"),
  );
  await play(tab, "loop.glsl", "--set", "stride=0.5", "--size", "4x4", "--max-steps", "5000");
  await tab.page.getByLabel("stride, as a number").fill("0");
  await eventually(async () => String(await tab.pixel(0, 0, CANVAS)) === "255,0,255,255");
  await tab.page
    .locator(CANVAS)
    .evaluate((it) => it.getContext("webgl2").getExtension("WEBGL_lose_context").loseContext());
  await tab.sees("#message", "the GPU was lost");
  await tab.page.getByLabel("stride, as a number").fill("1");
  await tab.button("Try again").click();
  await eventually(async () => String(await tab.pixel(0, 0, CANVAS)) === "0,255,0,255");
});
