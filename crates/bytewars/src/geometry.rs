//! Points and velocities on the field.

use std::ops::{Add, AddAssign, Mul, Sub};

use crate::rules::{FIELD_HEIGHT, FIELD_WIDTH};

/// A point, or a distance covered in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector {
    /// To the right.
    pub x: f32,
    /// Downwards.
    pub y: f32,
}

impl Vector {
    pub(crate) const DOWN: Self = Self::new(0.0, 1.0);
    pub(crate) const CENTRE: Self = Self::new(FIELD_WIDTH / 2.0, FIELD_HEIGHT / 2.0);

    /// The vector with these parts.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub(crate) fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    pub(crate) fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    pub(crate) fn is_within(self, distance: f32, other: Self) -> bool {
        let apart = self - other;
        apart.dot(apart) <= distance * distance
    }

    /// The same direction with length 1; straight down if there is no direction.
    pub(crate) fn unit(self) -> Self {
        match self.length() {
            0.0 => Self::DOWN,
            length => self * (1.0 / length),
        }
    }

    /// A direction turned aside by `slope` units for each unit forward.
    pub(crate) fn veer(self, slope: f32) -> Self {
        (self + Self::new(self.y, -self.x) * slope).unit()
    }

    /// Whether the point is on the field, or at most `margin` outside it.
    pub(crate) fn is_on_field(self, margin: f32) -> bool {
        let from_centre = self - Self::CENTRE;
        from_centre.x.abs() <= Self::CENTRE.x + margin
            && from_centre.y.abs() <= Self::CENTRE.y + margin
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Vector {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Vector {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}
