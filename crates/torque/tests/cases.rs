//! The scripts in `cases/`, each beside the file that the engine's compiler makes of it.

use std::path::{Path, PathBuf};

use opsmith_base::SourceFile;
use opsmith_torque::compile::{Options, compile};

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
    assert!(cases.len() >= 38);
    cases
}

#[test]
fn each_source_gives_the_engines_bytes() {
    for (name, source, expected) in cases() {
        let dso =
            compile(&SourceFile::new(&name, source), &Options::default()).into_result().unwrap();
        assert_eq!(dso.to_bytes(), expected, "{name}");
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
