//! What must hold for any input. A target panics if it does not. `fuzz/run` drives them.

mod assets;
mod editor;
mod machines;
mod scripts;

/// Checks one input.
pub type Target = fn(&[u8]);

/// Every target, with its name.
pub const TARGETS: &[(&str, Target)] = &[
    ("bos", |input| scripts::source("unit.bos", input)),
    ("cob", |input| scripts::compiled("unit.cob", input)),
    ("coba", |input| scripts::listing("unit.coba", input)),
    ("cob-machine", machines::cob),
    ("cs", |input| scripts::source("script.cs", input)),
    ("dso", |input| scripts::compiled("script.cs.dso", input)),
    ("dsoa", |input| scripts::listing("script.cs.dsoa", input)),
    ("torque-machine", machines::torque),
    ("bmcl", |input| {
        scripts::source("imp.bmcl", input);
        machines::bmcl(input);
    }),
    ("bwl", |input| {
        scripts::source("ship.bwl", input);
        machines::bwl("ship.bwl", input);
    }),
    ("bwl-stored", |input| {
        scripts::compiled("ship.bwc", input);
        scripts::listing("ship.bwa", input);
        machines::bwl("ship.bwc", input);
        machines::replay(input);
    }),
    ("archive", assets::archive),
    ("model", assets::model),
    ("editor", editor::script),
];

/// The target of this name.
pub fn named(name: &str) -> Option<Target> {
    TARGETS.iter().find(|(known, _)| *known == name).map(|(_, target)| *target)
}
