use opsmith_cob::Cob;
use opsmith_cob::format::ExtraTable;

use crate::support::*;

fn sample() -> Vec<u8> {
    build(".version 6\npiece a; F() { play-sound(\"s\", 1); } G() { hide a; }")
}

fn patched(at: usize, value: u32) -> Vec<u8> {
    let mut file = sample();
    file[at..at + 4].copy_from_slice(&value.to_le_bytes());
    file
}

fn word(file: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(file[at..at + 4].try_into().unwrap())
}

#[test]
fn the_layout_is_that_of_the_reference() {
    let words = [4, 1, 1, 3, 2, 0, 56, 60, 64, 44, 68, 0x1002_1001, 0, 0x1006_5000, 0, 68, 70];
    let expected = [&words.map(u32::to_le_bytes).concat()[..], b"F\0a\0"].concat();
    assert_eq!(build("piece a; static-var x, y; F() {}"), expected);
}

#[test]
fn a_wrong_offset_or_count_names_its_field() {
    let tables = |at| word(&sample(), at) as usize;
    for (at, field) in [
        (0x04, "script count"),
        (0x08, "piece count"),
        (0x0C, "code length"),
        (0x10, "static count"),
        (0x18, "entry point offset"),
        (0x1C, "script name offset"),
        (0x20, "piece name offset"),
        (0x24, "code offset"),
        (0x2C, "sound name offset"),
        (0x30, "sound count"),
        (tables(0x18) + 4, "entry point of script 1"),
        (tables(0x20), "name offset of piece 0"),
    ] {
        let error = Cob::read(&patched(at, 0x7FFF_FFFF)).unwrap_err();
        assert_eq!((&*error.field, error.offset), (field, at));
    }
}

#[test]
fn text_is_called_text() {
    for text in [&b"piece base;\r\n"[..], b"\xFF\xFEp\0i\0"] {
        assert!(Cob::read(text).unwrap_err().cause.contains("is text, not COB"));
    }
}

#[test]
fn every_cut_file_is_refused() {
    let file = sample();
    assert!((0..file.len()).all(|length| Cob::read(&file[..length]).is_err()));
}

#[test]
fn variations_are_kept() {
    let scriptors = patched(0x28, word(&sample(), 0x2C) + 4);
    assert_eq!(Cob::read(&scriptors).unwrap().layout.extra_table, ExtraTable::AfterSounds);
    let padded = [sample(), vec![0; 3]].concat();
    let descending = patched(word(&sample(), 0x18) as usize, 9);
    let mut moved = patched(0x20, sample().len() as u32 + 2);
    moved.extend(b"??".iter().chain(&sample()[word(&sample(), 0x20) as usize..][..4]));
    for file in [scriptors, padded, descending, moved, patched(0, 7), patched(0x28, 0)] {
        round_trip(&file, None);
    }
}

#[test]
fn an_edit_that_outgrows_an_odd_layout_gets_the_usual_one() {
    let shared_name = patched(word(&sample(), 0x20) as usize, sample().len() as u32 - 2);
    let edited = build(decompiled(&shared_name).replace("hide s;", "hide s; show s;"));
    let cob = Cob::read(&edited).unwrap();
    assert!(cob.layout.offsets.is_empty() && summary(&edited).contains("HIDE:0 SHOW:0"));
}
