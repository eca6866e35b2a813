//! What the game can tell a script, in the units that people think in.

use opsmith::cob::constants::{Family, name_of};
use opsmith::cob::{Target, call_ins};
use opsmith::cob_vm::{Program, ports};
use serde::Serialize;
use tsify::Tsify;

/// 1 in a script's fixed point, and its full turn.
pub const ONE: f64 = 65536.0;

/// A number that the user can set.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct UnitDial {
    pub name: &'static str,
    /// The least and the most that the engine passes, and the step between values, where known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<(f64, f64, f64)>,
    pub initial: f64,
    /// Stands after the number.
    pub unit: &'static str,
    /// Whether the engine leaves no choice, as for a parameter that is there for the answer.
    pub is_fixed: bool,
    /// What the script gets for 1.
    #[serde(skip)]
    factor: f64,
    /// Whether the script gets the lower 16 bits alone.
    #[serde(skip)]
    is_unsigned: bool,
}

/// A function that the engine calls, with its parameters.
#[derive(Debug, Serialize, Tsify)]
pub struct UnitCallIn {
    pub name: String,
    pub dials: Vec<UnitDial>,
}

/// A port that the script reads.
#[derive(Debug, Serialize, Tsify)]
pub struct UnitPort {
    pub port: i32,
    pub dial: UnitDial,
}

/// All the controls of a script.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct UnitControls {
    #[tsify(type = r#""ta" | "tak" | "recoil""#)]
    pub engine: &'static str,
    pub call_ins: Vec<UnitCallIn>,
    pub ports: Vec<UnitPort>,
}

impl UnitControls {
    pub fn of(program: &Program) -> Self {
        let target = program.target();
        let call_in = |(name, index): (&String, u32)| {
            call_ins::find(name.as_bytes(), target).filter(|_| name != "Create")?;
            program.call_in(name).filter(|it| it.function == index && !is_question(name, it))?;
            Some(UnitCallIn { name: name.clone(), dials: parameters(name, target) })
        };
        let ports = program.state_ports().into_iter();
        Self {
            engine: target.into(),
            call_ins: program.functions().iter().zip(0..).filter_map(call_in).collect(),
            ports: ports.map(|port| UnitPort { port, dial: port_dial(port, target) }).collect(),
        }
    }
}

/// `Killed` answers too, but it is worth watching.
fn is_question(name: &str, call_in: &opsmith::cob_vm::CallIn) -> bool {
    call_in.is_query && name != "Killed"
}

impl UnitDial {
    pub const PLAIN: Self = Self {
        name: "",
        range: None,
        initial: 0.0,
        unit: "",
        is_fixed: false,
        factor: 1.0,
        is_unsigned: false,
    };
    const FIXED: Self = Self { is_fixed: true, ..Self::PLAIN };

    fn whole(least: i32, most: i32, initial: i32) -> Self {
        let range = Some((least.into(), most.into(), 1.0));
        Self { range, initial: initial.into(), ..Self::PLAIN }
    }

    fn percent(least: i32, initial: i32) -> Self {
        Self { unit: "%", ..Self::whole(least, 100, initial) }
    }

    pub fn angle(reach: i32, initial: i32, target: Target) -> Self {
        let is_unsigned = target != Target::Recoil;
        Self { unit: "°", factor: ONE / 360.0, is_unsigned, ..Self::whole(-reach, reach, initial) }
    }

    /// The number that the script gets.
    pub fn raw(&self, shown: f64) -> i32 {
        let raw = (shown * self.factor).round() as i32;
        match (self.unit, self.is_unsigned) {
            (_, true) => raw & 0xFFFF,
            ("°", false) => (raw as i16).into(),
            _ => raw,
        }
    }

    /// The number that the user sees.
    pub fn shown(&self, raw: i32) -> f64 {
        f64::from(if self.is_unsigned { (raw as i16).into() } else { raw }) / self.factor
    }
}

/// A dial for each parameter of a call-in; none for another function.
pub fn parameters(call_in: &str, target: Target) -> Vec<UnitDial> {
    let names = call_ins::find(call_in.as_bytes(), target).map_or(&[][..], |it| it.parameters);
    names.iter().map(|&name| UnitDial { name, ..parameter(call_in, name, target) }).collect()
}

fn parameter(call_in: &str, name: &str, target: Target) -> UnitDial {
    match (call_in, name) {
        ("StartBuilding", "pitch") if target == Target::Ta => UnitDial::FIXED,
        ("TurnDirection", _) => UnitDial { initial: 1.0, ..UnitDial::PLAIN },
        ("HitByWeapon", "pitch" | "roll") => UnitDial::PLAIN,
        (_, "heading" | "direction") => UnitDial::angle(180, 45, target),
        (_, "pitch") => UnitDial::angle(90, 10, target),
        (_, "anglex" | "anglez") => {
            let reach = match target {
                Target::Recoil => 500,
                _ if call_in == "RockUnit" => 800,
                _ => 400,
            };
            UnitDial::whole(-reach, reach, reach / 2)
        }
        (_, "severity") => UnitDial::percent(1, 50),
        (_, "healthpercent") => UnitDial::percent(0, 50),
        (_, "milliseconds") => UnitDial { unit: " ms", ..UnitDial::whole(0, 10_000, 3000) },
        (_, "level") => UnitDial::whole(0, 4, 4),
        (_, "reversing") => UnitDial::whole(0, 1, 0),
        (_, "weapon") => UnitDial::whole(0, 2, 0),
        ("MoveRate", _) => UnitDial::whole(0, 3, 1),
        (_, "rate" | "windspeed") => UnitDial { initial: 1500.0, ..UnitDial::PLAIN },
        (_, "height") => UnitDial { factor: ONE, ..UnitDial::whole(0, 100, 20) },
        (_, "damage") => UnitDial { factor: 100.0, initial: 40.0, ..UnitDial::PLAIN },
        (_, "unitid" | "attacker") => UnitDial { initial: 2.0, ..UnitDial::PLAIN },
        (_, "corpsetype" | "zero") => UnitDial::FIXED,
        _ => UnitDial::PLAIN,
    }
}

/// The dial of a port. One that has no name on any engine has an empty one.
pub fn port_dial(port: i32, target: Target) -> UnitDial {
    let name = name_of(Family::Port, port, target).unwrap_or("");
    let dial = match (port, name) {
        (ports::HEALTH | ports::BUILD_PERCENT_LEFT, _) => UnitDial::percent(0, 0),
        (ports::STANDINGMOVEORDERS | ports::STANDINGFIREORDERS, _) => UnitDial::whole(0, 2, 0),
        (_, "CURRENT_SPEED" | "MAX_SPEED") if target == Target::Recoil => {
            let range = Some((0.0, 300.0, 1.0));
            UnitDial { range, unit: "/s", factor: ONE / 30.0, ..UnitDial::PLAIN }
        }
        (_, "ACTIVATION" | "INBUILDSTANCE" | "BUSY" | "YARD_OPEN" | "BUGGER_OFF" | "ARMORED")
        | (_, "IN_WATER" | "ON_ROAD" | "CLOAKED" | "WANT_CLOAK" | "UPRIGHT" | "CRASHING")
        | (_, "STEALTH" | "SONAR_STEALTH" | "REVERSING") => UnitDial::whole(0, 1, 0),
        _ => UnitDial::PLAIN,
    };
    UnitDial { name, ..dial }
}
