//! A workspace with one document open, whose text marks a cursor with `‸`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use opsmith::Settings;
use opsmith::base::Span;
use opsmith::base::fix::apply;
use opsmith::files::Memory;
use opsmith::ide::{Location, Symbol, Workspace};

pub struct Editor {
    pub workspace: Workspace,
    pub files: Arc<Memory>,
    pub path: PathBuf,
    pub cursor: u32,
}

/// The first file is open, and the others are saved.
pub fn editor(files: &[(&str, &str)]) -> Editor {
    let memory = Arc::new(Memory::default());
    for (name, text) in files {
        memory.insert(name.into(), text.replace('‸', "").into_bytes());
    }
    let mut workspace = Workspace::new(Arc::clone(&memory), Settings::default());
    workspace.add_root(Path::new(""));
    let mut editor = Editor { workspace, files: memory, path: files[0].0.into(), cursor: 0 };
    editor.type_in(files[0].1);
    editor
}

impl Editor {
    pub fn type_in(&mut self, text: &str) -> &mut Self {
        self.cursor = text.find('‸').unwrap_or_default() as u32;
        self.workspace.open(&self.path, text.replace('‸', ""), None);
        self
    }

    /// Moves the cursor to where `marked` is found.
    pub fn at(&mut self, marked: &str) -> &mut Self {
        let start = self.text().find(&marked.replace('‸', "")).expect(marked);
        self.cursor = (start + marked.find('‸').unwrap_or_default()) as u32;
        self
    }

    pub fn text(&self) -> String {
        String::from_utf8(self.workspace.source(&self.path).unwrap().text().to_vec()).unwrap()
    }

    pub fn hover(&mut self) -> String {
        let hover = self.workspace.hover(&self.path, self.cursor);
        hover.map(|it| format!("{} | {}", it.usage, it.description)).unwrap_or_default()
    }

    pub fn completions(&mut self) -> Vec<String> {
        let found = self.workspace.completions(&self.path, self.cursor);
        found.items.into_iter().map(|item| item.name).collect()
    }

    /// The usage, with the active parameter in `«»`.
    pub fn signature(&mut self) -> String {
        let Some(mut it) = self.workspace.signature(&self.path, self.cursor) else {
            return String::new();
        };
        if let Some(active) = it.parameters.get(it.active) {
            it.usage.insert(active.end, '»');
            it.usage.insert(active.start, '«');
        }
        it.usage
    }

    pub fn definitions(&mut self) -> String {
        lines(self.workspace.definitions(&self.path, self.cursor))
    }

    pub fn references(&mut self) -> String {
        lines(self.workspace.references(&self.path, self.cursor, true))
    }

    /// The new text of each file that changes, or the refusal.
    pub fn rename(&mut self, to: &str) -> Result<Vec<String>, String> {
        let files = self.workspace.rename(&self.path, self.cursor, to).map_err(|it| it.0)?;
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ok(files.iter().map(|it| text(apply(it.file.text(), &it.edits))).collect())
    }

    #[track_caller]
    pub fn refuses(&mut self, to: &str, cause: &str) {
        let refusal = self.rename(to).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }

    pub fn outline(&mut self) -> String {
        fn shown(symbols: &[Symbol]) -> String {
            let one = |it: &Symbol| match it.children.is_empty() {
                true => it.name.clone(),
                false => format!("{}({})", it.name, shown(&it.children)),
            };
            symbols.iter().map(one).collect::<Vec<_>>().join(" ")
        }
        shown(&self.workspace.outline(&self.path))
    }

    /// Each token but the signs, as `text:kind`.
    pub fn highlights(&mut self) -> String {
        let (text, mut all) = (self.text(), self.workspace.highlights(&self.path));
        all.retain(|it| it.kind != opsmith::ide::Kind::Operator);
        let shown = all.iter().map(|it| format!("{}:{}", &text[it.span.range()], it.kind.name()));
        shown.collect::<Vec<_>>().join(" ")
    }

    /// Each error, as `code:text`.
    pub fn errors(&mut self) -> Vec<String> {
        let (text, mut all) = (self.text(), self.workspace.diagnostics(&self.path));
        all.retain(|it| it.severity == opsmith::base::Severity::Error);
        all.iter().map(|it| format!("{}:{}", it.code, &text[it.labels[0].span.range()])).collect()
    }

    /// The text after the first quick fix at the cursor that mends, or that silences.
    pub fn fixed(&mut self, is_silencing: bool) -> Option<String> {
        let fixes = self.workspace.fixes(&self.path, Span { start: self.cursor, end: self.cursor });
        let chosen = fixes.into_iter().find(|it| it.is_silencing == is_silencing)?;
        String::from_utf8(apply(self.text().as_bytes(), &chosen.fix.edits)).ok()
    }
}

fn lines(locations: Vec<Location>) -> String {
    let line = |it: &Location| format!("{}:{}", it.file.name(), it.file.line(it.span.start));
    locations.iter().map(line).collect::<Vec<_>>().join(" ")
}
