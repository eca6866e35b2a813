//! The tokens of the language.

use opsmith_base::Span;

use super::BinaryOperator;
use crate::target::Syntax;

/// A token. Its text is in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// Where it is.
    pub span: Span,
    /// The line that it starts on, as the engine counts: from 1, and by LF alone.
    pub line: u32,
}

macro_rules! token_kinds {
    ($($name:ident $spelling:literal)*) => {
        /// The kinds of token.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum TokenKind {
            /// An identifier.
            Word,
            /// `$global` or `%local`.
            Variable,
            /// A decimal or hexadecimal integer.
            Integer,
            /// A number with a point or an exponent.
            Float,
            /// `"text"`.
            Text,
            /// `'tagged text'`.
            Tag,
            /// A binary operator; `-` and `*` are prefix operators too.
            Operator(BinaryOperator),
            /// A binary operator joined to `=`.
            OperatorAssign(BinaryOperator),
            /// `// text`, without its line end.
            LineComment,
            /// `/* text */`, which only later engines accept.
            BlockComment,
            /// Bytes that make no token, or a string or comment that does not end.
            Illegal,
            /// The end of the source, which a NUL also marks.
            End,
            $(#[doc = concat!("`", $spelling, "`")] $name,)*
        }

        const SPELLINGS: &[&str] = &["SPC", "TAB", "NL", $($spelling),*];

        impl TokenKind {
            /// How a keyword or a sign is written.
            pub fn spelling(self) -> Option<&'static str> {
                match self {
                    $(Self::$name => Some($spelling),)*
                    Self::Operator(operator) => Some(operator.spelling()),
                    _ => None,
                }
            }
        }
    };
}

token_kinds! {
    Break "break" Case "case" Continue "continue" Datablock "datablock" Default "default"
    Do "do" Else "else" False "false" For "for" Function "function" If "if"
    Namespace "namespace" New "new" CaseOr "or" Package "package" Return "return"
    Switch "switch" SwitchText "switch$" True "true" While "while"
    OpenParen "(" CloseParen ")" OpenBrace "{" CloseBrace "}" OpenBracket "[" CloseBracket "]"
    Comma "," Semicolon ";" Colon ":" DoubleColon "::" Dot "." Question "?"
    Assign "=" Increment "++" Decrement "--" Not "!" Complement "~"
}

impl TokenKind {
    /// A quick test that every keyword passes, and few other words do.
    #[inline(always)]
    pub(super) fn may_be_keyword(first: u8, length: usize) -> bool {
        /// For each first byte, a bit for each length.
        static LENGTHS: [u16; 256] = {
            let mut table = [0; 256];
            let mut index = 0;
            while index < SPELLINGS.len() {
                table[SPELLINGS[index].as_bytes()[0] as usize] |= 1 << SPELLINGS[index].len();
                index += 1;
            }
            table
        };
        LENGTHS[first as usize] >> length.min(15) & 1 != 0
    }

    /// The kind of an identifier-like text: a keyword, a word operator, or [`Self::Word`].
    #[inline]
    pub fn of_word(text: &[u8], syntax: Syntax) -> Self {
        match text {
            b"break" => Self::Break,
            b"case" => Self::Case,
            b"continue" => Self::Continue,
            b"datablock" => Self::Datablock,
            b"default" => Self::Default,
            b"else" => Self::Else,
            b"false" => Self::False,
            b"for" => Self::For,
            b"function" => Self::Function,
            b"if" => Self::If,
            b"new" => Self::New,
            b"or" => Self::CaseOr,
            b"package" => Self::Package,
            b"return" => Self::Return,
            b"switch" => Self::Switch,
            b"true" => Self::True,
            b"while" => Self::While,
            b"SPC" => Self::Operator(BinaryOperator::JoinSpace),
            b"TAB" => Self::Operator(BinaryOperator::JoinTab),
            b"NL" => Self::Operator(BinaryOperator::JoinLine),
            b"do" if syntax == Syntax::LateTorque => Self::Do,
            b"namespace" if syntax == Syntax::LateTorque => Self::Namespace,
            _ => Self::Word,
        }
    }

    /// Whether an identifier-like text is a keyword or a word operator.
    #[inline]
    pub fn is_keyword(text: &[u8], syntax: Syntax) -> bool {
        text.first().is_some_and(|&first| Self::may_be_keyword(first, text.len()))
            && Self::of_word(text, syntax) != Self::Word
    }

    /// Whether this is a comment.
    pub fn is_comment(self) -> bool {
        matches!(self, Self::LineComment | Self::BlockComment)
    }
}
