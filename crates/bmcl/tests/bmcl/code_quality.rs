//! What the generated code looks like.

use opsmith_bmcl::compile::graph::Graph;
use opsmith_bmcl::compile::{Tables, compile};

use crate::support::{assembly, example, program};

/// The instructions of a monster with these members, parted by ` / `.
fn instructions(members: &str) -> String {
    let text = assembly(&program(&format!("monster m {{ {members} }}")));
    let code = text.split_once("\ttext\n").unwrap().1.split_once("\tdata\n").unwrap().0;
    let lines = code.lines().filter_map(|line| line.strip_prefix('\t')?.split("\t;").next());
    lines.collect::<Vec<_>>().join(" / ").replace('\t', " ").replace("bmcl_var_m__", "")
}

fn tables(members: &str) -> usize {
    let program = program(&format!("monster m {{ {members} }}"));
    assert_eq!(compile(&program).layouts[0].tables, Tables::Constant);
    assembly(&program).lines().filter(|line| line.starts_with("table_")).count()
}

#[test]
fn the_guard_as_assembly() {
    insta::assert_snapshot!(assembly(&example("guard")));
}

#[test]
fn the_boss_as_a_graph() {
    let boss = example("boss");
    insta::assert_snapshot!(Graph::new(&boss, &boss.objects[0]).to_text());
}

#[test]
fn constants_are_folded_and_forms_are_short() {
    let members = "const A = 6; var x; event init: { var b = A * 7; if (b > 1) { x += 1; x = x - 9; x = 0; turn(b + 1); } }";
    assert_eq!(
        instructions(members),
        "addq.l #1,(x,a6) / subi.l #9,(x,a6) / clr.l (x,a6) / moveq #43,d0 / jmp (game_turn).l"
    );
}

#[test]
fn a_leaf_function_has_no_frame_and_recursion_at_the_end_is_a_branch() {
    let members = "function gcd(a, b): integer {
            if (a == b) { return a; }
            if (a < b) { return gcd(b, a); }
            a -= b;
            return gcd(a, b);
        }
        event init: { energy = gcd(energy, 12); }";
    let code = instructions(members);
    assert!(
        !code.contains("sp") && code.matches("bsr.s").count() == 1 && code.contains("exg d0,d1"),
        "{code}"
    );
}

#[test]
fn a_local_that_outlives_calls_stays_in_a_register() {
    let code = instructions("event init: { var n = 3; while (n > 0) { sound(n); n--; } }");
    assert!(code.starts_with("move.l d2,-(sp) / moveq #3,d2") && !code.contains("a6"), "{code}");
}

#[test]
fn equal_tables_are_shared() {
    assert_eq!(tables("event playerhit: { context unseen { turn(1); forward(2); } }"), 1);
    let ending_alike = "function f: { turn(1); wait(endturn); fire(); } event playerhit: { f(); } event hitplayer: { sound(1); f(); }";
    assert_eq!(tables(ending_alike), 2);
}

#[test]
fn tables_grow_linearly_as_contexts_nest() {
    for depth in [4, 16, 64] {
        let levels = |level: fn(usize) -> String| (0..depth).map(level).collect::<String>();
        let handlers = levels(|level| format!("event trigger c{level}: {{ sound({level}); }}"));
        let blocks =
            levels(|level| format!("context c{level} {{ forward({level}); wait(seeplayer);"));
        let nested =
            tables(&format!("{handlers} event init: {{ {blocks} {} }}", "}".repeat(depth)));
        assert!((depth..=2 * depth + 2).contains(&nested), "{nested} tables for {depth} blocks");
        let chain = levels(|level| {
            format!("event playerhit c{level}: {{ context c{} {{ turn(1); }} }}", level + 1)
        });
        let chained = tables(&format!("{chain} event init: {{ context c0 {{ turn(1); }} }}"));
        assert!((depth..=depth + 2).contains(&chained), "{chained} tables for {depth} handlers");
    }
}

/// Any subset of these contexts can be active, with any of them holding each action.
#[test]
fn an_object_with_too_many_states_gets_one_table_for_each_context() {
    let events = ["playerhit", "hitplayer", "monsterhit", "hitmonster", "seeplayer", "trigger"];
    let mut members = String::new();
    for (level, event) in events.iter().cycle().take(24).enumerate() {
        let entries: String = (0..4)
            .map(|step| format!("if (random(2)) {{ context c{} {{ if (energy) {{ turn(1); }} else {{ fire(); }} }} }}", (level + 5 * step + 1) % 24))
            .collect();
        members += &format!("event {event} c{level}: {{ {entries} }}");
    }
    let program = program(&format!(
        "monster m {{ {members} event init: {{ context c0 {{ forward(0); }} }} }}"
    ));
    assert_eq!(compile(&program).layouts[0].tables, Tables::InInstance);
    assert_eq!(assembly(&program).lines().filter(|line| line.starts_with("context_")).count(), 24);
    assert_eq!(Graph::new(&program, &program.objects[0]).nodes.len(), 25);
}

#[test]
fn text_from_the_script_cannot_leave_its_comment() {
    let text = assembly(&program(&format!(
        "monster m {{ event init: {{ fire(); }} }} # \u{c}\0\u{85}é {} \\",
        "x".repeat(999)
    )));
    let is_plain = |line: &str| {
        line.len() < 128 && line.bytes().all(|byte| matches!(byte, b'\t' | b' '..=b'~'))
    };
    assert!(text.lines().all(is_plain) && !text.contains('\\'), "{text}");
}
