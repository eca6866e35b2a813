use crate::support::editor;

const PROGRAM: &str = "\
SET gap enemy_dx() // to the nearest
SET speed 2
WHILE health > 0 { SET gap min(gap, 3) MOVE LEFT WAIT gap }
";

#[test]
fn words_are_explained_in_the_users_language() {
    let mut program = editor(&[("a.bwl", PROGRAM)]);
    assert_eq!(program.at("WAIT ‸gap").hover(), "SET gap enemy_dx() | to the nearest");
    assert_eq!(program.at("health").hover(), "health | The ship's health, from 100 down to 0.");
    assert_eq!(program.at("min(gap, ‸").signature(), "min(a, «b»)");
    assert_eq!(program.type_in("SET gap 1 WAIT ga‸").completions()[0], "gap");
    let mut spanish = editor(&[("a.bwl", "MOVE ‸LEFT"), ("opsmith.toml", "locale = \"es\"")]);
    assert_eq!(spanish.hover(), "LEFT | A la izquierda.");
}

#[test]
fn rename_leaves_the_games_variables_alone() {
    let mut program = editor(&[("a.bwl", PROGRAM)]);
    assert_eq!(program.at("gap").rename("dx").unwrap(), [PROGRAM.replace("gap", "dx")]);
    program.refuses("score", "no free name");
    program.refuses("WAIT", "no free name");
    program.at("speed").refuses("pace", "`MOVE` reads");
    program.at("health").refuses("life", "from the engine");
}

#[test]
fn a_suggestion_replaces_just_the_word() {
    for (right, wrong) in
        [("health", "‸helth"), ("LEFT", "‸LFET"), ("min", "‸mim"), ("WHILE", "‸WHIEL")]
    {
        let mut program = editor(&[("a.bwl", &PROGRAM.replace(right, wrong))]);
        assert_eq!(program.fixed(false).as_deref(), Some(PROGRAM), "{wrong}");
    }
}
