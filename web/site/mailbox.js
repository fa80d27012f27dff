// Letters between the page and its workers. A letter is bytes. A string in its place says why a worker has crashed.

export class Mailbox {
  #port;
  /** @type {unknown[]} */
  #letters = [];
  #wake = () => {};
  /** A timer would take 4 ms to fire, which is a quarter of a world's turn. */
  #echo = new MessageChannel();

  /** @param {Worker} port The worker, or from within it the global object. */
  constructor(port) {
    this.#port = port;
    port.onmessage = (event) => this.#deliver(event.data);
    this.#echo.port1.onmessage = () => this.#wake();
  }

  /** @param {unknown} letter */
  #deliver(letter) {
    this.#letters.push(letter);
    this.#wake();
  }

  /** @param {string} reason */
  fail(reason) {
    this.#deliver(reason);
  }

  /** @param {Uint8Array} bytes A view of WebAssembly's memory. */
  post(bytes) {
    const copy = bytes.slice();
    this.#port.postMessage(copy, [copy.buffer]);
  }

  /**
   * The next letter, or `undefined` if none has come in time.
   * @param {number} [milliseconds]
   * @returns {Promise<unknown>}
   */
  async next(milliseconds) {
    if (this.#letters.length === 0) {
      let timer;
      await new Promise((resolve) => {
        this.#wake = () => resolve(undefined);
        if (milliseconds === 0) {
          this.#echo.port2.postMessage(null);
        } else if (milliseconds !== undefined) {
          timer = setTimeout(resolve, Math.ceil(milliseconds));
        }
      });
      clearTimeout(timer);
      // That may have been the echo of an earlier call.
      if (milliseconds === undefined) {
        return await this.next();
      }
    }
    if (typeof this.#letters[0] === "string") {
      throw new Error(this.#letters[0]);
    }
    return this.#letters.shift();
  }

  close() {
    this.#port.terminate();
    this.#echo.port1.close();
  }
}

function loadWorker() {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  const mailbox = new Mailbox(worker);
  worker.onerror = (event) => {
    // Otherwise it would count as an error of the worker's owner too.
    event.preventDefault();
    mailbox.fail(event.message ?? "it could not be loaded");
  };
  return { worker, mailbox };
}

/** @type {ReturnType<typeof loadWorker> | undefined} */
let loaded;

/** A worker can load only while its owner is idle, as the page is while the program downloads. */
export function loadFirstWorker() {
  loaded = loadWorker();
}

/** @param {WebAssembly.Module} module It is compiled once, for all. */
export function startWorker(module) {
  const { worker, mailbox } = loaded ?? loadWorker();
  loaded = undefined;
  worker.postMessage(module);
  return mailbox;
}
