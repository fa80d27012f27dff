//! Has workers encode screenshots and recordings, and downloads them.

use std::rc::Rc;

use serde_bytes::ByteBuf;
use teralife::render::{PendingPicture, Picture};
use teralife::{Result, invalid};
use wasm_bindgen_futures::spawn_local;

use crate::app::capture::Footage;
use crate::app::messages::Reporter;
use crate::browser;
use crate::mailbox::Helper;
use crate::tasks::Task;

pub struct Darkroom {
    reporter: Reporter,
    /// Each file that is being made holds a clone.
    jobs: Rc<()>,
}

impl Darkroom {
    pub fn new(reporter: Reporter) -> Self {
        Self { reporter, jobs: Rc::default() }
    }

    pub fn is_busy(&self) -> bool {
        Rc::strong_count(&self.jobs) > 1
    }

    pub fn develop_screenshot(&mut self, picture: PendingPicture) {
        self.download("teralife.png", async { Helper::on(&Task::Png(picture.finish().await?))?.outcome().await });
    }

    /// The page records only GIFs.
    pub fn develop_recording(&mut self, _ending: &str, footage: Footage) {
        let reporter = self.reporter.clone();
        self.download("teralife.gif", async move {
            let helper = Helper::on(&Task::Gif(footage.size))?;
            let added = footage.for_each(async |picture, frames| {
                helper.0.send(&Some((picture, frames)))?;
                let has_room: bool = helper.outcome().await?;
                has_room
                    .then_some(())
                    .ok_or_else(|| invalid!("the recording ends here, at the most that the page can hold"))
            });
            // What has been recorded is still worth having.
            added.await.unwrap_or_else(|error| reporter.outcome(Err(error)));
            helper.0.send(&None::<(Picture, u64)>)?;
            helper.outcome().await
        });
    }

    fn download(&self, name: &'static str, file: impl Future<Output = Result<ByteBuf>> + 'static) {
        let (reporter, job) = (self.reporter.clone(), self.jobs.clone());
        spawn_local(async move {
            reporter.outcome(file.await.map(|bytes| browser::download(name, &bytes)).map(|()| format!("Saved {name}")));
            drop(job);
        });
    }
}
