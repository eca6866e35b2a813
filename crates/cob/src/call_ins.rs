//! The functions that engines call by name.

use crate::Target;

/// A function that an engine calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallIn {
    /// The usual names of its parameters.
    pub parameters: &'static [&'static str],
    /// Whether the engine uses what it returns.
    pub has_result: bool,
}

impl CallIn {
    /// Whether the function answers with a piece in this parameter.
    pub fn is_piece(&self, parameter: usize) -> bool {
        self.parameters.get(parameter).is_some_and(|name| name.starts_with("piecenum"))
    }
}

/// The call-in of exactly this name. Weapons may be numbered, or have TA's names.
pub fn find(name: &[u8], target: Target) -> Option<CallIn> {
    let name = std::str::from_utf8(name).ok()?;
    let weapon_stem = || {
        let stem = name.trim_end_matches(|character: char| character.is_ascii_digit());
        let numbered = (stem != name).then(|| stem.strip_suffix("Weapon").unwrap_or(stem));
        numbered.or_else(|| {
            ["Primary", "Secondary", "Tertiary"].iter().find_map(|it| name.strip_suffix(it))
        })
    };
    let is_kingdoms = target == Target::Tak;
    let parameters: &[&str] = match (weapon_stem(), name) {
        (Some("Aim"), _) => return answers(&["heading", "pitch"]),
        (Some("Query" | "AimFrom"), _) => &["piecenum"],
        (Some("Fire" | "EndBurst" | "MoveRate"), _) => &[],
        (Some("Shot"), _) => &["zero"],
        (Some("BlockShot"), _) => &["targetid", "block", "usertarget"],
        (Some("TargetWeight"), _) => &["targetid", "weight"],
        (_, "Killed") if is_kingdoms => return answers(&["severity", "corpsetype", "damagetype"]),
        (_, "Killed") => return answers(&["severity", "corpsetype"]),
        (_, "HitByWeaponId") => return answers(&["anglez", "anglex", "weaponid", "damage"]),
        (_, "HitByWeapon") if is_kingdoms => &["attacker", "pitch", "roll", "severity"],
        (_, "HitByWeapon" | "RockUnit") => &["anglex", "anglez"],
        (_, "Create" | "Activate" | "Deactivate" | "StopMoving" | "StopBuilding") => &[],
        (_, "EndTransport" | "Destroy" | "Falling" | "Landed" | "StartUnload" | "Start") => &[],
        (_, "SweetSpot" | "QueryBuildInfo" | "QueryNanoPiece" | "QueryBlood") => &["piecenum"],
        (_, "QueryTransport") if target == Target::Recoil => &["piecenum", "height"],
        (_, "QueryTransport") => &["piecenum"],
        (_, "QueryLandingPad") => &["piecenum1", "piecenum2", "piecenum3", "piecenum4"],
        (_, "QueryLandingPadCount") => &["count"],
        (_, "StartMoving") if target == Target::Recoil => &["reversing"],
        (_, "StartMoving") => &[],
        (_, "StartBuilding") => &["heading", "pitch"],
        (_, "SetMaxReloadTime") => &["milliseconds"],
        (_, "TargetCleared" | "FireWeapon") => &["weapon"],
        (_, "TakeDamage") => &["healthpercent"],
        (_, "setSFXoccupy") => &["level"],
        (_, "SetDirection" | "TurnDirection") => &["direction"],
        (_, "SetSpeed" | "MoveRate") => &["rate"],
        (_, "BeginTransport") => &["height"],
        (_, "TransportPickup" | "UnitDestroyed") => &["unitid"],
        (_, "TransportDrop") => &["unitid", "position"],
        (_, "AimWeapon") => &["heading", "pitch", "weapon"],
        (_, "QueryWeapon") => &["piecenum", "weapon"],
        (_, "Dying") => &["damagetype"],
        (_, "WindChange") => &["windspeed", "direction"],
        (_, "TriggerHit") => &["trigger", "unitid"],
        _ => return None,
    };
    Some(CallIn { parameters, has_result: false })
}

fn answers(parameters: &'static [&'static str]) -> Option<CallIn> {
    Some(CallIn { parameters, has_result: true })
}
