//! What an engine offers its scripts: functions, methods and classes, by name.

use foldhash::HashMap;

/// How a built-in is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signature {
    /// `Class::name(needed, [optional], ...)`, without a method's object.
    pub usage: &'static str,
    /// The class of a method.
    pub class: Option<&'static str>,
    /// The name of the function or method.
    pub name: &'static str,
}

impl Signature {
    /// Reads a [usage](Self::usage).
    pub fn new(usage: &'static str) -> Self {
        let qualified = usage.split_once('(').map_or(usage, |(qualified, _)| qualified);
        match qualified.split_once("::") {
            Some((class, name)) => Self { usage, class: Some(class), name },
            None => Self { usage, class: None, name: qualified },
        }
    }

    /// Whether the engine makes a call with this many arguments, a method's object among them.
    pub fn accepts(&self, count: usize) -> bool {
        let (fewest, most) = argument_counts(self.usage, self.class.is_some());
        (fewest..=most).contains(&count)
    }
}

/// The fewest and the most arguments that a [usage](Signature::usage) allows, with a method's object.
pub const fn argument_counts(usage: &str, is_method: bool) -> (usize, usize) {
    let (bytes, mut at) = (usage.as_bytes(), 1);
    let (mut needed, mut optional, mut is_open) = (is_method as usize, 0, false);
    while at < bytes.len() {
        match (bytes[at - 1], bytes[at]) {
            (b'(' | b' ', b'[') => optional += 1,
            (b'(' | b' ', b'.') => is_open = true,
            (b'(' | b' ', b'a'..=b'z') => needed += 1,
            _ => {}
        }
        at += 1;
    }
    (needed, if is_open { usize::MAX } else { needed + optional })
}

/// The built-ins of one engine. Names match in any letter case.
#[derive(Clone, Debug, Default)]
pub struct Builtins {
    signatures: Vec<Signature>,
    /// Positions in `signatures`, by lower-case name.
    by_name: HashMap<Vec<u8>, Vec<usize>>,
    /// Each class with its parent.
    classes: Vec<(&'static str, Option<&'static str>)>,
}

impl Builtins {
    /// A table of usages, and of classes with their parents. A usage replaces an earlier one of the
    /// same class and name.
    pub fn new(
        usages: impl IntoIterator<Item = &'static str>,
        classes: impl IntoIterator<Item = (&'static str, Option<&'static str>)>,
    ) -> Self {
        let mut table = Self { classes: classes.into_iter().collect(), ..Self::default() };
        for signature in usages.into_iter().map(Signature::new) {
            let name = signature.name.as_bytes().to_ascii_lowercase();
            let namesakes = table.by_name.entry(name).or_default();
            match namesakes.iter().find(|&&at| table.signatures[at].class == signature.class) {
                Some(&earlier) => table.signatures[earlier] = signature,
                None => {
                    namesakes.push(table.signatures.len());
                    table.signatures.push(signature);
                }
            }
        }
        table
    }

    /// Every function and method.
    pub fn all(&self) -> &[Signature] {
        &self.signatures
    }

    /// The function of this name, and the methods of any class.
    pub fn named(&self, name: &[u8]) -> impl Iterator<Item = &Signature> + use<'_> {
        let namesakes = self.by_name.get(&name.to_ascii_lowercase());
        namesakes.into_iter().flatten().map(|&at| &self.signatures[at])
    }

    /// The function of this name.
    pub fn function(&self, name: &[u8]) -> Option<&Signature> {
        self.named(name).find(|signature| signature.class.is_none())
    }

    /// The names of the classes.
    pub fn classes(&self) -> impl Iterator<Item = &'static str> {
        self.classes.iter().map(|&(class, _)| class)
    }

    /// The class that a class derives from.
    pub fn parent_of(&self, class: &[u8]) -> Option<&'static str> {
        self.classes.iter().find(|(name, _)| name.as_bytes().eq_ignore_ascii_case(class))?.1
    }
}
