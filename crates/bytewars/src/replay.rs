//! The replay file, `.bwr`: all that is needed to play a match again, as JSON.

use std::sync::Arc;

use opsmith_base::{Diagnostic, Diagnostics, Outcome, SourceFile, Span};
use opsmith_bwl::{Options, Program, analyze, asm};
use serde::{Deserialize, Serialize};

use crate::game::Match;
use crate::level::Level;
use crate::rules::RULES_VERSION;

/// The file's extension.
pub const EXTENSION: &str = "bwr";

const FORMAT: &str = "byte-wars-replay";
const VERSION: u32 = 1;

/// A program that takes part in a match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    /// What to call it.
    pub name: String,
    /// The code that runs.
    pub program: Arc<Program>,
    /// The text that it was compiled from, if that is known. It is only shown.
    pub source: Option<String>,
}

impl Player {
    /// The source text of each instruction, if the source still gives this very program.
    pub fn spans(&self) -> Option<Vec<Span>> {
        let file = SourceFile::new("", self.source.as_deref()?);
        let builds = [false, true].into_iter().map(|optimize| analyze(&file, Options { optimize }));
        let mut builds = builds.filter_map(|analysis| analysis.compiled);
        builds.find(|build| build.program == *self.program).map(|build| build.spans)
    }
}

/// Whom the player meets.
#[derive(Clone, Debug)]
pub enum Opponent {
    /// The enemies of a level.
    Level(&'static Level),
    /// Another program.
    Rival(Player),
}

/// A match that has not begun.
#[derive(Clone, Debug)]
pub struct Replay {
    /// The program of the first ship.
    pub player: Player,
    /// Whom it meets.
    pub opponent: Opponent,
    /// The seed.
    pub seed: u64,
}

/// What every version of the file starts with.
#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct SavedReplay {
    #[serde(flatten)]
    header: Header,
    rules: u32,
    level: Option<u32>,
    seed: u64,
    players: Vec<SavedPlayer>,
}

/// The code is saved as a listing, so that a later compiler cannot change what runs.
#[derive(Serialize, Deserialize)]
struct SavedPlayer {
    name: String,
    source: Option<String>,
    listing: String,
}

impl Replay {
    /// The match at its first tick.
    pub fn start(&self) -> Match {
        let program = Arc::clone(&self.player.program);
        match &self.opponent {
            Opponent::Level(level) => Match::solo(program, level, self.seed),
            Opponent::Rival(rival) => Match::duel(program, Arc::clone(&rival.program), self.seed),
        }
    }

    /// The player of each ship.
    pub fn players(&self) -> impl Iterator<Item = &Player> {
        let rival = match &self.opponent {
            Opponent::Level(_) => None,
            Opponent::Rival(rival) => Some(rival),
        };
        std::iter::once(&self.player).chain(rival)
    }

    /// The text of the file.
    pub fn write(&self) -> String {
        let players = self.players().map(|Player { name, program, source }| SavedPlayer {
            name: name.clone(),
            source: source.clone(),
            listing: asm::disassemble(program, false),
        });
        let saved = SavedReplay {
            header: Header { format: FORMAT.to_owned(), version: VERSION },
            rules: RULES_VERSION,
            level: match self.opponent {
                Opponent::Level(level) => Some(level.number),
                Opponent::Rival(_) => None,
            },
            seed: self.seed,
            players: players.collect(),
        };
        serde_json::to_string_pretty(&saved).expect("the fields are plain data") + "\n"
    }

    /// The replay in a file. One that was made under other rules opens with a warning.
    pub fn read(file: &SourceFile) -> Outcome<Self> {
        Outcome::from(parse(file.text())).and_then(|saved| {
            let mut diagnostics = Diagnostics::default();
            if saved.rules != RULES_VERSION {
                let message = format!(
                    "the replay was made under rules {}, and may end differently under rules {RULES_VERSION}",
                    saved.rules
                );
                diagnostics.push(Diagnostic::warning("other-rules", message));
            }
            let value = diagnostics.absorb(saved.load(file.name()));
            Outcome { value, diagnostics }
        })
    }
}

fn malformed(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("malformed-replay", format!("cannot open this as a replay: {cause}"))
}

fn parse(text: &[u8]) -> Result<SavedReplay, Diagnostic> {
    let Header { format, version } = serde_json::from_slice(text).map_err(malformed)?;
    if format != FORMAT {
        return Err(malformed(format_args!("its format is not `{FORMAT}`")));
    }
    if version != VERSION {
        return Err(malformed(format_args!(
            "its version is {version}, but this release reads only version {VERSION}"
        )));
    }
    serde_json::from_slice(text).map_err(malformed)
}

impl SavedReplay {
    fn load(&self, path: &str) -> Outcome<Replay> {
        let (player, opponent) = match (self.level.map(Level::numbered), &self.players[..]) {
            (Some(Some(level)), [player]) => (player, Outcome::ok(Opponent::Level(level))),
            (None, [player, rival]) => (player, rival.load(path).map(Opponent::Rival)),
            (Some(None), _) => return Outcome::error(malformed("this release lacks its level")),
            _ => return Outcome::error(malformed("a level needs one player, and a duel two")),
        };
        let seed = self.seed;
        player
            .load(path)
            .and_then(|player| opponent.map(|opponent| Replay { player, opponent, seed }))
    }
}

impl SavedPlayer {
    fn load(&self, path: &str) -> Outcome<Player> {
        let name = self.name.replace(char::is_control, " ");
        let listing = SourceFile::new(format!("{path} (listing of {name})"), self.listing.as_str());
        let source = self.source.clone();
        asm::assemble(&listing).map(|program| Player { name, program: program.into(), source })
    }
}
