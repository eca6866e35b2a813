//! What a source shows and its code does not: names, places, and how a constant is written.

use std::cell::OnceCell;
use std::sync::Arc;

use foldhash::HashSet;

use super::damage::Damage;
use crate::Dialect;
use crate::compile::{Draft, Front};
use crate::isa::Op;
use crate::lint::code::Variable;
use crate::lint::finding::Subject;
use crate::preprocess::Origins;
use crate::syntax::token::Place;
use crate::syntax::tree::{self, Command, Expr, ExprKind, Item, Name, Stmt, StmtKind};
use crate::text::Caseless;

/// A source beside its code.
pub struct Spelling<'a> {
    front: &'a Front<'a>,
    pub(super) draft: &'a Draft<'a>,
    statics: Vec<Name<'a>>,
    functions: Vec<Written<'a>>,
    /// The tests and signals whose value is written as numbers alone, by origin and offset.
    bare: HashSet<(u32, u32)>,
    /// The words in the text that conditionals left out.
    skipped_words: OnceCell<HashSet<Caseless<'a>>>,
    is_whole: bool,
    /// Whether it steers the code's layout itself, as decompiled source does for an oddity.
    has_oddities: bool,
}

/// A function's source.
struct Written<'a> {
    tree: &'a tree::Function<'a>,
    /// Its parameters and variables, by slot.
    locals: Vec<Name<'a>>,
    is_sound: bool,
}

impl<'a> Spelling<'a> {
    pub(super) fn new(front: &'a Front<'a>, draft: &'a Draft<'a>, damage: Damage) -> Self {
        let mut spelling = Self {
            front,
            draft,
            statics: Vec::new(),
            functions: Vec::with_capacity(draft.cob.scripts.len()),
            bare: HashSet::default(),
            skipped_words: OnceCell::new(),
            is_whole: damage.is_none(),
            has_oddities: false,
        };
        for item in &front.items {
            match item {
                Item::Statics(names) => spelling.statics.extend(*names),
                Item::Function(tree) => spelling.add_function(tree, &damage),
                Item::Directive(name, _) => {
                    let steers = |key: &&[u8]| name.text.eq_ignore_ascii_case(key);
                    spelling.has_oddities |= [&b"allow"[..], b"entry", b"text"].iter().any(steers);
                }
                _ => {}
            }
        }
        spelling
    }

    fn add_function(&mut self, tree: &'a tree::Function<'a>, damage: &Damage) {
        let script = self.functions.len();
        let next = self.draft.places.headers.get(script + 1).map(|&(place, _)| place);
        // After any error the compiler does not move skipped slots to the function's start.
        let is_unfinished = self.draft.diagnostics.has_errors() && self.skips_vars(script);
        let is_sound = !is_unfinished
            && !damage.touches(self.origins(), [tree.declared.name.place, tree.end], next);
        let mut locals = tree.parameters.to_vec();
        self.survey(tree.body, &mut locals);
        self.functions.push(Written { tree, locals, is_sound });
    }

    /// Goes through statements in the order of their code.
    fn survey(&mut self, body: &'a [Stmt<'a>], locals: &mut Vec<Name<'a>>) {
        for &Stmt { kind, place } in body {
            match kind {
                StmtKind::Var(names) => locals.extend(names),
                StmtKind::If(arms, otherwise) => {
                    for (index, arm) in arms.iter().enumerate() {
                        let mark = if index == 0 { place } else { arm.condition.place };
                        self.note_value(&arm.condition, mark, place.origin);
                        self.survey(arm.body, locals);
                    }
                    self.survey(otherwise.unwrap_or_default(), locals);
                }
                StmtKind::Loop(repeated) => {
                    self.note_value(&repeated.condition, place, place.origin);
                    for part in [repeated.start.as_slice(), repeated.body, repeated.step.as_slice()]
                    {
                        self.survey(part, locals);
                    }
                }
                StmtKind::Command(Command {
                    op: Op::Signal | Op::SetSignalMask, values, ..
                }) => {
                    self.note_value(&values[0], place, place.origin);
                }
                StmtKind::Command(Command { op: Op::PopStack, .. }) => self.has_oddities = true,
                StmtKind::Asm(_) | StmtKind::Goto(..) | StmtKind::RunsOn => {
                    self.has_oddities = true
                }
                _ => {}
            }
        }
    }

    fn note_value(&mut self, value: &'a Expr<'a>, mark: Place, origin: u32) {
        if self.is_numbers_alone(value, origin) {
            self.bare.insert((mark.origin, mark.span.start));
        }
    }

    /// `TRUE` and `FALSE` count as numbers, even where a header defines them.
    fn is_numbers_alone(&self, value: &'a Expr<'a>, origin: u32) -> bool {
        let is_truth =
            |word: &[u8]| [&b"true"[..], b"false"].iter().any(|it| word.eq_ignore_ascii_case(it));
        match value.kind {
            ExprKind::Integer(_) => {
                let origins = self.origins();
                let is_here = value.place.origin == origin;
                let place = if is_here { value.place } else { origins.outside_macros(value.place) };
                let mut words = origins.text(place).split(|byte| b"()- \t".contains(byte));
                words.all(|word| {
                    is_truth(word) || word.first().is_none_or(|it| is_here && it.is_ascii_digit())
                })
            }
            ExprKind::Unary(_, operand) => self.is_numbers_alone(operand, origin),
            ExprKind::Binary(..) => {
                let mut chain = Vec::new();
                self.is_numbers_alone(value.unchain(&mut chain), origin)
                    && chain.iter().all(|(_, right, _)| self.is_numbers_alone(right, origin))
            }
            _ => false,
        }
    }

    pub(super) fn origins(&self) -> &'a Origins<'a> {
        &self.front.preprocessed.origins
    }

    /// Whether no error casts doubt on any of the code.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// Whether no error casts doubt on a function's code.
    pub fn is_sound(&self, script: usize) -> bool {
        self.functions[script].is_sound
    }

    /// Whether the compiler alone numbers the statics, so that one can be taken out.
    pub fn may_drop_static(&self) -> bool {
        self.is_whole && !self.has_oddities
    }

    /// Whether taking a `var` out of a function moves nothing else but the later slots.
    pub fn may_drop_local(&self, script: usize) -> bool {
        self.may_drop_static() && self.front.dialect == Dialect::None && !self.skips_vars(script)
    }

    fn skips_vars(&self, script: usize) -> bool {
        self.draft.skipping_vars.binary_search(&script).is_ok()
    }

    pub fn name(&self, variable: Variable) -> Option<Name<'a>> {
        match variable {
            Variable::Static(index) => self.statics.get(index as usize).copied(),
            Variable::Local { script, slot } => {
                self.functions[script as usize].locals.get(slot as usize).copied()
            }
        }
    }

    pub fn parameters(&self, script: usize) -> usize {
        self.functions[script].tree.parameters.len()
    }

    pub fn pieces_as_values(&self) -> &[u32] {
        &self.draft.pieces_as_values
    }

    /// Whether a test or a signal has its value written as numbers. A macro there is a switch or a
    /// name.
    pub fn is_bare(&self, statement: Subject) -> bool {
        let place = self.place_of(statement);
        self.bare.contains(&(place.origin, place.span.start))
    }

    /// Whether something is written in the unit's own file, and not in a header.
    pub fn is_own(&self, subject: Subject) -> bool {
        let file = |place| self.origins().file(place);
        Arc::ptr_eq(file(self.place_of(subject)), file(Place::default()))
    }

    /// Whether text that a conditional left out has the name, so that another build may need it.
    pub fn is_needed_otherwise(&self, declared: Subject) -> bool {
        let origins = self.origins();
        let words = self
            .skipped_words
            .get_or_init(|| self.skipped().map(|place| Caseless(origins.text(place))).collect());
        words.contains(&Caseless(origins.text(self.place_of(declared))))
    }

    /// The words that conditionals left out.
    pub(super) fn skipped(&self) -> impl Iterator<Item = Place> {
        self.front.preprocessed.skipped.iter().flat_map(|&(origin, tokens)| {
            let words = tokens.iter().filter(|token| token.kind.is_word());
            words.map(move |token| Place { origin, ..token.place })
        })
    }

    /// A function's name and its closing brace.
    pub(super) fn extent(&self, script: usize) -> [Place; 2] {
        let tree = self.functions[script].tree;
        [tree.declared.name.place, tree.end]
    }

    pub(super) fn place_of(&self, subject: Subject) -> Place {
        let places = &self.draft.places;
        match subject {
            Subject::Piece(piece) => self.draft.pieces[piece as usize],
            Subject::Static(index) => self.statics[index as usize].place,
            Subject::Local { script, slot, address } => {
                let declared = self.functions[script].locals.get(slot as usize);
                declared.map_or_else(|| places.of(script, Some(address)), |name| name.place)
            }
            Subject::Function(script) => places.of(script, None),
            Subject::End(script) => self.functions[script].tree.end,
            Subject::Instruction { script, address } => places.of(script, Some(address)),
        }
    }
}
