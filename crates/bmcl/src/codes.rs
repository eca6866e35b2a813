//! The stable code of each diagnostic.

macro_rules! codes {
    ($($name:ident $code:literal $meaning:literal,)*) => {
        $(#[doc = $meaning] pub const $name: &str = $code;)*

        /// Every code with its meaning.
        pub const ALL: &[(&str, &str)] = &[$(($code, $meaning),)*];
    };
}

codes! {
    SYNTAX "syntax" "The text does not follow the grammar.",
    BAD_NUMBER "bad-number" "A number is malformed or does not fit in 32 bits.",
    LIMIT "limit" "The file passes a limit of size or nesting.",
    UNKNOWN_TYPE "unknown-type" "The interface has no such object type.",
    UNKNOWN_EVENT "unknown-event" "The object's type has no such event.",
    UNKNOWN_NAME "unknown-name" "No variable, constant, function, routine or object has the name.",
    DUPLICATE_NAME "duplicate-name" "A name is declared twice.",
    DUPLICATE_HANDLER "duplicate-handler" "An event has two handlers in one context.",
    ARGUMENT_COUNT "argument-count" "A call has too few or too many arguments.",
    BAD_ARGUMENT "bad-argument" "An argument must name an object or an event, and does not.",
    NO_RESULT "no-result" "A value is taken from a call that gives none.",
    BAD_RETURN "bad-return" "A `return` disagrees with its function about having a value.",
    NOT_CONSTANT "not-constant" "A constant's value is not known before the game runs.",
    NOT_ASSIGNABLE "not-assignable" "Something other than a variable or field is assigned to.",
    OUTSIDE_LOOP "outside-loop" "A `break` or `continue` is in no loop.",
    RECURSIVE_WAIT "recursive-wait" "A function that waits calls itself, directly or not.",
    ENDLESS_LOOP "endless-loop" "A loop neither ends nor waits.",
    ENDLESS_WAIT "endless-wait" "Nothing can raise the awaited event.",
    UNENTERED_CONTEXT "unentered-context" "A handler's context is never active when an event comes.",
    DIVISION_BY_ZERO "division-by-zero" "The divisor is the constant 0.",
    NO_EFFECT "no-effect" "A statement computes a value and drops it.",
    RUNAWAY "runaway" "At run time: a handler did not give control back.",
}
