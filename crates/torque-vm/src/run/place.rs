//! Finds, reads and writes variables and fields.

use super::construct::NewObject;
use crate::Machine;
use crate::elements::ElementKey;
use crate::names::Symbol;
use crate::objects::ObjectId;
use crate::program::{Arithmetic, Bitwise, Float, Place, Subscript, Text, Uint};
use crate::value::{EMPTY, Value};

/// Where a [`Place`] is just now.
#[derive(Clone, Copy)]
enum Location {
    Stack(u32),
    Global(Symbol),
    /// A local without a slot, in the frame with this index.
    Extra(u32, Symbol),
    Field(ObjectId, Symbol),
    /// A field of the object that is not yet registered.
    NewField(Symbol),
    Nowhere,
}

impl Place {
    /// A variable gives the integer of its float, and a field that of its text.
    #[inline]
    pub(super) fn uint_of(&self, value: &Value) -> u32 {
        match self {
            Self::Field { .. } => value.integer() as u32,
            _ => value.variable_uint(),
        }
    }
}

impl Machine {
    #[inline]
    pub(crate) fn global_value(&self, name: Symbol) -> &Value {
        self.globals.get(name.index()).unwrap_or(EMPTY)
    }

    #[inline]
    pub(crate) fn global_mut(&mut self, name: Symbol) -> &mut Value {
        if self.globals.len() <= name.index() {
            self.globals.resize_with(name.index() + 1, Value::default);
        }
        &mut self.globals[name.index()]
    }

    /// The globals that hold something, oldest name first.
    pub(crate) fn set_globals(&self) -> impl Iterator<Item = (Symbol, &Value)> {
        self.names.symbols().zip(&self.globals).filter(|(_, value)| !value.is_empty())
    }

    /// Sets a local of the running function.
    pub(crate) fn set_local(&mut self, name: Symbol, value: Value) {
        self.put(self.locate_local(name), value);
    }

    #[inline(always)]
    pub(super) fn read(&mut self, place: &Place) -> &Value {
        let location = self.locate(place);
        self.at(location)
    }

    #[inline(always)]
    fn locate(&mut self, place: &Place) -> Location {
        if let Place::Local(slot) = place {
            return Location::Stack(self.base as u32 + slot);
        }
        match place {
            Place::Global(name) => Location::Global(*name),
            Place::Field { object: Some(Text::Local(slot)), name, subscript: None } => {
                let object = self.objects.find(self.local(*slot), &self.names);
                object.map_or(Location::Nowhere, |object| Location::Field(object, *name))
            }
            _ => self.locate_computed(place).unwrap_or(Location::Nowhere),
        }
    }

    #[inline(never)]
    fn locate_computed(&mut self, place: &Place) -> Option<Location> {
        Some(match place {
            Place::Local(_) | Place::Global(_) => self.locate(place),
            Place::Borrowed(name) => self.locate_local(*name),
            Place::Element { stem, is_global, subscript, shows_name } => {
                let name = self.subscripted(*stem, subscript);
                if *shows_name {
                    self.set_register(self.names.value(name));
                }
                if *is_global { Location::Global(name) } else { self.locate_local(name) }
            }
            Place::Named(name) => {
                let start = self.scratch.len();
                self.append(name);
                let is_global = self.scratch.get(start) == Some(&b'$');
                let name = self.take_name(start);
                if is_global { Location::Global(name) } else { self.locate_local(name) }
            }
            Place::Field { object, name, subscript } => {
                let object = object.as_ref().map(|object| self.text(object));
                let name = match subscript {
                    Some(subscript) => self.subscripted(*name, subscript),
                    None => *name,
                };
                match object {
                    Some(object) => Location::Field(self.objects.find(&object, &self.names)?, name),
                    None => match self.new_object()? {
                        NewObject::Fresh(_) => Location::NewField(name),
                        NewObject::Registered(id) => Location::Field(*id, name),
                    },
                }
            }
        })
    }

    /// The name that a stem and a subscript make.
    #[inline(always)]
    fn subscripted(&mut self, stem: Symbol, Subscript(first, second): &Subscript) -> Symbol {
        let (first, second) = (self.text(first), second.as_ref().map(|second| self.text(second)));
        let key = ElementKey::new(stem, &first, second.as_ref());
        key.and_then(|key| self.elements.get(key)).unwrap_or_else(|| {
            let name = self.spell_out(stem, &first, second.as_ref());
            key.into_iter().for_each(|key| self.elements.insert(key, name));
            name
        })
    }

    #[inline(never)]
    fn spell_out(&mut self, stem: Symbol, first: &Value, second: Option<&Value>) -> Symbol {
        let start = self.scratch.len();
        self.scratch.extend_from_slice(self.names.text(stem));
        first.append_to(&mut self.scratch);
        if let Some(second) = second {
            self.scratch.push(b'_');
            second.append_to(&mut self.scratch);
        }
        self.take_name(start)
    }

    /// Cuts the scratch buffer back to `start`, and gives the name that lay beyond.
    fn take_name(&mut self, start: usize) -> Symbol {
        let name = self.names.intern(&self.scratch[start..]);
        self.budget.charge_bytes(self.scratch.len() - start);
        self.scratch.truncate(start);
        name
    }

    /// Locals belong to the innermost running function at or beneath a frame.
    #[inline]
    pub(super) fn owner_of_locals(&self, frame: usize) -> usize {
        self.frames[..=frame].iter().rposition(|frame| frame.entry.is_some()).unwrap_or(0)
    }

    fn locate_local(&self, name: Symbol) -> Location {
        let owner = self.owner_of_locals(self.frames.len() - 1);
        let frame = &self.frames[owner];
        match frame.function.as_ref().and_then(|function| function.slots.get(&name)) {
            Some(slot) => Location::Stack(frame.base as u32 + slot),
            None => Location::Extra(owner as u32, name),
        }
    }

    #[inline(always)]
    fn at(&self, location: Location) -> &Value {
        let found = match location {
            Location::Stack(index) => self.stack.get(index as usize),
            Location::Global(name) => self.globals.get(name.index()),
            Location::Field(id, name) => {
                self.objects.get(id).and_then(|object| object.fields.get(&name))
            }
            Location::Extra(frame, name) => self.frames[frame as usize]
                .extras
                .as_ref()
                .and_then(|extras| extras.locals.get(&name)),
            Location::NewField(_) | Location::Nowhere => None,
        };
        found.unwrap_or(EMPTY)
    }

    #[inline(always)]
    fn put(&mut self, location: Location, value: Value) {
        match location {
            Location::Stack(index) => self.stack[index as usize] = value,
            Location::Global(name) => *self.global_mut(name) = value,
            _ => self.put_in_table(location, value),
        }
    }

    #[inline(never)]
    fn put_in_table(&mut self, location: Location, value: Value) {
        match location {
            Location::Field(id, name) if let Some(object) = self.objects.get_mut(id) => {
                object.set_field(name, value);
            }
            Location::Extra(frame, name) => {
                self.frames[frame as usize]
                    .extras
                    .get_or_insert_default()
                    .locals
                    .insert(name, value);
            }
            Location::NewField(name) if let Some(NewObject::Fresh(object)) = self.new_object() => {
                object.set_field(name, value);
            }
            _ => {}
        }
    }

    /// Stores a number. A field gets its text, which passes through the register.
    #[inline(always)]
    fn put_number(
        &mut self,
        place: &Place,
        location: Location,
        stored: Value,
        text: impl Fn() -> Value,
    ) {
        if matches!(place, Place::Field { .. }) {
            self.set_register(text());
            self.put_in_table(location, self.register.clone());
        } else {
            self.put(location, stored);
        }
    }

    #[inline(always)]
    fn put_float(&mut self, place: &Place, location: Location, value: f64, keeps: bool) {
        self.put_number(place, location, Value::stored_float(value), || Value::of_float(value));
        if keeps {
            self.floats.push(value);
        }
    }

    #[inline(always)]
    fn put_uint(&mut self, place: &Place, location: Location, value: u32, keeps: bool) {
        self.put_number(place, location, Value::stored_uint(value), || {
            Value::of_integer(value as i32)
        });
        if keeps {
            self.uints.push(value);
        }
    }

    #[inline(always)]
    pub(super) fn local(&self, slot: u32) -> &Value {
        &self.stack[self.base + slot as usize]
    }

    #[inline(always)]
    pub(super) fn local_mut(&mut self, slot: u32) -> &mut Value {
        &mut self.stack[self.base + slot as usize]
    }

    #[inline(never)]
    pub(super) fn change_float(
        &mut self,
        place: &Place,
        operator: Option<Arithmetic>,
        operand: &Float,
        keeps: bool,
    ) {
        let (location, mut value) = (self.locate(place), self.float(operand));
        if let Some(operator) = operator {
            value = operator.apply(self.at(location).number(), value);
        }
        self.put_float(place, location, value, keeps);
    }

    #[inline(never)]
    pub(super) fn change_uint(
        &mut self,
        place: &Place,
        operator: Option<Bitwise>,
        operand: &Uint,
        keeps: bool,
    ) {
        let (location, mut value) = (self.locate(place), self.uint(operand));
        if let Some(operator) = operator {
            value = self.bitwise(operator, place.uint_of(self.at(location)), value);
        }
        self.put_uint(place, location, value, keeps);
    }

    #[inline(never)]
    pub(super) fn store_text(&mut self, place: &Place, value: &Text, keeps: bool) {
        let (location, value) = (self.locate(place), self.text(value));
        if keeps {
            self.set_register(value.clone());
        }
        self.put(location, value);
    }
}
