//! Variables and fields. The instructions that select one are followed at once by its use.

use super::{Lift, Lifter, operator_of};
use crate::isa::{Opcode, Type};
use crate::syntax::ast::{Expr, ExprKind, Name, Owner, Place};

impl<'a> Lifter<'_, 'a> {
    fn pop_subscripts(&mut self) -> &'a [Expr<'a>] {
        let start = self.values.iter().rposition(|value| !value.follows_comma);
        self.pop_from(start.unwrap_or(0))
    }

    /// The stem and the subscripts are on the stack, and `SETCURVAR_ARRAY` comes next.
    pub(super) fn array_variable(&mut self) -> Lift<()> {
        self.take();
        let subscripts = self.pop_subscripts();
        let Expr { kind: ExprKind::Word(symbol), span } = self.pop() else {
            return Err(self.stray());
        };
        self.variable(Name { symbol, span }, subscripts)
    }

    pub(super) fn variable(&mut self, name: Name, subscripts: &'a [Expr<'a>]) -> Lift<()> {
        self.use_place(Place { owner: Owner::Variable, name, subscripts })
    }

    pub(super) fn field(&mut self, owner: Owner<'a>) -> Lift<()> {
        if !self.eat(Opcode::SetField) {
            return Err(self.stray());
        }
        let mut place = Place { owner, name: self.name(0)?, subscripts: &[] };
        if self.upcoming(1) == Some(Opcode::SetFieldArray) && self.eat(Opcode::TerminateRewind) {
            self.take();
            place.subscripts = self.pop_subscripts();
        }
        self.use_place(place)
    }

    fn use_place(&mut self, place: Place<'a>) -> Lift<()> {
        use Opcode::*;
        self.eat(TerminateRewind);
        let stored = match self.take() {
            LoadVarUint | LoadVarFloat | LoadVarStr | LoadFieldUint | LoadFieldFloat
            | LoadFieldStr => {
                self.read_or_update(place);
                return Ok(());
            }
            SaveVarUint => Type::Uint,
            SaveVarFloat => Type::Float,
            SaveVarStr | SaveFieldStr => Type::Text,
            _ => return Err(self.stray()),
        };
        let value = self.pop();
        let assign = self.build.set(place, value, stored);
        match place.owner {
            Owner::Declared => self.add_slot(assign)?,
            _ => self.push(ExprKind::Assign(self.build.arena.alloc(assign))),
        }
        Ok(())
    }

    /// A load is part of an update if an operator and a store follow with no new selection.
    fn read_or_update(&mut self, place: Place<'a>) {
        use Opcode::*;
        let is_stored = matches!(
            self.upcoming(1),
            Some(SaveVarUint | SaveVarFloat | SaveFieldUint | SaveFieldFloat)
        );
        let operator = self.upcoming(0).filter(|_| is_stored).and_then(operator_of);
        let Some(operator) = operator.filter(|operator| operator.has_assignment()) else {
            return self.push(ExprKind::Place(self.build.arena.alloc(place)));
        };
        self.take();
        self.take();
        let value = self.pop();
        self.push(ExprKind::Assign(
            self.build.arena.alloc(self.build.update(place, operator, value)),
        ));
    }
}
