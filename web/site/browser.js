// What the page's Rust asks of the document. Text from a link or a file only ever goes in as text.

/** More workers than this add little to a search, and each holds its own copy of the program. */
const MOST_CORES = 16;
/** A browser reads a download some time after it starts. */
const DOWNLOAD_MILLISECONDS = 60_000;

let hasHalted = false;

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Covers the page with the first reason why it cannot go on.
 * @param {string} reason
 */
export function halt(reason) {
  if (!hasHalted) {
    hasHalted = true;
    element("notice").textContent = "teralife" in globalThis ? `${reason} Reload to go on, with your edits.` : reason;
    element("notice").hidden = false;
  }
}

/**
 * After each frame. The state is left in the global `teralife`, for scripts.
 * @param {string} json
 */
export function describe(json) {
  /** @type {{ title: string, messages: string[] }} */
  const state = JSON.parse(json);
  Object.assign(globalThis, { teralife: state });
  element("notice").hidden = !hasHalted;
  if (document.title !== state.title) {
    document.title = state.title;
  }
  if (element("messages").textContent !== state.messages.join(" ")) {
    element("messages").textContent = state.messages.join(" ");
  }
}

export function loseCanvas() {
  document.querySelector("canvas")?.dispatchEvent(new Event("teralife-lost"));
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MILLISECONDS);
}

/** @returns {Promise<File | undefined>} */
export function pickFile() {
  const input = document.createElement("input");
  input.type = "file";
  input.hidden = true;
  // Outside the document, it could be collected as garbage while the picker is open.
  document.body.append(input);
  input.click();
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => {
      resolve(input.files?.[0]);
      input.remove();
    };
  });
}

function clipboard() {
  if (!navigator.clipboard) {
    throw new Error("it gives the clipboard only to pages that come by https");
  }
  return navigator.clipboard;
}

/** @param {string} text */
export async function copyText(text) {
  await clipboard().writeText(text);
}

export async function readClipboard() {
  return await clipboard().readText();
}

export async function toggleFullScreen() {
  await (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen());
}

/** @param {string} fragment */
export function addressWith(fragment) {
  return new URL(`#${fragment}`, location.href).href;
}

/** @param {string} address */
export function showAddress(address) {
  history.replaceState(null, "", address);
}

/** @param {string} address */
export function embeddingTag(address) {
  // In a template, the frame loads nothing.
  const frame = document.createElement("template").content.ownerDocument.createElement("iframe");
  const attributes = { src: address, width: "640", height: "400", title: "Game of Life", allow: "fullscreen" };
  for (const [name, value] of Object.entries(attributes)) {
    frame.setAttribute(name, value);
  }
  return frame.outerHTML;
}

export async function untilVisible() {
  while (document.hidden) {
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
  }
}

/** @param {boolean} asks */
export function askBeforeLeaving(asks) {
  window.onbeforeunload = asks ? (event) => event.preventDefault() : null;
}

/** One core is left to the page and its world. */
export function spareCores() {
  return Math.min(Math.max(navigator.hardwareConcurrency - 1, 1), MOST_CORES);
}

export function isMac() {
  return navigator.userAgent.includes("Mac");
}
