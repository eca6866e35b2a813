//! The 68030 instructions that compiled code uses. The compiler and the assembler share the table.

/// How an instruction's operands go into its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// No operands.
    Plain,
    /// One effective address.
    Single,
    /// Two effective addresses.
    Move,
    /// A byte inside the instruction, and a data register.
    MoveQuick,
    /// An effective address and a data register, in either order.
    Arithmetic,
    /// An effective address and an address register.
    ToAddress,
    /// A long constant and an effective address.
    Immediate,
    /// A constant from 1 to 8 inside the instruction, and an effective address.
    Quick,
    /// A count from 1 to 8 or in a data register, and a data register.
    Shift,
    /// An effective address, and one or two data registers in a second word.
    Long,
    /// A data register, and a data or address register.
    Exchange,
    /// A list of data registers, to or from the stack.
    Multiple,
}

macro_rules! instructions {
    ($($name:ident $text:literal $word:literal $form:ident,)*) => {
        /// An instruction, other than a branch.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Mnemonic {
            $(#[doc = concat!("`", $text, "`")] $name,)*
        }

        impl Mnemonic {
            /// The instruction with a spelling.
            pub fn parse(text: &str) -> Option<Self> {
                match text { $($text => Some(Self::$name),)* _ => None }
            }

            /// How it is written.
            pub fn text(self) -> &'static str {
                match self { $(Self::$name => $text,)* }
            }

            /// Its first word, without operands.
            pub fn word(self) -> u16 {
                match self { $(Self::$name => $word,)* }
            }

            /// How its operands are encoded.
            pub fn form(self) -> Form {
                match self { $(Self::$name => Form::$form,)* }
            }
        }
    };
}

instructions! {
    Add "add.l" 0xD080 Arithmetic,
    Adda "adda.l" 0xD1C0 ToAddress,
    Addi "addi.l" 0x0680 Immediate,
    Addq "addq.l" 0x5080 Quick,
    And "and.l" 0xC080 Arithmetic,
    Andi "andi.l" 0x0280 Immediate,
    Asr "asr.l" 0xE080 Shift,
    Clr "clr.l" 0x4280 Single,
    Cmp "cmp.l" 0xB080 Arithmetic,
    Cmpa "cmpa.l" 0xB1C0 ToAddress,
    Cmpi "cmpi.l" 0x0C80 Immediate,
    Divs "divs.l" 0x4C40 Long,
    Divsl "divsl.l" 0x4C40 Long,
    Eor "eor.l" 0xB180 Arithmetic,
    Eori "eori.l" 0x0A80 Immediate,
    Exg "exg" 0xC140 Exchange,
    Extb "extb.l" 0x49C0 Single,
    Jmp "jmp" 0x4EC0 Single,
    Jsr "jsr" 0x4E80 Single,
    Lea "lea" 0x41C0 ToAddress,
    Lsl "lsl.l" 0xE188 Shift,
    Move "move.l" 0x2000 Move,
    Movea "movea.l" 0x2000 Move,
    Movem "movem.l" 0x48C0 Multiple,
    Moveq "moveq" 0x7000 MoveQuick,
    Muls "muls.l" 0x4C00 Long,
    Neg "neg.l" 0x4480 Single,
    Not "not.l" 0x4680 Single,
    Or "or.l" 0x8080 Arithmetic,
    Ori "ori.l" 0x0080 Immediate,
    Rts "rts" 0x4E75 Plain,
    Seq "seq" 0x57C0 Single,
    Sge "sge" 0x5CC0 Single,
    Sgt "sgt" 0x5EC0 Single,
    Sle "sle" 0x5FC0 Single,
    Slt "slt" 0x5DC0 Single,
    Sne "sne" 0x56C0 Single,
    St "st" 0x50C0 Single,
    Sub "sub.l" 0x9080 Arithmetic,
    Suba "suba.l" 0x91C0 ToAddress,
    Subi "subi.l" 0x0480 Immediate,
    Subq "subq.l" 0x5180 Quick,
    Tst "tst.l" 0x4A80 Single,
}

/// When a branch is taken. The value is the instruction's condition field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Branch {
    /// `bra`
    Always = 0,
    /// `bsr`
    Subroutine = 1,
    /// `bne`
    NotEqual = 6,
    /// `beq`
    Equal = 7,
    /// `bge`
    GreaterOrEqual = 12,
    /// `blt`
    Less = 13,
    /// `bgt`
    Greater = 14,
    /// `ble`
    LessOrEqual = 15,
}

impl Branch {
    /// Every branch.
    pub const ALL: [Self; 8] = [
        Self::Always,
        Self::Subroutine,
        Self::NotEqual,
        Self::Equal,
        Self::GreaterOrEqual,
        Self::Less,
        Self::Greater,
        Self::LessOrEqual,
    ];

    /// How it is written, without its size.
    pub fn text(self) -> &'static str {
        match self {
            Self::Always => "bra",
            Self::Subroutine => "bsr",
            Self::NotEqual => "bne",
            Self::Equal => "beq",
            Self::GreaterOrEqual => "bge",
            Self::Less => "blt",
            Self::Greater => "bgt",
            Self::LessOrEqual => "ble",
        }
    }

    /// For a condition, the one that holds exactly when it does not.
    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::NotEqual => Self::Equal,
            Self::Equal => Self::NotEqual,
            Self::GreaterOrEqual => Self::Less,
            Self::Less => Self::GreaterOrEqual,
            Self::Greater => Self::LessOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Always | Self::Subroutine => self,
        }
    }

    /// The same test with its operands exchanged.
    pub(crate) fn mirrored(self) -> Self {
        match self {
            Self::GreaterOrEqual => Self::LessOrEqual,
            Self::Less => Self::Greater,
            Self::Greater => Self::Less,
            Self::LessOrEqual => Self::GreaterOrEqual,
            _ => self,
        }
    }

    /// The instruction that sets a byte when the condition holds.
    pub(crate) fn setter(self) -> Mnemonic {
        match self {
            Self::NotEqual => Mnemonic::Sne,
            Self::Equal => Mnemonic::Seq,
            Self::GreaterOrEqual => Mnemonic::Sge,
            Self::Less => Mnemonic::Slt,
            Self::Greater => Mnemonic::Sgt,
            Self::LessOrEqual => Mnemonic::Sle,
            Self::Always | Self::Subroutine => Mnemonic::St,
        }
    }
}
