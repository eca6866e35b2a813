//! The running calls, as a debugger shows them.

use bstr::BString;

use super::Frame;
use crate::Machine;
use crate::debug::sorted_by_name;

/// A function, a file or an `eval` that is running.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunningCall {
    /// `name` or `Namespace::name`; `None` for a file or an `eval`.
    pub function: Option<String>,
    /// The name of its source.
    pub file: String,
    /// The line that it is at, or 0 where a compiled file does not record it.
    pub line: u32,
    /// Whether its source is one that the debugger shows.
    pub is_shown: bool,
}

impl Machine {
    /// How many functions, files and `eval`s are running.
    pub fn depth(&self) -> usize {
        self.frames.len() - 1
    }

    /// What is running, innermost first.
    pub fn call_stack(&self) -> impl Iterator<Item = RunningCall> {
        self.frames.iter().rev().filter_map(|frame| {
            let (origin, line) = frame.place()?;
            let function = frame.entry.map(|entry| self.entry_name(entry));
            let (file, is_shown) = (origin.name.clone(), origin.is_watched);
            Some(RunningCall { function, file, line, is_shown })
        })
    }

    /// The name and text of the locals that an item of the call stack sees: those that its function
    /// names, in order, and then the elements of arrays. Past the stack's end, those of no function.
    pub fn locals(&self, call: usize) -> Vec<(BString, BString)> {
        let frame = &self.frames[self.owner_of_locals(self.depth().saturating_sub(call))];
        let mut slots: Vec<_> = frame.function.iter().flat_map(|code| &code.slots).collect();
        slots.sort_unstable_by_key(|&(_, slot)| slot);
        let named = slots.into_iter().map(|(&name, &slot)| {
            (self.names.text(name).to_owned(), self.stack[frame.base + slot as usize].to_bstring())
        });
        let others = frame.extras.iter().flat_map(|extras| &extras.locals);
        named.chain(sorted_by_name(self, others.map(|(&name, value)| (name, value)))).collect()
    }

    /// The file and line of the running statement.
    pub(crate) fn place(&self) -> Option<(&str, u32)> {
        let (origin, line) = self.frames.last().and_then(Frame::place)?;
        Some((&origin.name, line))
    }
}
