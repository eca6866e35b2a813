//! Resolves names and finds what is wrong with a script before the game runs.

mod expression;
mod loops;
mod object;
mod scope;
mod statement;
mod waits;

use std::sync::Arc;

use bstr::BStr;
use foldhash::HashMap;
use opsmith_base::suggest::nearest;
use opsmith_base::{Diagnostic, Diagnostics, Outcome, SourceFile, Span};

use crate::codes;
use crate::interface::{self, EventId, Interface, Member};
use crate::program::{ContextId, Object, Program, RoutineId};
use crate::syntax::{self, tree};
use scope::Scopes;

/// Parses and checks a script.
pub fn check(source: &Arc<SourceFile>, interface: &Arc<Interface>) -> Outcome<Program> {
    let checked = syntax::outline(source).and_then(|file| {
        let mut checker = Checker::new(source, interface, &file);
        for object in &file.objects {
            checker.object(object, &syntax::members(source, object)?);
        }
        Some(checker.finish())
    });
    match checked {
        Some((program, diagnostics)) => diagnostics.finish(program),
        None => syntax::parse(source).1.fail(),
    }
}

/// Checks a tree, which may be that of broken code. If there are errors, the program is only good
/// for looking names up.
pub fn resolve(
    source: &Arc<SourceFile>,
    file: &tree::File,
    interface: &Arc<Interface>,
) -> (Program, Diagnostics) {
    let mut checker = Checker::new(source, interface, file);
    file.objects.iter().for_each(|object| checker.object(object, &object.members));
    checker.finish()
}

struct Checker<'a> {
    source: &'a Arc<SourceFile>,
    interface: &'a Arc<Interface>,
    file: &'a tree::File,
    diagnostics: Diagnostics,
    objects: HashMap<&'a [u8], usize>,
    scopes: Scopes<'a>,
    functions: HashMap<&'a [u8], RoutineId>,
    contexts: HashMap<&'a [u8], ContextId>,
    /// The objects that have been checked.
    checked: Vec<Object>,
    /// The object being checked.
    object: Object,
    /// The routine being checked; `None` in the value of a constant outside any.
    routine: Option<RoutineId>,
    loop_depth: u32,
    /// The events that scripts raise, by the index of the target object.
    raised: Vec<(usize, EventId)>,
}

impl<'a> Checker<'a> {
    /// Declares the file's objects and constants.
    fn new(
        source: &'a Arc<SourceFile>,
        interface: &'a Arc<Interface>,
        file: &'a tree::File,
    ) -> Self {
        let mut checker = Self {
            source,
            interface,
            file,
            diagnostics: Diagnostics::default(),
            objects: HashMap::default(),
            scopes: Scopes::default(),
            functions: HashMap::default(),
            contexts: HashMap::default(),
            checked: Vec::with_capacity(file.objects.len()),
            object: Object::default(),
            routine: None,
            loop_depth: 0,
            raised: Vec::new(),
        };
        for (index, object) in file.objects.iter().enumerate() {
            let first = *checker.objects.entry(checker.text(object.name)).or_insert(index);
            if first != index {
                checker.duplicate(object.name, file.objects[first].name);
            }
        }
        file.constants.iter().for_each(|constant| checker.constant(constant));
        checker
    }

    /// Makes the checks that need the whole program.
    fn finish(self) -> (Program, Diagnostics) {
        let Self { source, interface, checked, mut diagnostics, mut raised, .. } = self;
        let program = Program {
            source: Arc::clone(source),
            interface: Arc::clone(interface),
            objects: checked,
        };
        // Code that failed to resolve would make these checks cry wolf.
        if !diagnostics.has_errors() {
            raised.sort_unstable();
            for (index, object) in program.objects.iter().enumerate() {
                let is_raised = |event| raised.binary_search(&(index, event)).is_ok();
                loops::check(&program, object, &mut diagnostics);
                waits::check(&program, object, &is_raised, &mut diagnostics);
            }
        }
        (program, diagnostics)
    }

    fn text(&self, span: Span) -> &'a [u8] {
        &self.source.text()[span.range()]
    }

    fn shown(&self, span: Span) -> &'a BStr {
        BStr::new(self.text(span))
    }

    fn error(&mut self, code: &'static str, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::error(code, message).at(self.source, span));
    }

    fn duplicate(&mut self, name: Span, first: Span) {
        let message = format!("`{}` is declared twice", self.shown(name));
        let error = Diagnostic::error(codes::DUPLICATE_NAME, message).at(self.source, name);
        self.diagnostics.push(error.label(self.source, first, "first declared here"));
    }

    /// An error for a name that is none of `candidates`.
    fn unknown<'b>(
        &self,
        code: &'static str,
        what: &str,
        name: Span,
        candidates: impl Iterator<Item = &'b [u8]>,
    ) -> Diagnostic {
        let message = format!("unknown {what} `{}`", self.shown(name));
        let error = Diagnostic::error(code, message).at(self.source, name);
        if self.diagnostics.is_full() {
            return error;
        }
        let mut candidates: Vec<_> = candidates.collect();
        candidates.sort_unstable();
        error.suggest(nearest(self.text(name), candidates))
    }

    /// Finds a member of the interface that a type has.
    fn member<T>(&self, members: &[Member<T>], object_type: u32, name: Span) -> Option<u32> {
        let index = interface::find(members, self.text(name))?;
        members[index as usize].belongs_to(object_type).then_some(index)
    }

    /// Says which types have a name, if the interface knows it.
    fn with_owners<T>(&self, error: Diagnostic, members: &[Member<T>], name: Span) -> Diagnostic {
        let member =
            interface::find(members, self.text(name)).map(|index| &members[index as usize]);
        let Some(Member { name, types: Some(types), .. }) = member else { return error };
        let types: Vec<_> =
            types.iter().map(|&index| &*self.interface.types[index as usize]).collect();
        error.help(format!("only objects of type {} have `{name}`", types.join(" or ")))
    }

    fn event(&mut self, object_type: u32, name: Span) -> Option<EventId> {
        let events = &self.interface.events;
        let event = self.member(events, object_type, name);
        if event.is_none() {
            let error =
                self.unknown(codes::UNKNOWN_EVENT, "event", name, names(events, object_type));
            self.diagnostics.push(self.with_owners(error, events, name));
        }
        event
    }

    fn type_of(&self, object: &tree::Object) -> Option<u32> {
        let mut types = self.interface.types.iter();
        let index = types.position(|name| name.as_bytes() == self.text(object.type_name));
        index.map(|index| index as u32)
    }
}

/// The names of the members that a type has.
fn names<T>(members: &[Member<T>], object_type: u32) -> impl Iterator<Item = &[u8]> {
    let owned = members.iter().filter(move |member| member.belongs_to(object_type));
    owned.map(|member| member.name.as_bytes())
}
