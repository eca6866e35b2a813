//! Chooses the names that decompiled source uses.

use bumpalo::Bump;
use foldhash::HashSet;

use super::name;
use crate::constants;
use crate::format::Cob;
use crate::syntax::lexer::is_name;
use crate::syntax::tree::{Declared, Name};
use crate::text::{Caseless, MAX_REPEATED_NAME, is_identifier};

pub(crate) const STATIC_PREFIX: &str = "global_";
pub(crate) const LOCAL_PREFIX: &str = "local_";

/// The names of a file's pieces, statics, functions and sounds.
pub(super) struct Naming<'a> {
    pub pieces: Vec<Declared<'a>>,
    pub statics: Vec<Name<'a>>,
    pub functions: Vec<Declared<'a>>,
    /// The sounds that a string in the source finds again.
    pub sounds: Vec<Option<&'a [u8]>>,
    piece_names: HashSet<Caseless<'a>>,
}

impl<'a> Naming<'a> {
    pub fn new(cob: &'a Cob, arena: &'a Bump) -> Self {
        let is_piece_name =
            |text: &[u8]| is_name(text) && !is_generated(text) && constants::named(text).is_none();
        let (pieces, piece_names) =
            declare(cob.pieces.iter().map(|piece| &**piece), arena, is_piece_name);
        let (functions, _) =
            declare(cob.scripts.iter().map(|script| &*script.name), arena, |_| true);
        let statics = (0..cob.statics)
            .map(|index| numbered(arena, STATIC_PREFIX.as_bytes(), index))
            .collect();
        let mut seen = HashSet::default();
        let sounds = cob.sounds.iter().map(|sound| {
            let is_plain =
                sound.iter().all(|&byte| (b' '..=b'~').contains(&byte) && !b"\"\\".contains(&byte));
            (seen.insert(Caseless(sound)) && is_plain && sound.len() <= 2 * MAX_REPEATED_NAME)
                .then_some(&**sound)
        });
        Self { pieces, statics, functions, sounds: sounds.collect(), piece_names }
    }

    /// Whether a parameter of this name would hide a piece.
    pub fn is_piece(&self, text: &[u8]) -> bool {
        self.piece_names.contains(&Caseless(text))
    }
}

pub(super) fn numbered<'a>(arena: &'a Bump, prefix: &[u8], number: u32) -> Name<'a> {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(number).as_bytes();
    let text = arena.alloc_slice_fill_copy(prefix.len() + digits.len(), 0);
    let (head, tail) = text.split_at_mut(prefix.len());
    head.copy_from_slice(prefix);
    tail.copy_from_slice(digits);
    name(text)
}

fn is_generated(text: &[u8]) -> bool {
    [STATIC_PREFIX, LOCAL_PREFIX].iter().any(|prefix| {
        text.split_at_checked(prefix.len()).is_some_and(|(head, tail)| {
            head.eq_ignore_ascii_case(prefix.as_bytes()) && tail.iter().all(u8::is_ascii_digit)
        })
    })
}

/// Each stored name as it is, or under an alias if it is repeated or cannot stand in source.
fn declare<'a>(
    stored: impl ExactSizeIterator<Item = &'a [u8]>,
    arena: &'a Bump,
    is_usable: impl Fn(&[u8]) -> bool,
) -> (Vec<Declared<'a>>, HashSet<Caseless<'a>>) {
    let mut taken = HashSet::default();
    taken.reserve(stored.len());
    let keep = |text: &'a [u8]| {
        let is_kept = is_identifier(text) && is_usable(text) && taken.insert(Caseless(text));
        Declared { name: name(text), stored: (!is_kept).then_some(text) }
    };
    let mut declared: Vec<_> = stored.map(keep).collect();
    for (index, Declared { name, .. }) in
        (0..).zip(&mut declared).filter(|(_, it)| it.stored.is_some())
    {
        let tidy = |&byte: &u8| if byte.is_ascii_alphanumeric() { byte } else { b'_' };
        let mut alias: Vec<u8> = name.text.iter().take(MAX_REPEATED_NAME / 2).map(tidy).collect();
        if !is_identifier(&alias) || is_generated(&alias) {
            alias.insert(0, b'_');
        }
        name.text = arena.alloc_slice_copy(&alias);
        while !is_usable(name.text) || !taken.insert(Caseless(name.text)) {
            *name = numbered(arena, &[name.text, b"_"].concat(), index);
        }
    }
    (declared, taken)
}
