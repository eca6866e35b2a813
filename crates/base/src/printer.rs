//! Writes indented text as bytes.

/// A buffer of source text that keeps track of indentation.
#[derive(Debug)]
pub struct Printer {
    text: Vec<u8>,
    unit: &'static str,
    depth: usize,
}

impl Printer {
    /// An empty buffer that indents by `unit` and has room for `capacity` bytes.
    pub fn new(unit: &'static str, capacity: usize) -> Self {
        Self { text: Vec::with_capacity(capacity), unit, depth: 0 }
    }

    /// Appends text.
    #[inline]
    pub fn put(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.text.extend_from_slice(text.as_ref());
        self
    }

    /// Appends an integer in decimal.
    #[inline]
    pub fn integer(&mut self, value: impl itoa::Integer) -> &mut Self {
        self.put(itoa::Buffer::new().format(value))
    }

    /// Appends the indentation that starts a line.
    #[inline]
    pub fn start_line(&mut self) -> &mut Self {
        for _ in 0..self.depth {
            self.text.extend_from_slice(self.unit.as_bytes());
        }
        self
    }

    /// Ends the line.
    #[inline]
    pub fn end_line(&mut self) -> &mut Self {
        self.text.push(b'\n');
        self
    }

    /// Appends a whole indented line.
    #[inline]
    pub fn line(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.start_line().put(text).end_line()
    }

    /// Indents the lines that follow by one more unit.
    pub fn indent(&mut self) -> &mut Self {
        self.depth += 1;
        self
    }

    /// Undoes one [`Self::indent`].
    pub fn outdent(&mut self) -> &mut Self {
        self.depth -= 1;
        self
    }

    /// The text so far.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// The finished text.
    pub fn finish(self) -> Vec<u8> {
        self.text
    }
}

/// Lets `write!` append to the buffer.
impl std::fmt::Write for Printer {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.put(text);
        Ok(())
    }
}
