//! What runs in the browser's workers.

use std::cell::OnceCell;
use std::io;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use teralife::render::{Gif, Picture, Recorder};
use teralife::search::{Haul, Search};
use teralife::{Backend, BackendName, EngineName, Error, Gpu, Options, Result, Snapshot, invalid};
use wasm_bindgen::prelude::*;

use crate::app::inquiry::Question;
use crate::app::messages::{Event, Reporter, WorkId};
use crate::app::prospect::REPORT_INTERVAL;
use crate::app::worker::Worker;
use crate::browser;
use crate::host::{Autosave, StoredWork};
use crate::mailbox::Mailbox;

#[derive(Serialize, Deserialize)]
pub enum Task {
    /// Requests follow for ever, and [`Report`]s come back.
    World {
        backend: BackendName,
        engine: EngineName,
        orphans: Vec<StoredWork>,
    },
    /// An [`Event`] comes back.
    Answer(Question),
    /// Each letter that follows says whether to go on, and gets the haul so far.
    Search(Haul, Range<u64>),
    /// For these two, the file comes back.
    Macrocell(Snapshot),
    Png(Picture),
    /// Each picture follows with its frames, and hears if there is room for more. After `None`, the file comes back.
    Gif([u32; 2]),
}

/// From the world's worker to the page.
#[derive(Serialize, Deserialize)]
pub enum Report {
    Event(Event),
    Download(String, ByteBuf),
    /// What the browser is to store of some unsaved work. `None` deletes it.
    Keep(WorkId, Option<ByteBuf>),
}

thread_local! {
    static TO_PAGE: OnceCell<Mailbox> = const { OnceCell::new() };
}

pub fn report(report: Report) -> Result<()> {
    TO_PAGE.with(|mailbox| mailbox.get().ok_or_else(|| invalid!("only a worker reports to the page"))?.send(&report))
}

/// A worker's whole life.
#[wasm_bindgen]
pub async fn work(mailbox: Mailbox) -> Result<(), JsError> {
    browser::report_panics();
    TO_PAGE.with(|to_page| _ = to_page.set(mailbox.clone()));
    loop {
        match mailbox.receive().await? {
            Task::World { backend, engine, orphans } => run_world(&mailbox, backend, engine, orphans).await?,
            Task::Answer(question) => mailbox.send(&question.answer())?,
            Task::Search(haul, soups) => reply(&mailbox, search(&mailbox, haul, soups).await)?,
            Task::Macrocell(world) => reply(&mailbox, world.to_file_bytes("unsaved.mc".as_ref()).map(ByteBuf::from))?,
            Task::Png(picture) => reply(&mailbox, picture.to_png().map(ByteBuf::from))?,
            Task::Gif(size) => reply(&mailbox, encode_gif(&mailbox, size).await.map(ByteBuf::from))?,
        }
    }
}

fn reply(mailbox: &Mailbox, outcome: Result<impl Serialize>) -> Result<()> {
    mailbox.send(&outcome.map_err(|error| error.to_string()))
}

async fn run_world(
    mailbox: &Mailbox,
    backend: BackendName,
    engine: EngineName,
    orphans: Vec<StoredWork>,
) -> Result<()> {
    let reporter = Reporter::new(|event| {
        _ = report(Report::Event(event)).or_else(|error| report(Report::Event(Event::Failed(error.to_string()))));
    });
    let backend = open_backend(backend).await.unwrap_or_else(|error| {
        reporter.send(Event::Failed(format!("running on the CPU: {error}")));
        Backend::Cpu
    });
    let options = Options { backend, engine, memory_limit: None };
    let mut worker = Worker::new(&options, Autosave::new(orphans), Default::default(), reporter);
    loop {
        let request = mailbox.receive_within(worker.patience()).await?;
        worker.take_turn(request).await;
    }
}

async fn open_backend(name: BackendName) -> Result<Backend> {
    let adapter = if name == BackendName::Cpu { None } else { find_adapter().await };
    Ok(match (name, adapter) {
        (BackendName::Gpu, Some(adapter)) => Backend::gpu(Gpu::request(adapter).await?),
        (BackendName::Gpu, None) => return Err(Error::NoAdapter("this browser has no WebGPU".into())),
        (_, Some(adapter)) if adapter.get_info().device_type != wgpu::DeviceType::Cpu => {
            Backend::Prefer(Gpu::request(adapter).await?)
        }
        _ => Backend::Cpu,
    })
}

async fn find_adapter() -> Option<wgpu::Adapter> {
    let backends = wgpu::util::is_browser_webgpu_supported().await.then_some(wgpu::Backends::BROWSER_WEBGPU)?;
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let power_preference = wgpu::PowerPreference::HighPerformance;
    instance.request_adapter(&wgpu::RequestAdapterOptions { power_preference, ..Default::default() }).await.ok()
}

async fn search(mailbox: &Mailbox, haul: Haul, soups: Range<u64>) -> Result<(Haul, Option<String>)> {
    let mut search = Search::start_alone(haul, soups)?;
    while mailbox.receive().await? {
        search.wait(REPORT_INTERVAL)?;
        let notice = search.take_notice();
        reply(mailbox, Ok((search.counts(), notice)))?;
    }
    Ok((search.stop()?, None))
}

async fn encode_gif(mailbox: &Mailbox, size: [u32; 2]) -> Result<Vec<u8>> {
    /// It is copied twice on its way out.
    const LARGEST: usize = 500 << 20;
    let failure = |cause: io::Error| Error::writing("the recording", cause);
    let (mut gif, mut length) = (Gif::start(Vec::new(), size).map_err(failure)?, 0);
    while let Some((picture, frames)) = mailbox.receive::<Option<(Picture, u64)>>().await? {
        let seconds = [length, length + frames].map(|frames| frames as f64 / Recorder::USUAL_RATE);
        gif.show(&picture, seconds).map_err(failure)?;
        length += frames;
        reply(mailbox, Ok(gif.stream().len() < LARGEST))?;
    }
    if length == 0 { Err(invalid!("the recording has no frames")) } else { gif.finish().map_err(failure) }
}
