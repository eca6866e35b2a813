//! A game that embeds the machine: `cargo run -p opsmith-cob-vm --example embed`.

use opsmith_base::SourceFile;
use opsmith_cob::preprocess::NoIncludes;
use opsmith_cob::{Cob, Lexed, Options, Target, compile};
use opsmith_cob_vm::{Answer, Effect, Host, Program, Unit, ports};

const SCRIPT: &str = "
    piece turret, muzzle;
    AimPrimary(heading, pitch)
    {
        turn turret to y-axis heading speed <180> * get HEALTH / 100;
        wait-for-turn turret around y-axis;
        return 1;
    }
    FirePrimary() { emit-sfx SFXTYPE_WHITESMOKE from muzzle; }";

/// The game's own record of a unit.
#[derive(Default)]
struct Tank {
    health: i32,
    aim_function: u32,
    has_aimed: bool,
    effects: Vec<Effect>,
}

impl Host for Tank {
    fn get(&mut self, port: i32, arguments: [i32; 4]) -> i32 {
        match port {
            ports::HEALTH => self.health,
            _ => ports::compute(Target::Ta, port, arguments).unwrap_or(0),
        }
    }

    fn set(&mut self, _port: i32, _value: i32) {}

    fn effect(&mut self, effect: Effect) {
        self.effects.push(effect);
    }

    fn answered(&mut self, answer: Answer) {
        self.has_aimed |= answer.function == self.aim_function && answer.returned == Some(1);
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let source = Lexed::new(SourceFile::new("tank.bos", SCRIPT));
    let file = compile(&source, &Options::default(), &NoIncludes).outcome.into_result()?;

    // Once for each kind of unit.
    let program = Program::new(Cob::read(&file)?, Target::Ta, None);
    let aim = program.call_in("AimPrimary").ok_or("the script cannot aim")?;
    let fire = program.call_in("FirePrimary").ok_or("the script cannot fire")?;
    let turret = program.piece("turret").ok_or("the script has no turret")?;

    // Once for each unit.
    let mut tank = Tank { health: 50, aim_function: aim.function, ..Tank::default() };
    let mut unit = Unit::new(&program, 0);
    unit.call(aim, &[8192, 0], &mut tank);

    // Thirty times a second.
    for _ in 0..20 {
        unit.tick(&mut tank);
        if std::mem::take(&mut tank.has_aimed) {
            unit.call(fire, &[], &mut tank);
        }
        println!("tick {}: the turret is at {}", unit.now(), unit.piece(turret).rotation[1]);
        tank.effects.drain(..).for_each(|effect| println!("  {}", effect.describe(&program)));
    }
    unit.faults().iter().for_each(|fault| eprintln!("{}", fault.diagnostic(&program)));
    Ok(())
}
