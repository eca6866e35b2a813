//! A compiled file as parts for `diff`: each function, and the statements of file scope.

use bstr::ByteSlice;
use foldhash::HashSet;
use opsmith_base::outline::Part;

use super::print::Writer;
use crate::asm;
use crate::format::{Code, Dso, Instruction, Scope};
use crate::isa::{Opcode, Operand};
use crate::syntax::Arena;
use crate::syntax::ast::{Item, Script};

/// The parts of a file. Their text is source, or a listing if the code has no source.
pub fn outline(dso: &Dso, code: &Code) -> Vec<Part> {
    let statements = file_scope(code);
    let parts = parts(dso, code, &statements);

    let arena = Arena::new();
    let mut texts = super::script(&arena, dso, code)
        .map(|script| texts(&script, dso))
        .unwrap_or_default()
        .into_iter();
    let part = |(name, instructions): (Vec<u8>, &[Instruction])| Part {
        name: name.to_str_lossy().into_owned(),
        text: texts.next().unwrap_or_else(|| asm::excerpt(dso, code, instructions)),
        meaning: meaning(dso, code, instructions),
    };
    parts.map(part).collect()
}

/// Whether two files have parts of the same meanings, in the same order.
pub(crate) fn mean_same(sides: [(&Dso, &Code); 2]) -> bool {
    let statements = sides.map(|(_, code)| file_scope(code));
    let [one, other] = [0, 1].map(|side| {
        let (dso, code) = sides[side];
        let parts = parts(dso, code, &statements[side]);
        parts.map(move |(_, instructions)| meaning(dso, code, instructions))
    });
    one.eq(other)
}

fn file_scope(code: &Code) -> Vec<Instruction> {
    let is_statement = |instruction: &Instruction| {
        instruction.scope == Scope::Global && instruction.opcode != Opcode::FuncDecl
    };
    code.instructions.iter().copied().filter(is_statement).collect()
}

/// The name and the instructions of file scope, then those of each function.
fn parts<'a>(
    dso: &'a Dso,
    code: &'a Code,
    statements: &'a [Instruction],
) -> impl Iterator<Item = (Vec<u8>, &'a [Instruction])> {
    let functions =
        code.functions().map(|function| (dso.function_name(code, function[0]), function));
    std::iter::once((b"file scope".to_vec(), statements)).chain(functions)
}

/// The source of file scope, then that of each function.
fn texts(script: &Script, dso: &Dso) -> Vec<Vec<u8>> {
    let text = |items: &[Item]| {
        let mut writer = Writer::new(&script.symbols, dso.target, 0);
        writer.items(items);
        // Blank lines come from line numbers, which do not count.
        writer
            .out
            .text()
            .lines_with_terminator()
            .filter(|&line| line != b"\n")
            .flatten()
            .copied()
            .collect()
    };
    let (mut statements, mut functions) = (Vec::new(), Vec::new());
    for item in script.items {
        match item {
            Item::Statement(_) => statements.push(*item),
            Item::Function(_) => functions.push(text(&[*item])),
            Item::Package(package) => functions
                .extend(package.functions.iter().map(|function| text(&[Item::Function(function)]))),
        }
    }
    std::iter::once(text(&statements)).chain(functions).collect()
}

/// The instructions with literals by value, names in lower case, and jumps by distance. Whether a
/// parameter is lost depends on the rest of the file, so one that the body never mentions has no name.
fn meaning(dso: &Dso, code: &Code, instructions: &[Instruction]) -> Vec<u8> {
    let is_mention = |instruction: &&Instruction| {
        matches!(instruction.opcode, Opcode::SetVar | Opcode::SetVarCreate | Opcode::LoadIdent)
    };
    let parameters = instructions.first().map_or(&[][..], |&first| code.parameters(first));
    let mentions = instructions.iter().filter(is_mention).map(|&it| code.operands(it)[0]);
    let mentioned: HashSet<u32> =
        if parameters.is_empty() { HashSet::default() } else { mentions.collect() };
    let mut meaning = Vec::with_capacity(8 * instructions.len());
    for &instruction in instructions {
        meaning.push(instruction.opcode as u8);
        if instruction.end == instruction.address + 1 {
            continue;
        }
        let tables = dso.tables(instruction.scope);
        for (index, (kind, word)) in code.typed_operands(instruction).enumerate() {
            let is_parameter = index >= instruction.opcode.info().operands.len();
            match kind {
                Operand::Name if is_parameter && !mentioned.contains(&word) => {}
                Operand::Name => {
                    meaning.extend(dso.global.string(word).iter().map(u8::to_ascii_lowercase))
                }
                Operand::Text | Operand::Tag => meaning.extend(tables.string(word)),
                Operand::Float => meaning.extend(tables.floats[word as usize].to_le_bytes()),
                Operand::Address => {
                    meaning.extend(word.wrapping_sub(instruction.address).to_le_bytes())
                }
                Operand::Number | Operand::NameCount => meaning.extend(word.to_le_bytes()),
            }
            meaning.push(0);
        }
    }
    meaning
}
