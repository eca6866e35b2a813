//! The machine, against a false host.

use opsmith_bwl::limits::{BUDGET, MAX_STACK};
use opsmith_bwl::vm::{Action, Fault, FaultKind, Loop, Machine, Status};
use opsmith_bwl::vocabulary::{Builtin, Direction};

use crate::{FalseHost, REFERENCE, assembled, build, run};

fn action_ticks(source: &str, ticks: u32) -> Vec<u32> {
    run(build(source, false), 0.0, ticks).1.actions.iter().map(|&(tick, _)| tick).collect()
}

#[test]
fn expressions_have_their_values_with_and_without_the_optimiser() {
    let cases = [
        ("1 + 2 * 3", 7.0),
        ("10 - 4 - 3", 3.0),
        ("7 / 2", 3.5),
        ("-7 % 4", -3.0),
        ("7.5 % 2", 1.5),
        ("7 % -4", 3.0),
        ("-(1 + 2) * --2", -6.0),
        ("!5 + !0", 1.0),
        ("1 < 2 == 2 >= 2", 1.0),
        ("(2 <= 2) + (3 > 3) + (1 != 2)", 2.0),
        ("1 || 0 && 0", 1.0),
        ("5 || 0", 1.0),
        ("2 && 3", 1.0),
        ("0 && 1 / 0", 0.0),
        ("1 || 1 / 0", 1.0),
        ("TRUE + TRUE - FALSE", 2.0),
        ("abs(-2) + sign(-9) + min(1, 2) + max(1, 2)", 4.0),
        ("clamp(9, 0, 5) + clamp(-9, 0, 5)", 5.0),
        ("floor(-1.5) + round(2.5) + sqrt(16) + sqrt(-1)", 5.0),
    ];
    for (expression, value) in cases {
        for optimize in [false, true] {
            let (machine, _) = run(build(&format!("SET a {expression}"), optimize), 0.0, 1);
            assert_eq!(machine.variables(), [Some(value)], "{expression}");
        }
    }
}

#[test]
fn the_reference_program_moves_twice_and_then_obeys_its_sensors() {
    let up = Action::Move(Direction::Up, None);
    let (_, healthy) = run(build(REFERENCE, false), 41.0, 11);
    assert_eq!(healthy.actions[..3], [(0, up), (5, up), (10, Action::Shoot)]);
    let (machine, hurt) = run(build(REFERENCE, false), 40.0, 11);
    assert_eq!((hurt.actions.len(), machine.status()), (2, Status::Halted(30)));
}

#[test]
fn the_host_gets_arguments_in_order_and_speed_with_each_move() {
    let (_, host) = run(build("MOVE LEFT SET speed time_to_hit(1, 2) MOVE DOWN", false), 5.0, 1);
    assert_eq!(host.calls, [(Builtin::TimeToHit, vec![1.0, 2.0])]);
    let moves = [Action::Move(Direction::Left, None), Action::Move(Direction::Down, Some(5.0))];
    assert_eq!(host.actions, moves.map(|action| (0, action)));
}

#[test]
fn wait_ends_the_tick_and_is_held_to_its_range() {
    let source = "SHOOT WAIT 0 SHOOT WAIT -5 SHOOT WAIT 2.9 SHOOT WAIT 9999 SHOOT";
    assert_eq!(action_ticks(source, 610), [0, 1, 2, 4, 604]);
}

#[test]
fn the_program_starts_afresh_30_ticks_after_halt() {
    let source = "REPEAT 3 { IF FALSE { SET seen 0 } IF !seen { SHOOT } SET seen 1 END }";
    assert_eq!(action_ticks(source, 61), [0, 30, 60]);
    assert_eq!(run(build(source, false), 0.0, 61).0.loops().len(), 1);
}

#[test]
fn repeat_counts_whole_turns_up_to_its_limit_each_time_it_is_entered() {
    let turns = |head: &str| action_ticks(&format!("{head} {{ SHOOT }} WAIT 600"), 300).len();
    assert_eq!(
        ["REPEAT 0", "REPEAT -1", "REPEAT 2.9", "REPEAT 20000"].map(turns),
        [0, 0, 2, 10_000]
    );
    assert_eq!(action_ticks("REPEAT 2 { REPEAT 10000 { SHOOT } } WAIT 600", 300).len(), 20_000);
}

#[test]
fn else_if_runs_the_first_block_whose_condition_holds() {
    let source = "IF tick > 1 { SET a 1 } ELSE IF tick > 0 { SET a 2 } ELSE { SET a 3 }";
    let chosen =
        [2.0, 1.0, 0.0].map(|reading| run(build(source, false), reading, 1).0.variables()[0]);
    assert_eq!(chosen, [Some(1.0), Some(2.0), Some(3.0)]);
}

#[test]
fn a_spent_budget_is_counted_and_the_program_goes_on() {
    let (machine, _) = run(build("SET n 0 WHILE TRUE { SET n n + 1 }", false), 0.0, 7);
    assert_eq!((machine.budget_used(), machine.budgets_spent()), (BUDGET, 7));
    assert_eq!((machine.steps(), machine.ticks(), machine.status()), (1400, 7, Status::Running));
    // Two instructions, then seven a turn; the last turn lacks its STORE and its JMP.
    assert_eq!(machine.variables(), [Some(199.0)]);
}

#[test]
fn a_wait_that_is_the_last_of_the_budget_does_not_count_as_spending_it() {
    let (machine, _) = run(build(&("SHOOT ".repeat(198) + "WAIT 1"), false), 0.0, 1);
    assert_eq!((machine.budget_used(), machine.budgets_spent()), (BUDGET, 0));
}

#[test]
fn single_steps_show_the_stack_and_the_loops() {
    let mut machine = Machine::new(build("REPEAT 3 { WAIT 1 + 1 }", false).into());
    let mut host = FalseHost::default();
    let ran: Vec<_> = (0..4).filter_map(|_| machine.step(&mut host).executed).collect();
    assert_eq!((ran, machine.program_counter()), (vec![0, 1, 2, 3], 4));
    assert_eq!(machine.stack(), [1.0, 1.0]);
    assert_eq!(machine.loops(), [Loop { remaining: 3, body: 2 }]);
    assert!(!machine.step(&mut host).ends_tick);
    assert!(machine.step(&mut host).ends_tick);
    assert_eq!(machine.step(&mut host).executed, None);
}

#[test]
fn each_run_time_error_has_its_instruction_and_line_and_stops_the_machine() {
    use FaultKind::*;
    let cases = [
        ("PUSH 1\nADD @7\nHALT", EmptyStack, 1),
        ("JZ 0 @7\n0 HALT", EmptyStack, 0),
        ("PUSH 1\nCALL min @7\nHALT", EmptyStack, 1),
        ("REPEAT_END @7\nHALT", EmptyStack, 0),
        ("again: PUSH 1 @7\nJMP again", FullStack, 0),
        ("again: PUSH 2\nREPEAT_START again @7\nJMP again", FullStack, 1),
        ("PUSH 1\nPUSH 0\nDIV @7\nHALT", DivisionByZero, 2),
        ("PUSH 1\nPUSH -0\nMOD @7\nHALT", DivisionByZero, 2),
        ("LOAD #9 @7\nHALT", BadVariable, 0),
        ("PUSH 1\nSTORE health @7\nHALT", BadVariable, 1),
        ("JMP 99 @7", BadJump, 0),
        ("SHOOT @7", BadJump, 0),
        ("PUSH 1\nWAIT @7", BadJump, 1),
        ("UNKNOWN 200 @7\nHALT", UnknownOpcode, 0),
    ];
    for (listing, kind, address) in cases {
        let (machine, _) = run(assembled(listing), 0.0, 40);
        assert_eq!(machine.fault(), Some(Fault { kind, address, line: 7 }), "{listing}");
        assert_eq!(run(assembled(listing), 0.0, 99).0.steps(), machine.steps(), "{listing}");
    }
    assert!(FaultKind::ALL.iter().all(|kind| cases.iter().any(|case| case.1 == *kind)));
    assert_eq!(run(assembled(cases[4].0), 0.0, 40).0.stack().len(), MAX_STACK);
}
