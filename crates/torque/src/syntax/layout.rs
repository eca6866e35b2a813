//! The words of a source, for the formatter.

use opsmith_base::Span;
use opsmith_base::layout::{Branch, Role, Style, Word, trimmed};

use super::{BinaryOperator, Lexer, TokenKind as Kind};
use crate::target::Syntax;

/// The layout of the games' own scripts, and of decompiled source.
pub const STYLE: Style = Style { indent: "   ", is_compact: false, lacks_semicolons: false };

/// Every token and comment of a text.
pub fn words(text: &[u8], syntax: Syntax) -> Vec<Word> {
    let (lexer, mut reader) = (Lexer::new(text, syntax), Reader::default());
    let read = lexer.text().len();
    let mut words = Vec::with_capacity(text.len() / 4);
    words.extend(lexer.map(|token| match token.kind {
        Kind::LineComment => Word { role: Role::LineComment, span: trimmed(text, token.span) },
        kind => Word { role: reader.role(kind), span: token.span },
    }));
    // The engine stops at a NUL, but what follows is still the author's.
    if read < text.len() {
        let span = Span::new(read, text.trim_ascii_end().len());
        words.push(Word { role: Role::Directive(Branch::None), span });
    }
    words
}

/// What tells the meanings of `:` and `{` apart.
#[derive(Default)]
struct Reader {
    is_in_case_head: bool,
    /// How many `?` wait for their `:`.
    open_choices: usize,
    parentheses: usize,
    /// The depth of parentheses at each `new` that may yet get a body.
    objects: Vec<usize>,
}

impl Reader {
    #[inline]
    fn role(&mut self, kind: Kind) -> Role {
        match kind {
            Kind::Question => self.open_choices += 1,
            Kind::Colon if self.open_choices > 0 => self.open_choices -= 1,
            Kind::Colon if std::mem::take(&mut self.is_in_case_head) => return Role::Label,
            Kind::Case | Kind::Default => self.is_in_case_head = true,
            Kind::New => self.objects.push(self.parentheses),
            Kind::OpenParen => self.parentheses += 1,
            Kind::CloseParen => {
                while self.objects.pop_if(|depth| *depth == self.parentheses).is_some() {}
                self.parentheses = self.parentheses.saturating_sub(1);
            }
            Kind::Semicolon => self.objects.clear(),
            Kind::OpenBrace if self.objects.pop().is_some() => return Role::BraceAttached,
            _ => {}
        }
        usual_role(kind)
    }
}

#[inline]
fn usual_role(kind: Kind) -> Role {
    use Kind::*;
    match kind {
        Word | Variable | Integer | Float | Text | Tag | True | False => Role::Operand,
        Break | Continue | Return | Function | Package | Datablock | Namespace | New => {
            Role::Command
        }
        If => Role::If,
        For | While | Switch | SwitchText => Role::Header,
        Else => Role::Else,
        Do => Role::Do,
        Case | Default => Role::Case,
        Operator(BinaryOperator::Subtract | BinaryOperator::Multiply) => Role::Sign,
        Operator(_) | OperatorAssign(_) | Assign | Question | Colon | CaseOr => Role::Binary,
        Increment | Decrement => Role::Step,
        Not | Complement => Role::Prefix,
        Dot | DoubleColon => Role::Tight,
        OpenParen | OpenBracket => Role::Open,
        CloseParen | CloseBracket => Role::Close,
        OpenBrace => Role::BraceAlone,
        CloseBrace => Role::CloseBrace,
        Comma => Role::Comma,
        Semicolon => Role::Semicolon,
        LineComment => Role::LineComment,
        BlockComment => Role::BlockComment,
        Illegal | End => Role::Fragile,
    }
}
