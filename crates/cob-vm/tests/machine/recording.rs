//! Recordings: statements, views at any moment, and the lives of threads.

use opsmith_cob_vm::{Activity, Cue, Ending, Fate, Moment, Plan, Recording, View};

use super::*;

fn planned(program: &Arc<Program>, calls: &[(u32, &str, &[i32])]) -> Simulation {
    let mut plan = Plan::default();
    for &(tick, name, arguments) in calls {
        plan.at(tick, Cue::Call(program.call_in(name).unwrap(), arguments.to_vec()));
    }
    Simulation::with_plan(program, 1, Arc::new(plan))
}

fn record(target: Target, text: &str) -> Recording {
    Recording::new(planned(&program(target, text), &[(0, "Create", &[])]), 100)
}

/// Lines count from the first of the test's own text.
fn line(recording: &Recording, address: u32) -> u32 {
    let (file, span) = recording.program().source_map().unwrap().statement_at(address).unwrap();
    file.line(span.start) - 1
}

fn moments(recording: &Recording) -> impl Iterator<Item = Moment> {
    let ticks = recording.tick_starts.windows(2).zip(0..);
    ticks.flat_map(|(pair, tick)| (0..pair[1] - pair[0]).map(move |step| Moment { tick, step }))
}

fn first_view_at(recording: &Recording, wanted: u32) -> View {
    let index = recording.statements.iter().position(|&it| line(recording, it) == wanted);
    recording.at(moments(recording).nth(index.unwrap()).unwrap())
}

#[test]
fn each_statement_is_one_step_and_a_loop_shows_its_test_every_time() {
    let text = "Create() {
        var count;
        count = 0;
        while (count < 2) {
            if (count) a = count * 2 + 1;
            ++count;
        }
    }";
    for target in ENGINES {
        let recording = record(target, text);
        let lines: Vec<_> = recording.statements.iter().map(|&it| line(&recording, it)).collect();
        assert_eq!(lines, [3, 4, 5, 6, 4, 5, 5, 6, 4, 8], "{target}");
    }
}

#[test]
fn a_view_is_of_the_state_just_before_its_statement() {
    let text = "Count() { while (1) { ++a; ++b; sleep 40; } }
                Create() { a = 0; b = 0; start-script Count(); start-script Count(); }";
    for target in ENGINES {
        let recording = record(target, text);
        let map = recording.program().source_map().unwrap();
        let mut increments = 0;
        for (moment, &address) in moments(&recording).zip(&recording.statements) {
            let view = recording.at(moment);
            assert_eq!(view.statement(), Some(address));
            assert_eq!(view.unit().statics().sum::<i32>(), increments, "{target} {moment:?}");
            assert_eq!(view.threads().filter(|it| it.activity == Activity::Running).count(), 1);
            let (file, span) = map.statement_at(address).unwrap();
            increments += i32::from(file.text()[span.start as usize] == b'+');
        }
        assert!(increments > 150);
    }
}

#[test]
fn a_seek_gives_what_a_plain_run_gives() {
    let text = "Create() { while (1) {
        a = rand(1, 30000); turn arm to y-axis a speed 40000; wait-for-turn arm around y-axis;
    } }";
    for target in ENGINES {
        let recording = record(target, text);
        let mut plain = planned(recording.program(), &[(0, "Create", &[])]);
        for tick in 1..=100 {
            plain.run_until(tick - 1);
            let view = recording.at(Moment { tick, step: 0 });
            assert_eq!(view.unit().piece(0), plain.unit.piece(0), "{target} {tick}");
            assert_eq!(view.unit().instructions(), plain.unit.instructions());
        }
    }
}

#[test]
fn a_view_names_locals_and_shows_each_engines_way_of_calling() {
    let text = "Inner(given) { var twice; twice = given * 2;
        a = twice; }
        Nap() { sleep 1000; }
        Create() { var own; own = 7; start-script Nap(); sleep 100;
        call-script Inner(21); }";
    let shown = |target| {
        let recording = record(target, text);
        let threads = first_view_at(&recording, 2).threads().collect::<Vec<_>>().into_iter();
        let frames = |thread: &opsmith_cob_vm::ThreadView| {
            let texts = thread.frames.iter();
            texts.map(|it| format!("{} {:?}", line(&recording, it.address), it.locals)).collect()
        };
        threads.map(|it| (it.activity, frames(&it))).collect::<Vec<(_, Vec<_>)>>()
    };
    let [inner, outer, nap] = [r#"2 [("given", 21), ("twice", 42)]"#, r#"5 [("own", 7)]"#, "3 []"];
    assert_eq!(
        shown(Target::Ta),
        [
            (Activity::Calling(2), vec![outer.into()]),
            (Activity::Sleeping(30), vec![nap.into()]),
            (Activity::Running, vec![inner.into()]),
        ]
    );
    assert_eq!(
        shown(Target::Recoil),
        [
            (Activity::Running, vec![inner.into(), outer.into()]),
            (Activity::Sleeping(33), vec![nap.into()]),
        ]
    );
}

#[test]
fn the_history_tells_who_killed_whom() {
    let text = "AimPrimary(heading, pitch) {
        signal 2; set-signal-mask 2;
        turn arm to y-axis heading speed 3000; wait-for-turn arm around y-axis;
        emit-sfx 257 from arm; return 1;
    }";
    let calls = [(5, "AimPrimary", &[9000, 0][..]), (10, "AimPrimary", &[1000, 0])];
    let recording = Recording::new(planned(&program(Target::Ta, text), &calls), 100);
    let history = &recording.history;
    let lives: Vec<_> = history.threads.iter().map(|it| (it.start, it.end)).collect();
    assert_eq!(lives, [(5, Some((10, Fate::Killed(1)))), (10, Some((15, Fate::Returned(1))))]);
    let waits: Vec<_> = history.threads.iter().flat_map(|it| it.waits.clone()).collect();
    assert_eq!(waits, [5..10, 10..15]);
    assert_eq!((history.signals[1].thread, history.signals[1].mask), (1, 2));
    let [(at, 1, _)] = history.effects[..] else { panic!("{:?}", history.effects) };
    assert_eq!(line(&recording, recording.at(at).statement().unwrap()), 4);
}

#[test]
fn a_fault_leads_to_the_turn_of_the_loop_that_met_it() {
    let text = "Create() { sleep 100; for (a = 3; a >= 0; --a) b = 6 / a; }";
    for (target, is_fatal) in ENGINES.into_iter().zip(split(true, false)) {
        let recording = record(target, text);
        let [(moment, fault)] = recording.faults[..] else { panic!("{:?}", recording.faults) };
        assert_eq!(fault.kind.code(), "division-by-zero");
        assert_eq!(recording.at(moment).unit().statics().collect::<Vec<_>>(), [0, 6, 0]);
        assert_eq!(recording.ending, is_fatal.then_some((3, Ending::Halted)));
        assert_eq!(recording.ticks(), 100);
    }
}

#[test]
fn an_endless_wait_leads_to_its_statement() {
    let text = "Create() { spin arm around y-axis speed 900; sleep 100; a = 1;
        wait-for-turn arm around y-axis; }";
    let recording = record(Target::Ta, text);
    let [(moment, fault)] = recording.faults[..] else { panic!("{:?}", recording.faults) };
    assert_eq!((fault.kind.code(), moment), ("endless-wait", Moment { tick: 3, step: 1 }));
}

#[test]
fn a_busy_run_is_cut_short_and_then_stands_still() {
    let text = "Create() { while (1) { for (a = 0; a < 1000; ++a) signal 4; sleep 1; } }";
    let recording = Recording::new(planned(&program(Target::Ta, text), &[(0, "Create", &[])]), 500);
    assert_eq!(recording.ending, Some((99, Ending::CutShort)));
    assert_eq!(recording.at(Moment { tick: 400, step: 0 }).unit().now(), 99);
}

#[test]
fn a_unit_is_killed_with_the_severity_that_is_given() {
    for target in ENGINES {
        let program = program(target, "Killed(severity, corpse) { a = severity; }");
        let mut plan = Plan::default();
        plan.at(9, Cue::KillWith(program.call_in("Killed").unwrap(), vec![77]));
        let recording = Recording::new(Simulation::with_plan(&program, 0, Arc::new(plan)), 50);
        assert_eq!(recording.ending, Some((9, Ending::Killed)));
        assert_eq!(recording.before(50).unit.static_named("a"), Some(77));
    }
}
