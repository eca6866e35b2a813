//! The core's tables, for completion, help and the level selector.

use opsmith_bwl::isa::Opcode;
use opsmith_bwl::limits::BUDGET;
use opsmith_bwl::vocabulary::{self, Builtin, GRAMMAR, Keyword, Reserved};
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
    let word = |info: &vocabulary::Word, r#type, (usage, snippet)| Word {
        name: info.name,
        r#type,
        usage,
        description: info.description.get(locale),
        snippet,
    };
    let plain = |info| word(info, "keyword", statement_forms(info));
    let keywords = Keyword::ALL.iter().map(|keyword| plain(keyword.info()));
    let reserved =
        Reserved::ALL.iter().map(|name| Word { r#type: "constant", ..plain(name.info()) });
    let builtins = Builtin::ALL.iter().map(|&call| word(call.info(), "function", call_forms(call)));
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
        words: keywords.chain(reserved).chain(builtins).collect(),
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

/// How a word is used, and the snippet that completes it.
fn statement_forms(word: &vocabulary::Word) -> (String, String) {
    let fields = word.parameters.iter().map(|&parameter| match parameter {
        "{ }" => " {\n\t${}\n}".to_owned(),
        _ => format!(" ${{{parameter}}}"),
    });
    (
        [&[word.name], word.parameters].concat().join(" "),
        word.name.to_owned() + &fields.collect::<String>(),
    )
}

fn call_forms(builtin: Builtin) -> (String, String) {
    let fields: Vec<_> =
        builtin.info().parameters.iter().map(|name| format!("${{{name}}}")).collect();
    (builtin.signature(), format!("{}({})", builtin.name(), fields.join(", ")))
}
