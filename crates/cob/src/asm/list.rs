//! COB to listing.

use bstr::ByteSlice;
use foldhash::HashSet;
use opsmith_base::Diagnostic;
use opsmith_base::listing::{Jump, with_arrows};
use opsmith_base::printer::Printer;
use opsmith_base::suggest::nearest;

use super::mnemonic;
use crate::Target;
use crate::check::{check, rules_by_script};
use crate::format::{Cob, Instruction, Region, directive};
use crate::isa::{AXES, Operand};
use crate::text::{is_identifier, quote};

/// The column of the operands, from that of the mnemonic.
const MNEMONIC_WIDTH: usize = 17;

/// How to lay out a listing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style<'a> {
    /// Draws an arrow for each jump.
    pub arrows: bool,
    /// Lists only the functions of this name, in any letter case.
    pub function: Option<&'a str>,
}

/// Lists a file. The whole listing assembles to the same bytes, with no flag.
pub fn disassemble(cob: &Cob, target: Target, style: Style) -> Result<Vec<u8>, Diagnostic> {
    let mut regions = cob.regions();
    let allowed = rules_by_script(&check(cob, target), cob.scripts.len());
    let mut lister = Lister::new(cob);
    let mut out = Printer::new("", 256 + cob.code.len() * 16);
    if let Some(wanted) = style.function.map(str::as_bytes) {
        regions.retain(|it| {
            it.script.is_some_and(|script| cob.scripts[script].name.eq_ignore_ascii_case(wanted))
        });
        if regions.is_empty() {
            let error = Diagnostic::error(
                "unknown-name",
                format!("there is no function `{}`", wanted.as_bstr()),
            );
            return Err(
                error.suggest(nearest(wanted, cob.scripts.iter().map(|script| &script.name)))
            );
        }
    } else {
        directive::print_version(&mut out, cob, target, false);
        out.put(".statics ").integer(cob.statics).end_line();
        directive::print_tables(&mut out, cob, &regions);
        cob.pieces.iter().for_each(|piece| print_declaration(&mut out, ".piece ", piece));
    }
    for region in &regions {
        if !out.text().is_empty() {
            out.end_line();
        }
        if let Some(script) = region.script {
            print_declaration(&mut out, ".script ", &cob.scripts[script].name);
            directive::print_allowed(&mut out, &allowed[script]);
        }
        if style.arrows {
            let mut plain = Printer::new("", region.code.len() * 16);
            let jumps = lister.region(&mut plain, region);
            out.put(with_arrows(plain.text(), &jumps));
        } else {
            lister.region(&mut out, region);
        }
        directive::print_text(&mut out, cob, region);
    }
    Ok(out.finish())
}

fn print_declaration(out: &mut Printer, directive: &str, name: &[u8]) {
    out.put(directive);
    if is_identifier(name) {
        _ = out.put(name)
    } else {
        quote(out, name)
    }
    out.end_line();
}

/// The names that find their index again: plain ones, at their first use.
fn usable<'a>(names: impl Iterator<Item = &'a [u8]>) -> Vec<Option<&'a [u8]>> {
    let mut seen = HashSet::default();
    names.map(|name| (is_identifier(name) && seen.insert(name)).then_some(name)).collect()
}

struct Lister<'a> {
    cob: &'a Cob<'a>,
    pieces: Vec<Option<&'a [u8]>>,
    scripts: Vec<Option<&'a [u8]>>,
    /// For each address of the region, its line if it has a label.
    label_lines: Vec<Option<usize>>,
}

impl<'a> Lister<'a> {
    fn new(cob: &'a Cob) -> Self {
        let pieces = usable(cob.pieces.iter().map(|piece| &**piece));
        let scripts = usable(cob.scripts.iter().map(|script| &*script.name));
        Self { cob, pieces, scripts, label_lines: Vec::new() }
    }

    /// Prints a region's code, and gives its jumps by line.
    fn region(&mut self, out: &mut Printer, Region { code, .. }: &Region) -> Vec<Jump> {
        let instructions = || self.cob.instructions(code.clone());
        let offset = |address: u32| address.wrapping_sub(code.start) as usize;
        let mut is_target = vec![false; code.len() + 1];
        for to in instructions().filter_map(|instruction| instruction.jump_target()) {
            is_target.get_mut(offset(to)).into_iter().for_each(|is_target| *is_target = true);
        }
        self.label_lines = vec![None; code.len() + 1];
        let mut line = 0;
        for address in instructions().map(|instruction| instruction.address).chain([code.end]) {
            self.label_lines[offset(address)] = is_target[offset(address)].then_some(line);
            line += 1 + usize::from(is_target[offset(address)]);
        }

        let (mut jumps, mut line) = (Vec::new(), 0);
        for instruction in instructions() {
            line += self.label(out, instruction.address, offset(instruction.address));
            let to = instruction.jump_target().and_then(|to| *self.label_lines.get(offset(to))?);
            jumps.extend(to.map(|to| Jump { from: line, to }));
            self.instruction(out, &instruction, to.is_some());
            line += 1;
        }
        self.label(out, code.end, code.len());
        jumps
    }

    /// Prints the label of an address, if it has one, and gives the number of lines.
    fn label(&self, out: &mut Printer, address: u32, offset: usize) -> usize {
        self.label_lines[offset].map_or(0, |_| {
            print_offset(out.put("L_"), address).put(":").end_line();
            1
        })
    }

    fn instruction(&self, out: &mut Printer, instruction: &Instruction, has_label: bool) {
        let start = print_offset(out, instruction.address).put("  ").text().len();
        mnemonic::print(out, instruction.word, instruction.op);
        let width = out.text().len() - start;
        let mut separator = &[b' '; MNEMONIC_WIDTH][width.min(MNEMONIC_WIDTH - 1)..];
        for (kind, word) in instruction.typed_operands() {
            out.put(std::mem::replace(&mut separator, b", "));
            let name = match kind {
                Operand::Piece => self.pieces.get(word as usize).copied().flatten(),
                Operand::Script => self.scripts.get(word as usize).copied().flatten(),
                Operand::Axis => AXES.get(word as usize).map(|axis| axis.as_bytes()),
                _ => None,
            };
            match name {
                Some(name) => out.put(name),
                None if kind == Operand::Address && has_label => print_offset(out.put("L_"), word),
                None => out.integer(word as i32),
            };
        }
        out.end_line();
    }
}

/// An address as a byte offset, in at least four hexadecimal digits.
fn print_offset(out: &mut Printer, address: u32) -> &mut Printer {
    let offset = address * 4;
    let digits: [u8; 8] =
        std::array::from_fn(|at| b"0123456789ABCDEF"[(offset >> (28 - 4 * at) & 15) as usize]);
    out.put(&digits[(offset.leading_zeros() as usize / 4).min(4)..])
}
