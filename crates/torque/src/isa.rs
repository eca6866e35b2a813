//! The instruction set, as one table. Opcodes have Tribes 2's numbers; a
//! [`Target`](crate::Target) maps them to its own.
//!
//! The machine has an integer stack, a float stack, a string register with a stack of held
//! strings, and a stack of argument frames. The top of a stack is an operator's left operand.

/// What a word after an opcode means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// Zero in the file; the name table says which name goes there, if any.
    Name,
    /// An address in the code.
    Address,
    /// A plain number.
    Number,
    /// A byte offset into the string table of the enclosing scope.
    Text,
    /// Like [`Self::Text`], for a tagged string.
    Tag,
    /// An index into the float table of the enclosing scope.
    Float,
    /// How many further [`Self::Name`] operands follow.
    NameCount,
}

/// The machine's stacks, in the order that [`Effect`] counts them.
pub const STACKS: [&str; 4] = ["integer", "float", "held-string", "argument-frame"];

/// How many items an instruction takes from each of the [`STACKS`], and how many it then puts on
/// each, when it does not jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effect {
    /// Items taken.
    pub takes: [u8; 4],
    /// Items put.
    pub puts: [u8; 4],
}

/// One row of the table.
#[derive(Clone, Copy, Debug)]
pub struct Info {
    /// The name in listings.
    pub mnemonic: &'static str,
    /// The words that follow the opcode.
    pub operands: &'static [Operand],
    /// What it does to the stacks.
    pub effect: Effect,
    /// What it does, in a line.
    pub description: &'static str,
}

/// Reads an effect such as `"FF>U"`: a letter for each item of `U`, `F`, `H` (held strings) and
/// `A` (argument frames), with those taken before the `>`.
const fn effect(notation: &str) -> Effect {
    let mut counts = [[0; 4]; 2];
    let (mut side, mut index) = (0, 0);
    while index < notation.len() {
        match notation.as_bytes()[index] {
            b'>' => side = 1,
            b'U' => counts[side][0] += 1,
            b'F' => counts[side][1] += 1,
            b'H' => counts[side][2] += 1,
            b'A' => counts[side][3] += 1,
            _ => panic!("unknown stack"),
        }
        index += 1;
    }
    Effect { takes: counts[0], puts: counts[1] }
}

macro_rules! instructions {
    ($($name:ident $mnemonic:literal [$($operand:ident),*] $effect:literal $description:literal;)*) => {
        /// An operation of the machine.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum Opcode {
            $(#[doc = $description] $name,)*
        }

        impl Opcode {
            /// Every opcode, in Tribes 2's order.
            pub const ALL: [Self; OPCODE_COUNT] = [$(Self::$name),*];
        }

        static TABLE: [Info; OPCODE_COUNT] = [$(Info {
            mnemonic: $mnemonic,
            operands: &[$(Operand::$operand),*],
            effect: effect($effect),
            description: $description,
        }),*];
    };
}

/// How many opcodes there are.
pub const OPCODE_COUNT: usize = 84;

instructions! {
    FuncDecl "FUNC_DECL" [Name, Name, Name, Number, Address, NameCount] ""
        "Defines a function (name, namespace, package, has a body, end, parameters) and goes on at its end.";
    CreateObject "CREATE_OBJECT" [Name, Number, Address] "A>"
        "Makes an object from the open frame (parent, is a datablock, where to go on failure).";
    CreateDatablock "CREATE_DATABLOCK" [] "" "Does nothing; no compiler emits it.";
    NameObject "NAME_OBJECT" [] "" "Does nothing; no compiler emits it.";
    AddObject "ADD_OBJECT" [Number] "U>U"
        "Registers the new object. A root's id replaces the top integer; a child joins that object, and its id is pushed.";
    EndObject "END_OBJECT" [Number] "U>U" "Ends an object; pops its id unless it is a root.";
    JumpIfNotFloat "JMPIFFNOT" [Address] "F>" "Pops a float and jumps if it is zero.";
    JumpIfNot "JMPIFNOT" [Address] "U>" "Pops an integer and jumps if it is zero.";
    JumpIfFloat "JMPIFF" [Address] "F>" "Pops a float and jumps unless it is zero.";
    JumpIf "JMPIF" [Address] "U>" "Pops an integer and jumps unless it is zero.";
    JumpIfNotKeep "JMPIFNOT_NP" [Address] "U>" "Jumps if the top integer is zero; otherwise pops it.";
    JumpIfKeep "JMPIF_NP" [Address] "U>" "Jumps unless the top integer is zero; otherwise pops it.";
    Jump "JMP" [Address] "" "Jumps.";
    Return "RETURN" [] "" "Leaves the function or file; the string register is the result.";
    CompareEqual "CMPEQ" [] "FF>U" "`==` on two floats.";
    CompareGreater "CMPGR" [] "FF>U" "`>` on two floats.";
    CompareGreaterEqual "CMPGE" [] "FF>U" "`>=` on two floats.";
    CompareLess "CMPLT" [] "FF>U" "`<` on two floats.";
    CompareLessEqual "CMPLE" [] "FF>U" "`<=` on two floats.";
    CompareNotEqual "CMPNE" [] "FF>U" "`!=` on two floats.";
    Xor "XOR" [] "UU>U" "`^` on two integers.";
    Mod "MOD" [] "UU>U" "`%` on two unsigned integers.";
    BitAnd "BITAND" [] "UU>U" "`&` on two integers.";
    BitOr "BITOR" [] "UU>U" "Bitwise or of two integers.";
    Not "NOT" [] "U>U" "1 if the integer is zero, else 0.";
    NotFloat "NOTF" [] "F>U" "1 if the float is zero, else 0.";
    OnesComplement "ONESCOMPLEMENT" [] "U>U" "Inverts the bits of an integer.";
    ShiftRight "SHR" [] "UU>U" "`>>`, a logical shift.";
    ShiftLeft "SHL" [] "UU>U" "`<<`.";
    And "AND" [] "UU>U" "1 if both integers are non-zero; no compiler emits it.";
    Or "OR" [] "UU>U" "1 if either integer is non-zero; no compiler emits it.";
    Add "ADD" [] "FF>F" "`+` on two floats.";
    Sub "SUB" [] "FF>F" "`-` on two floats.";
    Mul "MUL" [] "FF>F" "`*` on two floats.";
    Div "DIV" [] "FF>F" "`/` on two floats.";
    Neg "NEG" [] "F>F" "Negates a float.";
    SetVar "SETCURVAR" [Name] "" "Selects a variable.";
    SetVarCreate "SETCURVAR_CREATE" [Name] "" "Selects a variable, and creates it if absent.";
    SetVarArray "SETCURVAR_ARRAY" [] "" "Selects the variable that the string register names.";
    SetVarArrayCreate "SETCURVAR_ARRAY_CREATE" [] ""
        "Selects the variable that the string register names, and creates it if absent.";
    LoadVarUint "LOADVAR_UINT" [] ">U" "Pushes the variable as an integer.";
    LoadVarFloat "LOADVAR_FLT" [] ">F" "Pushes the variable as a float.";
    LoadVarStr "LOADVAR_STR" [] "" "Loads the variable into the string register.";
    SaveVarUint "SAVEVAR_UINT" [] "U>U" "Stores the top integer in the variable.";
    SaveVarFloat "SAVEVAR_FLT" [] "F>F" "Stores the top float in the variable.";
    SaveVarStr "SAVEVAR_STR" [] "" "Stores the string register in the variable.";
    SetObject "SETCUROBJECT" [] "" "Selects the object that the string register denotes.";
    SetObjectNew "SETCUROBJECT_NEW" [] "" "Selects the object under construction.";
    SetField "SETCURFIELD" [Name] "" "Selects a field, with an empty subscript.";
    SetFieldArray "SETCURFIELD_ARRAY" [] "" "Takes the field's subscript from the string register.";
    LoadFieldUint "LOADFIELD_UINT" [] ">U" "Pushes the field as an integer.";
    LoadFieldFloat "LOADFIELD_FLT" [] ">F" "Pushes the field as a float.";
    LoadFieldStr "LOADFIELD_STR" [] "" "Loads the field into the string register.";
    SaveFieldUint "SAVEFIELD_UINT" [] "U>U" "Stores the top integer in the field, by way of the string register.";
    SaveFieldFloat "SAVEFIELD_FLT" [] "F>F" "Stores the top float in the field, by way of the string register.";
    SaveFieldStr "SAVEFIELD_STR" [] "" "Stores the string register in the field.";
    StrToUint "STR_TO_UINT" [] ">U" "Pushes the string register as an integer.";
    StrToFloat "STR_TO_FLT" [] ">F" "Pushes the string register as a float.";
    StrToNone "STR_TO_NONE" [] "" "Does nothing; marks a string that is not used.";
    FloatToUint "FLT_TO_UINT" [] "F>U" "Truncates a float to an integer.";
    FloatToStr "FLT_TO_STR" [] "F>" "Pops a float into the string register, with six digits.";
    FloatToNone "FLT_TO_NONE" [] "F>" "Drops a float.";
    UintToFloat "UINT_TO_FLT" [] "U>F" "Turns an unsigned integer into a float.";
    UintToStr "UINT_TO_STR" [] "U>" "Pops an integer into the string register, signed.";
    UintToNone "UINT_TO_NONE" [] "U>" "Drops an integer.";
    LoadUint "LOADIMMED_UINT" [Number] ">U" "Pushes an integer.";
    LoadFloat "LOADIMMED_FLT" [Float] ">F" "Pushes a float.";
    TagToStr "TAG_TO_STR" [Tag] "" "Registers a tagged string and loads its tag into the string register.";
    LoadStr "LOADIMMED_STR" [Text] "" "Loads a string into the string register.";
    LoadIdent "LOADIMMED_IDENT" [Name] "" "Loads a name into the string register.";
    CallResolve "CALLFUNC_RESOLVE" [Name, Name, Number] "A>"
        "Calls a function (name, namespace, 0) with the open frame, and binds the call site to it.";
    Call "CALLFUNC" [Name, Name, Number] "A>"
        "Calls a method (kind 1) or a `Parent::` function (kind 2) with the open frame.";
    ProcessArgs "PROCESS_ARGS" [] "" "Does nothing; no compiler emits it.";
    Advance "ADVANCE_STR" [] ">H" "Holds the string register and starts an empty one.";
    AdvanceAppend "ADVANCE_STR_APPENDCHAR" [Number] ">H" "Holds the string register with a byte added.";
    AdvanceComma "ADVANCE_STR_COMMA" [] ">H" "Holds the string register with `_` added.";
    AdvanceNul "ADVANCE_STR_NUL" [] ">H" "Holds the string register for a comparison.";
    Rewind "REWIND_STR" [] "H>" "Puts the last held string in front of the string register.";
    TerminateRewind "TERMINATE_REWIND_STR" [] "H>" "Replaces the string register with the last held string.";
    CompareStr "COMPARE_STR" [] "H>U" "1 if the last held string equals the string register, ignoring letter case.";
    Push "PUSH" [] "A>A" "Adds the string register to the open frame.";
    PushFrame "PUSH_FRAME" [] ">A" "Opens an argument frame.";
    Break "BREAK" [] "" "The debugger's trap; set in memory only.";
    Invalid "INVALID" [] "" "Stops running.";
}

impl Opcode {
    /// This opcode's row of the table.
    #[inline]
    pub fn info(self) -> &'static Info {
        &TABLE[self as usize]
    }

    /// The opcode with this mnemonic, in any letter case.
    pub fn from_mnemonic(mnemonic: &[u8]) -> Option<Self> {
        let is_named =
            |opcode: &Self| opcode.info().mnemonic.as_bytes().eq_ignore_ascii_case(mnemonic);
        Self::ALL.into_iter().find(is_named)
    }

    /// The meaning of each word that follows, without end: a function's parameters are names.
    pub fn operand_kinds(self) -> impl Iterator<Item = Operand> {
        self.info().operands.iter().copied().chain(std::iter::repeat(Operand::Name))
    }
}

/// The last operand of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum CallKind {
    /// `f()` or `Namespace::f()`.
    Function,
    /// `object.f()`; the object is the first argument.
    Method,
    /// `Parent::f()`.
    Parent,
}

/// Where an expression leaves its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    /// On the integer stack.
    Uint,
    /// On the float stack.
    Float,
    /// In the string register.
    Text,
    /// Nowhere.
    None,
}

impl Type {
    /// The instruction that turns a value of this type into one of type `wanted`, if they differ.
    #[inline]
    pub fn conversion(self, wanted: Self) -> Option<Opcode> {
        Some(match (self, wanted) {
            (Self::Text, Self::Uint) => Opcode::StrToUint,
            (Self::Text, Self::Float) => Opcode::StrToFloat,
            (Self::Text, Self::None) => Opcode::StrToNone,
            (Self::Float, Self::Uint) => Opcode::FloatToUint,
            (Self::Float, Self::Text) => Opcode::FloatToStr,
            (Self::Float, Self::None) => Opcode::FloatToNone,
            (Self::Uint, Self::Float) => Opcode::UintToFloat,
            (Self::Uint, Self::Text) => Opcode::UintToStr,
            (Self::Uint, Self::None) => Opcode::UintToNone,
            _ => return None,
        })
    }

    /// Picks from the integer, float and string forms of an instruction.
    #[inline]
    pub fn pick(self, [uint, float, text]: [Opcode; 3]) -> Opcode {
        match self {
            Self::Uint => uint,
            Self::Float => float,
            Self::Text | Self::None => text,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_those_of_tribes_2() {
        let numbers = [Opcode::Return, Opcode::SetVar, Opcode::LoadUint, Opcode::Invalid];
        assert_eq!(numbers.map(|opcode| opcode as u8), [13, 36, 65, 83]);
        assert_eq!(Opcode::from_mnemonic(b"cmpeq"), Some(Opcode::CompareEqual));
        assert_eq!(
            Opcode::CompareEqual.info().effect,
            Effect { takes: [0, 2, 0, 0], puts: [1, 0, 0, 0] }
        );
    }
}
