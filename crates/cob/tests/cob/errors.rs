//! What a person reads when something is wrong.

use opsmith_cob::{Options, Target};

use crate::support::*;

fn shown(source: &str, options: &Options) -> String {
    let headers = Headers(&[("aim.h", "#define AIM(p) turn p to y-axis headng now\n")]);
    let diagnostics = opsmith_cob::compile(&lexed(source), options, &headers).outcome.diagnostics;
    diagnostics.iter().map(|found| found.render("u.bos", false) + "\n").collect()
}

#[test]
fn an_error_follows_its_macro_and_include() {
    let source = "#include \"aim.h\"\npiece turret;\nAimPrimary(heading)\n{\n\tAIM(turret);\n\tcall-script AimPrimry();\n\thide turet;\n}";
    insta::assert_snapshot!(shown(source, &Options::default()));
}

#[test]
fn syntax_errors_come_several_to_a_run() {
    let source = "piece a\nF()\n{\n\tmove a to x-axis now;\n\tslep 5;\n\tG(1);\n\tif (1 { hide a; }\n\tsleep 1\n}\n.verson 4\nG() {";
    insta::assert_snapshot!(shown(source, &Options::default()));
}

#[test]
fn a_repeated_function_says_which_one_the_engine_finds() {
    let both = [Target::Ta, Target::Recoil].map(|target| shown("F() {}\nF() {}", &on(target)));
    insta::assert_snapshot!(both.concat());
}

#[test]
fn each_fault_has_its_code() {
    let slots =
        |count| (0..count).map(|slot| format!("var v{slot};")).collect::<String>() + "sleep 1;";
    for (statements, expected) in [
        (&*slots(31), &[][..]),
        (&*slots(32), &["ta-stack-limit"]),
        ("play-sound(\"x\", 1);", &["ta-kingdoms-opcode"]),
        ("Mission-Command(\"x\");", &["ta-kingdoms-opcode"]),
        ("sleep __tak_math_09(1, 2);", &["ta-kingdoms-opcode"]),
        ("scale a to 1 now;", &["ta-unknown-opcode"]),
        ("s = nothing;", &["unknown-name"]),
        ("hide 9;", &["invalid-operand"]),
        ("hide s;", &["not-constant"]),
        ("hide a + s;", &["not-constant"]),
        ("a = 1;", &["not-variable"]),
        ("break;", &["syntax"]),
        ("goto nowhere;", &["unknown-name"]),
        ("sleep [32000];", &["overflow"]),
        ("sleep 4294967296;", &["number"]),
        ("sleep 1.5;", &["fraction"]),
        ("sleep s / 0;", &["division-by-zero"]),
        ("hide flare3;", &["implicit-piece"]),
        ("hide flare3; hide flare4;", &[]),
        ("hide flare3; hide flaer2;", &["implicit-piece"]),
        ("hide wholly_new;", &[]),
        ("/* open", &["syntax"]),
        ("\n#if 1\n", &["preprocessor"]),
        ("\n#error stop\n", &["preprocessor"]),
        ("\n#include \"none.h\"\nGONE;", &["missing-include"]),
    ] {
        assert_eq!(
            codes(&format!("{NAMES}F() {{ {statements} }}"), &Options::default()),
            expected,
            "{statements}"
        );
    }
    assert_eq!(codes("", &Options::default()), ["empty"]);
    assert_eq!(codes("static-var s; s = 1;", &Options::default()), ["outside-function"]);
    assert_eq!(codes("F() { dont-shadow a; }", &on(Target::Recoil)), ["unknown-opcode"]);
}
