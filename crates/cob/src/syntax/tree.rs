//! The syntax tree, which the parser and the decompiler both make. It lives in an arena.

use super::token::Place;
use crate::isa::Op;
use crate::scale::{Decimal, Measure};

/// A name as it is written.
#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    /// Its spelling.
    pub text: &'a [u8],
    /// Where it is.
    pub place: Place,
}

/// A piece or function that is being declared: `name`, or `name as "stored"`.
#[derive(Clone, Copy, Debug)]
pub struct Declared<'a> {
    /// What the source calls it.
    pub name: Name<'a>,
    /// What the file calls it, if that is something else.
    pub stored: Option<&'a [u8]>,
}

/// What stands outside functions.
#[derive(Clone, Copy, Debug)]
pub enum Item<'a> {
    /// `piece a, b;`
    Pieces(&'a [Declared<'a>]),
    /// `static-var a, b;`
    Statics(&'a [Name<'a>]),
    /// `sound a, b;`
    Sounds(&'a [Name<'a>]),
    /// `.name argument, argument`; the name is without its dot, and strings are unquoted.
    Directive(Name<'a>, &'a [&'a [u8]]),
    /// A function.
    Function(Function<'a>),
    /// `never-run { }`: code that belongs to no function.
    NeverRun(&'a [Stmt<'a>]),
}

/// `name(parameters) { body }`
#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    /// Its name.
    pub declared: Declared<'a>,
    /// Its parameters.
    pub parameters: &'a [Name<'a>],
    /// Its statements.
    pub body: &'a [Stmt<'a>],
    /// The closing brace.
    pub end: Place,
}

/// A statement and where it is.
#[derive(Clone, Copy, Debug)]
pub struct Stmt<'a> {
    /// The statement.
    pub kind: StmtKind<'a>,
    /// Its first token.
    pub place: Place,
}

/// The statements. A bare block leaves no trace, since locals last to the end of the function.
#[derive(Clone, Copy, Debug)]
pub enum StmtKind<'a> {
    /// `var a, b;`
    Var(&'a [Name<'a>]),
    /// `name = value;`. `++name` is `name = name + 1`.
    Assign(&'a Name<'a>, &'a Expr<'a>),
    /// A statement that is one instruction after its values, such as `move` or `sleep`.
    Command(Command<'a>),
    /// `call-script` or `start-script`.
    Call(Op, &'a Name<'a>, &'a [Expr<'a>]),
    /// An expression whose value is dropped.
    Discard(&'a Expr<'a>),
    /// `if`, any `else if`, and any `else`.
    If(&'a [Arm<'a>], Option<&'a [Stmt<'a>]>),
    /// `while` or `for`.
    Loop(&'a Loop<'a>),
    /// `break;`
    Break,
    /// `continue;`
    Continue,
    /// `return;` or `return value;`
    Return(Option<&'a Expr<'a>>),
    /// `runs-on;`: the function ends here with no `RETURN`.
    RunsOn,
    /// `name:`
    Label(&'a Name<'a>),
    /// `goto name;` or `goto name unless condition;`
    Goto(&'a Name<'a>, Option<&'a Expr<'a>>),
    /// `asm { }`
    Asm(&'a [AsmLine<'a>]),
}

/// One instruction with the values that it takes.
#[derive(Clone, Copy, Debug)]
pub struct Command<'a> {
    /// The instruction.
    pub op: Op,
    /// Its axis, if it has one.
    pub axis: u8,
    /// Its piece, sound or other first inline word: a constant.
    pub subject: Option<&'a Expr<'a>>,
    /// Its values, in push order.
    pub values: &'a [Expr<'a>],
}

/// `if (condition) body`
#[derive(Clone, Copy, Debug)]
pub struct Arm<'a> {
    /// The test.
    pub condition: Expr<'a>,
    /// What runs if it holds.
    pub body: &'a [Stmt<'a>],
}

/// `for (start; condition; step) body`. A `while` has neither start nor step.
#[derive(Clone, Copy, Debug)]
pub struct Loop<'a> {
    /// What runs first.
    pub start: Option<Stmt<'a>>,
    /// The test before each turn.
    pub condition: Expr<'a>,
    /// What runs after each turn.
    pub step: Option<Stmt<'a>>,
    /// The body.
    pub body: &'a [Stmt<'a>],
}

/// An instruction of an `asm` block.
#[derive(Clone, Copy, Debug)]
pub struct AsmLine<'a> {
    /// The opcode word.
    pub word: u32,
    /// Its inline words: constants, or the names of labels, pieces and functions.
    pub operands: &'a [Expr<'a>],
    /// Its mnemonic.
    pub place: Place,
}

/// An expression and where it is.
#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    /// The expression.
    pub kind: ExprKind<'a>,
    /// Its tokens.
    pub place: Place,
}

/// The expressions. Parentheses leave no trace.
#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    /// A number.
    Integer(i32),
    /// `[length]` or `<angle>`.
    Scaled(Measure, Decimal),
    /// A variable, a piece or a built-in constant.
    Name(&'a [u8]),
    /// A sound or mission command in quotes, without them.
    Text(&'a [u8]),
    /// `!` or `~`.
    Unary(Op, &'a Expr<'a>),
    /// An operator between two operands. `-x` is `0 - x`, and `%` is [`Op::Remainder`].
    Binary(Op, &'a Expr<'a>, &'a Expr<'a>),
    /// `get`, `rand`, `Mission-Command` or an intrinsic, with the port or command first.
    Apply(Op, &'a [Expr<'a>]),
    /// `const(value)`: worked out by the compiler, and pushed as one constant.
    Const(&'a Expr<'a>),
}

impl<'a> Expr<'a> {
    /// Pushes the operators down the left side onto `chain`, outermost first, each with its right
    /// operand and place, and gives the leftmost operand. Chains may be too long to recurse on.
    #[inline]
    pub fn unchain(&'a self, chain: &mut Vec<(Op, &'a Expr<'a>, Place)>) -> &'a Expr<'a> {
        let mut leftmost = self;
        while let ExprKind::Binary(op, left, right) = leftmost.kind {
            chain.push((op, right, leftmost.place));
            leftmost = left;
        }
        leftmost
    }
}

/// Whether a run can get past the last of these statements, whatever their conditions give.
pub fn can_complete(body: &[Stmt]) -> bool {
    body.iter().fold(true, |is_reached, statement| match statement.kind {
        StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue | StmtKind::Goto(_, None) => {
            false
        }
        StmtKind::Label(_) | StmtKind::Asm(_) => true,
        StmtKind::If(arms, Some(otherwise)) => {
            let mut bodies = arms.iter().map(|arm| arm.body).chain([otherwise]);
            is_reached && bodies.any(can_complete)
        }
        _ => is_reached,
    })
}
