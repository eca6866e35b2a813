//! The core's tables, for completion, help and the level selector.

use opsmith_bwl::isa::Opcode;
use opsmith_bwl::limits::BUDGET;
use opsmith_bwl::vocabulary::{self, GRAMMAR, Usage, WordKind};
use opsmith_bytewars::{LEVELS, rules};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

/// All that the page says about the language and the game.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Reference {
    words: Vec<Word>,
    opcodes: Vec<OpcodeHelp>,
    levels: Vec<LevelHelp>,
    grammar: &'static str,
    budget: u32,
    waves: usize,
    ticks_per_second: u32,
    field_size: f32,
    front_line: f32,
    max_health: u32,
    max_energy: f32,
}

#[derive(Serialize, Tsify)]
struct Word {
    name: &'static str,
    #[tsify(type = r#""keyword" | "constant" | "function""#)]
    r#type: &'static str,
    usage: String,
    description: &'static str,
    snippet: String,
}

#[derive(Serialize, Tsify)]
struct OpcodeHelp {
    name: &'static str,
    stack: &'static str,
    description: &'static str,
}

#[derive(Serialize, Tsify)]
struct LevelHelp {
    name: &'static str,
    description: &'static str,
}

/// The tables, in the page's language.
#[wasm_bindgen(js_name = describeLanguage)]
pub fn describe_language(language: &str) -> Result<Ts<Reference>, JsError> {
    const { assert!(rules::FIELD_WIDTH == rules::FIELD_HEIGHT, "the page draws a square field") };
    let locale = super::locale(language);
    let word = |Usage { word, kind, usage, snippet }| Word {
        name: word.name,
        r#type: match kind {
            WordKind::Keyword => "keyword",
            WordKind::Reserved => "constant",
            WordKind::Builtin => "function",
        },
        usage,
        description: word.description.get(locale),
        snippet,
    };
    let opcodes = Opcode::ALL.iter().map(|opcode| OpcodeHelp {
        name: opcode.name(),
        stack: opcode.info().stack,
        description: opcode.info().description.get(locale),
    });
    let levels = LEVELS.iter().map(|level| LevelHelp {
        name: level.name.get(locale),
        description: level.description.get(locale),
    });
    let reference = Reference {
        words: vocabulary::usages().map(word).collect(),
        opcodes: opcodes.collect(),
        levels: levels.collect(),
        grammar: GRAMMAR,
        budget: BUDGET,
        waves: rules::WAVES,
        ticks_per_second: rules::TICKS_PER_SECOND,
        field_size: rules::FIELD_WIDTH,
        front_line: rules::FRONT_LINE,
        max_health: rules::MAX_HEALTH,
        max_energy: rules::MAX_ENERGY,
    };
    Ok(reference.into_ts()?)
}
