// Work is not lost, whatever goes wrong.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";
import { agreement, link, rendered, startSite, Tab, toy } from "./support.js";

const site = await startSite();
after(site.close);

const [RED, GREEN] = ["1, 0, 0", "0, 1, 0"].map((it) => toy(`colour = vec4(${it}, 1);`));

/** With something of the visitor's own in the editor. */
async function atWork(t, where = site, options = {}) {
  const tab = await where.visit(t, link({ "mine.glsl": GREEN }), options);
  await tab.write(RED);
  return tab;
}

async function assertKept(tab) {
  assert.equal(await tab.code(), RED);
  await tab.after(() => tab.page.reload());
  assert.equal(await tab.code(), RED);
  assert.deepEqual(await tab.pixel(), [255, 0, 0, 255]);
}

test("work survives a reload and a new visit", async (t) => {
  const tab = await atWork(t);
  await assertKept(tab);
  await tab.page.goto("about:blank");
  await tab.go("");
  assert.equal(await tab.code(), RED);
});

test("what format 1 saved opens whole", async (t) => {
  const tab = await site.visit(t, "");
  await tab.page.evaluate(
    async (text) => {
      const database = await new Promise((done) =>
        Object.assign(indexedDB.open("shadewright"), { onsuccess: (it) => done(it.target.result) }),
      );
      const table = database.transaction("work", "readwrite").objectStore("work");
      const own = {
        files: new Map([["a.glsl", text]]),
        values: new Map([["level", [0.6]]]),
        entry: "a.glsl",
        file: "a.glsl",
      };
      table.put({
        format: 1,
        id: "old",
        title: "Old",
        savedAt: 1,
        effect: null,
        image: null,
        textures: [],
        time: 2,
        isPhone: false,
        ...own,
      });
      await new Promise((done) => table.transaction.addEventListener("complete", done));
    },
    toy("colour = vec4(level, iTime / 10.0, 0, 1);", "uniform float level;"),
  );
  await tab.go("#work=old");
  assert.deepEqual(await tab.pixel(), [153, 51, 0, 255]);
});

test("a link carries the code and its values to another browser", async (t) => {
  const tab = await site.visit(t, "#effect=lantern");
  await tab.after(() => tab.page.getByLabel("radius, as a number", { exact: true }).fill("0.3"));
  await tab.page.locator(".cm-content").press("Control+Home");
  await tab.after(() => tab.page.keyboard.insertText("// Für dich 🦊\n"));
  await tab.button("Share").click();
  const address = new URL(await tab.page.getByLabel("The link").inputValue());
  assert.ok(address.hash.length < 4000, "an effect's own art is not in it");

  const other = await site.visit(t, address.hash);
  assert.match(await other.code(), /^\/\/ Für dich 🦊/u);
  assert.ok(agreement(await other.picture(), rendered("lantern", "--set", "radius=0.3")) >= 0.99);
});

test("opening a link and editing it leaves earlier work as it was", async (t) => {
  const tab = await atWork(t);
  await tab.go(link({ "mine.glsl": GREEN }, { title: "Another" }));
  await tab.write(toy("colour = vec4(1);"));
  await tab.button("Open").click();
  await tab.after(() => tab.page.getByRole("link", { name: "Sent" }).click());
  await assertKept(tab);
});

test("two tabs that edit one piece of work both keep their text", async (t) => {
  const tab = await atWork(t);
  const other = new Tab(await tab.page.context().newPage(), tab.address);
  await other.go(new URL(tab.page.url()).hash);
  await tab.write(`${RED} `);
  await tab.write(RED);
  await other.write(GREEN);
  await other.sees(".notice", "kept as a copy");
  await assertKept(tab);
  await other.after(() => other.page.reload());
  assert.equal(await other.code(), GREEN);
});

test("a damaged link gets a message", async (t) => {
  const [tab, whole] = [await atWork(t), link({ "a.glsl": GREEN })];
  const damaged = [
    [whole.slice(0, -9), "damaged"],
    [`${whole.slice(0, 40)}${whole[40] === "A" ? "B" : "A"}${whole.slice(41)}`, "damaged"],
    ["#link=%%%", "damaged"],
    [`#link=${deflateSync(Buffer.alloc(64 << 20, " ")).toString("base64url")}`, "damaged"],
    [link({ "a.glsl": GREEN }, { values: [["level", "high"]] }), "damaged"],
    [link({ "../a.glsl": GREEN }), "damaged"],
    [link({ "a.glsl": GREEN }, { format: 2 }), "later playground"],
    ["#effect=lanturn", "no built-in effect"],
    ["#work=elsewhere", "use Share"],
  ];
  for (const [fragment, words] of damaged) {
    await tab.page.goto(tab.address + fragment);
    await tab.sees(".notice", words);
    await tab.button("Dismiss").click();
  }
  await assertKept(tab);
  const stranger = await site.visit(t, whole.slice(0, -9));
  await stranger.sees(".notice", "damaged");
});

test("a huge file, or a picture that is none, gets a message", async (t) => {
  const tab = await atWork(t);
  await tab.drop({ "huge.png": 200 << 20 });
  await tab.sees(".notice", "huge.png has 200 MB");
  await tab.drop({ "huge.glsl": 20 << 20 });
  await tab.sees(".notice", "huge.glsl");
  await assertKept(tab);
  await tab.after(() => tab.drop({ "false.png": "no picture" }));
  await tab.sees(".finding.error", "false.png");
  await tab.after(() => tab.page.getByLabel("Main picture").selectOption(""));
  await assertKept(tab);
});

test("full storage gets a message, and the work can be downloaded and is saved once there is room", async (t) => {
  const tab = await site.visit(t, null);
  const [session, origin] = [await tab.page.context().newCDPSession(tab.page), new URL(tab.address).origin];
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  await tab.go(link({ "mine.glsl": GREEN }));
  await tab.write(`${RED} `);
  await tab.sees(".notice", "is not saved");
  const archive = await tab.downloaded(() => tab.button("Download its files").click());
  const read = "import sys, zipfile; sys.stdout.write(zipfile.ZipFile(sys.argv[1]).read('mine.glsl').decode())";
  assert.equal(execFileSync("python3", ["-c", read, archive], { encoding: "utf8" }), `${RED} `);

  await tab.go("#effect=waves");
  await tab.button("Open").click();
  await tab.after(() => tab.page.getByRole("link", { name: "Sent" }).click());
  await session.send("Storage.overrideQuotaForOrigin", { origin });
  await tab.write(RED);
  await tab.page.locator(".notice").waitFor({ state: "detached" });
  await assertKept(tab);
});

test("a lost WebGL context gets a message, and the CPU draws until it is tried again", async (t) => {
  const tab = await atWork(t);
  await tab.after(() =>
    tab.page
      .locator("canvas.drawn")
      .evaluate((it) => it.getContext("webgl2").getExtension("WEBGL_lose_context").loseContext()),
  );
  await tab.sees(".notice", "took the graphics card away");
  assert.equal(await tab.page.getByLabel("Draw with").inputValue(), "CPU");
  assert.deepEqual(await tab.pixel(), [255, 0, 0, 255]);
  await tab.after(() => tab.button("Try WebGL 2 again").click());
  assert.ok(await tab.page.locator("canvas.drawn").evaluate((it) => !it.getContext("webgl2").isContextLost()));
  await assertKept(tab);
});

test("so does a lost WebGPU device", async (t) => {
  const other = await startSite("WebGPU");
  const tab = await atWork(t, other);
  t.after(other.close);
  await tab.after(() =>
    tab.page.locator("canvas.drawn").evaluate((it) => it.getContext("webgpu").getConfiguration().device.destroy()),
  );
  await tab.sees(".notice", "took the graphics card away");
  assert.deepEqual(await tab.pixel(), [255, 0, 0, 255]);
  await assertKept(tab);
});

test("a file's name and a shader's comments stay text", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const text = toy("colour = vec4(level + missing);", `// ${markup}\nuniform float level; // ${markup}`);
  const tab = await site.visit(t, link({ [`${markup}.glsl`]: text }, { title: markup }));
  await tab.sees(".tabs", markup);
  await tab.sees(".finding", markup);
  await tab.write(text.replace(" + missing", ""));
  await tab.hoverOver("level");
  await tab.sees(".cm-tooltip-hover", markup);
  await tab.button("Open").click();
  await tab.sees(".saved", markup);
  assert.equal(await tab.page.locator("img[onerror]").count(), 0);
});
