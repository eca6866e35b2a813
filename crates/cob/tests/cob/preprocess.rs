use opsmith_cob::Options;

use crate::support::*;

#[test]
fn macros_and_conditionals_work_as_in_c() {
    for (source, expected) in [
        ("#define N\\\n5\nsleep N;", "5 SLEEP"),
        ("#DEFINE FAST 50\nsleep <FAST>; sleep [-FAST];", "9102 SLEEP -8192000 SLEEP"),
        (
            "#define ADD(x, y) x + y\nsleep ADD(rand(1, 2), ADD(3, 4));",
            "1 2 RAND 3 ADD 4 ADD SLEEP",
        ),
        ("#define LEG(n) flare ## n\nhide LEG(2);", "HIDE:3"),
        ("#define s s + 1\n#define ID(x) x\nsleep ID(s);", "PUSH_STATIC:0 1 ADD SLEEP"),
        ("#define ID(x) x\n#define ALIAS ID\nsleep ALIAS(3);", "3 SLEEP"),
        ("#define b(x) 1\nsleep b;", "PUSH_STATIC:1 SLEEP"),
        ("#define S 7\nsleep s;\n#undef S\nsleep S;", "PUSH_STATIC:0 SLEEP PUSH_STATIC:0 SLEEP"),
        (
            "#define A 2\n#if A == 1\nsleep 1;\n#elif defined(A) && !defined B\nsleep 2;\n#else\nsleep 3;\n#endif",
            "2 SLEEP",
        ),
        ("#ifdef X\n#if 1/0\n#nonsense ' \"\n#endif\n#else\nsleep 1;\n#endif", "1 SLEEP"),
        ("#if 0 && 1/0 || UNSET\nsleep 1;\n#endif", ""),
        ("#define A 1 /* over\nlines */ + 2\nsleep A;", "1 2 ADD SLEEP"),
    ] {
        assert_eq!(code(&format!("\n{source}\n")), expected, "{source}");
    }
}

#[test]
fn defines_come_first() {
    let options = Options { defines: vec![("DELAY".into(), "3 + 4".into())], ..Options::default() };
    assert_eq!(code_with("sleep DELAY;", &options), "3 4 ADD SLEEP");
}

#[test]
fn a_header_may_be_included_twice_unless_it_says_once() {
    let headers = Headers(&[("twice.h", "sleep 1;"), ("once.h", "#pragma once\nsleep 2;")]);
    let source = "F() {\n#include \"twice.h\"\n#include <twice.h>\n#include \"once.h\"\n#include \"once.h\"\n}";
    let file =
        opsmith_cob::compile(&lexed(source), &Options::default(), &headers).outcome.value.unwrap();
    assert_eq!(summary(&file), "1 SLEEP 1 SLEEP 2 SLEEP 0 RETURN");
}

#[test]
fn a_comment_that_a_directive_leaves_open_is_an_error() {
    assert_eq!(codes("#define A 1 /* one\nCreate() { }", &Options::default()), ["preprocessor"]);
}
