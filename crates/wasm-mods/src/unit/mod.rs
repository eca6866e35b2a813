//! The panel for units: a script's controls, its model, and a run that can be shown at any moment.

mod controls;
mod figure;
mod inputs;
mod lanes;
mod run;
mod scene;
mod script;
mod state;
#[cfg(test)]
mod tests;

pub use self::figure::UnitFigure;
pub use self::run::UnitRun;
pub use self::script::UnitScript;
