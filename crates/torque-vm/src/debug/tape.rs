//! What a recording notes: its points, and the lines of its console.

use bstr::BString;
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use opsmith_base::{Diagnostic, Severity};

use crate::{Machine, Stream};

/// The site of every rest.
pub const REST: u32 = u32::MAX;

/// The most lines of output that are kept, and the most bytes of each.
const MAX_LINES: usize = 20_000;
const MAX_LINE_BYTES: usize = 2_000;

/// A way from one point to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// To the next statement, or to the rest after the last.
    Into,
    /// As [`Self::Into`], passing over the statements of calls.
    Over,
    /// To the next statement of the caller.
    Out,
    /// To the statement before.
    Back,
}

/// Who wrote a line of the console.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// The user.
    Typed,
    /// A script.
    Printed(Stream),
    /// The machine.
    Report(Severity),
}

/// An item of the console.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// The first point at which it has been written.
    pub point: usize,
    /// Who wrote it.
    pub kind: LineKind,
    /// Its text, which may have several lines.
    pub text: BString,
    /// The file and line that a report is about.
    pub place: Option<(String, u32)>,
}

/// Every point of a run, in order. A *site* is the number of a line of a file.
#[derive(Clone, Debug, Default)]
pub struct Tape {
    /// The site of each point.
    pub sites: Vec<u32>,
    /// The first point of each tick, and then the number of points.
    pub tick_starts: Vec<u32>,
    /// The console, in order.
    pub lines: Vec<Line>,
    /// How many calls run at each point; 0 at a rest.
    depths: Vec<u16>,
    files: IndexSet<String, RandomState>,
    /// By site: the index of the file, and the line.
    places: IndexSet<(usize, u32), RandomState>,
    /// The file of the last statement, which is mostly that of the next.
    last_file: usize,
}

impl Tape {
    /// The site of a line, if a statement on it has run.
    pub fn site_of(&self, file: &str, line: u32) -> Option<u32> {
        Some(self.places.get_index_of(&(self.files.get_index_of(file)?, line))? as u32)
    }

    /// The file and line of a point; `None` at a rest.
    pub fn place_at(&self, point: usize) -> Option<(&str, u32)> {
        let &(file, line) = self.places.get_index(*self.sites.get(point)? as usize)?;
        Some((&self.files[file], line))
    }

    /// Where a step leads. From a rest, any step forward leads to the next statement. With nowhere
    /// to go, it stays.
    pub fn step(&self, from: usize, step: Step) -> usize {
        let (earlier, rest) = self.depths.split_at(from.min(self.depths.len()));
        let (present, later) = rest.split_first().map_or((0, rest), |(&now, later)| (now, later));
        let deepest = match step {
            Step::Back => return earlier.iter().rposition(|&depth| depth > 0).unwrap_or(from),
            _ if present == 0 => {
                return later.iter().position(|&depth| depth > 0).map_or(from, |at| from + 1 + at);
            }
            Step::Into => u16::MAX,
            Step::Over => present,
            Step::Out => present - 1,
        };
        from + 1 + later.iter().position(|&depth| depth <= deepest).unwrap_or(later.len())
    }

    /// The last rest at or before a point; the end counts as one. `None` while the file loads.
    pub(super) fn rest_before(&self, point: usize) -> Option<usize> {
        match self.depths.get(..=point) {
            Some(depths) => depths.iter().rposition(|&depth| depth == 0),
            None => Some(self.depths.len()),
        }
    }

    /// Forgets a point and all that follow. `tick` is that of the point.
    pub(super) fn cut(&mut self, point: usize, tick: u32) {
        self.sites.truncate(point);
        self.depths.truncate(point);
        self.tick_starts.truncate(tick as usize + 1);
        self.lines.truncate(self.lines.partition_point(|line| line.point <= point));
    }

    pub(super) fn note_point(&mut self, machine: &Machine) {
        let site = machine.place().map_or(REST, |(file, line)| {
            if self.files.get_index(self.last_file).is_none_or(|last| last != file) {
                let known = self.files.get_index_of(file);
                self.last_file = known.unwrap_or_else(|| self.files.insert_full(file.into()).0);
            }
            self.places.insert_full((self.last_file, line)).0 as u32
        });
        self.sites.push(site);
        self.depths.push(machine.depth().try_into().unwrap_or(u16::MAX));
    }

    pub(super) fn note_line(&mut self, kind: LineKind, text: &[u8]) {
        let is_limited = !matches!(kind, LineKind::Typed | LineKind::Report(Severity::Error));
        if !is_limited || self.lines.len() < MAX_LINES {
            let kept = &text[..text.len().min(MAX_LINE_BYTES)];
            let ellipsis = if text.len() > MAX_LINE_BYTES { "…" } else { "" };
            self.push_line(kind, [kept, ellipsis.as_bytes()].concat().into());
        }
        if self.lines.len() == MAX_LINES {
            let text = format!("output past {MAX_LINES} lines is not kept");
            self.push_line(LineKind::Report(Severity::Warning), text.into());
        }
    }

    pub(super) fn note_report(&mut self, report: &Diagnostic) {
        let heading = format!("{}[{}]: {}", report.severity.name(), report.code, report.message);
        let (text, index) = ([&[heading], &report.help[..]].concat().join("\n"), self.lines.len());
        self.note_line(LineKind::Report(report.severity), text.as_bytes());
        if let (Some(line), Some(label)) = (self.lines.get_mut(index), report.labels.first()) {
            line.place = Some((label.file.name().to_owned(), label.position().line));
        }
    }

    fn push_line(&mut self, kind: LineKind, text: BString) {
        self.lines.push(Line { point: self.sites.len(), kind, text, place: None });
    }
}
