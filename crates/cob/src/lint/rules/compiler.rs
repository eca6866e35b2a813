//! Describes the warnings of the compiler and the assembler, so that they can be explained, levelled
//! and silenced. An error with one of these codes stays an error.

use opsmith_base::Severity;
use opsmith_base::lint::{Rule, Setting};

const WARNING: Option<Severity> = Some(Severity::Warning);

pub const RULES: &[Rule] = &[
    Rule {
        id: "duplicate-name",
        severity: WARNING,
        summary: "A piece, a static or a local is declared twice.",
        advice: "The name means the first. The second still takes an index, which nothing can use.",
        bad: "piece flare, flare;\nCreate() { hide flare; }\n",
        good: "piece flare;\nCreate() { hide flare; }\n",
        setting: Setting::Source,
    },
    Rule {
        id: "implicit-piece",
        severity: WARNING,
        summary: "An undeclared piece has nearly the name of a declared one.",
        advice: "As in Cavedog's compiler, its first use declares it, so a slip makes a new piece. \
            Mend the name, or declare the piece.",
        bad: "piece turret;\nCreate() { hide turet; }\n",
        good: "piece turret;\nCreate() { hide turret; }\n",
        setting: Setting::Source,
    },
    Rule {
        id: "macro-redefined",
        severity: WARNING,
        summary: "A macro is defined again, with another body.",
        advice: "Code before and after that line means different things by one name. Take one \
            definition out, or write `#undef` first.",
        bad: "#define DELAY 500\n#define DELAY 900\nCreate() { sleep DELAY; }\n",
        good: "#define DELAY 900\nCreate() { sleep DELAY; }\n",
        setting: Setting::Source,
    },
    Rule {
        id: "preprocessor",
        severity: WARNING,
        summary: "The source has a `#warning`, or with the dialect `scriptor` lacks its last `#endif`.",
        advice: "Do what the warning says, or close the conditional.",
        bad: "#warning the delay is a guess\nCreate() { sleep 500; }\n",
        good: "Create() { sleep 500; }\n",
        setting: Setting::Source,
    },
    Rule {
        id: "fraction",
        severity: WARNING,
        summary: "A number outside brackets has a fraction, which is lost.",
        advice: "BOS has only integers. Write a length in `[ ]` and an angle in `< >`, or multiply \
            first and then divide.",
        bad: "Wait(time) { sleep time * 1.5; }\n",
        good: "Wait(time) { sleep time * 3 / 2; }\n",
        setting: Setting::Source,
    },
    Rule {
        id: "number",
        severity: WARNING,
        summary: "A number has two points.",
        advice: "All from the second point on is dropped.",
        bad: "piece base;\nCreate() { move base to y-axis [1.5.0] now; }\n",
        good: "piece base;\nCreate() { move base to y-axis [1.5] now; }\n",
        setting: Setting::Source,
    },
    Rule {
        id: "empty",
        severity: WARNING,
        summary: "A source declares nothing.",
        advice: "Its unit has no script. If the file is only meant to be included, name it `.h`.",
        bad: "// The whole file:\n#define DELAY 500\n",
        good: "// The whole file:\n#define DELAY 500\nCreate() { sleep DELAY; }\n",
        setting: Setting::Described,
    },
    Rule {
        id: "settings",
        severity: WARNING,
        summary: "A flag overrides the scales that a source states.",
        advice: "Its lengths or angles then mean something else than when it was written. Leave the \
            flag out, or change the directive.",
        bad: "// With --linear 163840:\n.linear 65536\npiece base;\nCreate() { move base to y-axis [1] now; }\n",
        good: "// With --linear 163840:\npiece base;\nCreate() { move base to y-axis [1] now; }\n",
        setting: Setting::Described,
    },
    Rule {
        id: "old-mnemonic",
        severity: WARNING,
        summary: "A listing has `MOD`, which is kbot's old name for the word of `XOR`.",
        advice: "It assembles to an exclusive or. For a remainder write `REMAINDER` on Recoil, and \
            `TAK_MATH_0B` on Kingdoms.",
        bad: "; In a listing:\n.script Create\nPUSH_CONST 7\nPUSH_CONST 2\nMOD\nRETURN\n",
        good: "; In a listing:\n.script Create\nPUSH_CONST 7\nPUSH_CONST 2\nXOR\nRETURN\n",
        setting: Setting::Described,
    },
    Rule {
        id: "overflow",
        severity: WARNING,
        summary: "With a dialect, a scaled literal does not fit in 32 bits, and wraps.",
        advice: "The value can come out small or negative. It is often a raw number that was put in \
            brackets. With no dialect this is an error.",
        bad: "// With the dialect scriptor:\npiece base;\nCreate() { move base to y-axis [1] speed [65536]; }\n",
        good: "// With the dialect scriptor:\npiece base;\nCreate() { move base to y-axis [1] speed 65536; }\n",
        setting: Setting::Described,
    },
    Rule {
        id: "skipped-var",
        severity: WARNING,
        summary: "With a dialect, a local is used where a branch may have skipped a `var`.",
        advice: "A `var` makes its slot only when it runs, so the local then shares a slot with \
            temporaries. Declare variables at the function's start.",
        bad: "// With the dialect scriptor:\nWait(long) {\n    if (long) { var time; time = 900; }\n    sleep time;\n}\n",
        good: "// With the dialect scriptor:\nWait(long) {\n    var time;\n    time = 100;\n    if (long) { time = 900; }\n    sleep time;\n}\n",
        setting: Setting::Described,
    },
    Rule {
        id: "sound-drops-local",
        severity: WARNING,
        summary: "With a dialect on Recoil, `play-sound` drops the newest local.",
        advice: "Earlier compilers pop a result that Recoil does not push. Play the sound from a \
            function with no locals, or compile with no dialect.",
        bad: "// With the dialect scriptor, for recoil:\n#define TAK\nWait(time) { play-sound(\"beep\", 1); sleep time; }\n",
        good: "// With the dialect scriptor, for recoil:\n#define TAK\nBeep() { play-sound(\"beep\", 1); }\nWait(time) { start-script Beep(); sleep time; }\n",
        setting: Setting::Described,
    },
    Rule {
        id: "outside-function",
        severity: WARNING,
        summary: "With the dialect `scriptor`, an assignment stands outside any function.",
        advice: "It never runs, so the static does not get the value. Move it into `Create`. With \
            any other dialect this is an error.",
        bad: "// With the dialect scriptor:\nstatic-var delay;\ndelay = 500;\nCreate() { sleep delay; }\n",
        good: "// With the dialect scriptor:\nstatic-var delay;\nCreate() { delay = 500; sleep delay; }\n",
        setting: Setting::Described,
    },
    Rule {
        id: "scriptor-grouping",
        severity: WARNING,
        summary: "Scriptor groups operands against the usual precedence.",
        advice: "It reads `a - b * c + d` as `a - (b * c + d)`. Add parentheses.",
        bad: "// With the dialect scriptor:\nWait(time) { sleep 900 - time * 2 + 50; }\n",
        good: "// With the dialect scriptor:\nWait(time) { sleep (900 - time * 2) + 50; }\n",
        setting: Setting::Described,
    },
    Rule {
        id: "scriptor-port",
        severity: WARNING,
        summary: "Scriptor takes a whole expression after `get` for the port.",
        advice: "`get HEALTH > 50` then reads port 0. Put the `get` and its port in parentheses.",
        bad: "// With the dialect scriptor:\nCreate() { while (get HEALTH > 50) { sleep 500; } }\n",
        good: "// With the dialect scriptor:\nCreate() { while ((get HEALTH) > 50) { sleep 500; } }\n",
        setting: Setting::Described,
    },
    Rule {
        id: "scriptor-continue",
        severity: WARNING,
        summary: "Scriptor's `continue` skips the step of a `for`.",
        advice: "The loop then takes the same turn again. Guard the rest of the body with an `if`.",
        bad: "// With the dialect scriptor:\nWait(step) { for (; step < 9; ++step) { if (step == 4) { continue; } sleep 100; sleep step; } }\n",
        good: "// With the dialect scriptor:\nWait(step) { for (; step < 9; ++step) { if (step != 4) { sleep 100; sleep step; } } }\n",
        setting: Setting::Described,
    },
    Rule {
        id: "scriptor-octal",
        severity: WARNING,
        summary: "Scriptor reads a number with a leading 0 as octal.",
        advice: "`0100` is then 64. Take the 0 out.",
        bad: "// With the dialect scriptor:\nCreate() { sleep 0100; }\n",
        good: "// With the dialect scriptor:\nCreate() { sleep 100; }\n",
        setting: Setting::Described,
    },
    Rule {
        id: "scriptor-stray",
        severity: WARNING,
        summary: "Scriptor passes over a character that belongs to nothing.",
        advice: "Other compilers refuse the file. Take the character out.",
        bad: "// With the dialect scriptor:\nCreate() { sleep 500;` }\n",
        good: "// With the dialect scriptor:\nCreate() { sleep 500; }\n",
        setting: Setting::Described,
    },
];
