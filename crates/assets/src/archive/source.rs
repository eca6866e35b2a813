//! The bytes of an archive, read a part at a time.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

use super::damaged;

/// Bytes that several threads can read at any offset.
pub trait Source: Send + Sync {
    /// The number of bytes.
    fn size(&self) -> u64;

    /// Fills `buffer` from `offset` on. The range lies within [`size`](Self::size).
    fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;

    /// The `length` bytes at `offset`. A range past the end is refused before memory is taken.
    fn part(&self, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        let size = self.size();
        if offset.saturating_add(length) > size {
            return Err(damaged(format!(
                "{length} bytes are declared at byte {offset:#x}, but the file ends at {size:#x}"
            )));
        }
        let (length, mut bytes) = (usize::try_from(length).map_err(io::Error::other)?, Vec::new());
        bytes.try_reserve_exact(length)?;
        bytes.resize(length, 0);
        self.fill(offset, &mut bytes)?;
        Ok(bytes)
    }
}

impl<Bytes: AsRef<[u8]> + Send + Sync> Source for Bytes {
    fn size(&self) -> u64 {
        self.as_ref().len() as u64
    }

    fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.as_ref().get(offset as usize..).unwrap_or_default().read_exact(buffer)
    }
}

/// How much a [`Stream`] reads at once: enough for most scripts with their header.
const BUFFER_BYTES: u64 = 32 << 10;

/// A buffered cursor over a source. Unlike `BufReader`, it can be cloned, and keeps its buffer over
/// a seek.
#[derive(Clone)]
pub(super) struct Stream {
    source: Arc<dyn Source>,
    position: u64,
    buffer: Arc<Vec<u8>>,
    buffer_start: u64,
}

impl Stream {
    pub fn new(source: Arc<dyn Source>) -> Self {
        Self { source, position: 0, buffer: Arc::default(), buffer_start: 0 }
    }
}

impl Read for Stream {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let left = self.source.size().saturating_sub(self.position);
        if left == 0 {
            return Ok(0);
        }
        let buffered = self.buffer_start..self.buffer_start + self.buffer.len() as u64;
        if !buffered.contains(&self.position) {
            self.buffer = Arc::new(self.source.part(self.position, left.min(BUFFER_BYTES))?);
            self.buffer_start = self.position;
        }
        let count = (&self.buffer[(self.position - self.buffer_start) as usize..]).read(out)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Stream {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(step) => self.source.size().checked_add_signed(step),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
        };
        self.position = position.ok_or_else(|| damaged("an offset lies outside the file"))?;
        Ok(self.position)
    }
}

/// Reads a decoder to its end, which makes it verify its checksum. Memory grows with what it
/// really gives, and never past the declared `size`.
pub(super) fn read_declared(decoder: impl Read, size: u64) -> io::Result<Vec<u8>> {
    const TRUSTED_BYTES: u64 = 4 << 20;
    let mut bytes = Vec::with_capacity(size.min(TRUSTED_BYTES) as usize + 1);
    decoder.take(size + 1).read_to_end(&mut bytes).map_err(damaged)?;
    if bytes.len() as u64 != size {
        return Err(damaged(format!("it does not unpack to the declared {size} bytes")));
    }
    Ok(bytes)
}
