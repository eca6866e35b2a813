//! Call-ins, hosts, the default life, traces and profiles.

use opsmith_cob_vm::{Cue, Host, LUA_PORTS, Plan, Profile, Unit, ports};

use crate::*;

fn live(target: Target, text: &str) -> Simulation {
    let program = program(target, text);
    let (plan, last_tick) = Plan::life(&program, None);
    let mut simulation = Simulation::with_plan(&program, 0, Arc::new(plan));
    simulation.unit.start_trace();
    simulation.run_until(last_tick);
    simulation
}

fn timeline(simulation: &mut Simulation) -> Vec<String> {
    let records = simulation.unit.take_trace().into_iter();
    records
        .map(|it| format!("{} {}", it.tick, it.event.describe(simulation.unit.program())))
        .collect()
}

#[test]
fn ta_queues_most_call_ins_and_recoil_none() {
    let at_once = ENGINES.map(|target| {
        let mut simulation =
            run(target, "Activate() { a = 1; } SweetSpot(piecenum) { piecenum = 4; }", 0);
        simulation.call("Activate", &[]);
        simulation.call("SweetSpot", &[]);
        assert_eq!(simulation.answer("SweetSpot").unwrap().parameters(), [4]);
        statics(&simulation)[0]
    });
    assert_eq!(at_once, split(0, 1));
}

#[test]
fn a_planned_call_begins_in_its_tick() {
    for target in ENGINES {
        let program = program(target, "Activate() { hide arm; }");
        let mut plan = Plan::default();
        plan.every(5, Some(10), Cue::Call(program.call_in("Activate").unwrap(), Vec::new()));
        let mut simulation = Simulation::with_plan(&program, 0, Arc::new(plan));
        simulation.unit.start_trace();
        simulation.run_until(24);
        let mut lines = timeline(&mut simulation);
        lines.retain(|line| line.contains("hide") || line.contains("called"));
        assert_eq!(
            lines,
            ["5 called by the game ()", "5 hide arm", "15 called by the game ()", "15 hide arm"]
        );
    }
}

#[test]
fn the_life_goes_through_its_stages_in_order() {
    let stage = |name, digit| format!("{name} {{ log = log * 10 + {digit}; return 1; }}");
    let names = [
        "Activate()",
        "StartMoving()",
        "AimPrimary(h, p)",
        "FirePrimary()",
        "Deactivate()",
        "Killed(s, c)",
    ];
    let text: String = names.into_iter().zip(1..).map(|(name, digit)| stage(name, digit)).collect();
    for target in [Target::Ta, Target::Recoil] {
        let simulation =
            live(target, &format!("Create() {{ log = 0; a = get BUILD_PERCENT_LEFT; }} {text}"));
        assert_eq!((statics(&simulation), simulation.is_over()), ([100, 0, 123_423_456], true));
    }
}

#[test]
fn a_weapon_fires_only_on_the_answer_that_its_engine_wants() {
    let shots = |target, answer| {
        let text = format!(
            "Create() {{ a = 0; }} AimPrimary(h, p) {{ return {answer}; }} FirePrimary() {{ ++a; }}"
        );
        statics(&live(target, &text))[0]
    };
    assert_eq!([0, 1, 2].map(|answer| shots(Target::Ta, answer)), [0, 2, 2]);
    assert_eq!([0, 1, 2].map(|answer| shots(Target::Recoil, answer)), [0, 2, 0]);
}

#[test]
fn a_script_that_switches_its_unit_gets_the_call_in() {
    let text = "Activate() { ++a; } Create() { sleep 1; set ACTIVATION to 5; sleep 1; set ACTIVATION to 1; }";
    assert_eq!(outcomes(text), [[1, 0, 0]; 3]);
}

#[test]
fn recoil_turns_show_in_a_fire_call_in_into_a_flash() {
    let flashes = |target| {
        timeline(&mut live(target, "FirePrimary() { show arm; }"))
            .iter()
            .any(|it| it.ends_with("flash at arm"))
    };
    assert_eq!([flashes(Target::Ta), flashes(Target::Recoil)], [false, true]);
}

struct Doubler;

impl Host for Doubler {
    fn get(&mut self, port: i32, arguments: [i32; 4]) -> i32 {
        arguments.iter().fold(port, |digits, argument| digits * 10 + argument)
    }

    fn set(&mut self, _: i32, _: i32) {}

    fn lua(&mut self, name: &str, values: &mut [i32; LUA_PORTS], count: usize) {
        assert_eq!((name, count), ("lua_F", 1));
        values[1] = values[0] * 2;
    }
}

#[test]
fn recoil_hands_a_lua_call_to_the_host() {
    let text = "lua_F(n) { log = n; return 0; }
                Create() { a = 1 + get 7(1, 2, 3, 4); call-script lua_F(21); b = get 111; }";
    let outcomes = ENGINES.map(|target| {
        let program = program(target, text);
        let mut unit = Unit::new(&program, 0);
        unit.call(program.call_in("Create").unwrap(), &[], &mut Doubler);
        unit.tick(&mut Doubler);
        unit.statics().collect::<Vec<_>>()
    });
    assert_eq!(outcomes, split(vec![71235, 1_110_000, 21], vec![71235, 42, 0]));
}

#[test]
fn arithmetic_ports() {
    let compute = |target, port, first, second| ports::compute(target, port, [first, second, 0, 0]);
    assert_eq!(compute(Target::Ta, ports::HYPOT, 3, -4), Some(5));
    assert_eq!(compute(Target::Ta, ports::XZ_HYPOT, (3 << 16) - 4, 0), Some(5 << 16));
    assert_eq!(compute(Target::Recoil, ports::XZ_HYPOT, 3 << 16 | 0xFFFC, 0), Some(5 << 16));
    assert_eq!(compute(Target::Recoil, ports::ATAN, -1, 0), Some(-16384));
    assert_eq!(compute(Target::Recoil, ports::KSIN, 16384, 0), Some(1024));
    assert_eq!(compute(Target::Ta, ports::ABS, -1, 0), None);
}

#[test]
fn a_copy_goes_on_as_the_original_does() {
    let mut original = run(
        Target::Recoil,
        "Create() { while (1) { a = a + rand(1, 999); sleep rand(1, 99); } }",
        20,
    );
    let (mut copy, before) = (original.clone(), statics(&original));
    original.run_until(90);
    (21..=90).for_each(|tick| copy.run_until(tick));
    assert_eq!(statics(&copy), statics(&original));
    assert_ne!(statics(&copy), before);
}

#[test]
fn a_profile_counts_instructions_threads_and_lines() {
    let text = "Child() {\n b = 1;\n}\nCreate() {\n start-script Child();\n if (b) {\n a = 1;\n a = 2;\n }\n b = 0;\n}";
    let program = program(Target::Ta, text);
    let mut simulation = Simulation::new(&program, 0);
    simulation.unit.start_profile(Profile::new(&program));
    simulation.call("Create", &[]);
    let profile = simulation.unit.take_profile().unwrap();
    let work: Vec<_> =
        profile.functions(&program).iter().map(|it| (it.instructions, it.threads)).collect();
    assert_eq!((work, simulation.unit.instructions()), (vec![(4, 1), (7, 1)], 11));
    let unrun: Vec<_> = profile.coverage(&program).1.into_iter().map(|it| it.lines).collect();
    assert_eq!(unrun, [8..=9]);
}
