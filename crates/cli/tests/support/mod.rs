//! Runs the command in a folder of its own.

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// The exit status, standard output and standard error.
pub fn opsmith(folder: &TempDir, arguments: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_opsmith"));
    let output = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

pub fn json_of(folder: &TempDir, arguments: &str) -> Value {
    serde_json::from_str(&opsmith(folder, &format!("{arguments} --json")).1).unwrap()
}
