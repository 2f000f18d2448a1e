// Serves the built site, and uses it in Chromium. `SHADEWRIGHT` names the command line that it is compared with.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { deflateSync } from "node:zlib";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
export const scratch = mkdtempSync(join(tmpdir(), "playground-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

const PROGRAM = process.env.SHADEWRIGHT ?? beside("../../target/debug/shadewright");
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
const SOFTWARE = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
/** What a browser needs for each to be the best that it has. */
const FLAGS = {
  WebGPU: [
    ...SOFTWARE,
    "--enable-unsafe-webgpu",
    "--use-webgpu-adapter=swiftshader",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
  ],
  "WebGL 2": SOFTWARE,
  CPU: ["--disable-3d-apis"],
};

export const shadewright = (...words) =>
  execFileSync(PROGRAM, words, { cwd: scratch, encoding: "utf8", stdio: "pipe" });
export const effects = () => JSON.parse(shadewright("effects", "--format", "json")).map((it) => it.name);

export function rendered(...words) {
  shadewright("render", ...words, "-o", "expected.png");
  return PNG.sync.read(readFileSync(join(scratch, "expected.png")));
}

/** The share of pixels within 2/255. A canvas keeps colour multiplied by alpha, so that is what is compared. */
export function agreement(own, expected) {
  assert.deepEqual([own.width, own.height], [expected.width, expected.height]);
  const seen = ({ data }, at, channel) => (channel === 3 ? data[at + 3] : (data[at + channel] * data[at + 3]) / 255);
  let close = 0;
  for (let at = 0; at < own.data.length; at += 4) {
    close += [0, 1, 2, 3].every((channel) => Math.abs(seen(own, at, channel) - seen(expected, at, channel)) <= 2);
  }
  return (4 * close) / own.data.length;
}

export const pixelOf = ({ data, width }, x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1))];

/** In link format 1, which must always open. */
export function link(texts, others = {}) {
  const usual = {
    format: 1,
    title: "Sent",
    effect: null,
    image: null,
    textures: [],
    carried: [],
    borrowed: [],
    values: [],
    time: 0,
    isPhone: false,
  };
  const json = JSON.stringify({ ...usual, entry: Object.keys(texts)[0], texts: Object.entries(texts), ...others });
  return `#link=${deflateSync(json).toString("base64url")}`;
}

export const toy = (body, head = "") => `${head}\nvoid mainImage(out vec4 colour, in vec2 at) {\n    ${body}\n}\n`;

export async function startSite(backend = "WebGL 2") {
  const served = [];
  // From a folder, and with no type for the WebAssembly, as some static hosts do.
  const server = createServer(({ url }, response) => {
    const file = beside(`../dist/${url.replace(/^\/play\//, "") || "index.html"}`);
    if (!url.startsWith("/play/") || !existsSync(file)) return response.writeHead(404).end();
    served.push(file);
    response
      .writeHead(200, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" })
      .end(readFileSync(file));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const address = `http://127.0.0.1:${server.address().port}/play/`;
  const executablePath =
    process.env.CHROMIUM ??
    process.env.PATH.split(delimiter)
      .map((it) => join(it, "chromium"))
      .find(existsSync);
  const browser = await chromium.launch({ executablePath, args: [...QUIET, ...FLAGS[backend]] });

  /** A new visitor, whose clock starts stopped. The test fails on an uncaught error or a request to another host. */
  async function visit(test, fragment, { prepare, ...options } = {}) {
    const context = await browser.newContext({
      viewport: { width: 1280, height: 720 },
      reducedMotion: "reduce",
      ...options,
    });
    context.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 90_000));
    const faults = [];
    context.on("weberror", (it) => faults.push(it.error().stack));
    context.on(
      "request",
      (it) => it.url().startsWith(address) || /^(blob|data|file):/.test(it.url()) || faults.push(it.url()),
    );
    test.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    if (prepare) await context.addInitScript(prepare);
    const tab = new Tab(await context.newPage(), address);
    if (fragment !== null) await tab.go(fragment);
    return tab;
  }
  const close = async () => {
    await browser.close();
    server.close();
  };
  return { visit, close, browser, served };
}

export class Tab {
  constructor(page, address) {
    Object.assign(this, { page, address });
  }

  /** Does something, and waits for the picture that comes of it. */
  async after(act) {
    await this.page.evaluate(() => document.querySelector(".view .picture")?.removeAttribute("aria-busy"));
    await act();
    await this.page.locator(".view .picture[aria-busy=false]").waitFor();
  }

  go(fragment) {
    return this.after(() => this.page.goto(this.address + fragment));
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  sees(selector, hasText, state = "visible") {
    return this.page.locator(selector, { hasText }).first().waitFor({ state });
  }

  /** Of a short file, since the editor keeps only what is in sight in the page. */
  code() {
    return this.page.locator(".cm-line").evaluateAll((lines) => lines.map((it) => it.textContent).join("\n"));
  }

  /** The first place where the editor has a word. */
  async hoverOver(word) {
    const { x, y } = await this.page.locator(".cm-content").evaluate((code, wanted) => {
      const [texts, range] = [document.createTreeWalker(code, NodeFilter.SHOW_TEXT), new Range()];
      while (texts.nextNode() && !texts.currentNode.data.includes(wanted));
      range.setStart(texts.currentNode, texts.currentNode.data.indexOf(wanted) + 2);
      range.collapse(true);
      return range.getBoundingClientRect();
    }, word);
    await this.page.mouse.move(x, y + 6);
  }

  async write(text) {
    await this.page.locator(".cm-content").press("Control+a");
    await this.after(() => this.page.keyboard.insertText(text));
  }

  seek(seconds) {
    return this.after(() => this.page.getByRole("slider", { name: "Time" }).fill(String(seconds)));
  }

  async picture(selector = "canvas.drawn") {
    const { width, height, address } = await this.page
      .locator(selector)
      .evaluate((it) => ({ width: it.width, height: it.height, address: it.toDataURL() }));
    return { ...PNG.sync.read(Buffer.from(address.split(",")[1], "base64")), width, height };
  }

  async pixel(x = 0, y = 0, selector = undefined) {
    return pixelOf(await this.picture(selector), x, y);
  }

  /** Each is a name and its bytes. */
  async drop(files) {
    const dataTransfer = await this.page.evaluateHandle(
      (all) => {
        const transfer = new DataTransfer();
        for (const [name, bytes] of all) transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
      },
      Object.entries(files).map(([name, bytes]) => [name, typeof bytes === "number" ? bytes : [...Buffer.from(bytes)]]),
    );
    await this.page.dispatchEvent(".cm-content", "drop", { dataTransfer });
  }

  async downloaded(act) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), act()]);
    const path = join(scratch, download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }
}
