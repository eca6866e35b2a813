//! The sum of many matches, for win rates and tournaments.

use opsmith_bwl::vm::Fault;

use crate::game::Match;
use crate::world::Verdict;

/// How one program fared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The matches played. One that was stopped early is neither won, drawn nor lost.
    pub matches: u64,
    /// The matches won.
    pub wins: u64,
    /// The matches drawn.
    pub draws: u64,
    /// The matches lost.
    pub losses: u64,
    /// The points of all the matches.
    pub score: u64,
    /// The ticks of all the matches.
    pub ticks: u64,
    /// The instructions of all the matches.
    pub instructions: u64,
    /// The first run-time error, with the seed and level of its match.
    pub fault: Option<(Fault, u64, Option<u32>)>,
}

impl Tally {
    /// One match, from the side of one ship.
    pub fn of(game: &Match, ship: usize) -> Self {
        let (world, machine) = (game.world(), game.machine(ship));
        let ended = |verdict| u64::from(world.verdict == Some(verdict));
        let results = [ended(Verdict::Victory), ended(Verdict::Defeat)];
        let level = world.level.map(|level| level.number);
        Self {
            matches: 1,
            wins: results[ship],
            draws: ended(Verdict::Draw),
            losses: results[1 - ship],
            score: world.ships[ship].score.into(),
            ticks: world.tick.into(),
            instructions: machine.steps(),
            fault: machine.fault().map(|fault| (fault, game.seed(), level)),
        }
    }

    /// The share of matches won, in percent.
    pub fn win_rate(&self) -> f64 {
        100.0 * self.wins as f64 / self.matches.max(1) as f64
    }

    /// The mean score of a match.
    pub fn mean_score(&self) -> u64 {
        self.score / self.matches.max(1)
    }
}

impl std::ops::Add for Tally {
    type Output = Self;

    fn add(self, later: Self) -> Self {
        Self {
            matches: self.matches + later.matches,
            wins: self.wins + later.wins,
            draws: self.draws + later.draws,
            losses: self.losses + later.losses,
            score: self.score + later.score,
            ticks: self.ticks + later.ticks,
            instructions: self.instructions + later.instructions,
            fault: self.fault.or(later.fault),
        }
    }
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, tally| sum + tally)
    }
}
