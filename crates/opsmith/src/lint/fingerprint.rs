//! The hashes by which GitHub knows a finding again after its line has moved. They are the ones that
//! its upload step works out, which warns of any others.

use bstr::ByteSlice;
use foldhash::HashMap;

/// How many UTF-16 units a hash covers, from the start of its line on. Blanks do not count.
const WINDOW: usize = 100;
const MULTIPLIER: u64 = 37;
const END_OF_FILE: u16 = u16::MAX;

/// A hash, and how many lines up to this one have it.
#[derive(Clone, Copy)]
pub(super) struct Fingerprint(u64, u32);

impl std::fmt::Display for Fingerprint {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{:x}:{}", self.0, self.1)
    }
}

/// The fingerprint of each line.
pub(super) fn of_lines(text: &[u8]) -> Vec<Fingerprint> {
    let text = text.to_str_lossy().replace("\r\n", "\n").replace('\r', "\n");
    let mut units: Vec<u16> = text.replace([' ', '\t'], "").encode_utf16().collect();
    let ends = (1..).zip(&units).filter(|(_, unit)| **unit == u16::from(b'\n'));
    let starts: Vec<usize> = std::iter::once(0).chain(ends.map(|(after, _)| after)).collect();
    units.push(END_OF_FILE);
    units.extend([0; WINDOW]);

    let mut counts = HashMap::default();
    let fingerprint = |start: usize| {
        let step = |hash: u64, &unit: &u16| hash.wrapping_mul(MULTIPLIER).wrapping_add(unit.into());
        let hash = units[start..start + WINDOW].iter().fold(0, step);
        Fingerprint(hash, *counts.entry(hash).and_modify(|count| *count += 1).or_insert(1))
    };
    starts.into_iter().map(fingerprint).collect()
}

#[cfg(test)]
mod tests {
    fn hashes(text: &str) -> Vec<String> {
        super::of_lines(text.as_bytes()).iter().map(ToString::to_string).collect()
    }

    #[test]
    fn hashes_are_githubs() {
        assert_eq!(hashes(""), ["c129715d7a2bc9a3:1"]);
        assert_eq!(hashes("a\r\nb\r\tc\n d")[..2], ["271789c17abda88f:1", "54703d4cd895b18:1"]);
    }

    #[test]
    fn lines_alike_are_numbered() {
        assert!(hashes(&"sleep 100;\n".repeat(30))[2].ends_with(":3"));
    }
}
