// What must hold with WebGPU and without it.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { PNG } from "pngjs";
import { launch, native, serve, visiting } from "./browser.js";

/** Each is a link, and the same for `teralife run`. */
const RUNS = [
  ["seed=5&size=500x300&gen=333", "--seed 5 --size 500x300 -g 333"],
  ["seed=6&size=250x250&edges=open&cells=20000&gen=200", "--seed 6 --size 250x250 --edges open --cells 20000 -g 200"],
  ["seed=7&rule=345/2/4:K200*,150&random=0.2&gen=50", "--seed 7 --rule 345/2/4:K200*,150 --random 0.2 -g 50"],
  ["seed=8&size=200x200&rule=Bosco&gen=20", "--seed 8 --size 200x200 --rule Bosco -g 20"],
  [
    "seed=9&size=150x150&rule=WireWorld&edges=dead&gen=30",
    "--seed 9 --size 150x150 --rule WireWorld --edges dead -g 30",
  ],
];

for (const [graphics, backend, device] of [
  ["WebGPU", "backend=gpu", "WebGPU"],
  ["WebGL2", "backend=auto", "CPU"],
]) {
  describe(`with ${graphics}`, () => {
    const setting = {};
    before(async () => Object.assign(setting, { site: await serve(), browser: await launch(graphics) }));
    after(() => setting.browser.close());

    test("the soup moves, P pauses it, and a click toggles a cell", () =>
      visiting(setting, async (visitor) => {
        const tab = await visitor.open(`${backend}&seed=1&size=512x512&zoom=10`);
        const [first, picture] = [await tab.until(({ generation }) => generation > 0), await tab.pixels()];
        assert.equal(first.device, device);
        assert(new Set(picture).size > 4, "the canvas is blank");
        await tab.until(({ generation }) => generation > Number(first.generation) + 10);
        await tab.press("p");
        const paused = await tab.until(({ playing }) => !playing);
        await tab.frames(10);
        const still = await tab.pixels();
        assert.notDeepEqual(still, picture);
        await tab.frames(10);
        assert.deepEqual([await tab.pixels(), (await tab.state()).generation], [still, paused.generation]);

        await tab.click(503, 303);
        const edited = await tab.until(({ population }) => population !== paused.population);
        assert.equal(Math.abs(edited.population - paused.population), 1);
        await tab.click(503, 303);
        await tab.until(({ population }) => population === paused.population);
      }));

    test("a seeded run ends with the native program's cells", () =>
      visiting(setting, async (visitor) => {
        const tab = await visitor.open(`${backend}&pattern=block&paused`);
        for (const [link, options] of RUNS) {
          const expected = JSON.parse(native("run", ...options.split(" "), "--backend", "cpu", "--json"));
          await tab.page.goto(`${setting.site}#${link}&paused`);
          const state = await tab.until(({ generation }) => generation === String(expected.generation));
          assert.deepEqual([state.population, state.device], [String(expected.population), device], link);
          assert.equal(
            (await tab.save("world.rle")).bytes.toString(),
            native("run", ...options.split(" "), "--backend", "cpu", "-o", "-"),
            link,
          );
        }
      }));

    test("a shared link reopens the same cells, rule, view and theme", () =>
      visiting(setting, async (visitor) => {
        const tab = await visitor.open(`${backend}&pattern=acorn&rule=HighLife&gen=30&paused`);
        const { population } = await tab.until(({ generation }) => generation === "30");
        await tab.click(300, 150);
        await tab.until((state) => state.population !== population);
        await tab.press("c");
        await tab.press("[");
        const link = await tab.copied("u");
        assert.equal(link, tab.page.url());
        const [state, file] = [await tab.state(), (await tab.save()).bytes.toString()];
        await tab.page.close();

        await visiting(setting, async (friend) => {
          const reopened = await friend.open(link);
          await reopened.frames();
          assert.deepEqual(
            { ...(await reopened.state()), title: "", messages: [], device },
            { ...state, title: "", messages: [] },
          );
          assert.equal((await reopened.save()).bytes.toString(), file);
        });
      }));

    test("a screenshot and a recording download", () =>
      visiting(setting, async (visitor) => {
        const tab = await visitor.open(`${backend}&seed=1&size=512x512`);
        const screenshot = await tab.download(() => tab.press("s"));
        const { width, height, data } = PNG.sync.read(screenshot.bytes);
        assert.deepEqual([screenshot.name, width, height], ["teralife.png", 1000, 620]);
        assert(new Set(data).size > 4, "the screenshot is blank");

        await tab.press("F9");
        for (const _ of Array(4)) {
          const { generation } = await tab.state();
          await tab.until((state) => state.generation > Number(generation) + 2);
        }
        const { name, bytes } = await tab.download(() => tab.press("F9"));
        const frames = bytes.toString("latin1").split("\x21\xf9\x04").length - 1;
        assert.deepEqual([name, bytes.toString("latin1", 0, 6), bytes.at(-1)], ["teralife.gif", "GIF89a", 0x3b]);
        assert(frames > 2, `it has ${frames} frames`);
      }));

    test("the world outlives the canvas's GPU", () =>
      visiting(setting, async (visitor) => {
        await visitor.context.addInitScript(() => {
          const configure = globalThis.GPUCanvasContext?.prototype.configure;
          if (configure) {
            GPUCanvasContext.prototype.configure = function (configuration) {
              globalThis.device = configuration.device;
              configure.call(this, configuration);
            };
          }
        });
        const tab = await visitor.open("pattern=pulsar&paused");
        await tab.frames();
        const [picture, canvas] = [await tab.pixels(), await tab.page.$("canvas")];
        await canvas.evaluate((canvas) =>
          globalThis.device
            ? globalThis.device.destroy()
            : canvas.getContext("webgl2").getExtension("WEBGL_lose_context").loseContext(),
        );
        await tab.page.waitForFunction((old) => !old.isConnected, canvas);
        await tab.eventually(async () => picture.equals(await tab.pixels()));
        await tab.press("Space");
        await tab.until(({ generation }) => generation === "1");
      }));
  });
}

test("with neither, the page says so", async () => {
  const setting = { site: await serve(), browser: await launch("none") };
  const page = await setting.browser.newPage();
  await page.goto(setting.site);
  await page
    .getByText("needs WebGPU or WebGL2")
    .waitFor()
    .finally(() => setting.browser.close());
});
