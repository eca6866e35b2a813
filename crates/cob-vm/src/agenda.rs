//! The threads that will run, in the order in which they will.

/// A thread's next turn. Turns are taken in the order of their fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn {
    pub tick: u32,
    /// 0, or for a sleeper on Recoil's clock one more than its milliseconds into the tick.
    pub phase: u32,
    pub rank: u32,
    pub slot: u32,
}

/// A sorted list, which beats a heap for the few threads of a unit.
#[derive(Clone, Debug, Default)]
pub struct Agenda {
    latest_first: Vec<Turn>,
}

impl Agenda {
    #[inline]
    pub fn add(&mut self, turn: Turn) {
        let turns = &mut self.latest_first;
        let mut index = turns.len();
        turns.push(turn);
        while index > 0 && turns[index - 1] < turn {
            turns[index] = turns[index - 1];
            index -= 1;
        }
        turns[index] = turn;
    }

    pub fn cancel(&mut self, slot: usize) {
        self.latest_first.retain(|turn| turn.slot as usize != slot);
    }

    pub fn tick_of(&self, slot: usize) -> Option<u32> {
        self.latest_first.iter().find(|turn| turn.slot as usize == slot).map(|turn| turn.tick)
    }

    pub fn clear(&mut self) {
        self.latest_first.clear();
    }

    #[inline]
    pub fn next_tick(&self) -> Option<u32> {
        self.latest_first.last().map(|turn| turn.tick)
    }

    #[inline]
    pub fn take_due(&mut self, tick: u32) -> Option<Turn> {
        self.latest_first.pop_if(|turn| turn.tick <= tick)
    }
}
