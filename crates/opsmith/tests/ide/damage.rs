//! Every service answers on broken code, and a change of name never changes what a script does.

use opsmith::base::Span;
use opsmith::ide::Kind;
use opsmith::languages;
use opsmith::toolchain::Earlier;

use crate::support::{Editor, editor};

const SCRIPTS: [(&str, &str); 4] = [
    ("a.bos", include_str!("../../../../examples/mod/scripts/warden.bos")),
    ("a.cs", include_str!("../../../../examples/torque/bounty.cs")),
    ("a.bmcl", include_str!("../../../../examples/bmcl/guard.bmcl")),
    ("a.bwl", include_str!("../../../../examples/bwl/3-hunter.bwl")),
];

const SLIPS: [&str; 16] = [
    "",
    "{",
    "}",
    "(",
    ")",
    "\"",
    "/*",
    "#",
    "é🚀",
    "\r",
    "::",
    ".",
    "\n#define ",
    "function ",
    "%",
    "\0",
];

#[test]
fn services_answer_whatever_is_typed() {
    let mut random = fastrand::Rng::with_seed(7);
    for (name, text) in SCRIPTS {
        let mut script = editor(&[(name, text)]);
        for round in 0..60 {
            let text = if round % 6 == 0 { text.to_owned() } else { script.text() };
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            let end = text.floor_char_boundary(start + random.usize(..20));
            let slip = random.choice(SLIPS).unwrap();
            script.type_in(&format!("{}{slip}‸{}", &text[..start], &text[end..]));
            ask_everything(&mut script);
        }
    }
}

fn ask_everything(script: &mut Editor) {
    let highlights = script.workspace.highlights(&script.path);
    assert!(highlights.is_sorted_by(|one, next| one.span.end <= next.span.start));
    _ = (script.errors(), script.outline(), script.hover(), script.signature());
    _ = (script.completions(), script.references(), script.rename("other"), script.fixed(true));
    _ = script.workspace.fixes(&script.path, Span { start: 0, end: u32::MAX });
    _ = script.workspace.completions(&script.path, u32::MAX);
}

/// BOS and BMCL keep no variable's name in their code.
#[test]
fn renamed_variables_compile_to_the_same_bytes() {
    for (name, text) in [SCRIPTS[0], SCRIPTS[2]] {
        let mut script = editor(&[(name, text)]);
        let language = languages::of_path(&script.path).unwrap().0;
        let mut variables = script.workspace.highlights(&script.path);
        variables.retain(|it| {
            matches!(it.kind, Kind::Local | Kind::Parameter | Kind::Global | Kind::Macro)
        });
        assert!(!variables.is_empty());
        for variable in variables.into_iter().filter(|it| it.is_declaration && !it.is_built_in) {
            script.cursor = variable.span.start;
            let renamed = script.rename("unheard_of").unwrap().remove(0);
            let [before, after] = [text, &renamed].map(|text| {
                let job = script.workspace.project().job(&script.path, text.into()).unwrap();
                language.compile(&job, Earlier::default()).into_result().unwrap().bytes
            });
            let old = &text[variable.span.range()];
            let as_before = String::from_utf8_lossy(&after).replace("unheard_of", old);
            assert_eq!(as_before, String::from_utf8_lossy(&before), "{old}");
        }
    }
}
