//! Warnings, call stacks and traces.

use bstr::ByteSlice;
use opsmith_base::{Diagnostic, Span};

use super::Frame;
use crate::load::EVAL_NAME;
use crate::names::Symbol;
use crate::namespaces::EntryId;
use crate::program::Origin;
use crate::value::Value;
use crate::{Host, Machine, Stream};

/// How many frames a call stack shows.
const SHOWN_FRAMES: usize = 8;

impl Frame {
    /// The file and line of the last operation; the line is 0 where the file does not record it.
    pub(super) fn place(&self) -> Option<(&Origin, u32)> {
        let function = self.function.as_ref()?;
        Some((&function.origin, function.lines[self.next.saturating_sub(1)]))
    }
}

impl Machine {
    /// Gives a warning, unless this line has had one of its kind.
    #[cold]
    pub(crate) fn warn(
        &mut self,
        host: &mut dyn Host,
        code: &'static str,
        message: impl FnOnce(&Self) -> String,
    ) {
        if self.is_first_warning(code) {
            host.warn(self.placed(Diagnostic::warning(code, message(self))));
        }
    }

    /// Code from `eval` counts as the line that evaluated it.
    pub(crate) fn is_first_warning(&mut self, code: &'static str) -> bool {
        let mut places = self.frames.iter().rev().filter_map(|frame| {
            let (origin, line) = frame.place().filter(|(origin, _)| origin.name != EVAL_NAME)?;
            Some((origin.name.clone(), if line == 0 { !(frame.next as u32) } else { line }))
        });
        let (file, line) = places.next().unwrap_or_default();
        self.warned.insert((file, line, code))
    }

    /// A diagnostic with the running line and the call stack.
    pub(super) fn placed(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        if let Some((Origin { source: Some(source), .. }, line @ 1..)) =
            self.frames.last().and_then(Frame::place)
        {
            let span = source.line_span(line.min(source.line_count()));
            let text = source.text()[span.range()].trim_ascii_start();
            diagnostic =
                diagnostic.at(source, Span { start: span.end - text.len() as u32, ..span });
        }
        self.with_call_stack(diagnostic)
    }

    pub(crate) fn with_call_stack(&self, diagnostic: Diagnostic) -> Diagnostic {
        let frames = self.frames.iter().rev().filter_map(|frame| {
            let (origin, line) = frame.place()?;
            let function = frame.entry.map(|entry| format!("in {} ", self.entry_name(entry)));
            let line = if line == 0 { String::new() } else { format!(":{line}") };
            Some(format!("{}at {}{line}", function.unwrap_or_default(), origin.name))
        });
        let mut lines: Vec<_> = frames.take(SHOWN_FRAMES).collect();
        if let Some(more @ 1..) = (self.frames.len() - 1).checked_sub(SHOWN_FRAMES) {
            lines.push(format!("and {more} more"));
        }
        if lines.is_empty() { diagnostic } else { diagnostic.help(lines.join("\n")) }
    }

    pub(crate) fn qualified_name(&self, namespace: Symbol, name: Symbol) -> String {
        let separator = if namespace == Symbol::NONE { "" } else { "::" };
        format!("{}{separator}{}", self.names.text(namespace), self.names.text(name))
    }

    pub(crate) fn entry_name(&self, entry: EntryId) -> String {
        let entry = self.namespaces.entry(entry);
        self.qualified_name(entry.namespace, entry.name)
    }

    /// The names of the running functions, outermost first.
    pub(crate) fn running_functions(&self) -> impl Iterator<Item = String> {
        self.frames.iter().filter_map(|frame| Some(self.entry_name(frame.entry?)))
    }

    #[cold]
    pub(crate) fn trace_call(
        &self,
        host: &mut dyn Host,
        verb: &str,
        name: &str,
        arguments: &[Value],
    ) {
        let arguments = bstr::join(", ", arguments.iter().map(Value::to_bstring));
        self.trace(host, format_args!("{verb} {name}({})", arguments.as_bstr()));
    }

    #[cold]
    pub(super) fn trace_return(&self, host: &mut dyn Host) {
        if let Some(entry) = self.frames.last().and_then(|frame| frame.entry) {
            let (name, result) = (self.entry_name(entry), self.register.to_bstring());
            self.trace(host, format_args!("leave {name}: \"{result}\""));
        }
    }

    fn trace(&self, host: &mut dyn Host, text: std::fmt::Arguments) {
        let indent = 2 * self.frames.len().saturating_sub(2).min(40);
        host.print(
            Stream::Trace,
            format!("{:>7} ms  {:indent$}{text}", self.events.now, "").as_bytes(),
        );
    }
}
