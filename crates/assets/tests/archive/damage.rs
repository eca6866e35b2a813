//! Checksums, cycles and declared sizes.

use std::io::ErrorKind;

use opsmith_assets::archive::{Format, write};

use crate::{WRITTEN, files, noise, open, unpack};

fn with_word(mut bytes: Vec<u8>, offset: usize, word: u32) -> Vec<u8> {
    bytes[offset..][..4].copy_from_slice(&word.to_le_bytes());
    bytes
}

fn refusal(bytes: Vec<u8>) -> (ErrorKind, String) {
    let error = open(bytes).and_then(|archive| unpack(&archive)).unwrap_err();
    (error.kind(), error.to_string())
}

#[test]
fn no_changed_byte_gives_other_content_and_no_cut_panics() {
    let original = files(&[("a/b", &noise(1, 300, 2))]);
    let solid = crate::seven_zip::solid(&original);
    let written = WRITTEN.map(|format| write(format, original.clone()).unwrap());
    for packed in written.into_iter().chain([solid]) {
        let mut refused = 0;
        for offset in 0..packed.len() {
            let mut changed = packed.clone();
            changed[offset] ^= 0x84;
            for bytes in [changed, packed[..offset].to_vec()] {
                match open(bytes).and_then(|archive| unpack(&archive)) {
                    Ok(read) => {
                        assert!(read.iter().all(|file| file.1 == original[0].1), "{offset}")
                    }
                    Err(_) => refused += 1,
                }
            }
        }
        assert!(refused > packed.len(), "{refused} of {}", packed.len());
    }
}

#[test]
fn version_2_checks_stored_files_too() {
    let mut packed = write(Format::Hpi2, files(&[("a", b"hi")])).unwrap();
    assert_eq!(packed[32 + 2 + 3 + 20 + 20..][..4], [0xd1, 0x01, 0xd0, 0x02]);
    packed[32] = b'H';
    assert_eq!(refusal(packed).1, "its checksum is wrong");
}

#[test]
fn a_cycle_of_folders_is_refused() {
    let inner = files(&[("a/b", b"hi")]);
    let first = with_word(write(Format::Hpi1, inner.clone()).unwrap(), 32, 20);
    assert_eq!(refusal(first).1, "the folder at byte 0x14 is reached twice");
    let second = with_word(write(Format::Hpi2, inner).unwrap(), 32 + 2 + 5 + 4, 0);
    assert_eq!(refusal(second).1, "the folder at byte 0x0 is reached twice");
}

#[test]
fn deep_folders_are_refused() {
    let mut bytes = [&b"HAPI\0\0\x01\0"[..], &[0; 12]].concat();
    for _ in 0..10_000 {
        let at = bytes.len() as u32;
        bytes.extend([1, at + 8, 0, at + 17].into_iter().flat_map(u32::to_le_bytes));
        bytes.push(1);
    }
    let end = bytes.len() as u32;
    let (kind, cause) = refusal(with_word(with_word(bytes, 8, end), 16, 20));
    assert_eq!((kind, cause.contains("deeper")), (ErrorKind::FileTooLarge, true), "{cause}");
}

#[test]
fn declared_sizes_are_not_believed() {
    let packed = write(Format::Hpi1, files(&[("a", b"hi")])).unwrap();
    let declaring = |offset, word| refusal(with_word(packed.clone(), offset, word));
    let (directory_end, count, size) = (8, 20, 43);
    assert_eq!(declaring(directory_end, u32::MAX).0, ErrorKind::FileTooLarge);
    assert!(declaring(count, u32::MAX).1.contains("past the end of its directory"));
    assert_eq!(declaring(size, u32::MAX).1, "it is larger than the limit of 1024 MiB");
    assert!(declaring(size, 1 << 29).1.contains("but the file ends at"));
}

#[test]
fn a_small_archive_cannot_declare_a_vast_content() {
    let packed = write(Format::Hpi1, files(&[("a", b"hi"), ("b", b"hi")])).unwrap();
    let vast = with_word(with_word(packed, 52, 1 << 30), 63, 1 << 30);
    assert!(refusal(vast).1.starts_with("its content is larger"));
}
