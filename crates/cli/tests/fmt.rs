//! `opsmith fmt`. Each `fmt/untidy.*` has its result in `fmt/tidy.*`, which `BLESS=1` renews.

mod support;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use opsmith::{Project, Settings, languages};
use support::{folder_with, json_of, opsmith};

const EXTENSIONS: [&str; 4] = ["bos", "cs", "bmcl", "bwl"];

fn sample(name: &str, extension: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fmt/{name}.{extension}"))
}

fn formatted(name: &str, text: &[u8]) -> Vec<u8> {
    let project = Project::new(BTreeMap::new(), Settings::default());
    let (language, _) = languages::of_path(Path::new(name)).unwrap();
    let outcome = language.format(&project.job(Path::new(name), text.to_vec()).unwrap());
    outcome
        .into_result()
        .unwrap_or_else(|errors| panic!("{errors}\n{}", String::from_utf8_lossy(text)))
}

/// What the command makes of a file with these bytes.
fn saved_after_fmt(name: &str, bytes: &[u8]) -> (i32, Vec<u8>) {
    let folder = folder_with(&[]);
    fs::write(folder.path().join(name), bytes).unwrap();
    (opsmith(&folder, &format!("fmt {name}")).0, fs::read(folder.path().join(name)).unwrap())
}

#[test]
fn untidy_sources_become_tidy_and_stay_so() {
    for extension in EXTENSIONS {
        let name = format!("a.{extension}");
        let result = formatted(&name, &fs::read(sample("untidy", extension)).unwrap());
        if std::env::var_os("BLESS").is_some() {
            fs::write(sample("tidy", extension), &result).unwrap();
        }
        assert_eq!(
            String::from_utf8_lossy(&result),
            fs::read_to_string(sample("tidy", extension)).unwrap()
        );
        assert_eq!(formatted(&name, &result), result);
    }
}

#[test]
fn a_file_keeps_the_form_that_it_was_saved_in() {
    let forms: [fn(&str) -> Vec<u8>; 7] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{FEFF}{text}").into(),
        |text| format!("{text}\x1A").into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.chars().map(|character| character as u8).collect(),
    ];
    for extension in EXTENSIONS {
        let comment = if extension == "bmcl" { "# café\n" } else { "// café\n" };
        let read = |name| {
            comment.to_owned() + fs::read_to_string(sample(name, extension)).unwrap().trim_start()
        };
        for form in forms {
            let name = format!("A.{}", extension.to_uppercase());
            assert_eq!(
                saved_after_fmt(&name, &form(&read("untidy"))),
                (0, form(&read("tidy"))),
                "{name}"
            );
        }
    }
}

#[test]
fn a_file_that_does_not_parse_is_left_as_it_is() {
    let broken: [(&str, &[u8]); 6] = [
        ("a.bos", b"A(){sleep  1"),
        ("a.bos", b"#include \"absent.h\"\nA(){sleep  1;}"),
        ("a.cs", b"function  f( {"),
        ("a.bmcl", b"monster  {"),
        ("a.bwl", b"IF  {"),
        ("a.bwl", b"\xFF\xFE \0/\0/\0\x00\xD8"),
    ];
    for (name, bytes) in broken {
        assert_eq!(saved_after_fmt(name, bytes), (1, bytes.to_vec()), "{name}");
    }
}

#[test]
fn a_header_is_formatted_though_it_does_not_compile_alone() {
    let folder = folder_with(&[("walk.h", "Walk(){hide leg;}")]);
    assert_eq!(opsmith(&folder, "fmt walk.h --lang bos").0, 0);
    assert_eq!(
        fs::read_to_string(folder.path().join("walk.h")).unwrap(),
        "Walk()\n{\n\thide leg;\n}\n"
    );
}

#[test]
fn check_names_the_untidy_files_and_writes_nothing() {
    let folder = folder_with(&[("a.bwl", "WAIT  1"), ("b.bwl", "WAIT 1\n")]);
    let (status, out, _) = opsmith(&folder, "fmt a.bwl b.bwl --check");
    assert_eq!((status, &*out), (1, "a.bwl\n"));
    assert_eq!(json_of(&folder, "fmt a.bwl")["changed"], true);
    assert_eq!(opsmith(&folder, "fmt . --check").0, 0);
}

#[test]
fn long_chains_do_not_nest() {
    let source = format!("function f(%a){{if(%a)return;{}}}", "else\nif(%a)return;".repeat(5000));
    assert!(formatted("a.cs", source.as_bytes()).len() < source.len() * 2);
}

#[test]
fn the_examples_are_formatted() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let (status, out, errors) =
        opsmith(&folder_with(&[]), &format!("fmt --check {}", examples.display()));
    assert_eq!((status, &*out), (0, ""), "{errors}");
}
