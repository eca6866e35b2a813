//! `opsmith run` on TorqueScript: calls, the console and the sandbox.

mod support;

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use support::{folder_with, json_of, opsmith};
use tempfile::TempDir;

fn tree_with(files: &[(&str, &str)]) -> TempDir {
    let folder = folder_with(&[]);
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

#[test]
fn calls_come_at_their_ticks_between_events() {
    let script = "function tick(%by) { return $count += %by; }
        function later() { echo(getSimTime()); oops(); } schedule(40, 0, later);";
    let folder = folder_with(&[("a.cs", script)]);
    assert_eq!(opsmith(&folder, "compile a.cs").0, 0);
    for file in ["a.cs", "a.cs.dso"] {
        let (status, output, errors) =
            opsmith(&folder, &format!("run {file} --call tick(1+1)@1/2 --ticks 4"));
        assert_eq!((status, &*output), (0, "tick(1+1) = 2\n40\ntick(1+1) = 4\n"));
        assert!(errors.contains(&format!("in later at {file}:2")), "{errors}");
    }
    assert_eq!(json_of(&folder, "run a.cs --call tick(5)")["globals"]["$count"], "5");
    let (status, _, errors) = opsmith(&folder, "run a.cs --call tock()");
    assert!(status == 1 && errors.contains("`tick`"), "{errors}");
}

#[test]
fn scripts_read_only_their_mod_and_what_lies_beneath() {
    let script = r#"exec("scripts/OWN.cs"); exec("scripts/base.cs");
        exec("../secret.cs"); exec("scripts/../../secret.cs"); exec("link.cs"); exec("up/secret.cs");
        exec(".hidden/a.cs"); echo(getFileCount("*.cs"));"#;
    let folder = tree_with(&[
        ("mod/scripts/main.cs", script),
        ("mod/scripts/own.cs", "echo(mod);"),
        ("mod/.hidden/a.cs", "echo(hidden);"),
        ("base/scripts/own.cs", "echo(covered);"),
        ("base/scripts/base.cs", "echo(base);"),
        ("secret.cs", "echo(secret);"),
    ]);
    #[cfg(unix)]
    for (target, link) in [("../secret.cs", "mod/link.cs"), ("..", "mod/up")] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    assert_eq!(opsmith(&folder, "run mod/scripts/main.cs --beneath base").1, "mod\nbase\n3\n");
    fs::write(folder.path().join("mod/opsmith.toml"), "beneath = [\"../base\"]").unwrap();
    assert_eq!(opsmith(&folder, "run mod/scripts/main.cs").1, "mod\nbase\n3\n");
}

#[test]
fn a_newer_source_wins_over_its_compiled_file() {
    let folder = folder_with(&[("a.cs", r#"exec("b.cs");"#), ("b.cs", "echo(old);")]);
    assert_eq!(opsmith(&folder, "compile b.cs").0, 0);
    let source = folder.path().join("b.cs");
    fs::write(&source, "echo(edited);").unwrap();
    let (file, day) = (
        fs::File::options().write(true).open(&source).unwrap(),
        std::time::Duration::from_secs(86_400),
    );
    let now = std::time::SystemTime::now();
    for (time, output) in [(now - day, "old\n"), (now + day, "edited\n")] {
        file.set_modified(time).unwrap();
        assert_eq!(opsmith(&folder, "run a.cs").1, output);
    }
}

#[test]
fn writes_reach_only_the_named_folder() {
    let script = r#"$a = 1; export("$a", "prefs/a.cs"); export("$a", "../b.cs"); export("$a", "link/c.cs");"#;
    let folder = tree_with(&[("mod/a.cs", script), ("out/kept", ""), ("elsewhere/kept", "")]);
    assert_eq!(opsmith(&folder, "run mod/a.cs").0, 0);
    assert_eq!(fs::read_dir(folder.path().join("mod")).unwrap().count(), 1);
    #[cfg(unix)]
    std::os::unix::fs::symlink("../elsewhere", folder.path().join("out/link")).unwrap();
    opsmith(&folder, "run mod/a.cs --write-to out");
    assert_eq!(fs::read_to_string(folder.path().join("out/prefs/a.cs")).unwrap(), "$a = 1;\r\n");
    assert!(!folder.path().join("b.cs").exists() && !folder.path().join("elsewhere/c.cs").exists());
}

#[test]
fn with_no_file_it_is_a_console() {
    let typed = "function twice(%n)\n{\n return %n * 2; // }\n}\n%a = twice(4);\n1 +;\n%a + 1\n\
        schedule(50, 0, echo, late);\n:wait 50\nquit();\necho(never);\n";
    let folder = folder_with(&[]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_opsmith"));
    command
        .arg("run")
        .current_dir(&folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &b"9\nlate\n"[..]));
}
