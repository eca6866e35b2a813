//! What the machine adds to the language: limits, reports, files, stand-ins and copies.

use opsmith_base::SourceFile;
use opsmith_torque::compile::compile;
use opsmith_torque::{Dso, Target, generate};
use opsmith_torque_vm::{Limits, Machine, Options, StandIn, Stop, Transcript};

fn small_machine() -> Machine {
    let limits = Limits { steps: 2_000_000, depth: 100, memory: 4 << 20 };
    Machine::new(Options { limits, ..Options::default() })
}

fn run(machine: &mut Machine, host: &mut Transcript, script: &str) -> Result<(), Stop> {
    machine.run_source(host, &SourceFile::new("a.cs", script))?;
    machine.advance(host, 1000)
}

fn output_with(files: &[(&str, Vec<u8>)], script: &str) -> (Machine, Transcript) {
    let files = files.iter().map(|(path, content)| (path.to_string(), content.clone())).collect();
    let (mut machine, mut host) =
        (Machine::default(), Transcript { files, ..Transcript::default() });
    run(&mut machine, &mut host, script).unwrap();
    (machine, host)
}

fn dso_of(script: &str) -> Dso {
    compile(&SourceFile::new("a.cs", script), &Default::default()).into_result().unwrap()
}

fn codes(host: &Transcript) -> Vec<&str> {
    host.warnings.iter().map(|warning| warning.code).collect()
}

#[test]
fn what_would_hang_or_crash_the_game_is_an_error() {
    let cases = [
        ("while (1) $a++;", "step-limit"),
        ("function f() { schedule(0, 0, f); } f();", "step-limit"),
        ("function f() { f(); } f();", "depth-limit"),
        ("$code = \"eval($code);\"; eval($code);", "depth-limit"),
        ("while (1) $a[$n++ | 0] = \"some text that is long enough to matter\";", "memory-limit"),
        ("while (1) new ScriptObject();", "memory-limit"),
        ("echo(setWord(\"\", 2000000000, x));", "text-limit"),
        ("echo(1 % $nothing);", "zero-divisor"),
        ("if (1 % $nothing) echo(1); else echo(2);", "zero-divisor"),
        ("echo(getRandom(-1));", "zero-divisor"),
    ];
    for (script, code) in cases {
        let (mut machine, mut host) = (small_machine(), Transcript::default());
        let Err(Stop::Error(errors)) = run(&mut machine, &mut host, script) else {
            panic!("{script}")
        };
        assert_eq!((errors[0].code, &*host.output.to_string()), (code, ""), "{script}");
    }
}

#[test]
fn the_machine_goes_on_after_an_error_or_quit() {
    let (mut machine, mut host) = (small_machine(), Transcript::default());
    run(&mut machine, &mut host, "function f(%n) { return 1 + f(%n); }").unwrap();
    assert!(matches!(machine.call(&mut host, "f", &["1"]), Err(Stop::Error(_))));
    assert!(matches!(machine.execute(&mut host, "quit(); echo(1);"), Err(Stop::Quit)));
    assert_eq!(machine.evaluate(&mut host, "2 + strlen(abc)").unwrap(), "5");
    assert_eq!(host.output, "");
}

#[test]
fn reports_give_the_line_and_the_call_stack() {
    let script = "function Bot::aim(%this)\n{\n   for (%i = 0; %i < 3; %i++)\n      %this.gun.fire();\n   \
        return 5 % %this.ammo;\n}\nnew ScriptObject(Rex) { class = Bot; };\nRex.aim();\n";
    let (mut machine, mut host) = (Machine::default(), Transcript::default());
    let stop = run(&mut machine, &mut host, script).unwrap_err();
    let warnings: String =
        host.warnings.iter().map(|warning| warning.render("", false) + "\n").collect();
    insta::assert_snapshot!(format!("{warnings}{stop}"));
}

#[test]
fn every_kind_of_line_end_counts_in_a_warning() {
    let (_, host) = output_with(&[], "$a = 1;\r$a = 2;\r\n$a = 3;\nslip();");
    assert_eq!(host.warnings[0].labels[0].position().line, 4);
}

#[test]
fn exec_takes_the_compiled_file_unless_it_cannot() {
    let compiled = || dso_of("echo(compiled);").to_bytes();
    let source = || b"echo(source);".to_vec();
    let files = [
        ("both.cs", source()),
        ("both.cs.dso", compiled()),
        ("alone.cs.dso", compiled()),
        ("old.cs", source()),
        ("old.cs.dso", vec![33, 0, 0, 0]),
        ("map.mis", source()),
        ("map.mis.dso", compiled()),
    ];
    let script = r#"
        exec("Both.cs"); exec("alone.cs"); exec("old.cs"); exec("map.mis");
        function rewrite(%text) { %f = new FileObject(); %f.openForWrite("both.cs"); %f.writeLine(%text); }
        rewrite("echo(newer);"); exec("both.cs");
        rewrite("echo(;"); exec("both.cs");
        echo(exec("none.cs"));"#;
    let (_, host) = output_with(&files, script);
    assert_eq!(host.output, "compiled\ncompiled\nsource\nsource\nnewer\ncompiled\n0\n");
    assert_eq!(codes(&host), ["wrong-version", "syntax", "missing-file"]);
}

#[test]
fn exec_without_calls_only_assigns() {
    let prefs =
        b"$a = 1; $b = strlen(abc); function f() {} new SimObject(Made); echo(no);".to_vec();
    let script = r#"exec("prefs.cs", true); echo($a, "[", $b, "]", isObject(Made));"#;
    let (machine, host) = output_with(&[("prefs.cs", prefs)], script);
    assert_eq!(host.output, "1[]0\n");
    assert!(machine.require_function("f").is_err());
}

#[test]
fn writes_stay_in_memory_and_can_be_read_back() {
    let script = r#"
        $Pref::a = "x\ty"; $Pref::b = 2.5; export("$Pref::*", "prefs/a.cs"); deleteVariables("$Pref::*");
        exec("prefs/a.cs"); echo($Pref::a, $Pref::b);
        new SimGroup(Box) { size = 2; new ScriptObject(Lid); }; Box.save("prefs/box.cs"); Box.delete();
        exec("prefs/box.cs"); echo(Box.size, isObject("Box/Lid"));
        $f = new FileObject(); $f.openForAppend("log.txt"); $f.writeLine("two");
        $f.openForRead("log.txt"); while (!$f.isEOF()) echo($f.readLine());
        echo($f.openForWrite("../out.txt"), findFirstFile("prefs/*"), " ", findNextFile("prefs/*"));"#;
    let (machine, host) = output_with(&[("log.txt", b"one\n".to_vec())], script);
    assert_eq!(host.output, "x\ty2.5\n21\none\ntwo\n0prefs/a.cs prefs/box.cs\n");
    assert_eq!(host.files[0].1, b"one\n");
    let written: Vec<_> = machine.written_files().map(|(path, _)| path).collect();
    assert_eq!(written, ["log.txt", "prefs/a.cs", "prefs/box.cs"]);
}

#[test]
fn the_game_is_stood_in_for_and_a_slip_is_not() {
    let script = r#"
        datablock ItemData(Flag) { className = Pickup; };
        function Pickup::onAdd(%data, %item) { %item.playThread(0, "wave"); echo(%data.getName()); }
        function ShapeBase::height(%this) { return getWord(%this.getTransform(), 2); }
        $flag = new Item() { dataBlock = Flag; position = "1 2 3"; };
        function demo() { %text = "left over"; return isDemo(); }
        echo($flag.height(), "[", demo(), "]", $flag.getDataBlock() == Flag.getId());
        echo($flag.getType(), " ", RootGroup.getType());
        isDemmo();"#;
    let (machine, host) = output_with(&[], script);
    assert_eq!(host.output, "Flag\n3[]1\n35840 0\n");
    assert_eq!(codes(&host), ["unknown-function"]);
    let stand_ins: Vec<_> = machine.stand_ins().keys().map(StandIn::name).collect();
    assert_eq!(stand_ins, ["Item", "ItemData", "Item::playThread", "isDemo"]);
}

#[test]
fn a_copy_goes_its_own_way() {
    let script = "function f() { return 1; } package P { function f() { return 2; } };
        function g() { return f(); }";
    let (mut first, mut host) = output_with(&[], script);
    let mut second = first.clone();
    assert_eq!(second.execute(&mut host, "activatePackage(P); return $a = g();").unwrap(), "2");
    assert_eq!(first.call(&mut host, "g", &[]).unwrap(), "1");
    assert_eq!(first.global("$a"), "");
}

#[test]
fn long_chains_and_deep_groups_take_little_stack() {
    let terms = vec!["$one"; 20_000];
    let script = format!(
        "$one = 1; echo({}); echo(strlen({})); echo({});
        $top = $last = new SimGroup();
        for ($i = 0; $i < 20000; $i++) {{ $next = new SimGroup(); $last.add($next); $last = $next; }}
        $top.delete(); echo(isObject($last));",
        terms.join(" + "),
        terms.join(" @ "),
        terms.join(" && "),
    );
    assert_eq!(output_with(&[], &script).1.output, "20000\n20000\n1\n0\n");
}

#[test]
fn generated_programs_run_alike_from_source_and_compiled_and_damage_is_survived() {
    let outcome = |load: &dyn Fn(&mut Machine, &mut Transcript) -> Result<(), Stop>| {
        let limits = Limits { steps: 20_000, ..Limits::default() };
        let (mut machine, mut host) =
            (Machine::new(Options { limits, ..Options::default() }), Transcript::default());
        let code = load(&mut machine, &mut host).err().map(|stop| match stop {
            Stop::Error(errors) => errors[0].code,
            Stop::Quit => "quit",
        });
        (code, host.output)
    };
    for seed in 0..150 {
        let source = SourceFile::new("a.cs", generate::program(seed, Target::DEFAULT));
        let mut dso = compile(&source, &Default::default()).into_result().unwrap();
        let compiled =
            outcome(&|machine, host| machine.run_compiled(host, "a.cs.dso", &dso.to_bytes()));
        assert_ne!(compiled.0, Some("malformed"), "seed {seed}");
        if compiled.0 != Some("step-limit") {
            assert_eq!(
                compiled,
                outcome(&|machine, host| machine.run_source(host, &source)),
                "seed {seed}"
            );
        }
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..10 {
            let address = random.usize(..dso.code.len());
            let word = std::mem::replace(&mut dso.code[address], random.u32(..84));
            outcome(&|machine, host| machine.run_compiled(host, "a.cs.dso", &dso.to_bytes()));
            dso.code[address] = word;
        }
    }
}
