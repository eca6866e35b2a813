//! Names for lost parameters. The file keeps only each one's length, and nothing uses them, so any
//! name of that length will do that the file does not hold otherwise.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use foldhash::HashMap;
use opsmith_base::Diagnostic;

use super::no_source;
use crate::format::{Code, Dso, Instruction, Scope};
use crate::syntax::{Arena, Symbol, Symbols};

/// No token of the engine's is longer.
const MAX_NAME_BYTES: usize = 4096;

/// The parameters of the engine's callbacks as the stock scripts name them, with `|` between
/// customs. A name that ends in `*` stands for every function that starts so.
const CUSTOMS: &[(&str, &str)] = &[("serverCmd*", "%client"), ("onCollision", "%data %obj %col")];

/// What the first parameter of a method is called, and the only one of a plain function.
const RECEIVERS: &str = "%this|%data|%game|%obj|%db|%datablock";

/// Each lost parameter's offset, in order, with a name for it.
pub(super) fn name_parameters<'a>(
    arena: &'a Arena,
    dso: &'a Dso,
    code: &Code,
    symbols: &mut Symbols<'a>,
) -> Result<Vec<(u32, Symbol)>, Diagnostic> {
    if !dso.names.entries().any(|(offset, _)| dso.is_lost(offset)) {
        return Ok(Vec::new());
    }
    let mut uses: BTreeMap<u32, Vec<(Instruction, usize)>> = BTreeMap::new();
    for declaration in code.functions().map(|function| function[0]) {
        for (position, &offset) in code.parameters(declaration).iter().enumerate() {
            if dso.is_lost(offset) {
                uses.entry(offset).or_default().push((declaration, position));
            }
        }
    }
    // A literal that equals a parameter in any letter case would keep it from being lost.
    for entry in
        dso.string_entries(code, Scope::Global).iter().filter(|entry| entry.text.starts_with(b"%"))
    {
        symbols.name(entry.text);
    }
    let mut serials: HashMap<usize, usize> = HashMap::default();
    let next_offsets = uses.keys().skip(1).map(Some).chain([None]);
    let name_one =
        |((&offset, places), next): ((&u32, &Vec<(Instruction, usize)>), Option<&u32>)| {
            let length = next.map(|next| (next - offset - 1) as usize);
            let is_free = |name: &[u8]| symbols.find_name(name).is_none();
            let customs = places
                .iter()
                .flat_map(|&(function, position)| customary(dso, code, function, position));
            let mut customs =
                customs.filter(|name| length.is_none_or(|length| name.len() == length));
            let name = customs.find(|name| is_free(name)).map(Vec::from).or_else(|| {
                let length = length.unwrap_or("%unused".len());
                let serial = serials.entry(length).or_default();
                let names = std::iter::from_fn(|| {
                    placeholder(length, std::mem::replace(serial, *serial + 1))
                });
                names.into_iter().find(|name| is_free(name))
            });
            let name = name.ok_or_else(|| {
                no_source(places[0].0.address, "no name has the length of a lost parameter")
            })?;
            Ok((offset, symbols.name(arena.alloc_slice_copy(&name))))
        };
    uses.iter().zip(next_offsets).map(name_one).collect()
}

/// The names that are usual for a parameter in this position of this function.
fn customary(
    dso: &Dso,
    code: &Code,
    function: Instruction,
    position: usize,
) -> impl Iterator<Item = &'static [u8]> {
    let name = dso.global.string(code.operands(function)[0]);
    let is_method = dso.name(code.operands(function)[1]).is_some();
    let matches = move |pattern: &str| match pattern.strip_suffix('*') {
        Some(prefix) => name
            .get(..prefix.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes())),
        None => name.eq_ignore_ascii_case(pattern.as_bytes()),
    };
    let rows = CUSTOMS.iter().filter(move |(pattern, _)| matches(pattern));
    let known = rows.filter_map(move |(_, parameters)| parameters.split(' ').nth(position));
    let receivers = (is_method && position == 0).then_some(RECEIVERS);
    known.chain(receivers).flat_map(|names| names.as_bytes().split_str("|"))
}

/// `%unused`, cut or filled to `length`, and ending in letters that spell `serial` unless it is 0.
fn placeholder(length: usize, serial: usize) -> Option<Vec<u8>> {
    const LETTERS: &[u8] = b"_abcdefghijklmnopqrstuvwxyz";
    if !(2..MAX_NAME_BYTES).contains(&length) {
        return None;
    }
    let stem: &[u8] = if length < "%unused".len() { b"%arg" } else { b"%unused" };
    let mut name: Vec<u8> =
        stem.iter().copied().chain(std::iter::repeat(b'_')).take(length).collect();
    let mut places = name[1..].iter_mut().rev();
    let mut rest = serial;
    while rest > 0 {
        rest -= 1;
        *places.next()? = LETTERS[(rest + 1) % LETTERS.len()];
        rest /= LETTERS.len();
    }
    Some(name)
}
