//! What holds for all rules, in each form of a script.

use opsmith_base::Severity;
use opsmith_base::lint::{Rule, Setting};
use opsmith_cob::generate::program;
use opsmith_cob::{Dialect, Scale, Settings, check};
use strum::VariantNames;

use super::*;

fn rules() -> impl Iterator<Item = &'static Rule> {
    lint::RULES.iter().copied().flatten()
}

/// Lints an example in the setting that its first line describes.
fn lint_described(text: &str) -> Vec<Diagnostic> {
    let scriptor = Settings { dialect: Some(Dialect::Scriptor), ..Settings::default() };
    let settings = match text.lines().next().unwrap() {
        "// With the dialect scriptor:" => scriptor,
        "// With the dialect scriptor, for recoil:" => {
            Settings { target: Some(Target::Recoil), ..scriptor }
        }
        "// With --linear 163840:" => {
            Settings { linear: Some(Scale::CAVEDOG_LINEAR), ..Settings::default() }
        }
        "; In a listing:" => {
            return lint::listing(&SourceFile::new("u.coba", text), &Options::default(), &[])
                .diagnostics;
        }
        _ => {
            let pieces = ["base", "wake"].map(String::from);
            let models = [lint::Model { name: "u.3do", pieces: &pieces }];
            return lint::source(&lexed(text), &Options::default(), &Headers(&[]), &models)
                .diagnostics;
        }
    };
    lint_with(text, &stating(settings))
}

#[test]
fn each_bad_example_breaks_its_rule_once_and_each_good_one_is_clean() {
    for rule in rules().filter(|rule| rule.id != "malformed-cob") {
        let lint = |text| match rule.setting {
            Setting::Source => lint_with(text, &Options::default()),
            Setting::Target(target) => lint_with(text, &on(target.parse().unwrap())),
            Setting::Described => lint_described(text),
        };
        let mut bad = lint(rule.bad);
        bad.retain(|finding| finding.code == rule.id);
        let severities: Vec<_> = bad.iter().map(|finding| Some(finding.severity)).collect();
        // Its example has a signal and a mask.
        let times = if rule.id == "raw-signal" { 2 } else { 1 };
        assert_eq!(severities, vec![rule.severity; times], "{}", rule.id);
        assert_eq!(ids(&lint(rule.good)), [""; 0], "{}", rule.id);
    }
}

#[test]
fn every_check_is_a_rule_and_fires_on_a_binary() {
    for id in check::Rule::VARIANTS {
        let rule = rules().find(|rule| rule.id == *id).unwrap_or_else(|| panic!("{id}"));
        let target = match rule.setting {
            Setting::Target(target) => target.parse().unwrap(),
            Setting::Source => Target::Ta,
            Setting::Described => continue,
        };
        let bad = rule.bad.replace("start-script Smoke();", "asm { START_SCRIPT 9, 0; }");
        let last = bad.trim_end().rfind('\n').map_or(0, |end| end + 1);
        let allowed = format!("{}.allow {id}\n{}", &bad[..last], &bad[last..]);
        assert_eq!(of_rule(id, &lint_with(&allowed, &on(target))), [""; 0]);
        let file = build_with(allowed, &on(target));
        assert_eq!(of_rule(id, &lint_binary(&file, target)).len(), 1, "{id}");
        assert_eq!(of_rule(id, &lint_listing(&file, target)).len(), 1, "{id}");
    }
}

#[test]
fn the_checks_of_ta_apply_only_to_ta() {
    let text = "F(a) { sleep a % 3; }";
    let findings =
        [Target::Ta, Target::Tak, Target::Recoil].map(|it| ids(&lint_with(text, &on(it))));
    assert_eq!(findings, [vec!["ta-unknown-opcode"], vec![], vec![]]);
}

#[test]
fn a_malformed_file_is_an_error_and_an_odd_one_a_warning() {
    let file = build("Create() { sleep 1; }");
    let unreadable = lint::unreadable(&Cob::read(&file[..file.len() / 2]).unwrap_err());
    assert_eq!((unreadable.code, unreadable.severity), ("malformed-cob", Severity::Error));

    let cob = Cob::read(&file).unwrap();
    let cut = Cob { code: cob.code[..4].to_vec(), ..cob.clone() };
    let findings = lint::compiled(&cut, Target::Ta, &[]);
    assert_eq!(
        findings.iter().map(Diagnostic::to_string).collect::<Vec<_>>(),
        ["error[malformed-cob]: the code ends inside a PUSH_CONST, in `Create` at word 0x3"]
    );
    let odd = lint::compiled(&Cob { version: 7, ..cob }, Target::Ta, &[]);
    assert_eq!((ids(&odd), odd[0].severity), (vec!["malformed-cob"], Severity::Warning));
}

#[test]
fn the_rules_judge_what_is_written_and_the_checks_what_is_built() {
    let text = "static-var a; F() { if (0) { a = a + 1; sleep a; } sleep 7 % 4; }";
    let findings = lint_with(text, &Options { optimize: true, ..Options::default() });
    assert_eq!(ids(&findings), ["dead-code"]);
}

#[test]
fn nothing_is_reported_twice() {
    let scriptor = imitating(Dialect::Scriptor);
    for (text, expected) in [
        ("F(a) { sleep a / 0; }", "division-by-zero"),
        ("F(a) { if (a) { return 1; } } G() { sleep 1; }", "runs-on"),
        ("F() { sleep get HEALTH > 5; }", "scriptor-port"),
        ("piece a, A; F() { hide a; }", "duplicate-name"),
        ("static-var a; F() { sleep a; } a = 1;", "outside-function"),
    ] {
        assert_eq!(ids(&lint_with(text, &scriptor)), [expected], "{text}");
    }
}

#[test]
fn a_source_and_its_binary_have_the_same_faults() {
    // The others depend on what only source shows: names, parameters and macros.
    const SHARED: [&str; 9] = [
        "unread-static",
        "unused-static",
        "var-in-loop",
        "recursive-call",
        "speed-zero",
        "unknown-port",
        "division-by-zero",
        "high-complexity",
        "signal-never-signalled",
    ];
    let mut total = 0;
    for (seed, target) in (0..45).zip([Target::Ta, Target::Tak, Target::Recoil].into_iter().cycle())
    {
        let text = program(seed, target, 6);
        let mut forms = [lint_with(&text, &on(target)), lint_binary(&build(&text), target)];
        forms.iter_mut().for_each(|findings| findings.retain(|it| SHARED.contains(&it.code)));
        assert_eq!(ids(&forms[0]), ids(&forms[1]), "{text}");
        total += forms[0].len();
    }
    assert!(total > 45, "{total}");
}

#[test]
fn any_damage_to_a_binary_or_a_source_is_linted() {
    let (mut chance, mut errors) = (fastrand::Rng::with_seed(1), 0);
    let has_error =
        |findings: Vec<Diagnostic>| findings.iter().any(|it| it.severity == Severity::Error);
    for seed in 0..150 {
        let mut text = program(seed, Target::Recoil, 3);
        let file = build(&text);
        let mut cob = Cob::read(&file).unwrap();
        for _ in 0..4 {
            let [to, from] = [(); 2].map(|()| chance.usize(..cob.code.len()));
            cob.code[to] = cob.code[from];
        }
        errors += usize::from(has_error(lint::compiled(&cob, Target::Recoil, &[])));
        let cut = chance.usize(..text.len() - 8);
        text.replace_range(cut..cut + chance.usize(..8), "");
        errors += usize::from(has_error(lint_with(&text, &Options::default())));
    }
    assert!(errors > 150, "{errors}");
}

#[test]
fn huge_functions_and_long_chains_of_calls_are_linted() {
    const SIZE: usize = 10_000;
    let calls: String = (0..SIZE)
        .map(|it| format!("F{it}() {{ call-script F{}(); }}\n", (it + 1) % SIZE))
        .collect();
    let chain = "if (s) { s = 1; } else ".repeat(SIZE);
    let text = format!(
        "static-var s; {calls} G() {{ {chain} {{}} if ({}0) {{ s = 0; }} }}",
        "0 + ".repeat(SIZE)
    );
    assert_eq!(
        ids(&lint_with(&text, &Options::default())),
        ["dead-code", "high-complexity", "long-function", "recursive-call"]
    );
}
