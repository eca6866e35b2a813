//! `lint` and `locate` on unit scripts.

use std::fs;
use std::path::Path;

use opsmith::cob::Target;
use opsmith::cob::generate::program;
use serde_json::{Value, json};

use crate::support::{folder_with, json_of, opsmith};

const UNIT: &str = "piece base;
static-var shots;
Check() { if (shots) { return 1; } }
Create()
{
    shots = 0;
    hide base;
    sleep 100 / shots;
}
";

#[test]
fn a_piece_is_checked_against_the_model_that_the_definition_names() {
    let folder = folder_with(&[
        ("scripts/scout.bos", "piece turret, wakes;\nCreate() {\n  hide TURRET;\n  hide wakes;\n}"),
        ("units/scout.fbi", "[UNITINFO] { UnitName=SCOUT; Objectname=Warden; }"),
        ("objects3d/warden.3do", "not a model"),
    ]);
    assert_eq!(opsmith(&folder, "lint scripts").0, 0);

    let model =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/mod/objects3d/warden.3do");
    fs::copy(model, folder.path().join("objects3d/warden.3do")).unwrap();
    let report = json_of(&folder, "lint scripts");
    let [finding] = &report["diagnostics"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(finding["message"], "the model `warden.3do` has no piece `wakes`");
    assert_eq!((&finding["line"], &report["ok"]), (&json!(4), &json!(false)));

    assert_eq!(opsmith(&folder, "compile scripts").0, 0);
    let (status, _, errors) = opsmith(&folder, "lint scripts/scout.cob");
    assert!(status == 1 && errors.contains("`wakes`, in `Create` at word 0x2"), "{errors}");
}

#[test]
fn a_file_that_will_not_load_is_malformed() {
    let report = json_of(&folder_with(&[("u.cob", UNIT)]), "lint u.cob");
    assert_eq!(
        (&report["diagnostics"][0]["code"], &report["ok"]),
        (&json!("malformed-cob"), &json!(false))
    );
}

#[test]
fn a_level_does_not_hide_an_error_of_the_compiler() {
    let folder = folder_with(&[
        ("opsmith.toml", "[lint]\nnumber = \"off\"\n"),
        ("warns.bos", "F() { sleep <1.5.0>; }"),
        ("fails.bos", "F() { sleep 99999999999; }"),
    ]);
    assert_eq!(
        [opsmith(&folder, "lint --strict warns.bos").0, opsmith(&folder, "lint fails.bos").0],
        [0, 1]
    );
}

#[test]
fn an_offset_from_the_log_is_found_in_the_source_of_the_build_that_ran() {
    let folder = folder_with(&[("u.bos", UNIT)]);
    let locate = |arguments: &str| opsmith(&folder, &format!("locate {arguments}"));
    let line = "u.bos:8:5: in Create: sleep 100 / shots;\n";
    assert_eq!(locate("u.bos Create:14").1, line);

    // Cavedog's compiler leaves out three words of `Check`.
    assert_eq!(opsmith(&folder, "compile u.bos --dialect cavedog").0, 0);
    assert_eq!([locate("u.bos Create:11").1, locate("u.cob Create:11").1], [line; 2]);
    assert_eq!(json_of(&folder, "locate u.cob b")["places"][0]["line"], 7);
    let (status, _, errors) = locate("u.cob Check:11");
    assert!(status == 0 && errors.contains("is in `Create`, and not in `Check`"), "{errors}");
    assert_eq!([locate("u.cob Crate:11").0, locate("u.cob Create:fff").0], [1, 1]);

    fs::write(folder.path().join("u.bos"), UNIT.replace("hide base;", "")).unwrap();
    let (_, out, errors) = locate("u.bos Create:11");
    assert!(out.starts_with("<decompiled>:") && out.ends_with("sleep 100 / global_0;\n"), "{out}");
    assert!(errors.contains("u.bos does not give the code"), "{errors}");
}

/// A generated program, with something to remove before each list and after each motion.
fn untidy(seed: u64, target: Target) -> String {
    let text = program(seed, target, 5).replace("static-var ", "static-var spare, ");
    let untidy_line = |line: &str| match line.split(' ').next() {
        Some("move" | "turn") => format!("{line}\n{line}\n"),
        Some("var") => format!("var spare{}_, {}\n", line.len() + seed as usize, &line[4..]),
        _ => format!("{line}\n"),
    };
    text.lines().map(untidy_line).collect()
}

#[test]
fn safe_fixes_leave_a_units_life_as_it_was() {
    let sources: Vec<_> =
        (0..40).map(|seed| (format!("u{seed}.bos"), untidy(seed, Target::Recoil))).collect();
    let files: Vec<_> = sources.iter().map(|(name, text)| (&**name, &**text)).collect();
    let folder = folder_with(&files);
    let lives = || -> Vec<Value> {
        let reports = opsmith(&folder, "run . --json --ticks 400 --tick-budget 5000").1;
        let outcome = |line| {
            let mut report: Value = serde_json::from_str(line).unwrap();
            report["statics"].as_object_mut().unwrap().retain(|name, _| name != "spare");
            // Where the budget runs out depends on the number of instructions.
            let is_cut_off = report["faults"].to_string().contains("never-yields");
            let parts = ["state", "statics", "pieces"].map(|part| report[part].take());
            if is_cut_off { Value::Null } else { json!(parts) }
        };
        reports.lines().map(outcome).collect()
    };
    let before = lives();
    assert!(before.iter().filter(|life| !life.is_null()).count() >= 20);
    opsmith(&folder, "lint --fix .");
    assert_eq!(lives(), before);

    let count = |text: &str, word| text.matches(word).count();
    let fixed: String =
        files.iter().map(|it| fs::read_to_string(folder.path().join(it.0)).unwrap()).collect();
    let written: String = files.iter().map(|it| it.1).collect();
    for word in ["static-var spare", "\nvar spare", "\nturn "] {
        assert!(count(&fixed, word) < count(&written, word), "{word}");
    }
}
