//! Turns an object's blocks into a listing: its entries, its functions and its tables.

mod pieces;
mod select;

use super::Unit;
use super::ir::{Code, Helper, Label, Operand, Target};
use super::layout::Tables;
use super::listing::{Item, Listing, Name, Row};
use super::lower::lower;
use super::variants::{Link, Origin, Variant, Variants};
use crate::calls;
use crate::interface::EventId;
use crate::isa::Mnemonic;
use crate::program::{ContextId, Handlers, Role, RoutineId};
pub(super) use pieces::Pieces;
use select::Selector;

/// Lists an object with constant tables. Its handlers are already in `code`.
pub(super) fn constant(
    unit: &Unit,
    code: &mut Code,
    found: &Variants,
    pieces: &mut Pieces,
    listing: &mut Listing,
) {
    listing.reset(unit.object.routines.len());
    let first_table = listing.names.len() as Label;
    listing.names.extend((0..found.tables.len() as u32).map(Name::Table));

    let routine_of = |variant: &Variant| match variant.origin {
        Origin::Handler(handler) => Some(code.block(code.body(handler).entry).routine),
        Origin::Resume(wait) => Some(code.block(wait).routine),
        Origin::Switch => None,
    };
    let mut sorted: Vec<_> = found.variants.iter().enumerate().collect();
    sorted.sort_by_key(|(_, variant)| routine_of(variant).unwrap_or(RoutineId::MAX));
    let mut labels = vec![0; sorted.len()];
    for group in sorted.chunk_by(|left, right| routine_of(left.1) == routine_of(right.1)) {
        if let Some(routine) = routine_of(group[0].1) {
            pieces.start(code, listing, first_table);
            group.iter().for_each(|&(id, variant)| {
                labels[id] = pieces.add_entry(code, listing, routine, variant)
            });
            pieces.emit(&mut Selector::new(unit, code, listing, Some(routine)));
            continue;
        }
        for &(id, variant) in group {
            let Link::Shared(_, Some(table)) = variant.start else { continue };
            labels[id] = listing.label(Name::Switch(table));
            listing.items.push(Item::Label(labels[id]));
            listing.push(
                Mnemonic::Move,
                Operand::AddressOf(first_table + table),
                Operand::Instance(0),
            );
            listing.push(Mnemonic::Rts, Operand::None, Operand::None);
        }
    }
    for (label, table) in (first_table..).zip(&found.tables) {
        let entries =
            table.entries.iter().map(|&(event, variant)| (event, labels[variant as usize]));
        listing.rows.push(Row { label, entries: entries.collect() });
    }
    wanted_routines(unit, code, pieces, listing);
}

/// Lists an object whose table is in the instance.
pub(super) fn in_instance(
    unit: &Unit,
    code: &mut Code,
    pieces: &mut Pieces,
    listing: &mut Listing,
) {
    let object = unit.object;
    listing.reset(object.routines.len());
    listing.names.extend((0..object.contexts.len() as ContextId).map(Name::Context));
    let (defaults, descriptor) = (listing.label(Name::Table(0)), listing.label(Name::Descriptor));

    let contexts = (0..)
        .zip(&object.contexts)
        .map(|(id, context)| (unit.context_label(id), &context.handlers));
    for (label, Handlers(handlers)) in [(defaults, &object.defaults)].into_iter().chain(contexts) {
        let entry = |&(event, handler): &(EventId, RoutineId)| {
            let label = runtime_entry(unit, code, listing, handler, descriptor);
            wanted_routines(unit, code, pieces, listing);
            (event, label)
        };
        let mut entries: Vec<_> = handlers.iter().map(entry).collect();
        entries.sort_unstable();
        listing.rows.push(Row { label, entries });
    }
    for (bit, &(_, end)) in object.actions.iter().enumerate() {
        let label = (unit.plan.holding >> bit & 1 != 0).then(|| listing.label(Name::Note(end)));
        listing.notes.push(label);
        if let Some(label) = label {
            listing.items.push(Item::Label(label));
            let mut selector = Selector::new(unit, code, listing, None);
            selector.pass(&[Operand::Immediate(1 << bit)]);
            listing.call(Target::Helper(Helper::Note), true);
        }
    }
    code.wait_bytes = deepest_wait(unit, code);
}

/// The entry for a handler: the way through `bmcl_run` if it can change the state.
fn runtime_entry(
    unit: &Unit,
    code: &Code,
    listing: &mut Listing,
    handler: RoutineId,
    descriptor: Label,
) -> Label {
    let routine = &unit.object.routines[handler as usize];
    let Role::Handler { event, context } = routine.role else {
        unreachable!("tables hold handlers")
    };
    let body = listing.routine(handler);
    let ended = unit.object.ended_by(event) & unit.plan.holding;
    if ended == 0 && !unit.plan.matters(routine.conduct) {
        listing.names[body as usize] = Name::Handler(handler, 0);
        return body;
    }
    let label = listing.label(Name::Handler(handler, 0));
    listing.items.push(Item::Label(label));
    let record = context.map_or(0, |context| unit.layout.record_offset(context));
    let [ended, record] = [ended, record].map(|number| Operand::Immediate(number as i32));
    let arguments = [ended, record, Operand::AddressOf(body), Operand::AddressOf(descriptor)];
    Selector::new(unit, code, listing, None).pass(&arguments);
    listing.call(Target::Helper(Helper::Run), true);
    label
}

/// Lowers and lists the routines that are called, and those that they call.
fn wanted_routines(unit: &Unit, code: &mut Code, pieces: &mut Pieces, listing: &mut Listing) {
    while let Some(routine) = listing.wanted.pop() {
        let lowered = lower(unit, code, &[routine], usize::MAX);
        assert!(lowered.is_ok(), "a routine that is called copies only what it may also call");
        pieces.start(code, listing, 0);
        pieces.add_routine(code, listing, routine);
        pieces.emit(&mut Selector::new(unit, code, listing, Some(routine)));
    }
}

/// The most bytes that `bmcl_wait` finds on the stack.
fn deepest_wait(unit: &Unit, code: &Code) -> u32 {
    /// The address to return to, and the registers that `bmcl_wait` saves.
    const WAIT_BYTES: u32 = 4 + 4 * 6;
    debug_assert_eq!(unit.layout.tables, Tables::InInstance);
    let routines = &unit.object.routines;
    let mut depths = vec![0; routines.len()];
    for waiting in
        calls::callees_first(unit.object, |routine| routine.conduct.waits).unwrap_or_default()
    {
        let own = code.bodies[waiting as usize]
            .map_or(0, |body| 4 + 4 * u32::from(body.frame.registers) + body.frame.bytes);
        let below = routines[waiting as usize].calls.iter().map(|&callee| depths[callee as usize]);
        depths[waiting as usize] = own + below.fold(WAIT_BYTES, u32::max);
    }
    depths.into_iter().max().unwrap_or(0)
}
