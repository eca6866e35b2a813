//! The checks of meaning, as lint rules.

use opsmith_base::Severity;
use opsmith_base::lint::{Rule, Setting};

use crate::codes;

/// The examples are members of one monster, unless they start with `file`.
macro_rules! rules {
    ($($code:ident $severity:ident $summary:literal $advice:literal $scope:ident $bad:literal $good:literal,)*) => {
        /// The rules. The checker reports all of them.
        pub static RULES: &[Rule] = &[$(Rule {
            id: codes::$code,
            severity: Some(Severity::$severity),
            summary: $summary,
            advice: $advice,
            bad: rules!($scope $bad),
            good: rules!($scope $good),
            setting: Setting::Source,
        },)*];
    };
    (file $text:literal) => { $text };
    (member $text:literal) => { concat!("monster imp {\n    ", $text, "\n}") };
}

rules! {
    UNKNOWN_TYPE Error "The interface has no such object type."
        "The type decides which events and actions an object has."
        file "creature imp { }" "monster imp { }",
    UNKNOWN_EVENT Error "The object's type has no such event."
        "The game would never raise it."
        member "event sawplayer: { fire(); }" "event seeplayer: { fire(); }",
    UNKNOWN_NAME Error "No variable, constant, function, routine or object has the name."
        "Names are case-sensitive, and must be declared."
        member "event playerhit: { wounds++; }" "var wounds;\n    event playerhit: { wounds++; }",
    DUPLICATE_NAME Error "A name is declared twice."
        "Rename or remove one of them."
        member "var wounds, wounds;" "var wounds, shots;",
    DUPLICATE_HANDLER Error "An event has two handlers in one context."
        "Only one could run, so merge them."
        member "event playerhit: { fire(); }\n    event playerhit: { sound(1); }"
        "event playerhit: { fire(); sound(1); }",
    ARGUMENT_COUNT Error "A call has too few or too many arguments."
        "Each function and routine takes a fixed number."
        member "event init: { turn(); }" "event init: { turn(90); }",
    BAD_ARGUMENT Error "An argument must name an object or an event, and does not."
        "`raise` takes names, which are settled before the game runs."
        member "event init: { raise(1, trigger); }" "event init: { raise(imp, trigger); }",
    NO_RESULT Error "A value is taken from a call that gives none."
        "An action only starts something. Ask a query for a value."
        member "event init: { energy = fire(); }" "event init: { energy = random(10); }",
    BAD_RETURN Error "A `return` disagrees with its function about having a value."
        "A function with a result is declared with `: integer`."
        member "function half: { return energy / 2; }" "function half(): integer { return energy / 2; }",
    NOT_CONSTANT Error "A constant's value is not known before the game runs."
        "It can be made only of numbers and earlier constants."
        member "const REACH = random(64);" "const REACH = 4 * 16;",
    NOT_ASSIGNABLE Error "Something other than a variable or field is assigned to."
        "Declare it with `var` if it is to change."
        member "const SHOTS = 3;\n    event init: { SHOTS = 2; }" "var shots;\n    event init: { shots = 2; }",
    OUTSIDE_LOOP Error "A `break` or `continue` is in no loop."
        "`return` leaves a handler or a function."
        member "event playerhit: { break; }" "event playerhit: { return; }",
    RECURSIVE_WAIT Error "A function that waits calls itself, directly or not."
        "An instance has room for one pending wait, so use a loop."
        member "function volley: { fire(); wait(endfire); volley(); }"
        "function volley: { while (1) { fire(); wait(endfire); } }",
    ENDLESS_LOOP Warning "A loop neither ends nor waits."
        "The game stands still while a handler runs. It is an error if the condition is constant."
        member "event init: { var shots = 3; while (shots) { fire(); } }"
        "event init: { var shots = 3; while (shots--) { fire(); wait(endfire); } }",
    ENDLESS_WAIT Warning "Nothing can raise the awaited event."
        "The code after the wait never runs. Waiting for `init` is an error."
        member "event init: { wait(endturn); fire(); }" "event init: { turn(90); wait(endturn); fire(); }",
    UNENTERED_CONTEXT Warning "A handler's context is never active when an event comes."
        "Enter the context, and keep it alive with an action or a wait."
        member "event moveobstruct fleeing: { stop(); }"
        "event playerhit: { context fleeing { forward(0); } }\n    event moveobstruct fleeing: { stop(); }",
    DIVISION_BY_ZERO Warning "The divisor is the constant 0."
        "`x / 0` is 0 and `x % 0` is `x`, which is seldom what was meant."
        member "event playerhit: { energy = energy / 0; }" "event playerhit: { energy = energy / 2; }",
    NO_EFFECT Warning "A statement computes a value and drops it."
        "Often `==` stands where `=` was meant."
        member "event init: { energy == 50; }" "event init: { energy = 50; }",
}
