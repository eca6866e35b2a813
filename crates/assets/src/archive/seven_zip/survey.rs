//! Checks the counts in a 7z directory. The library takes some 100 bytes for each file or block
//! that a directory declares, before it sees whether they are there.

use std::io::{self, Read};

use lzma_rust2::{Lzma2Reader, LzmaReader};

use super::DIRECTORY_KIB;
use crate::archive::damaged;
use crate::archive::limits::{check_count, check_size};
use crate::archive::source::{Source, read_declared};

const START_BYTES: u64 = 32;

const END: u8 = 0x00;
const HEADER: u8 = 0x01;
const PROPERTIES: u8 = 0x02;
const STREAMS: u8 = 0x04;
const FILES: u8 = 0x05;
const PACKS: u8 = 0x06;
const BLOCKS: u8 = 0x07;
const SUBSTREAMS: u8 = 0x08;
const SIZES: u8 = 0x09;
const CHECKSUMS: u8 = 0x0A;
const BLOCK_LIST: u8 = 0x0B;
const UNPACKED_SIZES: u8 = 0x0C;
const SUBSTREAM_COUNTS: u8 = 0x0D;
const PACKED_HEADER: u8 = 0x17;

/// Refuses an archive that declares more files, blocks or streams than the limits allow.
pub(super) fn check_counts(source: &dyn Source) -> io::Result<()> {
    let start = source.part(0, START_BYTES)?;
    let (offset, size) = (little_endian(&start[12..20]), little_endian(&start[20..28]));
    if size == 0 {
        return Err(damaged("it has no directory: it is empty, or was not written to its end"));
    }
    let mut directory = directory_part(source, offset, size)?;
    if let [PACKED_HEADER, streams @ ..] = &directory[..] {
        directory = unpack(source, &Fields(streams).streams()?)?;
    }
    let mut fields = Fields(&directory);
    fields.expect(HEADER)?;
    if fields.eat(PROPERTIES) {
        while fields.byte()? != END {
            fields.sized()?;
        }
    }
    if fields.eat(STREAMS) {
        fields.streams()?;
    }
    if fields.eat(FILES) {
        // Files and folders each have the whole allowance.
        check_count(fields.count()?.div_ceil(2))?;
    }
    Ok(())
}

fn check_directory_size(size: u64) -> io::Result<()> {
    check_size("its directory", size, (DIRECTORY_KIB as u64) << 10)
}

fn directory_part(source: &dyn Source, offset: u64, size: u64) -> io::Result<Vec<u8>> {
    check_directory_size(size)?;
    source.part(offset.saturating_add(START_BYTES), size)
}

fn unpack(source: &dyn Source, first: &FirstBlock) -> io::Result<Vec<u8>> {
    let size = first.unpacked_size;
    check_directory_size(size)?;
    let packed = directory_part(source, first.offset, first.packed_size)?;
    let (stream, dictionary) = (&packed[..], size.max(1 << 16).next_power_of_two() as u32);
    let decoder: Box<dyn Read> = match first.coders[..] {
        [([0x00], _)] => Box::new(stream),
        [([0x21], _)] => Box::new(
            Lzma2Reader::new_mem_limit(stream, dictionary, u32::MAX, None).map_err(damaged)?,
        ),
        [([0x03, 0x01, 0x01], &[properties, ..])] => Box::new(
            LzmaReader::new_with_props(stream, size, properties, dictionary, None)
                .map_err(damaged)?,
        ),
        _ => return Err(damaged("its directory is encrypted, or its method is not supported")),
    };
    read_declared(decoder.take(size), size)
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

/// A method's id and properties.
type Coder<'a> = (&'a [u8], &'a [u8]);

/// The block that holds a packed directory.
#[derive(Default)]
struct FirstBlock<'a> {
    offset: u64,
    packed_size: u64,
    unpacked_size: u64,
    coders: Vec<Coder<'a>>,
}

/// The rest of a directory.
struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    fn streams(&mut self) -> io::Result<FirstBlock<'a>> {
        let mut first = FirstBlock::default();
        if self.eat(PACKS) {
            first.offset = self.number()?;
            let packs = self.count()?;
            check_count(packs)?;
            if self.eat(SIZES) {
                first.packed_size = self.first_of(packs)?;
            }
            self.checksums(packs)?;
        }
        let has_checksum = if self.eat(BLOCKS) { self.blocks(&mut first)? } else { Vec::new() };
        if self.eat(SUBSTREAMS) {
            self.substreams(&has_checksum)?;
        }
        self.expect(END).map(|()| first)
    }

    /// Tells which blocks have a checksum.
    fn blocks(&mut self, first: &mut FirstBlock<'a>) -> io::Result<Vec<bool>> {
        self.expect(BLOCK_LIST)?;
        let (blocks, mut all_coders) = (self.count()?, 0);
        check_count(blocks)?;
        self.expect(END)?;
        for index in 0..blocks {
            let coders = self.coders()?;
            all_coders += coders.len();
            check_count(all_coders / 2)?;
            if index == 0 {
                first.coders = coders;
            }
        }
        self.expect(UNPACKED_SIZES)?;
        first.unpacked_size = self.first_of(all_coders)?;
        self.checksums(blocks)
    }

    fn coders(&mut self) -> io::Result<Vec<Coder<'a>>> {
        let (count, mut coders, mut inputs) = (self.count()?, Vec::new(), 0_usize);
        check_count(count)?;
        for _ in 0..count {
            let flags = self.byte()?;
            let (is_complex, has_properties) = (flags & 0x10 != 0, flags & 0x20 != 0);
            let id = self.take(usize::from(flags & 0x0F))?;
            inputs = inputs.saturating_add(if is_complex { self.count()? } else { 1 });
            // Its count of outputs, which the library requires to be 1.
            self.first_of(usize::from(is_complex))?;
            coders.push((id, if has_properties { self.sized()? } else { &[][..] }));
        }
        let bindings = count.saturating_sub(1);
        self.first_of(2 * bindings)?;
        if let packs @ 2.. = inputs.saturating_sub(bindings) {
            self.first_of(packs)?;
        }
        Ok(coders)
    }

    fn substreams(&mut self, blocks_with_checksum: &[bool]) -> io::Result<()> {
        let are_counted = self.eat(SUBSTREAM_COUNTS);
        let (mut all, mut sizes, mut checksums) = (0_usize, 0, 0);
        for &has_checksum in blocks_with_checksum {
            let count = if are_counted { self.count()? } else { 1 };
            all = all.saturating_add(count);
            check_count(all)?;
            sizes += count.saturating_sub(1);
            checksums += if count == 1 && has_checksum { 0 } else { count };
        }
        if self.eat(SIZES) {
            self.first_of(sizes)?;
        }
        self.checksums(checksums).map(drop)
    }

    /// Passes the end of a section, and tells which of its items have a checksum.
    fn checksums(&mut self, items: usize) -> io::Result<Vec<bool>> {
        let is_listed = self.eat(CHECKSUMS);
        let mut present = vec![is_listed; items];
        if is_listed && self.byte()? == 0 {
            let bits = self.take(items.div_ceil(8))?;
            present = (0..items).map(|item| bits[item / 8] & (0x80 >> (item % 8)) != 0).collect();
        }
        self.take(4 * present.iter().filter(|&&is_present| is_present).count())?;
        self.expect(END).map(|()| present)
    }

    /// Passes `count` numbers, and gives the first.
    fn first_of(&mut self, count: usize) -> io::Result<u64> {
        let first = if count > 0 { self.number()? } else { 0 };
        (1..count).try_for_each(|_| self.number().map(drop)).map(|()| first)
    }

    /// The leading ones of the first byte count the low bytes that follow; its other bits are the top.
    fn number(&mut self) -> io::Result<u64> {
        let first = self.byte()?;
        let length = first.leading_ones();
        let top = (u64::from(first) & (0x7F >> length)).checked_shl(8 * length).unwrap_or(0);
        Ok(top | little_endian(self.take(length as usize)?))
    }

    fn count(&mut self) -> io::Result<usize> {
        Ok(usize::try_from(self.number()?).unwrap_or(usize::MAX))
    }

    fn sized(&mut self) -> io::Result<&'a [u8]> {
        let length = self.count()?;
        self.take(length)
    }

    fn take(&mut self, length: usize) -> io::Result<&'a [u8]> {
        self.0.split_off(..length).ok_or_else(|| damaged("its directory ends early"))
    }

    fn byte(&mut self) -> io::Result<u8> {
        Ok(self.take(1)?[0])
    }

    fn eat(&mut self, tag: u8) -> bool {
        self.0.strip_prefix(&[tag]).map(|rest| self.0 = rest).is_some()
    }

    fn expect(&mut self, tag: u8) -> io::Result<()> {
        match self.byte()? {
            found if found == tag => Ok(()),
            found => {
                Err(damaged(format!("its directory has {found:#04x} where {tag:#04x} belongs")))
            }
        }
    }
}
