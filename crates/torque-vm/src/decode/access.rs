//! Reads, stores and updates of variables and fields. The engine selects a place with one group
//! of instructions and uses it with the next; here the two groups become one operation.

use opsmith_torque::format::Instruction;
use opsmith_torque::isa::Opcode::{self, *};

use super::Translator;
use super::trees::{arithmetic, bitwise};
use crate::program::{Arithmetic, Float, Operation, Place, Subscript, Text, Uint};

/// The instructions that use a selected place, each for an integer, a float and a text.
struct Uses {
    load: [Opcode; 3],
    save: [Opcode; 3],
}

const OF_VARIABLE: Uses = Uses {
    load: [LoadVarUint, LoadVarFloat, LoadVarStr],
    save: [SaveVarUint, SaveVarFloat, SaveVarStr],
};
const OF_FIELD: Uses = Uses {
    load: [LoadFieldUint, LoadFieldFloat, LoadFieldStr],
    save: [SaveFieldUint, SaveFieldFloat, SaveFieldStr],
};

impl Translator<'_> {
    /// Translates from the instruction that selects a place to the last one that uses it.
    pub(super) fn access(&mut self, first: Instruction) -> Option<Operation> {
        let (place, uses) = match first.opcode {
            SetVar | SetVarCreate => (self.variable(self.operands(first)[0]), OF_VARIABLE),
            SetVarArray | SetVarArrayCreate => {
                let is_replaced = matches!(self.peek(0), Some(TerminateRewind | LoadVarStr));
                (self.element(!is_replaced && self.is_register_read(0)), OF_VARIABLE)
            }
            _ => (self.field(first.opcode == SetObject)?, OF_FIELD),
        };
        self.store(place, &uses)
            .map(specialized)
            .or_else(|place| self.load(place, &uses).ok_or(()))
            .ok()
    }

    fn variable(&mut self, operand: u32) -> Place {
        let name = self.file.symbol(operand);
        if self.file.names.text(name).starts_with(b"$") {
            Place::Global(name)
        } else if self.is_function {
            Place::Local(*self.slots.entry(name).or_insert_with(|| {
                self.slot_count += 1;
                self.slot_count as u32 - 1
            }))
        } else {
            Place::Borrowed(name)
        }
    }

    fn element(&mut self, shows_name: bool) -> Place {
        let has_stem = |operation: &Operation| match operation {
            Operation::SetText(Text::Join(parts)) => matches!(parts[0], Text::Constant(_)),
            _ => false,
        };
        let Some(Operation::SetText(Text::Join(mut parts))) = self.out.take_if(has_stem) else {
            return Place::Named(self.text(shows_name));
        };
        let Text::Constant(stem) = parts.remove(0) else { unreachable!("it starts with a stem") };
        let (is_global, stem) =
            (stem.bytes().starts_with(b"$"), self.file.names.intern(&stem.bytes()));
        self.out.shape.is_open |= shows_name;
        Place::Element { stem, is_global, subscript: subscript(Text::Join(parts)), shows_name }
    }

    fn field(&mut self, has_object: bool) -> Option<Place> {
        let selection = self.steps.get(self.next)?.instruction;
        let name = self.accept(&[SetField]).then(|| self.operands(selection)[0])?;
        let name = self.file.symbol(name);
        let has_subscript = self.accept(&[TerminateRewind, SetFieldArray]);
        // Only the read of a number leaves the object or the subscript in the register.
        let is_number = matches!(self.peek(0), Some(LoadFieldUint | LoadFieldFloat));
        let is_update = matches!(self.peek(2), Some(SaveFieldUint | SaveFieldFloat));
        let is_read_later = is_number && !is_update && self.is_register_read(0);
        if has_object && has_subscript && is_read_later {
            self.out.emit(Operation::Exchange);
            let (object, subscript) = self.out.open((Text::Pop, subscript(Text::Register)));
            return Some(Place::Field { object: Some(object), name, subscript: Some(subscript) });
        }
        let object = has_object.then(|| self.text(is_read_later));
        let subscript = has_subscript.then(|| subscript(self.out.held()));
        Some(Place::Field { object, name, subscript })
    }

    /// A store or an update, if one comes next; otherwise the place is given back.
    fn store(&mut self, place: Place, uses: &Uses) -> Result<Operation, Place> {
        let ([load_uint, load_float, _], [save_uint, save_float, save_text]) =
            (uses.load, uses.save);
        let operator = self.peek(1).unwrap_or(Invalid);
        Ok(if self.accept(&[TerminateRewind, save_text]) {
            Operation::StoreText { place, value: self.out.held(), keeps: self.is_register_read(0) }
        } else if matches!(place, Place::Local(_) | Place::Global(_) | Place::Borrowed(_))
            && self.accept(&[save_text])
        {
            let value = self.out.text();
            let keeps = !matches!(value, Text::Register) && self.is_register_read(0);
            Operation::StoreText { place, value, keeps }
        } else if self.accept(&[save_uint]) {
            Operation::StoreUint {
                place,
                value: self.out.uint(),
                keeps: !self.accept(&[UintToNone]),
            }
        } else if self.accept(&[save_float]) {
            let (value, keeps) = (self.out.float(), !self.accept(&[FloatToNone]));
            Operation::StoreFloat { place, value, keeps }
        } else if let Some(arithmetic) = arithmetic(operator)
            && self.accept(&[load_float, operator, save_float])
        {
            let (operand, keeps) = (self.out.float(), !self.accept(&[FloatToNone]));
            Operation::UpdateFloat { place, operator: arithmetic, operand, keeps }
        } else if let Some(bitwise) = bitwise(operator)
            && self.accept(&[load_uint, operator, save_uint])
        {
            let (operand, keeps) = (self.out.uint(), !self.accept(&[UintToNone]));
            Operation::UpdateUint { place, operator: bitwise, operand, keeps }
        } else {
            return Err(place);
        })
    }

    fn load(&mut self, place: Place, uses: &Uses) -> Option<Operation> {
        let kind = uses.load.iter().position(|&opcode| self.accept(&[opcode]))?;
        Some(match (kind, place) {
            (0, Place::Local(slot)) => Operation::PushUint(Uint::Local(slot)),
            (0, place) => Operation::PushUint(Uint::read(place)),
            (1, Place::Local(slot)) => Operation::PushFloat(Float::Local(slot)),
            (1, place) => Operation::PushFloat(Float::read(place)),
            (_, Place::Local(slot)) => Operation::SetText(Text::Local(slot)),
            (_, place) => Operation::SetText(Text::Read(Box::new(place))),
        })
    }
}

fn subscript(text: Text) -> Box<Subscript> {
    let Text::Join(mut parts) = text else { return Box::new(Subscript(text, None)) };
    Box::new(match &parts[..] {
        [_] => Subscript(parts.remove(0), None),
        [_, Text::Constant(separator), _] if *separator.bytes() == *b"_" => {
            let second = parts.pop();
            Subscript(parts.remove(0), second)
        }
        _ => Subscript(Text::Join(parts), None),
    })
}

/// The quicker form of a store to a local, where there is one.
fn specialized(store: Operation) -> Operation {
    use Operation::*;
    match store {
        StoreFloat { place: Place::Local(slot), value, keeps: false } => SetFloat(slot, value),
        StoreUint { place: Place::Local(slot), value, keeps: false } => SetUint(slot, value),
        UpdateFloat { place: Place::Local(slot), operator, operand, keeps: false } => {
            match (operator, operand) {
                (Arithmetic::Add, Float::Constant(step)) => AddConstant(slot, step),
                (_, operand) => {
                    SetFloat(slot, Float::binary(operator, Float::Local(slot), operand))
                }
            }
        }
        UpdateUint { place: Place::Local(slot), operator, operand, keeps: false } => {
            SetUint(slot, Uint::binary(operator, Uint::Local(slot), operand))
        }
        StoreText { place: Place::Local(slot), value, keeps: false } => match value {
            Text::Join(mut parts) if matches!(parts[0], Text::Local(first) if first == slot) => {
                parts.remove(0);
                Append(slot, Text::Join(parts))
            }
            value => SetLocal(slot, value),
        },
        other => other,
    }
}
