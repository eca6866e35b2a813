//! Chooses how to write each constant. `5`, `5.0` and `"5"` often give the same instruction, but
//! they prefer different types, and that can change the code around them.

use opsmith_base::limits::MAX_NESTING;

use super::build::Builder;
use crate::format::Dso;
use crate::isa::Type;
use crate::number::{FloatText, leading_number, literal_number};
use crate::syntax::ast::{Choice, Expr, ExprKind};
use crate::syntax::literal;

fn is_single(value: f64) -> bool {
    f64::from(value as f32) == value
}

fn is_integer(value: f64) -> bool {
    f64::from(value as i32) == value
}

/// Whether the build that wrote a file can have rounded its float literals to 32 bits.
pub(crate) fn rounds_floats(dso: &Dso) -> bool {
    let mut floats = dso.global.floats.iter().chain(&dso.function.floats);
    dso.target.build.rounds_floats && floats.all(|&value| is_single(value) || is_integer(value))
}

/// The shortest text that reads back as this 32-bit float.
fn single_text(value: f64) -> String {
    (value as f32).to_string()
}

impl<'a> Builder<'_, 'a> {
    /// A string of the tables, as a number if that gives the same text.
    pub fn number_or_text(&mut self, text: &'a [u8]) -> ExprKind<'a> {
        match text {
            [b'0'] => ExprKind::Integer(0),
            [b'1'..=b'9', rest @ ..] if rest.iter().all(u8::is_ascii_digit) => {
                match literal::integer(text) {
                    Some(value) => ExprKind::Integer(value),
                    None => self.text(text),
                }
            }
            [b'0'..=b'9', ..] if !text.contains(&b' ') => {
                let value = leading_number(text);
                let compiled = if self.rounds_floats { (value as f32).into() } else { value };
                let is_same =
                    FloatText::new(compiled, self.target.exponent_digits).as_bytes() == text;
                if is_same { ExprKind::Float(value) } else { self.text(text) }
            }
            _ => self.text(text),
        }
    }

    pub fn text(&mut self, text: &'a [u8]) -> ExprKind<'a> {
        ExprKind::Text(self.names.symbols.string(text))
    }

    fn new_text(&mut self, text: &[u8]) -> ExprKind<'a> {
        self.text(self.arena.alloc_slice_copy(text))
    }

    /// A float of the tables. Negative ones, and those rounded to 32 bits, were written in quotes.
    pub fn float(&mut self, value: f64) -> ExprKind<'a> {
        if is_integer(value) && (value >= 0.0 || !is_single(value)) {
            return ExprKind::Integer(value as i32);
        }
        if !is_single(value) || value == f64::INFINITY {
            return ExprKind::Float(value);
        }
        let short = single_text(value);
        let written = leading_number(short.as_bytes());
        if value > 0.0 && (self.rounds_floats || written == value) {
            ExprKind::Float(written)
        } else {
            self.new_text(short.as_bytes())
        }
    }

    /// Respells the literal that decides the preferred type of `expr`, if there is one, so that
    /// the type is one of `acceptable`. The expression was compiled for `compiled`.
    pub fn settle(&mut self, expr: Expr<'a>, compiled: Type, acceptable: &[Type]) -> Expr<'a> {
        self.settle_within(expr, compiled, acceptable, MAX_NESTING)
    }

    fn settle_within(
        &mut self,
        expr: Expr<'a>,
        compiled: Type,
        acceptable: &[Type],
        depth: usize,
    ) -> Expr<'a> {
        let is_literal =
            matches!(expr.kind, ExprKind::Integer(_) | ExprKind::Float(_) | ExprKind::Text(_));
        if depth == 0
            || compiled == Type::Uint
            || (is_literal && acceptable.contains(&expr.preferred_type()))
        {
            return expr;
        }
        let kind =
            match (expr.kind, compiled, acceptable[0]) {
                (ExprKind::Group(&inner), ..) => ExprKind::Group(
                    self.arena.alloc(self.settle_within(inner, compiled, acceptable, depth - 1)),
                ),
                (ExprKind::Choice(&choice), ..) => {
                    let then = self.settle_within(choice.then, compiled, acceptable, depth - 1);
                    ExprKind::Choice(self.arena.alloc(Choice { then, ..choice }))
                }
                (ExprKind::Integer(value), _, Type::Float) if value >= 0 => {
                    ExprKind::Float(value.into())
                }
                (ExprKind::Integer(value), ..) => {
                    self.new_text(itoa::Buffer::new().format(value).as_bytes())
                }
                (ExprKind::Float(value), Type::Text, _) => {
                    self.new_text(FloatText::new(value, self.target.exponent_digits).as_bytes())
                }
                (ExprKind::Float(value), ..) => self.new_text(single_text(value).as_bytes()),
                (ExprKind::Text(text), ..) => {
                    ExprKind::Float(literal_number(self.names.symbols.text(text)))
                }
                _ => return expr,
            };
        Expr { kind, ..expr }
    }
}
