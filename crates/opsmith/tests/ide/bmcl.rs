use crate::support::editor;

const SCRIPT: &str = "\
const LIMIT = 2;
monster guard {
    # How often he was hit.
    var wounds: integer;
    function flee(angle): {
        var wounds = wounds + 1;
        context *fleeing { turn(angle + wounds); wait(endturn); }
    }
    event playerhit: { if (wounds > LIMIT) { flee(180); raise(gate, trigger); } }
    event moveobstruct fleeing: { stop(); }
}
door gate {
    var wounds;
    event trigger: { wounds = energy; open(); }
}
";

#[test]
fn a_name_means_its_innermost_declaration() {
    let mut script = editor(&[("a.bmcl", SCRIPT)]);
    assert_eq!(script.at("wounds").references(), "a.bmcl:4 a.bmcl:6 a.bmcl:9");
    assert_eq!(script.hover(), "var wounds: integer; | How often he was hit.");
    assert_eq!(script.at("angle + ‸wounds").definitions(), "a.bmcl:6");
    assert_eq!(script.at("moveobstruct ‸fleeing").definitions(), "a.bmcl:7");
    assert_eq!(script.at("raise(‸gate").definitions(), "a.bmcl:12");
    assert_eq!(script.at("gate, ‸trigger").definitions(), "a.bmcl:14");
    assert_eq!(
        script.outline(),
        "LIMIT guard(wounds flee(fleeing) playerhit moveobstruct) gate(wounds trigger)"
    );
}

#[test]
fn the_interface_explains_the_games_words() {
    let mut script = editor(&[("a.bmcl", SCRIPT)]);
    assert_eq!(script.at("open").hover(), "action open() | opens the door (only for door)");
    assert_eq!(script.at("raise(gate, ‸").signature(), "command raise(target, «what»)");
    assert_eq!(script.type_in(&SCRIPT.replace("endturn", "endt‸")).completions()[0], "endturn");
    assert_eq!(script.type_in(&SCRIPT.replace("stop();", "fl‸")).completions()[0], "flee");

    let mut own = editor(&[
        ("a.bmcl", "bat b { event init: { ‸fly(1); } }"),
        ("opsmith.toml", "interface = \"game.bmci\""),
        ("game.bmci", "type bat {\n action fly(height); # takes off\n}"),
    ]);
    assert_eq!(own.definitions(), "game.bmci:2");
}

#[test]
fn rename_keeps_to_one_scope() {
    let mut script = editor(&[("a.bmcl", SCRIPT)]);
    assert_eq!(
        script.at("fleeing").rename("afraid").unwrap(),
        [SCRIPT.replace("fleeing", "afraid")]
    );
    assert_eq!(script.at("var ‸wounds;").rename("hits").unwrap()[0].matches("hits").count(), 2);
    script.at("wounds").refuses("LIMIT", "no free name");
    script.at("wounds").refuses("energy", "would get an error");
    script.at("flee").refuses("turn", "from the engine");
    script.at("playerhit").refuses("hit", "from the engine");
}

#[test]
fn a_suggestion_replaces_just_the_name() {
    for (right, wrong) in
        [("LIMIT)", "‸LIMT)"), ("flee(180", "‸fle(180"), ("endturn", "‸endtrun"), ("door", "‸dor")]
    {
        let mut script = editor(&[("a.bmcl", &SCRIPT.replace(right, wrong))]);
        assert_eq!(script.fixed(false).as_deref(), Some(SCRIPT));
    }
}

#[test]
fn a_rule_can_be_silenced() {
    let mut script = editor(&[("a.bmcl", "key a {\n  event init: { energy = 1 / ‸0; }\n}")]);
    let silenced = script.fixed(true).unwrap();
    assert!(silenced.contains("\n  # opsmith: allow division-by-zero\n  event"), "{silenced}");
    script.type_in(&silenced);
    assert!(script.workspace.diagnostics(&script.path).is_empty());
}
