//! Limits that hold in every language.

/// The largest input file, in bytes.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// The deepest nesting of blocks or of expressions. Chains such as `else if` and `a + b + c` are
/// not nesting and do not count.
pub const MAX_NESTING: usize = 256;

/// The most errors reported for one file. Warnings have an allowance of the same size.
pub const MAX_DIAGNOSTICS: usize = 100;
