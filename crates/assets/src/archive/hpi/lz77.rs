//! The LZ77 of HPI. A flag byte governs eight items, lowest bit first: a literal, or a match that
//! names its place in a ring of the last 4096 bytes. The ring is written from place 1, and a match
//! at place 0 ends the data.

const RING: usize = 4096;
const SHORTEST: usize = 2;
const LONGEST: usize = 17;
/// How many earlier places with the same two bytes the packer tries.
const ATTEMPTS: usize = 32;

/// Unpacks data that must come to exactly `size` bytes.
pub fn unpack(packed: &[u8], size: usize) -> Option<Vec<u8>> {
    if size / LONGEST > packed.len() {
        return None;
    }
    // Zeros stand for the unwritten ring, and spare room lets each match be copied at one length.
    let (mut out, end) = (vec![0; RING + size + LONGEST], RING + size);
    let (mut rest, mut at, mut flags) = (packed, RING, 1);
    while at < end {
        if flags == 1 {
            flags = u32::from(*rest.split_off_first()?) | 0x100;
        }
        if flags & 1 == 0 {
            out[at] = *rest.split_off_first()?;
            at += 1;
        } else {
            let (&item, after) = rest.split_first_chunk()?;
            let item = usize::from(u16::from_le_bytes(item));
            let (place, length) = (item >> 4, (item & 15) + SHORTEST);
            if place == 0 {
                return None;
            }
            let from = at - 1 - (at - place) % RING;
            if from + length <= at {
                out.copy_within(from..from + LONGEST, at);
            } else {
                (0..length).for_each(|step| out[at + step] = out[from + step]);
            }
            (rest, at) = (after, at + length);
        }
        flags >>= 1;
    }
    out.truncate(end);
    out.drain(..RING);
    (at == end).then_some(out)
}

/// Packs data, taking the longest match at each step.
pub fn pack(data: &[u8]) -> Vec<u8> {
    let (mut out, mut matches) = (Vec::with_capacity(data.len() / 2), Matches::new(data));
    let (mut at, mut flags_at) = (0, 0);
    for bit in (0..8).cycle() {
        if bit == 0 {
            flags_at = out.len();
            out.push(0);
        }
        if at == data.len() {
            out[flags_at] |= 1 << bit;
            out.extend([0, 0]);
            break;
        }
        let (from, length) = matches.longest(at);
        if length < SHORTEST {
            out.push(data[at]);
        } else {
            out[flags_at] |= 1 << bit;
            out.extend(((place_of(from) << 4 | (length - SHORTEST)) as u16).to_le_bytes());
        }
        for _ in 0..length.max(1) {
            matches.note(at);
            at += 1;
        }
    }
    out
}

fn place_of(offset: usize) -> usize {
    (offset + 1) % RING
}

/// Chains of the earlier offsets at which each pair of bytes starts.
struct Matches<'a> {
    data: &'a [u8],
    latest: Vec<Option<u32>>,
    earlier: Vec<Option<u32>>,
}

impl<'a> Matches<'a> {
    fn new(data: &'a [u8]) -> Self {
        Self { data, latest: vec![None; RING], earlier: vec![None; RING] }
    }

    fn chain_of(&self, at: usize) -> Option<usize> {
        let &[first, second] = self.data[at..].first_chunk()?;
        Some(usize::from(first) << 4 ^ usize::from(second))
    }

    fn note(&mut self, at: usize) {
        if let Some(chain) = self.chain_of(at).filter(|_| place_of(at) != 0) {
            self.earlier[at % RING] = self.latest[chain].replace(at as u32);
        }
    }

    /// The offset and length of the best match; the length is 0 if there is none.
    fn longest(&self, at: usize) -> (usize, usize) {
        let wanted = &self.data[at..self.data.len().min(at + LONGEST)];
        let first = self.chain_of(at).and_then(|chain| self.latest[chain]);
        let chain = std::iter::successors(first, |&from| self.earlier[from as usize % RING]);
        let near = chain.map(|from| from as usize).take_while(|from| at - from < RING - LONGEST);
        let mut best = (0, 0);
        for from in near.take(ATTEMPTS) {
            let pairs = wanted.iter().zip(&self.data[from..]);
            let length = pairs.take_while(|(one, other)| one == other).count();
            if length == wanted.len() {
                return (from, length);
            }
            if length > best.1.max(SHORTEST - 1) {
                best = (from, length);
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::unpack;

    #[test]
    fn a_match_may_overlap_itself_or_read_the_unwritten_ring() {
        let packed = [0b11100, b'a', b'b', 0x13, 0x00, 0x00, 0x80, 0, 0];
        assert_eq!(unpack(&packed, 9).unwrap(), b"abababa\0\0");
        assert_eq!(unpack(&packed, 8), None);
        assert_eq!(unpack(&packed, 10), None);
    }
}
