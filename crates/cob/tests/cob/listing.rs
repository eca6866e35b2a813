use opsmith_base::SourceFile;
use opsmith_cob::asm::{self, Style};
use opsmith_cob::{Cob, Options, Target};

use crate::support::*;

#[test]
fn the_stored_listing_reads_back_as_itself() {
    let stored = include_str!("stored/ta.coba");
    let file = assemble(stored);
    let listing =
        asm::disassemble(&Cob::read(&file).unwrap(), Target::Ta, Style::default()).unwrap();
    assert_eq!(String::from_utf8(listing).unwrap(), stored);
}

#[test]
fn one_function_is_listed_with_arrows() {
    let file = build("piece a; F() {} Loop() { while (1) if (2) hide a; }");
    let style = Style { arrows: true, function: Some("loop") };
    let listing = asm::disassemble(&Cob::read(&file).unwrap(), Target::Ta, style).unwrap();
    insta::assert_snapshot!(String::from_utf8(listing).unwrap());
}

#[test]
fn kbots_listings_assemble() {
    let listing = "; made by kbot\n.version 6\n.statics 1\n.sound_name \"a\\u00e9\\n\"\n.piece Leg 1-1\n\n.script Go\n╔═══╗\n\
        ║ ┌   0000: PUSH_CONSTANT   0x10  (0x10021001)\n║ ├→ 0008: JUMP_IF_FALSE  9  → 0x0024  (0x10066000)\n\
        0ADD  MOVE_NOW 0, 1\n0018  JUMP@0x10064001 9   ; -> 0x0024\n// note\n0024  BITWISE_NOT\n0028  UNKNOWN_0x10031000\nADD\n╚═══╝\n";
    let file = assemble(listing);
    let cob = Cob::read(&file).unwrap();
    assert_eq!((&*cob.pieces[0], &*cob.sounds[0]), (&b"Leg 1-1"[..], "a\u{e9}\n".as_bytes()));
    let code = [
        0x1002_1001,
        16,
        0x1006_6000,
        9,
        0x1000_B000,
        0,
        1,
        0x1006_4001,
        9,
        0x1003_A000,
        0x1003_1000,
        0x1003_1000,
    ];
    assert_eq!(cob.code, code);
}

#[test]
fn the_assembler_applies_the_compilers_checks() {
    for (lines, expected) in [
        ("PUSH_CONST 1\nRETURN", &[][..]),
        ("UNKNOWN_0x100FF000", &["ta-unknown-opcode"]),
        ("PUSH_IMM 1\nRETURN", &["ta-push-flags"]),
        ("PUSH_CONST 1\nGET", &["ta-get-arguments"]),
        ("STACK_ALLOC\nSLEEP", &["ta-stack-underflow"]),
        ("top:\nPUSH_CONST 1\nJUMP top", &["ta-stack-underflow"]),
        ("DISCARD_CALL 0, 5", &["ta-discard-call", "ta-stack-underflow"]),
        ("CALL_SCRIPT 1, 0", &["invalid-call"]),
        ("JUMP 1", &["invalid-jump"]),
        ("HIDE 0", &["invalid-operand"]),
        (".allow invalid-operand\nHIDE 0", &[]),
        ("HIDE nothing\nJUMP nowhere", &["unknown-name", "unknown-name"]),
        ("HIDE\nHYDE 0", &["syntax", "syntax"]),
    ] {
        let assembled = asm::assemble(
            &SourceFile::new("u.coba", format!(".script F\n{lines}")),
            &Options::default(),
        );
        let codes: Vec<_> = assembled.outcome.diagnostics.iter().map(|found| found.code).collect();
        assert_eq!(codes, expected, "{lines}");
    }
}
