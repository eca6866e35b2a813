//! Archives: what is written reads back, and what is damaged or hostile is refused.

mod damage;
mod names;
mod seven_zip;

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use opsmith_assets::archive::{self, Archive, Format, Source};

const WRITTEN: [Format; 3] = [Format::Hpi1, Format::Hpi2, Format::Zip];

type Files = Vec<(String, Vec<u8>)>;

fn files(named: &[(&str, &[u8])]) -> Files {
    named.iter().map(|(name, content)| (name.to_string(), content.to_vec())).collect()
}

fn open(bytes: Vec<u8>) -> io::Result<Archive> {
    Archive::open(Arc::new(bytes))
}

fn unpack(archive: &Archive) -> io::Result<Files> {
    let file =
        |(index, entry): (usize, &archive::Entry)| Ok((entry.name.clone(), archive.read(index)?));
    let mut files =
        archive.entries().iter().enumerate().map(file).collect::<io::Result<Files>>()?;
    files.sort();
    Ok(files)
}

/// Bytes of `variety` different values, so that they pack as well as a test needs.
fn noise(seed: u64, length: usize, variety: u8) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..length).map(|_| random.u8(..variety)).collect()
}

/// Counts the bytes that are read.
struct Counted(Vec<u8>, AtomicU64);

impl Counted {
    fn open(bytes: Vec<u8>) -> (Archive, Arc<Self>) {
        let source = Arc::new(Self(bytes, AtomicU64::new(0)));
        (Archive::open(source.clone()).unwrap(), source)
    }

    /// How many times over the archive has been read.
    fn passes(&self) -> f64 {
        self.1.load(Ordering::Relaxed) as f64 / self.0.len() as f64
    }
}

impl Source for Counted {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.1.fetch_add(buffer.len() as u64, Ordering::Relaxed);
        self.0.fill(offset, buffer)
    }
}

#[test]
fn what_is_written_reads_back_whatever_the_order() {
    let sizes = [0, 1, 2, 7, 8, 17, 4094, 4095, 4096, 4097, 65_535, 65_536, 65_537, 140_000];
    let mut original = files(&[("Unità/Read Me.txt", b"one")]);
    for (seed, size) in (0..).zip(sizes) {
        for variety in [1, 3, 255] {
            original.push((format!("in/{variety}/{size}.bin"), noise(seed, size, variety)));
        }
    }
    original.sort();
    let total: usize = original.iter().map(|(_, content)| content.len()).sum();
    for format in WRITTEN {
        let packed = archive::write(format, original.clone()).unwrap();
        assert!(packed.len() < total * 6 / 10, "{format}: {} of {total}", packed.len());
        assert!(
            packed == archive::write(format, original.iter().rev().cloned().collect()).unwrap()
        );
        let archive = open(packed).unwrap();
        assert_eq!(archive.format(), format);
        assert!(unpack(&archive).unwrap() == original, "{format}");
    }
}

#[test]
fn version_1_has_the_documented_layout() {
    let words =
        |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let expected = [
        &b"HAPI"[..],
        &words(&[0x10000, 48, 0, 20, 1, 28, 37, 39]),
        b"\0a\0",
        &words(&[48, 2]),
        b"\0hiCopyright 1997 Cavedog Entertainment",
    ];
    assert_eq!(archive::write(Format::Hpi1, files(&[("a", b"hi")])).unwrap(), expected.concat());
}

#[test]
fn a_key_is_undone() {
    let original = files(&[("scripts/a.cob", &noise(1, 70_000, 3)), ("stored", b"hi")]);
    let mut packed = archive::write(Format::Hpi1, original.clone()).unwrap();
    packed[12] = 0x7d;
    for (offset, byte) in packed.iter_mut().enumerate().skip(20) {
        *byte ^= offset as u8 ^ 0xf5;
    }
    assert!(unpack(&open(packed).unwrap()).unwrap() == original);
}

#[test]
fn one_script_does_not_cost_the_whole_archive() {
    let original = files(&[("a.cob", b"script"), ("movie", &noise(1, 1 << 20, 255))]);
    for format in WRITTEN {
        let (archive, source) = Counted::open(archive::write(format, original.clone()).unwrap());
        assert_eq!(archive.read(0).unwrap(), b"script");
        assert!(source.passes() < 0.2, "{format}: {}", source.passes());
    }
}
