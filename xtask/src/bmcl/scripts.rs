//! Scripts of any length.

/// Makes a script of about this many lines.
type Maker = fn(usize) -> String;

pub const SHAPES: [(&str, Maker); 8] = [
    ("the examples, repeated", examples),
    ("random programs", |lines| opsmith::bmcl::generate::program_of_lines(1, lines)),
    ("one handler", |lines| {
        monster(format!(
            "event init: {{\n{}}}",
            each(lines, |line| format!("x = x * {line} + y; y ^= x;"))
        ))
    }),
    ("one `else if` chain", |lines| {
        let arms = each(lines, |line| format!("if (x == {line}) {{ turn(y); }} else"));
        monster(format!("event playerhit: {{\n{arms}{{ fire(); }} }}"))
    }),
    ("one `else if` chain that decides the next state", |lines| {
        let arms = each(lines, |line| format!("if (x == {line}) {{ turn(y); }} else"));
        monster(format!(
            "event playerhit: {{ context a {{\n{arms}{{ fire(); }} }} }} event trigger a: {{ x++; }}"
        ))
    }),
    ("one sum", |lines| {
        monster(format!(
            "event init: {{ x = y\n{}; }}",
            each(lines, |line| format!("+ y * {line}"))
        ))
    }),
    ("one sequence of waits", |lines| {
        let steps = each(lines / 2, |line| format!("turn({line});\nwait(endturn);"));
        monster(format!("event init: {{\n{steps}}} event playerhit: {{ x++; }}"))
    }),
    ("one chain of calls", |lines| {
        let functions = each(lines / 4, |line| {
            format!("function f{line}: {{\nx += {line};\nf{}();\n}}", line + 1)
        });
        monster(format!(
            "{functions}function f{}: {{ fire(); }} event init: {{ f0(); }}",
            lines / 4
        ))
    }),
];

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn monster(members: String) -> String {
    format!("monster m {{\nvar x, y: integer;\n{members}\n}}\n")
}

fn examples(lines: usize) -> String {
    let text = [
        include_str!("../../../examples/bmcl/guard.bmcl"),
        include_str!("../../../examples/bmcl/patrol.bmcl"),
        include_str!("../../../examples/bmcl/boss.bmcl"),
        include_str!("../../../examples/bmcl/puzzle.bmcl"),
    ]
    .concat();
    let names =
        ["guard", "sentry", "boss", "brass_key", "lever", "gate", "medikit", "BRASS", "LOCKED"];
    each(lines.div_ceil(text.lines().count()), |copy| {
        names.iter().fold(text.clone(), |text, name| text.replace(name, &format!("{name}{copy}")))
    })
}
