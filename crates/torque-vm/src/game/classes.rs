//! The console's own classes, and those of the game, which are made when first used.

use bstr::ByteSlice;

use super::StandIn;
use crate::Machine;
use crate::objects::{Class, Kind};

/// Name, parent and kind.
const CONSOLE_CLASSES: [(&str, &str, Kind); 6] = [
    ("SimObject", "", Kind::Plain),
    ("ScriptObject", "SimObject", Kind::Script),
    ("FileObject", "SimObject", Kind::Plain),
    ("SimDataBlock", "SimObject", Kind::Datablock),
    ("SimSet", "SimObject", Kind::Set),
    ("SimGroup", "SimSet", Kind::Group),
];

/// The game's classes whose kind is not that of their parent.
const KINDS: [(&str, Kind); 6] = [
    ("GameBaseData", Kind::GameDatablock),
    ("GameBase", Kind::GameObject),
    ("GuiControl", Kind::NamedGroup),
    ("AIObjective", Kind::Named),
    ("AITask", Kind::Named),
    ("TCPObject", Kind::Named),
];

/// Lines of `Parent: Child Child …`.
const GAME_CLASSES: &str = include_str!("classes.txt");

/// The game has many more controls than the table lists.
const CONTROL_PREFIXES: [&str; 3] = ["Gui", "Shell", "Hud"];

pub fn install(machine: &mut Machine) {
    for (name, parent, kind) in CONSOLE_CLASSES {
        machine.add_class(name.as_bytes(), parent.as_bytes(), kind, false);
    }
}

/// Each of the game's listed classes, with its parent.
fn game_classes() -> impl Iterator<Item = (&'static str, &'static str)> {
    let families = GAME_CLASSES.lines().filter_map(|line| line.split_once(": "));
    families.flat_map(|(parent, children)| children.split(' ').map(move |child| (child, parent)))
}

/// Every listed class, with its parent if it has one.
pub fn all() -> impl Iterator<Item = (&'static str, Option<&'static str>)> {
    let console = CONSOLE_CLASSES.into_iter().map(|(name, parent, _)| (name, parent));
    console
        .chain(game_classes())
        .map(|(name, parent)| (name, Some(parent).filter(|it| !it.is_empty())))
}

/// A class's own spelling, and its parent.
fn game_class(name: &[u8]) -> Option<(&[u8], &'static str)> {
    let mut classes = game_classes().map(|(class, parent)| (class.as_bytes(), parent));
    let listed = classes.find(|(class, _)| class.eq_ignore_ascii_case(name));
    let is_control = CONTROL_PREFIXES.iter().any(|prefix| name.starts_with_str(prefix));
    listed.or(is_control.then_some((name, "GuiControl")))
}

pub fn is_of_game(name: &[u8]) -> bool {
    game_class(name).is_some()
}

impl Machine {
    /// The class that `new` or `datablock` makes an object of.
    pub(crate) fn class_named(&mut self, name: &[u8], is_datablock: bool) -> Option<Class> {
        let class = self.find_class(name).or_else(|| {
            let parent = if is_datablock { "GameBaseData" } else { "GameBase" };
            let is_wanted = self.options.stand_in_for_all && !name.is_empty();
            is_wanted.then(|| self.add_stand_in(name, parent)).flatten()
        })?;
        // The engine matches a class with letter case, and a bare word has the pool's spelling.
        if !class.is_stand_in && self.names.text(class.name) != name {
            return None;
        }
        if class.is_stand_in {
            self.record(StandIn::Class(self.names.text(class.name).to_string()));
        }
        Some(class)
    }

    fn find_class(&mut self, name: &[u8]) -> Option<Class> {
        let known = self.names.find(name).and_then(|name| self.classes.get(&name).copied());
        known
            .or_else(|| game_class(name).and_then(|(name, parent)| self.add_stand_in(name, parent)))
    }

    fn add_stand_in(&mut self, name: &[u8], parent: &str) -> Option<Class> {
        let inherited = self.find_class(parent.as_bytes())?.kind;
        let own = KINDS.iter().find(|(class, _)| class.as_bytes() == name);
        Some(self.add_class(
            name,
            parent.as_bytes(),
            own.map_or(inherited, |&(_, kind)| kind),
            true,
        ))
    }

    fn add_class(&mut self, name: &[u8], parent: &[u8], kind: Kind, is_stand_in: bool) -> Class {
        let class = Class { name: self.names.respell(name), kind, is_stand_in };
        if !parent.is_empty() {
            self.namespaces.link(class.name, self.names.intern(parent));
        }
        self.classes.insert(class.name, class);
        class
    }
}
