//! What the checks say, and when they keep quiet.

use std::sync::Arc;

use opsmith_base::{Diagnostics, SourceFile};
use opsmith_bmcl::check::check;
use opsmith_bmcl::interface::Interface;
use opsmith_bmcl::syntax::lexer::{Kind, Lexer};
use opsmith_bmcl::{codes, generate, syntax};

use crate::support::{EXAMPLES, example_path};

fn diagnose(text: impl Into<Vec<u8>>) -> Diagnostics {
    check(&SourceFile::new("test.bmcl", text), &Interface::builtin()).diagnostics
}

fn rendered(diagnostics: &Diagnostics) -> String {
    diagnostics.iter().map(|found| found.render("", false) + "\n\n").collect()
}

const SYNTAX: &str = "monster a {
    var x: integer = 1;
    event init: { turn(90) forward(1); x = 99999999999; }
    event playerhit: {
        x = 1
        // not a comment
        if (x > ) { stop(); } else { stop(); }
    function f: { var while; }
}
monster { }
key k { event init: { remove(); } }
";

const NAMES: &str = "const LIMIT = 3;
monstre a { }
monster b {
    var wounds, wounds, energy: integer;
    const LATE = wounds;
    function f(a): { return 1; }
    function g: integer { return; }
    event playerhitt: { }
    event endopen: { wait(init); }
    event init: {
        wonds = f(1, 2) + f(1) + playerangle;
        trun(90); open(); turn();
        LIMIT = 4; g() = 1; break;
        raise(c, trigger); raise(b, 4); raise(b, init);
    }
    event init: { }
}
";

const FLOW: &str = "monster a {
    var x: integer;
    function ping: { wait(trigger); pong(); }
    function pong: { ping(); }
    function unused: { context lost { turn(1); } }
    event init: {
        while (1) { x++; while (x) { break; } }
        while (energy > 0) { x = x / 0; }
        x == 1;
        context fleeing { wait(endfire); }
        context brief { x = 1; }
        context *alone { forward(1); wait(endforward); wait(endforward); }
    }
    event playerhit: { turn(1); stop(); wait(endturn); forward(2); }
    event trigger fleing: { }
    event trigger lost: { }
    event trigger brief: { }
    event init fleeing: { }
}
";

#[test]
fn syntax_errors() {
    insta::assert_snapshot!(rendered(&diagnose(SYNTAX)));
}

#[test]
fn wrong_names_and_calls() {
    insta::assert_snapshot!(rendered(&diagnose(NAMES)));
}

#[test]
fn loops_waits_and_contexts() {
    insta::assert_snapshot!(rendered(&diagnose(FLOW)));
}

#[test]
fn every_code_is_in_the_manual() {
    let manual = std::fs::read_to_string(example_path("../../docs/bmcl.md")).unwrap();
    for code in codes::ALL {
        assert!(manual.contains(&format!("| `{code}` |")), "{code}");
    }
}

#[test]
fn sound_scripts_draw_no_warning() {
    let bodies = [
        "event init: { turn(1); } event playerhit: { wait(endturn); }",
        "event init: { wait(endturn); } event playerhit: { turn(1); }",
        "event init: { wait(endturn); } event playerhit: { raise(a, endturn); }",
        "function f: { turn(1); } event init: { f(); wait(endturn); }",
        "function f: { wait(endturn); } event init: { turn(1); f(); }",
        "event init: { while (1) { if (energy) { wait(endturn); } turn(1); } }",
        "event init: { while (energy) { turn(1); if (random(2)) { break; } stop(); } wait(endturn); }",
        "function f: { wait(trigger); } event init: { while (1) { f(); } }",
        "var x; function f: { x--; } event init: { while (x) { f(); } }",
        "event init: { while (random(2)) { } while (1) { if (energy) { return; } } }",
        "event init: { context a { turn(1); } } event trigger a: { context b { fire(); } } event trigger b: { }",
    ];
    let examples = EXAMPLES
        .map(|name| std::fs::read_to_string(example_path(&format!("{name}.bmcl"))).unwrap());
    for text in bodies.map(|body| format!("monster a {{ {body} }}")).into_iter().chain(examples) {
        assert_eq!(diagnose(text.clone()).to_string(), "", "{text}");
    }
}

#[test]
fn the_parser_keeps_what_lies_between_errors() {
    let source = SourceFile::new("test.bmcl", SYNTAX);
    insta::assert_snapshot!(
        String::from_utf8(syntax::dump(&syntax::parse(&source).0, &source)).unwrap()
    );
}

#[test]
fn the_lexer_gives_comments_and_loses_only_white_space() {
    let text = b"x<<=1 # one\r\xE9\xE9 # two";
    let tokens: Vec<_> = Lexer::new(text)
        .map(|token| (token.kind == Kind::Comment, &text[token.span.range()]))
        .collect();
    let expected: [(bool, &[u8]); 6] = [
        (false, b"x"),
        (false, b"<<="),
        (false, b"1"),
        (true, b"# one"),
        (false, b"\xE9\xE9"),
        (true, b"# two"),
    ];
    assert_eq!(tokens, expected);
}

#[test]
fn damaged_scripts_give_errors_or_compile() {
    let mut errors = 0;
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut text = generate::program(seed % 20).into_bytes();
        for _ in 0..random.usize(1..4) {
            let start = random.usize(..text.len());
            let end = text.len().min(start + random.usize(..12));
            text.splice(start..end, random.choice(b"{}();:*,=\xFF ".iter().copied()));
        }
        let source = SourceFile::new("test.bmcl", text);
        // An editor resolves names in broken code too.
        opsmith_bmcl::check::resolve(&source, &syntax::parse(&source).0, &Interface::builtin());
        match check(&source, &Interface::builtin()).into_result() {
            Ok(program) => assert!(opsmith_bmcl::compile::compile(&program).assembly.is_ascii()),
            Err(found) => errors += usize::from(found.iter().all(|error| !error.labels.is_empty())),
        }
    }
    assert!(errors > 200);
}

fn interface(text: &str) -> Result<Arc<Interface>, Diagnostics> {
    Interface::parse(&SourceFile::new("game.bmci", text)).into_result()
}

#[test]
fn a_game_replaces_the_interface_but_keeps_the_first_six_events() {
    let interface = interface("type lift { field floor; action ride(to); event called; }").unwrap();
    let events: Vec<_> = interface.events.iter().map(|event| event.name.as_str()).collect();
    assert_eq!(
        events.join(" "),
        "init playerhit hitplayer monsterhit hitmonster moveobstruct endride called"
    );
    let diagnose = |text| check(&SourceFile::new("a", text), &interface).diagnostics;
    assert!(
        diagnose("lift a { event called: { ride(floor + energy); wait(endride); stop(); } }")
            .is_empty()
    );
    assert_eq!(diagnose("monster a { }")[0].code, codes::UNKNOWN_TYPE);
}

#[test]
fn interface_errors() {
    let text = "type a { action go(x); }\ntype b { query go(x); }\ncommand many(a, b, c, d, e);\nverb x;\nquery q(a: text);\n";
    insta::assert_snapshot!(rendered(&interface(text).unwrap_err()));
}
