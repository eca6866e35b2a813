//! Comparing, searching and editing text; escapes and tags.

use std::cmp::Ordering;

use bstr::ByteSlice;
use opsmith_torque::syntax::literal::unescape;

use super::{Builtin, Context, Reply, function, pure};
use crate::number::to_integer;
use crate::tags::{TAG_MARK, tag_value};
use crate::value::{MAX_TEXT_BYTES, Value};

/// The most that `buildTaggedString` gives.
const MAX_BUILT_BYTES: usize = 511;

pub static BUILTINS: &[Builtin] = &[
    pure("strcmp(one, two)", |args| order(args[0].bytes().cmp(&args[1].bytes()))),
    pure("stricmp(one, two)", |args| order(folded(&args[0].bytes()).cmp(folded(&args[1].bytes())))),
    pure("strlen(text)", |args| Reply::Integer(args[0].bytes().len() as i32)),
    pure("strstr(text, part)", position),
    pure("strpos(text, part, [from])", position),
    pure("strchr(text, character)", |args| {
        let text = args[0].bytes();
        let start = args[1].bytes().first().and_then(|&byte| text.find_byte(byte));
        text[start.unwrap_or(text.len())..].into()
    }),
    pure("strcspn(text, characters)", |args| {
        let text = args[0].bytes();
        Reply::Integer(text.find_byteset(&*args[1].bytes()).unwrap_or(text.len()) as i32)
    }),
    pure("strlwr(text)", |args| Reply::Text(args[0].with_case(<[u8]>::make_ascii_lowercase))),
    pure("strupr(text)", |args| Reply::Text(args[0].with_case(<[u8]>::make_ascii_uppercase))),
    pure("ltrim(text)", |args| trim_start(&args[0].bytes()).into()),
    pure("rtrim(text)", |args| trim_end(&args[0].bytes()).into()),
    pure("trim(text)", |args| trim_end(trim_start(&args[0].bytes())).into()),
    pure("stripChars(text, characters)", |args| {
        let (mut text, is_unwanted) = (args[0].bytes().to_vec(), byte_set(&args[1]));
        text.retain(|byte| !is_unwanted(byte));
        text.into()
    }),
    pure("strreplace(text, from, to)", replace),
    pure("getSubStr(text, start, length)", substring),
    pure("firstWord(text)", |args| split_at_space(&args[0].bytes()).0.into()),
    pure("restWords(text)", |args| split_at_space(&args[0].bytes()).1.into()),
    function("nextToken(text, variable, separators)", next_token),
    pure("expandEscape(text)", |args| escaped(&args[0].bytes()).into()),
    function("collapseEscape(text)", |context, args| {
        let mut text = Vec::new();
        if let Err(bad) =
            unescape(&args[0].bytes(), context.machine.options.target.syntax, &mut text)
        {
            text.extend_from_slice(&args[0].bytes()[bad.start..]);
        }
        text[..text.find_byte(0).unwrap_or(text.len())].into()
    }),
    pure("detag(tagged)", |args| match &*args[0].bytes() {
        [TAG_MARK, rest @ ..] => split_at_space(rest).1.into(),
        text => text.into(),
    }),
    pure("getTag(tagged)", |args| match &*args[0].bytes() {
        [TAG_MARK, rest @ ..] => split_at_space(rest).0.into(),
        text => text.into(),
    }),
    function("addTaggedString(text)", |context, args| {
        Reply::Text(tag_value(context.machine.tags.add(&args[0].bytes())))
    }),
    function("getTaggedString(tag)", |context, args| {
        Reply::Text(context.machine.tags.text(tag_number(&args[0])))
    }),
    function("removeTaggedString(tag)", |context, args| {
        context.machine.tags.remove(tag_number(&args[0]));
        Reply::NOTHING
    }),
    function("buildTaggedString(tag, ...)", |context, args| {
        fill(&context.machine.tags.text(tag_number(&args[0])).bytes(), &args[1..]).into()
    }),
];

fn order(ordering: Ordering) -> Reply {
    Reply::Integer(ordering as i32)
}

fn folded(text: &[u8]) -> impl Iterator<Item = u8> {
    text.iter().map(u8::to_ascii_lowercase)
}

fn byte_set(bytes: &Value) -> impl Fn(&u8) -> bool + use<> {
    let mut members = [false; 256];
    bytes.bytes().iter().for_each(|&byte| members[usize::from(byte)] = true);
    move |&byte| members[usize::from(byte)]
}

/// Where a part first occurs. In a short text, preparing a clever search costs more than it saves.
fn find(text: &[u8], part: &[u8]) -> Option<usize> {
    let (Some(&first), ..256) = (part.first(), text.len()) else { return text.find(part) };
    let is_rest = |&at: &usize| text[at..].iter().take(part.len()).eq(part);
    memchr::memchr_iter(first, text).find(is_rest)
}

fn position(args: &[Value]) -> Reply {
    let (text, from) = (args[0].bytes(), args.get(2).map_or(0, Value::integer));
    let found =
        usize::try_from(from).ok().and_then(|from| find(text.get(from..)?, &args[1].bytes()));
    Reply::Integer(found.map_or(-1, |at| from + at as i32))
}

fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n')
}

fn trim_start(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|byte| is_blank(byte)).count()..]
}

fn trim_end(text: &[u8]) -> &[u8] {
    &text[..text.iter().rposition(|byte| !is_blank(byte)).map_or(0, |last| last + 1)]
}

fn split_at_space(text: &[u8]) -> (&[u8], &[u8]) {
    text.find_byte(b' ').map_or((text, &[]), |at| (&text[..at], &text[at + 1..]))
}

fn replace(args: &[Value]) -> Reply {
    let (text, from, to) = (args[0].bytes(), args[1].bytes(), args[2].bytes());
    let (mut result, mut rest) = (Vec::new(), &*text);
    while let Some(at) = find(rest, &from).filter(|_| !from.is_empty()) {
        if result.len() > MAX_TEXT_BYTES {
            return Reply::TooLong;
        }
        result.reserve(rest.len() + to.len());
        result.extend_from_slice(&rest[..at]);
        result.extend_from_slice(&to);
        rest = &rest[at + from.len()..];
    }
    if rest.len() == text.len() {
        return Reply::Text(args[0].clone());
    }
    result.extend_from_slice(rest);
    result.into()
}

fn substring(args: &[Value]) -> Reply {
    let (Ok(start), Ok(length)) =
        (usize::try_from(args[1].integer()), usize::try_from(args[2].integer()))
    else {
        return Reply::Refused(None, "the start and the length must not be negative");
    };
    let text = args[0].bytes();
    let rest = text.get(start..).unwrap_or_default();
    rest[..length.min(rest.len())].into()
}

fn next_token(context: Context, args: &[Value]) -> Reply {
    let (text, is_separator) = (args[0].bytes(), byte_set(&args[2]));
    let skip = |from: usize, separators: bool| {
        from + text[from..].iter().take_while(|byte| is_separator(byte) == separators).count()
    };
    let start = skip(0, true);
    let end = skip(start, false);
    context.machine.budget.charge_bytes(args[2].long_length());
    let name = args[1].bytes();
    let name =
        context.machine.names.intern(&[b"%", name.strip_prefix(b"%").unwrap_or(&name)].concat());
    context.machine.set_local(name, text[start..end].into());
    text[skip(end, true)..].into()
}

/// A text as the engine writes it between quotes.
pub fn escaped(text: &[u8]) -> Vec<u8> {
    const COLOUR_BYTES: [u8; 11] = [2, 3, 4, 5, 6, 7, 8, 11, 12, 14, 15];
    let mut out = Vec::with_capacity(text.len());
    for &byte in text {
        match byte {
            b'"' | b'\'' | b'\\' => out.extend([b'\\', byte]),
            b'\r' => out.extend(br"\r"),
            b'\n' => out.extend(br"\n"),
            b'\t' => out.extend(br"\t"),
            b' '.. => out.push(byte),
            _ => match COLOUR_BYTES.find_byte(byte) {
                Some(index) => out.extend([b'\\', b'c', b"0123456789r"[index]]),
                None => out.extend(format!(r"\x{byte:02X}").bytes()),
            },
        }
    }
    out
}

fn tag_number(tag: &Value) -> u32 {
    let text = tag.bytes();
    to_integer(text.strip_prefix(&[TAG_MARK]).unwrap_or(&text)) as u32
}

/// Puts arguments in place of `%1` to `%9`. The text ends where one is missing or does not fit.
fn fill(mut format: &[u8], args: &[Value]) -> Vec<u8> {
    let mut out = Vec::new();
    while out.len() < MAX_BUILT_BYTES {
        match format {
            [b'%', digit @ b'1'..=b'9', rest @ ..] => {
                let argument = args.get(usize::from(digit - b'1')).map(Value::bytes);
                let Some(text) = argument.filter(|text| out.len() + text.len() <= MAX_BUILT_BYTES)
                else {
                    break;
                };
                out.extend_from_slice(&text);
                format = rest;
            }
            [byte, rest @ ..] => {
                out.push(*byte);
                format = rest;
            }
            [] => break,
        }
    }
    out
}
