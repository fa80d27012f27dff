// Starts the page, and passes on what happens to the document.

import { halt } from "./browser.js";
import { loadFirstWorker } from "./mailbox.js";
import { adoptOrphans } from "./storage.js";
import init, { openLink, setVisible, show, start } from "./teralife.js";

/** A GPU that is lost so often is not tried again. */
const MOST_CANVASES = 5;

let canvases = 0;
let isOnScreen = true;

function updateVisibility() {
  setVisible(isOnScreen && !document.hidden);
}

/** A canvas keeps its first context for good, so a GPU that is lost needs a new one. The world is not in it. */
async function openCanvas() {
  if (++canvases > MOST_CANVASES) {
    return halt("The browser's graphics keep failing.");
  }
  const canvas = document.createElement("canvas");
  canvas.role = "application";
  canvas.ariaLabel = "Conway's Game of Life. H lists the keys.";
  document.querySelector("canvas")?.remove();
  document.body.append(canvas);
  try {
    await show(canvas);
  } catch (error) {
    console.info(error);
    return halt("teralife needs WebGPU or WebGL2, and this browser has neither, or has them turned off.");
  }
  // Not at once: this may come in the middle of a frame, and a driver takes a moment to reset.
  const reopen = () => setTimeout(() => canvas.isConnected && openCanvas(), 300);
  canvas.addEventListener("webglcontextlost", reopen, { once: true });
  canvas.addEventListener("teralife-lost", reopen, { once: true });
  // In a frame, taking the focus would take the keys from the page around it.
  if (window.top === window) {
    canvas.focus();
  }
  updateVisibility();
}

/**
 * When developer tools imitate a phone, Chromium reports the real screen's pixels here. eframe would take them for
 * the phone's, and lay everything out at twice its size.
 */
function correctImitatedDensity() {
  const name = "devicePixelContentBoxSize";
  const reported = Object.getOwnPropertyDescriptor(ResizeObserverEntry.prototype, name)?.get;
  if (reported) {
    Object.defineProperty(ResizeObserverEntry.prototype, name, {
      /** @this {ResizeObserverEntry} */
      get() {
        const { width, height } = this.contentRect;
        const expected = { inlineSize: width * devicePixelRatio, blockSize: height * devicePixelRatio };
        const sizes = reported.call(this);
        if (Math.abs(sizes[0].inlineSize - expected.inlineSize) <= 2) {
          return sizes;
        }
        const descriptors = Object.getOwnPropertyDescriptors(expected);
        return [Object.create(ResizeObserverSize.prototype, descriptors)];
      },
    });
  }
}

async function main() {
  loadFirstWorker();
  const [orphans] = await Promise.all([adoptOrphans(), init()]);
  start(location.hash.slice(1), orphans);
  addEventListener("hashchange", () => openLink(location.hash.slice(1)));
  document.addEventListener("visibilitychange", updateVisibility);
  new IntersectionObserver((entries) => {
    isOnScreen = entries.at(-1)?.isIntersecting ?? true;
    updateVisibility();
  }).observe(document.documentElement);
  // eframe reports a finger twice, and the first time as if it were a mouse.
  addEventListener("pointerdown", (event) => event.pointerType === "touch" && event.stopPropagation(), true);
  correctImitatedDensity();
  await openCanvas();
}

addEventListener("error", ({ error, message }) => {
  // Other errors may be an extension's, and leave the program running.
  if (error instanceof WebAssembly.RuntimeError || message.includes("panicked")) {
    halt(`teralife has stopped: ${message}`);
  }
});
main().catch((error) => halt(`teralife cannot start in this browser: ${error}`));
