//! Reads Spring's Lua definitions as data. Nothing is run.
//!
//! A unit is an outermost table with an `objectname`. It takes its name from the key under which it
//! is returned. A value is a string, or a variable that holds one, or several joined by `..`.

mod lexer;

use foldhash::HashMap;
use opsmith_base::limits::MAX_NESTING;

use self::lexer::{Lexer, Token};
use super::{Definition, name};

/// Joining a variable to itself doubles it; no path is longer than this.
const MAX_VALUE_BYTES: usize = 1024;

/// The units that a text defines. Where it works out a model or script in a way that only running
/// it would show, there are none.
pub fn read(text: &[u8]) -> Vec<Definition> {
    let mut reader = Reader { lexer: Lexer::new(text), ..Reader::default() };
    reader.read().map_or_else(Vec::new, |()| reader.units)
}

#[derive(Default)]
struct Reader<'a> {
    lexer: Lexer<'a>,
    /// The tables that are open.
    tables: Vec<Table<'a>>,
    /// The variables that have been assigned; `None` if to several things, or not to a string.
    strings: HashMap<&'a [u8], Option<Vec<u8>>>,
    /// The unit that each variable holds, by its index.
    holders: HashMap<&'a [u8], usize>,
    units: Vec<Definition>,
}

#[derive(Default)]
struct Table<'a> {
    key: Option<Key<'a>>,
    fields: Definition,
    /// How many units there were before it.
    earlier_units: usize,
}

/// What is left of an `=`.
enum Key<'a> {
    /// A variable, or a name in a table.
    Name(&'a [u8]),
    /// What follows a dot, or is in brackets.
    Member(Vec<u8>),
}

impl Key<'_> {
    fn text(&self) -> &[u8] {
        match self {
            Self::Name(text) => text,
            Self::Member(text) => text,
        }
    }
}

impl<'a> Reader<'a> {
    /// `None` if the text cannot be read as data.
    fn read(&mut self) -> Option<()> {
        while let Some(token) = self.lexer.next() {
            let key = match token {
                Token::Name(name) => Some(Key::Name(name)),
                Token::Mark(b'.') => self.lexer.name().map(|name| Key::Member(name.to_vec())),
                Token::Mark(b'[') => {
                    self.string().filter(|_| self.lexer.eat(Token::Mark(b']'))).map(Key::Member)
                }
                Token::Mark(b'{') => self.open(None).map(|()| None)?,
                Token::Mark(b'}') => self.close().map(|()| None)?,
                _ => None,
            };
            if let Some(key) = key.filter(|_| self.lexer.eat(Token::Mark(b'='))) {
                self.assign(key)?;
            }
        }
        Some(())
    }

    fn assign(&mut self, key: Key<'a>) -> Option<()> {
        if self.lexer.eat(Token::Mark(b'{')) {
            return self.open(Some(key));
        }
        if let Some(unit) = self.held_unit() {
            unit.name = name(key.text());
            return Some(());
        }
        let is_wanted = Definition::default().field(key.text()).is_some();
        match (self.tables.is_empty(), key) {
            (true, Key::Name(variable)) => {
                let value = self.string();
                self.strings.entry(variable).and_modify(|known| *known = None).or_insert(value);
            }
            // A later change to a table may or may not be reached.
            (true, Key::Member(_)) if is_wanted => return None,
            (false, key) if is_wanted => {
                let value = self.string();
                let is_needed = !key.text().eq_ignore_ascii_case(b"unitname");
                let value = if is_needed { Some(value?) } else { value };
                *self.tables.last_mut()?.fields.field(key.text())? = value.and_then(|it| name(&it));
            }
            _ => {}
        }
        Some(())
    }

    /// Reads a table's item that is a variable with a unit in it.
    fn held_unit(&mut self) -> Option<&mut Definition> {
        let Token::Name(variable) = self.lexer.peek()? else { return None };
        let &unit = self.holders.get(variable).filter(|_| !self.tables.is_empty())?;
        self.lexer.next();
        let is_whole = matches!(self.lexer.peek()?, Token::Mark(b',' | b';' | b'}'));
        self.units.get_mut(unit).filter(|_| is_whole)
    }

    /// Reads an expression whose value is a known string.
    fn string(&mut self) -> Option<Vec<u8>> {
        let mut value = Vec::new();
        loop {
            match self.lexer.peek()? {
                Token::String(text) => value.extend(lexer::unescape(text)),
                Token::Name(variable) => value.extend(self.strings.get(variable)?.as_ref()?),
                _ => return None,
            }
            self.lexer.next();
            if value.len() > MAX_VALUE_BYTES {
                return None;
            }
            if !self.lexer.eat(Token::Join) {
                let goes_on = matches!(
                    self.lexer.peek(),
                    Some(Token::Name(b"and" | b"or") | Token::Mark(b':' | b'.') | Token::Compare)
                );
                return (!goes_on).then_some(value);
            }
        }
    }

    fn open(&mut self, key: Option<Key<'a>>) -> Option<()> {
        self.tables.push(Table { key, earlier_units: self.units.len(), ..Table::default() });
        (self.tables.len() <= MAX_NESTING).then_some(())
    }

    fn close(&mut self) -> Option<()> {
        let Table { key, fields: mut unit, earlier_units } = self.tables.pop()?;
        if unit.model.is_some() {
            self.units.truncate(earlier_units);
            match key {
                Some(Key::Name(variable)) if self.tables.is_empty() => {
                    self.holders.insert(variable, earlier_units);
                }
                Some(key) => unit.name = name(key.text()),
                None => {}
            }
            self.units.push(unit);
        }
        Some(())
    }
}
