//! Makes the Warden, the example unit, as TA's files and as Spring's.

mod encode;
mod shape;
mod tile;
mod warden;

use std::fs;

use anyhow::Result;

use crate::measure::root;

/// Each file's path in the repository, and its bytes.
fn files() -> [(&'static str, Vec<u8>); 4] {
    let warden = warden::warden();
    [
        ("examples/mod/objects3d/warden.3do", encode::three_do(&warden)),
        ("examples/mod/textures/warden.gaf", encode::gaf()),
        ("crates/assets/tests/fixtures/warden.s3o", encode::s3o(&warden, "warden.tga")),
        ("crates/assets/tests/fixtures/warden.tga", encode::skin()),
    ]
}

pub fn write() -> Result<()> {
    for (name, bytes) in files() {
        let path = root().join(name);
        fs::create_dir_all(path.parent().unwrap_or(root()))?;
        fs::write(path, bytes)?;
    }
    Ok(())
}

#[test]
fn the_committed_files_are_current() {
    for (name, bytes) in files() {
        let is_current = fs::read(root().join(name)).is_ok_and(|committed| committed == bytes);
        assert!(is_current, "{name} is stale: run `cargo xtask models example`");
    }
}
