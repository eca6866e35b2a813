//! Turns an object's states into tables, and the paths through its handlers into table entries.
//!
//! An entry stores the next table as soon as that is certain, and goes on in code that all states
//! share. Only the blocks before that point are copied. States whose entries are all alike share a
//! table.

use foldhash::{HashMap, HashMapExt};

use super::explore::{Entry, Next, NodeId, StateId, States, spend};
use super::ir::{BlockId, Code, EXIT, End};
use super::lower::TooLarge;
use crate::interface::EventId;
use crate::program::RoutineId;
use crate::situation::Response;

pub(super) type TableId = u32;
pub(super) type VariantId = u32;

/// Copied steps allowed to any object, and more for each of its own steps.
const BASE_COPIED_STEPS: usize = 2048;
const COPIED_STEPS_PER_STEP: usize = 2;

/// Where an entry's code comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    Handler(RoutineId),
    /// What follows the wait that ends this block.
    Resume(BlockId),
    /// Nowhere: it only changes the table.
    Switch,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Link {
    /// To one of the variant's own copies.
    Copy(u32),
    /// To shared code or [`EXIT`], after storing a table if that changes.
    Shared(BlockId, Option<TableId>),
}

/// The code behind a table's entry.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub origin: Origin,
    pub start: Link,
    /// Blocks after which the next table is still open, with their successors.
    pub copies: Vec<(BlockId, [Link; 2])>,
}

pub(super) struct Table {
    /// The first state that has this table.
    pub state: StateId,
    /// The entries that are not 0, in the order of events.
    pub entries: Vec<(EventId, VariantId)>,
}

/// Table 0 is that of a new instance.
pub(super) struct Variants {
    pub tables: Vec<Table>,
    pub table_of_state: Vec<TableId>,
    pub variants: Vec<Variant>,
}

/// Starts with as few tables as there can be, and splits them until their states agree.
pub(super) fn build(code: &Code, states: &States) -> Result<Variants, TooLarge> {
    let mut builder = Builder {
        code,
        states,
        table_of_state: first_guess(code, states),
        variants: HashMap::with_capacity(states.rows.len() + code.bodies.len()),
        endings: Vec::new(),
        copy_of_node: Vec::new(),
        work_left: states.work_left,
    };
    while builder.split_tables()? {}

    let mut tables = Vec::new();
    builder.variants.clear();
    for state in 0..states.rows.len() as StateId {
        if builder.table_of_state[state as usize] as usize == tables.len() {
            tables.push(Table { state, entries: builder.row(state)? });
        }
    }
    let mut variants: Vec<_> = builder.variants.into_iter().collect();
    variants.sort_unstable_by_key(|(_, id)| *id);
    let variants = variants.into_iter().map(|(variant, _)| variant).collect();
    check_growth(code, Variants { tables, table_of_state: builder.table_of_state, variants })
}

/// Numbers keys in order of first appearance, equal keys alike.
fn number_alike<K: Eq + std::hash::Hash>(keys: impl ExactSizeIterator<Item = K>) -> Vec<TableId> {
    let mut numbers = HashMap::with_capacity(keys.len());
    let number = |key| {
        let next = numbers.len() as TableId;
        *numbers.entry(key).or_insert(next)
    };
    keys.map(number).collect()
}

/// States that run different code are sure to differ, which saves a round of splitting.
fn first_guess(code: &Code, states: &States) -> Vec<TableId> {
    let mut running = Vec::with_capacity(states.entries.len());
    let mut rows = Vec::with_capacity(states.rows.len());
    for state in 0..states.rows.len() as StateId {
        let first = running.len();
        let origins =
            states.entries_of(state).iter().map(|entry| (entry.event, origin_of(code, entry)));
        running.extend(origins.filter(|(_, origin)| *origin != Origin::Switch));
        rows.push(first..running.len());
    }
    number_alike(rows.into_iter().map(|row| &running[row]))
}

fn origin_of(code: &Code, entry: &Entry) -> Origin {
    let (origin, start) = match entry.response {
        Response::Handle(handler, _) => (Origin::Handler(handler), code.body(handler).entry),
        Response::Resume(wait) if let End::Wait { resume, .. } = code.block(wait.copy).end => {
            (Origin::Resume(wait.copy), resume)
        }
        _ => return Origin::Switch,
    };
    if code.block(start).landing == EXIT { Origin::Switch } else { origin }
}

fn check_growth(code: &Code, variants: Variants) -> Result<Variants, TooLarge> {
    let copies = variants.variants.iter().flat_map(|variant| &variant.copies);
    let copied: usize = copies.map(|(block, _)| code.block(*block).steps.len()).sum();
    let limit = BASE_COPIED_STEPS + COPIED_STEPS_PER_STEP * code.steps.len();
    if copied > limit { Err(TooLarge) } else { Ok(variants) }
}

/// The tables in which the paths from a node can end.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Never,
    In(TableId),
    Open,
}

impl Ending {
    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Never, either) | (either, Self::Never) => either,
            _ if self == other => self,
            _ => Self::Open,
        }
    }
}

struct Builder<'a> {
    code: &'a Code,
    states: &'a States,
    table_of_state: Vec<TableId>,
    variants: HashMap<Variant, VariantId>,
    /// For the nodes of the entry at hand.
    endings: Vec<Ending>,
    copy_of_node: Vec<Option<u32>>,
    work_left: usize,
}

impl Builder<'_> {
    /// Parts the states that share a table but not its entries. Tells whether there were any.
    fn split_tables(&mut self) -> Result<bool, TooLarge> {
        spend(&mut self.work_left, self.table_of_state.len())?;
        let mut sharers = vec![0_u32; self.table_of_state.len()];
        self.table_of_state.iter().for_each(|&table| sharers[table as usize] += 1);
        if !sharers.contains(&0) {
            return Ok(false);
        }
        self.variants.clear();
        let mut keys = Vec::with_capacity(sharers.len());
        for state in 0..sharers.len() as StateId {
            let table = self.table_of_state[state as usize];
            keys.push((
                table,
                if sharers[table as usize] > 1 { self.row(state)? } else { Vec::new() },
            ));
        }
        let split = number_alike(keys.iter());
        Ok(std::mem::replace(&mut self.table_of_state, split) != self.table_of_state)
    }

    /// A state's entries that are not 0.
    fn row(&mut self, state: StateId) -> Result<Vec<(EventId, VariantId)>, TooLarge> {
        let entries = self.states.entries_of(state);
        let mut row = Vec::with_capacity(entries.len());
        for entry in entries {
            if let Some(variant) = self.variant(state, entry)? {
                let next_id = self.variants.len() as VariantId;
                row.push((entry.event, *self.variants.entry(variant).or_insert(next_id)));
            }
        }
        Ok(row)
    }

    /// `None` if the entry has nothing to do.
    fn variant(&mut self, state: StateId, entry: &Entry) -> Result<Option<Variant>, TooLarge> {
        self.find_endings(entry)?;
        self.copy_of_node.clear();
        self.copy_of_node.resize(entry.nodes.len(), None);
        let table = self.table_of_state[state as usize];
        let mut copied = Vec::new();
        let start = self.link(entry, table, entry.nodes.start, &mut copied)?;
        let mut copies = Vec::new();
        while let Some(&node) = copied.get(copies.len()) {
            let node = self.states.nodes[node as usize];
            let (Some(block), Next::Nodes([taken, other])) = (node.block, node.next) else {
                unreachable!("a node with an open ending has successors");
            };
            let taken = self.link(entry, table, taken, &mut copied)?;
            copies.push((block, [taken, self.link(entry, table, other, &mut copied)?]));
        }
        let variant = Variant { origin: origin_of(self.code, entry), start, copies };
        Ok((start != Link::Shared(EXIT, None)).then_some(variant))
    }

    fn find_endings(&mut self, entry: &Entry) -> Result<(), TooLarge> {
        let nodes = &self.states.nodes[entry.nodes.range()];
        self.endings.clear();
        self.endings.resize(nodes.len(), Ending::Never);
        // Going backwards settles all in one pass, unless some node leads to an earlier one.
        loop {
            spend(&mut self.work_left, nodes.len())?;
            let (mut changed, mut leads_back) = (false, false);
            for (index, node) in nodes.iter().enumerate().rev() {
                let ending = match node.next {
                    Next::State(state) => Ending::In(self.table_of_state[state as usize]),
                    Next::Nodes(next) => {
                        let [taken, other] = next.map(|node| (node - entry.nodes.start) as usize);
                        leads_back |= taken.min(other) < index;
                        self.endings[taken].or(self.endings[other])
                    }
                };
                changed |= std::mem::replace(&mut self.endings[index], ending) != ending;
            }
            if !(changed && leads_back) {
                return Ok(());
            }
        }
    }

    /// The way to a node from code that was entered through `table`. Adds to `copied` a node that
    /// needs a copy of its block.
    fn link(
        &mut self,
        entry: &Entry,
        table: TableId,
        mut node: NodeId,
        copied: &mut Vec<NodeId>,
    ) -> Result<Link, TooLarge> {
        loop {
            let index = (node - entry.nodes.start) as usize;
            let found = &self.states.nodes[node as usize];
            let landing = found.block.map_or(EXIT, |block| self.code.block(block).landing);
            match (self.endings[index], found.next) {
                (Ending::In(next), _) if next != table => {
                    return Ok(Link::Shared(landing, Some(next)));
                }
                (Ending::In(_) | Ending::Never, _) => return Ok(Link::Shared(landing, None)),
                (Ending::Open, Next::Nodes([next, _])) if found.block != Some(landing) => {
                    spend(&mut self.work_left, 1)?;
                    node = next;
                }
                (Ending::Open, _) => {
                    return Ok(Link::Copy(*self.copy_of_node[index].get_or_insert_with(|| {
                        copied.push(node);
                        copied.len() as u32 - 1
                    })));
                }
            }
        }
    }
}
