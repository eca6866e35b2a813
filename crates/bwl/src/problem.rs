//! What can be wrong with a source file, said so that a beginner can mend it.

use std::sync::Arc;

use opsmith_base::fix::{Edit, Fix};
use opsmith_base::limits::MAX_DIAGNOSTICS;
use opsmith_base::{Diagnostic, Severity, SourceFile, Span};

use crate::locale::{Locale, Text};
use crate::table::table;

table! {
    /// The stage of compilation that found a problem. Its row is its name.
    pub enum Phase: Text {
        Lexical => Text::new("lexical", "léxico"),
        Syntactic => Text::new("syntactic", "sintáctico"),
        Semantic => Text::new("semantic", "semántico"),
    }
}

/// The facts about a kind of problem.
#[derive(Debug)]
pub struct ProblemInfo {
    /// The stage that finds it.
    pub phase: Phase,
    /// Whether it stops compilation.
    pub severity: Severity,
    /// Its stable name, which starts with the phase.
    pub code: &'static str,
    message: Text,
    hint: Text,
}

macro_rules! row {
    ($phase:ident $severity:ident $code:literal, $message:literal, $mensaje:literal, $hint:literal, $pista:literal) => {
        ProblemInfo {
            phase: Phase::$phase,
            severity: Severity::$severity,
            code: $code,
            message: Text::new($message, $mensaje),
            hint: Text::new($hint, $pista),
        }
    };
}

table! {
    /// A kind of error or warning.
    pub enum ProblemKind: ProblemInfo {
        SourceTooLarge => row!(Lexical Error "lexical/source-too-large",
            "the source is larger than {} bytes", "el código ocupa más de {} bytes",
            "use `REPEAT` or `WHILE` in place of repeated lines",
            "usa `REPEAT` o `WHILE` en lugar de repetir líneas"),
        UnknownCharacter => row!(Lexical Error "lexical/unknown-character",
            "`{}` is not part of BWL", "`{}` no forma parte de BWL",
            "remove it; names use a-z, A-Z, digits and `_`, and comments start with `//`",
            "quítalo; los nombres usan a-z, A-Z, dígitos y `_`, y los comentarios empiezan con `//`"),
        SingleEquals => row!(Lexical Error "lexical/single-equals",
            "a single `=` means nothing in BWL", "un solo `=` no significa nada en BWL",
            "assign without it, as in `SET limit 40`, and compare with `==`",
            "asigna sin él, como en `SET limite 40`, y compara con `==`"),
        HalfOperator => row!(Lexical Error "lexical/half-operator",
            "`{}` is only half of an operator", "`{}` es solo la mitad de un operador",
            "write `&&` for \"and\", and `||` for \"or\"", "escribe `&&` para «y», y `||` para «o»"),
        Semicolon => row!(Lexical Error "lexical/semicolon",
            "statements do not end with `;`", "las sentencias no terminan en `;`",
            "remove it; a space or a new line is enough", "quítalo; basta un espacio o una línea nueva"),
        BadNumber => row!(Lexical Error "lexical/bad-number",
            "`{}` is not a number that BWL can hold", "`{}` no es un número que BWL pueda guardar",
            "write numbers like `40` or `2.5`; a name cannot start with a digit",
            "escribe números como `40` o `2.5`; un nombre no puede empezar por un dígito"),
        NameTooLong => row!(Lexical Error "lexical/name-too-long",
            "this name is longer than {} characters", "este nombre tiene más de {} caracteres",
            "choose a shorter name", "elige un nombre más corto"),
        ExpectedStatement => row!(Syntactic Error "syntactic/expected-statement",
            "a statement cannot start with `{}`", "una sentencia no puede empezar por `{}`",
            "start with `SET`, `MOVE`, `SHOOT`, `SHIELD`, `WAIT`, `REPEAT`, `WHILE` or `IF`",
            "empieza por `SET`, `MOVE`, `SHOOT`, `SHIELD`, `WAIT`, `REPEAT`, `WHILE` o `IF`"),
        ExpectedValue => row!(Syntactic Error "syntactic/expected-value",
            "a value is missing after `{}`", "falta un valor después de `{}`",
            "write a number, a variable or a call, such as `5`, `health` or `enemy_ahead()`",
            "escribe un número, una variable o una llamada, como `5`, `health` o `enemy_ahead()`"),
        ExpectedName => row!(Syntactic Error "syntactic/expected-name",
            "`SET` needs the name of a variable", "`SET` necesita el nombre de una variable",
            "write a name that is not a keyword and then a value, as in `SET limit 40`",
            "escribe un nombre que no sea palabra clave y luego un valor, como en `SET limite 40`"),
        ExpectedDirection => row!(Syntactic Error "syntactic/expected-direction",
            "`MOVE` needs a direction", "`MOVE` necesita una dirección",
            "write `MOVE UP`, `MOVE DOWN`, `MOVE LEFT` or `MOVE RIGHT`",
            "escribe `MOVE UP`, `MOVE DOWN`, `MOVE LEFT` o `MOVE RIGHT`"),
        ExpectedBlock => row!(Syntactic Error "syntactic/expected-block",
            "a `{` is missing after `{}`", "falta una `{` después de `{}`",
            "put the statements between braces, as in `IF enemy_ahead() { SHOOT }`",
            "pon las sentencias entre llaves, como en `IF enemy_ahead() { SHOOT }`"),
        UnclosedBlock => row!(Syntactic Error "syntactic/unclosed-block",
            "this `{` is never closed", "esta `{` nunca se cierra",
            "add a `}` after the last statement of the block",
            "añade una `}` tras la última sentencia del bloque"),
        UnclosedParenthesis => row!(Syntactic Error "syntactic/unclosed-parenthesis",
            "this `(` is never closed", "este `(` nunca se cierra",
            "add a `)`; between the arguments of a call, write `,`",
            "añade un `)`; entre los argumentos de una llamada, escribe `,`"),
        StrayBrace => row!(Syntactic Error "syntactic/stray-brace",
            "this `}` closes no block", "esta `}` no cierra ningún bloque",
            "remove it, or add the `{` that it should close", "quítala o añade la `{` que debería cerrar"),
        StrayElse => row!(Syntactic Error "syntactic/stray-else",
            "this `ELSE` belongs to no `IF`", "este `ELSE` no pertenece a ningún `IF`",
            "put `ELSE` right after the `}` that closes an `IF`",
            "pon `ELSE` justo después de la `}` que cierra un `IF`"),
        TooDeep => row!(Syntactic Error "syntactic/too-deep",
            "this is nested more than {} deep", "esto está anidado a más de {} niveles",
            "use `ELSE IF` for a row of choices, and variables for parts of an expression",
            "usa `ELSE IF` para una serie de opciones y variables para partes de una expresión"),
        UnsetVariable => row!(Semantic Error "semantic/unset-variable",
            "`{}` is read before it is set", "`{}` se lee antes de tener valor",
            "give it a value first, with `SET {} 0`", "dale antes un valor, con `SET {} 0`"),
        ReadOnly => row!(Semantic Error "semantic/read-only",
            "`{}` is reserved, and only the game can change it",
            "`{}` es una variable reservada y solo el juego puede cambiarla",
            "choose another name, such as `my_{}`", "elige otro nombre, como `mi_{}`"),
        MissingParentheses => row!(Semantic Error "semantic/missing-parentheses",
            "`{}` is a built-in, not a variable", "`{}` es una función, no una variable",
            "call it with parentheses: `{}(…)`", "llámala con paréntesis: `{}(…)`"),
        NotCallable => row!(Semantic Error "semantic/not-callable",
            "`{}` is a variable, not a built-in", "`{}` es una variable, no una función",
            "write `{}` without parentheses", "escribe `{}` sin paréntesis"),
        UnknownBuiltin => row!(Semantic Error "semantic/unknown-builtin",
            "there is no built-in called `{}`", "no existe ninguna función llamada `{}`",
            "only built-ins can be called, such as `enemy_ahead()`, `enemy_dx()` and `abs(value)`",
            "solo se puede llamar a funciones predefinidas, como `enemy_ahead()`, `enemy_dx()` y `abs(value)`"),
        ArgumentCount => row!(Semantic Error "semantic/argument-count",
            "wrong number of arguments: `{}` takes {}, not {}",
            "número incorrecto de argumentos: `{}` recibe {}, no {}",
            "write the call as `{}`", "escribe la llamada como `{}`"),
        TooManyVariables => row!(Semantic Error "semantic/too-many-variables",
            "the program has more than {} variables", "el programa tiene más de {} variables",
            "use a variable again once its value is no longer needed",
            "reutiliza una variable cuando ya no necesites su valor"),
        TooManyInstructions => row!(Semantic Error "semantic/too-many-instructions",
            "the program needs more than {} instructions", "el programa necesita más de {} instrucciones",
            "use `REPEAT` or `WHILE` in place of repeated lines",
            "usa `REPEAT` o `WHILE` en lugar de repetir líneas"),
        OutOfRange => row!(Semantic Warning "semantic/out-of-range",
            "`{}` takes a number from 0 to {}", "`{}` admite un número de 0 a {}",
            "the machine uses the nearest number in that range; for more, put the `{}` inside a `REPEAT`",
            "la máquina usa el número más cercano de ese rango; para más, pon el `{}` dentro de un `REPEAT`"),
        DivisionByZero => row!(Semantic Warning "semantic/division-by-zero",
            "this divides by zero", "esto divide entre cero",
            "the machine will stop here with an error; divide by another number",
            "la máquina se detendrá aquí con un error; divide entre otro número"),
    }
}

const CHANGE_TO: Text = Text::new("change to `{}`", "cambiar a `{}`");
const DID_YOU_MEAN: Text = Text::new("did you mean `{}`?", "¿querías decir `{}`?");

/// One error or warning in a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// What is wrong.
    pub kind: ProblemKind,
    /// Where.
    pub span: Span,
    /// The text that was probably meant in place of `span`.
    pub suggestion: Option<String>,
    details: Vec<String>,
}

impl Problem {
    pub(crate) fn new(kind: ProblemKind, span: Span) -> Self {
        Self { kind, span, suggestion: None, details: Vec::new() }
    }

    /// Adds what fills the next `{}` of the message and of the hint.
    pub(crate) fn detail(mut self, detail: impl ToString) -> Self {
        self.details.push(detail.to_string());
        self
    }

    pub(crate) fn suggest(mut self, suggestion: Option<&str>) -> Self {
        self.suggestion = suggestion.map(str::to_owned);
        self
    }

    /// Adds the problem to a list, unless that already has its fill of the same severity.
    pub(crate) fn report(self, problems: &mut Vec<Problem>) {
        let alike = problems.iter().filter(|other| other.is_error() == self.is_error());
        if alike.count() < MAX_DIAGNOSTICS {
            problems.push(self);
        }
    }

    /// The stage that found it.
    pub fn phase(&self) -> Phase {
        self.kind.info().phase
    }

    /// Whether it stops compilation.
    pub fn is_error(&self) -> bool {
        self.kind.info().severity == Severity::Error
    }

    /// What is wrong.
    pub fn message(&self, locale: Locale) -> String {
        self.kind.info().message.fill(locale, &self.details)
    }

    /// How to mend it.
    pub fn hint(&self, locale: Locale) -> String {
        match &self.suggestion {
            Some(suggestion) => DID_YOU_MEAN.fill(locale, std::slice::from_ref(suggestion)),
            None => self.kind.info().hint.fill(locale, &self.details),
        }
    }

    /// The problem in the form that all of opsmith's languages share.
    pub fn diagnostic(&self, file: &Arc<SourceFile>, locale: Locale) -> Diagnostic {
        let info = self.kind.info();
        let diagnostic = Diagnostic::new(info.severity, info.code, self.message(locale))
            .at(file, self.span)
            .help(self.hint(locale));
        let Some(suggestion) = &self.suggestion else { return diagnostic };
        let title = CHANGE_TO.fill(locale, std::slice::from_ref(suggestion));
        diagnostic.fix(Fix::guess(title, [Edit::new(self.span, suggestion.as_str())]))
    }
}
