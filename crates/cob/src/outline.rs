//! A file as parts that `diff` can compare.

use bstr::ByteSlice;
use opsmith_base::outline::Part;

use crate::decompile::Draft;
use crate::format::{Cob, Region};
use crate::isa::Operand;
use crate::{Settings, Target};

/// The declarations, and then each function. The scales do not depend on the file, so that equal
/// code reads the same in two of them.
pub fn outline(cob: &Cob, settings: Settings, target: Target) -> Vec<Part> {
    let Draft { text, regions, .. } = Draft::write(cob, target, settings.scales(target), &[]);
    let first = regions.first().map_or(text.len(), |(_, range)| range.start - 1);
    let names = cob.pieces.iter().chain(&cob.sounds).map(|name| name.to_ascii_lowercase());
    let counts = [cob.version, cob.statics, cob.pieces.len() as u32].map(u32::to_le_bytes).concat();
    let declarations = Part {
        name: "(declarations)".into(),
        text: text[..first].to_vec(),
        meaning: [counts, bstr::join([0], names)].concat(),
    };
    let functions = regions.into_iter().map(|(region, range)| Part {
        name: region
            .script
            .map_or("(outside functions)".into(), |it| cob.scripts[it].name.to_str_lossy().into()),
        text: text[range].to_vec(),
        meaning: meaning(cob, &region),
    });
    std::iter::once(declarations).chain(functions).collect()
}

/// The code, with names for indexes and with jumps from the function's start, so that a change
/// elsewhere in the file does not show here.
fn meaning(cob: &Cob, region: &Region) -> Vec<u8> {
    let mut meaning = Vec::new();
    for instruction in cob.instructions(region.code.clone()) {
        meaning.extend(instruction.word.to_le_bytes());
        for (kind, word) in instruction.typed_operands() {
            let name = match kind {
                Operand::Piece => cob.pieces.get(word as usize),
                Operand::Script => cob.scripts.get(word as usize).map(|script| &script.name),
                Operand::Sound => cob.sounds.get(word as usize),
                _ => None,
            };
            match name {
                Some(name) => meaning.extend(name.iter().map(u8::to_ascii_lowercase).chain([0])),
                None if kind == Operand::Address => {
                    meaning.extend(word.wrapping_sub(region.code.start).to_le_bytes())
                }
                None => meaning.extend(word.to_le_bytes()),
            }
        }
    }
    meaning
}
