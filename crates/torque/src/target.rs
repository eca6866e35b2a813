//! The games of the Torque family. All that differs between them is in [`TARGETS`].

use bstr::ByteSlice;
use opsmith_base::Diagnostic;

use crate::isa::{OPCODE_COUNT, Opcode};

/// A game's engine: its file layout, its opcode numbers, its syntax and its compiler's habits.
#[derive(Debug)]
pub struct Target {
    /// The name for `--target`.
    pub name: &'static str,
    /// The games or engine releases.
    pub games: &'static str,
    /// The first word of its files.
    pub version: u32,
    /// The numbers of the opcodes.
    pub numbering: &'static Numbering,
    /// Whether both string tables come before both float tables.
    pub strings_first: bool,
    /// The repeating key that each string table is XORed with; empty for none.
    pub string_key: &'static [u8],
    /// The language that it accepts.
    pub syntax: Syntax,
    /// Whether file-scope statements and the ends of functions have line pairs too.
    pub lines_everywhere: bool,
    /// Whether parameters enter the global strings, ahead of their function's name. Otherwise a
    /// parameter that nothing else mentions is lost.
    pub keeps_parameters: bool,
    /// The least number of digits in the exponent of a float that is stored as text.
    pub exponent_digits: usize,
    /// The habits of its usual build.
    pub build: Build,
}

/// What the language gained after Tribes 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Syntax {
    /// A datablock's parent follows the `)`, and `\c0` is byte 2.
    Tribes,
    /// Any object can have a parent, inside the parentheses, and `\c0` is byte 1.
    Torque,
    /// As [`Self::Torque`], with `/* */`, `do`, omitted parts of `for`, and numbers like `.5`.
    LateTorque,
}

/// Habits that differ between builds of one engine, since they come from its C++ compiler or its
/// C library. They change the tables, not the shape of the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Build {
    /// Where the tables are filled from the right operand first.
    pub right_first: Constructs,
    /// Whether float literals are rounded to 32 bits.
    pub rounds_floats: bool,
}

/// A construct with two operands, which a build may visit in either order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    /// `+ - * /`.
    Arithmetic,
    /// Comparisons of numbers, bit operators, `%`, `&&` and `||`.
    Integer,
    /// `$=` and `!$=`.
    TextComparison,
    /// `@`, `SPC`, `TAB` and `NL`.
    Concatenation,
    /// The commas of a subscript.
    Subscripts,
    /// The two results of `?:`.
    Choice,
    /// The subscript and the object of `object.field[subscript] += value`.
    FieldUpdate,
}

impl Construct {
    /// Every construct, with its name in a [`Record`](crate::record::Record).
    pub const ALL: [(Self, &'static str); 7] = [
        (Self::Arithmetic, "arithmetic"),
        (Self::Integer, "integer"),
        (Self::TextComparison, "text-comparison"),
        (Self::Concatenation, "concatenation"),
        (Self::Subscripts, "subscripts"),
        (Self::Choice, "choice"),
        (Self::FieldUpdate, "field-update"),
    ];
}

/// A set of [`Construct`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Constructs(u8);

impl Constructs {
    /// No construct.
    pub const NONE: Self = Self(0);
    /// Every construct.
    pub const ALL: Self = Self((1 << Construct::ALL.len()) - 1);

    /// This set and one more.
    #[must_use]
    pub const fn with(self, construct: Construct) -> Self {
        Self(self.0 | 1 << construct as u8)
    }

    /// Whether the set holds `construct`.
    #[inline]
    pub fn contains(self, construct: Construct) -> bool {
        self.with(construct) == self
    }

    /// Every possible set, those most like this one first.
    pub fn neighbours(self) -> impl Iterator<Item = Self> {
        let mut changes: Vec<u8> = (0..=Self::ALL.0).collect();
        changes.sort_by_key(|change| change.count_ones());
        changes.into_iter().map(move |change| Self(self.0 ^ change))
    }
}

/// The number that a game gives each opcode.
#[derive(Debug)]
pub struct Numbering {
    numbers: [u8; OPCODE_COUNT],
    opcodes: [Option<Opcode>; OPCODE_COUNT],
}

/// Stands for the number of an opcode that a game lacks.
const ABSENT: u8 = u8::MAX;

impl Numbering {
    /// `numbers` is in the order of [`Opcode::ALL`].
    const fn new(numbers: [u8; OPCODE_COUNT]) -> Self {
        let mut opcodes = [None; OPCODE_COUNT];
        let mut index = 0;
        while index < OPCODE_COUNT {
            if numbers[index] != ABSENT {
                assert!(opcodes[numbers[index] as usize].is_none(), "a number is used twice");
                opcodes[numbers[index] as usize] = Some(Opcode::ALL[index]);
            }
            index += 1;
        }
        Self { numbers, opcodes }
    }

    /// Tribes 2's order, closed up over the opcodes in `removed`.
    const fn without(removed: &[Opcode]) -> Self {
        let mut numbers = [ABSENT; OPCODE_COUNT];
        let (mut index, mut skipped) = (0, 0);
        while index < OPCODE_COUNT {
            if skipped < removed.len() && removed[skipped] as usize == index {
                skipped += 1;
            } else {
                numbers[index] = (index - skipped) as u8;
            }
            index += 1;
        }
        Self::new(numbers)
    }

    /// Whether the game has this opcode. It has every one that a compiler emits.
    pub fn has(&self, opcode: Opcode) -> bool {
        self.numbers[opcode as usize] != ABSENT
    }

    /// The word for an opcode that the game [has](Self::has).
    #[inline]
    pub fn word(&self, opcode: Opcode) -> u32 {
        self.numbers[opcode as usize].into()
    }

    /// The opcode that a word stands for.
    #[inline]
    pub fn opcode(&self, word: u32) -> Option<Opcode> {
        *self.opcodes.get(word as usize)?
    }
}

static ORIGINAL: Numbering = Numbering::without(&[]);

static TORQUE_1_4: Numbering =
    Numbering::without(&[Opcode::CreateDatablock, Opcode::NameObject, Opcode::ProcessArgs]);

static BLOCKLAND_1: Numbering = Numbering::new([
    1, 0, 2, 3, 4, 12, 15, 5, 11, 16, 24, 19, 20, 31, 25, 26, 32, 13, 14, 27, 30, 21, 33, 37, 58,
    59, 34, 35, 36, 28, 29, 60, 50, 51, 52, 53, 54, 55, 57, 61, 62, 38, 41, 49, 6, 7, 8, 56, 17,
    18, 22, 42, 43, 44, 39, 40, 23, 9, 10, 63, 64, 73, 74, 75, 76, 77, 78, 79, 80, 81, 82, 45, 65,
    66, 67, 71, 72, 46, 68, 69, 70, 47, 48, 83,
]);

static BLOCKLAND_20: Numbering = Numbering::new([
    83, 82, 8, 10, 9, 59, 42, 17, 26, 43, 70, 25, 27, 72, 49, 50, 74, 60, 22, 51, 73, 40, 77, 29,
    64, 65, 78, 31, 30, 71, 52, 68, 45, 46, 47, 48, 66, 62, 67, 69, 15, 1, 0, 44, 18, 16, 35, 63,
    23, 24, 41, 3, 75, 38, 2, 76, 34, 58, 32, 12, 13, 81, 4, 6, 7, 53, 54, 56, 57, 55, 11, 39, 14,
    21, 19, 79, 5, 37, 20, 33, 80, 36, 61, 28,
]);

static BLOCKLAND_21: Numbering = Numbering::new([
    83, 82, 4, 6, 5, 59, 50, 13, 27, 51, 70, 26, 28, 72, 34, 35, 74, 60, 23, 36, 73, 48, 77, 29,
    64, 65, 78, 31, 30, 71, 37, 68, 53, 54, 55, 56, 66, 62, 67, 69, 11, 45, 44, 52, 14, 12, 39, 63,
    24, 25, 49, 47, 75, 42, 46, 76, 38, 58, 32, 8, 9, 81, 0, 2, 3, 15, 16, 18, 19, 17, 7, 43, 10,
    22, 20, 79, 1, 41, 21, 33, 80, 40, 61, 57,
]);

/// What Blockland XORs its string tables with.
pub(crate) const BLOCKLAND_KEY: &[u8] = b"cl3buotro";

const TRIBES_2: Target = Target {
    name: "t2",
    games: "Tribes 2 build 25034",
    version: 174,
    numbering: &ORIGINAL,
    strings_first: false,
    string_key: b"",
    syntax: Syntax::Tribes,
    lines_everywhere: false,
    keeps_parameters: false,
    exponent_digits: 2,
    build: Build { right_first: Constructs::ALL, rounds_floats: false },
};

const TORQUE: Target = Target {
    name: "tge10",
    games: "Torque Game Engine 1.0 to 1.3, Marble Blast",
    version: 33,
    syntax: Syntax::Torque,
    exponent_digits: 3,
    build: Build { right_first: Constructs::NONE.with(Construct::Integer), rounds_floats: false },
    ..TRIBES_2
};

const LATE_TORQUE: Target = Target {
    name: "tge14",
    games: "Torque Game Engine 1.4",
    version: 36,
    numbering: &TORQUE_1_4,
    strings_first: true,
    syntax: Syntax::LateTorque,
    ..TORQUE
};

const BLOCKLAND: Target = Target {
    name: "blockland1",
    games: "Blockland v1",
    version: 90,
    numbering: &BLOCKLAND_1,
    build: Build { right_first: Constructs::NONE, rounds_floats: false },
    ..TORQUE
};

/// Every target. The first is the default.
pub static TARGETS: [Target; 8] = [
    TRIBES_2,
    Target { name: "t2-24834", games: "Tribes 2 build 24834", version: 140, ..TRIBES_2 },
    TORQUE,
    LATE_TORQUE,
    Target {
        name: "tge15",
        games: "Torque Game Engine 1.5",
        lines_everywhere: true,
        build: Build { rounds_floats: true, ..LATE_TORQUE.build },
        ..LATE_TORQUE
    },
    BLOCKLAND,
    Target {
        name: "blockland20",
        games: "Blockland v20",
        version: 190,
        numbering: &BLOCKLAND_20,
        string_key: BLOCKLAND_KEY,
        keeps_parameters: true,
        ..BLOCKLAND
    },
    Target {
        name: "blockland21",
        games: "Blockland v21",
        version: 210,
        numbering: &BLOCKLAND_21,
        string_key: BLOCKLAND_KEY,
        keeps_parameters: true,
        ..BLOCKLAND
    },
];

impl Target {
    /// Tribes 2 as last released.
    pub const DEFAULT: &'static Self = &TARGETS[0];

    /// The target with this name, in any letter case.
    pub fn named(name: &[u8]) -> Option<&'static Self> {
        TARGETS.iter().find(|target| target.name.as_bytes().eq_ignore_ascii_case(name))
    }

    /// The targets whose files start with this version. They share a layout and a numbering.
    pub fn with_version(version: u32) -> impl Iterator<Item = &'static Self> {
        TARGETS.iter().filter(move |target| target.version == version)
    }

    /// The error for a name that is no target's.
    pub fn unknown(name: &[u8]) -> Diagnostic {
        let names = TARGETS.each_ref().map(|target| target.name).join(", ");
        Diagnostic::error(
            "unknown-target",
            format!("TorqueScript has no target `{}`", name.as_bstr()),
        )
        .help(format!("its targets are {names}"))
    }
}

impl PartialEq for Target {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Target {}
