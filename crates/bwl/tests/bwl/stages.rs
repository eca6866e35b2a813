//! The stages that a student is shown.

use opsmith_base::SourceFile;
use opsmith_bwl::isa::Opcode;
use opsmith_bwl::vocabulary::{Builtin, GRAMMAR, Keyword, Reserved};
use opsmith_bwl::{Locale, asm, inspect};

use crate::{REFERENCE, analysis, build};

fn tree(source: &str, locale: Locale) -> String {
    inspect::tree(&SourceFile::new("", source), &analysis(source).tree, locale)
}

#[test]
fn the_reference_program_gives_its_listing_and_its_tree() {
    let listing = asm::listing(&build(REFERENCE, false));
    assert_eq!(listing, include_str!("../fixtures/reference.listing"));
    let english = include_str!("../fixtures/reference.tree");
    assert_eq!(tree(REFERENCE, Locale::English), english);
    let spanish = english.replace("Program", "Programa").replace("BLOCK", "BLOQUE");
    assert_eq!(tree(REFERENCE, Locale::Spanish), spanish.replace("BINARY", "BINARIO"));
}

#[test]
fn each_instruction_has_its_line_and_its_text() {
    let compiled = analysis(REFERENCE).compiled.unwrap();
    let lines: Vec<_> = compiled.program.code.iter().map(|one| one.line).collect();
    assert_eq!(lines, [2, 2, 3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 5]);
    let texts = [0, 1, 3, 7, 10, 12].map(|address| &REFERENCE[compiled.spans[address].range()]);
    assert_eq!(texts, ["40", "SET limit 40", "REPEAT 2", "}", "health > limit", "enemy_ahead()"]);
}

#[test]
fn operators_nest_by_level_and_then_to_the_left() {
    let expected = "Program
  WAIT
    BINARY -
      BINARY -
        NUM 1
        BINARY *
          UNARY -
            NUM 2
          NUM 3
      NUM 4
";
    assert_eq!(tree("WAIT 1 - -2 * 3 - 4", Locale::English), expected);
}

#[test]
fn tokens_and_symbols_have_their_places() {
    let source = "SET a 1.5 // año\nIF a >= health { SET a min(a, 2) }";
    let (file, stages) = (SourceFile::new("", source), analysis(source));
    let tokens = inspect::tokens(&file, &stages.tokens, Locale::English);
    insta::assert_snapshot!(tokens + &inspect::symbols(&file, &stages.symbols, Locale::English));
}

#[test]
fn every_line_end_gives_the_same_program() {
    let commented = REFERENCE.replace("START", "START // go");
    for line_end in ["\r\n", "\r"] {
        assert_eq!(build(&commented.replace('\n', line_end), false), build(REFERENCE, false));
    }
}

#[test]
fn the_grammar_has_every_keyword() {
    for keyword in Keyword::ALL {
        assert!(GRAMMAR.contains(&format!("\"{}\"", keyword.name())), "{keyword:?}");
    }
}

#[test]
fn the_manual_agrees_with_the_tables() {
    let page = |name| {
        std::fs::read_to_string(format!("{}/../../docs/{name}", env!("CARGO_MANIFEST_DIR")))
            .unwrap()
    };
    let manual = (page("bwl.md") + &page("bwl-machine.md")).replace("\\|", "|");
    let words =
        Reserved::ALL.iter().map(|it| it.info()).chain(Builtin::ALL.iter().map(|it| it.info()));
    let opcodes = Opcode::ALL.iter().map(|opcode| opcode.info().description);
    let descriptions = words.map(|word| word.description).chain(opcodes).map(|text| text.english);
    for text in descriptions.chain([GRAMMAR]) {
        assert!(manual.contains(text), "{text}");
    }
}
