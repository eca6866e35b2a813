//! `opsmith test`.

mod support;

use std::fs;
use std::process::Command;

use support::{folder_with, json_of, opsmith};

const UNIT: &str = "piece gun; static-var shots;
Create() { shots = 0; }
Shoot(count) { shots = shots + count; move gun to z-axis 900 speed 3000; }
Share(among) { shots = shots / among; }
Stuck() { spin gun around y-axis speed 3000; wait-for-turn gun around y-axis; }";

const SCRIPTS: [(&str, &str); 6] = [
    ("u.bos", UNIT),
    ("m.bmcl", "monster m { var hits: integer; event playerhit: { hits = hits + 1; fire(); } }"),
    ("p.bwl", "SET count 0\nWHILE TRUE { SET count count + 1\nWAIT 1 }"),
    ("zero.bwl", "SET zero 0\nSET result 1 / zero"),
    ("s.cs", "function ring(%times) { $rings += %times; echo(\"ring \" @ %times); }"),
    ("broken.cs", "function ring( {"),
];

/// The exit status and standard error for a scenario.
fn run_file(scenario: &str) -> (i32, String) {
    let folder = folder_with(&[&SCRIPTS[..], &[("a.test.toml", scenario)]].concat());
    let (status, _, errors) = opsmith(&folder, "test");
    (status, errors)
}

fn one_test(script: &str, options: &str, steps: &str) -> String {
    format!(
        "script = '{script}'\n[[test]]\nname = 'it'\noptions = {{ {options} }}\nsteps = [{steps}]"
    )
}

#[track_caller]
fn passes(script: &str, options: &str, steps: &str) {
    let (status, errors) = run_file(&one_test(script, options, steps));
    assert!(status == 0 && errors.contains("tests passed: 1"), "{errors}");
}

#[track_caller]
fn fails(script: &str, options: &str, steps: &str, cause: &str) {
    let (status, errors) = run_file(&one_test(script, options, steps));
    assert!(status == 1 && errors.contains(cause), "{steps}: {errors}");
}

#[test]
fn the_examples_pass() {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");
    let output = Command::new(env!("CARGO_BIN_EXE_opsmith")).args(["test", examples]).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn a_failure_shows_its_line_and_both_values() {
    let steps = "\n{ call = 'Shoot(2)', ticks = 3 },\n{ expect = { shots = 3 } },\n";
    let expected = "\
error[expectation]: `shots`: expected 3, found 2
 --> ./a.test.toml:7:14
  |
7 | { expect = { shots = 3 } },
  |              ^^^^^ in \"it\", at tick 3

0 of 1 file passed; tests failed: 1
";
    assert_eq!(run_file(&one_test("u.bos", "", steps)), (1, expected.into()));
}

#[test]
fn each_comparison_can_pass_and_fail() {
    let expect = |value| format!("{{ call = 'ring(2)', expect = {{ '$rings' = {value} }} }}");
    for value in ["2", "2.0", "'2'", "{ min = 2, max = 2 }", "{ not = 3 }"] {
        passes("s.cs", "", &expect(value));
    }
    for value in ["3", "'2.0'", "true", "{ min = 2.5 }", "{ max = 1 }", "{ not = 2 }"] {
        fails("s.cs", "", &expect(value), "found \"2\"");
    }
    fails("s.cs", "", "{ expect = { '$unset' = 0 } }", "expected 0, found \"\"");
}

#[test]
fn the_keys_of_a_step_act_in_the_order_written() {
    passes(
        "u.bos",
        "",
        "{ expect.shots = 0, call = 'Shoot(1)', ticks = 1, set.shots = 7 }, { expect.shots = 7 }",
    );
    passes("u.bos", "", "{ set.shots = 7, call = 'Shoot(1)', ticks = 1, expect.shots = 8 }");
}

#[test]
fn output_is_matched_by_whole_lines_in_order_and_once() {
    let after_rings = |checks| format!("{{ call = 'ring(10); ring(2)' }}, {checks}");
    passes("s.cs", "", &after_rings("{ output = ['ring 1*', 'ring 2'] }, { no_output = ['*'] }"));
    for (checks, cause) in [
        ("{ output = ['ring 1'] }", "ring 10"),
        ("{ output = ['ring 2', 'ring 10'] }", "after the one before it"),
        ("{ output = ['ring 2'] }, { output = ['ring 2'] }", "found none"),
        ("{ no_output = ['* 2'] }", "found \"ring 2\""),
    ] {
        fails("s.cs", "", &after_rings(checks), cause);
    }
}

#[test]
fn each_language_takes_events_and_shows_state() {
    passes("U.BOS", "", "{ call = 'Shoot(1)', ticks = 20, expect.gun.position.z = 900 }");
    passes("u.bos", "", "{ set.HEALTH = 40, expect.HEALTH = 40 }");
    for options in ["monsters = 2", "monsters = 2, machine = true"] {
        let hit = "{ call = 'm#2.playerhit', output = ['m#2: fire()'], expect = { 'm#1.hits' = 0, 'm#2.hits' = 1 } }";
        passes("m.bmcl", options, hit);
    }
    passes("m.bmcl", "", "{ set.m.energy = 5, expect.m.energy = 5 }");
    passes("p.bwl", "level = 2", "{ ticks = 5, expect = { count = 5, match.tick = 5 } }");
    passes("s.cs", "", r#"{ set.'$text' = "a\"\\\n", expect.'strlen($text)' = 4 }"#);
    passes("s.cs", "", "{ call = 'schedule(64, 0, ring, 1)', ticks = 2, output = ['ring 1'] }");
}

#[test]
fn an_error_of_the_script_fails_the_test() {
    fails("u.bos", "target = 'ta'", "{ call = 'Share(0)', ticks = 1 }", "u.bos:4");
    fails(
        "u.bos",
        "target = 'ta'",
        "{ call = 'Stuck()', ticks = 9, expect.Stuck.threads = 1 }",
        "at the end of this test",
    );
    fails("zero.bwl", "", "{ ticks = 1 }", "zero.bwl:2");
    fails("broken.cs", "", "", "broken.cs:1");
}

#[test]
fn a_slip_in_a_scenario_is_never_a_pass() {
    for (script, options, steps, cause) in [
        ("u.bos", "", "{ expect.shot = 0 }", "did you mean `shots`?"),
        ("u.bos", "", "{ expect.shot.not = 1 }", "the state has no `shot`"),
        ("u.bos", "", "{ call = 'Shot(1)' }", "did you mean `Shoot`?"),
        ("u.bos", "", "{ call = 'Shoot(1)@5' }", "not of the form"),
        ("u.bos", "", "{ set.shots = 1.5 }", "not a 32-bit integer"),
        ("u.bos", "", "{ expects.shots = 0 }", "unknown field `expects`"),
        ("u.bos", "", "{ expect = {} }", "a table of names and values"),
        ("u.bos", "", "{ output = [] }", "checks nothing"),
        ("u.bos", "", "\n{ ticks = 1 },\n{ output = [] }", "a.test.toml:7:1"),
        ("u.bos", "", "{ ticks = 2000000 }", "at most 1000000 ticks"),
        ("u.bos", "level = 1", "", "no option `level`"),
        ("m.bmcl", "", "{ call = 'playrhit' }", "did you mean `playerhit`?"),
        ("p.bwl", "level = 9", "", "the levels are 1 to"),
        ("p.bwl", "", "{ call = 'f()' }", "no functions"),
        ("s.cs", "", "{ expect.'rign(1)' = '' }", "no function `rign`"),
        ("s.cs", "", "{ call = 'Nobody.ring()' }", "Nobody"),
        ("s.txt", "", "", "cannot tell the language"),
    ] {
        fails(script, options, steps, cause);
    }
}

#[test]
fn the_file_as_a_whole_is_checked() {
    let test = "[[test]]\nname = 'it'\nsteps = []\n";
    for (scenario, cause) in [
        ("format = 2\nnovelty = 1".to_owned(), "reads format 1, not 2"),
        ("script = 's.cs'".to_owned(), "no `[[test]]`"),
        (format!("script = 's.cs'\n{test}{test}"), "an earlier test has this name"),
    ] {
        let (status, errors) = run_file(&scenario);
        assert!(status == 1 && errors.contains(cause), "{errors}");
    }
    assert!(opsmith(&folder_with(&SCRIPTS), "test u.bos").2.contains("not a scenario"));
    let (status, errors) = run_file(&one_test("gone.cs", "", ""));
    assert!(status == 2 && errors.contains("a.test.toml:1"), "{errors}");
}

/// Files like this one must run in every later release.
const FORMAT_1: &str = "format = 1
script = 's.cs'
options = { seed = 5 }
setup = [{ call = 'ring(1)' }]

[[test]]
name = 'rings <once>'
steps = [{ set = { '$other' = 'x' }, ticks = 1, expect = { '$rings' = { min = 1, max = 1 } } }]

[[test]]
name = 'starts afresh'
[[test.steps]]
call = 'echo(\"\\c2 & red\")'
expect = { '$other' = '' }
output = ['ring 1', 'blue']
no_output = ['ring 2']
";

#[test]
fn results_are_listed_and_written_as_junit() {
    let folder = folder_with(&[SCRIPTS[4], ("a.test.toml", FORMAT_1), ("B.TEST.TOML", "[")]);
    let (status, listed, _) = opsmith(&folder, "test a.test.toml B.TEST.TOML --junit out.xml");
    assert_eq!(status, 1);
    assert!(
        listed.ends_with("ok     a.test.toml: rings <once>\nFAILED a.test.toml: starts afresh\n")
    );
    let xml = fs::read_to_string(folder.path().join("out.xml")).unwrap();
    for part in [
        "<testsuites tests=\"3\" failures=\"2\"",
        "name=\"rings &lt;once&gt;\" classname=\"a.test.toml\" file=\"a.test.toml\" line=\"7\"",
        "<failure type=\"expectation\" message=\"expected the line &quot;blue&quot;",
        "&amp; red",
    ] {
        assert!(xml.contains(part), "{part} is not in {xml}");
    }
    assert!(!xml.contains(|it: char| it.is_control() && it != '\n'));
    assert_eq!(opsmith(&folder, "test --junit a.test.toml").0, 2);
}

#[test]
fn a_filter_picks_tests_and_must_find_one() {
    let saved = format!("\u{FEFF}{}", FORMAT_1.replace('\n', "\r\n"));
    let folder = folder_with(&[SCRIPTS[4], ("a.test.toml", &saved)]);
    let tests = &json_of(&folder, "test --filter rings")["tests"];
    assert_eq!(*tests, serde_json::json!([{ "name": "rings <once>", "line": 7, "ok": true }]));
    assert_eq!(opsmith(&folder, "test --filter nothing").0, 2);
    assert_eq!(opsmith(&folder_with(&[]), "test").0, 2);
}
