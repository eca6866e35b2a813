//! The instruction set: one table for the decoder, the assembler, the checks and the manual.

use crate::Target;
use crate::scale::Measure;

/// What an inline word after an opcode means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Operand {
    /// An index into the piece table.
    Piece,
    /// 0, 1 or 2 for x, y or z.
    Axis,
    /// A signed value.
    Value,
    /// An index into the thread's stack.
    Local,
    /// An index into the unit's statics.
    Static,
    /// An index into the script table.
    Script,
    /// An index into the sound table.
    Sound,
    /// The number of further values taken from the stack.
    Count,
    /// A word index into the code.
    Address,
}

/// What an engine does with an opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Support {
    /// It runs as described.
    Runs,
    /// It is accepted, with no effect.
    Idle,
    /// It runs as another instruction.
    Misreads,
    /// It is not known, and ends the thread.
    Lacks,
    /// Nobody has found out.
    Unsure,
}

/// One row of the instruction set.
#[derive(Debug)]
pub struct Opcode {
    /// The operation.
    pub op: Op,
    /// Its word in a file.
    pub word: u32,
    /// Its name in a listing.
    pub mnemonic: &'static str,
    /// The words that follow it.
    pub operands: &'static [Operand],
    /// How many values it takes from the stack, besides any [`Operand::Count`].
    pub pops: u8,
    /// How many values it leaves there.
    pub pushes: u8,
    /// What TA, Kingdoms and Recoil do with it.
    pub engines: [Support; 3],
    /// What it does; stack values are named in push order.
    pub description: &'static str,
}

macro_rules! instruction_set {
    ($($op:ident $word:literal $mnemonic:literal [$($operand:ident)*] $pops:literal -> $pushes:literal
       [$($engine:ident)*] $description:literal;)*) => {
        /// An operation.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op { $(#[doc = $description] $op,)* }

        /// Every opcode, in the order of [`Op`].
        pub const OPCODES: &[Opcode] = &[$(Opcode {
            op: Op::$op,
            word: $word,
            mnemonic: $mnemonic,
            operands: &[$(Operand::$operand),*],
            pops: $pops,
            pushes: $pushes,
            engines: [$(Support::$engine),*],
            description: $description,
        },)*];
    };
}

instruction_set! {
    Move 0x10001000 "MOVE" [Piece Axis] 2 -> 0 [Runs Runs Runs] "Starts to move a piece (speed, target).";
    Turn 0x10002000 "TURN" [Piece Axis] 2 -> 0 [Runs Runs Runs] "Starts to turn a piece (speed, target).";
    Spin 0x10003000 "SPIN" [Piece Axis] 2 -> 0 [Runs Runs Runs] "Starts to spin a piece (acceleration, speed).";
    StopSpin 0x10004000 "STOP_SPIN" [Piece Axis] 1 -> 0 [Runs Runs Runs] "Stops a spin (deceleration).";
    Show 0x10005000 "SHOW" [Piece] 0 -> 0 [Runs Runs Runs] "Shows a piece.";
    Hide 0x10006000 "HIDE" [Piece] 0 -> 0 [Runs Runs Runs] "Hides a piece.";
    Cache 0x10007000 "CACHE" [Piece] 0 -> 0 [Runs Runs Idle] "Lets the engine cache a piece's picture.";
    DontCache 0x10008000 "DONT_CACHE" [Piece] 0 -> 0 [Runs Runs Idle] "Has a piece drawn anew in each frame.";
    PieceOp09 0x10009000 "PIECE_OP_09" [Piece] 2 -> 0 [Idle Unsure Lacks] "Takes two values and does nothing.";
    DontShadow 0x1000A000 "DONT_SHADOW" [Piece] 0 -> 0 [Idle Runs Lacks] "Takes away a piece's shadow.";
    MoveNow 0x1000B000 "MOVE_NOW" [Piece Axis] 1 -> 0 [Runs Runs Runs] "Moves a piece at once (target).";
    TurnNow 0x1000C000 "TURN_NOW" [Piece Axis] 1 -> 0 [Runs Runs Runs] "Turns a piece at once (target).";
    Shade 0x1000D000 "SHADE" [Piece] 0 -> 0 [Runs Runs Idle] "Shades a piece.";
    DontShade 0x1000E000 "DONT_SHADE" [Piece] 0 -> 0 [Runs Runs Idle] "Draws a piece without shading.";
    EmitSfx 0x1000F000 "EMIT_SFX" [Piece] 1 -> 0 [Runs Runs Runs] "Emits an effect from a piece (type).";
    WaitForTurn 0x10011000 "WAIT_FOR_TURN" [Piece Axis] 0 -> 0 [Runs Runs Runs] "Waits until a turn is done.";
    WaitForMove 0x10012000 "WAIT_FOR_MOVE" [Piece Axis] 0 -> 0 [Runs Runs Runs] "Waits until a move is done.";
    Sleep 0x10013000 "SLEEP" [] 1 -> 0 [Runs Runs Runs] "Sleeps (milliseconds).";
    PushConst 0x10021001 "PUSH_CONST" [Value] 0 -> 1 [Runs Runs Runs] "Pushes a constant.";
    PushLocal 0x10021002 "PUSH_LOCAL" [Local] 0 -> 1 [Runs Runs Runs] "Pushes a local.";
    PushStatic 0x10021004 "PUSH_STATIC" [Static] 0 -> 1 [Runs Runs Runs] "Pushes a static.";
    StackAlloc 0x10022000 "STACK_ALLOC" [] 0 -> 1 [Runs Runs Runs] "Makes the slot of a parameter or local.";
    PopLocal 0x10023002 "POP_LOCAL" [Local] 1 -> 0 [Runs Runs Runs] "Stores into a local.";
    PopStatic 0x10023004 "POP_STATIC" [Static] 1 -> 0 [Runs Runs Runs] "Stores into a static.";
    PopStack 0x10024000 "POP_STACK" [] 1 -> 0 [Runs Runs Runs] "Drops a value.";
    Add 0x10031000 "ADD" [] 2 -> 1 [Runs Runs Runs] "Adds, wrapping at 32 bits.";
    Sub 0x10032000 "SUB" [] 2 -> 1 [Runs Runs Runs] "Subtracts, wrapping at 32 bits.";
    Mul 0x10033000 "MUL" [] 2 -> 1 [Runs Runs Runs] "Multiplies, wrapping at 32 bits.";
    Div 0x10034000 "DIV" [] 2 -> 1 [Runs Runs Runs] "Divides, toward zero.";
    Remainder 0x10034001 "REMAINDER" [] 2 -> 1 [Misreads Unsure Runs] "Recoil's remainder; TA divides instead.";
    BitAnd 0x10035000 "BITWISE_AND" [] 2 -> 1 [Runs Runs Runs] "Bitwise and.";
    BitOr 0x10036000 "BITWISE_OR" [] 2 -> 1 [Runs Runs Runs] "Bitwise or.";
    BitXor 0x10037000 "XOR" [] 2 -> 1 [Runs Runs Runs] "Bitwise exclusive or.";
    BitNot 0x10038000 "NOT" [] 1 -> 1 [Runs Runs Runs] "Inverts every bit.";
    ShiftLeft 0x10039000 "TAK_MATH_09" [] 2 -> 1 [Lacks Runs Lacks] "Shifts left, by the low five bits.";
    ShiftRight 0x1003A000 "TAK_MATH_0A" [] 2 -> 1 [Lacks Runs Lacks] "Shifts right with the sign, by the low five bits.";
    KingdomsRemainder 0x1003B000 "TAK_MATH_0B" [] 2 -> 1 [Lacks Runs Lacks] "The remainder of Kingdoms.";
    Rand 0x10041000 "RAND" [] 2 -> 1 [Runs Runs Runs] "Draws a number (low, high), both included.";
    GetUnitValue 0x10042000 "GET_UNIT_VALUE" [] 1 -> 1 [Runs Runs Runs] "Reads a port (port).";
    Get 0x10043000 "GET" [] 5 -> 1 [Runs Runs Runs] "Reads a port (port, four arguments).";
    IsCarryingUnit 0x10044000 "IS_CARRYING_UNIT" [] 1 -> 1 [Runs Unsure Lacks] "Whether the unit carries another (unit).";
    CarrierUnitId 0x10045000 "CARRIER_UNIT_ID" [] 0 -> 1 [Runs Unsure Lacks] "The unit that carries this one, or 0.";
    Less 0x10051000 "LESS_THAN" [] 2 -> 1 [Runs Runs Runs] "Signed less than.";
    LessOrEqual 0x10052000 "LESS_OR_EQUAL" [] 2 -> 1 [Runs Runs Runs] "Signed less than or equal.";
    Greater 0x10053000 "GREATER_THAN" [] 2 -> 1 [Runs Runs Runs] "Signed greater than.";
    GreaterOrEqual 0x10054000 "GREATER_EQUAL" [] 2 -> 1 [Runs Runs Runs] "Signed greater than or equal.";
    Equal 0x10055000 "EQUAL" [] 2 -> 1 [Runs Runs Runs] "Equal.";
    NotEqual 0x10056000 "NOT_EQUAL" [] 2 -> 1 [Runs Runs Runs] "Not equal.";
    And 0x10057000 "LOGICAL_AND" [] 2 -> 1 [Runs Runs Runs] "Logical and.";
    Or 0x10058000 "LOGICAL_OR" [] 2 -> 1 [Runs Runs Runs] "Logical or.";
    Xor 0x10059000 "XOR_ALT" [] 2 -> 1 [Runs Runs Runs] "Exclusive or: logical in Recoil, else bitwise.";
    Not 0x1005A000 "LOGICAL_NOT" [] 1 -> 1 [Runs Runs Runs] "Logical not.";
    StartScript 0x10061000 "START_SCRIPT" [Script Count] 0 -> 0 [Runs Runs Runs] "Starts a function in a new thread.";
    CallScript 0x10062000 "CALL_SCRIPT" [Script Count] 0 -> 0 [Runs Runs Runs] "Calls a function, and drops its result.";
    RealCall 0x10062001 "REAL_CALL" [Script Count] 0 -> 0 [Runs Unsure Runs] "Calls a function that is not Lua's.";
    LuaCall 0x10062002 "LUA_CALL" [Script Count] 0 -> 0 [Misreads Unsure Runs] "Calls Lua; TA calls the function instead.";
    BatchLua 0x10062004 "BATCH_LUA" [Script Count] 0 -> 0 [Misreads Unsure Runs] "Queues a Lua call; TA calls the function instead.";
    DiscardCall 0x10063000 "DISCARD_CALL" [Value Count] 0 -> 0 [Runs Unsure Lacks] "Drops up to four arguments.";
    Jump 0x10064000 "JUMP" [Address] 0 -> 0 [Runs Runs Runs] "Jumps.";
    Return 0x10065000 "RETURN" [] 1 -> 0 [Runs Runs Runs] "Returns a value.";
    JumpIfFalse 0x10066000 "JUMP_IF_FALSE" [Address] 1 -> 0 [Runs Runs Runs] "Jumps if a value is 0.";
    Signal 0x10067000 "SIGNAL" [] 1 -> 0 [Runs Runs Runs] "Ends the threads whose mask shares a bit (mask).";
    SetSignalMask 0x10068000 "SET_SIGNAL_MASK" [] 1 -> 0 [Runs Runs Runs] "Sets the thread's mask (mask).";
    Explode 0x10071000 "EXPLODE" [Piece] 1 -> 0 [Runs Runs Runs] "Explodes a piece (flags).";
    PlaySound 0x10072000 "PLAY_SOUND" [Sound] 1 -> 1 [Lacks Runs Runs] "Plays a sound (priority); Recoil leaves no result.";
    MissionCommand 0x10073000 "MISSION_COMMAND" [Sound Count] 0 -> 1 [Lacks Runs Lacks] "Runs a mission command.";
    SetValue 0x10082000 "SET_VALUE" [] 2 -> 0 [Runs Runs Runs] "Writes a port (port, value).";
    AttachUnit 0x10083000 "ATTACH_UNIT" [] 3 -> 0 [Runs Unsure Runs] "Attaches a unit to a piece (unit, piece, 0).";
    DropUnit 0x10084000 "DROP_UNIT" [] 1 -> 0 [Runs Unsure Runs] "Drops a carried unit (unit).";
    SignatureLua 0x10090000 "SIGNATURE_LUA" [] 0 -> 0 [Lacks Lacks Runs] "Marks a Lua stub; an error if run.";
    Scale 0x100A0000 "SCALE" [Piece] 2 -> 0 [Lacks Lacks Runs] "Starts to scale a piece (speed, target).";
    ScaleNow 0x100A1000 "SCALE_NOW" [Piece] 1 -> 0 [Lacks Lacks Runs] "Scales a piece at once (target).";
    WaitForScale 0x100A2000 "WAIT_SCALE" [Piece] 0 -> 0 [Lacks Lacks Runs] "Waits until scaling is done.";
}

/// The bits of a word by which TA picks the operation.
const OPERATION_BITS: u32 = 0x100F_F000;

/// The low bits that tell apart the opcodes of one operation.
const MODE_BITS: u32 = 7;

const fn slot(word: u32) -> usize {
    ((word >> 9 & 0x7F8) | word & MODE_BITS) as usize
}

/// The operation for each slot. A mode with no opcode of its own has the operation's first.
static BY_SLOT: [Option<Op>; 2048] = {
    let mut table = [None; 2048];
    let mut index = 0;
    while index < OPCODES.len() {
        let Opcode { op, word, .. } = OPCODES[index];
        let mut mode = 0;
        while mode <= MODE_BITS {
            let at = slot(word & !MODE_BITS | mode);
            if table[at].is_none() || mode == word & MODE_BITS {
                table[at] = Some(op);
            }
            mode += 1;
        }
        index += 1;
    }
    table
};

impl Op {
    /// The operation that TA picks for a word. The word may have spare bits: compare it with
    /// [`Self::word`].
    #[inline]
    pub fn decode(word: u32) -> Option<Self> {
        BY_SLOT[slot(word)].filter(|_| word & OPERATION_BITS >= 0x1000_0000)
    }

    /// The operation's row of the table.
    #[inline]
    pub const fn opcode(self) -> &'static Opcode {
        &OPCODES[self as usize]
    }

    /// The operation's word.
    #[inline]
    pub const fn word(self) -> u32 {
        self.opcode().word
    }

    /// What an engine does with the operation.
    #[inline]
    pub fn support(self, target: Target) -> Support {
        self.opcode().engines[target as usize]
    }

    /// What the values of a motion measure.
    #[inline]
    pub fn measure(self) -> Option<Measure> {
        match self {
            Self::Move | Self::MoveNow => Some(Measure::Length),
            Self::Turn | Self::TurnNow | Self::Spin | Self::StopSpin => Some(Measure::Angle),
            _ => None,
        }
    }

    /// The result of an operator, where all engines that have it agree and do not fail. A prefix
    /// operator takes `right` alone.
    pub fn evaluate(self, left: i32, right: i32) -> Option<i32> {
        Some(match self {
            Self::Add => left.wrapping_add(right),
            Self::Sub => left.wrapping_sub(right),
            Self::Mul => left.wrapping_mul(right),
            Self::Div => left.checked_div(right)?,
            Self::Remainder | Self::KingdomsRemainder => left.checked_rem(right)?,
            Self::BitAnd => left & right,
            Self::BitOr => left | right,
            Self::BitXor => left ^ right,
            Self::BitNot => !right,
            Self::ShiftLeft => left.wrapping_shl(right as u32),
            Self::ShiftRight => left.wrapping_shr(right as u32),
            Self::Less => (left < right).into(),
            Self::LessOrEqual => (left <= right).into(),
            Self::Greater => (left > right).into(),
            Self::GreaterOrEqual => (left >= right).into(),
            Self::Equal => (left == right).into(),
            Self::NotEqual => (left != right).into(),
            Self::And => (left != 0 && right != 0).into(),
            Self::Or => (left != 0 || right != 0).into(),
            Self::Not => (right == 0).into(),
            _ => return None,
        })
    }
}

/// The names of the axes, by their operand.
pub const AXES: [&str; 3] = ["x-axis", "y-axis", "z-axis"];
