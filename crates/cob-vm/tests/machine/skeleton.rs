//! Poses as geometry: axes, signs, the order of turns, and the ports that give places.

use std::sync::Arc;

use opsmith_cob::Target;
use opsmith_cob_vm::{Bone, Look, Simulation, Skeleton, aim_direction, ports};

use crate::{ENGINES, program, split, statics};

/// `arm` stands 4 up on `base`, and carries `tip` 10 ahead.
fn bones() -> Vec<Bone> {
    let bones = [("base", [0.0; 3]), ("ARM", [0.0, 4.0, 0.0]), ("tip", [0.0, 0.0, 10.0])];
    let bones = bones.into_iter().enumerate().map(|(index, (name, offset))| Bone {
        name: name.to_owned(),
        parent: index.checked_sub(1),
        offset,
        is_marker: name == "tip",
    });
    bones.collect()
}

/// A unit with the pieces `arm`, `tip` and `more`, after a `Create` of these statements.
fn posed(target: Target, more: &str, statements: &str) -> (Simulation, Arc<Skeleton>) {
    let text = format!("piece tip, {more}; Create() {{ a = 0; b = 0; log = 0; {statements} }}");
    let program = program(target, &text);
    let skeleton = Arc::new(Skeleton::new(&program, bones()));
    let mut simulation = Simulation::new(&program, 0);
    simulation.set_skeleton(Arc::clone(&skeleton));
    simulation.call("Create", &[]);
    (simulation, skeleton)
}

#[track_caller]
fn assert_near(actual: [f32; 3], expected: [f32; 3]) {
    let is_near = actual.iter().zip(expected).all(|(left, right)| (left - right).abs() < 1e-3);
    assert!(is_near, "{actual:?} is not {expected:?}");
}

#[test]
fn each_order_takes_the_tip_where_the_engines_do() {
    let cases = [
        ("", [0.0, 4.0, 10.0]),
        ("move arm to x-axis 65536 now;", [-1.0, 4.0, 10.0]),
        ("move arm to y-axis 65536 now; move arm to z-axis 131072 now;", [0.0, 5.0, 12.0]),
        ("turn arm to y-axis 16384 now;", [10.0, 4.0, 0.0]),
        ("turn arm to x-axis 16384 now;", [0.0, -6.0, 0.0]),
        ("turn base to z-axis 16384 now;", [4.0, 0.0, 10.0]),
        // x turns before y, and z before x, whatever the order of the statements.
        ("turn base to y-axis 16384 now; turn base to x-axis 16384 now;", [4.0, -10.0, 0.0]),
        ("turn base to x-axis -16384 now; turn base to z-axis 16384 now;", [4.0, 10.0, 0.0]),
        // A move follows the parent's axes, and not the piece's own.
        ("turn arm to y-axis 16384 now; move arm to z-axis 65536 now;", [10.0, 4.0, 1.0]),
        ("turn arm to y-axis 16384 now; move tip to z-axis 65536 now;", [11.0, 4.0, 0.0]),
    ];
    for (target, (statements, place)) in ENGINES.iter().flat_map(|&it| cases.map(|case| (it, case)))
    {
        let (simulation, skeleton) = posed(target, "base", statements);
        assert_near(skeleton.world(&simulation.unit)[2].translation, place);
        assert_eq!(simulation.piece_origin(1), Some(place.map(f64::from)));
    }
}

#[test]
fn the_usual_way_of_aiming_points_at_the_target() {
    for (heading, pitch) in [(0, 0), (9000, 3000), (-20000, -1500), (50000, 12000)] {
        let aim =
            format!("turn base to y-axis {heading} now; turn arm to x-axis 0 - ({pitch}) now;");
        let (simulation, skeleton) = posed(Target::Ta, "base", &aim);
        let muzzle = skeleton.world(&simulation.unit)[2].direction([0.0, 0.0, 1.0]);
        assert_near(muzzle, aim_direction(heading, pitch));
    }
    assert_near(aim_direction(16384, 0), [1.0, 0.0, 0.0]);
    assert_near(aim_direction(0, 16384), [0.0, 1.0, 0.0]);
}

#[test]
fn the_ports_give_the_place_on_the_map_at_the_moment_of_asking() {
    let text = "move arm to x-axis -3 * 65536 now; a = get PIECE_XZ(tip); b = get PIECE_Y(tip);
                log = get XZ_ATAN(get PIECE_XZ(base) - a) & 65535; move arm to y-axis 65536 now;";
    let results = ENGINES.map(|target| statics(&posed(target, "base", text).0));
    let places = results.map(|[packed, height, _]| (packed >> 16, packed & 0xFFFF, height >> 16));
    assert_eq!(places, split((997, 990, 54), (1003, 1010, 54)));
    // The usual way to find a heading gives one to the left, atan(3 / 10), whichever way units
    // face. Recoil's unpacking ignores the borrow from a negative z, and sees 4 for 3.
    assert_eq!(results.map(|[.., heading]| heading), split(3040, 3969));
}

#[test]
fn a_port_that_is_set_wins_over_the_model() {
    let (mut simulation, _) = posed(Target::Ta, "base", "a = get PIECE_Y(tip);");
    simulation.world.set_port(ports::PIECE_Y, 7);
    simulation.call("Create", &[]);
    assert_eq!(statics(&simulation)[0], 7);
}

#[test]
fn only_ta_gives_a_misnamed_piece_another_bone() {
    let results = ENGINES.map(|target| {
        let (simulation, skeleton) = posed(target, "bass, extra", "a = get PIECE_Y(extra);");
        ([0, 1, 2, 3].map(|piece| skeleton.bone_of(piece)), statics(&simulation)[0] >> 16)
    });
    let by_name = [Some(1), Some(2), None, None];
    assert_eq!(results, [([Some(1), Some(2), Some(0), None], 50), (by_name, 50), (by_name, 0)]);
}

#[test]
fn markers_start_hidden_and_hiding_spares_children() {
    let shown = ENGINES.map(|target| {
        let (simulation, skeleton) = posed(target, "base", "hide base;");
        assert!(simulation.unit.piece(0).is(Look::Shown));
        skeleton.world(&simulation.unit).iter().map(|it| it.is_shown).collect::<Vec<_>>()
    });
    assert_eq!(shown, split(vec![false, true, false], vec![false, true, true]));
}
