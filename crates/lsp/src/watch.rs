//! Watches the disk for a client that cannot.

use std::path::Path;
use std::sync::mpsc::Sender;

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use crate::server::Event;

/// A folder that cannot be watched is passed over: its files still count when they are saved or
/// closed in the editor.
pub struct Watch(RecommendedWatcher);

impl Watch {
    pub fn new(events: Sender<Event>) -> Option<Self> {
        let forward = move |event: notify::Result<notify::Event>| {
            let changes = event.into_iter().filter(|event| !event.kind.is_access());
            changes
                .flat_map(|event| event.paths)
                .for_each(|path| _ = events.send(Event::Changed(path)));
        };
        notify::recommended_watcher(forward).ok().map(Self)
    }

    pub fn add_tree(&mut self, folder: &Path) {
        _ = self.0.watch(folder, RecursiveMode::Recursive);
    }

    pub fn add_folder(&mut self, folder: &Path) {
        _ = self.0.watch(folder, RecursiveMode::NonRecursive);
    }
}
