//! The syntax tree. It lives in an [`Arena`](super::Arena) and is cheap to copy.
//!
//! Runs of `else if` and of binary operators are lists, so the tree's depth is bounded by the
//! source's nesting, and any walk may recurse. Lines are counted as the engine counts them.
//! Enumerations have word-sized tags, since copying a node around a one-byte tag stalls the processor.

use opsmith_base::Span;

use super::{BinaryOperator, Symbol, Symbols, UnaryOperator};
use crate::isa::Type;

/// A whole file.
#[derive(Clone, Debug)]
pub struct Script<'a> {
    /// What it holds, in order.
    pub items: &'a [Item<'a>],
    /// The texts of its names and strings.
    pub symbols: Symbols<'a>,
}

/// A name, with its sigil if it is a variable's.
#[derive(Clone, Copy, Debug)]
pub struct Name {
    /// The same for all spellings of the name; its text is the first spelling seen.
    pub symbol: Symbol,
    /// This occurrence.
    pub span: Span,
}

/// Something at file scope.
#[derive(Clone, Copy, Debug)]
pub enum Item<'a> {
    /// A statement that runs when the file is loaded.
    Statement(Statement<'a>),
    /// A function.
    Function(&'a Function<'a>),
    /// A package of functions.
    Package(&'a Package<'a>),
}

impl Item<'_> {
    /// All of it.
    pub fn span(&self) -> Span {
        match self {
            Self::Statement(statement) => statement.span,
            Self::Function(function) => function.span,
            Self::Package(package) => package.span,
        }
    }
}

/// `package Name { functions };`
#[derive(Clone, Copy, Debug)]
pub struct Package<'a> {
    /// Its name.
    pub name: Name,
    /// Its functions.
    pub functions: &'a [Function<'a>],
    /// From the keyword to the `;`.
    pub span: Span,
}

/// `function Namespace::name(parameters) { body }`
#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    /// What stands before `::`.
    pub namespace: Option<Name>,
    /// Its name.
    pub name: Name,
    /// Its parameters.
    pub parameters: &'a [Name],
    /// Its statements.
    pub body: Block<'a>,
    /// From the keyword to the `}`.
    pub span: Span,
    /// The line of the `}`.
    pub end_line: u32,
}

/// Statements in braces, a single one without them, or those of a `case`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Block<'a> {
    /// The statements.
    pub statements: &'a [Statement<'a>],
    /// All of it, with any braces.
    pub span: Span,
}

/// A statement.
#[derive(Clone, Copy, Debug)]
pub struct Statement<'a> {
    /// What it is.
    pub kind: StatementKind<'a>,
    /// All of it, with its `;`.
    pub span: Span,
    /// The line that the engine records for it.
    pub line: u32,
}

/// The kinds of statement.
#[derive(Clone, Copy, Debug)]
#[repr(u64)]
pub enum StatementKind<'a> {
    /// A call, an assignment or an object, for its effect. A `datablock` is an object.
    Expr(Expr<'a>),
    /// `return;` or `return value;`
    Return(Option<&'a Expr<'a>>),
    /// `break;`, which belongs to a loop and never to a `switch`.
    Break,
    /// `continue;`
    Continue,
    /// `if`, with all its `else if`s.
    If(&'a If<'a>),
    /// `switch` or `switch$`.
    Switch(&'a Switch<'a>),
    /// `while`, `for` or `do`.
    Loop(&'a Loop<'a>),
}

/// `if (a) ... else if (b) ... else ...`
#[derive(Clone, Copy, Debug)]
pub struct If<'a> {
    /// The `if` and each `else if`.
    pub branches: &'a [Branch<'a>],
    /// The last `else`.
    pub otherwise: Option<Block<'a>>,
}

/// One test of an [`If`], with what it guards.
#[derive(Clone, Copy, Debug)]
pub struct Branch<'a> {
    /// The test.
    pub test: Expr<'a>,
    /// What runs if it holds.
    pub body: Block<'a>,
    /// The line of the keyword.
    pub line: u32,
}

/// `switch (subject) { cases default }`. The subject is evaluated again for every comparison.
#[derive(Clone, Copy, Debug)]
pub struct Switch<'a> {
    /// `==` for `switch`, and `$=` for `switch$`.
    pub comparison: BinaryOperator,
    /// What is compared.
    pub subject: Expr<'a>,
    /// The cases. None falls through.
    pub cases: &'a [Case<'a>],
    /// What follows `default:`.
    pub default: Option<Block<'a>>,
}

/// `case a or b: body`
#[derive(Clone, Copy, Debug)]
pub struct Case<'a> {
    /// The values.
    pub values: &'a [Expr<'a>],
    /// What runs if one matches.
    pub body: Block<'a>,
    /// From the keyword to the `:`.
    pub span: Span,
    /// The line of the keyword.
    pub line: u32,
}

/// How a loop is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopForm {
    /// `while (test) body`
    While,
    /// `for (init; test; step) body`
    For,
    /// `do body while (test)`, with no `;`.
    Do,
}

/// A loop.
#[derive(Clone, Copy, Debug)]
pub struct Loop<'a> {
    /// How it is written.
    pub form: LoopForm,
    /// What runs before it.
    pub init: Option<Expr<'a>>,
    /// The test; for one that is left out, the integer 1 with an empty span.
    pub test: Expr<'a>,
    /// What runs after each turn.
    pub step: Option<Expr<'a>>,
    /// The body.
    pub body: Block<'a>,
}

/// An expression.
#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    /// What it is.
    pub kind: ExprKind<'a>,
    /// All of it.
    pub span: Span,
}

/// The kinds of expression.
#[derive(Clone, Copy, Debug)]
#[repr(u64)]
pub enum ExprKind<'a> {
    /// An integer, `true` or `false`.
    Integer(i32),
    /// A number with a point or an exponent.
    Float(f64),
    /// `"text"`, with its escapes resolved.
    Text(Symbol),
    /// `'tagged text'`, with its escapes resolved.
    Tag(Symbol),
    /// A bare word, which is a name.
    Word(Symbol),
    /// A variable, a field or a slot.
    Place(&'a Place<'a>),
    /// A call.
    Call(&'a Call<'a>),
    /// `new` or `datablock`.
    Object(&'a Object<'a>),
    /// An assignment, `++` or `--`.
    Assign(&'a Assign<'a>),
    /// A prefix operator and its operand.
    Unary(UnaryOperator, &'a Expr<'a>),
    /// A run of binary operators.
    Chain(&'a Chain<'a>),
    /// `test ? then : otherwise`
    Choice(&'a Choice<'a>),
    /// `(inner)`
    Group(&'a Expr<'a>),
}

/// What a [`Place`] belongs to.
#[derive(Clone, Copy, Debug)]
pub enum Owner<'a> {
    /// Nothing: it is a variable.
    Variable,
    /// The object that this expression denotes: it is a field.
    Object(&'a Expr<'a>),
    /// The object being declared: it is a slot.
    Declared,
}

/// Something that holds a value: `%name[subscripts]` or `object.name[subscripts]`.
#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    /// What it belongs to.
    pub owner: Owner<'a>,
    /// Its name.
    pub name: Name,
    /// What stands in brackets; empty without them.
    pub subscripts: &'a [Expr<'a>],
}

/// What an [`Assign`] does.
#[derive(Clone, Copy, Debug)]
#[repr(u64)]
pub enum Change<'a> {
    /// `= value`
    Set,
    /// `= { value, others }`; the engine compiles only the first.
    SetList(&'a [Expr<'a>]),
    /// `+= value` and the like.
    Update(BinaryOperator),
    /// `++` or `--`: an update by the float 1, which has the operator's span.
    Step(BinaryOperator),
}

impl Change<'_> {
    /// The operator that combines the old value with the new.
    #[inline]
    pub fn operator(self) -> Option<BinaryOperator> {
        match self {
            Self::Set | Self::SetList(_) => None,
            Self::Update(operator) | Self::Step(operator) => Some(operator),
        }
    }
}

/// An assignment of any form.
#[derive(Clone, Copy, Debug)]
pub struct Assign<'a> {
    /// What is assigned to.
    pub place: Place<'a>,
    /// How.
    pub change: Change<'a>,
    /// The value.
    pub value: Expr<'a>,
}

/// `name(arguments)`, `Namespace::name(arguments)` or `object.name(arguments)`.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    /// What stands before `::`.
    pub namespace: Option<Name>,
    /// The function or method.
    pub name: Name,
    /// Whether it is a method, whose object is the first of the arguments.
    pub is_method: bool,
    /// The arguments.
    pub arguments: &'a [Expr<'a>],
}

/// `new Class(name : parent, arguments) { slots children }`, or a `datablock`.
#[derive(Clone, Copy, Debug)]
pub struct Object<'a> {
    /// Whether it is a `datablock`.
    pub is_datablock: bool,
    /// A bare word or a group.
    pub class: Expr<'a>,
    /// Its name, unless left out.
    pub name: Option<Expr<'a>>,
    /// The object whose fields it copies.
    pub parent: Option<Name>,
    /// Further arguments.
    pub arguments: &'a [Expr<'a>],
    /// Its slots.
    pub slots: &'a [Assign<'a>],
    /// The objects inside it.
    pub children: &'a [Object<'a>],
    /// From the keyword to the last `)` or `}`.
    pub span: Span,
}

impl<'a> Object<'a> {
    /// Its name, or the string `empty` that stands for one left out.
    pub fn name_or(&self, empty: Symbol) -> Expr<'a> {
        self.name.unwrap_or(Expr { kind: ExprKind::Text(empty), span: self.span })
    }
}

/// `first op a op b ...`, grouped to the left. No operator binds tighter than the one before it.
#[derive(Clone, Copy, Debug)]
pub struct Chain<'a> {
    /// The leftmost operand.
    pub first: Expr<'a>,
    /// The rest; never empty.
    pub links: &'a [Link<'a>],
}

impl Chain<'_> {
    /// The operator that is applied last.
    #[inline]
    pub fn last_operator(&self) -> BinaryOperator {
        self.links[self.links.len() - 1].operator
    }
}

/// An operator of a [`Chain`] and its right operand.
#[derive(Clone, Copy, Debug)]
pub struct Link<'a> {
    /// The operator.
    pub operator: BinaryOperator,
    /// Where the operator is.
    pub span: Span,
    /// The right operand.
    pub operand: Expr<'a>,
}

/// `test ? then : otherwise`, which groups to the left.
#[derive(Clone, Copy, Debug)]
pub struct Choice<'a> {
    /// The test.
    pub test: Expr<'a>,
    /// The value if it holds.
    pub then: Expr<'a>,
    /// The value if it does not.
    pub otherwise: Expr<'a>,
}

impl<'a> Expr<'a> {
    /// The expression inside any parentheses.
    pub fn ungrouped(&self) -> &Self {
        let mut expr = self;
        while let ExprKind::Group(inner) = expr.kind {
            expr = inner;
        }
        expr
    }

    /// Whether it can stand as a statement.
    pub fn is_action(&self) -> bool {
        matches!(self.kind, ExprKind::Call(_) | ExprKind::Object(_) | ExprKind::Assign(_))
    }

    /// The type that it has if nothing asks for another; [`Type::None`] for a variable or field.
    #[inline]
    pub fn preferred_type(&self) -> Type {
        let mut expr = self;
        loop {
            expr = match expr.kind {
                ExprKind::Integer(_) | ExprKind::Object(_) => return Type::Uint,
                ExprKind::Float(_) => return Type::Float,
                ExprKind::Text(_) | ExprKind::Tag(_) | ExprKind::Word(_) | ExprKind::Call(_) => {
                    return Type::Text;
                }
                ExprKind::Place(_) => return Type::None,
                ExprKind::Unary(operator, _) => return operator.result_type(),
                ExprKind::Chain(chain) => return chain.last_operator().result_type(),
                ExprKind::Assign(assign) => match assign.fixed_type() {
                    Some(fixed) => return fixed,
                    None => &assign.value,
                },
                ExprKind::Choice(choice) => &choice.then,
                ExprKind::Group(inner) => inner,
            };
        }
    }

    /// The type that it is compiled for as the test of an `if`, a loop or `?:`.
    #[inline]
    pub fn test_type(&self) -> Type {
        if self.preferred_type() == Type::Uint { Type::Uint } else { Type::Float }
    }
}

impl Assign<'_> {
    /// The type stored, unless it depends on the value, as in `variable = value`.
    #[inline]
    fn fixed_type(&self) -> Option<Type> {
        match (self.change.operator(), self.place.owner) {
            (Some(operator), _) => Some(operator.result_type()),
            (None, Owner::Variable) => None,
            (None, _) => Some(Type::Text),
        }
    }

    /// The type that the value is compiled for and stored as, where the result is `wanted`.
    #[inline]
    pub fn stored_type(&self, wanted: Type) -> Type {
        self.fixed_type().unwrap_or_else(|| match (self.value.preferred_type(), wanted) {
            (Type::None, Type::None) => Type::Text,
            (Type::None, wanted) => wanted,
            (preferred, _) => preferred,
        })
    }
}
