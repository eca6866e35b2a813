//! Findings in headers and macros.

use super::*;

const HEADERS: Headers = Headers(&[
    ("names.h", "piece smoke, spare; static-var idle, level; Level() { level = 1; hide smoke; }"),
    ("mask.h", "Rock() { set-signal-mask SIG_ROCK; rocked = 1; }"),
    (
        "tailored.h",
        "Smoke() { var choice;\n#ifdef MANY\nchoice = 1; sleep count;\n#endif\n}\nFlash() { turn LEFT to x-axis 0 now; turn RIGHT to x-axis 0 now; }",
    ),
    ("macros.h", "#define STEP(p) if (0) { hide p; } turn p to x-axis 1 speed 0;\n"),
    ("slips.h", "Wait() {\nvar spare;\nsleep get 0; }"),
]);

/// Each finding's id and the lines of its labels.
fn places(text: &str) -> Vec<String> {
    let findings = lint::source(&lexed(text), &Options::default(), &HEADERS, &[]).diagnostics;
    let describe = |finding: &Diagnostic| {
        let labels =
            finding.labels.iter().map(|it| format!(" {}:{}", it.file.name(), it.position().line));
        finding.code.to_owned() + &labels.collect::<String>()
    };
    findings.iter().map(describe).collect()
}

#[test]
fn what_only_this_unit_leaves_unused_in_a_header_is_not_reported() {
    assert_eq!(places("#include \"names.h\"\n"), [""; 0]);
    assert_eq!(places("static-var rocked;\n#define SIG_ROCK 2\n#include \"mask.h\"\n"), [""; 0]);
    let tailored =
        "piece a; static-var count;\n#define LEFT a\n#define RIGHT a\n#include \"tailored.h\"\n";
    assert_eq!(places(tailored), [""; 0]);
}

#[test]
fn what_holds_for_every_unit_is_reported_in_the_header() {
    assert_eq!(
        places("\n#include \"slips.h\"\n"),
        ["unused-local slips.h:2 u.bos:2", "unknown-port slips.h:3 u.bos:2"]
    );
}

#[test]
fn a_shared_macro_gets_its_faults_and_an_own_one_its_style_too() {
    let used = "\npiece a; F() { STEP(a) }";
    assert_eq!(places(&format!("#include \"macros.h\"{used}")), ["speed-zero macros.h:1 u.bos:2"]);
    assert_eq!(
        places(&format!("{}{used}", HEADERS.0[3].1)),
        ["dead-code u.bos:1 u.bos:3", "speed-zero u.bos:1 u.bos:3"]
    );
}

#[test]
fn a_name_that_another_build_uses_is_not_unused() {
    let text =
        "piece a; static-var b; F() { var c;\n#ifdef DEBUG\nhide a; c = b;\n#endif\nsleep 1; }";
    assert_eq!(places(text), [""; 0]);
}
