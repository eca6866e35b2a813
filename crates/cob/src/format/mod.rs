//! The COB file.

mod code;
pub(crate) mod directive;
mod read;
mod write;

use std::borrow::Cow;

pub use code::{Instruction, Instructions, Region};

/// The version of Total Annihilation's files.
pub const TA_VERSION: u32 = 4;
/// The version of Kingdoms' files, the only one with a sound table.
pub const KINGDOMS_VERSION: u32 = 6;
/// The most statics that a file may have.
pub const MAX_STATICS: u32 = 1 << 16;

/// A stored name. It is bytes, as it is to the engines.
pub type Name<'a> = Cow<'a, [u8]>;

/// A compiled unit script.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cob<'a> {
    /// The header's version.
    pub version: u32,
    /// The functions.
    pub scripts: Vec<Script<'a>>,
    /// The pieces' names.
    pub pieces: Vec<Name<'a>>,
    /// The names of sounds and the text of mission commands.
    pub sounds: Vec<Name<'a>>,
    /// The number of statics.
    pub statics: u32,
    /// The code of all functions.
    pub code: Vec<u32>,
    /// What no engine reads, but an exact copy must keep.
    pub layout: Layout,
}

/// A function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script<'a> {
    /// Its name, which engines match with letter case.
    pub name: Name<'a>,
    /// The index of its first word.
    pub entry: u32,
}

/// How a file is laid out beyond its content.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// The header's count of extra records.
    pub extra_records: u32,
    /// Where the header says that those records are.
    pub extra_table: ExtraTable,
    /// Bytes after the last name.
    pub trailer: Vec<u8>,
    /// For a file whose parts are not in the usual order: its size, the offsets of its code and of
    /// its four tables, and the offset of each name. They are used for as long as the content fits.
    pub offsets: Vec<u32>,
    /// For such a file, the bytes between its parts that are not 0, by offset.
    pub filler: Vec<(u32, Vec<u8>)>,
}

/// What the header's offset of extra records points at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ExtraTable {
    /// The end of the piece table, as Cavedog and kbot have it.
    #[default]
    AfterPieces,
    /// The end of the sound table, as Scriptor has it.
    AfterSounds,
    /// Any other offset.
    At(u32),
}

impl Cob<'_> {
    /// Whether the header has the two words of the sound table.
    pub fn has_sound_table(&self) -> bool {
        self.version == KINGDOMS_VERSION
    }

    /// Every stored name, in the order of the file.
    fn names(&self) -> impl Iterator<Item = &[u8]> {
        let scripts = self.scripts.iter().map(|script| &script.name);
        let sounds = self.sounds.iter().filter(|_| self.has_sound_table());
        scripts.chain(&self.pieces).chain(sounds).map(|name| &**name)
    }

    /// A copy that borrows nothing.
    pub fn into_owned(self) -> Cob<'static> {
        let own = |name: Name| Cow::Owned(name.into_owned());
        let scripts = self.scripts.into_iter();
        Cob {
            scripts: scripts
                .map(|Script { name, entry }| Script { name: own(name), entry })
                .collect(),
            pieces: self.pieces.into_iter().map(own).collect(),
            sounds: self.sounds.into_iter().map(own).collect(),
            version: self.version,
            statics: self.statics,
            code: self.code,
            layout: self.layout,
        }
    }
}
