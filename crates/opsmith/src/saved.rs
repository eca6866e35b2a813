//! Saves changed text in the form that its file had.

use bstr::ByteSlice;
use opsmith_base::{Diagnostic, SourceFile};

/// `text` as a file in the form of `old`: with its byte-order mark, in UTF-16, and with its final
/// Ctrl-Z. This undoes [`SourceFile::from_saved`], and is refused where that loses something.
///
/// ```
/// assert_eq!(opsmith::saved::like(b"\xFF\xFEa\0", b"b")?, b"\xFF\xFEb\0");
/// # Ok::<(), opsmith::base::Diagnostic>(())
/// ```
pub fn like(old: &[u8], text: &[u8]) -> Result<Vec<u8>, Diagnostic> {
    let old_text = SourceFile::from_saved("", old);
    let endings: [&[u8]; 2] = [b"", b"\x1A"];
    let ending = endings.iter().find(|ending| encode(old, &[old_text.text(), ending]) == old);
    let refusal = || {
        Diagnostic::error("encoding", "this file is not valid UTF-16, so saving would lose text")
    };
    Ok(encode(old, &[text, ending.ok_or_else(refusal)?]))
}

fn encode(old: &[u8], parts: &[&[u8]]) -> Vec<u8> {
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        let text = ["\u{FEFF}", &parts.concat().to_str_lossy()].concat();
        text.encode_utf16().flat_map(unit).collect()
    };
    match old {
        [0xFF, 0xFE, ..] => utf16(u16::to_le_bytes),
        [0xFE, 0xFF, ..] => utf16(u16::to_be_bytes),
        [0xEF, 0xBB, 0xBF, ..] => [&old[..3], &parts.concat()].concat(),
        _ => parts.concat(),
    }
}
