//! How each engine moves pieces, and how threads wait for them.

use opsmith_cob_vm::{Look, Pose};

use crate::*;

fn poses(body: &str, ticks: u32) -> [Pose; 3] {
    ENGINES.map(|target| run(target, &format!("Create() {{ {body} }}"), ticks).unit.piece(0))
}

fn places(body: &str, ticks: u32) -> [i32; 3] {
    poses(body, ticks).map(|pose| pose.position[0])
}

fn angles(body: &str, ticks: u32) -> [i32; 3] {
    poses(body, ticks).map(|pose| pose.rotation[1])
}

fn resumes(body: &str) -> [Option<u32>; 3] {
    tick_of_a(&format!("Create() {{ {body} a = 1; }}"))
}

#[test]
fn a_move_or_turn_steps_each_tick_and_snaps_to_its_target() {
    assert_eq!(places("move arm to x-axis 1000 speed 75;", 10), split(20, 25));
    assert_eq!(places("move arm to x-axis -1000 speed 9000;", 3), [-900; 3]);
    assert_eq!(places("move arm to x-axis -1000 speed 9000;", 4), [-1000; 3]);
    assert_eq!(angles("turn arm to y-axis 1000 speed 75;", 10), split(20, 25));
    assert_eq!(angles("turn arm to y-axis 1000 speed -9000;", 50), [1000; 3]);
}

#[test]
fn a_motion_starts_in_the_tick_that_orders_it() {
    assert_eq!(places("sleep 0; move arm to x-axis 1000 speed 300;", 1), [10; 3]);
}

#[test]
fn a_turn_takes_the_shorter_way() {
    assert_eq!(angles("turn arm to y-axis 60000 speed 3000;", 2), [-200; 3]);
    assert_eq!(
        angles("turn arm to y-axis 32700 now; turn arm to y-axis -32000 speed 3000;", 1),
        [-32736; 3]
    );
    assert_eq!(angles("turn arm to y-axis 65536 * 3 + 5 now;", 0), [5; 3]);
}

#[test]
fn speed_zero() {
    assert_eq!(places("move arm to x-axis 100 speed 29;", 30), split(0, 29));
    assert_eq!(
        resumes("move arm to x-axis 100 speed 0; wait-for-move arm along x-axis;"),
        split(Some(1), None)
    );
    assert_eq!(
        resumes("move arm to x-axis 0 speed 0; wait-for-move arm along x-axis;"),
        split(Some(1), Some(3))
    );
}

#[test]
fn spin_and_stop_spin() {
    assert_eq!(angles("spin arm around y-axis speed 315;", 10), split(100, 105));
    // TA's steps are 1, 2, 3, 4, and Recoil's 1.5, 3, 4, 4.
    assert_eq!(angles("spin arm around y-axis speed 120 accelerate 45;", 4), split(10, 12));
    assert_eq!(angles("spin arm around y-axis speed 300 accelerate 15;", 4), split(40, 5));
    let slowing = "spin arm around y-axis speed 120; stop-spin arm around y-axis decelerate 45;";
    assert_eq!(angles(slowing, 50), split(6, 3));
    assert_eq!(
        angles("spin arm around y-axis speed 300; sleep 70; stop-spin arm around y-axis;", 50),
        split(10, 20)
    );
    assert_eq!(angles("spin arm around y-axis speed 30000;", 100), [100_000 - 2 * 65536; 3]);
}

#[test]
fn now_cancels_the_motion_except_on_recoil() {
    assert_eq!(
        places("move arm to x-axis 1000 speed 300; move arm to x-axis 2000 now;", 5),
        split(2000, 1950)
    );
    assert_eq!(
        angles("spin arm around y-axis speed 300; turn arm to y-axis 7 now;", 5),
        split(7, 57)
    );
    assert_eq!(
        places("move arm to x-axis 5 speed 300; sleep 200; move arm to x-axis 99 now;", 50),
        [99; 3]
    );
}

#[test]
fn waits() {
    assert_eq!(resumes("wait-for-turn arm around y-axis;"), split(Some(1), Some(0)));
    assert_eq!(
        resumes("turn arm to y-axis 50 speed 300; wait-for-turn arm around y-axis;"),
        split(Some(6), Some(7))
    );
    assert_eq!(
        resumes("move arm to x-axis 51 speed 300; wait-for-move arm along x-axis;"),
        split(Some(7), Some(8))
    );
    assert_eq!(
        resumes("spin arm around y-axis speed 300; wait-for-turn arm around y-axis;"),
        split(None, Some(0))
    );
}

#[test]
fn a_waiter_follows_a_new_order() {
    let with = |order| {
        tick_of_a(&format!(
            "Other() {{ sleep 0; {order} }}
             Create() {{ start-script Other(); turn arm to y-axis 9000 speed 300;
                         wait-for-turn arm around y-axis; a = 1; }}"
        ))
    };
    assert_eq!(with("turn arm to y-axis 50 speed 300;"), split(Some(6), Some(7)));
    assert_eq!(with("turn arm to y-axis 8990 now;"), split(Some(2), Some(5)));
    assert_eq!(with("spin arm around y-axis speed 300;"), split(None, Some(5)));
}

#[test]
fn turn_and_spin_replace_each_other_and_outlive_their_thread() {
    assert_eq!(
        angles("spin arm around y-axis speed 300; turn arm to y-axis -20 speed 300;", 9),
        [-20; 3]
    );
    let body = "turn arm to y-axis -20 speed 300; spin arm around y-axis speed 300;
                set-signal-mask 2; sleep 0; signal 2; stop-spin arm around y-axis;";
    assert_eq!(angles(body, 9), [90; 3]);
}

#[test]
fn an_explosion_hides_its_piece_except_on_recoil() {
    let shown = |body| poses(body, 0).map(|pose| pose.is(Look::Shown));
    assert_eq!(shown("explode arm type SHATTER;"), split(false, true));
    assert_eq!(shown("explode arm type BITMAPONLY;"), [true; 3]);
}

#[test]
fn recoil_scales_pieces() {
    let code = words![PushConst 3000, PushConst 65036, Scale 0, WaitForScale 0, PushConst 9, ScaleNow 0, StackAlloc, Return];
    let mut simulation = created(&raw(Target::Recoil, &[("Create", code)]));
    let scales = [2, 6, 7].map(|tick| {
        simulation.run_until(tick);
        simulation.unit.piece(0).scale
    });
    assert_eq!(scales, [65336, 65036, 9]);
}
