use crate::support::{Editor, editor};

const GAME: &str = "\
// Pays a player.
function reward(%client, %amount)
{
   %total = %amount * $Bounty::Rate;
   %client.score += %TOTAL;
   %client.schedule(100, \"cheer\");
   Tank::cheer(%client);
}
function Tank::cheer(%this, %loudly) { %this.cheer(true); }
package Bonus {
   function Reward(%client) { Parent::reward(%client, 2); }
};
exec(\"scripts/rules.cs\");
";

const RULES: &str = "\
$bounty::rate = 5; // points for a kill
function Jeep::cheer(%this) { }
datablock ItemData(Medal) { mass = 1; };
new SimGroup(Menu) {
   new GuiButton(\"Pay\") { command = \"REWARD(Medal.owner, 1);\"; };
};
activatePackage(Bonus);
";

fn game() -> Editor {
    editor(&[("scripts/game.cs", GAME), ("scripts/rules.cs", RULES)])
}

#[test]
fn names_are_found_across_a_mod_in_any_letter_case() {
    let mut game = game();
    assert_eq!(game.at("$Bounty").definitions(), "scripts/rules.cs:1");
    assert_eq!(game.hover(), "$bounty::rate = 5 | points for a kill");
    assert_eq!(game.at("%TOTAL").definitions(), "scripts/game.cs:4");
    assert_eq!(game.at("Bonus").references(), "scripts/game.cs:10 scripts/rules.cs:7");
    assert_eq!(game.at("rules.cs").definitions(), "scripts/rules.cs:1");
    assert_eq!(
        game.at("reward").references(),
        "scripts/game.cs:2 scripts/game.cs:11 scripts/game.cs:11 scripts/rules.cs:5"
    );
}

#[test]
fn a_word_in_any_string_leads_to_its_declaration() {
    let mut script =
        editor(&[("scripts/a.cs", "%a.prizes = \"Cup me‸dal\";"), ("scripts/rules.cs", RULES)]);
    assert_eq!(script.definitions(), "scripts/rules.cs:3");
    assert_eq!(script.at("Cup").definitions(), "");
}

#[test]
fn a_namespace_narrows_a_method() {
    let mut game = game();
    assert_eq!(game.at("Tank::‸cheer(%client").definitions(), "scripts/game.cs:9");
    assert_eq!(game.at("%this.‸cheer").definitions(), "scripts/game.cs:9");
    assert!(!game.references().contains("rules.cs"));
    assert_eq!(game.at("\"‸cheer").definitions(), "scripts/game.cs:9 scripts/rules.cs:2");
    assert_eq!(game.at("Parent::‸reward").definitions(), "scripts/game.cs:2");
    assert_eq!(game.hover(), "function reward(%client, %amount) | Pays a player.");
}

#[test]
fn completion_offers_what_fits() {
    let mut game = game();
    let mut offered =
        |code: &str| game.type_in(&GAME.replace("Tank::cheer(%client);", code)).completions();
    assert_eq!(offered("%‸"), ["%total", "%amount", "%client"]);
    assert_eq!(offered("$bounty::‸"), ["$bounty::rate"]);
    assert_eq!(offered("rewa‸")[0], "reward");
    assert_eq!(offered("Jeep::‸")[0], "cheer");
    assert_eq!(offered("%client.sco‸")[0], "score");
    assert_eq!(offered("new A() { mas‸ };")[0], "mass");
    assert!(offered("echo(\"rew‸").is_empty());
}

#[test]
fn signatures_count_the_object_of_a_method() {
    let mut game = game();
    assert_eq!(game.at("%this.cheer(‸").signature(), "function Tank::cheer(%this, «%loudly»)");
    assert_eq!(
        game.at("Tank::cheer(‸%client").signature(),
        "function Tank::cheer(«%this», %loudly)"
    );
    assert_eq!(game.at("function reward(‸").signature(), "");
}

#[test]
fn symbols_nest_and_can_be_sought() {
    let mut game = game();
    assert_eq!(game.outline(), "reward Tank::cheer Bonus(Reward)");
    assert_eq!(editor(&[("a.cs", RULES)]).outline(), "$bounty::rate Jeep::cheer Medal Menu(Pay)");
    let names =
        |found: Vec<opsmith::ide::Symbol>| found.into_iter().map(|it| it.name).collect::<Vec<_>>();
    assert_eq!(names(game.workspace.search("CHEER")), ["Tank::cheer", "Jeep::cheer"]);
    assert_eq!(names(game.workspace.search("jp::c")), ["Jeep::cheer"]);
}

#[test]
fn rename_reaches_strings_that_are_names_or_code() {
    let mut game = game();
    let renamed = game.at("reward").rename("grant").unwrap();
    assert_eq!(renamed[0], GAME.replace("reward", "grant").replace("Reward", "grant"));
    assert_eq!(renamed[1], RULES.replace("REWARD", "grant"));
    let renamed = game.at("Tank::‸cheer").rename("applaud").unwrap();
    assert_eq!(renamed, [GAME, RULES].map(|text| text.replace("cheer", "applaud")));
    let renamed = game.at("%total").rename("sum").unwrap();
    assert_eq!(renamed, [GAME.replace("%total", "%sum").replace("%TOTAL", "%sum")]);
}

#[test]
fn rename_refuses_what_could_break() {
    game().at("%total").refuses("%AMOUNT", "no free name");
    game().at("%total").refuses("$total", "no free name");
    game().at("reward").refuses("if", "no free name");
    game().type_in("%a.‸score = 1;").refuses("points", "may belong to the engine");
    for (code, cause) in [
        ("function ‸pay() {} pay(); function give() {}", "`give` is already in"),
        ("function ‸pay() {}", "no script uses `pay`"),
        ("‸pay();", "no script here declares"),
        ("function ‸pay() {} pay(); %f = \"Pay\";", "a string in a.cs, line 1"),
        ("function ‸pay() {} pay(); %f = pay;", "may mean `pay` too"),
        ("function ‸pay1() {} pay1(); call(\"pay\" @ %n);", "a string in"),
        ("new A(‸GunAmmo); GunAmmo.x(); echo(%item @ \"Ammo\");", "a string in"),
        ("new A(‸Gun); new A(GunAmmo); Gun.x(); echo(%item @ \"Ammo\");", "a string in"),
        ("function ‸serverCmdPay() {} serverCmdPay();", "over the network"),
        ("function A::‸onAdd() {} %a.onAdd();", "callback"),
        ("function f(‸%pay) { eval(\"echo(%pay);\"); }", "a string in"),
        ("function f(‸%pay1) { return %pay[1]; }", "may mean `%pay1` too"),
        ("‸$pay[1] = 2; echo($pay[1], $pay1);", "may mean `$pay` too"),
        ("‸$pay::a = 2; echo($pay::a); export(\"$pay::*\");", "a string in"),
    ] {
        editor(&[("a.cs", code)]).refuses("give", cause);
    }
}

#[test]
fn broken_code_keeps_its_names() {
    let text = "function one(%a) { if (%a + ) { echo(%a\nfunction two(%a) { one(%a); }";
    let mut script = editor(&[("a.cs", text)]);
    assert_eq!(script.outline(), "one two");
    assert_eq!(script.at("echo(‸%a").references(), "a.cs:1 a.cs:1 a.cs:1");
    assert!(!script.errors().is_empty());
}

#[test]
fn csharp_is_left_alone() {
    for code in
        ["// A tool.\nusing System;\nclass A { void reward() { } }", "namespace A { }", "#region a"]
    {
        let mut tool = editor(&[("Tool.cs", code), ("scripts/game.cs", GAME)]);
        assert!(tool.workspace.diagnostics(&tool.path).is_empty());
        assert_eq!((tool.outline(), tool.completions()), (String::new(), Vec::new()));
        let mut game = editor(&[("scripts/game.cs", GAME), ("scripts/Tool.cs", code)]);
        assert!(!game.at("reward").references().contains("Tool"));
    }
}

#[test]
fn built_ins_come_from_the_targets_table() {
    let mut script = editor(&[("a.cs", "echo(‸GETWORD(%a, 1), %b.setName(1), 2);")]);
    assert_eq!(script.hover(), "getWord(text, index) | A function of the engine.");
    assert_eq!(script.at("%a, ‸").signature(), "getWord(text, «index»)");
    assert_eq!(script.at("setName(‸").signature(), "SimObject::setName(«name»)");
    assert_eq!(script.at(", ‸2").signature(), "echo(text, «...»)");
    assert_eq!(script.type_in("new ScriptOb‸").completions()[0], "ScriptObject");
    script.type_in("function ‸pay() {} pay();").refuses("Echo", "from the engine");
}

#[test]
fn a_mod_sees_what_lies_beneath_it_and_not_its_neighbours() {
    let files = [
        ("base/scripts/pay.cs", "function ‸pay() {}"),
        ("console_start.cs", ""),
        ("one/scripts/a.cs", "pay(); function own() {} ‸own();"),
        ("two/scripts/b.cs", "pay(); function own() {}"),
    ];
    let all = "base/scripts/pay.cs:1 one/scripts/a.cs:1 two/scripts/b.cs:1";
    assert_eq!(editor(&files).references(), all);
    let mut one = editor(&[files[2], files[0], files[1], files[3]]);
    assert_eq!(one.definitions(), "one/scripts/a.cs:1");
    assert_eq!(one.at("pay").definitions(), "base/scripts/pay.cs:1");
}

#[test]
fn rename_refuses_a_name_that_a_compiled_script_has() {
    let mut script = editor(&[("scripts/a.cs", "function ‸pay() {} pay();")]);
    let source = opsmith::base::SourceFile::new("b.cs", "PAY();");
    let compiled = opsmith::torque::compile::compile(&source, &Default::default());
    script.files.insert("scripts/b.cs.dso".into(), compiled.value.unwrap().to_bytes());
    script.workspace.file_changed("scripts/b.cs.dso".as_ref());
    script.refuses("give", "b.cs.dso, which has no source");
}
