//! Which names become paths.

use std::io::Cursor;

use opsmith_assets::archive::{Format, NameFault, safe_parts, write};
use zip::write::SimpleFileOptions;

use crate::{files, open};

#[test]
fn names_that_could_leave_a_folder_have_no_path() {
    for name in ["../a", "a/../../b", r"a\..\..\b", "/etc/a", r"\a", r"\\host\share\a"] {
        assert_eq!(safe_parts(name), Err(NameFault::Escapes), "{name}");
    }
    let on_windows =
        ["C:/a", "c:a", "a:stream", "NUL", "a/con.txt", "Com1 .x", "lpt²", ".. /a", "a.", "a\0"];
    for name in on_windows {
        assert_eq!(safe_parts(name), Err(NameFault::NotPortable), "{name}");
    }
    for name in ["", "./", &"a/".repeat(66)] {
        assert_eq!(safe_parts(name), Err(NameFault::Depth), "{name}");
    }
    assert_eq!(safe_parts(r"./console\\com10/..a").unwrap(), ["console", "com10", "..a"]);
}

#[test]
fn folders_merge_in_any_letter_case_and_files_clash() {
    let (mut writer, options) =
        (zip::ZipWriter::new(Cursor::new(Vec::new())), SimpleFileOptions::DEFAULT);
    for name in ["Scripts/a", r"scripts\b", "SCRIPTS/A", "scripts/a/c", "scripts"] {
        writer.start_file(name, options).unwrap();
    }
    writer.add_symlink("link", "/etc", options).unwrap();
    let archive = open(writer.finish().unwrap().into_inner()).unwrap();
    let paths: Vec<_> = archive.entries().iter().map(|entry| entry.path.as_deref()).collect();
    let (clash, link) = (Err(&NameFault::Clash), Err(&NameFault::Link));
    assert_eq!(paths, [Ok("Scripts/a"), Ok("Scripts/b"), clash, clash, clash, link]);
}

#[test]
fn nothing_is_written_that_would_not_read_back() {
    let refusal =
        |format, names: &[(&str, &[u8])]| write(format, files(names)).unwrap_err().to_string();
    assert!(refusal(Format::Zip, &[("a", b""), ("A", b"")]).contains("letter case"));
    assert!(refusal(Format::Zip, &[("../a", b"")]).contains("outside"));
    assert!(refusal(Format::Hpi1, &[("танк", b"")]).contains("Windows-1252"));
}
