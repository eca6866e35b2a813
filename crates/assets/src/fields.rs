//! Reads the files whose records point at each other by offset.

use opsmith_base::reader::FormatError;

/// The longest name of a piece or texture, in bytes.
const MAX_NAME_BYTES: usize = 1024;

/// A number from a file, and where it lies, so that an error can point at it.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub value: u32,
    pub offset: usize,
}

impl Field {
    /// A value that the format fixes, such as the place of the first record.
    pub const fn fixed(value: u32) -> Self {
        Self { value, offset: 0 }
    }

    pub fn size(self) -> usize {
        self.value as usize
    }

    pub fn float(self) -> f32 {
        f32::from_bits(self.value)
    }

    pub fn error(self, name: &str, cause: impl Into<String>) -> FormatError {
        FormatError::new(name, self.offset, cause)
    }

    /// The `count` items of `N` bytes that it points at. Some tools leave any offset in the
    /// pointer of an empty array.
    pub fn array<'a, const N: usize>(
        self,
        file: &'a [u8],
        count: usize,
        name: &str,
    ) -> Result<&'a [[u8; N]], FormatError> {
        let length = count.saturating_mul(N);
        let bytes = file.get(self.size()..).unwrap_or_default().get(..length).ok_or_else(|| {
            let (start, size) = (self.value, file.len());
            self.error(name, format!("needs {length} bytes at {start:#x}, but the file has {size}"))
        })?;
        Ok(bytes.as_chunks().0)
    }

    /// The `N` 32-bit fields that it points at.
    pub fn record<const N: usize>(self, file: &[u8], name: &str) -> Result<[Self; N], FormatError> {
        let words = self.array::<4>(file, N, name)?;
        Ok(std::array::from_fn(|index| self.item(index, words[index])))
    }

    /// A word of the array that it points at.
    pub fn item(self, index: usize, word: [u8; 4]) -> Self {
        Self { value: u32::from_le_bytes(word), offset: self.size() + 4 * index }
    }

    /// The pointer to `bytes` further on.
    pub fn plus(self, bytes: usize) -> Self {
        Self { value: self.size().saturating_add(bytes).try_into().unwrap_or(u32::MAX), ..self }
    }

    /// The text that it points at, without the closing NUL.
    pub fn text<'a>(self, file: &'a [u8], name: &str) -> Result<&'a [u8], FormatError> {
        let rest = file.get(self.size()..).unwrap_or_default();
        let length = rest.iter().take(MAX_NAME_BYTES + 1).position(|&byte| byte == 0);
        length.map(|length| &rest[..length]).ok_or_else(|| {
            let start = self.value;
            self.error(name, format!("no text of up to {MAX_NAME_BYTES} bytes is at {start:#x}"))
        })
    }
}

/// The 32-bit words of an item.
pub(crate) fn words<const N: usize>(item: &[u8]) -> [u32; N] {
    let words = item.as_chunks().0;
    std::array::from_fn(|index| u32::from_le_bytes(words[index]))
}
