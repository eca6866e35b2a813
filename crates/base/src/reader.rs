//! Reads little-endian binary files, with errors that name the field.

use std::fmt;

use crate::Diagnostic;

/// A field of a binary file that cannot be right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormatError {
    /// The field, as the format's reference names it.
    pub field: String,
    /// The field's byte offset in the file.
    pub offset: usize,
    /// What is wrong with it.
    pub cause: String,
}

impl FormatError {
    /// An error in `field`, which lies at `offset`.
    #[cold]
    pub fn new(field: impl Into<String>, offset: usize, cause: impl Into<String>) -> Self {
        Self { field: field.into(), offset, cause: cause.into() }
    }
}

impl fmt::Display for FormatError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} at byte {:#x}: {}", self.field, self.offset, self.cause)
    }
}

impl std::error::Error for FormatError {}

impl From<FormatError> for Diagnostic {
    fn from(error: FormatError) -> Self {
        Self::error("malformed-file", error.to_string())
    }
}

/// A cursor over the bytes of a file.
#[derive(Clone, Debug)]
pub struct Reader<'a> {
    file: &'a [u8],
    offset: usize,
}

impl<'a> Reader<'a> {
    /// A cursor at the start of `file`.
    pub fn new(file: &'a [u8]) -> Self {
        Self { file, offset: 0 }
    }

    /// The offset of the next byte.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The bytes not yet read.
    pub fn rest(&self) -> &'a [u8] {
        &self.file[self.offset..]
    }

    /// Reads `length` bytes.
    #[inline]
    pub fn bytes(&mut self, length: usize, field: &str) -> Result<&'a [u8], FormatError> {
        let rest = self.rest();
        let bytes = rest.get(..length).ok_or_else(|| {
            let cause = format!("needs {length} bytes, but the file has only {} more", rest.len());
            FormatError::new(field, self.offset, cause)
        })?;
        self.offset += length;
        Ok(bytes)
    }

    /// Reads `N` bytes, for use with `from_le_bytes`.
    #[inline]
    pub fn array<const N: usize>(&mut self, field: &str) -> Result<[u8; N], FormatError> {
        self.bytes(N, field).map(|bytes| std::array::from_fn(|index| bytes[index]))
    }

    /// Reads a 32-bit word.
    #[inline]
    pub fn u32(&mut self, field: &str) -> Result<u32, FormatError> {
        self.array(field).map(u32::from_le_bytes)
    }

    /// Reads a 32-bit count of items that follow, each of at least `item_bytes`. A count that the
    /// file cannot hold is refused before anyone allocates for it.
    pub fn count(&mut self, item_bytes: usize, field: &str) -> Result<usize, FormatError> {
        let offset = self.offset;
        let count = self.u32(field)? as usize;
        let left = self.rest().len();
        if count.saturating_mul(item_bytes) > left {
            let cause = format!("is {count}, but only {left} bytes follow");
            return Err(FormatError::new(field, offset, cause));
        }
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::Reader;

    #[test]
    fn an_impossible_count_names_its_field() {
        let error = Reader::new(&[9, 0, 0, 0, 1]).count(4, "piece count").unwrap_err();
        assert_eq!(error.to_string(), "piece count at byte 0x0: is 9, but only 1 bytes follow");
    }
}
