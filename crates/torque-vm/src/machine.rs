//! The machine's state, and what a game or a test does with it.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use bstr::BString;
use foldhash::{HashMap, HashSet};
use opsmith_base::{Diagnostic, SourceFile};
use opsmith_torque::{Dso, Target};

use crate::debug::Builds;
use crate::elements::Elements;
use crate::events::Events;
use crate::files::Files;
use crate::load::{Compilation, EvalCache, INPUT_NAME, Script};
use crate::names::{Names, Symbol};
use crate::namespaces::Namespaces;
use crate::objects::{Class, FIRST_DATABLOCK, ObjectId, Objects};
use crate::program::Origin;
use crate::run::{Budget, Frame};
use crate::tags::Tags;
use crate::value::Value;
use crate::{Host, StandIn, builtins, game};

/// The length of one tick of the game.
pub const TICK_MILLISECONDS: u64 = 32;

/// What scripts may use up. Going past a limit is a [`Stop::Error`].
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The steps of one call into the machine. A statement takes a few; long texts take more.
    pub steps: u64,
    /// How deep calls may nest.
    pub depth: usize,
    /// The bytes of all variables, objects, events, functions and written files.
    pub memory: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps: 1_000_000_000, depth: 10_000, memory: 512 << 20 }
    }
}

/// How a machine starts.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The game whose language is compiled, and whose compiled files `exec` accepts.
    pub target: &'static Target,
    /// The seed of `getRandom`.
    pub seed: u32,
    /// Whether calls and returns are printed, as after `trace(true)`.
    pub trace: bool,
    /// Whether every unknown function and class is stood in for, and not only those of Tribes 2.
    pub stand_in_for_all: bool,
    /// What scripts may use up.
    pub limits: Limits,
}

impl Default for Options {
    fn default() -> Self {
        let (target, limits) = (Target::DEFAULT, Limits::default());
        Self { target, seed: 1, trace: false, stand_in_for_all: false, limits }
    }
}

/// Why a call into the machine ended early. The machine can be used again.
#[derive(Clone, Debug)]
pub enum Stop {
    /// A script called `quit`.
    Quit,
    /// The code does not compile, would crash the game, or went past a limit.
    Error(Vec<Diagnostic>),
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        Self::Error(vec![error])
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Quit => out.write_str("the script quit"),
            Self::Error(errors) => {
                errors.iter().try_for_each(|error| writeln!(out, "{}", error.render("", false)))
            }
        }
    }
}

impl std::error::Error for Stop {}

/// The scripts of one game: their functions, variables, objects and clock. It is deterministic,
/// and a clone goes on independently.
#[derive(Clone)]
pub struct Machine {
    pub(crate) options: Options,
    pub(crate) budget: Budget,

    /// Locals, arguments and held strings.
    pub(crate) stack: Vec<Value>,
    /// Where the running function's locals start.
    pub(crate) base: usize,
    pub(crate) floats: Vec<f64>,
    pub(crate) uints: Vec<u32>,
    /// The string register.
    pub(crate) register: Value,
    /// Whether the register only holds what was there before a call.
    pub(crate) is_left_over: bool,
    pub(crate) frames: Vec<Frame>,
    /// Texts being joined, one after another.
    pub(crate) scratch: Vec<u8>,
    /// An empty list whose room the next built-in's arguments reuse.
    pub(crate) spare_arguments: Vec<Value>,

    pub(crate) names: Names,
    pub(crate) elements: Elements,
    /// By symbol.
    pub(crate) globals: Vec<Value>,
    pub(crate) namespaces: Namespaces,
    pub(crate) classes: HashMap<Symbol, Class>,
    pub(crate) objects: Objects,
    pub(crate) next_datablock: ObjectId,
    pub(crate) known: game::Known,
    pub(crate) events: Events,
    pub(crate) tags: Tags,
    pub(crate) files: Files,
    pub(crate) random_state: i32,
    pub(crate) evaluated: EvalCache,
    /// Set under a debugger.
    pub(crate) builds: Option<Builds>,
    pub(crate) stand_ins: BTreeMap<StandIn, u64>,
    /// The file, line and kind of each warning that has been given.
    pub(crate) warned: HashSet<(String, u32, &'static str)>,
}

impl Default for Machine {
    fn default() -> Self {
        Self::new(Options::default())
    }
}

impl Machine {
    /// A machine with the built-in functions and groups, and no script.
    pub fn new(options: Options) -> Self {
        let mut names = Names::default();
        let mut machine = Self {
            options,
            budget: Budget::default(),
            stack: Vec::new(),
            base: 0,
            floats: Vec::new(),
            uints: Vec::new(),
            register: Value::EMPTY,
            is_left_over: false,
            frames: vec![Frame::outermost()],
            scratch: Vec::new(),
            spare_arguments: Vec::new(),
            known: game::Known::new(&mut names),
            names,
            elements: Elements::default(),
            globals: Vec::new(),
            namespaces: Namespaces::default(),
            classes: HashMap::default(),
            objects: Objects::default(),
            next_datablock: FIRST_DATABLOCK,
            events: Events::default(),
            tags: Tags::default(),
            files: Files::default(),
            random_state: options.seed as i32,
            evaluated: EvalCache::default(),
            builds: None,
            stand_ins: BTreeMap::new(),
            warned: HashSet::default(),
        };
        builtins::install(&mut machine);
        game::install(&mut machine);
        machine
    }

    /// Compiles and runs a source file, as the game does: a `.mis` in memory, others as a DSO.
    pub fn run_source(
        &mut self,
        host: &mut dyn Host,
        source: &Arc<SourceFile>,
    ) -> Result<(), Stop> {
        let function = self.compile_shown(source).map_err(Stop::Error)?;
        self.enter(|machine| machine.run_outside(host, function)).map(drop)
    }

    /// Runs a compiled file. `name` is what warnings call it.
    pub fn run_compiled(
        &mut self,
        host: &mut dyn Host,
        name: &str,
        dso: &[u8],
    ) -> Result<(), Stop> {
        let (dso, code) = Dso::read(dso)?;
        let function = self.decode((&dso, &code), Origin::compiled(name))?;
        self.enter(|machine| machine.run_outside(host, function)).map(drop)
    }

    /// Runs a source or a compiled file.
    pub fn run(&mut self, host: &mut dyn Host, script: &Script) -> Result<(), Stop> {
        match script {
            Script::Source(source) => self.run_source(host, source),
            Script::Compiled { name, bytes } => self.run_compiled(host, name, bytes),
        }
    }

    /// Runs statements, as `eval` does, and gives what they `return`.
    pub fn execute(&mut self, host: &mut dyn Host, statements: &str) -> Result<BString, Stop> {
        let source = SourceFile::new(INPUT_NAME, statements);
        self.warned.retain(|(file, ..)| file != INPUT_NAME);
        let function = self.compile(&source, Compilation::InMemory).map_err(Stop::Error)?;
        self.enter(|machine| machine.run_outside(host, function))
    }

    /// The value of an expression.
    pub fn evaluate(&mut self, host: &mut dyn Host, expression: &str) -> Result<BString, Stop> {
        self.execute(host, &format!("return {expression};"))
    }

    /// Calls `name` or `Namespace::name`. It is an error if there is no such function.
    pub fn call(
        &mut self,
        host: &mut dyn Host,
        name: &str,
        arguments: &[&str],
    ) -> Result<BString, Stop> {
        let entry = self.function_named(name)?;
        let arguments: Vec<_> = arguments.iter().map(|text| text.as_bytes().into()).collect();
        self.enter(|machine| machine.invoke(host, entry, None, &arguments))
    }

    /// Whether a script or the console defines `name` or `Namespace::name`; the error says not.
    pub fn require_function(&self, name: &str) -> Result<(), Diagnostic> {
        self.function_named(name).map(drop)
    }

    /// Moves the clock on by some milliseconds, and runs the events that fall due.
    pub fn advance(&mut self, host: &mut dyn Host, milliseconds: u64) -> Result<(), Stop> {
        let end = self.events.now.saturating_add(milliseconds);
        self.enter(|machine| machine.run_events(host, end))?;
        self.events.now = end;
        Ok(())
    }

    /// What it was made with; `trace` may have changed since.
    pub fn options(&self) -> Options {
        self.options
    }

    /// The simulated time, in milliseconds.
    pub fn time(&self) -> u64 {
        self.events.now
    }

    /// How many scheduled events have still to run.
    pub fn pending_events(&self) -> usize {
        self.events.iter().filter(|event| self.objects.get(event.owner).is_some()).count()
    }

    /// The text of a global, named with its `$`; empty if it is not set.
    pub fn global(&self, name: &str) -> BString {
        let name = self.names.find(name.as_bytes()).unwrap_or(Symbol::NONE);
        self.global_value(name).to_bstring()
    }

    /// Sets a global, named with its `$`.
    pub fn set_global(&mut self, name: &str, text: &[u8]) {
        let name = self.names.intern(name.as_bytes());
        *self.global_mut(name) = text.into();
    }

    /// The name and text of every global that is set, oldest name first.
    pub fn globals(&self) -> impl Iterator<Item = (BString, BString)> {
        self.set_globals()
            .map(|(name, value)| (self.names.text(name).to_owned(), value.to_bstring()))
    }

    /// What the machine stood in for, and how often.
    pub fn stand_ins(&self) -> &BTreeMap<StandIn, u64> {
        &self.stand_ins
    }

    /// The path and content of each file that scripts wrote. None of them has reached the host.
    pub fn written_files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.written()
    }

    /// How many steps scripts have taken.
    pub fn steps(&self) -> u64 {
        self.budget.total
    }
}
