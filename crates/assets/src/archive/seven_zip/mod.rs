//! 7z. The files of a solid block form one stream, which can only be decoded from its start.

mod survey;

use std::collections::HashMap;
use std::io::{self, Read};
use std::sync::{Arc, Mutex, PoisonError};

use sevenz_rust2::{Archive, ArchiveEntry, BlockDecoder, Error, Password};

use super::catalog::{Catalog, is_link_mode};
use super::limits::{self, MAX_ENTRY_BYTES};
use super::source::{Source, Stream, read_declared};
use super::{Unpacker, Visitor, damaged};

/// The most memory for the directory, and for the dictionary that it is packed with.
const DIRECTORY_KIB: usize = 20 << 10;
/// The most memory for a block's dictionary. 7-Zip's strongest preset takes 256 MiB.
const DICTIONARY_KIB: usize = 520 << 10;
/// The smallest files, which scripts are among, are kept once decoded, up to this much in all.
const SMALL_FILES_BYTES: u64 = 256 << 20;
/// Other files are kept only if they follow the last one asked for by less than this.
const WINDOW_BYTES: u64 = 128 << 20;
/// How far a pass goes beyond its file at least, since neighbours are wanted together.
const READ_AHEAD_BYTES: u64 = 1 << 20;

pub(super) struct Reader {
    source: Arc<dyn Source>,
    archive: Archive,
    members: Vec<Member>,
    /// The entries of each block, in its order.
    blocks: Vec<Vec<usize>>,
    cache: Mutex<Cache>,
}

struct Member {
    size: u64,
    /// `None` for an empty file.
    block: Option<usize>,
    /// Where it ends in its block.
    end: u64,
    is_small: bool,
}

#[derive(Default)]
struct Cache {
    /// Errors are kept too, or each file behind some damage would cost a pass.
    small: HashMap<usize, Result<Vec<u8>, String>>,
    window: HashMap<usize, Result<Vec<u8>, String>>,
    /// How far each block has been decoded.
    reach: HashMap<usize, u64>,
}

impl Reader {
    pub fn open(source: Arc<dyn Source>, catalog: &mut Catalog) -> io::Result<Self> {
        survey::check_counts(&*source)?;
        let mut stream = Stream::new(Arc::clone(&source));
        let archive =
            Archive::read_with_memory_limit(&mut stream, &Password::empty(), DIRECTORY_KIB)
                .map_err(explain)?;
        let (mut members, mut blocks) =
            (Vec::<Member>::new(), vec![Vec::new(); archive.blocks.len()]);
        for (file, block) in archive.files.iter().zip(&archive.stream_map.file_block_index) {
            if !file.has_stream && (file.is_directory || file.is_anti_item) {
                continue;
            }
            // Passing over such a file would take as long as unpacking it.
            limits::check_size("a file in it", file.size, MAX_ENTRY_BYTES)?;
            let is_link = is_link_mode(file.windows_attributes >> 16);
            catalog.add(file.name.clone(), file.size, is_link)?;
            let (block, mut end) = (block.filter(|_| file.has_stream), file.size);
            if let Some(block) = block {
                end += blocks[block].last().map_or(0, |&last: &usize| members[last].end);
                blocks[block].push(members.len());
            }
            members.push(Member { size: file.size, block, end, is_small: false });
        }
        mark_small(&mut members);
        Ok(Self { source, archive, members, blocks, cache: Mutex::default() })
    }

    /// Decodes a block as far as `reach`, and visits each entry up to there.
    fn decode(&self, block: usize, reach: u64, visit: &mut Visitor) {
        let entries = &self.blocks[block];
        let count = entries.partition_point(|&index| self.members[index].end <= reach);
        let mut pending = entries[..count].iter();
        let mut each = |file: &ArchiveEntry, content: &mut dyn Read| {
            if file.has_stream {
                let Some(&index) = pending.next() else { return Ok(false) };
                visit(index, read_declared(content, file.size));
            }
            Ok(true)
        };
        let (mut stream, password) = (Stream::new(Arc::clone(&self.source)), Password::empty());
        let decoder = BlockDecoder::new_with_memory_limit(
            1,
            DICTIONARY_KIB,
            block,
            &self.archive,
            &password,
            &mut stream,
        );
        let failure = decoder.for_each_entries(&mut each).err().map(explain);
        let cause = failure.map_or("its block ends early".into(), |error| error.to_string());
        pending.for_each(|&index| visit(index, Err(damaged(&cause))));
    }

    /// Decodes the entry `wanted` into the cache. Each pass over a block goes twice as far as the
    /// last, so that reading its files in any order takes linear time.
    fn fetch(&self, wanted: usize, block: usize, cache: &mut Cache) {
        let member = &self.members[wanted];
        let window = member.end..=member.end + if member.is_small { 0 } else { WINDOW_BYTES };
        let earlier = cache.reach.entry(block).or_default();
        let mut reach = (member.end + READ_AHEAD_BYTES).max(*earlier * 2);
        if member.end <= *earlier {
            reach = reach.min(*window.end());
        }
        *earlier = reach.max(*earlier);
        if !member.is_small {
            cache.window.clear();
        }
        self.decode(block, reach, &mut |index, content| {
            let (content, member) =
                (content.map_err(|error| error.to_string()), &self.members[index]);
            if member.is_small || content.is_err() {
                cache.small.insert(index, content);
            } else if window.contains(&member.end) {
                cache.window.insert(index, content);
            }
        });
    }
}

impl Cache {
    fn get(&self, index: usize) -> Option<io::Result<Vec<u8>>> {
        let kept = self.small.get(&index).or_else(|| self.window.get(&index))?;
        Some(kept.clone().map_err(damaged))
    }
}

impl Unpacker for Reader {
    fn read(&self, index: usize) -> io::Result<Vec<u8>> {
        let Some(block) = self.members[index].block else { return Ok(Vec::new()) };
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        cache.get(index).unwrap_or_else(|| {
            self.fetch(index, block, &mut cache);
            cache.get(index).expect("a pass visits every entry within its reach")
        })
    }

    fn shared_stream(&self, index: usize) -> Option<usize> {
        self.members[index].block
    }

    fn read_group(&self, group: &[usize], visit: &mut Visitor) {
        match group.first().and_then(|&index| self.members[index].block) {
            Some(block) => self.decode(block, u64::MAX, visit),
            None => group.iter().for_each(|&index| visit(index, Ok(Vec::new()))),
        }
    }
}

fn mark_small(members: &mut [Member]) {
    let mut by_size: Vec<_> = members.iter_mut().collect();
    by_size.sort_by_key(|member| member.size);
    let mut total = 0;
    for member in by_size {
        total += member.size;
        member.is_small = total <= SMALL_FILES_BYTES;
    }
}

fn explain(error: Error) -> io::Error {
    match error {
        Error::MaxMemLimited { max_kb, .. } => {
            limits::exceeded(format!("it needs more memory than the limit of {} MiB", max_kb >> 10))
        }
        Error::Io(cause, _) => damaged(cause),
        Error::UnsupportedCompressionMethod(method) => {
            damaged(format!("its method {method} is not supported"))
        }
        Error::Other(cause) => damaged(format!("its 7z structure is wrong: {cause}")),
        other => damaged(format!("its 7z structure is wrong: {other}")),
    }
}
