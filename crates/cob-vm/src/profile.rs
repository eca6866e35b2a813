//! Where instructions go, and which lines never run.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::Program;

/// Counts of what has run. One can be handed from unit to unit of the same program.
#[derive(Clone, Debug)]
pub struct Profile {
    /// How often each step has run.
    pub(crate) runs: Vec<u64>,
    /// How many threads have begun in each function.
    pub(crate) threads: Vec<u64>,
}

/// The work of one function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FunctionProfile {
    /// The instructions that ran in it, without those of its callees.
    pub instructions: u64,
    /// The threads that began in it.
    pub threads: u64,
}

/// Lines of one function, with no line between them that ran.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unrun {
    /// The source file's name.
    pub file: String,
    /// The first and the last line, counted from 1.
    pub lines: RangeInclusive<u32>,
    /// The function's index.
    pub function: u32,
    /// How many of the lines begin a statement.
    pub count: usize,
}

impl Profile {
    /// Counts of zero.
    pub fn new(program: &Program) -> Self {
        Self {
            runs: vec![0; program.code.steps.len()],
            threads: vec![0; program.functions().len()],
        }
    }

    /// The work of each function, in the order of [`Program::functions`].
    pub fn functions(&self, program: &Program) -> Vec<FunctionProfile> {
        let mut functions: Vec<_> = self
            .threads
            .iter()
            .map(|&threads| FunctionProfile { instructions: 0, threads })
            .collect();
        let code = &program.code;
        for ((step, site), runs) in code.steps.iter().zip(&code.sites).zip(&self.runs) {
            if let Some(function) = program.function_at(site.address) {
                functions[function as usize].instructions += runs * u64::from(step.weight);
            }
        }
        functions
    }

    /// How many lines begin a statement, and those on which none has run.
    pub fn coverage(&self, program: &Program) -> (usize, Vec<Unrun>) {
        let sites = program.code.sites.iter().zip(&self.runs);
        let mut has_run =
            vec![false; sites.clone().map(|(it, _)| it.words.end).max().unwrap_or(0) as usize];
        for (site, _) in sites.filter(|(_, runs)| **runs > 0) {
            has_run[site.words.start as usize..site.words.end as usize].fill(true);
        }
        let mut lines = BTreeMap::new();
        for (address, file, span) in program.source_map().iter().flat_map(|map| &map.statements) {
            let Some(function) = program.function_at(*address) else { continue };
            let line =
                lines.entry((file.name(), file.line(span.start))).or_insert((function, false));
            line.1 |= has_run.get(*address as usize) == Some(&true);
        }
        let (mut unrun, mut is_open) = (Vec::<Unrun>::new(), false);
        for (&(file, line), &(function, has_run)) in &lines {
            match unrun
                .last_mut()
                .filter(|last| is_open && last.file == file && last.function == function)
            {
                _ if has_run => {}
                Some(last) => {
                    (last.lines, last.count) = (*last.lines.start()..=line, last.count + 1)
                }
                None => {
                    unrun.push(Unrun { file: file.into(), lines: line..=line, function, count: 1 })
                }
            }
            is_open = !has_run;
        }
        (lines.len(), unrun)
    }
}
