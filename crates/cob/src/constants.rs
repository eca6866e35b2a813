//! The names of ports and effects, which work without a header.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

use crate::Target;

/// A run of named values that count up from `first`, and the engines that have them.
struct Run {
    first: i32,
    targets: &'static [Target],
    names: &'static str,
}

const fn run(first: i32, targets: &'static [Target], names: &'static str) -> Run {
    Run { first, targets, names }
}

const ALL: &[Target] = &[Target::Ta, Target::Tak, Target::Recoil];
const TAK: &[Target] = &[Target::Tak];
const RECOIL: &[Target] = &[Target::Recoil];
const NOT_TAK: &[Target] = &[Target::Ta, Target::Recoil];
const NOT_TA: &[Target] = &[Target::Tak, Target::Recoil];

/// TA has ports above 20 only with the Demo Recorder's patch, which its mods rely on.
const PORTS: &[Run] = &[
    run(1, ALL, "ACTIVATION STANDINGMOVEORDERS STANDINGFIREORDERS HEALTH INBUILDSTANCE BUSY"),
    run(7, ALL, "PIECE_XZ PIECE_Y UNIT_XZ UNIT_Y UNIT_HEIGHT XZ_ATAN XZ_HYPOT ATAN HYPOT"),
    run(16, ALL, "GROUND_HEIGHT BUILD_PERCENT_LEFT YARD_OPEN BUGGER_OFF ARMORED"),
    run(21, TAK, "WEAPON_AIM_ABORTED WEAPON_READY WEAPON_LAUNCH_NOW"),
    run(26, TAK, "FINISHED_DYING ORIENTATION"),
    run(28, NOT_TA, "IN_WATER CURRENT_SPEED"),
    run(31, TAK, "MAGIC_DEATH"),
    run(32, ALL, "VETERAN_LEVEL"),
    run(34, NOT_TA, "ON_ROAD"),
    run(69, &[Target::Ta], "MIN_ID"),
    run(70, NOT_TAK, "MAX_ID MY_ID UNIT_TEAM UNIT_BUILD_PERCENT_LEFT UNIT_ALLIED"),
    run(75, RECOIL, "MAX_SPEED CLOAKED WANT_CLOAK GROUND_WATER_HEIGHT UPRIGHT POW PRINT HEADING"),
    run(83, RECOIL, "TARGET_ID LAST_ATTACKER_ID LOS_RADIUS AIR_LOS_RADIUS RADAR_RADIUS"),
    run(88, RECOIL, "JAMMER_RADIUS SONAR_RADIUS SONAR_JAM_RADIUS SEISMIC_RADIUS DO_SEISMIC_PING"),
    run(93, RECOIL, "CURRENT_FUEL TRANSPORT_ID SHIELD_POWER STEALTH CRASHING CHANGE_TARGET"),
    run(99, RECOIL, "CEG_DAMAGE COB_ID PLAY_SOUND KILL_UNIT"),
    run(106, RECOIL, "SET_WEAPON_UNIT_TARGET SET_WEAPON_GROUND_TARGET SONAR_STEALTH REVERSING"),
    run(110, RECOIL, "LUA0 LUA1 LUA2 LUA3 LUA4 LUA5 LUA6 LUA7 LUA8 LUA9"),
    run(120, RECOIL, "FLANK_B_MODE FLANK_B_DIR FLANK_B_MOBILITY_ADD FLANK_B_MAX_DAMAGE"),
    run(124, RECOIL, "FLANK_B_MIN_DAMAGE WEAPON_RELOADSTATE WEAPON_RELOADTIME WEAPON_ACCURACY"),
    run(128, RECOIL, "WEAPON_SPRAY WEAPON_RANGE WEAPON_PROJECTILE_SPEED"),
    run(131, RECOIL, "COB_MIN COB_MAX ABS GAME_FRAME KSIN KCOS KTAN SQRT"),
    // Scripts' headers spell these two without the engine's prefix.
    run(131, RECOIL, "MIN MAX"),
];

const EXPLOSIONS: &[Run] = &[
    run(1, ALL, "SHATTER EXPLODE_ON_HIT"),
    run(4, ALL, "FALL"),
    run(8, ALL, "SMOKE"),
    run(16, ALL, "FIRE"),
    run(32, ALL, "BITMAPONLY"),
    run(64, RECOIL, "NOCEGTRAIL"),
    run(128, RECOIL, "NOHEATCLOUD"),
    run(256, NOT_TAK, "BITMAP1"),
    run(512, NOT_TAK, "BITMAP2"),
    run(1024, NOT_TAK, "BITMAP3"),
    run(2048, NOT_TAK, "BITMAP4"),
    run(4096, NOT_TAK, "BITMAP5"),
    run(8192, NOT_TAK, "BITMAPNUKE"),
    run(16128, NOT_TAK, "BITMAPMASK"),
    run(16384, RECOIL, "RECURSIVE"),
    run(256, TAK, "EXPTYPE_SMALLEXPLOSION"),
    run(512, TAK, "EXPTYPE_MEDIUMEXPLOSION"),
    run(1024, TAK, "EXPTYPE_LARGEEXPLOSION"),
    run(2048, TAK, "EXPTYPE_XLARGEEXPLOSION"),
    run(4096, TAK, "EXPTYPE_BLOODEXPLOSION"),
    run(8192, TAK, "EXPTYPE_SMALLSMOKE"),
    run(16384, TAK, "EXPTYPE_MEDIUMSMOKE"),
    run(65536, TAK, "EXPTYPE_XLARGESMOKE"),
];

const EFFECTS: &[Run] = &[
    run(0, ALL, "SFXTYPE_VTOL SFXTYPE_THRUST SFXTYPE_WAKE1 SFXTYPE_WAKE2"),
    run(4, ALL, "SFXTYPE_REVERSEWAKE1 SFXTYPE_REVERSEWAKE2"),
    run(256, ALL, "SFXTYPE_POINTBASED SFXTYPE_WHITESMOKE SFXTYPE_BLACKSMOKE SFXTYPE_SUBBUBBLES"),
    run(1024, RECOIL, "SFX_CEG"),
    run(2048, RECOIL, "SFX_FIRE_WEAPON"),
    run(4096, RECOIL, "SFX_DETONATE_WEAPON"),
    run(16384, RECOIL, "SFX_GLOBAL"),
];

/// The port that patched TA and Recoil use for different things.
const DISPUTED_PORT: i32 = 75;

/// Where a constant is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// After `get` and `set`.
    Port,
    /// The flags of `explode`.
    Explosion,
    /// The type of `emit-sfx`.
    Effect,
}

/// A name that needs no header.
#[derive(Clone, Copy, Debug)]
pub struct Constant {
    /// The name, which is in capitals like a macro's.
    pub name: &'static str,
    /// Its value.
    pub value: i32,
    /// Where it is used.
    pub family: Family,
    /// The engines that give it this meaning.
    pub targets: &'static [Target],
}

/// Every constant.
pub fn all() -> impl Iterator<Item = Constant> {
    let families =
        [(Family::Port, PORTS), (Family::Explosion, EXPLOSIONS), (Family::Effect, EFFECTS)];
    families.into_iter().flat_map(|(family, runs)| {
        runs.iter().flat_map(move |&Run { first, targets, names }| {
            let values = names.split(' ').zip(first..);
            values.map(move |(name, value)| Constant { name, value, family, targets })
        })
    })
}

/// The constant of exactly this spelling.
pub fn named(name: &[u8]) -> Option<&'static Constant> {
    static BY_NAME: LazyLock<HashMap<&[u8], Constant>> =
        LazyLock::new(|| all().map(|constant| (constant.name.as_bytes(), constant)).collect());
    name.first().filter(|first| first.is_ascii_uppercase()).and_then(|_| BY_NAME.get(name))
}

/// Whether an engine has a port, with or without a name.
pub fn has_port(target: Target, port: i32) -> bool {
    /// Kingdoms' own scripts use ports up to here, of which many have no known name.
    const LAST_KINGDOMS_PORT: i32 = 46;
    static NAMED: LazyLock<HashSet<(usize, i32)>> = LazyLock::new(|| {
        let ports = all().filter(|constant| constant.family == Family::Port);
        ports
            .flat_map(|port| port.targets.iter().map(move |&it| (it as usize, port.value)))
            .collect()
    });
    match (target, port) {
        (Target::Ta, DISPUTED_PORT) | (Target::Tak, 1..=LAST_KINGDOMS_PORT) => true,
        // Older releases of Spring share variables through these.
        (Target::Recoil, 1024..5120) => true,
        _ => NAMED.contains(&(target as usize, port)),
    }
}

/// The best name for a value: the target's own, or for a port another engine's. A binary does not
/// record its engine, so such a port shows what the script was written for.
pub fn name_of(family: Family, value: i32, target: Target) -> Option<&'static str> {
    static BY_VALUE: LazyLock<HashMap<u64, &str>> = LazyLock::new(|| {
        let mut by_value = HashMap::default();
        for is_own in [true, false] {
            for constant in
                all().filter(|it| is_own || it.family == Family::Port && it.value != DISPUTED_PORT)
            {
                for &target in if is_own { constant.targets } else { ALL } {
                    by_value
                        .entry(key(constant.family, constant.value, target))
                        .or_insert(constant.name);
                }
            }
        }
        by_value
    });
    fn key(family: Family, value: i32, target: Target) -> u64 {
        (family as u64) << 40 | (target as u64) << 32 | u64::from(value as u32)
    }
    BY_VALUE.get(&key(family, value, target)).copied()
}
