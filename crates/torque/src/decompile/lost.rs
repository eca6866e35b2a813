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
/// customs. A name that ends in `*` stands for every function that starts so, and `_` for the
/// object of a method.
const CUSTOMS: &[(&str, &str)] = &[
    ("serverCmd*", "%client"),
    ("clientCmdMission*", "%seq"),
    ("clientCmdGame*", "%seq"),
    ("onMissionDownloadPhase1", "%missionName %musicTrack"),
    ("onAdd", "_ %obj"),
    ("onRemove", "_ %obj"),
    ("onMount", "_ %obj %slot|%vehicle %node"),
    ("onUnmount", "_ %obj %slot|%vehicle %node"),
    ("onFire", "_ %obj %slot"),
    ("onActivate", "_ %obj %slot"),
    ("onDeactivate", "_ %obj %slot"),
    ("onDeploy", "_ %plyr %slot"),
    ("onUse", "_ %obj|%user"),
    ("onPickup", "_ %obj %shape|%user %amount"),
    ("onInventory", "_ %obj %amount"),
    ("onCollision", "_ %obj %col|%targetObject %fade|%modifier %pos|%position %normal"),
    ("onImpact", "_ %obj %collidedObject %vec %vecLen"),
    ("onExplode", "_ %proj %pos %mod"),
    ("onDamage", "_ %obj %delta"),
    ("damage", "_ %obj %sourceObject|%source %position %damage|%amount %damageType"),
    ("damageObject", "_ %targetObject %sourceObject %position %amount %damageType"),
    ("onDeath", "_ %sourceObject %sourceClient %damageType %damLoc"),
    ("onDestroyed", "_ %obj %prevState"),
    ("onDisabled", "_ %obj %state|%prevState"),
    ("onEnabled", "_ %obj %state|%prevState"),
    ("onEndSequence", "_ %obj %thread"),
    ("onEnterLiquid", "_ %obj %coverage %type"),
    ("onLeaveLiquid", "_ %obj %type"),
    ("onTrigger", "_ %obj %trigger|%triggerNum %state|%val"),
    ("onEnterTrigger", "_ %trigger %obj"),
    ("onLeaveTrigger", "_ %trigger %obj"),
    ("onTickTrigger", "_ %trigger"),
    ("onSelect", "_ %id %text"),
    ("onResize", "_ %width %height"),
    ("onRightMouseDown", "_ %column %row %mousePos"),
];

/// What the first parameter of a method is called.
const RECEIVERS: &str = "%this|%data|%game|%obj|%db|%datablock";

/// The first parameters of a function that is given to `addMessageCallback`.
const MESSAGE_CALLBACK: &str = "%msgType %msgString";

/// The name of a parameter that has no customary one.
const UNUSED: &[u8] = b"%unused";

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
    let has_messages = symbols.find_name(b"addMessageCallback").is_some();
    let mut serials: HashMap<usize, usize> = HashMap::default();
    let mut names = Vec::with_capacity(uses.len());
    while let Some((offset, places)) = uses.pop_first() {
        // Only the next offset shows a length, so the last name can have any.
        let length = uses.keys().next().map(|next| (next - offset - 1) as usize);
        let is_free = |name: &[u8]| symbols.find_name(name).is_none();
        let custom = places
            .iter()
            .flat_map(|&(function, position)| {
                customary(dso, code, function, position, has_messages)
            })
            .find(|name| length.is_none_or(|length| name.len() == length) && is_free(name));
        let name = custom.map(Vec::from).or_else(|| {
            let length = length.unwrap_or(UNUSED.len());
            let serial = serials.entry(length).or_default();
            std::iter::from_fn(|| placeholder(length, std::mem::replace(serial, *serial + 1)))
                .find(|name| !name[1].is_ascii_digit() && is_free(name))
        });
        let cause = "no name has the length of a lost parameter";
        let name = name.ok_or_else(|| no_source(places[0].0.address, cause))?;
        names.push((offset, symbols.name(arena.alloc_slice_copy(&name))));
    }
    Ok(names)
}

/// The names that are usual for a parameter in this position of this function.
fn customary(
    dso: &Dso,
    code: &Code,
    function: Instruction,
    position: usize,
    has_messages: bool,
) -> impl Iterator<Item = &'static [u8]> {
    let name = dso.global.string(code.operands(function)[0]);
    let is_method = dso.name(code.operands(function)[1]).is_some();
    let matches = move |pattern: &str| match pattern.strip_suffix('*') {
        Some(prefix) => name
            .get(..prefix.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes())),
        None => name.eq_ignore_ascii_case(pattern.as_bytes()),
    };
    // A callback for messages starts with their type and text, and seldom uses either.
    let takes_messages = !is_method && has_messages;
    let rows = CUSTOMS.iter().filter(move |(pattern, _)| matches(pattern)).map(|&(_, row)| row);
    let rows = rows.chain(takes_messages.then_some(MESSAGE_CALLBACK));
    let known =
        rows.filter_map(move |row| row.split(' ').nth(position).filter(|&names| names != "_"));
    let receivers = (is_method && position == 0).then_some(RECEIVERS);
    known.chain(receivers).flat_map(|names| names.as_bytes().split_str("|"))
}

/// `%unused`, cut or filled to `length`, and ending in characters that spell `serial` unless it is 0.
fn placeholder(length: usize, serial: usize) -> Option<Vec<u8>> {
    const LETTERS: &[u8] = b"23456789abcdefghijklmnopqrstuvwxyz_";
    if !(2..MAX_NAME_BYTES).contains(&length) {
        return None;
    }
    let stem: &[u8] = if length < UNUSED.len() { b"%arg" } else { UNUSED };
    let mut name: Vec<u8> =
        stem.iter().copied().chain(std::iter::repeat(b'_')).take(length).collect();
    let mut places = name[1..].iter_mut().rev();
    let mut rest = serial;
    while rest > 0 {
        rest -= 1;
        *places.next()? = LETTERS[rest % LETTERS.len()];
        rest /= LETTERS.len();
    }
    Some(name)
}
