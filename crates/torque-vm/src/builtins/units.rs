//! Words, fields and records: lists in text, in which every separator counts.

use super::{Builtin, Reply, pure};
use crate::value::{MAX_TEXT_BYTES, Value};

// Each kind of list is known by the separator that pads it.
const WORDS: u8 = b' ';
const FIELDS: u8 = b'\t';
const RECORDS: u8 = b'\n';

/// Where `getWords` and its like end when they are not told.
const DEFAULT_LAST: i32 = 1_000_000;

pub static BUILTINS: &[Builtin] = &[
    pure("getWord(text, index)", |args| match (args[0].as_vector(), args[1].integer()) {
        (Some(parts), index @ 0..3) => Reply::Text(Value::of_float(parts[index as usize].into())),
        _ => get::<WORDS>(args),
    }),
    pure("getWords(text, first, [last])", get_range::<WORDS>),
    pure("getWordCount(text)", count::<WORDS>),
    pure("setWord(text, index, word)", set::<WORDS>),
    pure("removeWord(text, index)", remove::<WORDS>),
    pure("getField(text, index)", get::<FIELDS>),
    pure("getFields(text, first, [last])", get_range::<FIELDS>),
    pure("getFieldCount(text)", count::<FIELDS>),
    pure("setField(text, index, field)", set::<FIELDS>),
    pure("removeField(text, index)", remove::<FIELDS>),
    pure("getRecord(text, index)", get::<RECORDS>),
    pure("getRecords(text, first, [last])", get_range::<RECORDS>),
    pure("getRecordCount(text)", count::<RECORDS>),
    pure("setRecord(text, index, record)", set::<RECORDS>),
    pure("removeRecord(text, index)", remove::<RECORDS>),
];

#[inline(always)]
fn separates<const KIND: u8>(byte: u8) -> bool {
    (byte == KIND) | (byte == b'\n') | ((byte == b'\t') & (KIND == WORDS))
}

/// Where unit `index` starts; or, past the last, how many separators are lacking.
#[inline(always)]
fn start_of<const KIND: u8>(text: &[u8], index: u32) -> Result<usize, u32> {
    let (mut lacking, mut start) = (index, 0);
    // Counting a block at a time compiles to vector instructions, which pay over a long way.
    let blocks = if index > 2 { text.as_chunks::<16>().0 } else { &[] };
    for block in blocks {
        let found =
            u32::from(block.iter().map(|&byte| u8::from(separates::<KIND>(byte))).sum::<u8>());
        if found >= lacking {
            break;
        }
        (lacking, start) = (lacking - found, start + block.len());
    }
    while lacking > 0 {
        lacking -= u32::from(separates::<KIND>(*text.get(start).ok_or(lacking)?));
        start += 1;
    }
    Ok(start)
}

/// Where the unit that starts at `start` ends.
#[inline]
fn end_of<const KIND: u8>(text: &[u8], start: usize) -> usize {
    start + text[start..].iter().take_while(|&&byte| !separates::<KIND>(byte)).count()
}

fn get<const KIND: u8>(args: &[Value]) -> Reply {
    let text = args[0].bytes();
    let start = start_of::<KIND>(&text, args[1].integer() as u32).unwrap_or(text.len());
    text[start..end_of::<KIND>(&text, start)].into()
}

fn get_range<const KIND: u8>(args: &[Value]) -> Reply {
    let (text, first) = (args[0].bytes(), args[1].integer());
    let last = args.get(2).map_or(DEFAULT_LAST, Value::integer);
    let Some(start) = start_of::<KIND>(&text, first as u32).ok().filter(|_| first <= last) else {
        return Reply::NOTHING;
    };
    // The separator after the last unit stays if it ends the text.
    let rest = &text[start..];
    let next = start_of::<KIND>(rest, last.abs_diff(first).saturating_add(1)).ok();
    rest[..next.filter(|&next| next < rest.len()).map_or(rest.len(), |next| next - 1)].into()
}

fn count<const KIND: u8>(args: &[Value]) -> Reply {
    let text = args[0].bytes();
    let separators =
        start_of::<KIND>(&text, u32::MAX).map_or_else(|lacking| u32::MAX - lacking, |_| 0);
    Reply::Integer(
        separators as i32 + i32::from(text.last().is_some_and(|&last| !separates::<KIND>(last))),
    )
}

fn set<const KIND: u8>(args: &[Value]) -> Reply {
    let (text, unit) = (args[0].bytes(), args[2].bytes());
    match start_of::<KIND>(&text, args[1].integer() as u32) {
        Ok(start) => Reply::joined(&[&text[..start], &unit, &text[end_of::<KIND>(&text, start)..]]),
        Err(lacking) if lacking as usize > MAX_TEXT_BYTES => Reply::TooLong,
        Err(lacking) => Reply::joined(&[&text, &vec![KIND; lacking as usize], &unit]),
    }
}

fn remove<const KIND: u8>(args: &[Value]) -> Reply {
    let text = args[0].bytes();
    let start = start_of::<KIND>(&text, args[1].integer() as u32).unwrap_or(text.len());
    Reply::joined(&[
        &text[..start],
        text.get(end_of::<KIND>(&text, start) + 1..).unwrap_or_default(),
    ])
}
