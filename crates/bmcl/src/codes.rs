//! The stable code of each diagnostic. [`crate::lint`] explains those that check meaning.

macro_rules! codes {
    ($($name:ident $code:literal,)*) => {
        $(#[doc = concat!("`", $code, "`")] pub const $name: &str = $code;)*

        /// Every code.
        pub const ALL: &[&str] = &[$($code,)*];
    };
}

codes! {
    SYNTAX "syntax",
    BAD_NUMBER "bad-number",
    LIMIT "limit",
    UNKNOWN_TYPE "unknown-type",
    UNKNOWN_EVENT "unknown-event",
    UNKNOWN_NAME "unknown-name",
    DUPLICATE_NAME "duplicate-name",
    DUPLICATE_HANDLER "duplicate-handler",
    ARGUMENT_COUNT "argument-count",
    BAD_ARGUMENT "bad-argument",
    NO_RESULT "no-result",
    BAD_RETURN "bad-return",
    NOT_CONSTANT "not-constant",
    NOT_ASSIGNABLE "not-assignable",
    OUTSIDE_LOOP "outside-loop",
    RECURSIVE_WAIT "recursive-wait",
    ENDLESS_LOOP "endless-loop",
    ENDLESS_WAIT "endless-wait",
    UNENTERED_CONTEXT "unentered-context",
    DIVISION_BY_ZERO "division-by-zero",
    NO_EFFECT "no-effect",
    RUNAWAY "runaway",
}
