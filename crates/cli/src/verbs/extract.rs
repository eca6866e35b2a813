//! `opsmith extract`.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use opsmith::assets::archive::{Archive, Entry, safe_parts};
use opsmith::extract::Extraction;
use opsmith::files::{unreadable, unsafe_name};
use opsmith::output::Existing;

use crate::arguments::Shared;
use crate::destination::check_not_archive;
use crate::report::{Report, Reporter, Status};

#[derive(clap::Args)]
pub struct Extract {
    /// An HPI, zip or 7z archive, of any name
    archive: PathBuf,
    /// The folder to unpack into [default: the archive's name without its extension]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Replace files that are already there
    #[arg(long)]
    force: bool,
    /// Print each file's size and path, and write nothing
    #[arg(short, long, conflicts_with_all = ["output", "force"])]
    list: bool,
}

impl Extract {
    pub fn run(&self, shared: &Shared) -> Result<Status> {
        let mut reporter = Reporter::new(shared, if self.list { "listed" } else { "extracted" });
        match shared.project().files().open(&self.archive).and_then(Archive::open) {
            Ok(archive) if self.list => self.list(&archive, shared, &mut reporter)?,
            Ok(archive) => self.unpack(&archive, &mut reporter)?,
            Err(cause) => {
                let mut report = Report::new(&self.archive);
                report.diagnostics.push(unreadable(&self.archive, &cause));
                reporter.add(report)?;
            }
        }
        Ok(reporter.finish())
    }

    fn list(&self, archive: &Archive, shared: &Shared, reporter: &mut Reporter) -> Result<()> {
        archive.entries().iter().try_for_each(|entry| {
            reporter.add(self.report(entry, |path, report| {
                if !shared.json {
                    let path = path.replace(char::is_control, "?");
                    report.text = format!("{:>10}  {path}\n", entry.size).into();
                }
            }))
        })
    }

    fn unpack(&self, archive: &Archive, reporter: &mut Reporter) -> Result<()> {
        let folder = self.folder()?;
        check_not_archive(folder)?;
        let existing = if self.force { Existing::Replace } else { Existing::Keep };
        let extraction = Extraction::new(&self.archive, folder, existing);
        let write = |entry: &Entry, content: io::Result<Vec<u8>>| {
            self.report(entry, |path, report| {
                let content = content.map_err(|cause| unreadable(&report.path, &cause));
                let written = content.and_then(|content| extraction.write(path, &content));
                if let Some(output) = report.absorb(written) {
                    report.fields.insert("output".into(), output.to_string_lossy().into());
                }
            })
        };
        reporter.each_group(&archive.groups(), |group| {
            let mut reports = Vec::new();
            archive.read_group(group, &mut |index, content| {
                reports.push(write(&archive.entries()[index], content));
            });
            reports
        })
    }

    fn folder(&self) -> Result<&Path> {
        let stem = self.archive.extension().and(self.archive.file_stem());
        let stem = stem.filter(|stem| safe_parts(&stem.to_string_lossy()).is_ok());
        self.output.as_deref().or(stem.map(Path::new)).context("name an output folder with -o")
    }

    /// Lets `work` fill in the report of an entry, if that has a path.
    fn report(&self, entry: &Entry, work: impl FnOnce(&str, &mut Report)) -> Report {
        let mut report = Report::default();
        report.fields.insert("size".into(), entry.size.into());
        match &entry.path {
            Ok(path) => {
                report.path = self.archive.join(path);
                work(path, &mut report);
            }
            Err(fault) => {
                let (path, problem) = unsafe_name(&self.archive, entry, *fault);
                report.path = path;
                report.diagnostics.push(problem);
            }
        }
        report
    }
}
