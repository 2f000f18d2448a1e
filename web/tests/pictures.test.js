// The playground's pictures, beside the command line's.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, describe, test } from "node:test";
import { agreement, beside, effects, link, rendered, startSite } from "./support.js";

const TIME = 1.3;
const inputs = [
  ...effects().map((name) => [name, `#effect=${name}`]),
  ...readdirSync(beside("scenes")).map((name) => [
    beside(`scenes/${name}`),
    link({ [name]: readFileSync(beside(`scenes/${name}`), "utf8") }),
  ]),
];
const expected = new Map(inputs.map(([input]) => [input, rendered(input, "--time", String(TIME))]));

for (const backend of ["CPU", "WebGL 2", "WebGPU"]) {
  describe(`where ${backend} is the best that a browser has`, async () => {
    const site = await startSite(backend);
    after(site.close);

    test(backend === "CPU" ? "every picture has the same bytes" : "99% of every picture is within 2/255", async (t) => {
      const [tab, misses] = [await site.visit(t, null), []];
      for (const [input, fragment] of inputs) {
        await tab.go(fragment);
        if (await tab.page.locator(".transport").isVisible()) await tab.seek(TIME);
        assert.equal(await tab.page.getByLabel("Draw with").inputValue(), backend);
        // Or the CPU would have drawn it.
        assert.deepEqual(await tab.page.locator(".remark:visible, .fault:visible").allTextContents(), [], input);
        const [own, goal] = [await tab.picture(), expected.get(input)];
        const share = agreement(own, goal);
        t.diagnostic(`${(100 * share).toFixed(2)}% of ${input.split("/").at(-1)}`);
        const isOpaque = goal.data.every((byte, at) => at % 4 < 3 || byte === 255);
        if (backend === "CPU" ? (isOpaque ? !own.data.equals(goal.data) : share < 1) : share < 0.99) misses.push(input);
      }
      assert.deepEqual(misses, []);
    });
  });
}
