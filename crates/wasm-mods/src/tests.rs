//! What an open mod does with edits. The page's own tests are in `web/tests`.

use std::collections::BTreeMap;
use std::path::Path;

use opsmith::assets::archive::{self, Format};

use crate::OpenMod;

const UNIT: &str = "#include \"a.h\"\nCreate() { move base to y-axis [1] now; }\n";

fn mod_of(files: &[(&str, &[u8])]) -> OpenMod {
    let files = files.iter().map(|&(path, bytes)| (path.into(), bytes.to_vec()));
    OpenMod::over(files.collect::<BTreeMap<_, _>>())
}

fn built(opened: &mut OpenMod, path: &str) -> Vec<u8> {
    if opened.document(path).is_err() {
        opened.open_document(path).into_result().unwrap();
    }
    opened.build(path).into_result().unwrap().remove(0).bytes
}

fn binary_for(settings: &str) -> Vec<u8> {
    let files: [(_, &[u8]); 3] = [
        ("a.bos", UNIT.as_bytes()),
        ("a.h", b"piece base;"),
        ("opsmith.toml", settings.as_bytes()),
    ];
    built(&mut mod_of(&files), "a.bos")
}

#[test]
fn an_unsaved_header_counts_until_it_is_closed() {
    let mut opened = mod_of(&[("a.bos", UNIT.as_bytes()), ("A.H", b"piece base;")]);
    let before = built(&mut opened, "a.bos");
    opened.open_document("A.H").into_result().unwrap();
    assert_eq!(built(&mut opened, "a.bos"), before);
    opened.edit("A.H", "piece other, base;".to_owned());
    assert_ne!(built(&mut opened, "a.bos"), before);
    opened.close("A.H");
    assert_eq!(built(&mut opened, "a.bos"), before);
}

#[test]
fn decompiled_text_neither_hides_nor_replaces_a_source() {
    let binary = binary_for("");
    let mut opened = mod_of(&[("a.cob", &binary), ("A.BOS", b"mine"), ("a.decompiled.bos", b"")]);
    assert_eq!(built(&mut opened, "a.cob"), binary);
    assert_eq!(opened.project().find_file(Path::new("a.bos")).unwrap(), Path::new("A.BOS"));
    assert_eq!(opened.source_file("a.cob").unwrap().path, "a.decompiled2.bos");
}

#[test]
fn a_build_does_not_silently_change_the_scale_of_a_binary() {
    let binary = binary_for("linear = 65536");
    let mut opened =
        mod_of(&[("a.bos", UNIT.as_bytes()), ("a.h", b"piece base;"), ("A.COB", &binary)]);
    opened.open_document("a.bos").into_result().unwrap();
    assert_eq!(opened.build("a.bos").into_result().unwrap_err()[0].code, "settings-differ");
}

#[test]
fn a_damaged_archive_is_named_and_the_others_open() {
    let inner = archive::write(Format::Hpi1, vec![("x/a.bos".into(), Vec::new())]).unwrap();
    let outer = archive::write(Format::Zip, vec![("in.ufo".into(), inner)]).unwrap();
    let opened = mod_of(&[("out.zip", &outer), ("bad.hpi", b"HAPI")]);
    assert_eq!(opened.paths(), ["out.zip/in.ufo/x/a.bos"]);
    assert!(matches!(&opened.archive_problems()[..], [problem] if problem.contains("bad.hpi")));
}

#[test]
fn packing_again_keeps_the_format_and_the_hidden_files() {
    let pack = |script: &[u8]| {
        let files = vec![(".notes".into(), b"kept".to_vec()), ("a.bos".into(), script.to_vec())];
        archive::write(Format::Hpi2, files).unwrap()
    };
    let mut opened = mod_of(&[("kingdoms.hpi", &pack(b"old"))]);
    opened.note_saved("kingdoms.hpi/a.bos", b"new".to_vec());
    assert_eq!(opened.repack("kingdoms.hpi", Vec::new()).unwrap(), pack(b"new"));
}
