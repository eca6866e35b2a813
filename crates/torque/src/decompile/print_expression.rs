//! Writes expressions. The tree already holds the parentheses that they need.

use std::fmt::Write;

use super::print::Writer;
use crate::number::{FloatText, leading_number};
use crate::syntax::ast::{Assign, Call, Change, Expr, ExprKind, Name, Object, Owner, Place};
use crate::syntax::literal::put_quoted;
use crate::syntax::{Symbol, TokenKind};
use crate::target::Syntax;

impl Writer<'_, '_> {
    /// Writes a name. One that is spelled like a keyword changes its letter case.
    pub(super) fn name(&mut self, name: Symbol) {
        let text = self.symbols.text(name);
        if !TokenKind::is_keyword(text, self.target.syntax) {
            self.out.put(text);
            return;
        }
        self.keyword_names.insert(name);
        match text {
            b"datablock" => self.out.put("dataBlock"),
            _ => self.out.put(text[..1].to_ascii_uppercase()).put(text[1..].to_ascii_lowercase()),
        };
    }

    pub(super) fn qualified(&mut self, namespace: Option<Name>, name: Name) {
        if let Some(namespace) = namespace {
            self.name(namespace.symbol);
            self.out.put("::");
        }
        self.name(name.symbol);
    }

    pub(super) fn list(&mut self, exprs: &[Expr], separator: &str) {
        for (index, expr) in exprs.iter().enumerate() {
            if index > 0 {
                self.out.put(separator);
            }
            self.expr(expr);
        }
    }

    fn enclosed(&mut self, [open, close]: [u8; 2], exprs: &[Expr]) {
        self.out.put([open]);
        self.list(exprs, ", ");
        self.out.put([close]);
    }

    pub(super) fn expr(&mut self, expr: &Expr) {
        self.nested(|writer| writer.expr_kind(expr.kind));
    }

    #[inline]
    fn expr_kind(&mut self, kind: ExprKind) {
        match kind {
            ExprKind::Integer(value @ 0..) => _ = self.out.integer(value),
            ExprKind::Integer(value) => _ = write!(self.out, "0x{value:X}"),
            ExprKind::Float(value) => self.float(value),
            ExprKind::Text(text) => {
                put_quoted(&mut self.out, self.symbols.text(text), b'"', self.target.syntax)
            }
            ExprKind::Tag(text) => {
                put_quoted(&mut self.out, self.symbols.text(text), b'\'', self.target.syntax)
            }
            ExprKind::Word(name) => self.name(name),
            ExprKind::Place(place) => self.place(place),
            ExprKind::Call(call) => self.call(call),
            ExprKind::Object(object) => self.object(object),
            ExprKind::Assign(assign) => self.assign(assign),
            ExprKind::Group(inner) => self.enclosed(*b"()", std::slice::from_ref(inner)),
            ExprKind::Unary(operator, operand) => {
                self.out.put(operator.spelling());
                self.expr(operand);
            }
            ExprKind::Chain(chain) => {
                self.expr(&chain.first);
                for link in chain.links {
                    self.out.put(" ").put(link.operator.spelling()).put(" ");
                    self.expr(&link.operand);
                }
            }
            ExprKind::Choice(choice) => {
                self.list(&[choice.test, choice.then], " ? ");
                self.out.put(" : ");
                self.expr(&choice.otherwise);
            }
        }
    }

    /// The shortest token that is a float and has this value.
    fn float(&mut self, value: f64) {
        let short = FloatText::new(value, 1);
        let short = short.as_bytes();
        if short.contains(&b'.') && !short.contains(&b'e') && leading_number(short) == value {
            self.out.put(short);
        } else if value == f64::INFINITY {
            self.out.put("1e999");
        } else {
            _ = write!(self.out, "{value:?}");
        }
    }

    fn place(&mut self, place: &Place) {
        let text = self.symbols.text(place.name.symbol);
        match place.owner {
            Owner::Variable => _ = self.out.put(text),
            Owner::Declared if text == b"datablock" && place.subscripts.is_empty() => {
                _ = self.out.put(text)
            }
            Owner::Declared => self.name(place.name.symbol),
            Owner::Object(object) => self.member(object, place.name),
        }
        if !place.subscripts.is_empty() {
            self.enclosed(*b"[]", place.subscripts);
        }
    }

    fn member(&mut self, object: &Expr, name: Name) {
        self.expr(object);
        self.out.put(".");
        self.name(name.symbol);
    }

    fn call(&mut self, call: &Call) {
        match call.arguments.split_first().filter(|_| call.is_method) {
            Some((object, _)) => self.member(object, call.name),
            None => self.qualified(call.namespace, call.name),
        }
        self.enclosed(*b"()", &call.arguments[call.is_method.into()..]);
    }

    fn assign(&mut self, assign: &Assign) {
        self.place(&assign.place);
        let operator = assign.change.operator().map_or("", |operator| operator.spelling());
        if let Change::Step(_) = assign.change {
            self.out.put(operator).put(operator);
        } else {
            self.out.put(" ").put(operator).put("= ");
            self.expr(&assign.value);
        }
    }

    fn object(&mut self, object: &Object) {
        self.out.put(if object.is_datablock { "datablock " } else { "new " });
        self.expr(&object.class);
        self.out.put("(");
        self.list(object.name.as_slice(), "");
        let is_parent_outside = self.target.syntax == Syntax::Tribes;
        self.parent(object.parent.filter(|_| !is_parent_outside));
        if !object.arguments.is_empty() {
            self.out.put(", ");
            self.list(object.arguments, ", ");
        }
        self.out.put(")");
        self.parent(object.parent.filter(|_| is_parent_outside));
        if !(object.slots.is_empty() && object.children.is_empty()) {
            self.object_body(object);
        }
    }

    fn parent(&mut self, parent: Option<Name>) {
        if let Some(parent) = parent {
            self.out.put(" : ");
            self.name(parent.symbol);
        }
    }

    fn object_body(&mut self, object: &Object) {
        if object.is_datablock {
            self.out.end_line().line("{").indent();
        } else {
            self.out.put(" {\n").indent();
        }
        for slot in object.slots {
            self.out.start_line();
            self.assign(slot);
            self.out.put(";\n");
        }
        if !(object.slots.is_empty() || object.children.is_empty()) {
            self.out.end_line();
        }
        for child in object.children {
            self.out.start_line();
            self.nested(|writer| writer.object(child));
            self.out.put(";\n");
        }
        self.out.outdent().start_line().put("}");
    }
}
