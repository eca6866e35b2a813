//! The syntax tree. A name is the span of its spelling, so the tree borrows nothing.

use opsmith_base::Span;

use crate::operator::{BinaryOp, UnaryOp};

/// A whole file.
#[derive(Clone, Debug, Default)]
pub struct File {
    /// The constants outside any object.
    pub constants: Vec<Constant>,
    /// The objects.
    pub objects: Vec<Object>,
}

/// `const NAME = VALUE;`
#[derive(Clone, Debug)]
pub struct Constant {
    /// The whole declaration.
    pub span: Span,
    /// Its name.
    pub name: Span,
    /// Its value.
    pub value: Expr,
}

/// `TYPE NAME { MEMBERS }`
#[derive(Clone, Debug)]
pub struct Object {
    /// The whole object.
    pub span: Span,
    /// The name of its type.
    pub type_name: Span,
    /// Its name.
    pub name: Span,
    /// Its members, in order.
    pub members: Vec<Member>,
}

/// A declaration inside an object.
#[derive(Clone, Debug)]
pub enum Member {
    /// `var a, b: integer;`
    Variables(Variables),
    /// `const NAME = VALUE;`
    Constant(Constant),
    /// `function NAME: { }`
    Function(Function),
    /// `event NAME: { }`
    Handler(Handler),
}

/// `var a, b: integer;`, or in a block also `var a = VALUE;`
#[derive(Clone, Debug)]
pub struct Variables {
    /// The whole declaration.
    pub span: Span,
    /// Each name, with its first value if one is given.
    pub names: Vec<(Span, Option<Expr>)>,
}

/// `function NAME(PARAMETERS): integer { }`
#[derive(Clone, Debug)]
pub struct Function {
    /// The whole function.
    pub span: Span,
    /// Its name.
    pub name: Span,
    /// The names of its parameters.
    pub parameters: Vec<Span>,
    /// Whether it is declared to give an `integer`.
    pub has_result: bool,
    /// Its code.
    pub body: Block,
}

/// `event EVENT CONTEXT: { }`
#[derive(Clone, Debug)]
pub struct Handler {
    /// The whole handler.
    pub span: Span,
    /// The name of the event.
    pub event: Span,
    /// The name of the context; `None` for a default handler.
    pub context: Option<Span>,
    /// Its code.
    pub body: Block,
}

/// Statements in braces, or the single statement that may stand for them after `if` or `while`.
#[derive(Clone, Debug)]
pub struct Block {
    /// The block, with its braces if it has them.
    pub span: Span,
    /// The statements that could be parsed.
    pub statements: Vec<Statement>,
}

/// A statement and its place.
#[derive(Clone, Debug)]
pub struct Statement {
    /// The whole statement.
    pub span: Span,
    /// What it is.
    pub kind: StatementKind,
}

/// The forms of statement.
#[derive(Clone, Debug)]
pub enum StatementKind {
    /// A call or an assignment.
    Expr(Expr),
    /// Local variables.
    Variables(Variables),
    /// A local constant.
    Constant(Box<Constant>),
    /// `{ }`
    Block(Block),
    /// `if`, each `else if`, and the last `else`.
    If(Vec<Arm>, Option<Block>),
    /// `while (CONDITION) BODY`
    While(Box<Arm>),
    /// `break;`
    Break,
    /// `continue;`
    Continue,
    /// `return;` or `return VALUE;`
    Return(Option<Expr>),
    /// `wait(EVENT);`
    Wait(Span),
    /// `context NAME { }`
    Context {
        /// The name of the context.
        name: Span,
        /// Whether it has a `*`.
        exclusive: bool,
        /// Its block.
        body: Block,
    },
}

/// A condition and the code that it guards.
#[derive(Clone, Debug)]
pub struct Arm {
    /// What is in the parentheses.
    pub condition: Expr,
    /// What runs when it is not 0.
    pub body: Block,
}

/// An expression and its place.
#[derive(Clone, Debug)]
pub struct Expr {
    /// The whole expression.
    pub span: Span,
    /// What it is.
    pub kind: ExprKind,
}

/// The forms of expression.
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// A literal.
    Number(i32),
    /// A name, spelled by the expression's span.
    Name,
    /// `(INNER)`
    Group(Box<Expr>),
    /// `-OPERAND` and its like.
    Unary(UnaryOp, Box<Expr>),
    /// Operators of one level, applied from the left. A list, so that a long sum is not deep.
    Chain(Box<Expr>, Vec<(BinaryOp, Expr)>),
    /// `CONDITION ? THEN : OTHERWISE`
    Choice(Box<[Expr; 3]>),
    /// `TARGET = VALUE`, or `TARGET += VALUE` and its like.
    Assign(Option<BinaryOp>, Box<[Expr; 2]>),
    /// `++` or `--`.
    Step {
        /// What changes.
        target: Box<Expr>,
        /// Whether 1 is added or subtracted.
        operator: BinaryOp,
        /// Whether the operator follows its target.
        postfix: bool,
    },
    /// `NAME(ARGUMENTS)`
    Call(Span, Vec<Expr>),
}
