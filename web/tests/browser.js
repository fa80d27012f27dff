// Serves target/web from a folder of a plain file server on loopback, and drives Chromium through it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const TARGET = fileURLToPath(new URL("../../target/", import.meta.url));
/** In milliseconds. It only ends a test that would wait for ever. */
const PATIENCE = Number(process.env.PATIENCE ?? 180_000);
const FOLDER = "/some/folder/";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export const GRAPHICS = {
  WebGPU: [
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-webgpu-adapter=swiftshader",
    "--use-angle=swiftshader",
  ],
  WebGL2: [],
  none: ["--disable-3d-apis"],
};
export const PHONE = { viewport: { width: 390, height: 760 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

/** `extras` maps further paths to their text. */
export async function serve(extras = {}) {
  const server = createServer(async (request, response) => {
    const name = request.url.replace(FOLDER, "") || "index.html";
    const body = extras[name] ?? (await readFile(`${TARGET}web/${name}`).catch(() => undefined));
    const isFound = body !== undefined && request.url.startsWith(FOLDER);
    response.writeHead(isFound ? 200 : 404, { "Content-Type": TYPES[extname(name)] ?? "text/plain" });
    response.end(isFound ? body : "");
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return `http://127.0.0.1:${server.address().port}${FOLDER}`;
}

export function launch(graphics) {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();
  return chromium.launch({ executablePath, args: GRAPHICS[graphics], chromiumSandbox: process.getuid?.() !== 0 });
}

/** What the native program prints. */
export function native(...args) {
  const program = process.env.TERALIFE ?? `${TARGET}debug/teralife`;
  return execFileSync(program, args, { stdio: "pipe", maxBuffer: 1 << 28 }).toString();
}

/** A browser's profile, which notes every error in the console and every request that leaves the site. */
export class Visitor {
  faults = [];

  static async of(browser, site, options = {}) {
    const visitor = Object.assign(new Visitor(), { site });
    const permissions = ["clipboard-read", "clipboard-write"];
    visitor.context = await browser.newContext({ viewport: { width: 1000, height: 620 }, permissions, ...options });
    visitor.context.setDefaultTimeout(PATIENCE);
    visitor.context.on("weberror", (error) => visitor.faults.push(String(error.error())));
    visitor.context.on("console", (message) => {
      // WebGPU's own errors come as warnings.
      if (message.type() === "error" || /invalid|error/i.test(message.text())) {
        visitor.faults.push(message.text());
      }
    });
    visitor.context.on("request", (request) => {
      if (!request.url().startsWith(site) && !request.url().startsWith("blob:")) {
        visitor.faults.push(`it fetched ${request.url()}`);
      }
    });
    return visitor;
  }

  /** In a new tab, once that shows a world. */
  async open(fragment = "") {
    const page = await this.context.newPage();
    await page.goto(fragment.startsWith("http") ? fragment : `${this.site}#${fragment}`);
    const tab = new Tab(page);
    await tab.until(() => true);
    return tab;
  }
}

/** Runs a `visit` in a fresh profile, which must see no fault. */
export async function visiting({ browser, site, options }, visit) {
  const visitor = await Visitor.of(browser, site, options);
  await visit(visitor).finally(() => visitor.context.close());
  assert.deepEqual(visitor.faults, []);
}

export class Tab {
  constructor(page, frame = page) {
    Object.assign(this, { page, frame });
  }

  state() {
    return this.frame.evaluate(() => globalThis.teralife);
  }

  /** Waits until `probe` gives something, and gives that. */
  async eventually(probe, what = probe) {
    const deadline = Date.now() + PATIENCE;
    for (;;) {
      const found = await probe();
      if (found) {
        return found;
      }
      const notice = await this.frame.locator("#notice:visible").allTextContents();
      if (Date.now() > deadline || !notice.every((text) => text.startsWith("Loading"))) {
        await this.page.screenshot({ path: `${TARGET}web-failure.png` });
        assert.fail(`waited in vain for ${what}: ${notice} ${JSON.stringify(await this.state())}`);
      }
      await this.page.waitForTimeout(20);
    }
  }

  /** Waits until the page's state passes `test`, and gives that state. */
  until(test) {
    return this.eventually(() => this.state().then((state) => state && test(state) && state), test);
  }

  /** Waits until the browser stores so many pieces of unsaved work. */
  untilStored(count) {
    const countWorks = () =>
      new Promise((resolve) => {
        indexedDB.open("teralife-unsaved-1").onsuccess = ({ target }) => {
          target.result.transaction("works").objectStore("works").count().onsuccess = (event) =>
            resolve(event.target.result);
        };
      });
    return this.eventually(async () => (await this.page.evaluate(countWorks)) === count);
  }

  untilItSays(pattern) {
    return this.until(({ messages }) => messages.some((message) => pattern.test(message)));
  }

  /** So many of the browser's frames, in which the panels take in what has been done. */
  async frames(count = 3) {
    for (let frame = 0; frame < count; frame++) {
      await this.frame.evaluate(() => new Promise(requestAnimationFrame));
    }
  }

  async press(key) {
    await this.page.keyboard.press(key);
    await this.frames();
  }

  async click(x, y) {
    await this.page.mouse.move(x, y);
    await this.frames();
    await this.page.mouse.click(x, y);
    await this.frames();
  }

  /** What `key` puts on the clipboard. */
  async copied(key) {
    const read = () => this.page.evaluate(() => navigator.clipboard.readText());
    await this.page.evaluate(() => navigator.clipboard.writeText("-"));
    await this.press(key);
    return await this.eventually(() => read().then((text) => text !== "-" && text));
  }

  async download(action) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    const path = await download.path();
    return { name: download.suggestedFilename(), path, bytes: await readFile(path) };
  }

  /** The world's file, by way of the dialog. */
  save(name = "") {
    return this.download(async () => {
      await this.press("Control+s");
      await this.press("Control+a");
      await this.page.keyboard.type(name);
      await this.press("Enter");
    });
  }

  async drop(name, text) {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, text]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], name));
        return transfer;
      },
      [name, text],
    );
    await this.page.dispatchEvent("canvas", "drop", { dataTransfer });
  }

  /** The pixels in the middle of the page, clear of the panels. */
  async pixels() {
    const { width, height } = this.page.viewportSize();
    const clip = { x: width / 2 - 100, y: height / 2 - 100, width: 200, height: 200 };
    return PNG.sync.read(await this.page.screenshot({ clip })).data;
  }
}
