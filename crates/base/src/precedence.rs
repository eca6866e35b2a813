//! Parses chains of left-associative binary operators.

/// What a parser supplies so that [`parse`] can group its operators.
pub trait OperatorParser {
    /// A parsed expression.
    type Expr;
    /// A binary operator.
    type Operator: Copy;
    /// Why parsing stopped.
    type Error;

    /// Parses what stands between binary operators, prefix operators included.
    fn operand(&mut self) -> Result<Self::Expr, Self::Error>;

    /// The next token as a binary operator, with its level: a higher level binds tighter.
    fn peek_operator(&self) -> Option<(Self::Operator, u8)>;

    /// Steps over the operator that [`Self::peek_operator`] gave.
    fn skip_operator(&mut self);

    /// Builds `left operator right`.
    fn combine(
        &mut self,
        left: Self::Expr,
        operator: Self::Operator,
        right: Self::Expr,
    ) -> Self::Expr;
}

/// Parses an expression whose operators all have at least `min_level`. Recursion goes no deeper
/// than the number of levels, however long the chain is.
#[inline]
pub fn parse<P: OperatorParser>(parser: &mut P, min_level: u8) -> Result<P::Expr, P::Error> {
    let first = parser.operand()?;
    match parser.peek_operator() {
        Some((_, level)) if level >= min_level => extend(parser, first, min_level),
        _ => Ok(first),
    }
}

/// Goes on from a `left` operand that is already parsed.
pub fn extend<P: OperatorParser>(
    parser: &mut P,
    mut left: P::Expr,
    min_level: u8,
) -> Result<P::Expr, P::Error> {
    while let Some((operator, level)) = parser.peek_operator().filter(|&(_, at)| at >= min_level) {
        parser.skip_operator();
        let right = parse(parser, level + 1)?;
        left = parser.combine(left, operator, right);
    }
    Ok(left)
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Letters(&'static [u8]);

    impl OperatorParser for Letters {
        type Expr = String;
        type Operator = char;
        type Error = ();

        fn operand(&mut self) -> Result<String, ()> {
            self.0.split_off_first().map(|&letter| char::from(letter).to_string()).ok_or(())
        }
        fn peek_operator(&self) -> Option<(char, u8)> {
            self.0.first().map(|&sign| (sign.into(), u8::from(sign == b'*')))
        }
        fn skip_operator(&mut self) {
            self.0 = &self.0[1..];
        }
        fn combine(&mut self, left: String, operator: char, right: String) -> String {
            format!("({left}{operator}{right})")
        }
    }

    #[test]
    fn groups_by_level_and_then_to_the_left() {
        assert_eq!(parse(&mut Letters(b"a-b*c*d+e"), 0).unwrap(), "((a-((b*c)*d))+e)");
    }
}
