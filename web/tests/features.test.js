// What does not depend on the graphics.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";
import { launch, native, PHONE, serve, TARGET, Tab, visiting } from "./browser.js";

const SPREAD = "@RULE Spread\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,2\n";
const extras = {};
const setting = {};
before(async () => Object.assign(setting, { site: await serve(extras), browser: await launch("WebGL2") }));
after(() => setting.browser.close());

test("the site is at most 3 MB compressed", () => {
  const sizes = readdirSync(`${TARGET}web`).map((name) => gzipSync(readFileSync(`${TARGET}web/${name}`)).length);
  const total = sizes.reduce((sum, size) => sum + size);
  assert(total <= 3_000_000, `it has ${total} bytes`);
});

test("with no link, it opens a running soup of millions of cells, which Share gives by its seed", () =>
  visiting(setting, async (visitor) => {
    const tab = await visitor.open();
    assert.equal((await tab.until(({ generation }) => generation > 0)).rule, "B3/S23:T2048,2048");
    await tab.press("p");
    const { generation, population } = await tab.until(({ playing }) => !playing);
    const seed = new URLSearchParams(new URL(await tab.copied("u")).hash).get("seed");
    const expected = JSON.parse(native("run", "--seed", seed, "--size", "2048x2048", "-g", generation, "--json"));
    assert.equal(Number(population), expected.population);

    await tab.click(500, 200);
    const edited = await tab.until((state) => state.population !== population);
    const link = await tab.copied("u");
    await visiting(setting, async (friend) => {
      const reopened = await (await friend.open(link)).state();
      assert.deepEqual(
        [reopened.generation, reopened.population, link.length < 500],
        [generation, edited.population, true],
      );
    });
  }));

test("patterns open by picker, drop and paste, and tables before them", () =>
  visiting(setting, async (visitor) => {
    const tab = await visitor.open("pattern=block&paused");
    const chooser = tab.page.waitForEvent("filechooser");
    // Playwright takes a moment to start catching pickers, and misses one that opens sooner.
    await tab.frames(10);
    await tab.press("Control+o");
    await (await chooser).setFiles({
      name: "ship.rle.gz",
      mimeType: "application/gzip",
      buffer: gzipSync("#N Ship\nbo$2bo$3o!"),
    });
    await tab.until(({ title, population }) => title === "teralife - Ship" && population === "5");
    assert.match(gunzipSync((await tab.save("mine.cells.gz")).bytes).toString(), /\.O\.?\n\.\.O\nOOO/);

    await tab.drop("letter.rle", "Dear Sir,");
    await tab.untilItSays(/letter\.rle.*not a pattern/i);
    await tab.drop("seed.rle", "x = 1, y = 1, rule = Spread\nA!");
    await tab.untilItSays(/open its \.rule file first/);
    await tab.drop("spread.rule", SPREAD);
    await tab.until(({ rule }) => rule === "Spread");
    await tab.drop("seed.rle", "x = 1, y = 1, rule = Spread\nA!");
    await tab.until(({ population }) => population === "1");
    await tab.press("Space");
    await tab.until(({ population }) => population === "5");

    await tab.page.evaluate(() => navigator.clipboard.writeText("3o!"));
    await tab.press("Control+v");
    await tab.click(300, 450);
    await tab.until(({ population }) => population === "8");
    assert.match(await tab.copied("Control+c"), /rule = Spread/);
  }));

test("unsaved edits survive a reload, and are offered after the tab has closed", () =>
  visiting(setting, async (visitor) => {
    const tab = await visitor.open("pattern=block&paused");
    await tab.click(300, 200);
    await tab.press("[");
    const { zoom } = await tab.until(({ population }) => population === "5");
    await tab.untilStored(1);
    for (const _ of [1, 2]) {
      await tab.page.reload();
      await tab.until((state) => state.population === "5" && state.zoom === zoom && /edited/.test(state.title));
    }
    await tab.page.close();

    const next = await visitor.open("pattern=blinker&paused");
    await next.frames();
    await next.click(65, 100);
    await next.until(({ population }) => population === "5");
    await next.save();
    await next.untilStored(0);
  }));

test("a bad link gets a message and the usual soup, and its text stays text", () =>
  visiting(setting, async (visitor) => {
    const markup = "<img src=x onerror=alert(1)>";
    for (const [fragment, cause] of [
      [`theme=${encodeURIComponent(markup)}`, markup],
      [`v=1&data=${"A".repeat(600_000)}`, "the limit is 500000"],
      ["v=1&data=H4sIAAAAAAAAA6tQsFUw1l", "does not open"],
      ["size=900000x900000", "too large for memory"],
    ]) {
      const tab = await visitor.open(fragment);
      const state = await tab.until(({ messages }) => messages.join().includes(cause));
      assert.deepEqual([state.rule, await tab.page.locator("img").count()], ["B3/S23:T2048,2048", 0]);
      await tab.page.close();
    }
    const named = await visitor.open(`pattern=${encodeURIComponent(`#N </title>${markup}\n3o!`)}`);
    assert.deepEqual(
      [await named.page.title(), await named.page.locator("img").count()],
      [`teralife - </title>${markup}`, 0],
    );
  }));

test("HashLife goes past 64 bits as it does natively, and input does not wait for it", () =>
  visiting(setting, async (visitor) => {
    const tab = await visitor.open("pattern=gosper%20glider%20gun&gen=2^900&paused");
    const expected = native("run", "gosper glider gun", "-g", "2^900", "--json").match(/"population": ?(\d+)/)[1];
    assert.equal((await tab.until(({ population }) => population === expected)).engine, "hashlife");

    const busy = await visitor.open("seed=1&size=3000x3000&edges=open&engine=hashlife&gen=1e30");
    await busy.press("p");
    await busy.until(({ playing }) => !playing);
  }));

test("a question and a search run beside the world, and the finds download", () =>
  visiting(setting, async (visitor) => {
    const tab = await visitor.open("pattern=glider");
    await tab.press("i");
    await tab.untilItSays(/c\/4/);
    await tab.click(969, 484);
    await tab.click(730, 118);
    await tab.until(({ soups }) => soups > 500);
    await tab.press("p");
    await tab.until(({ playing }) => !playing);
    await tab.click(730, 118);
    await tab.eventually(() => tab.page.workers().length <= 2);
    const { path, bytes } = await tab.download(() => tab.click(830, 118));
    const haul = JSON.parse(bytes);
    const [{ first, soups }] = haul.ranges;
    assert.equal(JSON.parse(native("merge", path, "--json")).soups, haul.soups);
    if (haul.ranges.length === 1) {
      const expected = native("search", "--root", haul.root, "--first", `${first}`, "--soups", `${soups}`, "--json");
      assert.deepEqual(haul.objects, JSON.parse(expected).objects);
    }
  }));

test("it follows the browser's size and pixel density, and stops while it is hidden", () =>
  visiting(setting, async (visitor) => {
    const tab = await visitor.open("pattern=acorn&speed=1000");
    const devtools = await visitor.context.newCDPSession(tab.page);
    await devtools.send("Emulation.setDeviceMetricsOverride", {
      width: 700,
      height: 400,
      deviceScaleFactor: 1,
      mobile: false,
    });
    await tab.page.waitForFunction(() => document.querySelector("canvas").width === 700);
    const hide = (hidden) =>
      tab.page.evaluate((value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      }, hidden);
    const letters = () => tab.page.workers()[0].evaluate(() => globalThis.letters);
    await tab.page.workers()[0].evaluate(() => {
      const post = globalThis.postMessage;
      globalThis.letters = 0;
      globalThis.postMessage = (...letter) => ++globalThis.letters && post(...letter);
    });
    await tab.eventually(async () => (await letters()) > 3);
    await hide(true);
    await tab.eventually(async () => {
      const sent = await letters();
      await tab.page.waitForTimeout(500);
      return sent === (await letters());
    });
    const { generation } = await tab.state();
    await hide(false);
    await tab.until((state) => state.generation > Number(generation) + 100);
  }));

test("one tag embeds it with no panels", () =>
  visiting(setting, async (visitor) => {
    const tab = await visitor.open("pattern=pulsar&theme=light");
    extras["blog.html"] = `<link rel="icon" href="icon.svg"><p>A pulsar:</p>${await tab.copied("j")}`;
    assert.match(extras["blog.html"], /<iframe src="http[^"]*panels=0[^"]*"[^>]*><\/iframe>$/);
    await tab.page.goto(`${setting.site}blog.html`);
    const embedded = new Tab(tab.page, tab.page.frames()[1]);
    const { theme } = await embedded.until(({ playing, population }) => playing && population === "72");
    assert.equal(theme, "light");
    const { x, y, width } = await tab.page.locator("iframe").boundingBox();
    await embedded.click(x + width - 90, y + 26);
    await embedded.until(({ playing }) => !playing);
  }));

test("on a phone a tap draws, and two fingers zoom without drawing", () =>
  visiting({ ...setting, options: PHONE }, async (visitor) => {
    const tab = await visitor.open("pattern=block&paused");
    await tab.frames();
    assert.deepEqual(
      await tab.page.evaluate(() => [document.querySelector("canvas").width, devicePixelRatio]),
      [780, 2],
    );
    await tab.page.touchscreen.tap(280, 200);
    const { zoom } = await tab.until(({ population }) => population === "5");

    const devtools = await visitor.context.newCDPSession(tab.page);
    for (const [type, places] of [
      ["touchStart", [150]],
      ["touchStart", [150, 230]],
      ["touchMove", [130, 250]],
      ["touchMove", [110, 270]],
      ["touchEnd", []],
    ]) {
      await devtools.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: places.map((x, id) => ({ x, y: 300, id })),
      });
      await tab.frames();
    }
    await tab.until((state) => Math.abs(state.zoom / zoom - 2) < 0.01);
    await tab.page.touchscreen.tap(28, 62);
    assert.match((await tab.until(({ playing }) => playing)).title, /edited/);
    await tab.until(({ generation, population }) => generation > 0 && population === "4");
  }));
