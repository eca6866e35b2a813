//! The warnings that the compiler and the assembler give, as rules.

use opsmith_base::Severity;
use opsmith_base::lint::{Rule, Setting};

pub(super) static ALL: [&Rule; 8] = [
    &OUTSIDE_LOOP,
    &MISCOMPILED,
    &ENGINE_LIMIT,
    &CLAMPED_INTEGER,
    &CUT_STRING,
    &EARLY_END,
    &BAD_RECORD,
    &UNBALANCED_STACK,
];

pub(super) static OUTSIDE_LOOP: Rule = Rule {
    id: "outside-loop",
    severity: Some(Severity::Warning),
    summary: "A `break` or `continue` is outside any loop.",
    advice: "The engine makes no code for it, so the statements after it still run. The cases of a \
        `switch` do not fall through and need no `break`.",
    bad: "switch ($team)\n{\n   case 1:\n      echo(\"Storm\");\n      break;\n}\n",
    good: "switch ($team)\n{\n   case 1:\n      echo(\"Storm\");\n}\n",
    setting: Setting::Source,
};

static MISCOMPILED: Rule = Rule {
    id: "miscompiled",
    severity: Some(Severity::Warning),
    summary: "The engine's compiler accepts this, but makes wrong code for it.",
    advice: "It keeps only the first value of `= { a, b }`, makes nothing of a prefix `*`, \
        unbalances its stacks for `~` on text, and miscounts a join whose result is unused.",
    bad: "$lamp.colour = { 1, 0, 0 };\n",
    good: "$lamp.colour = \"1 0 0\";\n",
    setting: Setting::Source,
};

static ENGINE_LIMIT: Rule = Rule {
    id: "engine-limit",
    severity: Some(Severity::Warning),
    summary: "The code overflows one of the engine's fixed buffers.",
    advice: "A call takes 19 arguments, and a token under 4,096 bytes. The parser of Tribes 2 takes \
        about 84 cases in a `switch`, and 57 `else if`s in a row. Split the code.",
    bad: "echo(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20);\n",
    good: "echo(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19 @ 20);\n",
    setting: Setting::Source,
};

static CLAMPED_INTEGER: Rule = Rule {
    id: "clamped-integer",
    severity: Some(Severity::Warning),
    summary: "An integer is larger than 2147483647.",
    advice: "The compiler stores 2147483647 in its place. Write a float or a string.",
    bad: "$distance = 9000000000;\n",
    good: "$distance = 9e9;\n",
    setting: Setting::Source,
};

static CUT_STRING: Rule = Rule {
    id: "cut-string",
    severity: Some(Severity::Warning),
    summary: "A string holds `\\x00`.",
    advice: "The engine's strings end at that byte, so the rest is lost. Use another separator.",
    bad: "$pair = \"left\\x00right\";\n",
    good: "$pair = \"left\\tright\";\n",
    setting: Setting::Source,
};

static EARLY_END: Rule = Rule {
    id: "early-end",
    severity: Some(Severity::Warning),
    summary: "The source holds the byte 0x00 or 0xFF.",
    advice: "The game's compiler takes either for the end of the file. 0xFF is `ÿ` in Windows-1252; \
        in a string, write `\\xFF`.",
    bad: "// Saved as Windows-1252.\n$town = \"L'Haÿ\";\n",
    good: "// Saved as Windows-1252.\n$town = \"L'Ha\\xFF\";\n",
    setting: Setting::Described,
};

static BAD_RECORD: Rule = Rule {
    id: "bad-record",
    severity: Some(Severity::Warning),
    summary: "A `//@dso` comment of decompiled source is damaged.",
    advice: "It is ignored. Such comments serve only to rebuild the original file byte for byte, so \
        it can be deleted.",
    bad: "//@dso lines greet twelve\nfunction greet() { echo(\"hello\"); }\n",
    good: "//@dso lines greet 12\nfunction greet() { echo(\"hello\"); }\n",
    setting: Setting::Described,
};

static UNBALANCED_STACK: Rule = Rule {
    id: "unbalanced-stack",
    severity: Some(Severity::Warning),
    summary: "The code of a listing takes from an empty stack, or leaves values on one.",
    advice: "The engine does not check its stacks, so it reads or overwrites other memory.",
    bad: "    LOADIMMED_UINT 1\n    RETURN\n",
    good: "    LOADIMMED_UINT 1\n    UINT_TO_NONE\n    RETURN\n",
    setting: Setting::Described,
};
