//! `new`, `datablock` and `delete`.

use opsmith_base::Diagnostic;

use crate::names::Symbol;
use crate::objects::{FIRST_DYNAMIC, Kind, Object, ObjectId, ROOT_GROUP};
use crate::program::Arguments;
use crate::value::{EMPTY, Value};
use crate::{Host, Machine};

/// The steps that making an object costs.
const OBJECT_STEPS: usize = 8;

/// The object that slots are stored in.
#[derive(Clone)]
pub enum NewObject {
    Fresh(Box<Object>),
    Registered(ObjectId),
}

impl NewObject {
    pub fn memory(&self) -> usize {
        if let Self::Fresh(object) = self { object.memory() } else { 0 }
    }
}

impl Machine {
    pub(super) fn new_object(&mut self) -> Option<&mut NewObject> {
        self.frame_mut().extras.as_mut()?.new_object.as_mut()
    }

    /// Starts an object from its class, its name and further arguments; false if that fails.
    #[inline(never)]
    pub(super) fn create_object(
        &mut self,
        host: &mut dyn Host,
        arguments: Arguments,
        parent: Symbol,
        is_datablock: bool,
    ) -> bool {
        let start = self.open_arguments(arguments);
        let [class, name] =
            [0, 1].map(|index| self.stack.get(start + index).unwrap_or(EMPTY).clone());
        self.stack.truncate(start - usize::from(arguments.is_text_saved));
        if self.only_assigns() {
            return false;
        }
        self.budget.charge(OBJECT_STEPS);
        let name = self.names.intern(&name.bytes());
        let mut made = self.make_object(&class.bytes(), name, is_datablock, arguments.count > 2);
        match &mut made {
            Ok(NewObject::Fresh(object)) if parent != Symbol::NONE => {
                self.inherit(host, object, parent)
            }
            Ok(_) => {}
            Err(cause) => self.warn(host, "no-object", |_| std::mem::take(cause)),
        }
        let new_object = &mut self.frame_mut().extras.get_or_insert_default().new_object;
        *new_object = made.ok();
        new_object.is_some()
    }

    fn make_object(
        &mut self,
        class_name: &[u8],
        name: Symbol,
        is_datablock: bool,
        has_extras: bool,
    ) -> Result<NewObject, String> {
        let shown = bstr::BStr::new(class_name);
        let class = self
            .class_named(class_name, is_datablock)
            .ok_or_else(|| format!("there is no class `{shown}`"))?;
        let earlier = is_datablock
            .then(|| self.objects.member_named(self.known.datablock_group, name))
            .flatten();
        match earlier.and_then(|id| Some((id, self.objects.get(id)?.class.name))) {
            Some((id, earlier)) if earlier == class.name => Ok(NewObject::Registered(id)),
            Some((_, earlier)) => {
                let (name, earlier) = (self.names.text(name), self.names.text(earlier));
                Err(format!("datablock `{name}` is a {earlier}, and cannot become a {shown}"))
            }
            None if is_datablock && !class.kind.is_datablock() => {
                Err(format!("`{shown}` is not a class of datablocks"))
            }
            None if has_extras && !class.is_stand_in && !class.kind.is_group() => {
                Err(format!("`{shown}` takes no arguments after the name"))
            }
            None => {
                let mut object = Object::new(class, name);
                object.is_declared = is_datablock;
                Ok(NewObject::Fresh(object))
            }
        }
    }

    fn inherit(&mut self, host: &mut dyn Host, object: &mut Object, parent: Symbol) {
        let found = self.objects.named(parent).and_then(|id| self.objects.get(id));
        match found.filter(|found| found.class.kind.is_datablock() || !object.is_declared) {
            Some(found) => {
                object.fields.clone_from(&found.fields);
                self.budget.charge(object.fields.len());
            }
            None => self.warn(host, "missing-parent", |machine| {
                format!("there is no `{}` to copy fields from", machine.names.text(parent))
            }),
        }
    }

    /// Registers the new object, puts it in its group, and leaves its id on the integer stack.
    #[inline(never)]
    pub(super) fn add_object(&mut self, host: &mut dyn Host, is_root: bool) {
        let new_object =
            self.frame_mut().extras.as_mut().and_then(|extras| extras.new_object.take());
        let id = match new_object {
            Some(NewObject::Fresh(object)) => self.register_object(host, object),
            Some(NewObject::Registered(id)) => id,
            None => {
                let message =
                    "a `new` that failed inside the fields of another would crash the game";
                return self.budget.fail(Diagnostic::error("no-object", message));
            }
        };
        self.frame_mut().extras.get_or_insert_default().new_object =
            Some(NewObject::Registered(id));
        let kind_of = |machine: &Self, id| {
            machine.objects.get(id).map_or(Kind::Plain, |object| object.class.kind)
        };
        let holder = match is_root {
            true => {
                self.uints.pop();
                let instant =
                    self.objects.find(self.global_value(self.known.instant_group), &self.names);
                instant.filter(|&group| kind_of(self, group).is_group())
            }
            false => self.uints.last().copied().filter(|&set| kind_of(self, set).is_set()),
        };
        self.uints.push(id);
        if self.objects.get(id).is_some_and(|object| !is_root || object.group.is_none()) {
            if !holder.is_some_and(|holder| kind_of(self, holder).is_group()) {
                self.objects.add(ROOT_GROUP, id);
            }
            holder.into_iter().for_each(|holder| self.objects.add(holder, id));
        }
    }

    fn register_object(&mut self, host: &mut dyn Host, mut object: Box<Object>) -> ObjectId {
        object.namespace = self.link_namespaces(host, &mut object);
        let is_declared = object.is_declared;
        // The retail scripts declare more datablocks than the published engine has ids for.
        let id = if is_declared && self.next_datablock < FIRST_DYNAMIC {
            self.next_datablock += 1;
            self.next_datablock - 1
        } else {
            self.objects.next_id()
        };
        self.objects.register(id, object);
        if is_declared {
            self.objects.add(self.known.datablock_group, id);
        }
        self.tell_datablock(host, id, self.known.on_add);
        id
    }

    /// Puts the namespaces that an object asks for in front of its class, and gives the first.
    fn link_namespaces(&mut self, host: &mut dyn Host, object: &mut Object) -> Symbol {
        let mut field =
            |name| self.names.intern(&object.fields.get(&name).unwrap_or(EMPTY).bytes());
        let (own, between) = match object.class.kind {
            Kind::Script => (field(self.known.class), field(self.known.super_class)),
            Kind::GameDatablock => (object.name, field(self.known.class_name)),
            Kind::Named | Kind::NamedGroup => (object.name, Symbol::NONE),
            _ => return object.class.name,
        };
        let class = object.class.name;
        if object.class.kind == Kind::GameDatablock && between == Symbol::NONE {
            object.set_field(self.known.class_name, self.names.value(class));
        }
        if own == Symbol::NONE {
            return class;
        }
        let between = if between == Symbol::NONE { class } else { between };
        for (child, parent) in [(own, between), (between, class)] {
            if child != parent && !self.namespaces.link(child, parent) {
                self.warn(host, "namespace-link", |machine| {
                    let (child, parent) = (machine.names.text(child), machine.names.text(parent));
                    format!("namespace `{child}` cannot also inherit from `{parent}`")
                });
            }
        }
        own
    }

    /// The datablock of an object of the game's world.
    pub(crate) fn datablock_of(&self, id: ObjectId) -> Option<ObjectId> {
        let object = self.objects.get(id).filter(|object| object.class.kind == Kind::GameObject)?;
        self.objects.find(object.fields.get(&self.known.datablock)?, &self.names)
    }

    fn tell_datablock(&mut self, host: &mut dyn Host, id: ObjectId, callback: Symbol) {
        if let Some(datablock) = self.datablock_of(id) {
            let arguments = [datablock, id].map(|id| Value::of_integer(id as i32));
            self.invoke_method(host, datablock, callback, &arguments);
        }
    }

    /// Deletes an object; a group deletes its members first, the newest first.
    pub(crate) fn delete_object(&mut self, host: &mut dyn Host, id: ObjectId) {
        let mut pending = vec![(id, false)];
        while let Some((id, is_emptied)) = pending.pop() {
            if is_emptied {
                self.tell_datablock(host, id, self.known.on_remove);
                self.objects.unregister(id);
            } else if let Some(object) = self.objects.get_mut(id).filter(|object| !object.is_going)
            {
                object.is_going = true;
                pending.push((id, true));
                if object.class.kind.is_group() {
                    let first = pending.len();
                    pending.extend(object.members.iter().map(|&member| (member, false)));
                    pending[first..].sort_unstable();
                }
            }
        }
    }
}
