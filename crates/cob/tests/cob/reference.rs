//! The manual's page of opcodes and constants comes from the tables. `BLESS=1` rewrites it.

use opsmith_cob::constants::{self, Family};
use opsmith_cob::isa::{OPCODES, Op, Operand};

fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn page() -> String {
    let mut page = String::from(
        "# COB opcodes and constants\n\nThis page is generated from the tables in `crates/cob`. An engine *runs* an opcode, leaves it\n\
         *idle*, *misreads* it as another, or *lacks* it, which ends the thread; *unsure* means that nobody\nhas found out.\n\n\
         | word | mnemonic | inline | stack | ta | tak | recoil | effect |\n|---|---|---|---|---|---|---|---|\n",
    );
    for opcode in OPCODES {
        let pops = if opcode.operands.contains(&Operand::Count) {
            "count".into()
        } else {
            opcode.pops.to_string()
        };
        let ([ta, tak, recoil], inline) = (opcode.engines, joined(opcode.operands));
        let (word, name, pushes, effect) =
            (opcode.word, opcode.mnemonic, opcode.pushes, opcode.description);
        page += &format!(
            "| {word:08X} | `{name}` | {inline} | {pops} → {pushes} | {ta} | {tak} | {recoil} | {effect} |\n"
        );
    }
    for (family, title) in [
        (Family::Port, "Ports"),
        (Family::Explosion, "Flags of `explode`"),
        (Family::Effect, "Types of `emit-sfx`"),
    ] {
        page += &format!("\n## {title}\n\n| name | value | engines |\n|---|---|---|\n");
        for constant in constants::all().filter(|constant| constant.family == family) {
            page += &format!(
                "| `{}` | {} | {} |\n",
                constant.name,
                constant.value,
                joined(constant.targets)
            );
        }
    }
    page
}

#[test]
fn the_page_matches_the_tables() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/bos-opcodes.md");
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(path, page()).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), page());
}

#[test]
fn every_word_decodes_to_its_own_row() {
    assert!(OPCODES.iter().all(|opcode| Op::decode(opcode.word) == Some(opcode.op)));
    assert_eq!((Op::decode(0x1006_4001), Op::decode(0x0006_4000)), (Some(Op::Jump), None));
}
