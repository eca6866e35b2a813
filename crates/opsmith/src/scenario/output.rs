//! The lines that a script has put out since they were last checked.

use opsmith_base::Diagnostic;
use wildmatch::WildMatchPattern;

/// Only `*` is special.
type Pattern = WildMatchPattern<'*', '\0'>;

const MAX_BYTES: usize = 16 << 20;
const MAX_SHOWN_LINES: usize = 12;
const MAX_SHOWN_CHARACTERS: usize = 200;

#[derive(Default)]
pub struct Output {
    lines: Vec<String>,
    bytes: usize,
    /// The lines up to the last one that [`Self::expect`] matched.
    matched: usize,
}

impl Output {
    pub fn push(&mut self, line: String) {
        if self.bytes <= MAX_BYTES {
            self.bytes += line.len() + size_of::<String>();
            self.lines.push(line);
        }
    }

    /// Finds a line that matches, after the one that was last found.
    pub fn expect(&mut self, pattern: &str) -> Result<(), Diagnostic> {
        if let Some(index) = self.find(pattern, self.matched)? {
            self.matched = index + 1;
            return Ok(());
        }
        let rest = &self.lines[self.matched..];
        let found = if rest.is_empty() { "none" } else { "others" };
        let place = if self.matched > 0 { " after the one before it" } else { "" };
        let message = format!("expected the line {pattern:?}{place}, found {found}");
        let mut error = Diagnostic::error("expectation", message);
        error.help.extend((!self.lines.is_empty()).then(|| self.listing()));
        Err(error)
    }

    pub fn forbid(&self, pattern: &str) -> Result<(), Diagnostic> {
        self.find(pattern, 0)?.map_or(Ok(()), |index| {
            let found = shortened(&self.lines[index]);
            let message = format!("expected no line {pattern:?}, found {found:?}");
            Err(Diagnostic::error("expectation", message))
        })
    }

    fn find(&self, pattern: &str, from: usize) -> Result<Option<usize>, Diagnostic> {
        if self.bytes > MAX_BYTES {
            let message = format!("more than {} MiB of output since a check", MAX_BYTES >> 20);
            return Err(Diagnostic::error("limit", message).help("check it in shorter steps"));
        }
        let pattern = Pattern::new(pattern);
        Ok((from..self.lines.len()).find(|&index| pattern.matches(&self.lines[index])))
    }

    /// The lines from the last match on, or from as much earlier as fills the listing.
    fn listing(&self) -> String {
        let total = self.lines.len();
        let first = self.matched.saturating_sub(1).min(total.saturating_sub(MAX_SHOWN_LINES));
        let end = total.min(first + MAX_SHOWN_LINES);
        let title = match end - first == total {
            true => "the output was:".to_owned(),
            false => format!("lines {} to {end} of {total} were:", first + 1),
        };
        self.lines[first..end].iter().fold(title, |text, line| text + "\n  " + &shortened(line))
    }
}

fn shortened(line: &str) -> String {
    match line.char_indices().nth(MAX_SHOWN_CHARACTERS) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line.to_owned(),
    }
}
