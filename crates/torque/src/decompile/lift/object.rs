//! `new` and `datablock`.

use bumpalo::collections::Vec;

use super::{Lift, Lifter};
use crate::isa::Opcode;
use crate::syntax::ast::{Assign, ExprKind, Object};

/// An object between its `CREATE_OBJECT` and its `END_OBJECT`.
pub(super) struct OpenObject<'a> {
    head: Object<'a>,
    slots: Vec<'a, Assign<'a>>,
    children: Vec<'a, Object<'a>>,
}

impl OpenObject<'_> {
    pub fn is_new(&self) -> bool {
        !self.head.is_datablock
    }
}

impl<'a> Lifter<'_, 'a> {
    pub(super) fn create_object(&mut self) -> Lift<()> {
        let &mut [class, name, ref arguments @ ..] = self.pop_frame()? else {
            return Err(self.stray());
        };
        let is_unnamed = matches!(name.kind, ExprKind::Text(text) if self.build.names.symbols.text(text).is_empty());
        let head = Object {
            is_datablock: self.operand(1) != 0,
            class: self.build.class(class),
            name: (!is_unnamed).then_some(name),
            parent: self.build.names.get(self.operand(0)),
            arguments,
            slots: &[],
            children: &[],
            span: class.span,
        };
        let arena = self.build.arena;
        self.objects.push(OpenObject {
            head,
            slots: Vec::new_in(arena),
            children: Vec::new_in(arena),
        });
        Ok(())
    }

    pub(super) fn add_slot(&mut self, slot: Assign<'a>) -> Lift<()> {
        self.eat(Opcode::StrToNone);
        let Some(object) = self.objects.last_mut() else { return Err(self.stray()) };
        object.slots.push(slot);
        Ok(())
    }

    pub(super) fn end_object(&mut self) -> Lift<()> {
        let OpenObject { head, slots, children } =
            self.objects.pop().ok_or_else(|| self.stray())?;
        let object =
            Object { slots: slots.into_bump_slice(), children: children.into_bump_slice(), ..head };
        let is_root = self.operand(0) != 0;
        if is_root {
            // The zero that made room for its id.
            self.pop();
            self.push(ExprKind::Object(self.build.arena.alloc(object)));
            return Ok(());
        }
        let Some(parent) = self.objects.last_mut() else { return Err(self.stray()) };
        parent.children.push(object);
        Ok(())
    }
}
