//! The little arithmetic of points that models need.

/// A point or a direction: x, y and z.
pub type Vector = [f32; 3];

/// Straight up.
pub const UP: Vector = [0.0, 1.0, 0.0];

/// `start + step * times`.
pub fn along(start: Vector, step: Vector, times: f32) -> Vector {
    [0, 1, 2].map(|axis| start[axis] + step[axis] * times)
}

/// The step that leads from `start` to `end`.
pub fn between(start: Vector, end: Vector) -> Vector {
    along(end, start, -1.0)
}

/// The dot product.
pub fn dot(left: Vector, right: Vector) -> f32 {
    left[0] * right[0] + left[1] * right[1] + left[2] * right[2]
}

/// The cross product.
pub fn cross(left: Vector, right: Vector) -> Vector {
    [(1, 2), (2, 0), (0, 1)].map(|(one, other)| left[one] * right[other] - left[other] * right[one])
}

/// The direction of a vector, if it has one.
pub fn unit(vector: Vector) -> Option<Vector> {
    let square = dot(vector, vector);
    square.is_normal().then(|| vector.map(|part| part / square.sqrt()))
}

/// The side from which a face's corners run counter-clockwise; up if it has no area.
pub fn normal(corners: &[Vector]) -> Vector {
    let spoke = |corner| between(corners[0], corner);
    let areas = corners.windows(2).map(|edge| cross(spoke(edge[0]), spoke(edge[1])));
    unit(areas.fold([0.0; 3], |sum, area| along(sum, area, 1.0))).unwrap_or(UP)
}
