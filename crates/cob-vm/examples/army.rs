//! Many units alive at once, ticked in step as in a game: `army FILE.cob UNITS TICKS`.
//! They start to move at tick 1, and aim and fire in every 60 ticks.

use opsmith_cob::{Cob, Target};
use opsmith_cob_vm::{Host, Program, Unit, ports};

struct Healthy;

impl Host for Healthy {
    fn get(&mut self, port: i32, _arguments: [i32; 4]) -> i32 {
        if port == ports::HEALTH { 100 } else { 0 }
    }

    fn set(&mut self, _port: i32, _value: i32) {}
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [path, units, ticks] = &arguments[..] else {
        return Err("usage: army FILE.cob UNITS TICKS".into());
    };
    let program = Program::new(Cob::read(&std::fs::read(path)?)?, Target::Ta, None);
    let mut army: Vec<_> = (0..units.parse()?).map(|seed| Unit::new(&program, seed)).collect();
    let order = |army: &mut [Unit], name, arguments: &[i32]| {
        if let Some(call_in) = program.call_in(name) {
            army.iter_mut().for_each(|unit| _ = unit.call(call_in, arguments, &mut Healthy));
        }
    };
    for name in ["Create", "Activate", "StartMoving"] {
        order(&mut army, name, &[]);
    }
    for tick in 1..=ticks.parse::<u32>()? {
        match tick % 60 {
            30 => order(&mut army, "AimPrimary", &[8192, 1820]),
            59 => order(&mut army, "FirePrimary", &[]),
            _ => {}
        }
        army.iter_mut().for_each(|unit| unit.tick(&mut Healthy));
    }
    println!("{} instructions", army.iter().map(Unit::instructions).sum::<u64>());
    Ok(())
}
