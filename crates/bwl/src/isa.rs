//! The instruction set. An opcode's number in a bytecode file is its place in the table.

use crate::locale::Text;
use crate::table::table;
use crate::vocabulary::Direction;

/// What an instruction's operand means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandKind {
    /// It has none.
    None,
    /// A constant.
    Number,
    /// A variable of the program, or a reserved one.
    Variable,
    /// The address of an instruction.
    Address,
    /// A built-in.
    Builtin,
    /// The byte that stood in the file in place of an opcode.
    Byte,
}

/// The facts about an opcode.
#[derive(Debug)]
pub struct OpcodeInfo {
    /// Its name in a listing.
    pub name: &'static str,
    /// What its operand means.
    pub operand: OperandKind,
    /// The top of the stack before and after, as `before -- after`.
    pub stack: &'static str,
    /// What it does.
    pub description: Text,
}

const fn row(
    name: &'static str,
    operand: OperandKind,
    stack: &'static str,
    english: &'static str,
    spanish: &'static str,
) -> OpcodeInfo {
    OpcodeInfo { name, operand, stack, description: Text::new(english, spanish) }
}

use OperandKind as Kind;

table! {
    /// What an instruction does.
    pub enum Opcode: OpcodeInfo {
        Halt => row("HALT", Kind::None, "--",
            "Stops; the program starts again 30 ticks later.",
            "Se detiene; el programa vuelve a empezar 30 ticks después."),
        Push => row("PUSH", Kind::Number, "-- number", "Pushes a constant.", "Apila una constante."),
        Load => row("LOAD", Kind::Variable, "-- value",
            "Pushes a variable's value.", "Apila el valor de una variable."),
        Store => row("STORE", Kind::Variable, "value --",
            "Pops a value into a variable.", "Desapila un valor y lo guarda en una variable."),
        Add => row("ADD", Kind::None, "a b -- a+b", "Adds.", "Suma."),
        Sub => row("SUB", Kind::None, "a b -- a-b", "Subtracts.", "Resta."),
        Mul => row("MUL", Kind::None, "a b -- a*b", "Multiplies.", "Multiplica."),
        Div => row("DIV", Kind::None, "a b -- a/b", "Divides.", "Divide."),
        Mod => row("MOD", Kind::None, "a b -- a%b",
            "Gives the remainder, with the sign of a.", "Da el resto, con el signo de a."),
        Neg => row("NEG", Kind::None, "a -- -a", "Changes the sign.", "Cambia el signo."),
        Not => row("NOT", Kind::None, "a -- !a",
            "Gives 1 for 0, and 0 for anything else.", "Da 1 para 0, y 0 para lo demás."),
        Bool => row("BOOL", Kind::None, "a -- a!=0",
            "Gives 0 for 0, and 1 for anything else.", "Da 0 para 0, y 1 para lo demás."),
        Eq => row("EQ", Kind::None, "a b -- a==b", "Gives 1 if equal.", "Da 1 si son iguales."),
        Ne => row("NE", Kind::None, "a b -- a!=b", "Gives 1 if different.", "Da 1 si son distintos."),
        Lt => row("LT", Kind::None, "a b -- a<b", "Gives 1 if a is less.", "Da 1 si a es menor."),
        Gt => row("GT", Kind::None, "a b -- a>b", "Gives 1 if a is greater.", "Da 1 si a es mayor."),
        Le => row("LE", Kind::None, "a b -- a<=b",
            "Gives 1 if a is less or equal.", "Da 1 si a es menor o igual."),
        Ge => row("GE", Kind::None, "a b -- a>=b",
            "Gives 1 if a is greater or equal.", "Da 1 si a es mayor o igual."),
        Jmp => row("JMP", Kind::Address, "--", "Jumps.", "Salta."),
        Jz => row("JZ", Kind::Address, "a --",
            "Pops a value, and jumps if it is 0.", "Desapila un valor y salta si es 0."),
        Jnz => row("JNZ", Kind::Address, "a --",
            "Pops a value, and jumps if it is not 0.", "Desapila un valor y salta si no es 0."),
        AndThen => row("AND_THEN", Kind::Address, "a -- [0]",
            "Pops a value; if it is 0, pushes 0 and jumps over the right side of `&&`.",
            "Desapila un valor; si es 0, apila 0 y salta el lado derecho de `&&`."),
        OrElse => row("OR_ELSE", Kind::Address, "a -- [1]",
            "Pops a value; if it is not 0, pushes 1 and jumps over the right side of `||`.",
            "Desapila un valor; si no es 0, apila 1 y salta el lado derecho de `||`."),
        RepeatStart => row("REPEAT_START", Kind::Address, "turns --",
            "Moves a counter to the stack of loops, or jumps if it is less than 1.",
            "Pasa un contador a la pila de bucles, o salta si es menor que 1."),
        RepeatEnd => row("REPEAT_END", Kind::None, "--",
            "Counts the innermost loop down, and goes round again until it reaches 0.",
            "Descuenta una vuelta del bucle más interno y repite hasta llegar a 0."),
        Call => row("CALL", Kind::Builtin, "arguments -- result",
            "Calls a built-in.", "Llama a una función predefinida."),
        MoveUp => row("MOVE_UP", Kind::None, "--", "Moves the ship up.", "Mueve la nave hacia arriba."),
        MoveDown => row("MOVE_DOWN", Kind::None, "--", "Moves the ship down.", "Mueve la nave hacia abajo."),
        MoveLeft => row("MOVE_LEFT", Kind::None, "--", "Moves the ship left.", "Mueve la nave a la izquierda."),
        MoveRight => row("MOVE_RIGHT", Kind::None, "--", "Moves the ship right.", "Mueve la nave a la derecha."),
        Shoot => row("SHOOT", Kind::None, "--", "Fires the gun.", "Dispara el cañón."),
        Shield => row("SHIELD", Kind::None, "--", "Raises the shield.", "Levanta el escudo."),
        Wait => row("WAIT", Kind::None, "ticks --",
            "Ends the tick, and goes on that many ticks later.",
            "Termina el tick y sigue esos ticks después."),
        Unknown => row("UNKNOWN", Kind::Byte, "--",
            "Stands for a byte that is no opcode. Running it is an error.",
            "Representa un byte que no es un código de operación. Ejecutarlo es un error."),
    }
}

impl Opcode {
    /// Its name in a listing.
    pub fn name(self) -> &'static str {
        self.info().name
    }

    /// The opcode that a byte of a file stands for.
    pub fn from_byte(byte: u8) -> Self {
        Self::ALL.get(usize::from(byte)).copied().unwrap_or(Self::Unknown)
    }

    /// The opcode that moves the ship in a direction.
    pub fn moving(direction: Direction) -> Self {
        match direction {
            Direction::Up => Self::MoveUp,
            Direction::Down => Self::MoveDown,
            Direction::Left => Self::MoveLeft,
            Direction::Right => Self::MoveRight,
        }
    }

    /// The result of an opcode that takes one value; `None` for any other opcode.
    #[inline(always)]
    pub fn unary(self, value: f64) -> Option<f64> {
        match self {
            Self::Neg => Some(-value),
            Self::Not => Some(f64::from(value == 0.0)),
            Self::Bool => Some(f64::from(value != 0.0)),
            _ => None,
        }
    }

    /// The result of an opcode that takes two values; `None` for a division by zero, and for any
    /// other opcode.
    #[inline(always)]
    pub fn binary(self, left: f64, right: f64) -> Option<f64> {
        Some(match self {
            Self::Add => left + right,
            Self::Sub => left - right,
            Self::Mul => left * right,
            Self::Div if right != 0.0 => left / right,
            Self::Mod if right != 0.0 => remainder(left, right),
            Self::Eq => f64::from(left == right),
            Self::Ne => f64::from(left != right),
            Self::Lt => f64::from(left < right),
            Self::Gt => f64::from(left > right),
            Self::Le => f64::from(left <= right),
            Self::Ge => f64::from(left >= right),
            _ => return None,
        })
    }
}

/// `left % right`. Counters are whole numbers, for which integer division is several times faster.
#[inline(always)]
fn remainder(left: f64, right: f64) -> f64 {
    let (dividend, divisor) = (left as u32, right as u32);
    let is_whole = f64::from(dividend) == left && f64::from(divisor) == right;
    if is_whole && dividend > 0 && divisor > 0 {
        f64::from(dividend % divisor)
    } else {
        left % right
    }
}
