//! The state of code generation, and the steps that concern the whole file.

use opsmith_base::{Diagnostic, Diagnostics};

use super::function::Frame;
use super::names::Names;
use super::{Front, Literal, SourceMap};
use crate::check::{Finding, Rule};
use crate::format::directive::{Directives, Placed};
use crate::format::{Cob, ExtraTable, KINGDOMS_VERSION, Script, TA_VERSION};
use crate::isa::Op;
use crate::places::Places;
use crate::preprocess::Origins;
use crate::syntax::token::Place;
use crate::syntax::tree::{Expr, Item};
use crate::{Dialect, Options, Scales, Settings, Target};

pub(super) struct Generator<'a> {
    pub origins: &'a Origins<'a>,
    pub diagnostics: Diagnostics,
    pub dialect: Dialect,
    pub target: Target,
    pub version: u32,
    pub scales: Scales,
    pub stated: Settings,
    pub optimize: bool,
    /// Whether kbot may have written the file, whose older versions put raw integers in `< >`.
    pub may_have_raw_angles: bool,
    pub names: Names<'a>,
    pub frame: Frame<'a>,
    pub code: Vec<u32>,
    /// Marks each statement, and each operator that a target may lack.
    pub places: Places<Place>,
    pub literals: Vec<Literal>,
    pub findings: Vec<Finding>,
    /// The open operator chains.
    pub chain: Vec<(Op, &'a Expr<'a>, Place)>,
    pub directives: Directives,
    /// What each directive among the functions says, in order.
    placed: std::vec::IntoIter<Option<Placed>>,
}

impl<'a> Generator<'a> {
    /// Reads the directives, and so settles the settings.
    pub fn new(
        front: &'a Front<'a>,
        options: &Options,
        mut diagnostics: Diagnostics,
        maps: bool,
    ) -> Self {
        let origins = &front.preprocessed.origins;
        let (mut directives, mut placed) = (Directives::default(), Vec::new());
        for item in &front.items {
            let Item::Directive(name, arguments) = item else { continue };
            let before = directives.settings;
            let said = directives.apply(name.text, arguments);
            placed.push(
                said.map_err(|it| diagnostics.push(origins.locate(it, name.place))).ok().flatten(),
            );
            let (flags, own) = (options.stated, directives.settings);
            if own.over(flags).scales(Target::Ta) != flags.over(own).scales(Target::Ta)
                && before.over(flags).scales(Target::Ta) == flags.over(before).scales(Target::Ta)
            {
                let warning = Diagnostic::warning(
                    "settings",
                    "a flag overrides the scales that this file states",
                );
                diagnostics.push(origins.locate(warning, name.place));
            }
        }
        let own = Settings {
            version: directives.settings.version.or(front.preprocessed.version),
            ..directives.settings
        };
        let stated = Settings { dialect: Some(front.dialect), ..options.around(own) };
        let target = stated.target.unwrap_or(stated.version.map_or(Target::Ta, Target::of_version));
        let is_kingdoms = target == Target::Tak && front.dialect != Dialect::Barsc;
        let words = front.preprocessed.tokens.len() * 2 / 3;
        Self {
            origins,
            diagnostics,
            dialect: front.dialect,
            target,
            version: stated.version.unwrap_or(if is_kingdoms {
                KINGDOMS_VERSION
            } else {
                TA_VERSION
            }),
            scales: stated.scales(target),
            stated,
            optimize: options.optimize,
            may_have_raw_angles: directives.settings.version.is_some()
                && stated.angular.is_none()
                && front.dialect == Dialect::None,
            names: Names::new(std::mem::take(&mut directives.sounds), maps),
            frame: Frame::default(),
            code: Vec::with_capacity(words),
            places: Places::with_capacity(words / 4),
            literals: Vec::with_capacity(words / 5),
            findings: Vec::new(),
            chain: Vec::new(),
            directives,
            placed: placed.into_iter(),
        }
    }

    pub fn file(&mut self, items: &'a [Item<'a>]) -> Cob<'a> {
        let cob = self.unchecked_file(items);
        if !self.diagnostics.has_errors() {
            for (finding, place) in self.places.check(&cob, self.target) {
                self.report(finding.diagnostic(), place);
                self.findings.push(finding);
            }
        }
        cob
    }

    pub fn unchecked_file(&mut self, items: &'a [Item<'a>]) -> Cob<'a> {
        if items.is_empty() {
            let warning = Diagnostic::warning(
                "empty",
                "this file declares nothing, so its unit has no script",
            );
            self.report(warning, Place::default());
        }
        self.declare(items);
        let (mut scripts, mut allowed) = (Vec::new(), Vec::new());
        for item in items {
            match item {
                Item::Directive(..) => match self.placed.next().flatten() {
                    Some(Placed::Allow(rules)) => allowed.extend(rules),
                    Some(Placed::Text(words)) => self.code.extend(words),
                    None => {}
                },
                Item::Function(function) => {
                    let name = function.declared.stored.unwrap_or(function.declared.name.text);
                    scripts.push(Script { name: name.into(), entry: self.here() });
                    self.function(function, scripts.len() - 1, allowed.contains(&Rule::SkippedVar));
                    let header = (function.declared.name.place, std::mem::take(&mut allowed));
                    self.places.headers.push(header);
                }
                Item::NeverRun(body) => self.outside_functions(body),
                Item::Pieces(_) | Item::Statics(_) | Item::Sounds(_) => {}
            }
        }
        self.near_misses();
        let mut cob = self.assemble(scripts);
        if let Err(error) = self.directives.move_entries(&mut cob) {
            self.diagnostics.push(error);
        }
        cob
    }

    fn assemble(&mut self, scripts: Vec<Script<'a>>) -> Cob<'a> {
        let mut layout = std::mem::take(&mut self.directives.layout);
        if self.dialect.is_scriptor() && layout.extra_table == ExtraTable::default() {
            layout.extra_table = ExtraTable::AfterSounds;
        }
        // Only version 6 has a sound table.
        let needs_sounds = !self.names.sounds.is_empty() && self.target != Target::Ta;
        if needs_sounds && self.stated.version.is_none() && self.dialect == Dialect::None {
            self.version = KINGDOMS_VERSION;
        }
        Cob {
            version: self.version,
            scripts,
            pieces: self.names.stored_pieces(),
            sounds: std::mem::take(&mut self.names.sounds),
            statics: self.names.statics,
            code: std::mem::take(&mut self.code),
            layout,
        }
    }

    pub fn source_map(&mut self) -> SourceMap {
        let statements = self.places.marks.iter().map(|&(address, place)| {
            let (file, span) = self.origins.written(place);
            (address, file.clone(), span)
        });
        SourceMap {
            statements: statements.collect(),
            symbols: self.names.symbols.take().unwrap_or_default(),
        }
    }

    #[cold]
    pub fn report(&mut self, diagnostic: Diagnostic, place: Place) {
        self.diagnostics.push(self.origins.locate(diagnostic, place));
    }

    #[inline]
    pub fn here(&self) -> u32 {
        self.code.len() as u32
    }

    #[inline]
    pub fn mark(&mut self, place: Place) {
        self.places.marks.push((self.here(), place));
    }

    #[inline]
    pub fn emit(&mut self, op: Op) {
        self.code.push(op.word());
    }

    #[inline]
    pub fn emit_with(&mut self, op: Op, operand: u32) {
        self.code.extend_from_slice(&[op.word(), operand]);
    }

    /// Takes back the code from `address` on.
    pub fn rewind(&mut self, address: u32) {
        self.code.truncate(address as usize);
        while self.places.marks.pop_if(|mark| mark.0 > address).is_some() {}
    }
}
