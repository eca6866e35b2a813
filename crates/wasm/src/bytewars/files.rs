//! Opens any of BWL's files as source, which is what the workbench edits and runs.

use opsmith_base::{Diagnostic, Outcome, SourceFile};
use opsmith_bwl::decompile::decompile;
use opsmith_bwl::limits::MAX_SOURCE_BYTES;
use opsmith_bwl::{Options, asm, compile, format};
use opsmith_bytewars::replay::{self, Opponent, Player, Replay};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::text::decode_source;

/// A program, and what came with it of the match to play.
#[derive(Default, Serialize, Tsify)]
pub struct Opened {
    source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    optimize: Option<bool>,
    /// 0 for a duel.
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rival: Option<String>,
    warnings: Vec<String>,
}

/// The size of the largest file worth reading.
#[wasm_bindgen(js_name = maxFileBytes)]
pub fn max_file_bytes() -> usize {
    opsmith_base::limits::MAX_FILE_BYTES
}

/// Opens source, bytecode, a listing or a replay, as its name says. Throws its errors.
#[wasm_bindgen(js_name = openFile)]
pub fn open_file(name: &str, bytes: &[u8]) -> Result<Ts<Opened>, JsError> {
    let Outcome { value, diagnostics } = open(name, bytes);
    let describe = |diagnostic: &Diagnostic| match diagnostic.labels.is_empty() {
        true => format!("{name}: {}", diagnostic.message),
        false => diagnostic.to_string(),
    };
    let messages: Vec<_> = diagnostics.iter().take(3).map(describe).collect();
    let opened = value.ok_or_else(|| JsError::new(&messages.join("\n")))?;
    Ok(Opened { warnings: messages, ..opened }.into_ts()?)
}

fn open(name: &str, bytes: &[u8]) -> Outcome<Opened> {
    let exactly = |source| Opened { source, optimize: Some(false), ..Opened::default() };
    let text = || SourceFile::from_saved(name, bytes);
    match name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
        "bwc" => Outcome::from(format::read(bytes)).and_then(|code| decompile(&code)).map(exactly),
        "bwa" => asm::assemble(&text()).and_then(|code| decompile(&code)).map(exactly),
        replay::EXTENSION => Replay::read(&text()).and_then(|replay| open_replay(&replay)),
        _ => open_source(bytes),
    }
}

fn open_source(bytes: &[u8]) -> Outcome<Opened> {
    let source = decode_source(bytes);
    let cause = match source.len() {
        _ if source.contains('\0') => "this is not a text file".to_owned(),
        0..=MAX_SOURCE_BYTES => return Outcome::ok(Opened { source, ..Opened::default() }),
        _ => format!("a source may have at most {MAX_SOURCE_BYTES} bytes"),
    };
    Outcome::error(Diagnostic::error("not-source", cause))
}

fn open_replay(Replay { player, opponent, seed }: &Replay) -> Outcome<Opened> {
    let (level, rival) = match opponent {
        Opponent::Level(level) => (level.number, Outcome::ok(None)),
        Opponent::Rival(rival) => (0, source_of(rival, &[false]).map(|(source, _)| Some(source))),
    };
    source_of(player, &[false, true]).and_then(|(source, optimize)| {
        rival.map(|rival| Opened {
            source,
            optimize: Some(optimize),
            level: Some(level),
            seed: Some(seed.to_string()),
            rival,
            warnings: Vec::new(),
        })
    })
}

/// Source that compiles to the code which the replay ran, and whether it needs the optimiser. The
/// saved text counts only if it still gives that code.
fn source_of(player: &Player, optimize_choices: &[bool]) -> Outcome<(String, bool)> {
    let saved = player.source.as_ref().and_then(|source| {
        let source = decode_source(source.as_bytes());
        let file = SourceFile::new("", source.as_str());
        let gives_code = |&&optimize: &&bool| {
            compile(&file, Options { optimize }).value.as_ref() == Some(&*player.program)
        };
        Some((source, *optimize_choices.iter().find(gives_code)?))
    });
    saved.map_or_else(|| decompile(&player.program).map(|source| (source, false)), Outcome::ok)
}
