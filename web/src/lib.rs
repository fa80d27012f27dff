//! teralife in a web page: the desktop's own `app`, on another host.
//!
//! The `page` draws the panels and the world. Everything that takes time runs in the browser's workers, as `tasks`.
//! They share no memory, which would need special headers, and so talk through a `mailbox`.

#[expect(dead_code, reason = "some of it only the desktop uses")]
#[path = "../../src/app/mod.rs"]
mod app;
mod browser;
#[path = "../../src/choices.rs"]
mod choices;
mod host;
mod mailbox;
mod page;
mod screen;
mod tasks;
