//! Vectors, written `x y z`, and transforms, written as a position, an axis and an angle.

use std::array::from_fn;

use super::maths::to_radians;
use super::{Builtin, Reply, pure};
use crate::value::Value;

type Vector = [f32; 3];

pub static BUILTINS: &[Builtin] = &[
    pure("VectorAdd(one, two)", |args| reply(add(args[0].vector(), args[1].vector()))),
    pure("VectorSub(one, two)", |args| reply(subtract(args[0].vector(), args[1].vector()))),
    pure("VectorScale(vector, factor)", |args| reply(scale(args[0].vector(), args[1].float()))),
    pure("VectorNormalize(vector)", |args| reply(normalize(args[0].vector()))),
    pure("VectorCross(one, two)", |args| reply(cross(args[0].vector(), args[1].vector()))),
    pure("VectorDot(one, two)", |args| Reply::Float(dot(args[0].vector(), args[1].vector()))),
    pure("VectorLen(vector)", |args| length_as_text(args[0].vector())),
    pure("VectorDist(one, two)", |args| {
        length_as_text(subtract(args[1].vector(), args[0].vector()))
    }),
    pure("getBoxCenter(box)", |args| {
        let corners: [f32; 6] = args[0].floats();
        reply(from_fn(|axis| (corners[axis] + corners[axis + 3]) * 0.5))
    }),
    pure("MatrixCreate(position, rotation)", |args| {
        let [x, y, z, degrees] = args[1].floats();
        transform_text(args[0].vector(), [x, y, z], to_radians(degrees))
    }),
    pure("MatrixMulVector(transform, vector)", |args| {
        reply(transform(&args[0]).1.turn(args[1].vector()))
    }),
    pure("MatrixMulPoint(transform, point)", |args| {
        let (position, rotation) = transform(&args[0]);
        reply(add(rotation.turn(args[1].vector()), position))
    }),
    pure("MatrixMultiply(left, right)", |args| {
        let ((position, outer), (offset, inner)) = (transform(&args[0]), transform(&args[1]));
        outer.after(inner).text_at(add(outer.turn(offset), position))
    }),
    pure("MatrixCreateFromEuler(angles)", |args| {
        let angles = args[0].vector();
        let [x, y, z] =
            from_fn(|axis| Rotation::about(from_fn(|part| f32::from(part == axis)), -angles[axis]));
        z.after(x).after(y).text_at([0.0; 3])
    }),
    pure("VectorOrthoBasis(rotation)", |args| {
        let [x, y, z, angle] = args[0].floats();
        let rotation = Rotation::about([x, y, z], angle);
        let axes: [Vector; 3] =
            from_fn(|axis| rotation.turn(from_fn(|part| f32::from(part == axis))));
        Reply::Text(Value::of_floats(axes.as_flattened()))
    }),
];

fn reply(vector: Vector) -> Reply {
    Reply::Text(Value::of_vector(vector))
}

/// The engine prints a length itself, so it has only six digits even where a number is wanted.
fn length_as_text(vector: Vector) -> Reply {
    Reply::Text(Value::of_float(dot(vector, vector).sqrt().into()))
}

fn add(one: Vector, two: Vector) -> Vector {
    from_fn(|axis| one[axis] + two[axis])
}

fn subtract(one: Vector, two: Vector) -> Vector {
    from_fn(|axis| one[axis] - two[axis])
}

fn scale(vector: Vector, factor: f32) -> Vector {
    vector.map(|part| part * factor)
}

fn dot(one: Vector, two: Vector) -> f32 {
    one[0] * two[0] + one[1] * two[1] + one[2] * two[2]
}

fn cross(one: Vector, two: Vector) -> Vector {
    from_fn(|axis| {
        let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
        one[next] * two[last] - one[last] * two[next]
    })
}

fn normalize(vector: Vector) -> Vector {
    match dot(vector, vector) {
        0.0 => vector,
        square => scale(vector, 1.0 / square.sqrt()),
    }
}

fn transform(text: &Value) -> (Vector, Rotation) {
    let [x, y, z, axis @ .., angle] = text.floats::<7>();
    ([x, y, z], Rotation::about(axis, angle))
}

fn transform_text(position: Vector, axis: Vector, angle: f32) -> Reply {
    Reply::Text(Value::of_floats(&[&position[..], &axis, &[angle]].concat()))
}

/// A quaternion. The engine's angles turn clockwise about their axis.
#[derive(Clone, Copy)]
struct Rotation(Vector, f32);

impl Rotation {
    fn about(axis: Vector, angle: f32) -> Self {
        let (sine, cosine) = (angle * 0.5).sin_cos();
        Self(scale(axis, sine), cosine)
    }

    fn turn(self, vector: Vector) -> Vector {
        let swing = scale(cross(vector, self.0), 2.0);
        add(add(vector, scale(swing, self.1)), cross(swing, self.0))
    }

    /// The rotation that turns by `first`, and then by this one.
    fn after(self, first: Self) -> Self {
        let axis = add(add(scale(first.0, self.1), scale(self.0, first.1)), cross(first.0, self.0));
        Self(axis, self.1 * first.1 - dot(self.0, first.0))
    }

    fn text_at(self, position: Vector) -> Reply {
        let axis = if dot(self.0, self.0) == 0.0 { [1.0, 0.0, 0.0] } else { normalize(self.0) };
        transform_text(position, add(axis, [0.0; 3]), 2.0 * self.1.clamp(-1.0, 1.0).acos())
    }
}
