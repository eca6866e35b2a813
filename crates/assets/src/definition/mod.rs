//! What the definitions of units say of their scripts and models.

mod fbi;
mod lua;

pub use self::fbi::read as read_fbi;
pub use self::lua::read as read_lua;

/// One kind of unit. What the file does not state as plain text is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Definition {
    /// The unit's name.
    pub name: Option<String>,
    /// Its model, from `objects3d`, with or without an extension.
    pub model: Option<String>,
    /// Its script, from `scripts`. With none, the script is named after the unit.
    pub script: Option<String>,
}

impl Definition {
    /// The field that a key names, in any letter case.
    fn field(&mut self, key: &[u8]) -> Option<&mut Option<String>> {
        let fields = [
            ("unitname", &mut self.name),
            ("objectname", &mut self.model),
            ("script", &mut self.script),
        ];
        let mut fields = fields.into_iter();
        fields.find(|(name, _)| key.eq_ignore_ascii_case(name.as_bytes())).map(|(_, field)| field)
    }
}

/// A name as a file gives it, unless it is blank.
fn name(text: &[u8]) -> Option<String> {
    let text = text.trim_ascii();
    (!text.is_empty()).then(|| String::from_utf8_lossy(text).into_owned())
}

/// What follows the first `end`; nothing if there is none.
fn after<'a>(text: &'a [u8], end: &[u8]) -> &'a [u8] {
    memchr::memmem::find(text, end).map_or(&[], |index| &text[index + end.len()..])
}

/// The text from the end of its first line.
fn after_line(text: &[u8]) -> &[u8] {
    &text[memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())..]
}
