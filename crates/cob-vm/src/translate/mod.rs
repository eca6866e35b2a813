//! Turns a file's stack code into steps.
//!
//! Pushes are put off until an instruction takes their values, which then become the operands of
//! one step. Code that leaves values on the stack, or takes ones that it did not push, gets steps
//! that move the real top, so the result is the same for any file.

mod flow;
mod instruction;

use foldhash::HashMap;
use opsmith_cob::{Cob, Target};

use self::flow::Reader;
use crate::code::{Action, Control, Place, Site, Source, Step, Word};
use crate::rules::Rules;
use crate::{Channel, FaultKind};

/// A script as the machine runs it.
#[derive(Debug, Default)]
pub struct Code {
    pub steps: Vec<Step>,
    /// The origin of each step.
    pub sites: Vec<Site>,
    /// The first step of each function.
    pub entries: Vec<u32>,
    /// The channel of each track. Only those that the script names have one.
    pub channels: Vec<Channel>,
}

/// `flares` tells whether `show` at an address is a muzzle flash.
pub fn translate(cob: &Cob, target: Target, flares: &dyn Fn(u32) -> bool) -> Code {
    let reader = Reader { cob, target };
    let labels = reader.labels();
    let mut translator = Translator {
        cob,
        target,
        rules: Rules::of(target),
        flares,
        code: Code::default(),
        tracks: HashMap::default(),
        pending: Vec::new(),
        owed: Owed::default(),
        block_start: 0,
    };
    let mut first_steps = vec![0; labels.len()];
    let mut starts = (0..).zip(&labels).filter(|(_, is_label)| **is_label).peekable();
    while let Some((start, _)) = starts.next() {
        first_steps[start as usize] = translator.code.steps.len() as u32;
        let following = starts.peek().map(|&(address, _)| address);
        translator.block(&reader, &labels, start, following);
    }
    let mut code = translator.code;
    for step in &mut code.steps {
        if let Action::Jump(target) | Action::JumpUnless { target, .. } = &mut step.action {
            *target = first_steps[*target as usize];
        }
    }
    move_tests_to_loop_ends(&mut code.steps);
    code.entries = cob.scripts.iter().map(|it| first_steps[reader.clamp(it.entry)]).collect();
    code
}

/// Saves a step in each turn of a loop.
fn move_tests_to_loop_ends(steps: &mut [Step]) {
    for index in 0..steps.len() {
        if let Step { action: Action::Jump(top), weight, .. } = steps[index]
            && (top as usize) < index
            && let test @ Step {
                action: Action::JumpUnless { relation, left, right, target }, ..
            } = steps[top as usize]
        {
            let action = Action::Repeat { relation, left, right, body: top + 1, exit: target };
            let reach = test.reach.max(steps[index].reach);
            steps[index] = Step { action, weight: weight + test.weight, reach };
        }
    }
}

/// The instructions that no step stands for yet.
#[derive(Default)]
struct Owed {
    weight: u32,
    reach: u32,
    start: u32,
    end: u32,
    /// The address of the last of them.
    address: u32,
}

struct Translator<'a> {
    cob: &'a Cob<'a>,
    target: Target,
    rules: &'static Rules,
    flares: &'a dyn Fn(u32) -> bool,
    code: Code,
    tracks: HashMap<Channel, u32>,
    /// The values that the file's code has pushed above the top that the steps know.
    pending: Vec<Source>,
    owed: Owed,
    block_start: usize,
}

impl Translator<'_> {
    /// Translates from one label to the next, or to where control leaves.
    fn block(&mut self, reader: &Reader, labels: &[bool], start: u32, following: Option<u32>) {
        self.block_start = self.code.steps.len();
        self.pending.clear();
        self.owed = Owed { start, end: start, address: start, ..Owed::default() };
        loop {
            let address = self.owed.end;
            let Some(decoded) = reader.at(address) else {
                let fault = match self.cob.code.get(address as usize) {
                    Some(&word) => FaultKind::UnknownOpcode(word),
                    None => FaultKind::EndOfCode,
                };
                self.owed.address = address;
                return self.emit(Action::Control(Control::Abort(fault)));
            };
            let next = decoded.next;
            self.owed = Owed { weight: self.owed.weight + 1, end: next, address, ..self.owed };
            self.instruction(&decoded);
            if !decoded.goes_on() {
                return;
            }
            if labels[next as usize] {
                self.flush();
                match following == Some(next) {
                    true if self.owed.weight == 0 => {}
                    true => self.emit(Action::Pass),
                    false => self.emit(Action::Jump(next)),
                }
                return;
            }
        }
    }

    fn emit(&mut self, action: Action) {
        let Owed { weight, reach, start, end, address } = self.owed;
        self.code.steps.push(Step { action, weight, reach });
        self.code.sites.push(Site { address, words: start..end });
        self.owed = Owed { weight: 0, reach: 0, start: end, end, address };
    }

    fn push(&mut self, value: Source) {
        self.pending.push(value);
        self.owed.reach = self.owed.reach.max(self.pending.len() as u32);
    }

    /// Copies the pending values from the one at `first` into their words.
    fn write_out(&mut self, first: usize) {
        for index in first..self.pending.len() {
            let word = index as u32;
            let from = std::mem::replace(&mut self.pending[index], Source::temporary(word));
            if from != Source::temporary(word) {
                self.emit(Action::Copy { from, to: Place::temporary(word) });
            }
        }
    }

    /// Puts every pending value on the real stack.
    fn flush(&mut self) {
        if !self.pending.is_empty() {
            self.write_out(0);
            self.emit(Action::Raise(self.pending.len() as u32));
            self.pending.clear();
        }
    }

    /// Makes the top `count` values of the real stack the only pending ones.
    fn lower(&mut self, count: usize) {
        self.flush();
        if count > 0 {
            self.emit(Action::Lower(count as u32));
            self.pending.extend((0..count as u32).map(Source::temporary));
        }
    }

    /// Sees that at least `count` values are pending.
    fn need(&mut self, count: usize) {
        if self.pending.len() < count {
            self.lower(count);
        }
    }

    /// The operands of an operator, in push order.
    fn take<const COUNT: usize>(&mut self) -> [Source; COUNT] {
        self.need(COUNT);
        let first = self.pending.len() - COUNT;
        let values = std::array::from_fn(|index| self.pending[first + index]);
        self.pending.truncate(first);
        values
    }

    /// The operands of a statement, which may change variables or yield: nothing stays pending.
    fn take_all<const COUNT: usize>(&mut self) -> [Source; COUNT] {
        if self.pending.len() != COUNT {
            self.lower(COUNT);
        }
        self.take()
    }

    /// Emits a step whose result is pending.
    fn produce(&mut self, action: impl FnOnce(Place) -> Action) {
        let word = self.pending.len() as u32;
        self.push(Source::temporary(word));
        self.emit(action(Place::temporary(word)));
    }

    /// Lets the step that made `value` do the current instruction's work too, if it is the last
    /// one and `change` agrees.
    fn fuse(&mut self, value: Source, change: impl FnOnce(&mut Action) -> bool) -> bool {
        let (Source::Stack(Word::Temporary(word)), Some(step), Some(site)) =
            (value, self.code.steps[self.block_start..].last_mut(), self.code.sites.last_mut())
        else {
            return false;
        };
        let is_maker = step.action.destination().is_some_and(|to| *to == Place::temporary(word));
        if !is_maker || self.owed.weight != 1 || !change(&mut step.action) {
            return false;
        }
        step.weight += std::mem::take(&mut self.owed.weight);
        (site.words.end, self.owed.start) = (self.owed.end, self.owed.end);
        true
    }
}
