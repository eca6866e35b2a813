//! The game's numbers. Distances are in field units and times in ticks.

/// Goes up whenever a change to the game can alter how a match ends. Replays record it.
pub const RULES_VERSION: u32 = 1;

/// The ticks in a second of real time.
pub const TICKS_PER_SECOND: u32 = 60;
/// The length of the longest match.
pub const TIME_LIMIT: u32 = 120 * TICKS_PER_SECOND;
/// The pause before each wave.
pub const WAVE_PAUSE: u32 = 45;
/// The waves in a level.
pub const WAVES: usize = 3;

/// The field's width. `x` grows to the right.
pub const FIELD_WIDTH: f32 = 480.0;
/// The field's height. `y` grows downwards.
pub const FIELD_HEIGHT: f32 = 480.0;
/// The least `y` that a ship can reach, as its own program sees the field.
pub const FRONT_LINE: f32 = 270.0;

/// The radius of a ship.
pub const SHIP_RADIUS: f32 = 10.0;
/// A ship's health at the start, and the most that it can have.
pub const MAX_HEALTH: u32 = 100;
/// The step of a `MOVE` until the program sets `speed`, and the longest step that is free.
pub const CRUISE_SPEED: f32 = 3.0;
/// The longest step of a `MOVE`.
pub const MAX_SPEED: f32 = 6.0;

/// A ship's energy at the start, and the most that it can have.
pub const MAX_ENERGY: f32 = 100.0;
/// The energy regained in each tick.
pub const ENERGY_PER_TICK: f32 = 0.25;
/// The energy that a tick of movement takes for each unit of speed above [`CRUISE_SPEED`].
pub const BOOST_COST: f32 = 0.25;
/// The energy that a shot takes.
pub const SHOT_COST: f32 = 6.0;
/// The energy that raising the shield takes.
pub const SHIELD_COST: f32 = 25.0;
/// How long the shield stays up.
pub const SHIELD_TICKS: u32 = 30;

/// The ticks from one shot to the next.
pub const RELOAD_TICKS: u32 = 10;
/// How far a ship's bullet flies in a tick.
pub const SHOT_SPEED: f32 = 8.0;
/// The radius of any bullet.
pub const BULLET_RADIUS: f32 = 3.0;
/// The health that a rival's bullet or a meteor takes in a duel.
pub const DUEL_DAMAGE: u32 = 10;
/// The health that a collision with an enemy takes.
pub const RAM_DAMAGE: u32 = 25;
/// An enemy that goes this long without a hit is whole again. The mothership does not mend.
pub const MEND_TICKS: u32 = 60;
/// When meteors start to fall in a duel.
pub const STORM_START: u32 = 20 * TICKS_PER_SECOND;

/// The radius of a repair kit.
pub const REPAIR_RADIUS: f32 = 10.0;
/// The health that a repair kit restores.
pub const REPAIR_HEALTH: u32 = 15;
/// One destroyed enemy in this many drops a repair kit.
pub const REPAIR_ODDS: u32 = 8;
/// How far a repair kit falls in a tick.
pub const REPAIR_SPEED: f32 = 1.25;

/// The points for each hit on a rival.
pub const DUEL_HIT_POINTS: u32 = 100;
/// The points at a victory for each unit of health left.
pub const POINTS_PER_HEALTH: u32 = 10;
/// The points at a victory for each second left.
pub const POINTS_PER_SECOND: u32 = 10;

/// What a built-in gives for a distance or a time when there is nothing to measure.
pub const NOTHING: f32 = 999.0;
/// The distance within which `bullet_near()` holds.
pub const NEAR: f32 = 60.0;
