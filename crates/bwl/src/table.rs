//! Declares an enum together with one row of facts for each variant.

/// Declares the enum, its `ALL`, and an `info` method that gives a variant's row.
macro_rules! table {
    (
        $(#[$attribute:meta])*
        pub enum $name:ident: $row:ty { $($variant:ident => $facts:expr,)* }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $(#[doc = concat!("See [`", stringify!($name), "::info`].")] $variant,)*
        }

        impl $name {
            /// Every variant, in the order of its number.
            pub const ALL: &'static [Self] = &[$(Self::$variant,)*];

            /// The facts about this variant.
            #[inline]
            pub fn info(self) -> &'static $row {
                static ROWS: &[$row] = &[$($facts,)*];
                &ROWS[self as usize]
            }
        }
    };
}

pub(crate) use table;
