//! Run-time errors.

use crate::isa::Opcode;
use crate::locale::Text;
use crate::program::Program;
use crate::table::table;

/// The facts about a kind of run-time error.
#[derive(Debug)]
pub struct FaultInfo {
    /// Its stable name.
    pub code: &'static str,
    /// What went wrong.
    pub message: Text,
    /// How to mend it.
    pub hint: Text,
}

const fn row(code: &'static str, message: Text, hint: Text) -> FaultInfo {
    FaultInfo { code, message, hint }
}

table! {
    /// A kind of run-time error.
    pub enum FaultKind: FaultInfo {
        EmptyStack => row("runtime/empty-stack",
            Text::new("the stack is empty", "la pila está vacía"),
            Text::new(
                "push each value before its use, and open each loop before its `REPEAT_END`",
                "apila cada valor antes de usarlo y abre cada bucle antes de su `REPEAT_END`")),
        FullStack => row("runtime/full-stack",
            Text::new("the stack is full", "la pila está llena"),
            Text::new(
                "look for a loop that pushes more than it pops",
                "busca un bucle que apile más de lo que desapila")),
        DivisionByZero => row("runtime/division-by-zero",
            Text::new("division by zero", "división entre cero"),
            Text::new(
                "test the divisor first, as in `IF count != 0 { … }`",
                "comprueba antes el divisor, como en `IF cuenta != 0 { … }`")),
        BadVariable => row("runtime/bad-variable",
            Text::new(
                "the variable does not exist, or is read-only",
                "la variable no existe o es de solo lectura"),
            Text::new(
                "store only into the program's own variables, and load only those or reserved ones",
                "guarda solo en variables del programa y carga solo esas o las reservadas")),
        BadJump => row("runtime/bad-jump",
            Text::new("the next instruction is outside the program", "la siguiente instrucción está fuera del programa"),
            Text::new(
                "jump only to an instruction, and end the program with `HALT`",
                "salta solo a una instrucción y termina el programa con `HALT`")),
        UnknownOpcode => row("runtime/unknown-opcode",
            Text::new("unknown opcode", "código de operación desconocido"),
            Text::new(
                "the bytecode is damaged; compile its source again",
                "el bytecode está dañado; vuelve a compilar su código fuente")),
    }
}

/// A run-time error. It stops the machine for the rest of the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fault {
    /// What went wrong.
    pub kind: FaultKind,
    /// The instruction at which it did.
    pub address: usize,
    /// That instruction's source line; 0 if it has none.
    pub line: u32,
}

/// The error that lies in an instruction itself, whatever is on the stack.
pub(crate) fn certain_fault(program: &Program, address: usize) -> Option<FaultKind> {
    let instruction = program.code[address];
    let is_last = address + 1 == program.code.len();
    match instruction.opcode {
        Opcode::Unknown => Some(FaultKind::UnknownOpcode),
        Opcode::Load if program.variable_name(instruction).is_none() => {
            Some(FaultKind::BadVariable)
        }
        Opcode::Store if instruction.index() >= program.variables.len() => {
            Some(FaultKind::BadVariable)
        }
        _ if instruction.target() >= Some(program.code.len()) => Some(FaultKind::BadJump),
        Opcode::Halt | Opcode::Jmp => None,
        _ => is_last.then_some(FaultKind::BadJump),
    }
}
