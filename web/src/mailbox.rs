//! Letters between the page and its workers.

use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use teralife::{Result, invalid};
use wasm_bindgen::prelude::*;

use crate::browser::cause;
use crate::tasks::Task;

#[wasm_bindgen(raw_module = "./mailbox.js")]
extern "C" {
    /// One end of the connection to a worker.
    #[derive(Clone)]
    pub type Mailbox;
    #[wasm_bindgen(js_name = startWorker)]
    fn start_worker(module: JsValue) -> Mailbox;
    #[wasm_bindgen(method)]
    fn post(this: &Mailbox, bytes: &[u8]);
    #[wasm_bindgen(method, catch)]
    async fn next(this: &Mailbox, milliseconds: Option<f64>) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method)]
    fn close(this: &Mailbox);
}

impl Mailbox {
    pub fn send(&self, letter: &impl Serialize) -> Result<()> {
        let too_large = |cause| invalid!("this is too large to pass to another part of the page: {cause}");
        postcard::to_stdvec(letter).map(|bytes| self.post(&bytes)).map_err(too_large)
    }

    /// It fails if the worker has crashed.
    pub async fn receive<T: DeserializeOwned>(&self) -> Result<T> {
        self.receive_within(None).await?.ok_or_else(|| invalid!("a worker has sent an empty letter"))
    }

    /// Even with no `patience`, the browser gets a turn, in which it delivers letters and a GPU's answers.
    pub async fn receive_within<T: DeserializeOwned>(&self, patience: Option<Duration>) -> Result<Option<T>> {
        let letter = self.next(patience.map(|time| 1000.0 * time.as_secs_f64())).await;
        let letter = letter.map_err(|thrown| invalid!("a worker stopped unexpectedly: {}", cause(thrown)))?;
        let Some(bytes) = letter.dyn_ref::<js_sys::Uint8Array>() else { return Ok(None) };
        postcard::from_bytes(&bytes.to_vec()).map(Some).map_err(|cause| invalid!("a letter is unreadable: {cause}"))
    }
}

/// A worker, which ends when this is dropped.
pub struct Helper(pub Mailbox);

impl Helper {
    pub fn start() -> Self {
        Self(start_worker(wasm_bindgen::module()))
    }

    pub fn on(task: &Task) -> Result<Self> {
        let helper = Self::start();
        helper.0.send(task).map(|()| helper)
    }

    /// The answer to its last letter, from a task that may fail.
    pub async fn outcome<T: DeserializeOwned>(&self) -> Result<T> {
        self.0.receive::<Result<T, String>>().await?.map_err(teralife::Error::Invalid)
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.0.close();
    }
}
