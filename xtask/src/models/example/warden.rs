//! The Warden: a gun turret on four legs. x is to its left, y up and z ahead.

use opsmith::assets::model::vector::Vector;

use super::shape::{Beam, Part};
use super::tile::Tile::{Armor, Dark, Glow, Hazard, Plate, Steel, Team, Vent};

pub fn warden() -> Part {
    let legs = [("fl", 1.0, 1.0), ("fr", -1.0, 1.0), ("bl", 1.0, -1.0), ("br", -1.0, -1.0)];
    let body = legs.into_iter().fold(body().carry(turret()), |body, (corner, left, ahead)| {
        body.carry(leg(corner, left, ahead))
    });
    Part::new("base", [0.0; 3]).footprint(22.0).carry(body)
}

fn body() -> Part {
    let hull = Beam::bevelled([0.0, -3.5, 0.0], [0.0, 3.5, 0.0])
        .ring(0.0, [5.5, 8.0], Dark)
        .ring(0.35, [8.5, 11.5], Plate)
        .ring(0.7, [8.5, 11.5], Armor)
        .end([6.5, 9.0], Plate);
    let turret_ring =
        Beam::round([0.0, 3.5, 0.0], [0.0, 4.6, 0.0]).ring(0.0, [5.2; 2], Dark).end([4.8; 2], Dark);
    let engine = Beam::square([0.0, 0.6, -10.0], [0.0, 0.6, -14.0])
        .ring(0.0, [4.4, 2.2], Armor)
        .end([3.8, 1.7], Vent);
    let headlights = Beam::square([0.0, 0.1, 11.0], [0.0, 0.1, 12.3])
        .ring(0.0, [4.2, 1.0], Dark)
        .end([3.6, 0.6], Glow);
    Part::new("body", [0.0, 13.0, 0.0]).with([hull, turret_ring, engine, headlights])
}

fn turret() -> Part {
    let house = Beam::bevelled([0.0, 0.0, -1.0], [0.0, 6.0, -1.0])
        .ring(0.0, [5.0, 6.5], Dark)
        .ring(0.2, [6.2, 7.8], Armor)
        .end([4.4, 5.6], Plate);
    let hatch = Beam::round([1.4, 6.0, 0.6], [1.4, 6.8, 0.6])
        .ring(0.0, [2.1; 2], Steel)
        .end([1.7; 2], Dark);
    let pods = [7.2, -7.2].map(|side| {
        Beam::square([side, 3.0, -6.0], [side, 3.0, 3.5])
            .ring(0.0, [1.2, 1.5], Dark)
            .ring(0.12, [1.7, 2.1], Team)
            .ring(0.88, [1.7, 2.1], Dark)
            .end([1.3, 1.6], Vent)
    });
    let turret = Part::new("turret", [0.0, 4.6, 0.0]).with([house, hatch]).with(pods);
    turret.carry(gun()).carry(radar())
}

fn gun() -> Part {
    let sleeve = Beam::bevelled([0.0, 0.0, -1.5], [0.0, 0.0, 7.0])
        .ring(0.0, [2.7, 2.2], Plate)
        .ring(0.55, [2.7, 2.2], Team)
        .end([1.7, 1.6], Dark);
    let tube =
        Beam::round([0.0; 3], [0.0, 0.0, 13.0]).ring(0.0, [1.1; 2], Steel).end([0.9; 2], Dark);
    let brake = Beam::square([0.0, 0.0, 12.5], [0.0, 0.0, 16.0])
        .ring(0.0, [1.0; 2], Dark)
        .ring(0.2, [1.7, 1.2], Hazard)
        .ring(0.85, [1.7, 1.2], Dark)
        .end([1.1; 2], Dark);
    let flame = Beam::round([0.0; 3], [0.0, 0.0, 7.0])
        .ring(0.0, [0.7; 2], Glow)
        .ring(0.3, [2.1; 2], Glow)
        .end([0.1; 2], Glow);
    let flare = Part::new("flare", [0.0, 0.0, 16.0]).with([flame]);
    let barrel = Part::new("barrel", [0.0, 0.0, 5.0]).with([tube, brake]).carry(flare);
    Part::new("sleeve", [0.0, 3.2, 4.0]).with([sleeve]).carry(barrel)
}

fn radar() -> Part {
    let mast =
        Beam::square([0.0; 3], [0.0, 2.6, 0.0]).ring(0.0, [0.7; 2], Dark).end([0.35; 2], Dark);
    let dish = Beam::bevelled([0.0, 3.2, -0.4], [0.0, 3.5, 0.7])
        .ring(0.0, [1.2, 0.5], Steel)
        .end([2.8, 1.1], Plate);
    Part::new("radar", [-2.0, 6.0, -4.2]).with([mast, dish])
}

/// `left` and `ahead` are 1 or -1, and mirror the front left leg.
fn leg(corner: &str, left: f32, ahead: f32) -> Part {
    let at = |[x, y, z]: Vector| [x * left, y, z * ahead];
    let (knee, ankle) = (at([7.5, 3.0, 4.5]), at([3.0, -13.5, 1.8]));
    let hip = Beam::round([0.0, -2.2, 0.0], [0.0, 2.2, 0.0])
        .ring(0.0, [2.3; 2], Dark)
        .end([2.3; 2], Steel);
    let thigh = Beam::bevelled([0.0; 3], knee).ring(0.0, [1.7, 1.6], Steel).end([1.3; 2], Dark);
    let shin = Beam::bevelled(at([-0.5, 2.25, -0.3]), ankle)
        .ring(0.0, [1.3; 2], Dark)
        .ring(0.1, [2.3, 2.2], Team)
        .ring(0.42, [2.3, 2.2], Armor)
        .ring(0.72, [1.4; 2], Steel)
        .end([0.8; 2], Dark);
    let foot = Beam::round(at([3.0, -15.0, 1.8]), at([3.0, -13.0, 1.8]))
        .ring(0.0, [2.4; 2], Dark)
        .ring(0.35, [2.4; 2], Plate)
        .end([1.1; 2], Dark);
    let lower = Part::new(format!("shin_{corner}"), knee).with([shin, foot]);
    Part::new(format!("thigh_{corner}"), at([7.8, -1.0, 7.0])).with([hip, thigh]).carry(lower)
}
