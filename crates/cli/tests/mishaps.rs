//! Read-only files, full disks, closed pipes and looping links: nothing is lost or half-written.
#![cfg(target_os = "linux")]

#[allow(dead_code)]
mod support;

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Output, Stdio};

use opsmith::output;
use support::{folder_with, opsmith};
use tempfile::TempDir;

/// Both `fmt` and `lint --fix` change it.
const UNTIDY: &str = "static-var unused;\nCreate(){sleep  1;}";
const EDITS: [&str; 2] = ["fmt a.bos", "lint --fix a.bos"];

fn text(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

fn names(folder: &TempDir) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

fn printing_to(out: impl Into<Stdio>, folder: &TempDir, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_opsmith"));
    command.args(arguments.split(' ')).current_dir(folder).stdout(out).output().unwrap()
}

#[test]
fn a_read_only_source_is_not_edited() {
    for edit in EDITS {
        let folder = folder_with(&[("a.bos", UNTIDY)]);
        fs::set_permissions(folder.path().join("a.bos"), Permissions::from_mode(0o444)).unwrap();
        let (status, _, errors) = opsmith(&folder, edit);
        assert!(status == 1 && errors.contains("a.bos: it is read-only"), "{errors}");
        assert!(!errors.contains("rewritten") && !errors.contains("fixed:"), "{errors}");
        assert_eq!(text(&folder, "a.bos"), UNTIDY);
    }
}

#[test]
fn a_source_that_changed_after_it_was_read_is_kept() {
    let folder = folder_with(&[("a.bos", "saved meanwhile")]);
    let path = folder.path().join("a.bos");
    let error = output::edit(&path, b"as read", b"formatted").unwrap_err();
    assert!(error.message.ends_with("it has changed since it was read"), "{}", error.message);
    assert_eq!(text(&folder, "a.bos"), "saved meanwhile");
    assert_eq!(names(&folder), ["a.bos"]);

    fs::remove_file(&path).unwrap();
    assert!(output::edit(&path, b"as read", b"formatted").is_err() && !path.exists());
}

#[test]
fn an_edit_keeps_the_link_and_the_permissions() {
    let folder = folder_with(&[("real.txt", UNTIDY)]);
    let (link, real) = (folder.path().join("a.bos"), folder.path().join("real.txt"));
    fs::set_permissions(&real, Permissions::from_mode(0o640)).unwrap();
    symlink("real.txt", &link).unwrap();
    assert_eq!(opsmith(&folder, "lint --fix a.bos").0, 0);
    assert!(link.is_symlink() && !text(&folder, "real.txt").contains("unused"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_write_that_runs_out_of_room_names_the_cause_and_leaves_nothing() {
    for arguments in [EDITS[0], EDITS[1], "pack . -o a.ufo", "run a.bos --gltf a.glb"] {
        let folder = folder_with(&[("a.bos", UNTIDY)]);
        let script = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {arguments}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_opsmith")]).current_dir(&folder);
        let Output { status, stderr, .. } = shell.output().unwrap();
        assert_eq!(status.code(), Some(1), "{arguments}");
        assert!(String::from_utf8_lossy(&stderr).contains("too large"), "{arguments}");
        assert_eq!(names(&folder), ["a.bos"]);
        assert_eq!(text(&folder, "a.bos"), UNTIDY);
    }
}

#[test]
fn a_closed_pipe_does_not_stop_a_run_from_writing_its_files() {
    let script = r#"echo(1); $f = new FileObject(); $f.openForWrite("a.txt"); $f.close();"#;
    let folder = folder_with(&[("a.bos", UNTIDY), ("a.cs", script)]);
    for (arguments, written) in
        [("run a.bos --trace --gltf a.glb", "a.glb"), ("run a.cs --write-to out", "out/a.txt")]
    {
        let (_, writer) = std::io::pipe().unwrap();
        assert!(printing_to(writer, &folder, arguments).status.success(), "{arguments}");
        assert!(folder.path().join(written).exists(), "{arguments}");
    }
}

#[test]
fn full_standard_output_is_named() {
    let folder = folder_with(&[("a.bos", UNTIDY), ("a.cs", "echo(1);")]);
    for arguments in ["fmt --check a.bos", "lint --ci a.bos", "run a.bos --trace", "run a.cs"] {
        let full = File::options().write(true).open("/dev/full").unwrap();
        let Output { status, stderr, .. } = printing_to(full, &folder, arguments);
        let errors = String::from_utf8_lossy(&stderr);
        assert_eq!(status.code(), Some(2), "{arguments}");
        assert!(errors.contains("cannot write to standard output: No space"), "{errors}");
    }
}

#[test]
fn a_fixed_source_and_sarif_do_not_share_standard_output() {
    let (status, out, _) = opsmith(&folder_with(&[]), "lint - --lang bos --fix --ci");
    assert_eq!((status, &*out), (2, ""));
}

#[test]
fn looping_links_are_named_and_the_rest_is_done() {
    let folder = folder_with(&[("a.bos", UNTIDY)]);
    symlink(".", folder.path().join("here")).unwrap();
    symlink("b.bos", folder.path().join("b.bos")).unwrap();
    let (status, _, errors) = opsmith(&folder, "fmt .");
    assert_eq!(status, 2);
    assert!(errors.contains("read ./here: it links to a folder above it"), "{errors}");
    assert!(errors.contains("read ./b.bos: Too many levels of symbolic links"), "{errors}");
    assert_ne!(text(&folder, "a.bos"), UNTIDY);
}
