//! Numbers, scaled literals and strings.

use bstr::ByteSlice;
use opsmith_base::Diagnostic;

use super::{Parsed, Parser};
use crate::Dialect;
use crate::scale::{Decimal, Measure};
use crate::syntax::token::{Kind, Place};
use crate::syntax::tree::ExprKind;
use crate::text::parse_word;

impl<'a> Parser<'a, '_> {
    /// A string, without its quotes. Backslashes stay, since sounds are named by path.
    pub(super) fn quoted(&mut self) -> Parsed<&'a [u8]> {
        let text = self.origins.text(self.place());
        self.expect(Kind::Text, "a string")?;
        Ok(&text[1..text.len() - 1])
    }

    /// A number with no brackets, after any minus sign.
    #[inline]
    pub(super) fn integer(&mut self, is_negative: bool) -> Parsed<ExprKind<'a>> {
        let place = self.advance();
        let number = self.number(self.origins.text(place), place)?;
        let whole =
            if number.places == 0 { number.digits } else { self.without_fraction(number, place) };
        let value = if is_negative { -whole } else { whole };
        // Masks are written unsigned.
        if value < i32::MIN.into() || value > u32::MAX.into() {
            return Err(self
                .fail(Diagnostic::error("number", "this number does not fit in 32 bits"), place));
        }
        Ok(ExprKind::Integer(value as i32))
    }

    fn without_fraction(&mut self, number: Decimal, place: Place) -> i64 {
        let exact = number.value();
        let whole =
            if self.dialect == Dialect::Barsc { exact.round_ties_even() } else { exact.trunc() };
        if whole != exact {
            self.warn(
                "fraction",
                format!("BOS has only integers, so this counts as {whole}"),
                place,
            );
        }
        whole as i64
    }

    /// A scaled literal that is one token.
    #[inline]
    pub(super) fn plain_scaled(&mut self, measure: Measure) -> Parsed<ExprKind<'a>> {
        let place = self.advance();
        let text = self.origins.text(place);
        let number = match &text[1..text.len() - 1] {
            [b'-', digits @ ..] => -self.number(digits, place)?,
            digits => self.number(digits, place)?,
        };
        Ok(ExprKind::Scaled(measure, number))
    }

    /// The rest of a scaled literal with spaces or macros in it.
    pub(super) fn spelled_scaled(
        &mut self,
        measure: Measure,
        close: Kind,
        what: &str,
    ) -> Parsed<ExprKind<'a>> {
        let (mut is_negative, mut open) = (false, 0);
        loop {
            match self.peek() {
                Kind::Minus => is_negative = !is_negative,
                Kind::OpenParen => open += 1,
                Kind::Plus | Kind::Decrement => {}
                _ => break,
            }
            self.advance();
        }
        let place = self.place();
        self.expect(Kind::Number, "a number")?;
        let number = self.number(self.origins.text(place), place)?;
        (0..open).try_for_each(|_| self.expect(Kind::CloseParen, "`)`"))?;
        self.expect(close, what)?;
        Ok(ExprKind::Scaled(measure, if is_negative { -number } else { number }))
    }

    #[inline]
    fn number(&mut self, text: &[u8], place: Place) -> Parsed<Decimal> {
        let is_octal = self.dialect.is_scriptor()
            && text.len() > 1
            && text[0] == b'0'
            && !text.contains(&b'.');
        match decimal(text) {
            Some(number) if !is_octal => Ok(number),
            _ => self.unusual_number(text, place),
        }
    }

    #[cold]
    fn unusual_number(&mut self, text: &[u8], place: Place) -> Parsed<Decimal> {
        let whole = |digits: i64| Decimal { digits, places: 0 };
        if let Some(written) = decimal(text) {
            let digits = text.iter().take_while(|digit| digit.is_ascii_digit() && **digit < b'8');
            let octal = whole(digits.fold(0, |value, digit| value * 8 + i64::from(digit - b'0')));
            if octal != written {
                let message = format!(
                    "Scriptor reads a leading 0 as octal, so this counts as {}",
                    octal.digits
                );
                self.warn("scriptor-octal", message, place);
            }
            return Ok(octal);
        }
        if let Some(word) = parse_word(text) {
            return Ok(whole(word.into()));
        }
        let second_point = text.find_iter(".").nth(1);
        if let Some((end, number)) =
            second_point.and_then(|end| Some((end, decimal(&text[..end])?)))
        {
            let message =
                format!("this number has two points, and counts as {}", text[..end].as_bstr());
            self.warn("number", message, place);
            return Ok(number);
        }
        let message = format!("`{}` is not a number that fits in 32 bits", text.as_bstr());
        Err(self.fail(Diagnostic::error("number", message), place))
    }
}

/// Digits with at most one point.
#[inline]
fn decimal(text: &[u8]) -> Option<Decimal> {
    /// Up to here a double holds the digits exactly.
    const PRECISE: i64 = 100_000_000_000_000;
    let (mut number, mut has_point) = (Decimal { digits: 0, places: 0 }, false);
    for &byte in text {
        match byte {
            b'0'..=b'9' if number.digits < PRECISE && number.places < Decimal::MAX_PLACES => {
                number.digits = number.digits * 10 + i64::from(byte - b'0');
                number.places += u8::from(has_point);
            }
            b'0'..=b'9' if has_point => {}
            b'.' if !has_point => has_point = true,
            _ => return None,
        }
    }
    Some(number)
}
