//! Pass 2: the code of expressions.

use super::emit::Emitter;
use crate::isa::{CallKind, Opcode, Type};
use crate::syntax::ast::{Assign, Call, Expr, ExprKind, Link, Object, Owner, Place};
use crate::syntax::{BinaryOperator, UnaryOperator};
use crate::target::Construct;

const LOAD_VARIABLE: [Opcode; 3] = [Opcode::LoadVarUint, Opcode::LoadVarFloat, Opcode::LoadVarStr];
const SAVE_VARIABLE: [Opcode; 3] = [Opcode::SaveVarUint, Opcode::SaveVarFloat, Opcode::SaveVarStr];
const LOAD_FIELD: [Opcode; 3] =
    [Opcode::LoadFieldUint, Opcode::LoadFieldFloat, Opcode::LoadFieldStr];
const SAVE_FIELD: [Opcode; 3] =
    [Opcode::SaveFieldUint, Opcode::SaveFieldFloat, Opcode::SaveFieldStr];

impl Emitter<'_, '_> {
    /// Emits code that leaves the value of `expr` as `wanted`. The commonest leaves need no call.
    #[inline(always)]
    pub(super) fn expr(&mut self, expr: &Expr, wanted: Type) {
        match (&expr.kind, wanted) {
            (&ExprKind::Text(text), Type::Text) => {
                let offset = self.constants.text(text);
                self.op(Opcode::LoadStr).word(offset);
            }
            (ExprKind::Place(Place { owner: Owner::Variable, name, subscripts: [] }), _)
                if wanted != Type::None =>
            {
                self.op(Opcode::SetVar).name(name.symbol).op(wanted.pick(LOAD_VARIABLE));
            }
            _ => self.any_expr(expr, wanted),
        }
    }

    fn any_expr(&mut self, expr: &Expr, wanted: Type) {
        let result = match expr.kind {
            ExprKind::Call(call) => self.call(call),
            ExprKind::Object(object) => self.op(Opcode::LoadUint).word(0).object(object, true),
            ExprKind::Assign(assign) => self.assign(assign, wanted),
            ExprKind::Unary(operator, operand) => self.unary(operator, operand),
            ExprKind::Chain(chain) => self.chain(&chain.first, chain.links),
            ExprKind::Group(inner) => return self.expr(inner, wanted),
            ExprKind::Choice(choice) => {
                let otherwise = self.jump_unless(&choice.test);
                self.expr(&choice.then, wanted);
                let end = self.op(Opcode::Jump).hole();
                self.land(otherwise);
                self.expr(&choice.otherwise, wanted);
                self.land(end);
                wanted
            }
            _ if wanted == Type::None => wanted,
            ExprKind::Place(place) => {
                self.select(place, false);
                self.load(place, wanted);
                wanted
            }
            ExprKind::Word(word) if wanted == Type::Text => {
                self.op(Opcode::LoadIdent).name(word);
                wanted
            }
            literal => {
                let (opcode, operand) = self.constants.literal(literal, wanted);
                self.op(opcode).word(operand);
                wanted
            }
        };
        self.convert(result, wanted);
    }

    #[inline]
    fn convert(&mut self, from: Type, to: Type) {
        if let Some(opcode) = from.conversion(to) {
            self.op(opcode);
        }
    }

    /// Points the variable cursor, or the object and field cursors, at a place.
    #[inline(always)]
    fn select(&mut self, place: &Place, creates: bool) {
        let is_array = !place.subscripts.is_empty();
        if let Owner::Variable = place.owner {
            if is_array {
                self.op(Opcode::LoadIdent).name(place.name.symbol).op(Opcode::Advance);
                self.subscripts(place.subscripts).op(Opcode::Rewind);
                self.op(if creates { Opcode::SetVarArrayCreate } else { Opcode::SetVarArray });
            } else {
                self.op(if creates { Opcode::SetVarCreate } else { Opcode::SetVar })
                    .name(place.name.symbol);
            }
            return;
        }
        if is_array {
            self.subscripts(place.subscripts).op(Opcode::Advance);
        }
        if let Owner::Object(object) = place.owner {
            self.expr(object, Type::Text);
            self.op(Opcode::SetObject);
        } else {
            self.op(Opcode::SetObjectNew);
        }
        self.op(Opcode::SetField).name(place.name.symbol);
        if is_array {
            self.op(Opcode::TerminateRewind).op(Opcode::SetFieldArray);
        }
    }

    fn subscripts(&mut self, subscripts: &[Expr]) -> &mut Self {
        self.expr(&subscripts[0], Type::Text);
        for subscript in &subscripts[1..] {
            self.op(Opcode::AdvanceComma).expr(subscript, Type::Text);
            self.op(Opcode::Rewind);
        }
        self
    }

    #[inline]
    fn load(&mut self, place: &Place, wanted: Type) {
        self.op(wanted.pick(if let Owner::Variable = place.owner {
            LOAD_VARIABLE
        } else {
            LOAD_FIELD
        }));
    }

    fn assign(&mut self, assign: &Assign, wanted: Type) -> Type {
        let (place, stored) = (&assign.place, assign.stored_type(wanted));
        let is_variable = matches!(place.owner, Owner::Variable);
        self.expr(&assign.value, stored);
        // Selecting anything but a plain variable needs the string register.
        if stored == Type::Text && !(is_variable && place.subscripts.is_empty()) {
            self.op(Opcode::Advance).select(place, true);
            self.op(Opcode::TerminateRewind);
        } else {
            self.select(place, true);
        }
        if let Some(operator) = assign.change.operator() {
            self.load(place, stored);
            self.op(operator.opcode());
        }
        self.op(stored.pick(if is_variable { SAVE_VARIABLE } else { SAVE_FIELD }));
        stored
    }

    #[inline]
    fn argument(&mut self, argument: &Expr) {
        self.expr(argument, Type::Text);
        self.op(Opcode::Push);
    }

    fn call(&mut self, call: &Call) -> Type {
        self.op(Opcode::PushFrame);
        call.arguments.iter().for_each(|argument| self.argument(argument));
        let namespace =
            call.namespace.map(|namespace| self.constants.symbols.text(namespace.symbol));
        let (opcode, kind) = match namespace {
            Some(namespace) if namespace.eq_ignore_ascii_case(b"parent") => {
                (Opcode::Call, CallKind::Parent)
            }
            _ if call.is_method => (Opcode::Call, CallKind::Method),
            _ => (Opcode::CallResolve, CallKind::Function),
        };
        self.op(opcode).name(call.name.symbol).optional_name(call.namespace).word(kind as u32);
        Type::Text
    }

    fn object(&mut self, object: &Object, is_root: bool) -> Type {
        let empty = self.constants.empty;
        let name = object.name_or(empty);
        self.op(Opcode::PushFrame);
        [&object.class, &name]
            .into_iter()
            .chain(object.arguments)
            .for_each(|argument| self.argument(argument));
        self.op(Opcode::CreateObject).name(object.parent.map_or(empty, |parent| parent.symbol));
        let failure = self.word(object.is_datablock.into()).hole();
        for slot in object.slots {
            self.assign(slot, Type::None);
            self.op(Opcode::StrToNone);
        }
        self.op(Opcode::AddObject).word(is_root.into());
        object.children.iter().for_each(|child| _ = self.object(child, false));
        self.op(Opcode::EndObject).word(is_root.into()).land(failure);
        Type::Uint
    }

    fn unary(&mut self, operator: UnaryOperator, operand: &Expr) -> Type {
        let wanted = operator.operand_type(operand.preferred_type());
        let opcode = match operator {
            UnaryOperator::Negate => Opcode::Neg,
            UnaryOperator::Not if wanted == Type::Float => Opcode::NotFloat,
            UnaryOperator::Not => Opcode::Not,
            UnaryOperator::Complement => Opcode::OnesComplement,
            UnaryOperator::Star => return Type::None,
        };
        self.expr(operand, wanted);
        self.op(opcode);
        operator.result_type()
    }

    /// `left == right` or `left $= right`, as an integer.
    pub(super) fn comparison(&mut self, left: &Expr, operator: BinaryOperator, right: &Expr) {
        self.chain(left, &[Link { operator, span: right.span, operand: *right }]);
    }

    /// Right operands that run before their left ones all come first, the last of them foremost.
    fn chain(&mut self, first: &Expr, links: &[Link]) -> Type {
        for link in links.iter().rev().filter(|link| link.operator.evaluates_right_first()) {
            self.expr(&link.operand, link.operator.operand_type());
        }
        let mut result = links[0].operator.operand_type();
        self.expr(first, result);
        for link in links {
            self.convert(result, link.operator.operand_type());
            self.link(link);
            result = link.operator.result_type();
        }
        result
    }

    #[inline]
    fn link(&mut self, &Link { operator, ref operand, .. }: &Link) {
        self.op(operator.opcode());
        if let BinaryOperator::And | BinaryOperator::Or = operator {
            let end = self.hole();
            self.expr(operand, Type::Uint);
            return self.land(end);
        }
        if operator.operand_type() != Type::Text {
            return;
        }
        if let Some(separator) = operator.separator() {
            self.word(separator.into());
        }
        self.expr(operand, Type::Text);
        self.op(if operator.construct() == Construct::Concatenation {
            Opcode::Rewind
        } else {
            Opcode::CompareStr
        });
        if operator == BinaryOperator::TextNotEqual {
            self.op(Opcode::Not);
        }
    }
}
