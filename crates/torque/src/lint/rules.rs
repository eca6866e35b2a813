//! The rules, with their explanations.

use opsmith_base::Severity;
use opsmith_base::lint::{Rule, Setting};

use super::compiler_rules;

/// Every rule: those of this module, then the compiler's warnings.
pub fn all() -> Vec<&'static Rule> {
    let own = [
        &UNSET_LOCAL,
        &UNUSED_LOCAL,
        &TEXT_AS_NUMBER,
        &EMPTY_AS_NUMBER,
        &COMPARISON_BEFORE_JOIN,
        &CHAINED_CHOICE,
        &BREAK_IN_SWITCH,
        &UNREACHABLE_CODE,
        &DUPLICATE_FUNCTION,
        &FUNCTION_IN_TWO_FILES,
        &NO_PARENT,
        &ARGUMENT_COUNT,
        &MISSING_FILE,
        &STALE_DSO,
    ];
    own.into_iter().chain(compiler_rules::ALL).collect()
}

pub(super) static UNSET_LOCAL: Rule = Rule {
    id: "unset-local",
    severity: Some(Severity::Warning),
    summary: "A local is read where nothing can have set it.",
    advice: "It is empty there, and the engine says nothing. Usually the name is misspelt, or a \
        parameter is missing. Counting or joining from empty, as in `%count++`, is allowed.",
    bad: "function heal(%player, %amount)\n{\n   %player.applyRepair(%amonut);\n}\n",
    good: "function heal(%player, %amount)\n{\n   %player.applyRepair(%amount);\n}\n",
    setting: Setting::Source,
};

pub(super) static UNUSED_LOCAL: Rule = Rule {
    id: "unused-local",
    severity: Some(Severity::Warning),
    summary: "A local is set but never read.",
    advice: "Either the assignment is left over, or the code that should read it reads something \
        else. Parameters are exempt, since callers and the engine fix their order.",
    bad: "function area(%width, %height)\n{\n   %area = %width * %height;\n   return %width;\n}\n",
    good: "function area(%width, %height)\n{\n   %area = %width * %height;\n   return %area;\n}\n",
    setting: Setting::Source,
};

pub(super) static TEXT_AS_NUMBER: Rule = Rule {
    id: "text-as-number",
    severity: Some(Severity::Warning),
    summary: "`==`, `!=` or `switch` is used on text.",
    advice: "These compare numbers. A text counts as the number that it starts with, or else as 0, \
        so all names are equal to each other and to `\"\"`. Use `$=`, `!$=` or `switch$`.",
    bad: "if ($weather == \"rain\")\n   echo(\"wet\");\n",
    good: "if ($weather $= \"rain\")\n   echo(\"wet\");\n",
    setting: Setting::Source,
};

pub(super) static EMPTY_AS_NUMBER: Rule = Rule {
    id: "empty-as-number",
    severity: Some(Severity::Info),
    summary: "`==` or `!=` compares with `\"\"`.",
    advice: "That is a comparison with 0, which every name passes too. It works for an object's id, \
        but not for text. Write `$=` or `!$=` to test for empty text, or else write `0`.",
    bad: "if ($name == \"\")\n   $name = \"Nobody\";\n",
    good: "if ($name $= \"\")\n   $name = \"Nobody\";\n",
    setting: Setting::Source,
};

pub(super) static COMPARISON_BEFORE_JOIN: Rule = Rule {
    id: "comparison-before-join",
    severity: Some(Severity::Warning),
    summary: "`$=` or `!$=` is followed by `@`, `SPC`, `TAB` or `NL` without parentheses.",
    advice: "They all bind equally and group to the left, so `a $= b @ c` compares `a` with `b` \
        alone, and joins `c` to the 0 or 1. Put the joined text in parentheses.",
    bad: "if ($name $= \"team\" @ $number)\n   echo(\"ours\");\n",
    good: "if ($name $= (\"team\" @ $number))\n   echo(\"ours\");\n",
    setting: Setting::Source,
};

pub(super) static CHAINED_CHOICE: Rule = Rule {
    id: "chained-ternary",
    severity: Some(Severity::Warning),
    summary: "One `?:` follows another without parentheses.",
    advice: "`a ? b : c ? d : e` means `(a ? b : c) ? d : e`, unlike in C, so its result is never \
        `b`. Put each later `?:` in parentheses.",
    bad: "echo($count == 0 ? \"none\" : $count == 1 ? \"one\" : \"many\");\n",
    good: "echo($count == 0 ? \"none\" : ($count == 1 ? \"one\" : \"many\"));\n",
    setting: Setting::Source,
};

pub(super) static BREAK_IN_SWITCH: Rule = Rule {
    id: "break-in-switch",
    severity: Some(Severity::Warning),
    summary: "A `break` in a `switch` ends the loop around the `switch`.",
    advice: "A `switch` is a chain of `if`s: its cases do not fall through, and `break` belongs to \
        the loop. Remove the `break`. With no loop around it, the rule is `outside-loop`.",
    bad: "for ($slot = 0; $slot < 3; $slot++)\n   switch ($slot)\n   {\n      case 0:\n         \
        echo(\"first\");\n         break;\n      default:\n         echo(\"later\");\n   }\n",
    good: "for ($slot = 0; $slot < 3; $slot++)\n   switch ($slot)\n   {\n      case 0:\n         \
        echo(\"first\");\n      default:\n         echo(\"later\");\n   }\n",
    setting: Setting::Source,
};

pub(super) static UNREACHABLE_CODE: Rule = Rule {
    id: "unreachable-code",
    severity: Some(Severity::Warning),
    summary: "Code follows a statement that control never gets past.",
    advice: "That is a `return`, `break` or `continue`, an `if` or `switch` whose every branch ends \
        in one, or an endless loop. Move the code or remove it.",
    bad: "function score(%client)\n{\n   return %client.score;\n   echo(\"scored\");\n}\n",
    good: "function score(%client)\n{\n   echo(\"scored\");\n   return %client.score;\n}\n",
    setting: Setting::Source,
};

pub(super) static DUPLICATE_FUNCTION: Rule = Rule {
    id: "duplicate-function",
    severity: Some(Severity::Warning),
    summary: "A function is defined twice: in one file, or in two that the mod loads together.",
    advice: "The later definition silently replaces the earlier. Remove or rename one; to extend a \
        function, put the new one in a package. Replacing a function that lies beneath the mod is \
        allowed.",
    bad: "function greet() { echo(\"hello\"); }\nfunction greet() { echo(\"goodbye\"); }\n",
    good: "function greet() { echo(\"hello\"); }\nfunction leave() { echo(\"goodbye\"); }\n",
    setting: Setting::Source,
};

pub(super) static FUNCTION_IN_TWO_FILES: Rule = Rule {
    id: "function-in-two-files",
    severity: Some(Severity::Info),
    summary: "Two files of the mod define one function, and no `exec` shows that both are loaded.",
    advice: "If both are, the later replaces the earlier. If they are alternatives, or one is an \
        old copy, nothing is wrong. There is one finding for each pair of files.",
    bad: "// scripts/a.cs\nfunction greet() { echo(\"hello\"); }\n\
        // scripts/b.cs\nfunction greet() { echo(\"goodbye\"); }\n",
    good: "// scripts/a.cs\nfunction greet() { echo(\"hello\"); }\n\
        // scripts/b.cs\nfunction leave() { echo(\"goodbye\"); }\n",
    setting: Setting::Described,
};

pub(super) static NO_PARENT: Rule = Rule {
    id: "no-parent",
    severity: Some(Severity::Warning),
    summary: "A `Parent::` call has nothing beneath it.",
    advice: "`Parent::` reaches the packages beneath the running function and the classes above it. \
        It never reaches a definition that this one replaced. The call only prints \"Unknown \
        command\". Calls in packages and methods are checked where the game's own scripts are at hand.",
    bad: "function endMission()\n{\n   Parent::endMission();\n}\n",
    good: "function endMission() {}\n\npackage Stats\n{\n   function endMission()\n   {\n      \
        Parent::endMission();\n   }\n};\n",
    setting: Setting::Source,
};

pub(super) static ARGUMENT_COUNT: Rule = Rule {
    id: "argument-count",
    severity: Some(Severity::Warning),
    summary: "A built-in is called with too few or too many arguments.",
    advice: "The engine prints the usage and skips the call. Methods are checked where the game's \
        own scripts are at hand, since a script may define a method of the same name.",
    bad: "echo(getSubStr(\"opsmith\", 2));\n",
    good: "echo(getSubStr(\"opsmith\", 2, 5));\n",
    setting: Setting::Source,
};

pub(super) static MISSING_FILE: Rule = Rule {
    id: "missing-file",
    severity: Some(Severity::Warning),
    summary: "`exec` names a script that exists neither as source nor as `.dso`.",
    advice: "The game prints an error and goes on without it. A file that some script writes or \
        looks for is exempt, as is one in a `prefs` or `config` folder. A path that could be the game's is checked only where the game's own \
        scripts are at hand: name their folder under `beneath` in opsmith.toml.",
    bad: "// scripts/load.cs\nexec(\"scripts/wepons.cs\");\n// scripts/weapons.cs\n$ammo = 20;\n",
    good: "// scripts/load.cs\nexec(\"scripts/weapons.cs\");\n// scripts/weapons.cs\n$ammo = 20;\n",
    setting: Setting::Described,
};

/// The one rule that reads the compiled file.
pub static STALE_DSO: Rule = Rule {
    id: "stale-dso",
    severity: Some(Severity::Warning),
    summary: "The `.dso` beside a source holds other code than the source.",
    advice: "The game runs the `.dso` unless the source is newer, and copying or unpacking a mod \
        changes the files' times. Compile the source again, or delete the `.dso`. Comments and \
        layout do not count.",
    bad: "// ammo.cs\n$ammo = 30;\n// ammo.cs.dso, decompiled\n$ammo = 20;\n",
    good: "// ammo.cs\n$ammo = 30;\n// ammo.cs.dso, decompiled\n$ammo = 30;\n",
    setting: Setting::Described,
};
