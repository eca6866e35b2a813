//! The ports that the machine and the stand-in game use, and those that are only arithmetic.

use std::f64::consts::TAU;

use opsmith_cob::Target;
use opsmith_cob::constants::{self, Family};

macro_rules! ports {
    ($($name:ident = $number:literal),* $(,)?) => {
        $(#[doc = concat!("Port ", $number, ".")] pub const $name: i32 = $number;)*

        #[test]
        fn the_numbers_are_the_compilers() {
            $(assert_eq!(named(stringify!($name)), Some($number));)*
        }
    };
}

ports! {
    ACTIVATION = 1, STANDINGMOVEORDERS = 2, STANDINGFIREORDERS = 3, HEALTH = 4, INBUILDSTANCE = 5,
    BUSY = 6, PIECE_XZ = 7, PIECE_Y = 8, UNIT_XZ = 9, UNIT_Y = 10, UNIT_HEIGHT = 11, XZ_ATAN = 12,
    XZ_HYPOT = 13, ATAN = 14, HYPOT = 15, GROUND_HEIGHT = 16, BUILD_PERCENT_LEFT = 17, YARD_OPEN = 18, BUGGER_OFF = 19,
    ARMORED = 20, CURRENT_SPEED = 29, MIN_ID = 69, MAX_ID = 70, MY_ID = 71, MAX_SPEED = 75, POW = 80,
    LUA0 = 110, COB_MIN = 131, COB_MAX = 132, ABS = 133, GAME_FRAME = 134, KSIN = 135, KCOS = 136,
    KTAN = 137, SQRT = 138,
}

/// 1 in fixed point, and a full turn.
const ONE: f64 = 65536.0;

/// The port of this name, in any letter case, or of this number.
pub fn named(name: &str) -> Option<i32> {
    let constant = constants::named(name.to_ascii_uppercase().as_bytes());
    constant.filter(|it| it.family == Family::Port).map(|it| it.value).or_else(|| name.parse().ok())
}

/// The value of a port that depends on its arguments alone. `XZ_ATAN` is for a heading of 0.
pub fn compute(target: Target, port: i32, [first, second, ..]: [i32; 4]) -> Option<i32> {
    let is_recoil = target == Target::Recoil;
    let (left, right) = (f64::from(first), f64::from(second));
    let unpacked = || {
        let z = first as i16;
        let x = if is_recoil { first >> 16 } else { first.wrapping_sub(z.into()) >> 16 };
        (f64::from(x), f64::from(z))
    };
    let angle = |(across, along): (f64, f64)| (across.atan2(along) * ONE / TAU) as i32;
    let unsigned = |angle: i32| if is_recoil { angle } else { angle & 0xFFFF };
    let radians = || left * TAU / ONE;
    Some(match port {
        XZ_ATAN => unsigned(angle(unpacked())) + if is_recoil { 32768 } else { 0 },
        XZ_HYPOT => (unpacked().0.hypot(unpacked().1) * ONE) as i32,
        ATAN => unsigned(angle((left, right))),
        HYPOT => left.hypot(right) as i32,
        _ if !is_recoil => return None,
        POW => ((left / ONE).powf(right / ONE) * ONE) as i32,
        COB_MIN => first.min(second),
        COB_MAX => first.max(second),
        ABS => first.wrapping_abs(),
        KSIN => (1024.0 * radians().sin()) as i32,
        KCOS => (1024.0 * radians().cos()) as i32,
        KTAN => (1024.0 * radians().tan()) as i32,
        SQRT => left.sqrt() as i32,
        _ => return None,
    })
}
