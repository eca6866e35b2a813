//! TorqueScript, in which all but locals belong to the whole mod.

mod hazards;
mod names;

use std::path::PathBuf;
use std::sync::{Arc, LazyLock, OnceLock};

use opsmith_base::SourceFile;
use opsmith_torque::Target;
use opsmith_torque::builtins::Signature;
use opsmith_torque::syntax::{self, Lexer, TokenKind};
use opsmith_torque::target::{Syntax, TARGETS};

use super::{Before, Language, Peers};
use crate::ide::index::{Index, Kind, Token, Word, vocabulary};
use crate::ide::rename::Renaming;
use crate::ide::text::{is_word_byte, run_start};
use crate::languages::torque::mods::Mod;
use crate::{Form, Job, Toolchain, languages};

const KEYWORDS: &str = include_str!("keywords.txt");

pub(super) struct Torque;

impl Language for Torque {
    fn toolchain(&self) -> &'static dyn Toolchain {
        &languages::torque::Torque
    }

    fn index(&self, job: &Job, source: &Arc<SourceFile>) -> Index {
        let target = target_of(job);
        names::read(source, target.syntax).finish(words(target))
    }

    fn tokens(&self, source: &Arc<SourceFile>) -> Vec<Token> {
        let token = |syntax::Token { kind, span, .. }| {
            let kind = match (kind, &source.text()[span.range()]) {
                (TokenKind::Word, word) if word.eq_ignore_ascii_case(b"Parent") => Kind::Keyword,
                (TokenKind::Word | TokenKind::Variable, _) => Kind::Name,
                (TokenKind::Integer | TokenKind::Float, _) => Kind::Number,
                (_, [b'"' | b'\'', ..]) => Kind::String,
                (_, [b'/', b'/' | b'*', ..]) => Kind::Comment,
                (_, [first, ..]) if first.is_ascii_alphabetic() => Kind::Keyword,
                _ => Kind::Operator,
            };
            Token { span, kind }
        };
        Lexer::new(source.text(), Syntax::Tribes).map(token).collect()
    }

    fn expected(&self, before: &Before) -> &'static [Kind] {
        use Kind::*;
        let is_parent =
            || before.backwards().nth(1).is_some_and(|it| it.eq_ignore_ascii_case(b"Parent"));
        match (before.typed, before.last()) {
            ([b'%', ..], _) => &[Local, Parameter],
            ([b'$', ..], _) => &[Global],
            (_, b".") if before.backwards().nth(1).is_some_and(|it| it[0].is_ascii_digit()) => &[],
            (_, b".") => &[Method, Field],
            (_, b"::") if is_parent() => &[Method, Function],
            (_, b"::") => &[Method],
            (_, b"new" | b"datablock") => &[Class],
            (_, b"function") => &[Object, Class, Function],
            (_, b"package") => &[Package],
            _ if is_at_slot(before) => &[Field, Keyword],
            _ => &[Keyword, Function, Object, Package],
        }
    }

    fn meaning(&self, index: &Index, kind: Kind, name: &str) -> Option<Word> {
        // A namespace may be that of a class.
        index.word(if kind == Kind::Object { Kind::Class } else { kind }, name).cloned()
    }

    /// A variable starts at its sigil, and may hold colons.
    fn word_start(&self, text: &[u8]) -> usize {
        match run_start(text, |byte| is_word_byte(byte) || byte == b':').checked_sub(1) {
            Some(sigil) if matches!(text[sigil], b'$' | b'%') => sigil,
            _ => run_start(text, is_word_byte),
        }
    }

    fn linked(&self, job: &Job, _from: &SourceFile, name: &[u8]) -> Option<PathBuf> {
        Some(mod_of(job).script_named(job, name).filter(|it| it.form == Form::Source)?.path.clone())
    }

    fn peers(&self, job: &Job) -> Peers {
        let home = mod_of(job);
        let sources = home.scripts().iter().filter(|script| script.form == Form::Source);
        Peers {
            scripts: sources.map(|it| it.path.clone()).collect(),
            is_complete: !home.is_one_folder(),
        }
    }

    fn shares_names(&self) -> bool {
        true
    }

    fn is_foreign(&self, source: &SourceFile) -> bool {
        languages::torque::is_csharp(source.text())
    }

    fn objection(&self, renaming: &Renaming) -> Option<String> {
        hazards::find(renaming)
    }
}

fn target_of(job: &Job) -> &'static Target {
    languages::torque::source_target(job).unwrap_or(Target::DEFAULT)
}

fn mod_of(job: &Job) -> Arc<Mod> {
    Mod::of(job, target_of(job))
}

/// Whether a statement starts here, directly inside the braces of an object.
fn is_at_slot(before: &Before) -> bool {
    let mut depth = 0;
    let mut outside = before.backwards().skip_while(|&text| {
        depth += i32::from(text == b"}") - i32::from(text == b"{");
        depth >= 0
    });
    let mut head = outside.by_ref().skip(1).take_while(|text| !b";{}".contains(&text[0]));
    matches!(before.last(), b"{" | b";") && head.any(|text| text == b"new" || text == b"datablock")
}

fn words(target: &'static Target) -> Arc<[Word]> {
    static WORDS: LazyLock<Vec<OnceLock<Arc<[Word]>>>> =
        LazyLock::new(|| vec![OnceLock::new(); TARGETS.len()]);
    let list = || {
        let builtins = opsmith_torque_vm::builtins_of(target);
        let function = |it: &Signature| match it.class {
            Some(_) => Word::new(it.name, Kind::Method, it.usage, "A method of the engine."),
            None => Word::new(it.name, Kind::Function, it.usage, "A function of the engine."),
        };
        let class = |name: &str| {
            let parent =
                builtins.parent_of(name.as_bytes()).map(|it| format!(", a kind of `{it}`"));
            Word::new(
                name,
                Kind::Class,
                name,
                &format!("A class of the engine{}.", parent.unwrap_or_default()),
            )
        };
        let of_engine = builtins.all().iter().map(function).chain(builtins.classes().map(class));
        vocabulary(Word::keywords(KEYWORDS).chain(of_engine))
    };
    let position = TARGETS.iter().position(|it| it.name == target.name).unwrap_or_default();
    Arc::clone(WORDS[position].get_or_init(list))
}
