//! The keywords, ports, effects and call-ins of BOS, with what they mean.

use std::sync::{Arc, LazyLock};

use opsmith_cob::constants::{self, Constant, Family};
use opsmith_cob::{Target, call_ins};
use strum::VariantArray;

use crate::ide::index::{Kind, Word, rows, vocabulary};

const KEYWORDS: &str = include_str!("keywords.txt");
const CONSTANTS: &str = include_str!("constants.txt");
const CALL_INS: &str = include_str!("call_ins.txt");

/// The words for a target.
pub(super) fn of(target: Target) -> Arc<[Word]> {
    static WORDS: LazyLock<Vec<Arc<[Word]>>> = LazyLock::new(|| {
        let words = |&target| {
            let constants = constants::all().map(constant);
            vocabulary(Word::keywords(KEYWORDS).chain(constants).chain(call_ins(target)))
        };
        Target::VARIANTS.iter().map(words).collect()
    });
    Arc::clone(&WORDS[target as usize])
}

pub(super) fn kind_of(constant: &Constant) -> Kind {
    if constant.family == Family::Port { Kind::Port } else { Kind::Constant }
}

fn constant(constant: Constant) -> Word {
    let Constant { name, value, family, targets } = constant;
    let row = rows(CONSTANTS).find(|(usage, _)| usage.split('(').next() == Some(name));
    let (usage, meaning) = row.unwrap_or((name, ""));
    let what = match family {
        Family::Port => format!("Port {value}"),
        Family::Explosion => format!("Flag {value} of `explode`"),
        Family::Effect => format!("Effect {value} of `emit-sfx`"),
    };
    let targets: Vec<_> = targets.iter().map(|target| format!("`{target}`")).collect();
    let description = format!("{meaning} {what}, on {}.", targets.join(", "));
    Word::new(name, kind_of(&constant), usage, description.trim_start())
}

fn call_ins(target: Target) -> impl Iterator<Item = Word> {
    let named = rows(CALL_INS).flat_map(|(names, when)| names.split(' ').map(move |it| (it, when)));
    named.filter_map(move |(name, when)| {
        let usage =
            format!("{name}({})", call_ins::find(name.as_bytes(), target)?.parameters.join(", "));
        let snippet = Some(format!("{usage}\n{{\n\t${{}}\n}}"));
        Some(Word {
            snippet,
            ..Word::new(name, Kind::Event, usage, &format!("The engine calls it {when}"))
        })
    })
}

/// The name under which a call-in is listed: weapon 1 stands for all weapons.
pub(super) fn listed_name(name: &str) -> Option<String> {
    call_ins::find(name.as_bytes(), Target::Recoil)?;
    let stem = name.trim_end_matches(|character: char| character.is_ascii_digit());
    Some(match stem.strip_suffix("Weapon").unwrap_or(stem) {
        _ if stem == name => name.to_owned(),
        verb @ ("Aim" | "AimFrom" | "Query" | "Fire") => format!("{verb}Weapon1"),
        verb => format!("{verb}1"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_names_something_that_the_compiler_knows() {
        for (usage, _) in rows(CONSTANTS) {
            assert!(
                constants::named(usage.split('(').next().unwrap().as_bytes()).is_some(),
                "{usage}"
            );
        }
        for name in rows(CALL_INS).flat_map(|(names, _)| names.split(' ')) {
            assert_eq!(listed_name(name).as_deref(), Some(name));
        }
        for Word { name, .. } in Word::keywords(KEYWORDS) {
            let mut keywords = opsmith_cob::syntax::token::KEYWORDS.iter();
            assert!(keywords.any(|(it, _)| it.eq_ignore_ascii_case(&name)), "{name}");
        }
    }
}
