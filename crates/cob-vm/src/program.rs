//! A script that is ready to run.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use opsmith_base::SourceFile;
use opsmith_cob::compile::{SourceMap, SymbolKind, compile_mapped};
use opsmith_cob::format::Name;
use opsmith_cob::preprocess::NoIncludes;
use opsmith_cob::{Cob, Lexed, Options, Settings, Target, call_ins, decompile};

use crate::LUA_PORTS;
use crate::code::{Action, Operands, Service, Source};
use crate::ports::{self, GAME_FRAME, GROUND_HEIGHT, LUA0, PIECE_XZ};
use crate::rules::Rules;
use crate::translate::{Code, translate};

/// The name of the source that faults in a compiled file point into.
const DECOMPILED: &str = "<decompiled>";

/// A script, decoded for one engine. All the units of a kind share one.
#[derive(Debug)]
pub struct Program {
    pub(crate) code: Code,
    pub(crate) rules: &'static Rules,
    /// For each piece, the indexes of its tracks.
    pub(crate) tracks_of_pieces: Vec<Vec<u32>>,
    /// The function that the engine finds by each name.
    pub(crate) by_name: HashMap<String, u32>,
    cob: Cob<'static>,
    target: Target,
    functions: Vec<String>,
    pieces: Vec<String>,
    sounds: Vec<String>,
    statics: Vec<String>,
    /// Entry points with their functions, in the order of the code.
    starts: Vec<(u32, u32)>,
    map: OnceLock<Option<SourceMap>>,
}

impl Program {
    /// Decodes a file. Any file will do: what is wrong in it is a fault when a thread gets there.
    pub fn new(cob: Cob, target: Target, map: Option<SourceMap>) -> Arc<Self> {
        let texts = |names: &[Name]| names.iter().map(|name| text(name)).collect();
        let mut starts: Vec<_> = cob.scripts.iter().map(|script| script.entry).zip(0..).collect();
        starts.sort_unstable();
        let mut program = Self {
            code: Code::default(),
            rules: Rules::of(target),
            tracks_of_pieces: vec![Vec::new(); cob.pieces.len()],
            by_name: HashMap::default(),
            target,
            functions: cob.scripts.iter().map(|script| text(&script.name)).collect(),
            pieces: texts(&cob.pieces),
            sounds: texts(&cob.sounds),
            statics: static_names(cob.statics, map.as_ref()),
            starts,
            map: map.map(Some).map_or_else(OnceLock::new, OnceLock::from),
            cob: cob.into_owned(),
        };
        for (name, function) in program.functions.iter().zip(0..) {
            let found = program.by_name.entry(name.clone()).or_insert(function);
            if program.rules.takes_last_namesake {
                *found = function;
            }
        }
        program.code = translate(&program.cob, target, &|address| program.flares(address));
        for (channel, track) in program.code.channels.iter().zip(0..) {
            program.tracks_of_pieces[channel.piece as usize].push(track);
        }
        Arc::new(program)
    }

    fn flares(&self, address: u32) -> bool {
        let fires = |function: u32| {
            let name = &self.functions[function as usize];
            name.starts_with("Fire")
                && name != "FireWeapon"
                && call_ins::find(name.as_bytes(), self.target).is_some()
        };
        self.rules.shows_flares && self.function_at(address).is_some_and(fires)
    }

    /// The engine whose rules it follows.
    pub fn target(&self) -> Target {
        self.target
    }

    /// The names of the functions.
    pub fn functions(&self) -> &[String] {
        &self.functions
    }

    /// The names of the pieces.
    pub fn pieces(&self) -> &[String] {
        &self.pieces
    }

    /// The names of sounds and the text of mission commands.
    pub fn sounds(&self) -> &[String] {
        &self.sounds
    }

    /// The names of the statics. A compiled file has the decompiler's, such as `global_0`.
    pub fn statics(&self) -> &[String] {
        &self.statics
    }

    /// The index of a piece, in any letter case.
    pub fn piece(&self, name: &str) -> Option<usize> {
        self.pieces.iter().position(|piece| piece.eq_ignore_ascii_case(name))
    }

    /// The index of a static, in any letter case.
    pub fn static_index(&self, name: &str) -> Option<usize> {
        self.statics.iter().position(|known| known.eq_ignore_ascii_case(name))
    }

    /// The ports that the script reads with no argument to learn its unit's state, in order.
    pub fn state_ports(&self) -> Vec<i32> {
        let is_state = |port: i32| {
            let is_luas = self.rules.has_lua && (LUA0..LUA0 + LUA_PORTS as i32).contains(&port);
            let is_computed = ports::compute(self.target, port, [0; 4]).is_some();
            !is_luas
                && !is_computed
                && !(PIECE_XZ..=GROUND_HEIGHT).contains(&port)
                && port != GAME_FRAME
        };
        let read = self.code.steps.iter().filter_map(|step| match step.action {
            Action::Service(
                Service::Get,
                Operands { left: Source::Constant(port), right: Source::Constant(0), .. },
            ) => Some(port),
            _ => None,
        });
        read.filter(|&port| is_state(port)).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The function that holds a word of the code.
    pub fn function_at(&self, address: u32) -> Option<u32> {
        let after = self.starts.partition_point(|&(entry, _)| entry <= address);
        self.starts[..after].last().map(|&(_, function)| function)
    }

    /// The first word of the statement that holds a word of the code.
    pub(crate) fn statement_start(&self, address: u32) -> Option<u32> {
        let statements = &self.source_map()?.statements;
        let after = statements.partition_point(|(start, ..)| *start <= address);
        statements[..after].last().map(|(start, ..)| *start)
    }

    /// Where the code is written. Without a map from the compiler, that is in the decompiled text.
    pub fn source_map(&self) -> Option<&SourceMap> {
        let decompiled = || {
            let settings = Settings { target: Some(self.target), ..Settings::default() };
            let text = decompile(&self.cob.to_bytes(), settings).value?.text;
            let source = Lexed::new(SourceFile::new(DECOMPILED, text));
            Some(compile_mapped(&source, &Options::default(), &NoIncludes).1)
        };
        self.map.get_or_init(decompiled).as_ref()
    }
}

fn text(name: &[u8]) -> String {
    String::from_utf8_lossy(name).into_owned()
}

fn static_names(count: u32, map: Option<&SourceMap>) -> Vec<String> {
    let mut names: Vec<_> = (0..count).map(|index| format!("global_{index}")).collect();
    let symbols = map.iter().flat_map(|map| &map.symbols);
    for symbol in symbols.filter(|symbol| symbol.kind == SymbolKind::Static) {
        if let Some(name) = names.get_mut(symbol.index as usize) {
            name.clone_from(&symbol.name);
        }
    }
    names
}
