//! The default life of real scripts.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use opsmith::cob_vm::{Fault, Plan, Program, Simulation};
use opsmith::files::Disk;
use opsmith::inputs::Selection;
use opsmith::languages::bos::Bos;
use opsmith::{Form, Project, Settings};

#[derive(clap::Args)]
pub struct Corpus {
    /// Folders of compiled scripts; each gets a row
    #[arg(required = true)]
    sets: Vec<PathBuf>,
    /// Print every fault to standard error
    #[arg(long)]
    list: bool,
}

impl Corpus {
    pub fn run(&self) -> Result<()> {
        let project = Project::new(Disk, Settings::default());
        let selection = Selection { language: Some(&Bos), searched: &[Form::Compiled], named: &[] };
        println!(
            "| set | files | run | with no report | files with each report |\n|---|---|---|---|---|"
        );
        for set in &self.sets {
            let inputs = selection.find_in(&project, std::slice::from_ref(set)).inputs;
            let (mut run, mut clean, mut kinds) = (0, 0, BTreeMap::<_, usize>::new());
            for input in &inputs {
                let job = input.open(&project)?;
                let Some(program) = Bos::program(&job, input.form).value else { continue };
                let faults = live(&program);
                (run, clean) = (run + 1, clean + usize::from(faults.is_empty()));
                for code in faults.iter().map(|fault| fault.kind.code()).collect::<BTreeSet<_>>() {
                    *kinds.entry(code).or_default() += 1;
                }
                for fault in faults.iter().filter(|_| self.list) {
                    eprintln!("{}: {}", input.path.display(), fault.diagnostic(&program));
                }
            }
            let kinds: Vec<_> =
                kinds.iter().map(|(code, count)| format!("{code} {count}")).collect();
            println!(
                "| {} | {} | {run} | {clean} | {} |",
                set.display(),
                inputs.len(),
                kinds.join(", ")
            );
        }
        Ok(())
    }
}

fn live(program: &Arc<Program>) -> Vec<Fault> {
    let (plan, last_tick) = Plan::life(program, None);
    let mut simulation = Simulation::with_plan(program, 0, Arc::new(plan));
    simulation.run_until(last_tick);
    simulation.unit.check_waits();
    simulation.unit.faults().to_vec()
}
