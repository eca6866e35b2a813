//! Long input works, and input past a limit is refused.

use opsmith_cob::{Dialect, Options, Target};

use crate::support::*;

/// A debug build needs more stack at the nesting limit than a test's thread has.
fn with_room(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(32 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn chains_are_not_nesting() {
    let (sum, arms) = ("s + ".repeat(20_000), "if (s) hide a; else ".repeat(5_000));
    let source = round_trip(&build(format!("{NAMES}F() {{ s = {sum}1; {arms} show a; }}")), None);
    assert_eq!((source.with_goto, source.with_asm), (0, 0));
}

#[test]
fn deep_nesting_is_refused_once() {
    with_room(|| {
        for opening in ["sleep (", "{", "if (s) ", "sleep !", "sleep get ", "sleep rand(1, "] {
            let (first, repeated) =
                opening.split_at(if opening.starts_with("sleep") { 6 } else { 0 });
            let source = format!("{NAMES}F() {{ {first}{}", repeated.repeat(100_000));
            assert_eq!(codes(&source, &Options::default()), ["limit"], "{opening}");
        }
        let waiting = format!("F() {{ sleep {}1; }}", "1 + 1 * ".repeat(10_000));
        assert!(codes(&waiting, &imitating(Dialect::Scriptor)).contains(&"limit"));
    });
}

#[test]
fn code_that_is_nested_past_the_limit_still_decompiles() {
    with_room(|| {
        let tests = "PUSH_CONST 1\nJUMP_IF_FALSE end\n".repeat(1000);
        let listing =
            format!(".script F\n{tests}PUSH_CONST 1\n{}SLEEP\nend:", "LOGICAL_NOT\n".repeat(1000));
        let source = round_trip(&assemble(listing), Some(Target::Recoil));
        assert_eq!((source.with_goto, source.with_asm), (1, 1));
    });
}

#[test]
fn runaway_macros_and_includes_are_refused() {
    let doubling: String =
        (0..40).map(|level| format!("#define M{level} M{0} M{0}\n", level + 1)).collect();
    assert_eq!(codes(&format!("{doubling}M0"), &Options::default()), ["limit"]);
    let looping = opsmith_cob::compile(
        &lexed("#include \"a\""),
        &Options::default(),
        &Headers(&[("a", "#include \"a\"")]),
    );
    assert_eq!(looping.outcome.diagnostics[0].code, "limit");
}
