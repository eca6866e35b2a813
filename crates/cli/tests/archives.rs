//! Archives as folders, and the verbs `extract` and `pack`.

mod support;

use std::fs;
use std::path::Path;
use std::sync::Arc;

use opsmith::assets::archive::{self, Format};
use opsmith::files::{Archives, Files, Memory};
use opsmith::{Project, Settings};
use support::{folder_with, json_of, opsmith};
use tempfile::TempDir;

const UNIT: &str = "#include \"PIECES.H\"\nCreate() { hide flare; }\n";

fn packed(format: Format, files: &[(&str, &[u8])]) -> Vec<u8> {
    let files = files.iter().map(|(name, content)| (name.to_string(), content.to_vec()));
    archive::write(format, files.collect()).unwrap()
}

fn put_archive(folder: &TempDir, path: &str, files: &[(&str, &str)]) {
    let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_bytes())).collect();
    let path = folder.path().join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, packed(Format::of_path(&path).unwrap(), &files)).unwrap();
}

/// Runs a command that must end with `status`, and gives all that it prints.
#[track_caller]
fn ends(folder: &TempDir, status: i32, arguments: &str) -> String {
    let (actual, output, errors) = opsmith(folder, arguments);
    assert_eq!(actual, status, "{arguments}: {errors}");
    output + &errors
}

fn text_of(folder: &TempDir, path: &str) -> String {
    fs::read_to_string(folder.path().join(path)).unwrap()
}

/// A built mod in `mod`, which is also packed as `name`.
fn built_mod(name: &str) -> TempDir {
    let folder =
        folder_with(&[("mod/Scripts/a.bos", UNIT), ("mod/Scripts/pieces.h", "piece flare;")]);
    ends(&folder, 0, "compile mod");
    ends(&folder, 0, &format!("pack mod -o {name}"));
    folder
}

#[test]
fn every_verb_takes_an_archive_as_a_folder() {
    for name in ["x.UFO", "x.kmp", "x.sdz"] {
        let folder = built_mod(name);
        for arguments in [
            "compile X -o built",
            "diff built X",
            "diff X",
            "diff X/scripts/A.BOS",
            "decompile X -o source",
            "disassemble X -o listed",
            "roundtrip X",
            "info X/scripts",
            "inspect X/scripts/../scripts/a.bos",
            "lint X",
            "run X --ticks 1",
            "init X -o source",
            "compile mod --like X",
        ] {
            ends(&folder, 0, &arguments.replace('X', name));
        }
        assert!(text_of(&folder, "source/Scripts/a.bos").contains("hide flare;"));
        ends(&folder, 0, "pack listed -o listed.zip");
        ends(&folder, 0, "assemble listed.zip -o assembled");
        ends(&folder, 0, "diff assembled mod");
    }
}

#[test]
fn an_archive_brings_its_settings_and_scenarios() {
    let folder = folder_with(&[]);
    let scenario =
        "script = 'scripts/a.cs'\n[[test]]\nname = 'loads'\nsteps = [{ call = 'getSimTime()' }]\n";
    put_archive(&folder, "x.vl2", &[("scripts/a.cs", "echo(1);"), ("a.test.toml", scenario)]);
    assert!(ends(&folder, 0, "test x.vl2").contains("tests passed: 1"));
    let files =
        [("modinfo.lua", ""), ("opsmith.toml", "include = ['inc']"), ("scripts/a.bos", UNIT)];
    put_archive(&folder, "x.sdz", &[&files[..], &[("inc/pieces.h", "piece flare;")]].concat());
    assert_eq!(json_of(&folder, "compile x.sdz -o out")["target"], "recoil");
}

#[test]
fn no_output_goes_into_an_archive() {
    let folder = built_mod("x.ufo");
    let before = fs::read(folder.path().join("x.ufo")).unwrap();
    for arguments in [
        "compile x.ufo",
        "compile x.ufo/scripts/a.bos",
        "compile mod/Scripts/a.bos -o x.ufo",
        "compile mod -o x.ufo/scripts",
        "compile mod -o new.ufo",
        "decompile x.ufo -o x.ufo --force",
        "init x.ufo --force",
        "extract x.ufo -o x.ufo --force",
    ] {
        assert!(ends(&folder, 2, arguments).contains("with -o"), "{arguments}");
    }
    assert!(ends(&folder, 1, "decompile . -o . --force").contains("into the archive"));
    assert!(ends(&folder, 1, "fmt x.ufo").contains("into the archive"));
    assert_eq!(fs::read(folder.path().join("x.ufo")).unwrap(), before);
}

#[test]
fn archives_beside_loose_scripts_give_only_their_compiled_files() {
    let folder = built_mod("mod/release.ufo");
    fs::write(folder.path().join("mod/backup.zip"), "not even a zip").unwrap();
    assert!(ends(&folder, 0, "compile mod").starts_with("1 of 1 "));
    assert!(ends(&folder, 0, "roundtrip mod").starts_with("2 of 2 "));
    assert!(ends(&folder, 0, "roundtrip mod --no-archives").starts_with("1 of 1 "));

    fs::remove_dir_all(folder.path().join("mod/Scripts")).unwrap();
    assert!(ends(&folder, 1, "compile mod -o out").contains("backup.zip: it is not an HPI, zip"));
    assert!(folder.path().join("out/release.ufo/Scripts/a.cob").is_file());
}

#[test]
fn includes_come_from_beneath_in_the_order_of_the_game() {
    let folder = folder_with(&[
        ("mod/a.bos", "#include \"which.h\""),
        ("mod/opsmith.toml", "beneath = ['../game']"),
        ("game/scripts/which.h", "piece loose;"),
    ]);
    let archives = ["z.GP3", "y.ccx", "b.ufo", "C.ufo", "a.hpi"];
    for (rank, name) in archives.iter().enumerate() {
        put_archive(
            &folder,
            &format!("game/{name}"),
            &[("Scripts/WHICH.H", &format!("piece p{rank};"))],
        );
    }
    let piece =
        |flags: &str| json_of(&folder, &format!("info mod/a.bos{flags}"))["pieces"][0].clone();
    assert_eq!(piece(""), "loose");
    assert_eq!(piece(" -I game/a.hpi"), "p4");
    fs::remove_dir_all(folder.path().join("game/scripts")).unwrap();
    for (rank, name) in archives.iter().enumerate() {
        assert_eq!(piece(""), format!("p{rank}"));
        fs::write(folder.path().join("game").join(name), "damaged").unwrap();
    }
    assert!(ends(&folder, 1, "compile mod").contains("z.GP3: it is not an HPI"));
}

#[test]
fn exec_reaches_into_archives() {
    let main = r#"exec("scripts/b.cs"); exec("scripts/c.cs"); echo(findFirstFile("*.mis"));"#;
    let folder = folder_with(&[("base/scripts/c.cs", "echo(loose);")]);
    put_archive(&folder, "mod.vl2", &[("scripts/main.cs", main)]);
    put_archive(&folder, "base/a.vl2", &[("scripts/b.cs", "echo(a);"), ("missions/m.mis", "")]);
    put_archive(
        &folder,
        "base/z.vl2",
        &[("scripts/b.cs", "echo(z);"), ("scripts/c.cs", "echo(z);")],
    );
    let (_, output, errors) = opsmith(&folder, "run mod.vl2/scripts/main.cs --beneath base");
    assert_eq!(output, "z\nloose\nmissions/m.mis\n", "{errors}");
}

#[test]
fn archives_open_in_memory_and_two_deep() {
    let unit = packed(Format::Hpi1, &[("Scripts/a.cob", b"one"), ("units/A.fbi", b"")]);
    let twice = packed(Format::Zip, &[("unit.ufo", &unit)]);
    let files = Arc::new(Archives::new(Memory::default()));
    files.inner().insert("thrice.zip".into(), packed(Format::Zip, &[("twice.zip", &twice)]));
    files.inner().insert("twice.zip".into(), twice);
    let project = Project::new(Arc::clone(&files), Settings::default());
    let script = Path::new("twice.zip/unit.ufo/scripts/a.cob");
    let job = project.open(script).unwrap();
    assert_eq!(job.bytes, b"one");
    assert_eq!(job.layers().files_under("UNITS")[0].relative, "units/A.fbi");
    assert_eq!(project.read(&Path::new("thrice.zip").join(script)).unwrap_err().code, "limit");

    let unit = packed(Format::Hpi1, &[("scripts/a.cob", b"two")]);
    files.inner().insert("twice.zip".into(), packed(Format::Zip, &[("unit.ufo", &unit)]));
    files.forget("twice.zip".as_ref());
    assert_eq!(project.read(script).unwrap(), b"two");
}

#[test]
fn extract_gives_back_what_was_packed_and_replaces_only_by_force() {
    let folder = folder_with(&[("mod/a/One.txt", "one"), ("mod/two", ""), ("mod/.git/x", "")]);
    ends(&folder, 0, "pack mod -o mod/x.ufo");
    ends(&folder, 1, "pack mod -o mod/x.ufo");
    ends(&folder, 0, "pack mod -o mod/x.ufo --force");
    assert_eq!(
        opsmith(&folder, "extract mod/x.ufo --list").1,
        "         3  a/One.txt\n         0  two\n"
    );
    ends(&folder, 0, "extract mod/x.ufo");
    assert_eq!(text_of(&folder, "x/a/One.txt"), "one");

    let folder_of_mine = folder.path().join("mine/A");
    fs::create_dir_all(&folder_of_mine).unwrap();
    fs::write(folder_of_mine.join("ONE.TXT"), "mine").unwrap();
    assert!(ends(&folder, 1, "extract mod/x.ufo -o mine").contains("1 of 2 files"));
    assert_eq!(text_of(&folder, "mine/A/ONE.TXT"), "mine");
    ends(&folder, 0, "extract mod/x.ufo -o mine --force");
    assert_eq!(text_of(&folder, "mine/A/ONE.TXT"), "one");
}

#[test]
fn bad_entries_are_left_out_and_the_rest_extracted() {
    let folder = folder_with(&[]);
    let long = [b'a'; 500];
    let files = [("damaged", &long[..]), ("good", b"good"), ("up_a.cob", b""), ("x.ufo", b"")];
    let mut bytes = packed(Format::Hpi1, &files);
    for (old, new) in [(&b"up_a"[..], &b"../a"[..]), (b"SQSH", b"SQSX")] {
        let at = bytes.windows(4).position(|window| window == old).unwrap();
        bytes[at..][..4].copy_from_slice(new);
    }
    fs::create_dir(folder.path().join("out")).unwrap();
    fs::write(folder.path().join("out/x.ufo"), bytes).unwrap();
    let printed = ends(&folder, 1, "extract out/x.ufo -o out --force");
    for cause in ["SQSH header", "leads outside", "the archive itself", "1 of 4 files"] {
        assert!(printed.contains(cause), "{printed}");
    }
    assert!(ends(&folder, 1, "decompile out/x.ufo -o out").contains("leads outside"));
    assert_eq!(opsmith::files::Disk.files_under(folder.path()).len(), 2);
    assert_eq!(text_of(&folder, "out/good"), "good");
}

#[cfg(unix)]
#[test]
fn extract_writes_through_no_link() {
    let folder = folder_with(&[("outside/file", "mine"), ("out/keep", "")]);
    put_archive(&folder, "x.sdz", &[("folder/file", "x"), ("file", "x"), ("dangling", "x")]);
    for (link, target) in [("folder", ""), ("file", "file"), ("dangling", "new")] {
        let target = folder.path().join("outside").join(target);
        std::os::unix::fs::symlink(target, folder.path().join("out").join(link)).unwrap();
    }
    assert_eq!(ends(&folder, 1, "extract x.sdz -o out --force").matches("it is a link").count(), 3);
    assert_eq!(text_of(&folder, "outside/file"), "mine");
    assert!(!folder.path().join("outside/new").exists());
}

#[test]
fn pack_chooses_the_version_by_the_game() {
    let folder = folder_with(&[("ta/a.bos", "piece a;"), ("tak/a.bos", ".version 6\npiece a;")]);
    ends(&folder, 0, "compile .");
    let format = |arguments: &str| json_of(&folder, &format!("pack {arguments}"))["format"].clone();
    assert_eq!(format("ta -o one.hpi"), "hpi1");
    assert_eq!(format("tak -o two.hpi"), "hpi2");
    assert_eq!(format("ta -o three.hpi --target tak"), "hpi2");
    assert_eq!(format("three.hpi -o four.hpi"), "hpi2");
    assert_eq!(format("tak -o five.dat --format zip"), "zip");
    ends(&folder, 2, "pack ta -o x.sd7");
}
