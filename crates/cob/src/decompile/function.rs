//! Puts a function together: its parameters, its body and its end.

use std::ops::Range;

use bumpalo::Bump;

use super::naming::{LOCAL_PREFIX, STATIC_PREFIX, numbered};
use super::steps::{Step, StepKind};
use super::{Decompiler, Needs, has_any, is_any, name};
use crate::call_ins::{self, CallIn};
use crate::format::{KINGDOMS_VERSION, Region};
use crate::isa::Op;
use crate::syntax::print::SourcePrinter;
use crate::syntax::token::Place;
use crate::syntax::tree::{Expr, ExprKind, Function, Name, Stmt, StmtKind, can_complete};

/// The locals that a function has declared so far.
#[derive(Default)]
pub(super) struct Locals<'a> {
    pub names: Vec<Name<'a>>,
    /// The names of its parameters as a call-in, where they are free to use.
    known: Vec<Option<&'static str>>,
    call_in: Option<CallIn>,
}

impl<'a> Locals<'a> {
    pub fn declare(&mut self, arena: &'a Bump) -> u32 {
        let slot = self.names.len() as u32;
        let known = self.known.get(slot as usize).copied().flatten();
        self.names.push(known.map_or_else(
            || numbered(arena, LOCAL_PREFIX.as_bytes(), slot),
            |it| name(it.as_bytes()),
        ));
        slot
    }

    #[inline]
    pub fn name(&self, slot: u32) -> Option<Name<'a>> {
        self.names.get(slot as usize).copied()
    }

    pub fn is_piece(&self, slot: u32) -> bool {
        (slot as usize) < self.known.len()
            && self.call_in.is_some_and(|it| it.is_piece(slot as usize))
    }
}

/// What a first look at a function shows.
#[derive(Default)]
struct Survey {
    /// The slots that it makes before anything else.
    leading_slots: u32,
    /// One past the last of the first 64 slots that is read before it is written.
    inputs: u32,
    inner_returns: usize,
}

impl<'a> Decompiler<'a> {
    /// Notes how many arguments each function is called with, which the file does not store. Tells
    /// whether it has code that the targets spell differently.
    pub fn survey_file(&mut self) -> bool {
        let code = &self.cob.code;
        for call in
            code.windows(3).filter(|words| is_any(words[0], [Op::CallScript, Op::StartScript]))
        {
            if let Some(most) = self.arguments.get_mut(call[1] as usize) {
                *most = call[2].max(*most);
            }
        }
        has_any(code, [Op::Remainder, Op::KingdomsRemainder, Op::PlaySound])
    }

    pub fn print_region(&mut self, region: &Region, printer: &mut SourcePrinter<'a>) -> Needs {
        let survey = self.survey(region.code.clone());
        let Some(script) = region.script else {
            let mut locals = Locals::default();
            self.find_steps(region.code.clone(), &mut locals);
            let (body, needs) = self.nest(region.code.clone(), 0, &locals);
            self.print_never_run(&body, printer);
            return needs;
        };
        let call_in = call_ins::find(&self.cob.scripts[script].name, self.target);
        let known = call_in.iter().flat_map(|it| it.parameters).take(survey.leading_slots as usize);
        let known =
            known.map(|&text| (!self.naming.is_piece(text.as_bytes())).then_some(text)).collect();
        let mut locals = Locals { names: Vec::new(), known, call_in };
        self.find_steps(region.code.clone(), &mut locals);

        let passed = call_in
            .map_or(survey.inputs, |it| it.parameters.len() as u32)
            .max(self.arguments[script]);
        let is_parameter = |step: &&Step| {
            matches!(step.kind, StepKind::Var(_))
                && !self.scratch.is_target[(step.address - region.code.start) as usize]
        };
        let count =
            self.scratch.steps.iter().take(passed as usize).take_while(is_parameter).count();
        let (mut body, needs) = self.nest(region.code.clone(), count, &locals);
        let outside = split_off_unreached(&mut body);
        let shows_return = survey.inner_returns > 0 || call_in.is_some_and(|it| it.has_result);
        let ends_in_return = !outside.is_empty() || self.ends_in_return(region.code.clone());
        self.mark_end(&mut body, ends_in_return, shows_return);

        printer.next_function = self.naming.functions.get(script + 1).map(|next| next.name.text);
        printer.function(&Function {
            declared: self.naming.functions[script],
            parameters: self.arena.alloc_slice_copy(&locals.names[..count]),
            body: self.arena.alloc_slice_copy(&body),
            end: Place::default(),
        });
        if !outside.is_empty() {
            printer.out.end_line();
            self.print_never_run(&outside, printer);
        }
        needs
    }

    fn print_never_run(&self, body: &[Stmt<'a>], printer: &mut SourcePrinter<'a>) {
        printer.out.put("never-run");
        printer.block(self.arena.alloc_slice_copy(body));
    }

    /// Also fills `scratch.is_target`.
    fn survey(&mut self, code: Range<u32>) -> Survey {
        self.scratch.is_target.clear();
        self.scratch.is_target.resize(code.len() + 1, false);
        let (mut survey, mut written) = (Survey::default(), 0_u64);
        let words = &self.cob.code[code.start as usize..code.end as usize];
        survey.leading_slots =
            words.iter().take_while(|&&word| word == Op::StackAlloc.word()).count() as u32;
        // A constant that looks like an opcode has an opcode after it, which is no slot or address.
        let notable = [Op::PopLocal, Op::PushLocal, Op::Return, Op::Jump, Op::JumpIfFalse];
        for pair in words.windows(2).filter(|pair| is_any(pair[0], notable)) {
            match (Op::decode(pair[0]), pair[1]) {
                (Some(Op::Return), _) => survey.inner_returns += 1,
                (Some(Op::PopLocal), slot @ 0..64) => written |= 1 << slot,
                (Some(Op::PushLocal), slot @ 0..64) if written >> slot & 1 == 0 => {
                    survey.inputs = survey.inputs.max(slot + 1);
                }
                (Some(Op::Jump | Op::JumpIfFalse), to) => {
                    if let Some(is_target) =
                        self.scratch.is_target.get_mut(to.wrapping_sub(code.start) as usize)
                    {
                        *is_target = true;
                    }
                }
                _ => {}
            }
        }
        survey
    }

    fn ends_in_return(&self, code: Range<u32>) -> bool {
        !code.is_empty() && self.cob.code[code.end as usize - 1] == Op::Return.word()
    }

    /// Drops a last return that the compiler would add anyway, or says that there is none.
    fn mark_end(&self, body: &mut Vec<Stmt<'a>>, ends_in_return: bool, shows_return: bool) {
        if !ends_in_return || can_complete(body) {
            return body.push(Stmt { kind: StmtKind::RunsOn, place: Place::default() });
        }
        let is_kingdoms = self.cob.version == KINGDOMS_VERSION;
        let is_implied = match body.last().map(|last| last.kind) {
            Some(StmtKind::Return(None)) => is_kingdoms,
            Some(StmtKind::Return(Some(Expr { kind: ExprKind::Integer(0), .. }))) => {
                !is_kingdoms && !shows_return
            }
            _ => false,
        };
        if is_implied && can_complete(&body[..body.len() - 1]) {
            body.pop();
        }
    }
}

/// Takes off the assignments to statics after a function's last return. Scriptor puts them there
/// when they stand between functions.
fn split_off_unreached<'a>(body: &mut Vec<Stmt<'a>>) -> Vec<Stmt<'a>> {
    let is_static_setting = |statement: &&Stmt| match statement.kind {
        StmtKind::Assign(name, value) => {
            name.text.starts_with(STATIC_PREFIX.as_bytes())
                && matches!(value.kind, ExprKind::Integer(_))
        }
        _ => false,
    };
    let start = body.len() - body.iter().rev().take_while(is_static_setting).count();
    let follows_return =
        matches!(body[..start].last(), Some(Stmt { kind: StmtKind::Return(_), .. }));
    if follows_return { body.split_off(start) } else { Vec::new() }
}
