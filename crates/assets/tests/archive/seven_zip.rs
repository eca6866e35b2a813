//! 7z, and what solid blocks cost.

use std::io::Cursor;

use sevenz_rust2::{ArchiveEntry, ArchiveWriter, EncoderMethod, SourceReader};

use crate::{Counted, Files, files, noise, open, unpack};

pub fn solid(files: &Files) -> Vec<u8> {
    solid_by(EncoderMethod::LZMA2, files)
}

/// One block of `files`, and then a folder.
fn solid_by(method: EncoderMethod, files: &Files) -> Vec<u8> {
    let mut writer = ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    writer.set_content_methods(vec![method.into()]);
    let entries = files.iter().map(|(name, _)| ArchiveEntry::new_file(name));
    let contents = files.iter().map(|(_, content)| SourceReader::new(&content[..]));
    writer.push_archive_entries(entries.collect(), contents.collect()).unwrap();
    writer.push_archive_entry::<&[u8]>(ArchiveEntry::new_directory("folder"), None).unwrap();
    writer.finish().unwrap().into_inner()
}

fn many_files() -> Files {
    (0..400).map(|index| (format!("{index:03}"), vec![index as u8; 40_000])).collect()
}

#[test]
fn a_solid_archive_reads_by_entry_and_by_group() {
    let original = files(&[("a/one", &noise(1, 5000, 4)), ("a/two", b"two"), ("three", b"3")]);
    for method in [EncoderMethod::LZMA, EncoderMethod::LZMA2] {
        let archive = open(solid_by(method, &original)).unwrap();
        assert!(unpack(&archive).unwrap() == original);
        assert_eq!(archive.groups(), [[0, 1, 2]]);
        let mut read = Vec::new();
        archive.read_group(&[0, 1, 2], &mut |index, content| {
            read.push((archive.entries()[index].name.clone(), content.unwrap()));
        });
        assert!(read == original);
    }
}

#[test]
fn reading_every_file_in_any_order_takes_few_passes() {
    let original = many_files();
    let packed = solid_by(EncoderMethod::COPY, &original);
    for order in [Vec::from_iter(0..400), (0..400).rev().collect()] {
        let (archive, source) = Counted::open(packed.clone());
        assert!(order.into_iter().all(|index| archive.read(index).unwrap() == original[index].1));
        assert!(source.passes() < 3.0, "{}", source.passes());
    }
    let (archive, source) = Counted::open(packed);
    archive.read(0).unwrap();
    assert!(source.passes() < 0.1, "{}", source.passes());
}

#[test]
fn damage_is_reported_and_costs_no_further_passes() {
    let mut packed = solid_by(EncoderMethod::COPY, &many_files());
    packed[32 + 200 * 40_000] ^= 1;
    let (archive, source) = Counted::open(packed);
    let failed: Vec<_> = (0..400).filter(|&index| archive.read(index).is_err()).collect();
    assert_eq!(failed.first(), Some(&200));
    assert!(source.passes() < 3.0, "{}", source.passes());
}

/// An archive of nothing but this directory, which may be packed by the method "copy".
fn with_directory(directory: &[u8], is_packed: bool) -> Vec<u8> {
    let size = directory.len() as u8;
    let packing = [0x17, 6, 0, 1, 9, size, 0, 7, 0x0B, 1, 0, 1, 1, 0, 0x0C, size, 0, 0];
    let (body, last) = if is_packed { (directory, &packing[..]) } else { (&[][..], directory) };
    let [offset, size] = [body, last].map(|part| (part.len() as u64).to_le_bytes());
    [&b"7z\xBC\xAF\x27\x1C\0\x04"[..], &[0; 4], &offset, &size, &[0; 4], body, last].concat()
}

#[test]
fn huge_counts_are_refused_before_the_directory_is_read() {
    const MANY: &[u8] = &[0xE1, 0, 0, 0];
    let (files, packs, blocks) = ([1, 5], [1, 4, 6, 0], [1, 4, 7, 0x0B]);
    let substreams = [1, 4, 7, 0x0B, 1, 0, 1, 1, 0, 0x0C, 9, 0, 8, 0x0D];
    for before in [&files[..], &packs, &blocks, &substreams] {
        for is_packed in [false, true] {
            let error = open(with_directory(&[before, MANY].concat(), is_packed)).err().unwrap();
            assert!(error.to_string().contains("limit of 500000 entries"), "{before:?}: {error}");
        }
    }
}
