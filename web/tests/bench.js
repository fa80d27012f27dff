// Times the page that `web/build` has written: `node web/tests/bench.js [WebGL2|WebGPU]`.

import { launch, serve, visiting } from "./browser.js";

const ROUNDS = 5;
const CASES = [
  ["a 2048 x 2048 soup", "seed=1", 2000],
  ["a 256 x 256 soup", "seed=1&size=256x256&zoom=3", 2000],
  ["a 16384 x 16384 soup", "seed=1&size=16384x16384&zoom=3", 200],
  ["Star Wars, 2048 x 2048", "seed=1&rule=345/2/4", 1000],
  ["Bosco, 1024 x 1024", "seed=1&rule=Bosco&size=1024x1024&zoom=3", 200],
  ["the Gosper gun", "pattern=gosper%20glider%20gun", 10n ** 30n],
];

/** In the page: the milliseconds from now, or from its loading, to a frame that passes the test. */
function timeUntil({ fragment, generation }) {
  const started = fragment ? performance.now() : 0;
  location.hash = fragment ?? "";
  const isThere = (state) => (generation ? state.generation === generation : state.generation > 0);
  return new Promise((resolve) => {
    const look = () =>
      globalThis.teralife && isThere(globalThis.teralife)
        ? resolve(performance.now() - started)
        : requestAnimationFrame(look);
    look();
  });
}

const sorted = (times) => times.map(Math.round).sort((a, b) => a - b);
const options = { viewport: { width: 1280, height: 720 } };
const setting = { site: await serve(), browser: await launch(process.argv[2] ?? "WebGL2"), options };

const starts = [];
for (let round = 0; round < ROUNDS; round++) {
  await visiting(setting, async ({ context }) => {
    const page = await context.newPage();
    await page.goto(setting.site);
    starts.push(await page.evaluate(timeUntil, {}));
  });
}
console.log(`From loading to a moving picture, with nothing cached: ${starts.map(Math.round).join(", ")} ms`);

await visiting(setting, async (visitor) => {
  const tab = await visitor.open("pattern=block&paused");
  for (const [name, link, generations] of CASES) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      await tab.page.evaluate(timeUntil, { fragment: "pattern=block&gen=1&paused", generation: "1" });
      times.push(
        await tab.page.evaluate(timeUntil, {
          fragment: `${link}&paused&gen=${generations}`,
          generation: `${generations}`,
        }),
      );
    }
    const median = sorted(times)[ROUNDS >> 1];
    console.log(
      `${name}, to generation ${Number(generations)}: ${sorted(times).join(", ")} ms; ${((1000 * Number(generations)) / median).toPrecision(3)} a second`,
    );
  }
});
await setting.browser.close();
