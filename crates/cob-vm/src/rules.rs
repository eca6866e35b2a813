//! How the engines differ in running a script. Which opcodes each has is in the instruction table.

use opsmith_cob::Target;
use opsmith_cob::check::TA_STACK_SLOTS;

/// The rate of all three engines.
pub const TICKS_PER_SECOND: i32 = 30;

/// What Recoil's clock gains in a tick.
pub const RECOIL_TICK_MILLISECONDS: i64 = 33;

/// How threads take turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheduler {
    /// This many slots run in order once a tick. A sleep is cut to whole ticks.
    Slots(usize),
    /// Threads that are ready run first, then sleepers whose time the clock has passed.
    Queues,
}

/// The rules of one engine.
#[derive(Debug)]
pub struct Rules {
    pub scheduler: Scheduler,
    /// The words of a thread's stack, unless it grows.
    pub stack_words: Option<usize>,
    /// A new local is 0, and arguments count as part of the stack before their slots are made.
    pub clears_locals: bool,
    pub clears_statics: bool,
    /// Most call-ins wait for the next tick.
    pub queues_call_ins: bool,
    /// Of two functions of one name, a call-in is the later.
    pub takes_last_namesake: bool,
    /// The signal mask of a call-in.
    pub first_mask: i32,
    pub reverses_started_arguments: bool,
    /// A call is a frame on the caller's thread, and takes no thread of its own.
    pub calls_in_place: bool,
    pub skips_empty_functions: bool,
    pub signal_misses_new_threads: bool,
    /// A bad piece, a bad static and an empty stack do no harm.
    pub checks_operands: bool,
    /// What division by zero gives, unless it crashes.
    pub quotient_by_zero: Option<i32>,
    /// A speed is cut to a whole step for each tick, and a step of 0 is no motion.
    pub has_whole_steps: bool,
    /// `now` and `stop-spin` end whatever motion the axis has.
    pub orders_cancel_motion: bool,
    /// A wait always yields, and lasts until the axis is seen at rest, spins included. Otherwise
    /// the end of a move or turn makes its waiters ready.
    pub polls_waits: bool,
    /// The spare bits of an opcode word must be 0.
    pub compares_whole_words: bool,
    pub has_logical_xor: bool,
    pub has_lua: bool,
    pub sound_has_result: bool,
    /// `show` in a fire call-in is a muzzle flash.
    pub shows_flares: bool,
    pub explosion_hides_piece: bool,
    /// A piece that the model lacks takes one that no earlier piece has taken.
    pub binds_pieces_by_slot: bool,
    /// A piece of fewer than three vertices starts hidden.
    pub hides_markers: bool,
}

const TA: Rules = Rules {
    scheduler: Scheduler::Slots(8),
    stack_words: Some(TA_STACK_SLOTS as usize),
    clears_locals: false,
    clears_statics: false,
    queues_call_ins: true,
    takes_last_namesake: false,
    first_mask: 1,
    reverses_started_arguments: false,
    calls_in_place: false,
    skips_empty_functions: false,
    signal_misses_new_threads: false,
    checks_operands: false,
    quotient_by_zero: None,
    has_whole_steps: true,
    orders_cancel_motion: true,
    polls_waits: true,
    compares_whole_words: false,
    has_logical_xor: false,
    has_lua: false,
    sound_has_result: true,
    shows_flares: false,
    explosion_hides_piece: true,
    binds_pieces_by_slot: true,
    hides_markers: true,
};

const KINGDOMS: Rules =
    Rules { scheduler: Scheduler::Slots(16), binds_pieces_by_slot: false, ..TA };

const RECOIL: Rules = Rules {
    scheduler: Scheduler::Queues,
    stack_words: None,
    clears_locals: true,
    clears_statics: true,
    queues_call_ins: false,
    takes_last_namesake: true,
    first_mask: 0,
    reverses_started_arguments: true,
    calls_in_place: true,
    skips_empty_functions: true,
    signal_misses_new_threads: true,
    checks_operands: true,
    quotient_by_zero: Some(1000),
    has_whole_steps: false,
    orders_cancel_motion: false,
    polls_waits: false,
    compares_whole_words: true,
    has_logical_xor: true,
    has_lua: true,
    sound_has_result: false,
    shows_flares: true,
    explosion_hides_piece: false,
    binds_pieces_by_slot: false,
    hides_markers: false,
};

impl Rules {
    pub fn of(target: Target) -> &'static Self {
        match target {
            Target::Ta => &TA,
            Target::Tak => &KINGDOMS,
            Target::Recoil => &RECOIL,
        }
    }
}
