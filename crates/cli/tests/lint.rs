//! `opsmith lint`: levels, silencing, fixes, SARIF, and every rule's examples.

mod support;

use std::collections::BTreeMap;
use std::path::Path;

use opsmith::base::Severity;
use opsmith::base::fix::apply;
use opsmith::base::lint::Setting;
use opsmith::{Form, Project, Settings, lint};
use serde_json::{Value, json};
use support::{folder_with, json_of, opsmith};

const IDLE: &str = "monster imp {\n    event init: {\n        energy == 1;\n    }\n}\n";

fn codes(report: &Value) -> Vec<String> {
    let findings = report["diagnostics"].as_array().unwrap().iter();
    findings
        .map(|it| format!("{} {}", it["severity"].as_str().unwrap(), it["code"].as_str().unwrap()))
        .collect()
}

#[test]
fn each_rule_finds_its_bad_example_and_passes_its_good_one() {
    for (language, rule) in lint::all_rules() {
        let target = match rule.setting {
            Setting::Source => None,
            Setting::Target(target) => Some(target.to_owned()),
            Setting::Described => continue,
        };
        let levels = BTreeMap::from([(rule.id.to_owned(), lint::Level::Error)]);
        let project =
            Project::new(BTreeMap::new(), Settings { target, lint: levels, ..Settings::default() });
        let path = format!("example{}", language.suffixes()[0].0);
        let job = |text: &[u8]| project.job(Path::new(&path), text.to_vec()).unwrap();
        let check = |text: &[u8]| lint::check(language, &job(text), Form::Source);

        let bad = check(rule.bad.as_bytes());
        let finding = bad.iter().find(|it| it.code == rule.id);
        let finding = finding.unwrap_or_else(|| panic!("{}: {bad:#?}", rule.id));
        let good = check(rule.good.as_bytes());
        assert!(good.iter().all(|it| it.severity != Severity::Error), "{}: {good:#?}", rule.id);

        let comment =
            lint::silence(language, finding).unwrap_or_else(|| panic!("{} has no place", rule.id));
        let count = |findings: &[opsmith::base::Diagnostic]| {
            findings.iter().filter(|it| it.code == rule.id).count()
        };
        let silenced = check(&apply(rule.bad.as_bytes(), &comment.edits));
        assert!(count(&silenced) < count(&bad), "{} cannot be silenced", rule.id);
    }
}

#[test]
fn the_page_of_rules_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/lint-rules.md");
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(&path, lint::page_of_rules()).unwrap();
    }
    let page = std::fs::read_to_string(path).unwrap();
    assert!(page == lint::page_of_rules(), "run this test with BLESS=1");
}

#[test]
fn warnings_fail_only_under_strict() {
    let folder = folder_with(&[("a.bmcl", IDLE)]);
    let (status, out, errors) = opsmith(&folder, "lint .");
    assert_eq!((status, &*out), (0, ""));
    assert!(errors.contains("warning[no-effect]") && errors.contains("a.bmcl:3:9"), "{errors}");
    assert_eq!(opsmith(&folder, "lint . --strict").0, 1);
}

#[test]
fn settings_give_levels_to_a_tree_and_to_its_files() {
    let settings = "[lint]\nno-effect = \"error\"\n[files.old.lint]\nno-effect = \"off\"\n";
    let folder = folder_with(&[("opsmith.toml", settings), ("a.bmcl", IDLE), ("Old/b.bmcl", IDLE)]);
    assert_eq!(codes(&json_of(&folder, "lint a.bmcl")), ["error no-effect"]);
    assert_eq!(opsmith(&folder, "lint a.bmcl").0, 1);
    assert_eq!(codes(&json_of(&folder, "lint Old")), [""; 0]);
}

#[test]
fn a_misspelt_rule_is_reported_at_its_place() {
    let folder = folder_with(&[("opsmith.toml", "[lint]\nno-efect = \"off\"\n"), ("a.bmcl", IDLE)]);
    let errors = opsmith(&folder, "lint a.bmcl").2;
    assert!(
        errors.contains("did you mean `no-effect`?") && errors.contains("opsmith.toml:2:1"),
        "{errors}"
    );
    let folder = folder_with(&[("a.bmcl", &format!("# opsmith: allow-file no-efect\n{IDLE}"))]);
    assert_eq!(
        codes(&json_of(&folder, "lint a.bmcl")),
        ["warning unknown-rule", "warning no-effect"]
    );
}

#[test]
fn a_comment_silences_its_own_line_or_the_next() {
    let lines_found = |source: &str| {
        let report = json_of(&folder_with(&[("a.bwl", source)]), "lint a.bwl");
        report["diagnostics"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["line"].as_u64().unwrap())
            .collect::<Vec<_>>()
    };
    let rule = "semantic/out-of-range";
    assert_eq!(lines_found(&format!("WAIT 900 // opsmith: allow {rule}\nWAIT 900")), [2]);
    assert_eq!(
        lines_found(&format!(
            "// opsmith: allow {rule}: a long rest\r\n// Why.\r\n\r\nWAIT 900\r\nWAIT 900"
        )),
        [5]
    );
    assert_eq!(lines_found(&format!("WAIT 900\n// opsmith: allow-file {rule}\nWAIT 900")), [0; 0]);
    assert_eq!(lines_found("WAIT 900 // opsmith: allow semantic/division-by-zero"), [1]);
    assert_eq!(lines_found(&format!("WAIT 900 // not opsmith: allow {rule}")), [1]);
}

#[test]
fn explain_shows_both_examples() {
    let folder = folder_with(&[]);
    let (status, out, _) = opsmith(&folder, "lint --explain bmcl.no-effect");
    assert_eq!(status, 0);
    assert!(out.contains("energy == 50;") && out.contains("energy = 50;"), "{out}");
    assert_eq!(opsmith(&folder, "lint --explain nonsense").0, 2);
}

#[test]
fn sarif_has_all_that_code_scanning_needs() {
    let folder = folder_with(&[("my mod/é.bmcl", IDLE), ("my mod/u.cob", "text")]);
    let (status, out, _) = opsmith(&folder, "lint ./ --ci");
    let log: Value = serde_json::from_str(&out).unwrap();
    assert_eq!((status, &log["version"]), (1, &json!("2.1.0")));
    let run = &log["runs"][0];
    let [binary, source] = &run["results"].as_array().unwrap()[..] else { panic!("{out}") };
    assert!(binary["ruleId"].as_str().unwrap().starts_with("cob."));
    assert_eq!(binary["locations"][0]["physicalLocation"]["region"]["startLine"], 1);
    assert_eq!(
        (&source["ruleId"], &source["level"]),
        (&json!("bmcl.no-effect"), &json!("warning"))
    );
    let place = json!({
        "artifactLocation": { "uri": "my%20mod/%C3%A9.bmcl" },
        "region": { "startLine": 3, "startColumn": 9, "endLine": 3, "endColumn": 20 },
    });
    assert_eq!(source["locations"][0]["physicalLocation"], place);
    for result in [binary, source] {
        let rules = run["tool"]["driver"]["rules"].as_array().unwrap();
        let rule = rules.iter().find(|rule| rule["id"] == result["ruleId"]).unwrap();
        assert!(
            ["shortDescription", "fullDescription", "help"]
                .iter()
                .all(|it| rule[it]["text"].is_string())
        );
        assert!(result["partialFingerprints"]["primaryLocationLineHash"].is_string());
    }
}

#[test]
fn a_clean_run_still_gives_a_log() {
    let (status, out, _) = opsmith(&folder_with(&[("a.bwl", "SHOOT")]), "lint a.bwl --ci");
    assert_eq!(
        (status, &serde_json::from_str::<Value>(&out).unwrap()["runs"][0]["results"]),
        (0, &json!([]))
    );
}

#[test]
fn fix_makes_only_the_safe_fixes_and_keeps_the_line_ends() {
    let source = "piece gun;\r\nstatic-var spare;\r\nCreate() { hide gun; hide gnu; }\r\n";
    let folder = folder_with(&[("a.bos", source)]);
    assert_eq!(json_of(&folder, "lint a.bos --fix")["fixed"], 1);
    let fixed = std::fs::read_to_string(folder.path().join("a.bos")).unwrap();
    assert_eq!(fixed, "piece gun;\r\nCreate() { hide gun; hide gnu; }\r\n");
}

#[test]
fn the_examples_have_no_warning() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let (status, _, errors) =
        opsmith(&folder_with(&[]), &format!("lint --strict {}", examples.display()));
    assert_eq!(status, 0, "{errors}");
}
