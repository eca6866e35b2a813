//! From text and files to code that runs: `eval`, `exec` and the game's rule for `.dso` files.

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use foldhash::HashMap;
use opsmith_base::{Diagnostic, Severity, SourceFile};
use opsmith_torque::compile::{Options, compile};
use opsmith_torque::format::Code;
use opsmith_torque::target::TARGETS;
use opsmith_torque::{Dso, Target};

use crate::program::{Function, Origin};
use crate::value::Value;
use crate::{Host, Machine, decode};

/// What warnings call the text of an `eval`.
pub const EVAL_NAME: &str = "<eval>";
/// What warnings call the text that comes from outside the machine.
pub const INPUT_NAME: &str = "<input>";

/// How many texts of `eval` stay compiled, and how long each may be.
const CACHED_EVALS: usize = 1024;
const CACHED_EVAL_BYTES: usize = 1024;

/// A file to run.
#[derive(Clone, Debug)]
pub enum Script {
    /// TorqueScript.
    Source(Arc<SourceFile>),
    /// A DSO file.
    Compiled {
        /// What warnings call it.
        name: String,
        /// Its content.
        bytes: Vec<u8>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compilation {
    /// Through a DSO, which loses the parameters that the file names nowhere else.
    ToFile,
    InMemory,
}

impl Compilation {
    pub fn of_file(name: &str) -> Self {
        let is_mission =
            name.rsplit_once('.').is_some_and(|(_, end)| end.eq_ignore_ascii_case("mis"));
        if is_mission { Self::InMemory } else { Self::ToFile }
    }

    /// A variant of a target that records every line, for the sake of warnings.
    fn variant_of(self, target: &'static Target) -> &'static Target {
        static VARIANTS: LazyLock<Vec<[Target; 2]>> = LazyLock::new(|| {
            let variants = TARGETS.iter().map(|target| {
                [target.keeps_parameters, true].map(|keeps_parameters| Target {
                    lines_everywhere: true,
                    keeps_parameters,
                    ..*target
                })
            });
            variants.collect()
        });
        let variants = VARIANTS.iter().find(|[variant, _]| variant.name == target.name);
        variants.map_or(target, |variants| &variants[self as usize])
    }
}

/// Texts that `eval` compiled while the namespaces had one version, and so would bind alike.
#[derive(Default)]
pub struct EvalCache {
    version: u64,
    functions: HashMap<Vec<u8>, Rc<Function>>,
}

/// Code remembers what its calls found, so a copy of the machine starts afresh.
impl Clone for EvalCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// The compiler counts only line feeds, as the engine does, and an editor counts a lone CR too.
fn with_line_feeds(source: &Arc<SourceFile>) -> Arc<SourceFile> {
    let text = source.text();
    let mut lone = memchr::memchr_iter(b'\r', text).filter(|&at| !text[at..].starts_with(b"\r\n"));
    let Some(first) = lone.next() else { return Arc::clone(source) };
    let mut text = text.to_vec();
    lone.chain([first]).for_each(|at| text[at] = b'\n');
    SourceFile::new(source.name(), text)
}

/// Compiles a source for the machine to run.
pub fn build(
    source: &Arc<SourceFile>,
    compilation: Compilation,
    target: &'static Target,
) -> Result<(Dso, Code), Vec<Diagnostic>> {
    let target = Some(compilation.variant_of(target));
    let options = Options { target, own_lines: true, marks_loop_ends: true, ..Options::default() };
    let compiled = compile(&with_line_feeds(source), &options);
    let dso = compiled.into_result().map_err(|found| found.to_vec())?;
    let code = dso.decode().expect("the compiler makes well-formed code");
    Ok((dso, code))
}

impl Machine {
    pub(crate) fn compile(
        &mut self,
        source: &Arc<SourceFile>,
        compilation: Compilation,
    ) -> Result<Rc<Function>, Vec<Diagnostic>> {
        self.budget.charge(source.text().len() * 4 + 200);
        let (dso, code) = build(source, compilation, self.options.target)?;
        self.decode((&dso, &code), Origin::of_source(source, false)).map_err(|error| vec![error])
    }

    /// Compiles a file that a debugger, if there is one, can show and stop in.
    pub(crate) fn compile_shown(
        &mut self,
        source: &Arc<SourceFile>,
    ) -> Result<Rc<Function>, Vec<Diagnostic>> {
        let Some(builds) = &self.builds else {
            return self.compile(source, Compilation::of_file(source.name()));
        };
        // A replay must count the same steps, whether or not the file was built before.
        self.budget.charge(source.text().len() + 200);
        let (dso, code) = &*builds.get(source, self.options.target)?;
        self.decode((dso, code), Origin::of_source(source, true)).map_err(|error| vec![error])
    }

    pub(crate) fn decode(
        &mut self,
        file: (&Dso, &Code),
        origin: Origin,
    ) -> Result<Rc<Function>, Diagnostic> {
        decode::decode(file, origin, &mut self.names).map(Rc::new)
    }

    pub(crate) fn eval(&mut self, host: &mut dyn Host, text: &[u8]) -> Value {
        let (cache, version) = (&mut self.evaluated, self.namespaces.version());
        if cache.version != version || cache.functions.len() >= CACHED_EVALS {
            *cache = EvalCache { version, functions: HashMap::default() };
        }
        if let Some(function) = cache.functions.get(text).cloned() {
            return self.run_outside(host, function);
        }
        let compiled = self.compile(&SourceFile::new(EVAL_NAME, text), Compilation::InMemory);
        let Some(function) = self.or_warn(host, compiled) else { return Value::EMPTY };
        if text.len() <= CACHED_EVAL_BYTES {
            self.evaluated.functions.insert(text.to_vec(), Rc::clone(&function));
        }
        self.run_outside(host, function)
    }

    /// The code that `exec` runs: the compiled file unless the source is newer or the version is
    /// wrong, and also if the source has an error.
    pub(crate) fn load(&mut self, host: &mut dyn Host, path: &str) -> Option<Rc<Function>> {
        let compiled_path = format!("{path}.dso");
        let source_time = self.files.time(host, path);
        let compiled_time = (Compilation::of_file(path) == Compilation::ToFile)
            .then(|| self.files.time(host, &compiled_path))
            .flatten();
        if source_time.is_none() && compiled_time.is_none() {
            self.warn(host, "missing-file", |_| format!("there is no script `{path}`"));
            return None;
        }
        let is_current = compiled_time >= source_time;
        let current = is_current.then(|| self.load_compiled(host, &compiled_path)).flatten();
        current.or_else(|| self.load_source(host, path)).or_else(|| {
            compiled_time
                .filter(|_| !is_current)
                .and_then(|_| self.load_compiled(host, &compiled_path))
        })
    }

    fn load_source(&mut self, host: &mut dyn Host, path: &str) -> Option<Rc<Function>> {
        let compiled = match self.shown_source(host, path) {
            Some(source) => self.compile_shown(&source),
            None => {
                let source = SourceFile::from_saved(path, &self.files.read(host, path)?);
                self.compile(&source, Compilation::of_file(path))
            }
        };
        self.or_warn(host, compiled)
    }

    fn shown_source(&self, host: &mut dyn Host, path: &str) -> Option<Arc<SourceFile>> {
        (self.builds.is_some() && !self.files.is_written(path)).then(|| host.shown_source(path))?
    }

    fn load_compiled(&mut self, host: &mut dyn Host, path: &str) -> Option<Rc<Function>> {
        let bytes = self.files.read(host, path)?;
        self.budget.charge_bytes(bytes.len());
        let version = self.options.target.version;
        if !bytes.starts_with(&version.to_le_bytes()) {
            self.warn(host, "wrong-version", |_| format!("`{path}` is not of version {version}"));
            return None;
        }
        if let Some(source) = self.shown_source(host, path) {
            let compiled = self.compile_shown(&source);
            return self.or_warn(host, compiled);
        }
        self.budget.charge(bytes.len() * 4);
        let read = Dso::read(&bytes).map_err(|mut error| {
            error.message = format!("in `{path}`: {}", error.message);
            error
        });
        let decoded =
            read.and_then(|(dso, code)| self.decode((&dso, &code), Origin::compiled(path)));
        self.or_warn(host, decoded.map_err(|error| vec![error]))
    }

    /// Writes the compiled form of a source among the written files, as `compile` does.
    pub(crate) fn compile_file(&mut self, host: &mut dyn Host, path: &str) -> Option<()> {
        let source = SourceFile::from_saved(path, &self.files.read(host, path)?);
        self.budget.charge(source.text().len() * 4);
        let options = Options { target: Some(self.options.target), ..Options::default() };
        let compiled = compile(&source, &options).into_result().map_err(|found| found.to_vec());
        if let Some(dso) = self.or_warn(host, compiled) {
            *self.files.open(host, &format!("{path}.dso"), false) = dso.to_bytes();
        }
        Some(())
    }

    /// The game goes on after code that it cannot load, so its first error is a warning.
    fn or_warn<T>(&mut self, host: &mut dyn Host, loaded: Result<T, Vec<Diagnostic>>) -> Option<T> {
        let found = match loaded {
            Ok(value) => return Some(value),
            Err(found) => found,
        };
        let error = found.into_iter().find(|found| found.severity == Severity::Error)?;
        if self.is_first_warning(error.code) {
            host.warn(self.with_call_stack(Diagnostic { severity: Severity::Warning, ..error }));
        }
        None
    }
}
