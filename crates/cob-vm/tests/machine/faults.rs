//! What the reports say, and that no script can hang the machine or use up its memory.

use crate::*;

fn reports(program: &Arc<Program>, ticks: u32) -> Vec<String> {
    let mut simulation = Simulation::new(program, 0);
    simulation.unit.set_budget(100_000);
    simulation.call("Create", &[]);
    simulation.run_until(ticks);
    simulation.unit.check_waits();
    simulation.unit.faults().iter().map(|fault| fault.diagnostic(program).to_string()).collect()
}

fn assert_report(target: Target, text: &str, start: &str) {
    let reports = reports(&program(target, text), 200);
    assert!(reports.len() == 1 && reports[0].contains(start), "{target}: {text}: {reports:#?}");
}

#[test]
fn a_report_names_function_line_and_tick() {
    let text = "Share(n) {\n  a = 6 / n;\n}\nCreate() { sleep 100; call-script Share(0); }";
    assert_eq!(
        reports(&program(Target::Recoil, text), 9),
        [
            "unit.bos:3:3: warning[division-by-zero]: division by zero, in `Share` at tick 4 (reached from `Create`)"
        ]
    );
}

#[test]
fn a_report_on_a_compiled_file_points_into_its_decompiled_text() {
    let code = words![PushConst 1, PushConst 0, Div, PopStatic 0, PushConst 0, Return];
    let program = raw(Target::Tak, &[("Create", code)]);
    let label = &created(&program).unit.faults()[0].diagnostic(&program).labels[0];
    assert!(label.file.text()[label.span.start as usize..].starts_with(b"global_0"));
}

#[test]
fn loops_that_never_yield() {
    for target in ENGINES {
        assert_report(target, "Create() { while (1) { a = 1; } }", "error[never-yields]");
    }
    assert_report(Target::Recoil, "Create() { while (1) { sleep -5; } }", "never-yields");
    assert_report(
        Target::Recoil,
        "Nap() { } Create() { while (1) { call-script Nap(); } }",
        "never-yields",
    );
    assert_eq!(
        reports(
            &program(Target::Ta, "Nap() { } Create() { while (1) { call-script Nap(); } }"),
            99
        ),
        [""; 0]
    );
}

#[test]
fn growth_without_end_is_stopped() {
    let halts_with = |text| codes(&run(Target::Recoil, text, 99));
    assert_eq!(halts_with("Create() { call-script Create(); }"), ["stack-overflow"]);
    assert_eq!(
        halts_with("Create() { start-script Create(); start-script Create(); }"),
        ["too-many-threads"]
    );
}

#[test]
fn waits_that_cannot_end() {
    let wait = "wait-for-turn arm around y-axis;";
    let stalled = format!("Create() {{ turn arm to y-axis 9 speed 0; {wait} }}");
    assert_report(
        Target::Recoil,
        &stalled,
        "error[endless-wait]: the wait for the turn of `arm` (y-axis)",
    );
    assert_report(
        Target::Ta,
        &format!("Create() {{ spin arm around y-axis speed 90; {wait} }}"),
        "endless-wait",
    );

    let rescued = |first, second| {
        format!(
            "Free() {{ sleep 3000; {second} }} Create() {{ start-script Free(); {first} {wait} }}"
        )
    };
    let text = rescued("turn arm to y-axis 9 speed 0;", "turn arm to y-axis 9 speed 90;");
    assert_report(Target::Recoil, &text, "warning[stalled-wait]");
    let text = rescued("spin arm around y-axis speed 90;", "stop-spin arm around y-axis;");
    assert_eq!(reports(&program(Target::Ta, &text), 200), [""; 0]);
}

#[test]
fn a_query_must_not_yield() {
    let mut simulation = run(Target::Ta, "QueryPrimary(piecenum) { sleep 1; }", 0);
    simulation.call("QueryPrimary", &[]);
    assert_eq!(codes(&simulation), ["query-yields"]);
}

#[test]
fn broken_code_ends_its_thread() {
    let fault = |code: &[u32]| codes(&created(&raw(Target::Ta, &[("Create", code)])));
    assert_eq!(fault(&[7]), ["unknown-opcode"]);
    assert_eq!(fault(words![Jump 999]), ["end-of-code"]);
    assert_eq!(fault(words![StartScript 9 0]), ["bad-operand"]);
    assert_eq!(fault(words![PushLocal 4, Return]), ["local-without-slot"]);
}
