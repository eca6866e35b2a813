//! Describes what [`crate::check`] finds, and what makes a file malformed.

use opsmith_base::Severity;
use opsmith_base::lint::{Rule, Setting};

pub const MALFORMED_COB: Rule = Rule {
    id: "malformed-cob",
    severity: Some(Severity::Error),
    summary: "A compiled file will not load, or its code is cut short.",
    advice: "Engines follow the header's offsets without checking them. Compile the file again, or \
        get a whole copy. Tables that are odd but readable give only a warning: an unknown version, \
        entry points out of order, or an empty name.",
    bad: "// unit.cob: the first half of a compiled file\n",
    good: "// unit.cob: all of it\n",
    setting: Setting::Described,
};

pub const RULES: &[Rule] = &[
    MALFORMED_COB,
    Rule {
        id: "duplicate-function",
        severity: Some(Severity::Warning),
        summary: "Two functions have the same name.",
        advice: "TA finds the first by name and Recoil the last, while calls in the script bind to \
            the first. Join them, or rename one.",
        bad: "piece flare, wake;\nCreate() { hide flare; }\nCreate() { hide wake; }\n",
        good: "piece flare, wake;\nCreate() { hide flare; hide wake; }\n",
        setting: Setting::Source,
    },
    Rule {
        id: "invalid-call",
        severity: Some(Severity::Error),
        summary: "A `call-script` or `start-script` names no function.",
        advice: "Mend the name, or define the function. In a compiled file, engines use the index \
            without checking it.",
        bad: "Create() { start-script Smoke(); }\n",
        good: "Smoke() { sleep 500; }\nCreate() { start-script Smoke(); }\n",
        setting: Setting::Source,
    },
    Rule {
        id: "invalid-operand",
        severity: Some(Severity::Error),
        summary: "An instruction names a piece, axis, static or sound that the file does not have.",
        advice: "With a bad piece TA uses memory that is not the unit's, and Recoil logs an error. \
            Write a name in place of the number.",
        bad: "piece base;\nCreate() { emit-sfx SFXTYPE_WHITESMOKE from 5; }\n",
        good: "piece base;\nCreate() { emit-sfx SFXTYPE_WHITESMOKE from base; }\n",
        setting: Setting::Source,
    },
    Rule {
        id: "invalid-jump",
        severity: Some(Severity::Error),
        summary: "A jump goes to no instruction of its function.",
        advice: "The thread runs whatever words are there. It comes from a file that was edited \
            without moving its jumps. Jump to a label.",
        bad: "Create() { asm { JUMP 1; } }\n",
        good: "Create() { asm { JUMP done; } done: return 0; }\n",
        setting: Setting::Source,
    },
    Rule {
        id: "unknown-opcode",
        severity: Some(Severity::Error),
        summary: "Kingdoms or Recoil does not run a word of the code.",
        advice: "The engine ends the thread there. Take the statement out, or name the right engine \
            with `--target`.",
        bad: "piece base;\nCreate() { dont-shadow base; }\n",
        good: "piece base;\nCreate() { dont-shade base; }\n",
        setting: Setting::Target("recoil"),
    },
    Rule {
        id: "ta-kingdoms-opcode",
        severity: Some(Severity::Error),
        summary: "On TA, the code has a sound, a mission command or Kingdoms arithmetic.",
        advice: "TA ends the thread there. Take it out, or name the right engine with `--target`.",
        bad: "Wait(time) { sleep __tak_math_09(time, 1); }\n",
        good: "Wait(time) { sleep time * 2; }\n",
        setting: Setting::Target("ta"),
    },
    Rule {
        id: "ta-unknown-opcode",
        severity: Some(Severity::Error),
        summary: "On TA, the code has a word that neither TA nor Kingdoms runs, or that TA misreads.",
        advice: "TA ends the thread at a word that it lacks, and runs `%` as a division. Work a \
            remainder out by hand, or name the right engine with `--target`.",
        bad: "Wait(time) { sleep time % 300; }\n",
        good: "Wait(time) { sleep time - time / 300 * 300; }\n",
        setting: Setting::Target("ta"),
    },
    Rule {
        id: "ta-push-flags",
        severity: Some(Severity::Error),
        summary: "On TA, a push has a mode other than 1, 2 or 4, or a pop one other than 2 or 4.",
        advice: "The low three bits of the word choose a constant, a local or a static. With any \
            other mode the value is garbage or is lost.",
        bad: "Create() { asm { PUSH_CONST@0x10021003 500; SLEEP; } }\n",
        good: "Create() { asm { PUSH_CONST 500; SLEEP; } }\n",
        setting: Setting::Target("ta"),
    },
    Rule {
        id: "ta-stack-limit",
        severity: Some(Severity::Error),
        summary: "On TA, a function's locals and temporaries need more than 32 slots.",
        advice: "TA does not check, and overwrites what lies behind the thread's stack. Use fewer \
            locals, or split the function.",
        bad: "#define EIGHT(v) v##1, v##2, v##3, v##4, v##5, v##6, v##7, v##8\nCreate() { var EIGHT(a), EIGHT(b), EIGHT(c), EIGHT(d); sleep 500; }\n",
        good: "Create() { sleep 500; }\n",
        setting: Setting::Target("ta"),
    },
    Rule {
        id: "ta-get-arguments",
        severity: Some(Severity::Error),
        summary: "On TA, `GET` finds fewer than five temporaries.",
        advice: "It always takes a port and four arguments, so it would take locals too. Push 0 for \
            each argument that the port does not use.",
        bad: "Create() { asm { PUSH_CONST HEALTH; GET; SLEEP; } }\n",
        good: "Create() { asm { PUSH_CONST HEALTH; GET_UNIT_VALUE; SLEEP; } }\n",
        setting: Setting::Target("ta"),
    },
    Rule {
        id: "ta-stack-underflow",
        severity: Some(Severity::Error),
        summary: "On TA, an instruction lacks temporaries, or paths meet with unequal numbers of them.",
        advice: "The instruction takes a local's slot, or what lies before the stack. Push each value \
            that it needs, on every path.",
        bad: "Create() { asm { SLEEP; } }\n",
        good: "Create() { asm { PUSH_CONST 500; SLEEP; } }\n",
        setting: Setting::Target("ta"),
    },
    Rule {
        id: "ta-discard-call",
        severity: Some(Severity::Error),
        summary: "On TA, `DISCARD_CALL` has a count outside 0 to 4.",
        advice: "TA has room for four of its arguments, and does not check.",
        bad: "Create() { __discard_call(0, 1, 2, 3, 4, 5); }\n",
        good: "Create() { __discard_call(0, 1, 2, 3, 4); }\n",
        setting: Setting::Target("ta"),
    },
];
