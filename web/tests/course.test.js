// The course, from its first step to its last.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { beside, startSite } from "./support.js";

const site = await startSite();
after(site.close);

const verdict = (tab) => tab.page.locator(".verdict[aria-busy=false]").textContent();

test("every exercise's starting text fails, and its answer passes", async (t) => {
  const [tab, folder] = [await site.visit(t, ""), beside("../../docs/manual/effects")];
  await tab.after(() => tab.page.getByRole("link", { name: "Learn shaders" }).click());
  let solved = 0;
  for (let isLast = false; !isLast; ) {
    if (await tab.page.locator(".task").isVisible()) {
      assert.match(await verdict(tab), /^Not yet/, tab.page.url());
      await tab.page.getByText("Answer", { exact: true }).click();
      await tab.after(() => tab.button("Write it for me").click());
      assert.match(await verdict(tab), /^It matches/, tab.page.url());
      solved++;
    }
    const next = tab.page.locator("nav .next");
    isLast = (await next.textContent()) !== "Next";
    await tab.after(() => next.click());
  }
  const pages = readdirSync(folder)
    .filter((it) => it.endsWith(".md"))
    .map((it) => readFileSync(`${folder}/${it}`, "utf8"));
  assert.equal(solved, pages.join("\n").match(/^<!-- exercise /gm).length);
});

test("the reader's own way of writing it passes, and is there on coming back", async (t) => {
  const tab = await site.visit(t, "#lesson=");
  await tab.page.getByText("Hint", { exact: true }).click();
  await tab.sees(".task details[open]", "red, green, blue");
  await tab.write("void main() { gl_FragColor = vec4(1.0, 0.5, 0.0, 1.0) }");
  assert.match(await verdict(tab), /an error to mend/);
  // It draws the goal, but GameMaker would refuse it.
  await tab.write("void main() { gl_FragColor = vec4(2.0, 1.0, 0.0, 2.0) / 2; }");
  assert.match(await verdict(tab), /an error to mend/);
  const own = "void main() { gl_FragColor = vec4(2.0, 1.0, 0.0, 2.0) / 2.0; }";
  await tab.write(own);
  assert.match(await verdict(tab), /^It matches/);
  await tab.page.goto("about:blank");
  await tab.go("#lesson=");
  await tab.sees("article", "2 of");
  await tab.after(() => tab.page.getByLabel("Contents").selectOption({ label: "A pixel and its colour ✓" }));
  assert.equal(await tab.code(), own);
  await tab.after(() => tab.button("Start again").click());
  assert.match(await verdict(tab), /^Not yet/);
});

test("a number in place of the uniform does not pass", async (t) => {
  const tab = await site.visit(t, "#lesson=first-steps/uniforms");
  await tab.write((await tab.code()).replace("uv.x += 0.0;", "uv.x += 0.02 * wave;"));
  assert.match(await verdict(tab), /but not with sway at 0\.05/);
});
