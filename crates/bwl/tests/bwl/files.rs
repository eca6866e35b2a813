//! Bytecode files, listings and decompiled source.

use opsmith_bwl::decompile::decompile;
use opsmith_bwl::isa::Opcode;
use opsmith_bwl::vocabulary::{Builtin, Reserved};
use opsmith_bwl::{asm, format};

use crate::{REFERENCE, assembled, build};

const SAVED: &[u8] = include_bytes!("../fixtures/version-1.bwc");

#[test]
fn files_of_version_1_still_open() {
    let program = build(REFERENCE, false);
    assert_eq!(format::read(SAVED).unwrap(), program);
    assert_eq!(assembled(include_str!("../fixtures/version-1.bwa")), program);
}

#[test]
fn the_numbers_that_files_hold_never_change() {
    fn numbered(names: impl Iterator<Item = &'static str>) -> String {
        names.enumerate().map(|(number, name)| format!("{number} {name}\n")).collect()
    }
    let opcodes = numbered(Opcode::ALL.iter().map(|opcode| opcode.name()));
    let reserved = numbered(Reserved::ALL.iter().map(|variable| variable.name()));
    let builtins = numbered(Builtin::ALL.iter().map(|builtin| builtin.name()));
    insta::assert_snapshot!([opcodes, reserved, builtins].join("\n"));
}

#[test]
fn a_damaged_file_names_the_field() {
    let damaged = |offset: usize, byte| {
        let mut file = SAVED.to_vec();
        file[offset] = byte;
        format::read(&file).unwrap_err().field
    };
    assert_eq!(damaged(0, b'X'), "signature");
    assert_eq!(damaged(4, 2), "version");
    assert_eq!(damaged(11, 0x7F), "variable count");
    assert_eq!(damaged(13, b' '), "variable name");
    assert_eq!(damaged(18, 0), "instruction count");
    assert_eq!(damaged(18, 18), "end of file");
    assert!((0..SAVED.len()).all(|length| format::read(&SAVED[..length]).is_err()));
}

#[test]
fn tidy_source_comes_back_as_it_was() {
    let source = "SET aim 0

WHILE TRUE {
  SET aim (enemy_dx() - 2) * -clamp(aim, 1, 2.5)
  IF aim < -3 && !(health > 9 || bullet_near()) {
    MOVE LEFT
  } ELSE IF aim > 3 {
    REPEAT 2 { MOVE RIGHT }
  } ELSE {
    IF enemy_ahead() { SHOOT }
    SHIELD
  }
  WAIT 1 - (2 - 3)
}
";
    assert_eq!(decompile(&build(source, false)).value.unwrap(), source);
}

#[test]
fn the_bare_listing_assembles_and_decompiles() {
    let listing = include_str!("../fixtures/reference.listing");
    let program = assembled(listing);
    assert_eq!(asm::listing(&program), listing);
    insta::assert_snapshot!(decompile(&program).value.unwrap());
}

#[test]
fn addresses_are_labels_so_a_line_can_be_added() {
    let program = assembled("0000 JMP 0001\n     SHIELD // new\n0001 halt");
    assert_eq!(program.code[0].target(), Some(2));
}

#[test]
fn code_with_no_source_form_is_refused() {
    let outcome = decompile(&assembled("SHOOT\nPUSH 1\nPUSH 2\nWAIT\nHALT"));
    assert_eq!(outcome.diagnostics[0].message, "no BWL source gives the instruction at 0003");
}
