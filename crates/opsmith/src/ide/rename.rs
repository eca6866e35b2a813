//! Gives a name a new spelling everywhere, and proves that every name still means what it did.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use opsmith_base::fix::{Edit, apply};
use opsmith_base::{Diagnostic, Severity, SourceFile, Span};

use super::catalog;
use super::index::{Index, Mention, Reach, Role};
use super::navigation::{Found, Search, Subject};
use super::overlay::Overlay;
use super::workspace::Workspace;
use crate::toolchain::Earlier;
use crate::{Project, Toolchain};

/// Edits to one file, which may be closed.
#[derive(Clone, Debug)]
pub struct FileEdits {
    /// The file as it is; its name is its path.
    pub file: Arc<SourceFile>,
    /// The edits, in order.
    pub edits: Vec<Edit>,
}

/// Why a name cannot be changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(pub String);

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

/// A change of name, for a language to object to.
pub(super) struct Renaming<'a> {
    pub project: &'a Project,
    pub subject: &'a Subject,
    /// Every place that will change.
    pub mentions: &'a [Found<'a>],
    /// `None` while the user has not been asked for it.
    pub new_name: Option<&'a str>,
}

impl<'a> Renaming<'a> {
    /// The old name, and any new one.
    pub fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        [Some(&*self.subject.found().entity().name), self.new_name].into_iter().flatten()
    }
}

/// A place, as a refusal names it.
pub(super) fn place(file: &SourceFile, offset: u32) -> String {
    format!("{}, line {}", file_name(file), file.line(offset))
}

pub(super) fn place_of(found: Found) -> String {
    place(found.source(), found.mention.spot.span.start)
}

fn file_name(file: &SourceFile) -> impl fmt::Display {
    Path::new(file.name()).file_name().unwrap_or_default().display()
}

impl Workspace {
    /// The name under a cursor, if it can be changed at all.
    pub fn renamable(&mut self, path: &Path, offset: u32) -> Result<Span, Refusal> {
        let subject = self.subject_to_rename(path, offset)?;
        let (project, mentions) = (&self.project, &subject.mentions());
        self.vet(&Renaming { project, subject: &subject, mentions, new_name: None })
            .map_err(Refusal)?;
        Ok(subject.mention.spot.span)
    }

    /// The edits that change the name under a cursor. Nothing is changed here.
    pub fn rename(
        &mut self,
        path: &Path,
        offset: u32,
        to: &str,
    ) -> Result<Vec<FileEdits>, Refusal> {
        let subject = self.subject_to_rename(path, offset)?;
        let old = &subject.found().entity().name;
        let sigil =
            old.get(..1).filter(|first| "$%".contains(first) && !to.starts_with(['$', '%']));
        let new_name = format!("{}{to}", sigil.unwrap_or_default());
        let (project, mentions) = (&self.project, &subject.mentions());
        let renaming = Renaming { project, subject: &subject, mentions, new_name: Some(&new_name) };
        self.vet(&renaming).map_err(Refusal)?;

        let mut by_file = BTreeMap::new();
        for found in mentions {
            let new_file = || FileEdits { file: Arc::clone(found.source()), edits: Vec::new() };
            let FileEdits { edits, .. } = by_file.entry(found.path()).or_insert_with(new_file);
            edits.push(Edit::new(found.mention.spot.span, new_name.clone()));
        }
        by_file.values_mut().for_each(|it| it.edits.sort_by_key(|edit| edit.span));
        // An editor that missed a change on disk must not get edits for the old text.
        let is_stale = |(path, it): &(&&Path, &FileEdits)| {
            !self.project.open(path).is_ok_and(|job| job.source().text() == it.file.text())
        };
        if let Some((path, FileEdits { file, .. })) = by_file.iter().find(is_stale) {
            self.file_changed(path);
            return Err(Refusal(format!("{} has just changed; try again", file_name(file))));
        }
        self.prove(&subject, &new_name, &by_file).map_err(Refusal)?;
        Ok(by_file.into_values().collect())
    }

    fn subject_to_rename(&mut self, path: &Path, offset: u32) -> Result<Subject, Refusal> {
        let subject = self.subject(path, offset, Search::Mentions);
        subject.ok_or_else(|| Refusal("there is no declared name here".to_owned()))
    }

    /// Finds what speaks against a change without trying it.
    fn vet(&self, renaming: &Renaming) -> Result<(), String> {
        let Renaming { subject, mentions, new_name, .. } = *renaming;
        let (view, entity) = (&subject.view, subject.found().entity());
        for name in renaming.names() {
            if view.language.meaning(&view.index, entity.kind, name).is_some() {
                return Err(format!("`{name}` has its meaning from the engine"));
            }
        }
        let name = &entity.name;
        if let Some(&pasted) = mentions.iter().find(|it| it.mention.role == Role::Generates) {
            return Err(format!("a macro puts `{name}` together in {}", place_of(pasted)));
        }
        if mentions.iter().all(|it| it.mention.role != Role::Declares) {
            return Err(format!("no script here declares `{name}`"));
        }
        if let Some(&outside) = mentions.iter().find(|it| !self.may_edit(it.path(), subject)) {
            return Err(format!(
                "`{name}` is also in {}, outside the workspace",
                place_of(outside)
            ));
        }
        if let Some(taken) = new_name.and_then(|new_name| namesake(subject, new_name)) {
            return Err(format!("`{}` is already in {}", taken.entity().name, place_of(taken)));
        }
        view.language.objection(renaming).map_or(Ok(()), Err)
    }

    /// Whether all who use a file were searched, and it can be written.
    fn may_edit(&self, path: &Path, subject: &Subject) -> bool {
        let is_beside = path.parent() == subject.view.index.paths[0].parent();
        (is_beside || self.catalog.root_of(path).is_some())
            && self.project.archive_of(path).is_none()
    }

    /// Reads each script that would change as it would be.
    fn prove(
        &self,
        subject: &Subject,
        new_name: &str,
        edits: &BTreeMap<&Path, FileEdits>,
    ) -> Result<(), String> {
        let files = Overlay::new(self.files.clone());
        for (path, FileEdits { file, edits }) in edits {
            files.set(path, Some(SourceFile::new(file.name(), apply(file.text(), edits))));
        }
        let (edited, language) =
            (Project::new(files, self.project.flags().clone()), subject.view.language);
        let is_changed = |it: &&Arc<Index>| it.paths.iter().any(|path| edits.contains_key(&**path));
        for before in subject.indexes.iter().filter(is_changed) {
            let (script, renamed) = (&before.paths[0], subject.entities_in(before));
            let is_sound = |after: Arc<Index>| {
                bindings(before).eq(bindings(&after))
                    && renamed.iter().all(|&id| *after.entity(id).name == *new_name)
            };
            let name = file_name(&before.files[0]);
            if !catalog::read(&edited, script, language).is_some_and(is_sound) {
                return Err(match renamed.is_empty() {
                    true => {
                        format!("{name} shares a header that would change, but not the declaration")
                    }
                    false => format!(
                        "`{new_name}` is no free name in {name}, or would change what a name means there"
                    ),
                });
            }
            let [old, new] =
                [&self.project, &edited].map(|it| errors(it, script, language.toolchain()));
            if let Some(error) = new.get(old.len()) {
                return Err(format!("{name} would get an error: {}", error.message));
            }
        }
        Ok(())
    }
}

/// A mention of something else that the mod shares under a name.
fn namesake<'a>(subject: &'a Subject, name: &str) -> Option<Found<'a>> {
    let entity = subject.found().entity();
    if entity.reach != Reach::Mod || entity.name.eq_ignore_ascii_case(name) {
        return None;
    }
    subject.indexes.iter().find_map(|index| {
        let id = index.entities.iter().position(|it| it.is_shared_as(entity.kind, name))?;
        let mention = index.mentions.iter().find(|it| it.entity as usize == id)?;
        Some(Found { index, mention })
    })
}

/// What each name means, in a form that does not depend on spellings.
fn bindings(index: &Index) -> impl Iterator<Item = impl PartialEq> {
    let binding = |&Mention { spot, role, entity, owner }: &Mention| {
        (spot.file, role, entity, owner, index.entity(entity).kind)
    };
    index.mentions.iter().map(binding).collect::<Vec<_>>().into_iter()
}

fn errors(project: &Project, script: &Path, language: &dyn Toolchain) -> Vec<Diagnostic> {
    let Ok(job) = project.open(script) else { return Vec::new() };
    let diagnostics = language.compile(&job, Earlier::default()).diagnostics.into_iter();
    diagnostics.filter(|it| it.severity == Severity::Error).collect()
}
