//! Assembles with GNU as and runs under QEMU: tools that owe nothing to this crate.

use std::ffi::OsStr;
use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::Command;

use opsmith_bmcl::interface::Interface;
use opsmith_bmcl::program::Program;
use tempfile::TempDir;

use super::recording::{Recording, Turn};

/// Where a script's code is linked.
pub const ORIGIN: u32 = 0x10000;
const GUARD: i32 = 0x600D_F00D;

/// The tools, and a folder to work in.
pub struct Tools {
    folder: TempDir,
}

/// What a run gave: the turns, and for each the table's entry.
pub struct Replay {
    pub turns: Vec<Turn>,
    pub entries: Vec<i32>,
}

impl Tools {
    /// `None`, with a loud note, if a tool is missing. In CI that is a failure.
    pub fn find(needs_gcc: bool) -> Option<Self> {
        let tools = [
            ("m68k-linux-gnu-as", "binutils-m68k-linux-gnu"),
            ("qemu-m68k", "qemu-user"),
            ("m68k-linux-gnu-gcc", "gcc-m68k-linux-gnu"),
        ];
        for (tool, package) in &tools[..2 + usize::from(needs_gcc)] {
            if Command::new(tool).arg("--version").output().is_err() {
                let test = std::thread::current().name().unwrap_or("a test").to_owned();
                let note = format!("{test} needs {tool}; install Debian's {package}");
                assert!(std::env::var("CI").as_deref() != Ok("true"), "{note}");
                // The harness captures eprintln!, but not a direct write.
                _ = writeln!(std::io::stderr(), "\n*** SKIPPED: {note} ***");
                return None;
            }
        }
        Some(Self { folder: tempfile::tempdir().unwrap() })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Runs a command, which must succeed and warn of nothing, and gives its output.
    #[track_caller]
    pub fn run(&self, words: &str, more: &[&Path]) -> Vec<u8> {
        let mut words = words.split(' ').map(OsStr::new);
        let mut command = Command::new(words.next().unwrap());
        command.args(words).args(more).current_dir(&self.folder);
        if let Ok(input) = File::open(self.path("input")) {
            command.stdin(input);
        }
        let output = command.output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.success() && errors.is_empty(),
            "{command:?}: {}\n{errors}",
            output.status
        );
        output.stdout
    }

    /// Makes `NAME.o`.
    pub fn assemble(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.path(&format!("{name}.s")), text).unwrap();
        self.run(&format!("m68k-linux-gnu-as --mri -m68030 {name}.s -o {name}.o"), &[]);
    }

    /// Makes `replay.o`. Each routine also has an entry `c_NAME`, for the calling convention of C.
    pub fn assemble_host(&self, interface: &Interface) {
        let mut text = include_str!("replay.s").to_owned();
        for (number, service) in interface.services.iter().enumerate() {
            let name = &service.name;
            _ = writeln!(
                text,
                "\txdef\tc_{name},game_{name}\nc_{name}:\n\tmovem.l\t(8,sp),d0-d1/a0-a1"
            );
            _ = writeln!(text, "game_{name}:\n\tpea\t({number}).w\n\tbra.w\tserve");
        }
        self.assemble("replay", text + "\tend\n");
    }

    /// Links `script.o`, at [`ORIGIN`], with the host.
    pub fn link(&self) {
        self.run(
            &format!(
                "m68k-linux-gnu-ld -z noexecstack -Ttext={ORIGIN:#x} script.o replay.o -o game"
            ),
            &[],
        );
    }

    /// The bytes of `script.o` in its text section, and in its other sections that are loaded.
    pub fn script_size(&self) -> (u32, u32) {
        let table = String::from_utf8(self.run("m68k-linux-gnu-size -A script.o", &[])).unwrap();
        let total = |prefixes: &[&str]| {
            let rows =
                table.lines().filter(|row| prefixes.iter().any(|prefix| row.starts_with(prefix)));
            rows.map(|row| row.split_whitespace().nth(1).unwrap().parse::<u32>().unwrap()).sum()
        };
        (total(&[".text"]), total(&[".data", ".rodata", ".bss"]))
    }

    /// Gives the linked game the events and answers of a recording. `layout` gives an object's
    /// size and the offsets of its variables.
    pub fn replay(
        &self,
        program: &Program,
        recording: &Recording,
        layout: impl Fn(usize) -> (usize, Vec<usize>),
    ) -> Replay {
        self.write_input(recording);
        let output = self.run("qemu-m68k -cpu m68030 ./game", &[]);
        let mut longs = output.as_chunks().0.iter().map(|bytes| i32::from_be_bytes(*bytes));
        let mut take = |count: usize| longs.by_ref().take(count).collect::<Vec<_>>();
        let layouts: Vec<_> = (0..program.objects.len()).map(layout).collect();
        let mut replay = Replay { turns: Vec::new(), entries: Vec::new() };
        for asked in &recording.turns {
            let mut calls = Vec::new();
            while let [service @ 0..=i32::MAX] = take(1)[..] {
                let count = program.interface.services[service as usize].detail.parameters.len();
                let answer = asked.calls.get(calls.len()).map_or(0, |call| call.2);
                calls.push((service as u32, take(4)[..count].to_vec(), answer));
            }
            replay.entries.extend(take(1));
            let (size, offsets) = &layouts[recording.objects[asked.instance]];
            let instance = take(size / 4 + 1);
            assert_eq!(instance.last(), Some(&GUARD), "the script wrote past its instance");
            let variables = offsets.iter().map(|offset| instance[offset / 4]).collect();
            replay.turns.push(Turn { calls, energy: instance[1], variables, ..asked.clone() });
        }
        replay
    }

    /// Assembles, links and replays a compiled script, knowing it only by the symbols in its text.
    pub fn replay_script(
        &self,
        program: &Program,
        assembly: &[u8],
        recording: &Recording,
    ) -> Replay {
        self.assemble("script", assembly);
        self.link();
        let definitions =
            str::from_utf8(assembly).unwrap().lines().filter_map(|line| line.split_once("\tequ\t"));
        let symbols: std::collections::HashMap<_, _> = definitions.collect();
        let value = |symbol: String| symbols[symbol.as_str()].parse().unwrap();
        self.replay(program, recording, |object| {
            let object = &program.objects[object];
            let name = program.name(object.name);
            let offsets = object
                .variables
                .iter()
                .map(|&variable| value(format!("bmcl_var_{name}__{}", program.name(variable))));
            (value(format!("bmcl_size_{name}")), offsets.collect())
        })
    }

    /// The instructions of `script.o` that the linked game runs for a recording.
    pub fn count_instructions(&self, recording: &Recording) -> usize {
        self.write_input(recording);
        let help = String::from_utf8(self.run("qemu-m68k -h", &[])).unwrap();
        let stepping =
            if help.contains("-one-insn-per-tb") { "-one-insn-per-tb" } else { "-singlestep" };
        let code = format!("{ORIGIN:#x}+{:#x}", self.script_size().0);
        self.run(
            &format!(
                "qemu-m68k -cpu m68030 {stepping} -d exec,nochain -dfilter {code} -D log ./game"
            ),
            &[],
        );
        fs::read_to_string(self.path("log"))
            .unwrap()
            .lines()
            .filter(|line| line.starts_with("Trace"))
            .count()
    }

    fn write_input(&self, recording: &Recording) {
        let mut longs = vec![recording.objects.len() as i32];
        longs.extend(recording.objects.iter().map(|&object| object as i32));
        for turn in &recording.turns {
            longs.extend([turn.instance as i32, 4 * turn.event as i32, turn.energy_before]);
            longs.extend(turn.calls.iter().map(|call| call.2));
        }
        longs.push(-1);
        fs::write(
            self.path("input"),
            longs.iter().flat_map(|long| long.to_be_bytes()).collect::<Vec<_>>(),
        )
        .unwrap();
    }
}
