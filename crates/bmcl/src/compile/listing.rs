//! One object's instructions and labels, before they become text.

use super::ir::{BlockId, Label, Operand, Target};
use super::variants::TableId;
use crate::interface::EventId;
use crate::isa::{Branch, Form, Mnemonic};
use crate::program::{ContextId, RoutineId};

/// What a label stands for, which decides how it is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Name {
    /// Nothing branches to it, so it is left out.
    Unused,
    Numbered,
    /// A function, or the code of a handler behind an entry of `runtime.s`.
    Routine(RoutineId),
    /// An entry for a handler; the number tells its variants apart.
    Handler(RoutineId, u32),
    /// An entry that goes on after the wait that ends a block.
    Resume(BlockId),
    /// An entry that only stores a table.
    Switch(TableId),
    /// An entry that only tells `runtime.s` that an action has ended.
    Note(EventId),
    Table(TableId),
    /// The handlers of a context, for `runtime.s`.
    Context(ContextId),
    /// What `runtime.s` needs to know of the object.
    Descriptor,
}

/// The bytes of a branch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    Short = 2,
    Word = 4,
    Long = 6,
}

#[derive(Clone, Copy)]
pub(super) enum Item {
    Label(Label),
    /// The source line at this offset, as a comment.
    Source(u32),
    Instruction(Mnemonic, Operand, Operand),
    Branch(Branch, Label, Reach),
}

/// An event table: its label and the entries that are not 0, in the order of events.
pub(super) struct Row {
    pub label: Label,
    pub entries: Vec<(EventId, Label)>,
}

#[derive(Default)]
pub(super) struct Listing {
    pub items: Vec<Item>,
    pub names: Vec<Name>,
    /// The first is the table of a new instance.
    pub rows: Vec<Row>,
    /// For `runtime.s`, the entry that notes the end of each action, if it needs one.
    pub notes: Vec<Option<Label>>,
    /// The functions that are called but have no code yet.
    pub wanted: Vec<RoutineId>,
    marks: Vec<(usize, i64)>,
    addresses: Vec<i64>,
}

impl Listing {
    /// Starts an object. Its first labels are those of its routines.
    pub fn reset(&mut self, routines: usize) {
        self.items.clear();
        self.rows.clear();
        self.notes.clear();
        self.names.clear();
        self.names.resize(routines, Name::Unused);
    }

    pub fn label(&mut self, name: Name) -> Label {
        self.names.push(name);
        self.names.len() as Label - 1
    }

    pub fn push(&mut self, mnemonic: Mnemonic, source: Operand, destination: Operand) {
        self.items.push(Item::Instruction(mnemonic, source, destination));
    }

    pub fn branch(&mut self, branch: Branch, label: Label) {
        let name = &mut self.names[label as usize];
        if *name == Name::Unused {
            *name = Name::Numbered;
        }
        self.items.push(Item::Branch(branch, label, Reach::Long));
    }

    /// The label of a routine, whose code is then wanted.
    pub fn routine(&mut self, routine: RoutineId) -> Label {
        if std::mem::replace(&mut self.names[routine as usize], Name::Routine(routine))
            == Name::Unused
        {
            self.wanted.push(routine);
        }
        routine
    }

    /// Calls a routine or, for a tail call, jumps to it.
    pub fn call(&mut self, target: Target, is_tail: bool) {
        let (branch, mnemonic) = if is_tail {
            (Branch::Always, Mnemonic::Jmp)
        } else {
            (Branch::Subroutine, Mnemonic::Jsr)
        };
        if let Target::Function(function) = target {
            let label = self.routine(function);
            self.branch(branch, label);
        } else {
            self.push(mnemonic, Operand::None, Operand::Absolute(target));
        }
    }

    /// Gives each branch a short form where one reaches. Shortening only brings labels closer, so
    /// the code is right after any number of passes, and a fixed number keeps the time linear.
    pub fn shorten_branches(&mut self) {
        const MOST_PASSES: usize = 4;
        // Only labels and branches matter, each with the bytes of instructions that precede it.
        self.marks.clear();
        let mut fixed_bytes = 0;
        for (index, item) in self.items.iter().enumerate() {
            match *item {
                Item::Instruction(mnemonic, source, destination) => {
                    fixed_bytes += instruction_bytes(mnemonic, source, destination)
                }
                Item::Label(label) if self.names[label as usize] == Name::Unused => {}
                Item::Label(_) | Item::Branch(..) => self.marks.push((index, fixed_bytes)),
                Item::Source(_) => {}
            }
        }
        self.addresses.resize(self.names.len(), 0);
        for _ in 0..MOST_PASSES {
            if !self.shorten_once() {
                break;
            }
        }
    }

    /// Tells whether another pass could do more.
    fn shorten_once(&mut self) -> bool {
        let mut branch_bytes = 0;
        for &(index, fixed_bytes) in &self.marks {
            match self.items[index] {
                Item::Label(label) => self.addresses[label as usize] = fixed_bytes + branch_bytes,
                Item::Branch(_, _, reach) => branch_bytes += reach as i64,
                _ => {}
            }
        }
        let (mut branch_bytes, mut may_improve, mut changed) = (0, false, false);
        for &(index, fixed_bytes) in &self.marks {
            if let Item::Branch(_, label, reach) = &mut self.items[index] {
                let start = fixed_bytes + branch_bytes;
                branch_bytes += *reach as i64;
                let needed =
                    reach_between(start..start + *reach as i64, self.addresses[*label as usize]);
                changed |= std::mem::replace(reach, needed) != needed;
                may_improve |= needed != Reach::Short;
            }
        }
        changed && may_improve
    }
}

/// The shortest form of a branch that now takes up the addresses `branch`.
fn reach_between(branch: std::ops::Range<i64>, target: i64) -> Reach {
    let is_forward = target >= branch.end;
    let distance = if is_forward { target - branch.end } else { target - (branch.start + 2) };
    match distance {
        // A short branch cannot go to the next instruction: a displacement of 0 means a word.
        -128..0 | 1..=126 => Reach::Short,
        -32768..=32764 => Reach::Word,
        _ => Reach::Long,
    }
}

fn instruction_bytes(mnemonic: Mnemonic, source: Operand, destination: Operand) -> i64 {
    let own = match mnemonic.form() {
        Form::MoveQuick | Form::Quick | Form::Shift => 2,
        Form::Long | Form::Multiple => 4 + extension_bytes(source),
        _ => 2 + extension_bytes(source),
    };
    own + extension_bytes(destination)
}

fn extension_bytes(operand: Operand) -> i64 {
    let displaced = |offset: i64| match offset {
        0 => 0,
        -32768..=32767 => 2,
        _ => 6,
    };
    match operand {
        Operand::Immediate(_) | Operand::AddressOf(_) | Operand::Absolute(_) => 4,
        Operand::Instance(offset) => displaced(offset.into()),
        Operand::Stack(offset) => displaced(offset.into()),
        _ => 0,
    }
}
