use std::path::Path;

use crate::support::{Editor, editor};

const HEADER: &str = "\
// How fast a turret turns.
#define RATE <90>
#define AIM(part, angle) turn part to y-axis angle speed RATE
static-var moving; // 1 while it walks
Smoke() { emit-sfx 257 from base; }
";

const UNIT: &str = "\
piece base, turret, flare;
#include \"Common.H\"
/* Points the gun.
   It may take a while. */
Point(heading, speed)
{
    var count;
    AIM(turret, heading);
    count = (speed) + moving;
}
AimWeapon2(heading, pitch)
{
    call-script point(heading, get PIECE_Y(Flare));
    move flare to z-axis [2] now;
#ifdef NEVER
    hide flare;
#endif
}
";

fn unit() -> Editor {
    let other = "piece base;\n#include \"common.h\"\nCreate() { moving = RATE; }";
    editor(&[("tank.bos", UNIT), ("common.h", HEADER), ("other.bos", other)])
}

#[test]
fn hover_explains_each_kind_of_word() {
    let mut unit = unit();
    let point = "Point(heading, speed) | Points the gun.\nIt may take a while.";
    assert_eq!(unit.at("script ‸point").hover(), point);
    assert_eq!(unit.at("+ ‸moving").hover(), "static-var moving | 1 while it walks");
    assert_eq!(unit.at("[‸2]").hover(), "[2] = 327680 | A length. `[1]` is 163840 here.");
    assert!(unit.at("AIM(").hover().starts_with("#define AIM(part, angle) turn part"));
    assert!(unit.at("PIECE_Y").hover().starts_with("PIECE_Y(piece) | The height of a piece"));
    assert!(unit.at("AimWeapon2").hover().contains("The engine calls it to aim a weapon"));
    assert!(unit.at("move").hover().starts_with("move piece to axis [distance] speed [speed];"));
    assert_eq!(unit.at("(‸speed)").hover(), "speed | ");

    let rate = "#define RATE <90> | How fast a turret turns.\n\n`<90> = 16384`";
    assert_eq!(unit.type_in("#include \"common.h\"\nGo() { sleep ‸RATE; }").hover(), rate);
}

#[test]
fn a_literal_has_the_scale_of_its_settings() {
    let text = "piece a; Go() { move a to x-axis [‸2] now; }";
    let mut unit = editor(&[("a.bos", text), ("opsmith.toml", "target = \"recoil\"")]);
    assert!(unit.hover().starts_with("[2] = 131072"));
    assert!(unit.type_in(&format!(".linear 10\n{text}")).hover().starts_with("[2] = 20"));
}

#[test]
fn names_are_followed_through_includes_and_macros() {
    let mut unit = unit();
    assert_eq!(unit.at("+ ‸moving").definitions(), "common.h:4");
    assert_eq!(unit.references(), "tank.bos:9 common.h:4 other.bos:3");
    assert_eq!(unit.at("AIM(‸turret").definitions(), "tank.bos:1");
    assert_eq!(unit.at("AIM(").definitions(), "common.h:3");
    assert_eq!(unit.at("Common.H").definitions(), "common.h:1");
    assert_eq!(unit.at("base").references(), "tank.bos:1 common.h:5");
    assert_eq!(unit.at("Flare").references(), "tank.bos:1 tank.bos:13 tank.bos:14 tank.bos:16");
    assert_eq!(unit.at("point(‸heading").references(), "tank.bos:11 tank.bos:13");
}

#[test]
fn a_constant_is_not_the_piece_of_the_same_letters() {
    let mut unit = editor(&[("a.bos", "piece ‸fire; Go() { explode FIRE type FIRE; }")]);
    assert_eq!(unit.rename("flame").unwrap(), ["piece flame; Go() { explode flame type FIRE; }"]);
}

#[test]
fn completion_offers_what_fits() {
    let mut unit = unit();
    let mut offered = |body: &str| unit.type_in(&UNIT.replace("var count;", body)).completions();
    assert_eq!(offered("hide ‸"), ["base", "flare", "turret", "AIM", "RATE"]);
    assert_eq!(offered("call-script ‸")[..3], ["AimWeapon2", "Point", "Smoke"]);
    assert_eq!(offered("wait-for-t‸"), ["wait-for-turn"]);
    assert_eq!(offered("sleep get HEAL‸")[0], "HEALTH");
    assert_eq!(offered("var count; sleep 1-cou‸")[0], "count");
    assert!(!offered("sleep p‸").contains(&"pitch".to_owned()));
    assert!(offered("// hide ‸").is_empty() && offered("var a, ‸").is_empty());
    assert_eq!(unit.type_in("Kil‸").completions(), ["Killed"]);
}

#[test]
fn signatures_follow_the_commas() {
    let mut unit = unit();
    assert_eq!(unit.at("point(heading, ‸").signature(), "Point(heading, «speed»)");
    assert_eq!(unit.at("PIECE_Y(‸").signature(), "PIECE_Y(«piece»)");
    assert!(unit.at("AIM(turret,‸").signature().starts_with("#define AIM(part, «angle»)"));
    assert_eq!(unit.type_in("Go() { sleep rand((1), ‸").signature(), "rand(low, «high»)");
    assert_eq!(unit.type_in("Go() { if (‸").signature(), "");
}

#[test]
fn rename_reaches_headers_other_units_and_skipped_branches() {
    let mut unit = unit();
    assert_eq!(
        unit.at("Flare").rename("muzzle").unwrap(),
        [UNIT.replace("flare", "muzzle").replace("Flare", "muzzle")]
    );
    let renamed = unit.at("+ ‸moving").rename("walking").unwrap();
    assert_eq!(renamed.len(), 3);
    assert!(renamed.iter().all(|text| text.contains("walking") && !text.contains("moving")));
    let renamed = unit.at("(‸speed)").rename("rate").unwrap();
    assert_eq!(renamed, [UNIT.replace("speed", "rate")]);

    let text =
        "piece Leg1, ‸Leg1-1; Go() { hide Leg1-1; sleep Leg1-2;\n#if 0\nhide Leg1-1;\n#endif\n}";
    assert_eq!(
        unit.type_in(text).rename("shin").unwrap(),
        [text.replace('‸', "").replace("Leg1-1", "shin")]
    );
}

#[test]
fn rename_refuses_what_would_break() {
    let mut unit = unit();
    unit.at("base").refuses("hull", "other.bos shares a header");
    unit.at("AimWeapon2").refuses("Aim", "from the engine");
    unit.at("Point(").refuses("Killed", "from the engine");
    unit.at("Point(").refuses("lua_point", "Lua");
    unit.at("PIECE_Y").refuses("HEIGHT", "from the engine");
    unit.at("move").refuses("go", "no declared name");
    for taken in ["moving", "HEADING", "RATE", "get", "two words", "a+b", "9", ""] {
        assert!(unit.at("var ‸count").rename(taken).is_err(), "{taken}");
    }
    unit.at("turret").refuses("FLARE", "no free name");
    let pasted = "#define LEG(n) leg ## n\npiece ‸leg1; Go() { hide LEG(1); }";
    unit.type_in(pasted).refuses("foot", "a macro puts `leg1` together");
    let shared = "#define NEXT i = i + 1\nA() { var ‸i; NEXT; } B() { var i; NEXT; }";
    unit.type_in(shared).refuses("step", "would change what a name means");
}

#[test]
fn a_piece_is_not_renamed_away_from_its_model() {
    let mut unit = editor(&[("scripts/warden.bos", "piece base, ‸turret, flaer;")]);
    let model = include_bytes!("../../../../examples/mod/objects3d/warden.3do");
    unit.files.insert("objects3d/warden.3do".into(), model.to_vec());
    unit.workspace.file_changed(Path::new("objects3d"));
    unit.refuses("gun", "warden.3do has the piece `turret`");
    assert_eq!(unit.at("flaer").rename("flare").unwrap(), ["piece base, turret, flare;"]);
}

#[test]
fn a_header_is_read_as_part_of_a_unit() {
    let mut header = editor(&[("common.h", HEADER), ("tank.bos", UNIT)]);
    assert_eq!(header.errors(), [""; 0]);
    assert_eq!(header.at("from ‸base").definitions(), "tank.bos:1");
    assert_eq!(header.at("turn ‸part").references(), "common.h:3 common.h:3");
    assert_eq!(header.outline(), "RATE AIM moving Smoke");
    assert_eq!(header.type_in(&HEADER.replace("257", "smoke")).errors(), ["unknown-name:smoke"]);

    let nested = [
        ("inner.h", "sleep DELAY;"),
        ("outer.h", "#include \"inner.h\""),
        ("a.bos", "#define DELAY 1\nGo() {\n#include \"outer.h\"\n}"),
    ];
    assert_eq!(editor(&nested).at("DELAY").definitions(), "a.bos:1");
    assert_eq!(editor(&[nested[0], ("a.bos", "")]).errors(), [""; 0]);
    let mut part = editor(&[
        ("part.bos", "Go() { sleep delay; }"),
        ("a.bos", "static-var delay;\n#include \"part.bos\""),
    ]);
    assert_eq!(part.errors(), [""; 0]);

    let mut of_c = editor(&[("stdio.h", "int puts(const char *);")]);
    assert!(of_c.workspace.language(&of_c.path).is_none());
}

#[test]
fn an_error_in_a_header_shows_at_its_include() {
    let mut unit = editor(&[
        ("a.bos", "#include \"b.h\""),
        ("b.h", "\nGo() { sleep dely; } static-var delay;"),
    ]);
    assert_eq!(unit.errors(), ["unknown-name:\"b.h\""]);
    let error =
        unit.workspace.diagnostics(&unit.path).into_iter().find(|it| it.code == "unknown-name");
    assert_eq!(error.unwrap().message, "unknown name `dely` (in b.h, line 2)");
    assert_eq!(unit.at("b.h").fixed(false), None);
}

#[test]
fn a_missing_brace_or_header_costs_nothing_else() {
    let text = "#include \"gone.h\"\npiece base;\nOne() { var a; if (a) { sleep a +\n;\nTwo(b) { hide base; }";
    let mut unit = editor(&[("a.bos", text)]);
    assert_eq!(unit.outline(), "base One Two");
    assert_eq!(unit.at("sleep ‸a").definitions(), "a.bos:3");
    assert_eq!(unit.type_in("One() { if (1) {\nTwo(b) { }\nThree() { }").errors(), ["syntax:{"]);
}

#[test]
fn a_suggestion_replaces_just_the_name() {
    for (wrong, right) in [
        ("sleep 2 * (‸dely);", "sleep 2 * (delay);"),
        ("call-script ‸Goo();", "call-script Go();"),
        ("‸wait-for-trun base around y-axis;", "wait-for-turn base around y-axis;"),
        ("hide ‸bsae;", "hide base;"),
        ("TWICE(‸dely);", "TWICE(delay);"),
    ] {
        let whole = |body| {
            format!("#define TWICE(x) sleep x * 2\npiece base; static-var delay; Go() {{ {body} }}")
        };
        assert_eq!(editor(&[("a.bos", &whole(wrong))]).fixed(false), Some(whole(right)));
    }
}

#[test]
fn every_token_has_its_kind() {
    let text = "#define N 1 // n\npiece a-b; Go(speed) { /* c */ turn a-b to x-axis <1> speed speed * N; }";
    assert_eq!(
        editor(&[("a.bos", text)]).highlights(),
        "#:keyword define:keyword N:macro 1:number // n:comment piece:keyword a-b:piece \
         Go:function speed:parameter /* c */:comment turn:keyword a-b:piece to:keyword \
         x-axis:keyword <1>:number speed:keyword speed:parameter N:macro"
    );
}
