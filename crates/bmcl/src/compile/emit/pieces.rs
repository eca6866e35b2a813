//! Puts the code of one routine in order: its entries, its stores of tables and its blocks.

use foldhash::HashMap;

use super::select::Selector;
use crate::compile::ir::{BlockId, Code, EXIT, End, Label, Operand, Run};
use crate::compile::listing::{Item, Listing, Name};
use crate::compile::variants::{Link, Origin, TableId, Variant};
use crate::isa::{Branch, Mnemonic};
use crate::program::RoutineId;

type PieceId = u32;

/// The piece that leaves the routine.
const LEAVE: PieceId = 0;

#[derive(Clone, Copy)]
enum Kind {
    Leave,
    /// Sets up the frame, and restores these values.
    Enter(Run),
    Store(TableId),
    Block(BlockId),
}

#[derive(Clone, Copy)]
struct Piece {
    kind: Kind,
    next: [PieceId; 2],
    predecessors: u32,
    /// The rank of the block beside which it belongs.
    rank: u32,
    is_shared: bool,
    is_placed: bool,
}

/// The pieces of one routine; each has a label. The buffers are reused for the next routine.
#[derive(Default)]
pub(in crate::compile) struct Pieces {
    pieces: Vec<Piece>,
    first_label: Label,
    first_table: Label,
    /// For each block, the label of its shared piece; stale if below `first_label`.
    shared: Vec<Label>,
    /// Shared pieces whose successors are not yet known.
    unlinked: Vec<PieceId>,
    stores: HashMap<(PieceId, TableId), PieceId>,
    /// How many entries each origin has so far.
    entries: HashMap<Origin, u32>,
    order: Vec<PieceId>,
}

impl Pieces {
    /// Forgets the last object's blocks.
    pub fn reset(&mut self) {
        self.shared.clear();
    }

    pub(super) fn start(&mut self, code: &Code, listing: &mut Listing, first_table: Label) {
        /// Clearing a map costs as much as its capacity.
        const KEPT_CAPACITY: usize = 14;
        self.pieces.clear();
        self.shared.resize(code.blocks.len(), 0);
        self.stores.clear();
        self.stores.shrink_to(KEPT_CAPACITY);
        self.entries.clear();
        self.entries.shrink_to(KEPT_CAPACITY);
        (self.first_label, self.first_table) = (listing.names.len() as Label, first_table);
        self.add(listing, Kind::Leave, u32::MAX, true);
    }

    fn add(&mut self, listing: &mut Listing, kind: Kind, rank: u32, is_shared: bool) -> PieceId {
        self.pieces.push(Piece {
            kind,
            next: [LEAVE; 2],
            predecessors: 0,
            rank,
            is_shared,
            is_placed: false,
        });
        listing.label(Name::Unused) - self.first_label
    }

    fn connect(&mut self, piece: PieceId, next: [PieceId; 2]) {
        self.pieces[piece as usize].next = next;
        self.pieces[next[0] as usize].predecessors += 1;
        self.pieces[next[1] as usize].predecessors += u32::from(next[1] != next[0]);
    }

    /// Adds a routine that is called by its own label.
    pub(super) fn add_routine(&mut self, code: &Code, listing: &mut Listing, routine: RoutineId) {
        listing.items.push(Item::Label(routine));
        let entry = self.add(listing, Kind::Enter(Run::default()), 0, false);
        let first = self.shared_piece(code, listing, code.block(code.body(routine).entry).landing);
        self.connect(entry, [first; 2]);
    }

    /// Adds the code behind a table's entry, and gives its label.
    pub(super) fn add_entry(
        &mut self,
        code: &Code,
        listing: &mut Listing,
        routine: RoutineId,
        variant: &Variant,
    ) -> Label {
        let body = code.body(routine);
        let count = self.entries.entry(variant.origin).or_default();
        let (name, first_block, restored) = match variant.origin {
            Origin::Resume(block)
                if let End::Wait { resume, saves, .. } = code.block(block).end =>
            {
                (Name::Resume(block), resume, saves)
            }
            Origin::Handler(handler) => {
                (Name::Handler(handler, *count), code.body(handler).entry, Run::default())
            }
            _ => unreachable!("an entry with code comes from a handler or a wait"),
        };
        *count += 1;
        let rank = code.block(first_block).rank;
        let needs_setup = body.frame.registers > 0 || body.frame.bytes > 0 || restored.len() > 0;
        let setup = needs_setup.then(|| self.add(listing, Kind::Enter(restored), rank, false));

        let first_copy = self.pieces.len() as PieceId;
        for &(block, _) in &variant.copies {
            self.add(listing, Kind::Block(block), rank, false);
        }
        for (piece, (_, links)) in (first_copy..).zip(&variant.copies) {
            let next = links.map(|link| self.follow(code, listing, link, first_copy, rank));
            self.connect(piece, next);
        }
        let start = self.follow(code, listing, variant.start, first_copy, rank);
        if let Some(setup) = setup {
            self.connect(setup, [start; 2]);
        }
        let entry = setup.unwrap_or(start);
        // The game is one more way in, so that no other piece takes this one out of its order.
        self.pieces[entry as usize].predecessors += 1;
        let label = self.first_label + entry;
        if listing.names[label as usize] == Name::Unused {
            listing.names[label as usize] = name;
        }
        label
    }

    fn follow(
        &mut self,
        code: &Code,
        listing: &mut Listing,
        link: Link,
        first_copy: PieceId,
        rank: u32,
    ) -> PieceId {
        let (block, table) = match link {
            Link::Copy(index) => return first_copy + index,
            Link::Shared(block, table) => (block, table),
        };
        let target = self.shared_piece(code, listing, block);
        let Some(table) = table else { return target };
        if let Some(&store) = self.stores.get(&(target, table)) {
            return store;
        }
        let rank = if block == EXIT { rank } else { code.block(block).rank };
        let store = self.add(listing, Kind::Store(table), rank, false);
        self.connect(store, [target; 2]);
        self.stores.insert((target, table), store);
        store
    }

    fn shared_piece(&mut self, code: &Code, listing: &mut Listing, block: BlockId) -> PieceId {
        if block == EXIT {
            return LEAVE;
        }
        if self.shared[block as usize] <= self.first_label {
            let piece = self.add(listing, Kind::Block(block), code.block(block).rank, true);
            self.shared[block as usize] = self.first_label + piece;
            self.unlinked.push(piece);
        }
        self.shared[block as usize] - self.first_label
    }

    fn link_shared(&mut self, code: &Code, listing: &mut Listing) {
        while let Some(piece) = self.unlinked.pop() {
            let Kind::Block(block) = self.pieces[piece as usize].kind else { continue };
            let mut next = [LEAVE; 2];
            for (index, &successor) in code.block(block).end.successors().iter().enumerate() {
                next[index..].fill(self.shared_piece(code, listing, code.block(successor).landing));
            }
            self.connect(piece, next);
        }
    }

    /// Orders the pieces as the source does, but that a piece with one way in follows that way.
    fn arrange(&mut self) {
        let mut by_rank: Vec<PieceId> = (1..self.pieces.len() as PieceId).collect();
        by_rank.sort_by_key(|&piece| {
            (self.pieces[piece as usize].rank, self.pieces[piece as usize].is_shared)
        });
        self.order.clear();
        for first in by_rank {
            let mut next = Some(first).filter(|&piece| !self.pieces[piece as usize].is_placed);
            while let Some(piece) = next {
                self.pieces[piece as usize].is_placed = true;
                self.order.push(piece);
                let open = self.pieces[piece as usize].next.into_iter();
                let open =
                    open.filter(|&next| next != LEAVE && !self.pieces[next as usize].is_placed);
                next = open.min_by_key(|&next| self.pieces[next as usize].rank);
                next = next.filter(|&next| self.pieces[next as usize].predecessors == 1);
            }
        }
    }

    pub(super) fn emit(&mut self, selector: &mut Selector) {
        self.link_shared(selector.code, selector.listing);
        self.arrange();
        for position in 0..self.order.len() {
            let id = self.order[position];
            let Piece { kind, next: [taken, other], .. } = self.pieces[id as usize];
            let following = self.order.get(position + 1).copied().unwrap_or(LEAVE);
            selector.listing.items.push(Item::Label(self.first_label + id));
            let test = match kind {
                Kind::Leave => None,
                Kind::Enter(restored) => {
                    selector.enter(restored);
                    None
                }
                Kind::Store(table) => {
                    let table = Operand::AddressOf(self.first_table + table);
                    selector.listing.push(Mnemonic::Move, table, Operand::Instance(0));
                    None
                }
                Kind::Block(block) if selector.block(block, [taken, other] == [LEAVE; 2]) => {
                    self.leave_if_wanted(selector);
                    continue;
                }
                Kind::Block(block) => match selector.code.block(block).end {
                    End::Branch(test, _) if taken != other => Some(test),
                    _ => None,
                },
            };
            let onward = match test {
                Some(test) if taken == following && taken != LEAVE => {
                    selector.listing.branch(test.opposite(), self.first_label + other);
                    taken
                }
                Some(test) => {
                    selector.listing.branch(test, self.first_label + taken);
                    other
                }
                None => taken,
            };
            if onward == LEAVE {
                self.leave(selector);
            } else if onward != following {
                selector.listing.branch(Branch::Always, self.first_label + onward);
            }
        }
        self.leave_if_wanted(selector);
    }

    /// Adds the return that a branch needs, if there is none yet.
    fn leave_if_wanted(&mut self, selector: &mut Selector) {
        let is_wanted = selector.listing.names[self.first_label as usize] != Name::Unused;
        if is_wanted && !self.pieces[LEAVE as usize].is_placed {
            self.leave(selector);
        }
    }

    /// Returns. The first return also serves the branches that leave.
    fn leave(&mut self, selector: &mut Selector) {
        if !std::mem::replace(&mut self.pieces[LEAVE as usize].is_placed, true) {
            selector.listing.items.push(Item::Label(self.first_label));
        }
        selector.release_frame();
        selector.listing.push(Mnemonic::Rts, Operand::None, Operand::None);
    }
}
