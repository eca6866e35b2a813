//! All that the rules know of one unit's script.

use std::borrow::Cow;

use bstr::{BStr, ByteSlice};
use bumpalo::Bump;

use super::Model;
use super::code::{Function, Statement, Variable};
use super::source::Spelling;
use crate::Target;
use crate::call_ins::{self, CallIn};
use crate::decompile::{LOCAL_PREFIX, STATIC_PREFIX};
use crate::format::Cob;
use crate::isa::{Op, Operand};
use crate::text::MAX_REPEATED_NAME;

/// A script, ready for the rules.
pub struct Unit<'a> {
    pub cob: &'a Cob<'a>,
    pub target: Target,
    pub models: &'a [Model<'a>],
    /// What only the source shows, if there is one.
    pub source: Option<&'a Spelling<'a>>,
    /// Whether all code can be trusted, so that what it lacks is truly missing.
    pub is_whole: bool,
    /// `None` for a function that is broken.
    by_script: Vec<Option<Function<'a>>>,
    entrances: Vec<Entrance>,
}

/// How runs get into a function.
#[derive(Clone, Copy, Default)]
pub struct Entrance {
    /// What it is to an engine.
    pub call_in: Option<CallIn>,
    /// The most arguments that an engine or the script gives it; `None` if neither calls it.
    pub arguments: Option<usize>,
}

impl<'a> Unit<'a> {
    pub fn new(
        cob: &'a Cob<'a>,
        target: Target,
        models: &'a [Model<'a>],
        source: Option<&'a Spelling<'a>>,
        arena: &'a Bump,
    ) -> Self {
        let read = |script, code| {
            let is_sound = source.is_none_or(|source| source.is_sound(script));
            is_sound.then(|| Function::read(cob, script, code, arena))?
        };
        let regions = cob.regions().into_iter();
        let by_script: Vec<_> = regions.filter_map(|it| Some(read(it.script?, it.code))).collect();
        let is_whole =
            by_script.iter().all(Option::is_some) && source.is_none_or(Spelling::is_whole);
        let entrances = entrances(cob, target, &by_script);
        Self { cob, target, models, source, is_whole, by_script, entrances }
    }

    /// The functions that are not broken.
    pub fn functions(&self) -> impl Iterator<Item = &Function<'a>> {
        self.by_script.iter().flatten()
    }

    /// The function of this script that a statement calls or starts.
    pub fn callee(&self, statement: &Statement) -> Option<&Function<'a>> {
        let callee = self.by_script.get(statement.operand(Operand::Script)? as usize)?.as_ref()?;
        let is_for_lua = self.target == Target::Recoil
            && statement.op != Op::StartScript
            && self.is_lua_stub(callee);
        (!is_for_lua).then_some(callee)
    }

    pub fn entrance(&self, function: &Function) -> Entrance {
        self.entrances[function.script]
    }

    /// Whether the function only lends its name to one of Lua's.
    pub fn is_lua_stub(&self, function: &Function) -> bool {
        self.name(function).starts_with(b"lua_")
    }

    /// Whether two statements have the same code, but for where they jump to.
    pub fn is_same_code(&self, first: &Statement, second: &Statement) -> bool {
        let words = |it: &Statement| &self.cob.code[it.start as usize..=it.address as usize];
        (first.target.is_some() || first.operands == second.operands)
            && words(first) == words(second)
    }

    pub fn name(&self, function: &Function) -> &'a BStr {
        shown(&self.cob.scripts[function.script].name)
    }

    pub fn piece_name(&self, piece: u32) -> &'a BStr {
        shown(self.cob.pieces.get(piece as usize).map_or(b"?", |name| name))
    }

    /// A variable's name in the source, or else the decompiler's.
    pub fn variable_name(&self, variable: Variable) -> Cow<'a, str> {
        match (self.source.and_then(|source| source.name(variable)), variable) {
            (Some(name), _) => shown(name.text).to_str_lossy(),
            (None, Variable::Static(index)) => format!("{STATIC_PREFIX}{index}").into(),
            (None, Variable::Local { script, slot }) => {
                let call_in = self.entrances[script as usize].call_in;
                let parameter = call_in.and_then(|it| it.parameters.get(slot as usize));
                parameter.map_or_else(|| format!("{LOCAL_PREFIX}{slot}").into(), |&it| it.into())
            }
        }
    }
}

/// As much of a name as a finding repeats.
pub fn shown(name: &[u8]) -> &BStr {
    name[..name.len().min(MAX_REPEATED_NAME)].as_bstr()
}

fn entrances(cob: &Cob, target: Target, functions: &[Option<Function>]) -> Vec<Entrance> {
    // Scripts move between TA and Recoil, whose call-ins have all of TA's parameters and some more.
    let engine = if target == Target::Ta { Target::Recoil } else { target };
    let from_engine = |name: &[u8]| {
        let call_in = call_ins::find(name, engine);
        Entrance { call_in, arguments: call_in.map(|call_in| call_in.parameters.len()) }
    };
    let mut entrances: Vec<_> = cob.scripts.iter().map(|it| from_engine(&it.name)).collect();
    for statement in functions.iter().flatten().flat_map(|function| &function.statements) {
        let callee = statement.operand(Operand::Script);
        if let Some(entrance) = callee.and_then(|script| entrances.get_mut(script as usize)) {
            entrance.arguments = entrance.arguments.max(Some(statement.values.len()));
        }
    }
    entrances
}
