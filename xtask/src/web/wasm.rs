//! Compiles the WebAssembly modules and generates their bindings.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;

use super::{folder, succeed};
use crate::measure::root;

pub const TARGET: &str = "wasm32-unknown-unknown";

/// Names the folder of a second Rust toolchain, for when the usual one lacks the target.
const TOOLCHAIN_VARIABLE: &str = "OPSMITH_WASM_TOOLCHAIN";

/// Each module's package, and its name in `web/generated`.
pub const MODULES: [(&str, &str); 2] = [("opsmith-wasm", "core"), ("opsmith-wasm-mods", "mods")];

/// Room for the deepest nesting that the parsers and machines allow. The default is 1 MiB.
const STACK_BYTES: usize = 16 << 20;

pub fn build(profile: &str) -> Result<()> {
    // A folder of its own, so that two toolchains do not rebuild each other's macros.
    let output = root().join("target/wasm");
    let mut flags = path_remappings();
    flags.push(format!("-Clink-arg=-zstack-size={STACK_BYTES}"));
    let mut cargo = cargo()?;
    cargo.current_dir(root()).env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    // The bindings generator reads a section that stripping would remove.
    cargo.env("CARGO_PROFILE_RELEASE_STRIP", "debuginfo");
    cargo.args(["build", "--quiet", "--profile", profile, "--target", TARGET]);
    cargo.args(MODULES.iter().flat_map(|(package, _)| ["--package", package]));
    succeed(cargo.arg("--target-dir").arg(&output)).with_context(|| {
        format!("the build needs `rustup target add {TARGET}`, or {TOOLCHAIN_VARIABLE}")
    })?;
    let built = output.join(TARGET).join(profile);
    MODULES.iter().try_for_each(|(package, name)| {
        Bindgen::new()
            .input_path(built.join(package.replace('-', "_")).with_extension("wasm"))
            .out_name(name)
            .web(true)?
            .typescript(true)
            .remove_name_section(profile == "release")
            .omit_default_module_path(true)
            .generate(folder().join("generated"))
    })
}

fn cargo() -> Result<Command> {
    let Some(toolchain) = env::var_os(TOOLCHAIN_VARIABLE) else {
        return Ok(Command::new(env!("CARGO")));
    };
    let programs = Path::new(&toolchain).join("bin");
    let mut cargo = Command::new(programs.join("cargo"));
    cargo.env("RUSTC", programs.join("rustc"));
    // Such a toolchain brings its own linker.
    let path = env::var_os("PATH").unwrap_or_default();
    cargo.env("PATH", env::join_paths(env::split_paths(&path).chain([programs]))?);
    Ok(cargo)
}

/// Keeps the builder's folders out of the module's panic messages.
fn path_remappings() -> Vec<String> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(env::home_dir()?.join(".cargo"))).unwrap_or_default();
    let registries = home.join("registry/src").read_dir().into_iter().flatten().flatten();
    // Where a toolchain has the standard library's source, its own folder shows too.
    let toolchain = env::var_os(TOOLCHAIN_VARIABLE).map(PathBuf::from);
    let folders =
        env::home_dir().into_iter().chain(toolchain).chain(registries.map(|it| it.path()));
    folders.map(|folder| format!("--remap-path-prefix={}=", folder.display())).collect()
}
