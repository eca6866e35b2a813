//! Each kind of error in a source or a listing.

use opsmith_base::SourceFile;
use opsmith_bwl::limits::*;
use opsmith_bwl::{Locale, ProblemKind, asm};

use crate::analysis;

fn example(kind: ProblemKind) -> String {
    use ProblemKind::*;
    let text = match kind {
        SourceTooLarge => return "\n".repeat(MAX_SOURCE_BYTES + 1),
        NameTooLong => return format!("SET {} 1", "n".repeat(MAX_NAME_BYTES + 1)),
        TooDeep => return "IF 1 {\n".repeat(MAX_NESTING + 1),
        TooManyVariables => return (0..=MAX_VARIABLES).map(|n| format!("SET v{n} 0\n")).collect(),
        TooManyInstructions => return "SHOOT\n".repeat(MAX_INSTRUCTIONS + 1),
        UnknownCharacter => "SET año 1",
        SingleEquals => "SET limit = 40",
        HalfOperator => "IF TRUE & FALSE { SHOOT }",
        Semicolon => "SHOOT;",
        BadNumber => "WAIT 1.2.3",
        ExpectedStatement => "SHOOT\nshoot",
        ExpectedValue => "WAIT 1 +\nSHOOT",
        ExpectedName => "SET UP 3",
        ExpectedDirection => "MOVE LETF",
        ExpectedBlock => "IF health < 20 SHIELD",
        UnclosedBlock => "WHILE TRUE {\n  SHOOT",
        UnclosedParenthesis => "WAIT min(1 2)",
        StrayBrace => "SHOOT }",
        StrayElse => "IF TRUE { } SHOOT ELSE { SHIELD }",
        UnsetVariable => "SET count count + 1",
        ReadOnly => "SET health 100",
        MissingParentheses => "IF enemy_ahead { SHOOT }",
        NotCallable => "WAIT health()",
        UnknownBuiltin => "IF enemy_ahed() { SHOOT }",
        ArgumentCount => "WAIT min(1)",
        OutOfRange => "WAIT 601",
        DivisionByZero => "WAIT 1 / 0",
    };
    text.to_owned()
}

#[test]
fn each_kind_has_one_message_with_phase_place_and_hint_in_both_languages() {
    let mut shown = String::new();
    for &kind in ProblemKind::ALL {
        let source = example(kind);
        let stages = analysis(&source);
        let kinds: Vec<_> = stages.problems.iter().map(|problem| problem.kind).collect();
        assert_eq!(kinds, [kind]);
        let problem = &stages.problems[0];
        assert_eq!(stages.compiled.is_none(), problem.is_error());
        assert!(kind.info().code.starts_with(problem.phase().info().english));
        let file = SourceFile::new("test.bwl", source);
        for locale in [Locale::English, Locale::Spanish] {
            shown +=
                &format!("{}\n  {}\n", problem.diagnostic(&file, locale), problem.hint(locale));
        }
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn parsing_goes_on_after_a_slip_with_no_echo() {
    let stages = analysis("if health { SHOOT } ELSE { SHIELD }\nMOVE\nWAIT )\nSET a 1 WAIT a");
    let kinds: Vec<_> = stages.problems.iter().map(|problem| problem.kind).collect();
    use ProblemKind::*;
    assert_eq!(kinds, [ExpectedStatement, ExpectedDirection, ExpectedValue]);
    assert_eq!(stages.problems[0].suggestion.as_deref(), Some("IF"));
    assert_eq!(stages.symbols[0].name, "a");
}

#[test]
fn a_near_name_is_suggested_but_not_another_single_letter() {
    let suggestion = |source| analysis(source).problems[0].suggestion.clone();
    assert_eq!(suggestion("SET limit 1 WAIT limt").as_deref(), Some("limit"));
    assert_eq!(suggestion("WHILE true { }").as_deref(), Some("TRUE"));
    assert_eq!(suggestion("SET a 1 WAIT b"), None);
}

#[test]
fn each_slip_in_a_listing_has_its_place() {
    let listings = [
        "",
        ".version 2",
        ".origin 0",
        ".variable health",
        "a: HALT\na: HALT",
        "SHOT",
        "PUSH",
        "PUSH nan",
        "CALL nothing",
        "LOAD limit",
        "0000 JMP 0001\n0002 HALT",
        "JMP 7",
        "STORE health\nHALT",
        "UNKNOWN 200",
        "SHOOT",
    ];
    let report = |listing| {
        let outcome = asm::assemble(&SourceFile::new("test.bwa", listing));
        format!("{listing:?}\n  {}", outcome.diagnostics)
    };
    insta::assert_snapshot!(listings.map(report).concat());
}
