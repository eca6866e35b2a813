//! Reads a COB file, following its offsets as the engines do.

use bstr::ByteSlice;
use opsmith_base::reader::{FormatError, Reader};

use super::write::FIXED_OFFSETS;
use super::{Cob, ExtraTable, KINGDOMS_VERSION, MAX_STATICS, Name, Script};

/// Tables may share a name, but not so often that reading takes quadratic time.
const MAX_NAME_BYTES_PER_FILE_BYTE: usize = 16;

/// A word of the header.
#[derive(Clone, Copy, Default)]
struct Field {
    name: &'static str,
    at: usize,
    value: u32,
}

impl Field {
    fn error(self, cause: String) -> FormatError {
        FormatError::new(self.name, self.at, cause)
    }
}

impl<'a> Cob<'a> {
    /// Reads a file. Writing the result gives the same bytes.
    pub fn read(file: &'a [u8]) -> Result<Self, FormatError> {
        refuse_text(file)?;
        let mut reader = Reader::new(file);
        let mut field = |name| {
            let at = reader.offset();
            reader.u32(name).map(|value| Field { name, at, value })
        };
        let (version, scripts, pieces) =
            (field("version")?, field("script count")?, field("piece count")?);
        let (words, statics) = (field("code length")?, field("static count")?);
        let extra_records = field("extra record count")?.value;
        let (entries, script_names) = (field("entry point offset")?, field("script name offset")?);
        let (piece_names, code) = (field("piece name offset")?, field("code offset")?);
        let extra_table = field("extra table offset")?.value;
        let (sound_names, sounds) = match version.value {
            KINGDOMS_VERSION => (field("sound name offset")?, field("sound count")?),
            _ => Default::default(),
        };
        if statics.value > MAX_STATICS {
            return Err(statics.error(format!("is {}; the limit is {MAX_STATICS}", statics.value)));
        }

        let mut names = Names { file, offsets: Vec::new(), bytes: 0 };
        let mut cob = Cob { version: version.value, statics: statics.value, ..Cob::default() };
        cob.code = table(file, code, words)?.collect();
        let entry_points = table(file, entries, scripts)?;
        let named = names.read(script_names, scripts, "script")?.into_iter().zip(entry_points);
        cob.scripts = named.map(|(name, entry)| Script { name, entry }).collect();
        cob.pieces = names.read(piece_names, pieces, "piece")?;
        cob.sounds = names.read(sound_names, sounds, "sound")?;
        if let Some(index) = cob.scripts.iter().position(|script| script.entry > words.value) {
            let cause =
                format!("is {}, but the code has {} words", cob.scripts[index].entry, words.value);
            let at = entries.value as usize + 4 * index;
            return Err(FormatError::new(format!("entry point of script {index}"), at, cause));
        }

        let tables = [code, entries, script_names, piece_names, sound_names].map(|it| it.value);
        let offsets = [&[file.len() as u32], &tables[..], &names.offsets].concat();
        cob.layout.extra_records = extra_records;
        cob.note_layout(file, offsets, extra_table);
        Ok(cob)
    }

    fn note_layout(&mut self, file: &[u8], offsets: Vec<u32>, extra_table: u32) {
        let usual = self.usual_offsets();
        self.layout.extra_table = [ExtraTable::AfterPieces, ExtraTable::AfterSounds]
            .into_iter()
            .find(|&place| self.extra_table_offset(place, &offsets) == extra_table)
            .unwrap_or(ExtraTable::At(extra_table));
        if offsets[1..] == usual[1..] && offsets[0] >= usual[0] {
            self.layout.trailer = file[usual[0] as usize..].to_vec();
            return;
        }
        debug_assert_eq!(offsets.len(), FIXED_OFFSETS + self.names().count());
        let rebuilt = self.write_at(&offsets).unwrap_or_default();
        for (at, (&byte, _)) in (0..).zip(file.iter().zip(&rebuilt)).filter(|(_, (a, b))| a != b) {
            match self.layout.filler.last_mut() {
                Some((start, run)) if *start + run.len() as u32 == at => run.push(byte),
                _ => self.layout.filler.push((at, vec![byte])),
            }
        }
        self.layout.offsets = offsets;
    }
}

/// Every header has zero bytes, which text has only as UTF-16.
fn refuse_text(file: &[u8]) -> Result<(), FormatError> {
    let is_textual = |&byte: &u8| byte >= b' ' || byte.is_ascii_whitespace();
    if file.starts_with(b"\xFF\xFE") || !file.is_empty() && file.iter().take(44).all(is_textual) {
        let cause = "this file is text, not COB; if it is BOS source, name it `.bos`";
        return Err(FormatError::new("version", 0, cause));
    }
    Ok(())
}

/// The `count` words at `offset`.
fn table(
    file: &[u8],
    offset: Field,
    count: Field,
) -> Result<impl Iterator<Item = u32>, FormatError> {
    let size = file.len();
    let rest = file.get(offset.value as usize..).or((count.value == 0).then_some(&[]));
    let rest = rest.ok_or_else(|| {
        offset.error(format!("is {}, past the end of the file ({size} bytes)", offset.value))
    })?;
    let words = rest.as_chunks::<4>().0.get(..count.value as usize).ok_or_else(|| {
        let (name, room) = (offset.name, rest.len() / 4);
        let at = offset.value;
        count.error(format!("is {}, but only {room} words follow the {name} ({at})", count.value))
    })?;
    Ok(words.iter().map(|&word| u32::from_le_bytes(word)))
}

struct Names<'a> {
    file: &'a [u8],
    offsets: Vec<u32>,
    bytes: usize,
}

impl<'a> Names<'a> {
    fn read(&mut self, start: Field, count: Field, of: &str) -> Result<Vec<Name<'a>>, FormatError> {
        let offsets = table(self.file, start, count)?;
        let mut names = Vec::with_capacity(count.value as usize);
        for (index, offset) in offsets.enumerate() {
            let error = |cause| {
                let at = start.value as usize + 4 * index;
                FormatError::new(
                    format!("name offset of {of} {index}"),
                    at,
                    format!("is {offset}, {cause}"),
                )
            };
            let rest = self
                .file
                .get(offset as usize..)
                .ok_or_else(|| error("past the end of the file"))?;
            let length = rest.find_byte(0).ok_or_else(|| error("where a name has no end"))?;
            self.bytes += length;
            if self.bytes > self.file.len().saturating_mul(MAX_NAME_BYTES_PER_FILE_BYTE) {
                return Err(error("inside a name that too many others share"));
            }
            self.offsets.push(offset);
            names.push(Name::Borrowed(&rest[..length]));
        }
        Ok(names)
    }
}
