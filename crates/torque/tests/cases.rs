//! The scripts in `cases/`, each beside the file that the engine's compiler makes of it.

use std::path::{Path, PathBuf};

use opsmith_base::SourceFile;
use opsmith_torque::compile::{Options, compile};
use opsmith_torque::isa::Opcode;
use opsmith_torque::{Dso, Target, asm, decompile};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")
}

/// Each case's name, source and compiled bytes.
fn cases() -> Vec<(String, Vec<u8>, Vec<u8>)> {
    let names = std::fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().file_name());
    let names = names.map(|name| name.into_string().unwrap()).filter(|name| name.ends_with(".cs"));
    let read = |name: &str| std::fs::read(folder().join(name)).unwrap();
    let cases: Vec<_> =
        names.map(|name| (name.clone(), read(&name), read(&format!("{name}.dso")))).collect();
    assert!(cases.len() >= 39);
    cases
}

#[test]
fn each_source_gives_the_engines_bytes() {
    for (name, source, expected) in cases() {
        let dso =
            compile(&SourceFile::new(&name, source), &Options::default()).into_result().unwrap();
        assert!(dso.to_bytes() == expected, "{name}");
    }
}

#[test]
fn each_file_comes_back_through_source_and_through_a_listing() {
    for (name, _, bytes) in cases() {
        let source = SourceFile::new(&name, decompile::decompile(&bytes).into_result().unwrap());
        assert!(
            compile(&source, &Options::default()).into_result().unwrap().to_bytes() == bytes,
            "{name}"
        );
        let (dso, code) = Dso::read(&bytes).unwrap();
        let listing =
            SourceFile::new(&name, asm::disassemble(&dso, &code, asm::Style::default()).unwrap());
        let assembled = asm::assemble(&listing, Target::DEFAULT);
        assert!(assembled.diagnostics.is_empty(), "{name}: {}", assembled.diagnostics);
        assert!(assembled.value == Some(dso), "{name}");
    }
}

#[test]
fn the_assembler_adds_what_the_tables_lack() {
    let listing = "PUSH_FRAME\nLOADIMMED_STR \"hi\"\nPUSH\nCALLFUNC_RESOLVE echo, -, 0 ; prints\nSTR_TO_NONE\nRETURN\n.table global\n\"echo\"";
    let assembled =
        asm::assemble(&SourceFile::new("a.dsoa", listing), Target::DEFAULT).value.unwrap();
    assert_eq!(
        Some(assembled),
        compile(&SourceFile::new("a.cs", "echo(\"hi\");"), &Options::default()).value
    );
}

#[test]
fn the_manual_has_every_instruction_as_the_table_does() {
    let manual =
        std::fs::read_to_string(folder().join("../../../../docs/torque-format.md")).unwrap();
    for opcode in Opcode::ALL {
        let info = opcode.info();
        let operands: Vec<_> =
            info.operands.iter().map(|kind| format!("{kind:?}").to_lowercase()).collect();
        let row = format!(
            "| {} | `{}` | {} | {} |",
            opcode as u8,
            info.mnemonic,
            operands.join(", "),
            info.description
        );
        assert!(manual.contains(&row), "the manual lacks this row:\n{row}");
    }
}

#[test]
fn each_reject_is_refused() {
    for line in std::fs::read_to_string(folder().join("rejects.txt")).unwrap().lines() {
        assert!(
            compile(&SourceFile::new("reject.cs", line), &Options::default()).value.is_none(),
            "{line}"
        );
    }
}
