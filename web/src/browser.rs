//! What the scripts in `web/site` do for the page. They document these.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./browser.js")]
extern "C" {
    pub fn download(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = pickFile)]
    pub async fn pick_file() -> JsValue;
    #[wasm_bindgen(catch, js_name = copyText)]
    pub async fn copy_text(text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_name = readClipboard)]
    pub async fn read_clipboard() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = toggleFullScreen)]
    pub async fn toggle_full_screen() -> Result<(), JsValue>;
    #[wasm_bindgen(js_name = addressWith)]
    pub fn address_with(fragment: &str) -> String;
    #[wasm_bindgen(js_name = showAddress)]
    pub fn show_address(address: &str);
    #[wasm_bindgen(js_name = embeddingTag)]
    pub fn embedding_tag(address: &str) -> String;
    #[wasm_bindgen(js_name = untilVisible)]
    pub async fn until_visible();
    #[wasm_bindgen(js_name = askBeforeLeaving)]
    pub fn ask_before_leaving(asks: bool);
    #[wasm_bindgen(js_name = spareCores)]
    pub fn spare_cores() -> u32;
    #[wasm_bindgen(js_name = isMac)]
    pub fn is_mac() -> bool;
    pub fn describe(json: &str);
    pub fn halt(reason: &str);
    #[wasm_bindgen(js_name = loseCanvas)]
    pub fn lose_canvas();
}

#[wasm_bindgen(raw_module = "./storage.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = keepWork)]
    pub async fn keep_work(id: u32, bytes: Option<Vec<u8>>) -> Result<(), JsValue>;
    #[wasm_bindgen(js_name = noteResumption)]
    pub fn note_resumption(id: Option<u32>, outlook: &str);
    #[wasm_bindgen(catch, js_name = readText)]
    pub fn read_text(key: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(catch, js_name = writeText)]
    pub fn write_text(key: &str, text: &str) -> Result<(), JsValue>;

    /// Unsaved work that an earlier page has left.
    pub type Orphan;
    #[wasm_bindgen(method, getter)]
    pub fn bytes(this: &Orphan) -> Vec<u8>;
    #[wasm_bindgen(method, getter)]
    pub fn time(this: &Orphan) -> f64;
    #[wasm_bindgen(method, getter)]
    pub fn outlook(this: &Orphan) -> Option<String>;
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console)]
    pub fn info(text: &str);
    #[wasm_bindgen(js_name = reportError)]
    pub fn report_error(error: &js_sys::Error);
}

/// What JavaScript has thrown, in words.
pub fn cause(thrown: JsValue) -> String {
    thrown.dyn_ref::<js_sys::Error>().map(|error| error.message().into()).or(thrown.as_string()).unwrap_or_default()
}

/// So that a panic tells its cause, before the trap that follows it.
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| report_error(&js_sys::Error::new(&panic.to_string()))));
}
