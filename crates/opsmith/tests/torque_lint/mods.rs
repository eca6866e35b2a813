//! The rules that look at a whole mod, and which files belong to one.

use std::path::Path;

use opsmith::languages::torque::mods::{self, Mod};
use opsmith::torque::Target;

use crate::{Tree, check_tree};

const ON_BASE: (&str, &str) = ("mod/opsmith.toml", "beneath = ['../base']");

#[test]
fn two_files_clash_if_they_are_loaded_together() {
    check_tree(&[
        ON_BASE,
        ("base/scripts/server.cs", "function replaced() {}"),
        (
            "mod/scripts/load.cs",
            r#"exec("scripts/a.cs");
            function start(%night) {
                exec("Scripts\\Deep/b.cs"); exec("scripts/c.cs");
                if (%night) exec("scripts/night.cs"); else exec("scripts/day.cs");
            }
            function replaced() {}"#,
        ),
        ("mod/scripts/a.cs", "function one() {} //! duplicate-function"),
        (
            "mod/scripts/deep/b.cs",
            "function One() {} //! duplicate-function\nfunction two() {} //! duplicate-function",
        ),
        ("mod/scripts/c.cs.dso", "function two() {}"),
        ("mod/scripts/day.cs", "function light() {} //! function-in-two-files\nfunction sky() {}"),
        (
            "mod/scripts/night.cs",
            "function light() {} //! function-in-two-files\nfunction sky() {}",
        ),
        ("mod/missions/a.mis", "function one() {}"),
        (
            "mod/scripts/old.cs",
            "function one() { exec(\"scripts/a.cs\"); } //! function-in-two-files",
        ),
    ]);
}

#[test]
fn parent_reaches_packages_classes_and_the_engine() {
    let script = r#"
        package Mine {
            function compiled() { Parent::compiled(); }
            function hidden() { Parent::hidden(); } //! no-parent
            function packaged() { Parent::packaged(); }
            function quit() { Parent::quit(); }
            function onAdd() { Parent::onAdd(); } //! no-parent
            function Flag::drop(%this) { Parent::drop(%this); }
            function Flag::wave(%this) { Parent::wave(%this); } //! no-parent
        };
        datablock ItemData(Flag) { className = Prize; };
        function Flag::drop(%this) { Parent::drop(%this); } //! no-parent
        function Flag::win(%this) { Parent::win(%this); }
        function Flag::onAdd(%this) { Parent::onAdd(%this); }
        function Flag::getId(%this) { return Parent::getId(%this); }
        function Flag::fire(%this) { Parent::fire(%this); } //! no-parent
        function Unlinked::fire(%this) { Parent::fire(%this); }
        function Unlinked::wave(%this) { Parent::waves(%this); } //! no-parent
    "#;
    check_tree(&[
        ON_BASE,
        ("mod/scripts/a.cs", script),
        ("mod/gui/other.gui", "package Other { function packaged() {} };"),
        ("mod/scripts/hides.cs", ""),
        ("base/scripts/hides.cs", "function hidden() {}"),
        (
            "base/scripts/server.cs.dso",
            "function compiled() {} function GameBaseData::onAdd() {} function Prize::win() {}
            function TurretData::fire() {}",
        ),
    ]);
}

#[test]
fn absence_counts_only_where_the_game_is_at_hand() {
    let script = r#"
        package Mine { function gone() { Parent::gone(); } }; //! no-parent
        exec("scripts/gone.cs"); //! missing-file
        $flag.getTransform(1); //! argument-count
        $flag.getName(1);
        exec("SCRIPTS/Server.cs");
        exec("scripts/" @ $name);
        if (0) exec("off.cs"); else if (true) exec("on.cs"); else exec("off.cs"); //! missing-file
        exec("optional.cs", true); exec("optional.cs"); exec("prefs/keys.cs");
        if (!exec("scripts/tried.cs")) exec("data/written.cs");
        export("$pref::*", "data/written.cs");
    "#;
    let base = "function Flag::getName(%this, %long) {}";
    check_tree(&[ON_BASE, ("mod/scripts/a.cs", script), ("base/scripts/server.cs.dso", base)]);
    check_tree(&[
        ("game/console_start.cs", r#"exec("scripts/server.cs");"#),
        ("game/base/scripts/server.cs", base),
        ("game/mod/missions/a.mis", script),
    ]);

    let unmarked = script.replace("//!", "//");
    check_tree(&[("mod/scripts/a.cs", &unmarked)]);
    check_tree(&[ON_BASE, ("mod/scripts/a.cs", &unmarked)]);
}

#[test]
fn later_games_have_relative_paths() {
    let script = r#"
        exec("./near.cs"); exec("~/main.cs"); exec("./../main.cs"); exec("common/main.cs");
        exec("tools/main.cs"); exec("addons/packed/server.cs");
        exec("./main.cs"); //! missing-file
        exec("~/near.cs"); exec("common/near.cs"); //! missing-file missing-file
        package Mine { function ofThisEngine() { Parent::ofThisEngine(); } };
    "#;
    let (target, near) = (("opsmith.toml", "target = 'tge14'"), ("game/fps/server/near.cs", ""));
    let install = ["main.cs", "common/main.cs", "tools/main.cs", "addons/packed.zip"]
        .map(|path| format!("game/{path}"));
    let mut files = vec![target, near, ("game/fps/main.cs", ""), ("game/fps/server/a.cs", script)];
    files.extend(install.iter().map(|path| (path.as_str(), "")));
    check_tree(&files);

    let alone = script.replace("//! missing-file missing-file", "");
    check_tree(&[target, near, ("game/fps/main.cs", ""), ("game/fps/server/a.cs", &alone)]);
}

#[test]
fn a_file_of_no_mod_takes_in_only_its_neighbours() {
    let tree = Tree::new(&[
        ("a.cs", ""),
        ("b.cs", ""),
        ("b.cs.dso", ""),
        ("c.txt", ""),
        ("c.txt.dso", ""),
        ("far/d.cs", ""),
    ]);
    let job = tree.project.open(Path::new("a.cs")).unwrap();
    let home = Mod::of(&job, Target::DEFAULT);
    let paths: Vec<_> = home.scripts().iter().map(|it| it.path.to_str().unwrap()).collect();
    assert_eq!(paths, ["a.cs", "b.cs", "c.txt.dso"]);
    assert_eq!(home.script_named(&job, b"B.CS").unwrap().path, Path::new("b.cs"));
}

#[test]
fn one_file_is_renewed_after_an_edit() {
    let (edited, other) = ("mod/scripts/a.cs", "mod/scripts/b.cs");
    let tree = Tree::new(&[(edited, "function old() {}"), (other, "function fresh() {}")]);
    assert!(tree.codes(other).is_empty());

    tree.files.insert(edited.into(), *b"function fresh() {}");
    assert_eq!(tree.codes(edited), ["function-in-two-files"]);
    assert!(tree.codes(other).is_empty(), "the facts are remembered");
    mods::renew(&tree.project, Path::new(edited));
    assert_eq!(tree.codes(edited), ["function-in-two-files"]);
    assert_eq!(tree.codes(other), ["function-in-two-files"]);

    tree.files.remove(Path::new(edited));
    mods::renew(&tree.project, Path::new(edited));
    assert!(tree.codes(other).is_empty());
}
