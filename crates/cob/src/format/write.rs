//! Writes a COB file.

use opsmith_base::limits::MAX_FILE_BYTES;

use super::{Cob, ExtraTable};

/// How many of a layout's offsets come before those of the names.
pub(super) const FIXED_OFFSETS: usize = 6;

impl Cob<'_> {
    /// The bytes of the file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.in_recorded_layout().unwrap_or_else(|| {
            let mut file = self.write_at(&self.usual_offsets()).expect("the usual layout fits");
            file.extend_from_slice(&self.layout.trailer);
            file
        })
    }

    /// The file with its parts where an unusual original had them, unless an edit has outgrown that.
    fn in_recorded_layout(&self) -> Option<Vec<u8>> {
        let offsets = &self.layout.offsets;
        if offsets.len() != FIXED_OFFSETS + self.names().count()
            || offsets[0] as usize > MAX_FILE_BYTES
        {
            return None;
        }
        let mut file = self.write_at(offsets)?;
        for (at, bytes) in &self.layout.filler {
            file.get_mut(*at as usize..)?.get_mut(..bytes.len())?.copy_from_slice(bytes);
        }
        let is_intact = Cob::read(&file).is_ok_and(|read| read == *self);
        is_intact.then_some(file)
    }

    /// The size and offsets of a file with no gaps, as [`super::Layout::offsets`] lists them.
    pub(super) fn usual_offsets(&self) -> Vec<u32> {
        let mut end = if self.has_sound_table() { 52 } else { 44 };
        let mut place = |bytes: usize| {
            end += bytes;
            (end - bytes) as u32
        };
        let sounds = if self.has_sound_table() { self.sounds.len() } else { 0 };
        let counts =
            [self.code.len(), self.scripts.len(), self.scripts.len(), self.pieces.len(), sounds];
        let sizes = counts.into_iter().map(|words| 4 * words);
        let mut offsets = vec![0];
        offsets.extend(sizes.chain(self.names().map(|name| name.len() + 1)).map(&mut place));
        offsets[0] = place(0);
        if !self.has_sound_table() {
            offsets[FIXED_OFFSETS - 1] = 0;
        }
        offsets
    }

    pub(super) fn extra_table_offset(&self, place: ExtraTable, offsets: &[u32]) -> u32 {
        let after = |table: usize, words: usize| offsets[table].wrapping_add(4 * words as u32);
        match place {
            ExtraTable::AfterSounds if self.has_sound_table() => after(5, self.sounds.len()),
            ExtraTable::AfterPieces | ExtraTable::AfterSounds => after(4, self.pieces.len()),
            ExtraTable::At(offset) => offset,
        }
    }

    /// The file with each part at its offset, unless one does not fit.
    pub(super) fn write_at(&self, offsets: &[u32]) -> Option<Vec<u8>> {
        let (&[size, code, entries, scripts, pieces, sounds], names) =
            offsets.split_first_chunk()?;
        let (script_names, rest) = names.split_at(self.scripts.len());
        let (piece_names, sound_names) = rest.split_at(self.pieces.len());
        let header = [
            self.version,
            script_names.len() as u32,
            piece_names.len() as u32,
            self.code.len() as u32,
            self.statics,
            self.layout.extra_records,
            entries,
            scripts,
            pieces,
            code,
            self.extra_table_offset(self.layout.extra_table, offsets),
            sounds,
            sound_names.len() as u32,
        ];
        let entry_points: Vec<u32> = self.scripts.iter().map(|script| script.entry).collect();
        let mut file = vec![0; size as usize];
        for (at, words) in [
            (0, &header[..if self.has_sound_table() { 13 } else { 11 }]),
            (code, &self.code),
            (entries, &entry_points),
            (scripts, script_names),
            (pieces, piece_names),
            (sounds, sound_names),
        ] {
            let room = file.get_mut(at as usize..).unwrap_or_default().as_chunks_mut::<4>().0;
            for (bytes, word) in room.get_mut(..words.len())?.iter_mut().zip(words) {
                *bytes = word.to_le_bytes();
            }
        }
        for (&at, name) in names.iter().zip(self.names()) {
            file.get_mut(at as usize..)?.get_mut(..name.len())?.copy_from_slice(name);
        }
        Some(file)
    }
}
