//! Tokens. Keywords ignore letter case, and most of them can also be names.

use opsmith_base::Span;

macro_rules! kinds {
    ($($kind:ident $first:literal $(| $other:literal)*,)* ; $($sign:ident $usual:literal $(| $rare:literal)*,)*) => {
        /// What a token is. Words come first, from [`Kind::Name`] to [`Kind::Xor`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Kind {
            /// A word that is no keyword.
            Name,
            $(#[doc = concat!("`", $first, "`")] $kind,)*
            $(#[doc = concat!("`", $usual, "`")] $sign,)*
            /// Digits, with any points and letters among them.
            Number,
            /// `<number>` with no spaces.
            Angle,
            /// `[number]` with no spaces.
            Length,
            /// A string with its quotes.
            Text,
            /// A dot and a word.
            Directive,
            /// A `/*` that is never closed.
            OpenComment,
            /// A character that starts no token.
            Stray,
            /// The end of the input.
            End,
        }

        /// Every keyword, in lower case.
        pub const KEYWORDS: &[(&str, Kind)] = &[$(($first, Kind::$kind), $(($other, Kind::$kind),)*)*];

        impl Kind {
            /// The sign that is exactly `text`.
            #[inline]
            pub(super) fn of_sign(text: &[u8]) -> Option<Self> {
                $(if text == $usual.as_bytes() $(|| text == $rare.as_bytes())* { return Some(Self::$sign); })*
                None
            }
        }
    };
}

kinds! {
    Accelerate "accelerate",
    Along "along",
    Around "around",
    As "as",
    Asm "asm",
    AttachUnit "attach-unit",
    Break "break",
    Cache "cache",
    CallScript "call-script",
    Continue "continue",
    Decelerate "decelerate",
    DiscardCall "__discard_call",
    DontCache "dont-cache",
    DontShade "dont-shade",
    DontShadow "dont-shadow",
    DropUnit "drop-unit",
    Else "else",
    EmitSfx "emit-sfx",
    Explode "explode",
    For "for",
    From "from",
    Goto "goto",
    Hide "hide",
    If "if",
    Move "move",
    NeverRun "never-run",
    Now "now",
    Piece "piece",
    PieceOp09 "__piece_op_09",
    PlaySound "play-sound",
    PopStack "pop-stack",
    Return "return",
    RunsOn "runs-on",
    Scale "scale",
    Set "set",
    SetSignalMask "set-signal-mask",
    Shade "shade",
    Show "show",
    Signal "signal",
    Sleep "sleep",
    Sound "sound",
    Speed "speed",
    Spin "spin",
    StartScript "start-script",
    StaticVar "static-var",
    StopSound "stop-sound",
    StopSpin "stop-spin",
    To "to",
    Turn "turn",
    Type "type",
    Unless "unless",
    Var "var",
    WaitForMove "wait-for-move",
    WaitForScale "wait-for-scale",
    WaitForTurn "wait-for-turn",
    While "while",
    // From here on, words mean something in an expression, and so cannot be names.
    XAxis "x-axis",
    YAxis "y-axis",
    ZAxis "z-axis",
    CarrierUnitId "__carrier_unit_id",
    Const "const",
    False "false",
    Get "get",
    IsCarryingUnit "__is_carrying_unit",
    MissionCommand "mission-command",
    Not "not",
    Rand "rand",
    TakMath "__tak_math_09" | "__tak_math_0a" | "__tak_math_0b",
    True "true",
    UnitValue "unit_value" | "unknown_unit_value",
    And "and",
    Or "or",
    Xor "xor",
    ;
    OpenParen "(",
    CloseParen ")",
    OpenBrace "{",
    CloseBrace "}",
    OpenBracket "[",
    CloseBracket "]",
    Comma ",",
    Semicolon ";",
    Colon ":",
    Assign "=",
    Increment "++",
    Decrement "--",
    Plus "+",
    Minus "-",
    Star "*",
    Slash "/",
    Percent "%",
    Less "<",
    LessOrEqual "<=",
    Greater ">" | ">?",
    GreaterOrEqual ">=" | ">=?",
    Equal "==",
    NotEqual "!=",
    Ampersand "&" | "?",
    Bar "|",
    Caret "^",
    DoubleAmpersand "&&",
    DoubleBar "||",
    DoubleCaret "^^",
    ShiftLeft "??",
    ShiftRight "???",
    KingdomsRemainder "????",
    Bang "!",
    Tilde "~",
    Hash "#",
    Paste "##",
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

impl Token {
    /// The token that ends every list.
    pub fn end(place: Place) -> Self {
        Self { kind: Kind::End, starts_line: true, is_painted: false, place }
    }
}
