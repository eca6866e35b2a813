//! Each script in `scripts/`, and each of the compiler's cases, prints its `.out`, which is what the
//! V12 console prints for it.

use std::fs;
use std::path::Path;

use bstr::ByteSlice;
use opsmith_base::SourceFile;
use opsmith_torque::compile::{Options, compile};
use opsmith_torque_vm::debug::{Builds, LineKind, Recording};
use opsmith_torque_vm::{Host, Machine, Script, Stop, Transcript};

fn check_every_script(run: impl Fn(&mut Machine, &mut Transcript, &[u8]) -> Result<(), Stop>) {
    let folders = ["tests/scripts", "../torque/tests/cases"]
        .map(|it| Path::new(env!("CARGO_MANIFEST_DIR")).join(it));
    let entries = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "cs"));
    assert!(paths.len() > 40);
    for path in paths {
        let (mut machine, mut host) = (Machine::default(), Transcript::default());
        run(&mut machine, &mut host, &fs::read(&path).unwrap()).unwrap();
        machine.advance(&mut host, 3_600_000).unwrap();
        let expected = fs::read(path.with_extension("out")).unwrap();
        assert_eq!(host.output, expected.as_bstr(), "{}", path.display());
    }
}

#[test]
fn sources_print_what_the_engine_prints() {
    check_every_script(|machine, host, saved| {
        machine.run_source(host, &SourceFile::from_saved("a.cs", saved))
    });
}

#[test]
fn compiled_files_print_what_the_engine_prints() {
    check_every_script(|machine, host, saved| {
        let dso = compile(&SourceFile::from_saved("a.cs", saved), &Options::default());
        machine.run_compiled(host, "a.cs.dso", &dso.into_result().unwrap().to_bytes())
    });
}

#[test]
fn recordings_print_what_the_engine_prints() {
    check_every_script(|_, host, saved| {
        let script = Script::Source(SourceFile::from_saved("a.cs", saved));
        let files = Transcript::default();
        let mut run = Recording::new(script, Default::default(), files, Builds::default()).unwrap();
        run.record(1000);
        for line in &run.tape().lines {
            if let LineKind::Printed(stream) = line.kind {
                host.print(stream, &line.text);
            }
        }
        Ok(())
    });
}
