//! A table of measures against their bars, printed as Markdown.

use std::fmt::Display;

use anyhow::{Result, ensure};

/// Prints each row as it is measured.
pub struct Table {
    missed: usize,
}

impl Table {
    pub fn start() -> Self {
        println!("| measure | result | bar | met |\n|---|---|---|---|");
        Self { missed: 0 }
    }

    /// A measure with a bar.
    pub fn row(
        &mut self,
        measure: impl Display,
        result: impl Display,
        bar: impl Display,
        met: bool,
    ) {
        self.missed += usize::from(!met);
        println!("| {measure} | {result} | {bar} | {} |", if met { "yes" } else { "**no**" });
    }

    /// A figure with no bar.
    pub fn figure(&mut self, measure: impl Display, result: impl Display) {
        println!("| {measure} | {result} | | |");
    }

    /// Fails if a bar was missed.
    pub fn finish(self) -> Result<()> {
        ensure!(self.missed == 0, "{} bars were missed", self.missed);
        Ok(())
    }
}
