//! The one table of built-ins: those that the machine has, and those that it stands in for.

use std::sync::LazyLock;

use opsmith_torque::Target;
use opsmith_torque::builtins::Builtins;
use opsmith_torque::target::Syntax;

use super::{classes, world};
use crate::builtins::TABLES;

// Each line is a usage, with the counts of the engine's source. Where games are known to differ
// from that, it accepts any count.
const FUNCTIONS: &str = include_str!("functions.txt");
/// The retail game has other controls than the source, so their methods accept any count.
const METHODS: &str = include_str!("methods.txt");
/// The functions that the later engines share. Games change all but those of the console.
const LATER_FUNCTIONS: &str = include_str!("later_functions.txt");

/// The functions, methods and classes of a target's engine. After Tribes 2 they are only those
/// that the games share.
pub fn builtins_of(target: &Target) -> &'static Builtins {
    static TRIBES: LazyLock<Builtins> = LazyLock::new(|| table(&[FUNCTIONS, METHODS]));
    static LATER: LazyLock<Builtins> = LazyLock::new(|| table(&[LATER_FUNCTIONS]));
    if target.syntax == Syntax::Tribes { &TRIBES } else { &LATER }
}

fn table(lists: &[&'static str]) -> Builtins {
    let own = TABLES.into_iter().chain([world::BUILTINS]).flatten().map(|builtin| builtin.usage);
    Builtins::new(own.chain(lists.iter().flat_map(|list| list.lines())), classes::all())
}
