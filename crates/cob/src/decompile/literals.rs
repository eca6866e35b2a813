//! Turns bare numbers into what an author would write: angles, lengths, ports and flags.

use super::{Decompiler, expr};
use crate::constants::{self, Family};
use crate::format::Cob;
use crate::isa::Op;
use crate::scale::{Decimal, Measure};
use crate::syntax::tree::{Expr, ExprKind};
use crate::{Rounding, Scale, Scales, Settings, Target};

/// How many different values of each measure decide the scales.
const SAMPLE: usize = 12;

/// How far down a sum its terms are still rewritten.
const MAX_TERMS: usize = 32;

/// Writes integers as scaled literals, and remembers recent ones: animations repeat their values.
pub(super) struct Literals {
    scales: Scales,
    recent: [[(i32, Decimal); 64]; 2],
}

impl Literals {
    pub fn new(scales: Scales) -> Self {
        Self { scales, recent: [[(0, Decimal { digits: 0, places: 0 }); 64]; 2] }
    }

    #[inline]
    fn scaled(&mut self, measure: Measure, value: i32) -> ExprKind<'static> {
        let slot = (value as u32).wrapping_mul(0x9E37_79B9) >> 26;
        let recent = &mut self.recent[measure as usize][slot as usize];
        if recent.0 != value {
            match self.scales.rounding.shortest(value, self.scales.of(measure)) {
                Some(number) => *recent = (value, number),
                None => return ExprKind::Integer(value),
            }
        }
        ExprKind::Scaled(measure, recent.1)
    }
}

/// The stated scales, with each open one as usual unless another makes the literals clearly shorter.
pub(super) fn likeliest_scales(cob: &Cob, settings: Settings, target: Target) -> Scales {
    let usual = Settings { dialect: None, ..settings }.scales(target);
    let [lengths, angles] = sample(cob);
    let choose = |stated: Option<Scale>,
                  usual: Scale,
                  pair: [Scale; 2],
                  values: &[i32],
                  rounding: Rounding| {
        let places = |scale| -> u32 {
            values
                .iter()
                .map(|&it| rounding.shortest(it, scale).map_or(9, |it| it.places.into()))
                .sum()
        };
        let other = if usual == pair[0] { pair[1] } else { pair[0] };
        let own = places(usual);
        // A place or two can be chance.
        let rival =
            (stated.is_none() && own > 2).then(|| places(other)).filter(|rival| rival + 2 < own);
        rival.filter(|rival| rival * 4 < own * 3).map_or((usual, own), |rival| (other, rival))
    };
    let under = |rounding| {
        let linear = [Scale::CAVEDOG_LINEAR, Scale::UNIT_LINEAR];
        let angular = [Scale::EXACT_ANGULAR, Scale::WHOLE_ANGULAR];
        let (linear, length_places) =
            choose(settings.linear, usual.linear, linear, &lengths, rounding);
        let (angular, angle_places) =
            choose(settings.angular, usual.angular, angular, &angles, rounding);
        (Scales { linear, angular, rounding }, length_places + angle_places)
    };
    let (scales, places) = under(usual.rounding);
    let nearest = (settings.rounding.is_none() && places > 4).then(|| under(Rounding::Nearest));
    nearest.filter(|(_, fewer)| fewer * 2 < places).map_or(scales, |(nearest, _)| nearest)
}

/// Different magnitudes that pieces are moved to, and that they are turned to.
fn sample(cob: &Cob) -> [Vec<i32>; 2] {
    let mut samples = [Vec::with_capacity(SAMPLE), Vec::with_capacity(SAMPLE)];
    // Functions at the end are written by hand more often than the animations at the start.
    for words in cob.code.windows(3).rev().filter(|words| words[0] == Op::PushConst.word()) {
        let Some(measure) = Op::decode(words[2]).and_then(Op::measure) else { continue };
        let (values, value) = (&mut samples[measure as usize], (words[1] as i32).wrapping_abs());
        if value != 0 && values.len() < SAMPLE && !values.contains(&value) {
            values.push(value);
            if samples.iter().all(|values| values.len() == SAMPLE) {
                break;
            }
        }
    }
    samples
}

impl<'a> Decompiler<'a> {
    /// Rewrites the constants among an instruction's values.
    #[inline]
    pub fn dress(&mut self, op: Op, values: &mut [Expr<'a>]) {
        match op {
            Op::Explode => values[0] = self.terms(values[0], MAX_TERMS, &mut Self::explosion),
            Op::EmitSfx => self.effect(&mut values[0]),
            Op::Get | Op::GetUnitValue | Op::SetValue => self.port(values),
            Op::AttachUnit => self.piece_value(&mut values[1]),
            _ => {}
        }
        let Some(measure) = op.measure() else { return };
        for value in values {
            match value.kind {
                ExprKind::Integer(number) => value.kind = self.literals.scaled(measure, number),
                _ => {
                    *value =
                        self.terms(*value, MAX_TERMS, &mut |it, term| it.angle_term(measure, term))
                }
            }
        }
    }

    /// In `0 - pitch` the zero is only a sign.
    fn angle_term(&mut self, measure: Measure, term: i32) -> ExprKind<'a> {
        if term == 0 { ExprKind::Integer(0) } else { self.literals.scaled(measure, term) }
    }

    /// Rewrites the constant terms of a sum or a union of flags.
    fn terms(
        &mut self,
        value: Expr<'a>,
        depth: usize,
        rewrite: &mut dyn FnMut(&mut Self, i32) -> ExprKind<'a>,
    ) -> Expr<'a> {
        expr(match value.kind {
            ExprKind::Integer(term) => rewrite(self, term),
            ExprKind::Binary(op @ (Op::Add | Op::Sub | Op::BitOr), left, right) if depth > 0 => {
                let [left, right] =
                    self.arena.alloc([left, right].map(|it| self.terms(*it, depth - 1, rewrite)));
                ExprKind::Binary(op, left, right)
            }
            other => other,
        })
    }

    fn named(&self, family: Family, value: i32) -> Option<ExprKind<'a>> {
        constants::name_of(family, value, self.target).map(|name| ExprKind::Name(name.as_bytes()))
    }

    fn combined(&self, op: Op, left: ExprKind<'a>, right: ExprKind<'a>) -> ExprKind<'a> {
        let [left, right] = self.arena.alloc([left, right].map(expr));
        ExprKind::Binary(op, left, right)
    }

    /// One flag, or several that a compiler has folded.
    fn explosion(&mut self, flags: i32) -> ExprKind<'a> {
        let folded = || {
            let bits = (0..32).map(|bit| 1 << bit).filter(|bit| flags & bit != 0);
            let names: Option<Vec<_>> =
                bits.map(|bit| self.named(Family::Explosion, bit)).collect();
            let union =
                names?.into_iter().reduce(|left, right| self.combined(Op::BitOr, left, right))?;
            Some(ExprKind::Const(self.arena.alloc(expr(union))))
        };
        self.named(Family::Explosion, flags).or_else(folded).unwrap_or(ExprKind::Integer(flags))
    }

    /// An effect's name, or a family's with the number in it.
    fn effect(&mut self, effect: &mut Expr<'a>) {
        /// Recoil numbers the effects of a family in the bits below this.
        const FAMILY: i32 = 1024;
        match effect.kind {
            ExprKind::Integer(value) => {
                let number = ExprKind::Integer(value % FAMILY);
                let family =
                    self.named(Family::Effect, value - value % FAMILY).filter(|_| value > FAMILY);
                let folded = family.map(|it| {
                    ExprKind::Const(self.arena.alloc(expr(self.combined(Op::Add, it, number))))
                });
                effect.kind = self.named(Family::Effect, value).or(folded).unwrap_or(effect.kind);
            }
            ExprKind::Binary(
                op @ (Op::Add | Op::BitOr),
                &Expr { kind: ExprKind::Integer(value @ 256..), .. },
                number,
            ) => {
                let family = self.named(Family::Effect, value);
                effect.kind =
                    family.map_or(effect.kind, |family| self.combined(op, family, number.kind));
            }
            _ => {}
        }
    }

    fn port(&self, values: &mut [Expr<'a>]) {
        let ExprKind::Integer(port) = values[0].kind else { return };
        values[0].kind = self.named(Family::Port, port).unwrap_or(values[0].kind);
        if let [Expr { kind: ExprKind::Name(b"PIECE_XZ" | b"PIECE_Y"), .. }, piece, _, _, _] =
            values
        {
            self.piece_value(piece);
        }
    }

    /// Names a constant that is known to be a piece.
    pub fn piece_value(&self, value: &mut Expr<'a>) {
        if let ExprKind::Integer(index) = value.kind {
            *value = self.piece(index as u32);
        }
    }

    #[inline]
    pub fn piece(&self, index: u32) -> Expr<'a> {
        let name =
            self.naming.pieces.get(index as usize).map(|piece| ExprKind::Name(piece.name.text));
        expr(name.unwrap_or(ExprKind::Integer(index as i32)))
    }
}
