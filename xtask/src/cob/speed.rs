//! Time and memory, as ratios from one run.

use std::path::Path;

use anyhow::Result;

use super::{Opsmith, Task};
use crate::measure::{peak_megabytes, peer, race};
use crate::table::Table;

impl Task {
    pub(super) fn speeds(&self, opsmith: &Opsmith, table: &mut Table) -> Result<()> {
        let (all, mod_folder) = (self.corpus.join("bos"), self.corpus.join("bos/ba"));
        let with_threads = |verb, input: &Path, out: &Path, threads| {
            let mut command = opsmith.command(verb, input, out);
            command.args(["-j", threads]);
            command
        };
        for (verb, input, name, template, bar) in [
            ("compile", &mod_folder, "coilbox", &self.coilbox, 20.0),
            ("decompile", &all, "kbot", &self.kbot, 2.0),
        ] {
            let Some(template) = template else { continue };
            let [ours, theirs] = race(
                self.rounds,
                [&|out| with_threads(verb, input, out, "1"), &|out| peer(template, input, out)],
            )?;
            let ratio = theirs.cpu / ours.cpu;
            let result = format!("{ratio:.2}x ({:.3} s against {:.3} s)", ours.cpu, theirs.cpu);
            table.row(
                format!("`{verb}`, one core, against {name}"),
                result,
                format!("{bar}x"),
                ratio >= bar,
            );
        }
        for (verb, file) in [("compile", "scripts/armcom.bos"), ("decompile", "scripts/armcom.cob")]
        {
            let [alone] =
                race(self.rounds * 5, [&|out| opsmith.command(verb, &mod_folder.join(file), out)])?;
            let milliseconds = alone.wall * 1000.0;
            table.row(
                format!("`{verb}` of one file, whole process"),
                format!("{milliseconds:.1} ms"),
                "5 ms",
                milliseconds < 5.0,
            );

            let out = tempfile::tempdir()?;
            let peak = peak_megabytes(&opsmith.command(verb, &all, out.path()))?;
            table.row(
                format!("`{verb}` of all sets, peak memory"),
                format!("{peak:.0} MB"),
                "64 MB",
                peak < 64.0,
            );

            let [one, two] = race(
                self.rounds,
                [&|out| with_threads(verb, &all, out, "1"), &|out| {
                    with_threads(verb, &all, out, "2")
                }],
            )?;
            let gain = one.wall / two.wall;
            table.row(
                format!("`{verb}` of all sets, two cores against one"),
                format!("{gain:.2}x"),
                "1.7x",
                gain >= 1.7,
            );
        }
        Ok(())
    }
}
