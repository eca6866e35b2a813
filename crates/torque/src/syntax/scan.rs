//! Finds the ends of runs of bytes, sixteen at a time. Most tokens fit in one step, so their
//! lengths cost no mispredicted branch.

use wide::u8x16;

const WIDTH: usize = 16;

/// The bytes from `offset` on, with NULs past the end.
#[inline(always)]
fn load(text: &[u8], offset: usize) -> u8x16 {
    match text.get(offset..offset + WIDTH).and_then(<[u8]>::first_chunk) {
        Some(&bytes) => u8x16::from_array(bytes),
        None => u8x16::from_array(padded(text, offset)),
    }
}

#[cold]
fn padded(text: &[u8], offset: usize) -> [u8; WIDTH] {
    std::array::from_fn(|index| text.get(offset + index).copied().unwrap_or(0))
}

#[inline(always)]
fn equal(bytes: u8x16, byte: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(byte))
}

#[inline(always)]
fn between(bytes: u8x16, first: u8, last: u8) -> u8x16 {
    equal((bytes - u8x16::splat(first)).saturating_sub(u8x16::splat(last - first)), 0)
}

/// The first offset from `offset` on whose bit `stops` sets. It must set those of NULs.
#[inline(always)]
fn find(text: &[u8], mut offset: usize, stops: impl Fn(u8x16) -> u32) -> usize {
    loop {
        let stops = stops(load(text, offset)) as u16;
        if stops != 0 {
            return offset + stops.trailing_zeros() as usize;
        }
        offset += WIDTH;
    }
}

/// Past letters, digits and `_`.
#[inline(always)]
pub fn word_end(text: &[u8], offset: usize) -> usize {
    find(text, offset, |bytes| {
        let letters = between(bytes | u8x16::splat(0x20), b'a', b'z');
        !(letters | between(bytes, b'0', b'9') | equal(bytes, b'_')).to_bitmask()
    })
}

/// Past spaces, tabs and CRs.
#[inline(always)]
pub fn indent_end(text: &[u8], offset: usize) -> usize {
    find(text, offset, |bytes| {
        !(equal(bytes, b' ') | equal(bytes, b'\t') | equal(bytes, b'\r')).to_bitmask()
    })
}

/// Up to `quote`, a backslash, or a byte no greater than CR.
#[inline(always)]
pub fn plain_text_end(text: &[u8], offset: usize, quote: u8) -> usize {
    find(text, offset, |bytes| {
        (equal(bytes, quote) | equal(bytes, b'\\') | between(bytes, 0, b'\r')).to_bitmask()
    })
}

/// Up to a CR or an LF.
#[inline(always)]
pub fn line_end(text: &[u8], offset: usize) -> usize {
    find(text, offset, |bytes| {
        (equal(bytes, b'\n') | equal(bytes, b'\r') | equal(bytes, 0)).to_bitmask()
    })
}
