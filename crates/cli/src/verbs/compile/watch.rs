//! `opsmith compile --watch`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use notify::{Event, RecursiveMode, Watcher};
use opsmith::files::{Disk, Files};
use opsmith::project::folder_of;
use opsmith::settings::FILE_NAME;
use opsmith::{Form, languages};

use super::Compile;
use crate::arguments::Shared;
use crate::console;
use crate::report::Status;

/// An editor saves in several steps; this much silence means that it is done.
const SETTLING: Duration = Duration::from_millis(40);

/// What is known of a source's last build.
struct Build {
    succeeded: bool,
    /// The source and its includes.
    reads: Vec<PathBuf>,
}

/// Compiles, and then compiles what each change touches, until the process is ended.
pub fn forever(verb: &Compile, shared: &Shared) -> Result<Status> {
    let (sender, events) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(sender)?;
    let mut watched = HashSet::new();
    let project = shared.project();
    for path in verb.paths.inputs.iter().chain(&shared.include) {
        let path = project.archive_of(path).unwrap_or(path);
        if path == Path::new("-") {
            bail!("standard input cannot be watched");
        }
        let (folder, mode) = match path.is_dir() {
            true => (Disk.canonical(path), RecursiveMode::Recursive),
            false => (Disk.canonical(folder_of(path)), RecursiveMode::NonRecursive),
        };
        watcher.watch(&folder, mode).with_context(|| format!("cannot watch {}", path.display()))?;
        watched.insert(folder);
    }
    let mut builds: HashMap<PathBuf, Build> = HashMap::new();
    let mut changed = HashSet::new();
    loop {
        let rebuilt = rebuild(verb, shared, &builds, &changed)?;
        let reads = rebuilt.values().flat_map(|build| &build.reads);
        for folder in reads.flat_map(|path| folders_that_matter(path)) {
            if watched.insert(folder.to_owned()) {
                watcher.watch(folder, RecursiveMode::NonRecursive)?;
            }
        }
        if !rebuilt.is_empty() && !shared.quiet {
            console::note("watching for changes; press Ctrl-C to stop");
        }
        builds.extend(rebuilt);
        changed = next_changes(&events)?;
        if changed.iter().any(|path| path.ends_with(FILE_NAME)) {
            builds.clear();
        }
    }
}

/// A file's folder, and any above it that holds a settings file.
fn folders_that_matter(file: &Path) -> impl Iterator<Item = &Path> {
    let folder = folder_of(file);
    folder.ancestors().filter(move |&above| above == folder || above.join(FILE_NAME).is_file())
}

/// Compiles the sources that are new, failed last time, or read a changed file.
fn rebuild(
    verb: &Compile,
    shared: &Shared,
    builds: &HashMap<PathBuf, Build>,
    changed: &HashSet<PathBuf>,
) -> Result<HashMap<PathBuf, Build>> {
    let mut found = verb.find(shared);
    found.inputs.retain(|input| {
        builds.get(&input.path).is_none_or(|build| {
            !build.succeeded || build.reads.iter().any(|path| changed.contains(path))
        })
    });
    let rebuilt = Mutex::new(HashMap::new());
    if !found.inputs.is_empty() {
        verb.compile(shared, found, |input, job, succeeded| {
            let reads = job.take_dependencies().into_iter().chain([input.path.clone()]);
            let reads = reads.filter_map(|path| {
                job.project.archive_of(&path).unwrap_or(&path).canonicalize().ok()
            });
            let reads = reads.collect();
            let mut rebuilt = rebuilt.lock().expect("nothing panics while it holds the lock");
            rebuilt.insert(input.path.clone(), Build { succeeded, reads });
        })?;
    }
    Ok(rebuilt.into_inner()?)
}

/// Waits for files to change. Outputs and temporary files do not count.
fn next_changes(events: &mpsc::Receiver<notify::Result<Event>>) -> Result<HashSet<PathBuf>> {
    let is_input = |path: &PathBuf| {
        !matches!(languages::of_path(path), Some((_, Form::Compiled)))
            && !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
            && !path.is_dir()
    };
    let mut changed = HashSet::new();
    loop {
        let event = match changed.is_empty() {
            true => events.recv()?,
            false => match events.recv_timeout(SETTLING) {
                Ok(event) => event,
                Err(_) => return Ok(changed),
            },
        }?;
        if !event.kind.is_access() {
            changed.extend(event.paths.into_iter().filter(is_input));
        }
    }
}
