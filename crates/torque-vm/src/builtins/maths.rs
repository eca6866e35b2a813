//! Functions of single floats, and chance.

use std::f64::consts::PI;

use super::{Builtin, Context, Reply, function, pure};
use crate::value::Value;

pub static BUILTINS: &[Builtin] = &[
    pure("mFloor(x)", |args| whole(args[0].float().floor())),
    pure("mCeil(x)", |args| whole(args[0].float().ceil())),
    pure("mAbs(x)", |args| Reply::Float(args[0].float().abs())),
    pure("mSqrt(x)", |args| Reply::Float(args[0].float().sqrt())),
    pure("mPow(x, power)", |args| of_one(args, |base| base.powf(args[1].float().into()))),
    pure("mLog(x)", |args| of_one(args, f64::ln)),
    pure("mSin(radians)", |args| of_one(args, f64::sin)),
    pure("mCos(radians)", |args| of_one(args, f64::cos)),
    pure("mTan(radians)", |args| of_one(args, f64::tan)),
    pure("mAsin(x)", |args| of_one(args, f64::asin)),
    pure("mAcos(x)", |args| of_one(args, f64::acos)),
    pure("mAtan(y, x)", |args| of_one(args, |rise| rise.atan2(args[1].float().into()))),
    pure("mRadToDeg(radians)", |args| of_one(args, |radians| radians * 180.0 / PI)),
    pure("mDegToRad(degrees)", |args| Reply::Float(to_radians(args[0].float()))),
    pure("mFloatLength(x, decimals)", |args| {
        let decimals = (args[1].integer() as u32).min(9) as usize;
        format!("{:.decimals$}", args[0].float()).to_lowercase().into_bytes().into()
    }),
    function("getRandom([low], [high])", random),
    function("getRandomSeed()", |context, _| Reply::Integer(context.machine.random_state)),
    // With no seed the engine takes the time of day; here runs stay repeatable.
    function("setRandomSeed([seed])", |Context { machine, .. }, args| {
        let from_clock = machine.options.seed.wrapping_add(machine.events.now as u32) as i32;
        machine.random_state = args.first().map_or(from_clock, Value::integer);
        Reply::NOTHING
    }),
];

/// The engine computes with doubles between a float argument and a float result.
#[inline]
fn of_one(args: &[Value], function: impl Fn(f64) -> f64) -> Reply {
    Reply::Float(function(args[0].float().into()) as f32)
}

pub fn to_radians(degrees: f32) -> f32 {
    (f64::from(degrees) * PI / 180.0) as f32
}

/// An x86 gives the least integer for any float that is out of range.
fn whole(value: f32) -> Reply {
    Reply::Integer(if value < i32::MAX as f32 { value as i32 } else { i32::MIN })
}

fn random(context: Context, args: &[Value]) -> Reply {
    let (low, high) = match args {
        [] => (0, 0),
        [high] => (0, high.integer()),
        [one, other, ..] => {
            (one.integer().min(other.integer()), one.integer().max(other.integer()))
        }
    };
    let state = &mut context.machine.random_state;
    *state = (i64::from(*state) * 16807 % i64::from(i32::MAX)) as i32;
    match (*state as u32).checked_rem(high.wrapping_sub(low).wrapping_add(1) as u32) {
        _ if args.is_empty() => {
            Reply::Float(*state as u32 as f32 * (1.0 / f64::from(i32::MAX)) as f32)
        }
        Some(offset) => Reply::Float(low.wrapping_add(offset as i32) as f32),
        None => {
            let message = "`getRandom` with an empty range would crash the game";
            context.machine.budget.fail(opsmith_base::Diagnostic::error("zero-divisor", message));
            Reply::NOTHING
        }
    }
}
