//! Tokens. Keywords ignore letter case, and most of them can also be names.

use std::sync::Arc;

use logos::Logos;
use opsmith_base::{SourceFile, Span};

/// What a token is. Words come first, from [`Kind::Name`] to [`Kind::Xor`].
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[logos(utf8 = false)]
#[logos(skip br"[ \t\x0B\x0C]+")]
#[allow(missing_docs, reason = "each variant's pattern says what it is")]
#[rustfmt::skip]
pub enum Kind {
    #[regex("[A-Za-z_][A-Za-z0-9_]*")] Name,
    #[token("accelerate", ignore(case))] Accelerate,
    #[token("along", ignore(case))] Along,
    #[token("around", ignore(case))] Around,
    #[token("as", ignore(case))] As,
    #[token("asm", ignore(case))] Asm,
    #[token("attach-unit", ignore(case))] AttachUnit,
    #[token("break", ignore(case))] Break,
    #[token("cache", ignore(case))] Cache,
    #[token("call-script", ignore(case))] CallScript,
    #[token("continue", ignore(case))] Continue,
    #[token("decelerate", ignore(case))] Decelerate,
    #[token("__discard_call")] DiscardCall,
    #[token("dont-cache", ignore(case))] DontCache,
    #[token("dont-shade", ignore(case))] DontShade,
    #[token("dont-shadow", ignore(case))] DontShadow,
    #[token("drop-unit", ignore(case))] DropUnit,
    #[token("else", ignore(case))] Else,
    #[token("emit-sfx", ignore(case))] EmitSfx,
    #[token("explode", ignore(case))] Explode,
    #[token("for", ignore(case))] For,
    #[token("from", ignore(case))] From,
    #[token("goto", ignore(case))] Goto,
    #[token("hide", ignore(case))] Hide,
    #[token("if", ignore(case))] If,
    #[token("move", ignore(case))] Move,
    #[token("never-run", ignore(case))] NeverRun,
    #[token("now", ignore(case))] Now,
    #[token("piece", ignore(case))] Piece,
    #[token("__piece_op_09")] PieceOp09,
    #[token("play-sound", ignore(case))] PlaySound,
    #[token("pop-stack", ignore(case))] PopStack,
    #[token("return", ignore(case))] Return,
    #[token("runs-on", ignore(case))] RunsOn,
    #[token("scale", ignore(case))] Scale,
    #[token("set", ignore(case))] Set,
    #[token("set-signal-mask", ignore(case))] SetSignalMask,
    #[token("shade", ignore(case))] Shade,
    #[token("show", ignore(case))] Show,
    #[token("signal", ignore(case))] Signal,
    #[token("sleep", ignore(case))] Sleep,
    #[token("sound", ignore(case))] Sound,
    #[token("speed", ignore(case))] Speed,
    #[token("spin", ignore(case))] Spin,
    #[token("start-script", ignore(case))] StartScript,
    #[token("static-var", ignore(case))] StaticVar,
    #[token("stop-sound", ignore(case))] StopSound,
    #[token("stop-spin", ignore(case))] StopSpin,
    #[token("to", ignore(case))] To,
    #[token("turn", ignore(case))] Turn,
    #[token("type", ignore(case))] Type,
    #[token("unless", ignore(case))] Unless,
    #[token("var", ignore(case))] Var,
    #[token("wait-for-move", ignore(case))] WaitForMove,
    #[token("wait-for-scale", ignore(case))] WaitForScale,
    #[token("wait-for-turn", ignore(case))] WaitForTurn,
    #[token("while", ignore(case))] While,
    #[token("x-axis", ignore(case))] XAxis,
    #[token("y-axis", ignore(case))] YAxis,
    #[token("z-axis", ignore(case))] ZAxis,

    // From here on, words mean something in an expression, and so cannot be names.
    #[token("__carrier_unit_id")] CarrierUnitId,
    #[token("const")] Const,
    #[token("false", ignore(case))] False,
    #[token("get", ignore(case))] Get,
    #[token("__is_carrying_unit")] IsCarryingUnit,
    #[token("mission-command", ignore(case))] MissionCommand,
    #[token("not", ignore(case))] Not,
    #[token("rand", ignore(case))] Rand,
    #[regex("__tak_math_0[9abAB]")] TakMath,
    #[token("true", ignore(case))] True,
    #[regex("(UNKNOWN_)?UNIT_VALUE")] UnitValue,
    #[token("and", ignore(case))] And,
    #[token("or", ignore(case))] Or,
    #[token("xor", ignore(case))] Xor,

    #[regex(r"\.?[0-9][0-9A-Za-z_.]*")] Number,
    #[regex(r"<-?[0-9]+(\.[0-9]*)?>")] Angle,
    #[regex(r"\[-?[0-9]+(\.[0-9]*)?\]")] Length,
    #[regex(br#""([^"\\\r\n]|\\[^\r\n])*""#)] Text,
    #[regex(r"\.[A-Za-z_][A-Za-z0-9_]*")] Directive,
    #[token("(")] OpenParen,
    #[token(")")] CloseParen,
    #[token("{")] OpenBrace,
    #[token("}")] CloseBrace,
    #[token("[")] OpenBracket,
    #[token("]")] CloseBracket,
    #[token(",")] Comma,
    #[token(";")] Semicolon,
    #[token(":")] Colon,
    #[token("=")] Assign,
    #[token("++")] Increment,
    #[token("--")] Decrement,
    #[token("+")] Plus,
    #[token("-")] Minus,
    #[token("*")] Star,
    #[token("/")] Slash,
    #[token("%")] Percent,
    #[token("<")] Less,
    #[token("<=")] LessOrEqual,
    #[token(">")] #[token(">?")] Greater,
    #[token(">=")] #[token(">=?")] GreaterOrEqual,
    #[token("==")] Equal,
    #[token("!=")] NotEqual,
    #[token("&")] #[token("?")] Ampersand,
    #[token("|")] Bar,
    #[token("^")] Caret,
    #[token("&&")] DoubleAmpersand,
    #[token("||")] DoubleBar,
    #[token("^^")] DoubleCaret,
    #[token("??")] ShiftLeft,
    #[token("???")] ShiftRight,
    #[token("????")] KingdomsRemainder,
    #[token("!")] Bang,
    #[token("~")] Tilde,
    #[token("#")] Hash,
    #[token("##")] Paste,

    #[regex(r"[\r\n][\r\n \t]*")] LineEnd,
    #[regex(r"\\[ \t]*(\r\n|\r|\n)")] Continuation,
    #[token("//", line_comment)] #[token("/*", block_comment)] Comment,
    /// A `/*` that is never closed.
    OpenComment,
    /// A byte that starts no token.
    Stray,
    /// The end of the input.
    End,
}

fn line_comment(lexer: &mut logos::Lexer<Kind>) {
    let rest = lexer.remainder();
    lexer.bump(bstr::ByteSlice::find_byteset(rest, b"\r\n").unwrap_or(rest.len()));
}

fn block_comment(lexer: &mut logos::Lexer<Kind>) -> Kind {
    let rest = lexer.remainder();
    let end = bstr::ByteSlice::find(rest, b"*/");
    lexer.bump(end.map_or(rest.len(), |end| end + 2));
    if end.is_some() { Kind::Comment } else { Kind::OpenComment }
}

impl Kind {
    /// Whether it is a name or a keyword.
    #[inline]
    pub fn is_word(self) -> bool {
        self <= Self::Xor
    }

    /// Whether it can name a piece or a variable.
    #[inline]
    pub fn is_name(self) -> bool {
        self < Self::XAxis
    }

    /// The kind of the token that is exactly `text`.
    pub fn of(text: &[u8]) -> Option<Self> {
        let mut lexer = Self::lexer(text);
        lexer.next()?.ok().filter(|_| lexer.span() == (0..text.len()))
    }
}

/// Bytes of a file, as reached through one chain of includes and macros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The chain, as an index into [`crate::preprocess::Origins`].
    pub origin: u32,
    /// The bytes in the file at its end.
    pub span: Span,
}

impl Place {
    /// This place up to the end of `last`, if both are in one text.
    #[inline]
    pub fn to(self, last: Self) -> Self {
        if self.origin == last.origin {
            Self { span: self.span.to(last.span), ..self }
        } else {
            self
        }
    }
}

/// A token.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    /// What it is.
    pub kind: Kind,
    /// Whether it is the first of its line, which ends a preprocessor directive.
    pub starts_line: bool,
    /// Whether it names a macro inside that macro's own expansion, and so stays as it is.
    pub is_painted: bool,
    /// Where it is.
    pub place: Place,
}

/// A file with its tokens. A header that many files include is lexed once.
#[derive(Debug)]
pub struct Lexed {
    /// The file.
    pub file: Arc<SourceFile>,
    /// Its tokens, without comments.
    pub tokens: Vec<Token>,
}

impl Lexed {
    /// Splits a file into tokens. This cannot fail: what is no token is [`Kind::Stray`].
    pub fn new(file: Arc<SourceFile>) -> Self {
        let mut tokens = Vec::with_capacity(file.text().len() / 4 + 8);
        lex(file.text(), 0..file.text().len(), &mut tokens);
        Self { file, tokens }
    }
}

/// Appends the tokens of a part of `text`.
pub(crate) fn lex(text: &[u8], part: std::ops::Range<usize>, tokens: &mut Vec<Token>) {
    let mut lexer = Kind::lexer(&text[..part.end]);
    lexer.bump(part.start);
    let mut starts_line = true;
    while let Some(kind) = lexer.next() {
        match kind.unwrap_or(Kind::Stray) {
            Kind::LineEnd => starts_line = true,
            Kind::Comment | Kind::Continuation => {}
            Kind::Stray if lexer.slice() == b"\\" && lexer.remainder().trim_ascii().is_empty() => {}
            kind => {
                let place =
                    Place { origin: 0, span: Span::new(lexer.span().start, lexer.span().end) };
                tokens.push(Token { kind, starts_line, is_painted: false, place });
                starts_line = false;
            }
        }
    }
}
