//! How each engine runs threads: a test for each row of the table in the manual, on every engine.

use crate::*;

#[test]
fn threads_per_unit() {
    let text = "Idle() { ++a; sleep 9000; }
                Create() { var n; n = 0; while (n < 40) { start-script Idle(); ++n; } sleep 9000; }";
    assert_eq!(outcomes(text).map(|[started, ..]| started), [7, 15, 40]);
}

#[test]
fn the_lowest_free_slot_is_taken_and_slots_run_in_order() {
    let text = "Brief() { }
                Early() { sleep 300; log = log * 10 + 1; }
                Late() { sleep 200; log = log * 10 + 2; }
                Create() { start-script Brief(); start-script Early(); sleep 100; start-script Late(); }";
    assert_eq!(statics(&run(Target::Ta, text, 9))[2], 21);
    assert_eq!(statics(&run(Target::Tak, text, 9))[2], 21);
}

#[test]
fn recoil_runs_ready_threads_and_then_sleepers_by_their_time() {
    let text = "Child() { log = log * 10 + 1; }
                Nap(time, mark) { sleep time; log = log * 10 + mark; }";
    let mut simulation =
        run(Target::Recoil, &format!("{text} Go() {{ start-script Child(); }}"), 0);
    simulation.call("Nap", &[60, 3]);
    simulation.call("Nap", &[40, 2]);
    simulation.call("Go", &[]);
    simulation.run_until(2);
    assert_eq!(statics(&simulation)[2], 123);
}

#[test]
fn stack_size() {
    let text = "Create() { while (1) { var x; x = 1; ++a; sleep 1; } }";
    let runs = ENGINES.map(|target| run(target, text, 99));
    assert_eq!(runs.each_ref().map(|it| statics(it)[0]), split(30, 100));
    assert_eq!(runs.each_ref().map(codes), split(vec!["stack-overflow"], vec![]));
}

#[test]
fn an_empty_stack() {
    let code = words![PushConst 7, Sub, PopStatic 0, PushConst 0, Return];
    let runs = ENGINES.map(|target| created(&raw(target, &[("Create", code)])));
    assert_eq!(runs.each_ref().map(|it| statics(it)[0]), split(0, -7));
    assert_eq!(runs.each_ref().map(codes), split(vec!["stack-underflow"], vec![]));
}

#[test]
fn stack_alloc_keeps_arguments_and_only_recoil_clears_other_locals() {
    let text = "Dirty(first) { var x; x = 77; } Probe(first) { var x; a = first; b = x; }
                Create() { call-script Dirty(1); call-script Probe(5); }";
    assert_eq!(outcomes(text), split([5, 77, 0], [5, 0, 0]));
}

#[test]
fn statics_at_start() {
    let faults = ENGINES.map(|target| {
        let mut simulation =
            Simulation::new(&program(target, "Create() { b = 1; b = a + a + b; }"), 0);
        simulation.call("Create", &[]);
        assert_eq!(statics(&simulation), [0, 1, 0]);
        codes(&simulation)
    });
    assert_eq!(faults, split(vec!["unset-static"], vec![]));
}

#[test]
fn sleep() {
    let woken = |time| tick_of_a(&format!("Create() {{ sleep {time}; a = 1; }}"));
    for (time, cavedog, recoil) in
        [(0, 1, 1), (32, 1, 1), (33, 1, 2), (67, 2, 3), (100, 3, 4), (1000, 30, 31)]
    {
        assert_eq!(woken(time), split(Some(cavedog), Some(recoil)), "sleep {time}");
    }
}

#[test]
fn a_negative_sleep_ends_in_the_same_tick_on_recoil() {
    assert_eq!(tick_of_a("Create() { sleep 0; sleep -1; a = 1; }"), split(Some(2), Some(1)));
}

#[test]
fn start_script_lets_the_parent_go_on_and_recoil_reverses_the_arguments() {
    let text = "Child(first, second) { a = first; b = second; log = log * 10 + 2; }
                Create() { start-script Child(1, 2); log = 1; }";
    assert_eq!(outcomes(text), split([1, 2, 12], [2, 1, 12]));
}

#[test]
fn start_script_timing() {
    let later_slot = "Child() { a = 1; } Create() { sleep 0; start-script Child(); }";
    assert_eq!(tick_of_a(later_slot), split(Some(1), Some(3)));
    let earlier_slot = "Child() { a = 1; } Parent() { start-script Child(); }
                        Create() { start-script Parent(); }";
    assert_eq!(tick_of_a(earlier_slot), split(Some(1), Some(3)));
}

#[test]
fn call_script() {
    assert_eq!(
        tick_of_a("Callee() { } Create() { call-script Callee(); a = 1; }"),
        split(Some(1), Some(0))
    );
    let text = "Callee(first, second) { a = first; b = second; sleep 500; log = 1; }
                Create() { var kept; kept = 9; call-script Callee(1, 2); log = log * 10 + kept; }";
    assert_eq!(outcomes(text), [[1, 2, 19]; 3]);
    assert_eq!(ENGINES.map(|target| run(target, text, 1).unit.threads().count()), split(2, 1));
}

#[test]
fn with_no_free_slot_a_call_blocks_for_good() {
    let text = "Deep(n) { b = n; if (n < 20) { call-script Deep(n + 1); } a = 1; }
                Create() { call-script Deep(1); }";
    assert_eq!(outcomes(text), [[0, 7, 0], [0, 15, 0], [1, 20, 0]]);
    assert_eq!(ENGINES.map(|it| codes(&run(it, text, 9))), split(vec!["no-free-slot"], vec![]));
}

#[test]
fn with_no_free_slot_a_start_is_dropped_and_its_arguments_stay() {
    let text =
        "Idle(n) { ++a; sleep 9000; } Create() { while (b < 20) { start-script Idle(0); ++b; } }";
    assert_eq!(outcomes(text), [[7, 20, 0], [15, 20, 0], [20, 20, 0]]);
    let flood =
        "Idle(n) { sleep 9000; } Create() { while (b < 60) { start-script Idle(0); ++b; } }";
    let faults = ENGINES.map(|target| codes(&run(target, flood, 1)));
    assert_eq!(faults, split(vec!["no-free-slot", "stack-overflow"], vec![]));
}

#[test]
fn an_empty_function() {
    let create = words![PushConst 5, PushConst 6, CallScript 1 1, PopStatic 0, PushConst 0, Return];
    let next = words![PushConst 1, PopStatic 1, PushConst 0, Return];
    let outcomes = ENGINES.map(|target| {
        let mut simulation =
            created(&raw(target, &[("Create", create), ("Empty", &[]), ("Next", next)]));
        simulation.run_until(2);
        statics(&simulation)
    });
    assert_eq!(outcomes, split([5, 1, 0], [6, 0, 0]));
}

#[test]
fn the_mask_of_a_new_thread() {
    let signaller = "Stop() { set-signal-mask 0; sleep 100; signal 1; signal 4; }";
    let call_in = format!("{signaller} Create() {{ start-script Stop(); sleep 500; a = 1; }}");
    assert_eq!(outcomes(&call_in), split([0; 3], [1, 0, 0]));
    let child = format!(
        "{signaller} Child() {{ b = 1; sleep 500; a = 1; }}
         Create() {{ set-signal-mask 4; start-script Child(); start-script Stop(); }}"
    );
    assert_eq!(outcomes(&child), [[0, 1, 0]; 3]);
}

#[test]
fn a_mask_set_in_a_callee() {
    let text = "Callee() { set-signal-mask 2; } Create() { call-script Callee(); sleep 1; signal 2; a = 1; }";
    assert_eq!(outcomes(text), split([1, 0, 0], [0; 3]));
}

#[test]
fn a_signal_kills_by_shared_bits_and_kills_its_sender() {
    let text = "Create() { set-signal-mask 6; sleep 1; signal 8; a = 1; signal 12; b = 1; }";
    assert_eq!(outcomes(text), [[1, 0, 0]; 3]);
}

#[test]
fn a_signal_wakes_the_caller_of_its_victim() {
    let text = "Callee() { set-signal-mask 2; sleep 9000; b = 1; } Stop() { sleep 100; signal 2; }
                Create() { start-script Stop(); call-script Callee(); a = 1; }";
    assert_eq!(outcomes(text), split([1, 0, 0], [0; 3]));
}

#[test]
fn recoils_signal_misses_unregistered_threads() {
    assert_eq!(
        outcomes("Create() { set-signal-mask 2; signal 2; a = 1; }"),
        split([0; 3], [1, 0, 0])
    );
    let text = "Child() { a = 1; }
                Create() { sleep 1; set-signal-mask 2; start-script Child(); set-signal-mask 0; signal 2; }";
    assert_eq!(outcomes(text), split([0; 3], [1, 0, 0]));
}

#[test]
fn division_by_zero() {
    let text = "Create() { a = 7 / log; b = 1; }";
    assert_eq!(outcomes(text), split([0; 3], [1000, 1, 0]));
    let runs = ENGINES.map(|target| run(target, text, 0));
    assert_eq!(
        runs.each_ref().map(codes),
        split(vec!["division-by-zero"], vec!["division-by-zero"])
    );
    assert_eq!(runs.map(|it| it.unit.is_halted()), split(true, false));
    assert_eq!(
        statics(&run(Target::Recoil, "Create() { a = 5; a = 7 % log; b = 1; }", 0)),
        [0, 1, 0]
    );
    for target in ENGINES {
        let simulation = run(target, "Create() { b = 2147483647; ++b; a = b / -1; }", 0);
        assert_eq!(
            (codes(&simulation), simulation.unit.is_halted()),
            (vec!["division-overflow"], true)
        );
    }
}

#[test]
fn rand_includes_both_ends_and_gives_the_low_one_for_an_empty_range() {
    let text = "Create() { while (b < 100) { ++b; a = a | rand(1, 2); } log = rand(5, 2); }";
    assert_eq!(outcomes(text), [[1 | 2, 100, 5]; 3]);
    let ends = "Create() { while (b < 100) { ++b; a = a + rand(0, 1); } }";
    assert!(outcomes(ends).iter().all(|[ones, ..]| (25..75).contains(ones)));
}

#[test]
fn a_bad_piece() {
    let code = words![PushConst 1, EmitSfx 5, PushConst 1, PopStatic 0, PushConst 0, Return];
    let runs = ENGINES.map(|target| created(&raw(target, &[("Create", code)])));
    assert!(runs.iter().all(|it| codes(it) == ["bad-piece"]));
    assert_eq!(runs.map(|it| (it.unit.is_halted(), statics(&it)[0])), split((true, 0), (false, 1)));
}

#[test]
fn opcodes_differ_as_the_instruction_table_says() {
    let result = |word: u32| {
        let code = [
            words![PushConst 14, PushConst 4],
            &[word][..],
            words![PopStatic 0, PushConst 0, Return],
        ];
        let runs = ENGINES.map(|target| created(&raw(target, &[("Create", &code.concat())])));
        runs.map(|it| codes(&it).is_empty().then(|| statics(&it)[0]))
    };
    assert_eq!(result(0x1003_4001), split(Some(3), Some(2)));
    assert_eq!(result(0x1003_B000), [None, Some(2), None]);
    assert_eq!(result(0x1003_9000), [None, Some(224), None]);
    assert_eq!(result(0x1005_9000), split(Some(10), Some(0)));
    assert_eq!(result(0x1003_1400), split(Some(18), None));
    assert_eq!(result(0x1002_1000), [None; 3]);
}

#[test]
fn on_recoil_the_pop_after_play_sound_takes_a_local() {
    let code = words![PushConst 5, PushConst 6, PushConst 1, PlaySound 0, PopStack, PopStatic 0, StackAlloc, Return];
    let result = |target| statics(&created(&raw(target, &[("Create", code)])))[0];
    assert_eq!([result(Target::Tak), result(Target::Recoil)], [6, 5]);
}

#[test]
fn of_two_equal_names_recoil_takes_the_last() {
    let first = words![PushConst 1, PopStatic 0, PushConst 0, Return];
    let second = words![PushConst 2, PopStatic 0, PushConst 0, Return];
    let result =
        |target| statics(&created(&raw(target, &[("Create", first), ("Create", second)])))[0];
    assert_eq!(ENGINES.map(result), split(1, 2));
}
