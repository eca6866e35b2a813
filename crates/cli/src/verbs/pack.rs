//! `opsmith pack`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use opsmith::assets::archive::Format;
use opsmith::output::{self, Existing};
use opsmith::pack::pack;
use opsmith::settings::parse_choice;

use crate::arguments::Shared;
use crate::report::{Report, Reporter, Status};

#[derive(clap::Args)]
pub struct Pack {
    /// The root of the mod: a folder, or another archive
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The archive to write
    #[arg(short, long, value_name = "ARCHIVE")]
    output: PathBuf,
    /// hpi1, hpi2 or zip [default: by the archive's name, and hpi2 for a Kingdoms mod]
    #[arg(long, value_name = "NAME", value_parser = parse_choice::<Format>)]
    format: Option<Format>,
    /// Replace an archive that is already there
    #[arg(long)]
    force: bool,
}

impl Pack {
    pub fn run(&self, shared: &Shared) -> Result<Status> {
        let (project, shown) = (shared.project(), self.folder.display());
        let kind =
            project.files().kind(&self.folder).with_context(|| format!("cannot read {shown}"))?;
        ensure!(kind.is_folder(), "{shown} is not a folder");
        let format = self.format.or(Format::of_path(&self.output));
        ensure!(
            format.is_some_and(|format| format != Format::SevenZip),
            "pack writes HPI and zip: end the name in .ufo, .hpi, .sdz or .vl2, or pass --format"
        );

        let mut report = Report::new(&self.output);
        let existing = if self.force { Existing::Replace } else { Existing::Keep };
        let packed = report.absorb(pack(&project, &self.folder, &self.output, self.format));
        let mut done = "written";
        if let Some(packed) = packed
            && report.absorb(output::write(&self.output, &packed.bytes, existing)).is_some()
        {
            report.fields.insert("format".into(), packed.format.to_string().into());
            report.counts = vec![("files", packed.files), ("bytes", packed.bytes.len())];
            done = match packed.format {
                Format::Hpi1 => "written as HPI 1, for Total Annihilation",
                Format::Hpi2 => "written as HPI 2, for Kingdoms",
                Format::Zip | Format::SevenZip => "written as zip",
            };
        }
        let mut reporter = Reporter::new(shared, done);
        reporter.add(report)?;
        Ok(reporter.finish())
    }
}
