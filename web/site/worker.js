// Every worker starts here. Its first letter is the program, and the next says what to do.

import { Mailbox } from "./mailbox.js";
import init, { work } from "./teralife.js";

const mailbox = new Mailbox(/** @type {Worker} */ (/** @type {unknown} */ (self)));

addEventListener("unhandledrejection", (event) => reportError(event.reason));
mailbox
  .next()
  .then((module) => init({ module_or_path: /** @type {WebAssembly.Module} */ (module) }))
  .then(() => work(mailbox));
