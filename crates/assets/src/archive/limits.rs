//! What an archive may declare. Each limit is checked before memory is taken for it.

use std::io;

/// The most files in an archive, and the most folders.
pub const MAX_ENTRIES: usize = 500_000;

/// The most bytes of an archive's directory, and of all its paths together.
pub const MAX_DIRECTORY_BYTES: usize = 64 << 20;

/// The deepest nesting of folders.
pub const MAX_DEPTH: usize = 64;

/// The largest file in an archive, in bytes.
pub const MAX_ENTRY_BYTES: u64 = 1 << 30;

/// The most bytes that an archive of `size` bytes may unpack to.
pub fn max_unpacked_bytes(size: u64) -> u64 {
    size.saturating_mul(1000).saturating_add(MAX_ENTRY_BYTES).min(32 << 30)
}

/// Refuses `what` if its `size` is past a limit.
pub fn check_size(what: &str, size: u64, limit: u64) -> io::Result<()> {
    if size > limit {
        return Err(exceeded(format!("{what} is larger than the limit of {} MiB", limit >> 20)));
    }
    Ok(())
}

pub(super) fn check_count(count: usize) -> io::Result<()> {
    if count > MAX_ENTRIES {
        return Err(exceeded(format!("it holds more than the limit of {MAX_ENTRIES} entries")));
    }
    Ok(())
}

pub(super) fn exceeded(cause: String) -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, cause)
}
