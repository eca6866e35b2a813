//! The statements that are one instruction after their values.

use super::{Parsed, Parser};
use crate::Dialect;
use crate::isa::Op;
use crate::syntax::token::Kind;
use crate::syntax::tree::{Command, Expr, ExprKind};

impl<'a> Parser<'a, '_> {
    /// The rest of the command that starts with `keyword`.
    #[inline]
    pub(super) fn command(&mut self, keyword: Kind) -> Parsed<Command<'a>> {
        match keyword {
            Kind::Move => self.motion(Op::Move, Op::MoveNow),
            Kind::Turn => self.motion(Op::Turn, Op::TurnNow),
            Kind::Scale => self.motion(Op::Scale, Op::ScaleNow),
            Kind::Spin => {
                let (piece, axis) = self.piece_and_axis(Kind::Around, "`around`")?;
                self.expect(Kind::Speed, "`speed`")?;
                let speed = self.expression()?;
                let acceleration = self.optional(Kind::Accelerate)?;
                Ok(self.build(Op::Spin, Some(piece), axis, [acceleration, speed]))
            }
            Kind::StopSpin => {
                let (piece, axis) = self.piece_and_axis(Kind::Around, "`around`")?;
                let deceleration = self.optional(Kind::Decelerate)?;
                Ok(self.build(Op::StopSpin, Some(piece), axis, [deceleration]))
            }
            Kind::WaitForTurn => self.wait(Op::WaitForTurn, Kind::Around, "`around`"),
            Kind::WaitForMove => self.wait(Op::WaitForMove, Kind::Along, "`along`"),
            Kind::WaitForScale => self.wait(Op::WaitForScale, Kind::Along, "`along`"),
            Kind::Show => self.on_piece(Op::Show),
            Kind::Hide => self.on_piece(Op::Hide),
            Kind::Cache => self.on_piece(Op::Cache),
            Kind::DontCache => self.on_piece(Op::DontCache),
            Kind::Shade => self.on_piece(Op::Shade),
            Kind::DontShade => self.on_piece(Op::DontShade),
            Kind::DontShadow if self.dialect == Dialect::Barsc => self.on_piece(Op::DontShade),
            Kind::DontShadow => self.on_piece(Op::DontShadow),
            Kind::Sleep => self.on_value(Op::Sleep),
            Kind::Signal => self.on_value(Op::Signal),
            Kind::SetSignalMask => self.on_value(Op::SetSignalMask),
            Kind::DropUnit => self.on_value(Op::DropUnit),
            Kind::PopStack => Ok(self.build(Op::PopStack, None, 0, [])),
            Kind::EmitSfx => {
                let [effect, piece] = self.around(Kind::From, "`from`")?;
                Ok(self.build(Op::EmitSfx, Some(piece), 0, [effect]))
            }
            Kind::Explode => {
                let [piece, flags] = self.around(Kind::Type, "`type`")?;
                Ok(self.build(Op::Explode, Some(piece), 0, [flags]))
            }
            Kind::Set => {
                let values = self.around(Kind::To, "`to`")?;
                Ok(self.build(Op::SetValue, None, 0, values))
            }
            Kind::AttachUnit => {
                let [unit, piece] = self.around(Kind::To, "`to`")?;
                // kbot writes the engine's third value with no comma.
                let last = if self.peek() == Kind::Number {
                    self.term()?
                } else {
                    self.optional(Kind::Comma)?
                };
                Ok(self.build(Op::AttachUnit, None, 0, [unit, piece, last]))
            }
            Kind::PlaySound if self.peek() != Kind::OpenParen => {
                let name = self.whole_name("a sound")?;
                let sound = Expr { kind: ExprKind::Text(name.text), place: name.place };
                let priority = self.expression()?;
                Ok(self.build(Op::PlaySound, Some(sound), 0, [priority]))
            }
            Kind::PlaySound => {
                // A sound that is given by its index comes last, as kbot has it.
                let (first, last) = self.arguments(2..=2)?.split_at(1);
                let is_named = matches!(first[0].kind, ExprKind::Text(_));
                let (sound, values) = if is_named { (first, last) } else { (last, first) };
                Ok(Command { op: Op::PlaySound, axis: 0, subject: sound.first(), values })
            }
            Kind::PieceOp09 => self.as_call(Op::PieceOp09, 3..=3),
            Kind::DiscardCall => self.as_call(Op::DiscardCall, 1..=usize::MAX),
            _ => {
                self.next -= 1;
                Err(self.expected("a statement"))
            }
        }
    }

    #[inline]
    fn build<const N: usize>(
        &self,
        op: Op,
        subject: Option<Expr<'a>>,
        axis: u8,
        values: [Expr<'a>; N],
    ) -> Command<'a> {
        let subject = subject.map(|subject| &*self.arena.alloc(subject));
        Command { op, axis, subject, values: self.arena.alloc(values) }
    }

    fn motion(&mut self, gradual: Op, instant: Op) -> Parsed<Command<'a>> {
        let piece = self.expression()?;
        self.expect(Kind::To, "`to`")?;
        let axis = self.axis_of(gradual)?;
        let target = self.expression()?;
        if self.accept(Kind::Now) {
            return Ok(self.build(instant, Some(piece), axis, [target]));
        }
        self.expect(Kind::Speed, "`now` or `speed`")?;
        let speed = self.expression()?;
        Ok(self.build(gradual, Some(piece), axis, [speed, target]))
    }

    fn wait(&mut self, op: Op, link: Kind, what: &str) -> Parsed<Command<'a>> {
        let piece = self.expression()?;
        if op == Op::WaitForScale && self.peek() == Kind::Semicolon {
            return Ok(self.build(op, Some(piece), 0, []));
        }
        self.expect(link, what)?;
        let axis = self.axis()?;
        Ok(self.build(op, Some(piece), axis, []))
    }

    fn piece_and_axis(&mut self, link: Kind, what: &str) -> Parsed<(Expr<'a>, u8)> {
        let piece = self.expression()?;
        self.expect(link, what)?;
        Ok((piece, self.axis()?))
    }

    /// Recoil scales all axes alike, so `scale` needs none.
    #[inline]
    fn axis_of(&mut self, op: Op) -> Parsed<u8> {
        let is_axis = matches!(self.peek(), Kind::XAxis | Kind::YAxis | Kind::ZAxis);
        if op == Op::Scale && !is_axis { Ok(0) } else { self.axis() }
    }

    #[inline]
    pub(super) fn axis(&mut self) -> Parsed<u8> {
        let axis = match self.peek() {
            Kind::XAxis => 0,
            Kind::YAxis => 1,
            Kind::ZAxis => 2,
            _ => return Err(self.expected("`x-axis`, `y-axis` or `z-axis`")),
        };
        self.advance();
        Ok(axis)
    }

    fn on_piece(&mut self, op: Op) -> Parsed<Command<'a>> {
        let piece = self.expression()?;
        Ok(self.build(op, Some(piece), 0, []))
    }

    fn on_value(&mut self, op: Op) -> Parsed<Command<'a>> {
        let value = self.expression()?;
        Ok(self.build(op, None, 0, [value]))
    }

    /// Two expressions with a word between them.
    fn around(&mut self, link: Kind, what: &str) -> Parsed<[Expr<'a>; 2]> {
        let first = self.expression()?;
        self.expect(link, what)?;
        Ok([first, self.expression()?])
    }

    /// The value after `word`, or 0 if the word is not there.
    fn optional(&mut self, word: Kind) -> Parsed<Expr<'a>> {
        let place = self.place();
        if self.accept(word) {
            self.expression()
        } else {
            Ok(Expr { kind: ExprKind::Integer(0), place })
        }
    }

    /// `(subject, values)`
    fn as_call(&mut self, op: Op, count: std::ops::RangeInclusive<usize>) -> Parsed<Command<'a>> {
        let arguments = self.arguments(count)?;
        Ok(Command { op, axis: 0, subject: arguments.first(), values: &arguments[1..] })
    }
}
