//! The room's walls, and geometry in integers so that every machine plays the same game.
//!
//! ```text
//! ####################
//! #.K.........S.#....#    K key, S switch, + power-up, D door
//! #.............#....#    P where the player starts
//! #.+...##......D....#
//! #.............#....#
//! #.P...........#....#
//! ####################
//! ```

/// A place. `x` grows to the east and `y` to the south.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    /// The distance from the west edge.
    pub x: i32,
    /// The distance from the north edge.
    pub y: i32,
}

/// A rectangle, from its first corner up to but not including its second.
#[derive(Clone, Copy, Debug)]
pub struct Area(pub Point, pub Point);

pub(super) const fn point(x: i32, y: i32) -> Point {
    Point { x, y }
}

/// The floor. All around it is wall.
pub const FLOOR: Area = Area(point(32, 32), point(608, 352));
/// The walls on the floor: a pillar, and a partition with a doorway.
pub const WALLS: [Area; 3] = [
    Area(point(192, 160), point(256, 224)),
    Area(point(448, 32), point(480, 160)),
    Area(point(448, 224), point(480, 352)),
];
/// The doorway, which is a wall while a door is closed.
pub const DOORWAY: Area = Area(point(448, 160), point(480, 224));

/// A direction's vector has this length.
const UNIT: i32 = 1024;
/// Lines are tested at points this far apart, which is less than any wall is thick.
const SAMPLE_GAP: i32 = 8;

impl Area {
    /// Whether a point is inside.
    pub fn contains(self, point: Point) -> bool {
        (self.0.x..self.1.x).contains(&point.x) && (self.0.y..self.1.y).contains(&point.y)
    }

    /// The point inside that is nearest to another.
    pub(super) fn nearest(self, to: Point) -> Point {
        point(to.x.clamp(self.0.x, self.1.x - 1), to.y.clamp(self.0.y, self.1.y - 1))
    }
}

impl Point {
    /// The distance to another point, rounded down.
    pub fn distance(self, other: Self) -> i32 {
        ((other.x - self.x).pow(2) + (other.y - self.y).pow(2)).isqrt()
    }

    /// The point `length` away in the direction `heading`, in degrees clockwise from the east.
    pub(super) fn moved(self, heading: i32, length: i32) -> Self {
        let scaled = |part: i32| (part * length + (part * length).signum() * UNIT / 2) / UNIT;
        point(self.x + scaled(sine(heading + 90)), self.y + scaled(sine(heading)))
    }

    /// The point at most `length` nearer to `goal`.
    pub(super) fn towards(self, goal: Self, length: i32) -> Self {
        let distance = self.distance(goal);
        if distance <= length {
            return goal;
        }
        point(
            self.x + (goal.x - self.x) * length / distance,
            self.y + (goal.y - self.y) * length / distance,
        )
    }

    /// The heading that points most nearly at `goal`.
    pub(super) fn heading_to(self, goal: Self) -> i32 {
        let (east, south) = (goal.x - self.x, goal.y - self.y);
        let first = match (east > 0, south >= 0) {
            (true, true) => 0,
            (false, true) => 90,
            (false, false) => 180,
            (true, false) => 270,
        };
        let aside = |&heading: &i32| (east * sine(heading) - south * sine(heading + 90)).abs();
        (first..=first + 90).min_by_key(aside).unwrap_or_default() % 360
    }
}

/// Bhaskara's approximation, which is within 0.2%.
fn sine(degrees: i32) -> i32 {
    let degrees = degrees.rem_euclid(360);
    let (sign, half_turn) = if degrees < 180 { (1, degrees) } else { (-1, degrees - 180) };
    let product = half_turn * (180 - half_turn);
    sign * UNIT * 4 * product / (40500 - product)
}

pub(super) fn is_free(point: Point, is_door_open: bool) -> bool {
    FLOOR.contains(point)
        && !WALLS.iter().any(|wall| wall.contains(point))
        && (is_door_open || !DOORWAY.contains(point))
}

pub(super) fn is_in_sight(from: Point, to: Point, is_door_open: bool) -> bool {
    let mut samples = (SAMPLE_GAP..from.distance(to)).step_by(SAMPLE_GAP as usize);
    samples.all(|length| is_free(from.towards(to, length), is_door_open))
}

/// About where a straight line first meets a wall.
pub(super) fn wall_ahead(from: Point, heading: i32, is_door_open: bool) -> Point {
    let mut samples = (1..).map(|sample| from.moved(heading, sample * SAMPLE_GAP));
    samples.find(|&point| !is_free(point, is_door_open)).unwrap_or(from)
}

/// Where the `nth` instance of a type starts. Those that stand still are on the player's route.
pub(super) fn start_of(object_type: &str, nth: usize) -> Point {
    const MONSTERS: [Point; 4] =
        [point(320, 256), point(128, 128), point(352, 128), point(160, 272)];
    let along = |start: Point, step: Point, places: usize| {
        let steps = (nth % places) as i32;
        point(start.x + step.x * steps, start.y + step.y * steps)
    };
    match object_type {
        "key" => along(point(64, 64), point(48, 0), 3),
        "switch" => along(point(400, 64), point(-48, 0), 4),
        "powerup" => along(point(64, 192), point(0, 48), 2),
        "door" => point(464, 192),
        _ => {
            let (start, round) = (MONSTERS[nth % MONSTERS.len()], (nth / MONSTERS.len()) as i32);
            point(start.x + round % 7 * 4, start.y + round / 7 % 7 * 4)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_leads_back_to_its_goal() {
        let start = point(300, 200);
        for heading in 0..360 {
            let found = start.heading_to(start.moved(heading, 200));
            assert!((found - heading + 1).rem_euclid(360) <= 2, "{heading} gave {found}");
        }
    }
}
