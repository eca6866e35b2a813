//! The directives that source and listings share: settings, and the oddities of a file.

use std::fmt::Write;
use std::str::FromStr;

use bstr::ByteSlice;
use opsmith_base::Diagnostic;
use opsmith_base::printer::Printer;
use opsmith_base::suggest::nearest;
use strum::VariantNames;

use super::{Cob, ExtraTable, Layout, Name, Region};
use crate::check::Rule;
use crate::text::{parse_word, quote};
use crate::{Scale, Settings, Target};

/// The name after the dot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
enum Key {
    Version,
    Target,
    Linear,
    Angular,
    Rounding,
    AngleUnits,
    SoundName,
    Field5,
    ExtraTable,
    Trailer,
    Layout,
    Filler,
    Entry,
    Allow,
    Text,
}

/// A directive whose place among the functions matters.
pub enum Placed {
    /// Checks that one function may break.
    Allow(Vec<Rule>),
    /// Words of the code that are no instructions.
    Text(Vec<u32>),
}

/// What the directives of a file have said.
#[derive(Default)]
pub struct Directives {
    pub settings: Settings,
    pub sounds: Vec<Name<'static>>,
    pub layout: Layout,
    /// Entry points that are not where the function stands, by script.
    pub entries: Vec<(u32, u32)>,
}

impl Directives {
    /// Takes in one directive. Strings among the arguments are already unquoted.
    pub fn apply(
        &mut self,
        name: &[u8],
        arguments: &[&[u8]],
    ) -> Result<Option<Placed>, Diagnostic> {
        let key = name.to_str_lossy().parse().map_err(|_| {
            Diagnostic::error("directive", format!("unknown directive `.{}`", name.as_bstr()))
                .suggest(nearest(name, Key::VARIANTS).map(|near| format!(".{near}")))
        })?;
        self.apply_known(key, arguments).ok_or_else(|| {
            Diagnostic::error("directive", format!("`.{}` takes {}", name.as_bstr(), usage(key)))
        })
    }

    fn apply_known(&mut self, key: Key, arguments: &[&[u8]]) -> Option<Option<Placed>> {
        let (settings, layout) = (&mut self.settings, &mut self.layout);
        match (key, arguments) {
            (Key::Version, [number]) => settings.version = Some(parse_word(number)?),
            (Key::Target, [name]) => settings.target = Some(parsed(name)?),
            (Key::Linear, [scale]) => settings.linear = Some(parsed(scale)?),
            (Key::Angular, [scale]) => settings.angular = Some(parsed(scale)?),
            (Key::Rounding, [name]) => settings.rounding = Some(parsed(name)?),
            (Key::AngleUnits, [b"degrees"]) => settings.angular = Some(Scale::EXACT_ANGULAR),
            (Key::AngleUnits, [b"raw"]) => settings.angular = Some(Scale::RAW),
            (Key::SoundName, [name]) if !name.contains(&0) => {
                self.sounds.push(name.to_vec().into())
            }
            (Key::Field5, [number]) => layout.extra_records = parse_word(number)?,
            (Key::ExtraTable, [b"after_sounds"]) => layout.extra_table = ExtraTable::AfterSounds,
            (Key::ExtraTable, [offset]) => layout.extra_table = ExtraTable::At(parse_word(offset)?),
            (Key::Trailer, [bytes]) => layout.trailer = bytes.to_vec(),
            (Key::Layout, offsets) => {
                layout.offsets = offsets.iter().map(|it| parse_word(it)).collect::<Option<_>>()?;
            }
            (Key::Filler, [at, bytes]) => layout.filler.push((parse_word(at)?, bytes.to_vec())),
            (Key::Entry, [script, at]) => self.entries.push((parse_word(script)?, parse_word(at)?)),
            (Key::Allow, rules) => {
                let rules = rules.iter().map(|rule| parsed(rule)).collect::<Option<_>>()?;
                return Some(Some(Placed::Allow(rules)));
            }
            (Key::Text, [bytes]) => {
                let word =
                    |bytes: &[u8]| bytes.iter().rfold(0, |word, &low| word << 8 | u32::from(low));
                return Some(Some(Placed::Text(bytes.chunks(4).map(word).collect())));
            }
            _ => return None,
        }
        Some(None)
    }

    /// Moves the entry points that `.entry` names.
    pub fn move_entries(&self, cob: &mut Cob) -> Result<(), Diagnostic> {
        for &(script, entry) in &self.entries {
            let fits = entry as usize <= cob.code.len();
            let missing = || {
                let message =
                    format!("`.entry {script}, {entry}` names no script or no word of code");
                Diagnostic::error("directive", message)
            };
            cob.scripts.get_mut(script as usize).filter(|_| fits).ok_or_else(missing)?.entry =
                entry;
        }
        Ok(())
    }
}

fn parsed<T: FromStr>(text: &[u8]) -> Option<T> {
    text.to_str().ok()?.parse().ok()
}

fn usage(key: Key) -> String {
    let one_of = |names: &[&str]| format!("one of: {}", names.join(", "));
    match key {
        Key::Version | Key::Field5 => "a number".into(),
        Key::Target => one_of(Target::VARIANTS),
        Key::Linear | Key::Angular => "a positive number, or a fraction such as 65536/360".into(),
        Key::Rounding => one_of(crate::Rounding::VARIANTS),
        Key::AngleUnits => one_of(&["degrees", "raw"]),
        Key::SoundName => "a string with no zero byte".into(),
        Key::Trailer | Key::Text => "a string".into(),
        Key::ExtraTable => "`after_sounds` or an offset".into(),
        Key::Layout => "a list of offsets".into(),
        Key::Filler => "an offset and a string".into(),
        Key::Entry => "the index of a script and that of a word".into(),
        Key::Allow => one_of(Rule::VARIANTS),
    }
}

/// Prints `.version`, and `.target` where the version alone would not lead to `target`.
pub fn print_version(out: &mut Printer, cob: &Cob, target: Target, depends_on_target: bool) {
    out.put(".version ").integer(cob.version).end_line();
    if depends_on_target || target != Target::of_version(cob.version) {
        out.put(".target ").put(<&str>::from(target)).end_line();
    }
}

/// Prints the sound table, and all that is unusual in the file's layout.
pub fn print_tables(out: &mut Printer, cob: &Cob, regions: &[Region]) {
    let Layout { extra_records, extra_table, trailer, offsets, filler } = &cob.layout;
    if *extra_records != 0 {
        out.put(".field5 ").integer(*extra_records).end_line();
    }
    match extra_table {
        ExtraTable::AfterPieces => &mut *out,
        ExtraTable::AfterSounds => out.line(".extra_table after_sounds"),
        ExtraTable::At(offset) => out.put(".extra_table ").integer(*offset).end_line(),
    };
    if !trailer.is_empty() {
        print_string(out, ".trailer ", trailer);
    }
    if !offsets.is_empty() {
        out.put(".layout ").line(offsets.iter().map(u32::to_string).collect::<Vec<_>>().join(", "));
    }
    for (at, bytes) in filler {
        print_string(out, &format!(".filler {at}, "), bytes);
    }
    for region in regions {
        let moved = region.script.filter(|&script| cob.scripts[script].entry != region.code.start);
        if let Some(script) = moved {
            let _ = writeln!(out, ".entry {script}, {}", cob.scripts[script].entry);
        }
    }
    cob.sounds.iter().for_each(|sound| print_string(out, ".sound_name ", sound));
}

/// Prints the checks that a function breaks.
pub fn print_allowed(out: &mut Printer, rules: &[Rule]) {
    for &rule in rules {
        out.put(".allow ").put(<&str>::from(rule)).end_line();
    }
}

/// Prints the text after a function's code, if it has any.
pub fn print_text(out: &mut Printer, cob: &Cob, region: &Region) {
    if !region.text.is_empty() {
        print_string(out, ".text ", &cob.bytes_at(region.text.clone()));
    }
}

fn print_string(out: &mut Printer, directive: &str, bytes: &[u8]) {
    quote(out.put(directive), bytes);
    out.end_line();
}
