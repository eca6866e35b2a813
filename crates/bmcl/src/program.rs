//! A checked script: names are resolved and constants folded. The compiler and the interpreter
//! both start from this.

use std::sync::Arc;

use opsmith_base::{SourceFile, Span};

use crate::interface::{EventId, Interface, ServiceId};
use crate::operator::{BinaryOp, UnaryOp};

/// An index into [`Object::routines`].
pub type RoutineId = u32;
/// An index into [`Object::contexts`].
pub type ContextId = u32;
/// A set of actions: bit `n` stands for `Object::actions[n]`.
pub type ActionSet = u32;

/// A checked file.
#[derive(Clone, Debug)]
pub struct Program {
    /// Its text.
    pub source: Arc<SourceFile>,
    /// The interface that it was checked against.
    pub interface: Arc<Interface>,
    /// Its objects, in order.
    pub objects: Vec<Object>,
}

impl Program {
    /// The spelling of a name.
    pub fn name(&self, span: Span) -> &str {
        str::from_utf8(&self.source.text()[span.range()]).unwrap_or_default()
    }

    /// The index of the object with a name.
    pub fn find_object(&self, name: &str) -> Option<usize> {
        self.objects.iter().position(|object| self.name(object.name) == name)
    }

    /// A routine as its declaration starts: `function retreat`, `event moveobstruct fleeing`.
    pub fn title(&self, object: &Object, routine: RoutineId) -> String {
        let routine = &object.routines[routine as usize];
        let name = self.name(routine.name);
        match routine.role {
            Role::Function { .. } => format!("function {name}"),
            Role::Handler { context: None, .. } => format!("event {name}"),
            Role::Handler { context: Some(context), .. } => {
                format!("event {name} {}", self.name(object.contexts[context as usize].name))
            }
        }
    }
}

/// A kind of thing in the game.
#[derive(Clone, Debug, Default)]
pub struct Object {
    /// Its name.
    pub name: Span,
    /// Its type, as an index into [`Interface::types`].
    pub object_type: u32,
    /// The names of its variables.
    pub variables: Vec<Span>,
    /// Its functions and handlers.
    pub routines: Vec<Routine>,
    /// Its default handlers.
    pub defaults: Handlers,
    /// Its contexts.
    pub contexts: Vec<Context>,
    /// The actions that it starts or awaits, each with its end event.
    pub actions: Vec<(ServiceId, EventId)>,
}

impl Object {
    /// The action that an event ends: a set of one, or the empty set.
    pub fn ended_by(&self, event: EventId) -> ActionSet {
        self.actions.iter().position(|&(_, end)| end == event).map_or(0, |bit| 1 << bit)
    }

    /// The members of a set of actions.
    pub fn actions_in(&self, set: ActionSet) -> impl Iterator<Item = (ServiceId, EventId)> {
        let numbered = self.actions.iter().enumerate();
        numbered.filter(move |(bit, _)| set >> bit & 1 != 0).map(|(_, action)| *action)
    }
}

/// Handlers by event.
#[derive(Clone, Debug, Default)]
pub struct Handlers(pub Vec<(EventId, RoutineId)>);

impl Handlers {
    /// The handler of an event.
    pub fn get(&self, event: EventId) -> Option<RoutineId> {
        self.0.iter().find(|(handled, _)| *handled == event).map(|&(_, routine)| routine)
    }
}

/// A named set of handlers.
#[derive(Clone, Debug)]
pub struct Context {
    /// Its name, where it first appears.
    pub name: Span,
    /// The handlers declared for it.
    pub handlers: Handlers,
}

/// A function or a handler.
#[derive(Clone, Debug)]
pub struct Routine {
    /// The function's name, or the event's.
    pub name: Span,
    /// Which of the two it is.
    pub role: Role,
    /// Its parameters, then its local variables.
    pub locals: Vec<Local>,
    /// Its code.
    pub body: Vec<Statement>,
    /// The function of each call in its code.
    pub calls: Vec<RoutineId>,
    /// The context of each `context` block in its code.
    pub enters: Vec<ContextId>,
    /// What it may do, itself or through calls.
    pub conduct: Conduct,
    /// The number of its statements and operands.
    pub size: u32,
}

/// Whether a routine is a function or a handler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Called by the script.
    Function {
        /// The number of its parameters.
        parameters: u32,
        /// Whether it gives a value.
        has_result: bool,
    },
    /// Called by the game.
    Handler {
        /// Its event.
        event: EventId,
        /// Its context; `None` for a default handler.
        context: Option<ContextId>,
    },
}

/// What code may do that bears on contexts and waits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Conduct {
    /// The actions that it may start.
    pub starts: ActionSet,
    /// Whether it may call `stop()`.
    pub stops: bool,
    /// Whether it may wait.
    pub waits: bool,
    /// Whether it may enter a context.
    pub enters: bool,
}

impl std::ops::BitOrAssign for Conduct {
    fn bitor_assign(&mut self, other: Self) {
        self.starts |= other.starts;
        self.stops |= other.stops;
        self.waits |= other.waits;
        self.enters |= other.enters;
    }
}

/// A parameter or local variable.
#[derive(Clone, Copy, Debug)]
pub struct Local {
    /// Its name.
    pub name: Span,
    /// Whether anything assigns to it after its first value.
    pub is_reassigned: bool,
}

/// A statement and its place.
#[derive(Clone, Debug)]
pub struct Statement {
    /// The whole statement.
    pub span: Span,
    /// What it does.
    pub kind: StatementKind,
}

/// The forms of statement.
#[derive(Clone, Debug)]
pub enum StatementKind {
    /// Evaluates an expression and drops its value.
    Evaluate(Expr),
    /// Gives a local variable its first value.
    Declare(u32, Expr),
    /// Runs the first arm whose condition holds, or else the statements.
    If(Vec<Arm>, Vec<Statement>),
    /// A loop.
    While(Box<Arm>),
    /// Leaves the innermost loop.
    Break,
    /// Starts the next round of the innermost loop.
    Continue,
    /// Leaves the routine.
    Return(Option<Expr>),
    /// Gives control back to the game until an event comes.
    Wait(EventId),
    /// Runs a block in a context.
    Context {
        /// The context.
        context: ContextId,
        /// Whether default handlers are switched off.
        exclusive: bool,
        /// The block.
        body: Vec<Statement>,
    },
}

/// A condition and the code that it guards.
#[derive(Clone, Debug)]
pub struct Arm {
    /// The place of the condition.
    pub span: Span,
    /// The condition.
    pub condition: Expr,
    /// The code.
    pub body: Vec<Statement>,
}

/// Something that holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// An index into [`Interface::fields`].
    Field(u32),
    /// An index into [`Object::variables`].
    Variable(u32),
    /// An index into [`Routine::locals`].
    Local(u32),
}

/// An expression. Operands and arguments are evaluated from left to right.
#[derive(Clone, Debug)]
pub enum Expr {
    /// A constant.
    Number(i32),
    /// The value in a place.
    Read(Place),
    /// A prefix operator.
    Unary(UnaryOp, Box<Expr>),
    /// Operators of one level, applied from the left.
    Chain(Box<Expr>, Vec<(BinaryOp, Expr)>),
    /// A condition and two alternatives.
    Choice(Box<[Expr; 3]>),
    /// An assignment.
    Assign(Box<Assignment>),
    /// A call and its arguments.
    Call(Callee, Vec<Expr>),
}

/// `=`, `+=`, `++` and their like. The place is read after `value` is evaluated.
#[derive(Clone, Debug)]
pub struct Assignment {
    /// What changes.
    pub place: Place,
    /// What combines the old value with `value`, if anything.
    pub operator: Option<BinaryOp>,
    /// The right side.
    pub value: Expr,
    /// Whether the expression's value is the old one, as for `x++`.
    pub gives_old: bool,
}

/// What a call calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// A function of the object.
    Function(RoutineId),
    /// A routine of the game, and the action that it starts, if any.
    Service(ServiceId, ActionSet),
}

impl Expr {
    /// Whether `test` holds for this expression or any part of it. Parts are visited in the order
    /// in which they are evaluated, until one passes.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        let in_parts = match self {
            Self::Number(_) | Self::Read(_) => false,
            Self::Unary(_, operand) => operand.any(test),
            Self::Chain(first, rest) => {
                first.any(test) || rest.iter().any(|(_, part)| part.any(test))
            }
            Self::Choice(parts) => parts.iter().any(|part| part.any(test)),
            Self::Assign(assignment) => assignment.value.any(test),
            Self::Call(_, arguments) => arguments.iter().any(|argument| argument.any(test)),
        };
        in_parts || test(self)
    }

    /// Visits every part, in the order of evaluation.
    pub fn visit(&self, mut visitor: impl FnMut(&Self)) {
        self.any(&mut |part| {
            visitor(part);
            false
        });
    }

    /// Whether evaluating it may change anything.
    pub fn has_effects(&self) -> bool {
        self.any(&mut |part| matches!(part, Self::Assign(_) | Self::Call(..)))
    }
}

impl Statement {
    /// Visits the expressions that are directly in this statement.
    pub fn expressions(&self, mut visitor: impl FnMut(&Expr)) {
        match &self.kind {
            StatementKind::Evaluate(expr)
            | StatementKind::Declare(_, expr)
            | StatementKind::Return(Some(expr)) => visitor(expr),
            StatementKind::If(arms, _) => arms.iter().for_each(|arm| visitor(&arm.condition)),
            StatementKind::While(arm) => visitor(&arm.condition),
            _ => {}
        }
    }

    /// Visits this statement and all those inside it.
    pub fn visit(&self, visitor: &mut impl FnMut(&Self)) {
        visitor(self);
        let mut visit_all = |body: &[Self]| body.iter().for_each(|inner| inner.visit(visitor));
        match &self.kind {
            StatementKind::If(arms, otherwise) => {
                arms.iter().for_each(|arm| visit_all(&arm.body));
                visit_all(otherwise);
            }
            StatementKind::While(arm) => visit_all(&arm.body),
            StatementKind::Context { body, .. } => visit_all(body),
            _ => {}
        }
    }
}

impl Object {
    /// What an expression may do, calls included.
    pub fn conduct_of_expr(&self, expr: &Expr) -> Conduct {
        let mut conduct = Conduct::default();
        expr.visit(|part| {
            if let Expr::Call(callee, _) = part {
                conduct |= self.conduct_of_call(*callee);
            }
        });
        conduct
    }

    /// What a call may do.
    pub fn conduct_of_call(&self, callee: Callee) -> Conduct {
        match callee {
            Callee::Function(function) => self.routines[function as usize].conduct,
            Callee::Service(service, starts) => {
                Conduct { starts, stops: service == crate::interface::STOP, ..Conduct::default() }
            }
        }
    }

    /// What statements may do, calls included.
    pub fn conduct_of(&self, body: &[Statement]) -> Conduct {
        let mut conduct = Conduct::default();
        for statement in body {
            statement.visit(&mut |inner| {
                conduct.waits |= matches!(inner.kind, StatementKind::Wait(_));
                conduct.enters |= matches!(inner.kind, StatementKind::Context { .. });
                inner.expressions(|expr| conduct |= self.conduct_of_expr(expr));
            });
        }
        conduct
    }
}
