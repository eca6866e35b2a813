//! A compiled file as named parts of source, which is what `diff` compares.

/// A function, or another piece of a file such as its declarations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// What to call it. Parts of two files are paired by name, ignoring letter case, in order.
    pub name: String,
    /// Its source, as shown to a person.
    pub text: Vec<u8>,
    /// Equal for two parts exactly when they mean the same, whatever their line numbers and the
    /// letter case of their names.
    pub meaning: Vec<u8>,
}
