//! Finds the states that an object can reach, by following every path of every handler from
//! every state.

use foldhash::HashMap;

use super::Unit;
use super::ir::{BlockId, Code, Effect, End, Run};
use super::lower::TooLarge;
use crate::interface::EventId;
use crate::situation::{Response, Situation};

/// An index into [`States::situations`].
pub(super) type StateId = u32;
/// An index into [`States::nodes`].
pub(super) type NodeId = u32;

/// States allowed to any object, and more for each of its contexts and waits.
const BASE_STATES: usize = 64;
const STATES_PER_FEATURE: usize = 16;
/// Work allowed to any object, and more for each of its blocks and effects.
const BASE_WORK: usize = 8192;
const WORK_PER_BLOCK: usize = 128;

/// What an event does in a state.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub event: EventId,
    pub response: Response,
    /// The paths that it can take. The first node is their start.
    pub nodes: Run,
}

/// A block, reached in a certain situation.
#[derive(Clone, Copy)]
pub(super) struct Node {
    /// `None` if no script runs.
    pub block: Option<BlockId>,
    pub next: Next,
    situation: SituationId,
    /// The node before it that has the same block.
    earlier: Option<NodeId>,
}

#[derive(Clone, Copy)]
pub(super) enum Next {
    /// Every path from here gives control back in this state.
    State(StateId),
    /// One node for each successor of the block; a single successor stands twice.
    Nodes([NodeId; 2]),
}

/// An object's states. State 0 is that of a new instance.
#[derive(Default)]
pub(super) struct States {
    pub situations: Vec<Situation>,
    /// For each state, its share of `entries`.
    pub rows: Vec<Run>,
    pub entries: Vec<Entry>,
    pub nodes: Vec<Node>,
    /// What is left of the allowance of work.
    pub work_left: usize,
}

impl States {
    pub fn entries_of(&self, state: StateId) -> &[Entry] {
        &self.entries[self.rows[state as usize].range()]
    }
}

/// Takes `work` from an allowance.
pub(super) fn spend(work_left: &mut usize, work: usize) -> Result<(), TooLarge> {
    *work_left = work_left.checked_sub(work).ok_or(TooLarge)?;
    Ok(())
}

/// An index into [`Explorer::passing`].
type SituationId = u32;

/// Buffers that are reused from object to object.
#[derive(Default)]
pub(super) struct Explorer {
    pub states: States,
    known: HashMap<Situation, StateId>,
    state_limit: usize,
    /// The situations inside the handler being followed; only `passing_count` are in use.
    passing: Vec<Situation>,
    passing_count: usize,
    /// For each block, its newest node.
    newest: Vec<Option<NodeId>>,
    scratch: Situation,
}

impl Explorer {
    /// Fills in `states`, unless that would take more than linear time or space.
    pub fn explore(&mut self, unit: &Unit, code: &Code) -> Result<(), TooLarge> {
        let events = self.reset(unit, code);
        let mut state = 0;
        while state < self.states.situations.len() {
            let first_entry = self.states.entries.len();
            for &event in &events {
                let situation = &self.states.situations[state];
                spend(&mut self.states.work_left, 1 + situation.contexts().len() / 8)?;
                let response = situation.response(unit.object, event);
                if response != Response::Ignore {
                    self.scratch.clone_from(situation);
                    self.scratch.begin(response, unit.object.ended_by(event));
                    let nodes = self.follow(code, response)?;
                    self.states.entries.push(Entry { event, response, nodes });
                }
            }
            self.states.rows.push(Run::since(first_entry, &self.states.entries));
            state += 1;
        }
        Ok(())
    }

    /// Starts on an object, and gives the events that can mean anything to it.
    fn reset(&mut self, unit: &Unit, code: &Code) -> Vec<EventId> {
        let object = unit.object;
        let handlers =
            object.contexts.iter().map(|context| &context.handlers).chain([&object.defaults]);
        let mut events: Vec<_> = code.blocks.iter().filter_map(awaited).collect();
        self.state_limit =
            BASE_STATES + STATES_PER_FEATURE * (object.contexts.len() + events.len());
        events.extend(handlers.flat_map(|handlers| &handlers.0).map(|entry| entry.0));
        events.extend(object.actions_in(unit.plan.holding).map(|action| action.1));
        events.sort_unstable();
        events.dedup();

        let States { situations, rows, entries, nodes, work_left } = &mut self.states;
        situations.clear();
        situations.push(Situation::default());
        rows.clear();
        entries.clear();
        nodes.clear();
        *work_left = BASE_WORK + WORK_PER_BLOCK * (code.blocks.len() + code.effects.len());
        self.known.clear();
        self.known.shrink_to(BASE_STATES);
        self.known.insert(Situation::default(), 0);
        self.newest.clear();
        self.newest.resize(code.blocks.len(), None);
        events
    }

    /// Follows a response that begins in the situation `scratch`.
    fn follow(&mut self, code: &Code, response: Response) -> Result<Run, TooLarge> {
        let first = self.states.nodes.len();
        let Some(start) = start_of(code, response) else {
            let next = Next::State(self.settled()?);
            self.states.nodes.push(Node { block: None, next, situation: 0, earlier: None });
            return Ok(Run::since(first, &self.states.nodes));
        };
        self.passing_count = 0;
        let situation = self.keep_scratch()?;
        self.node(start, situation, first)?;
        let mut index = first;
        while let Some(&Node { block: Some(block), situation, .. }) = self.states.nodes.get(index) {
            self.states.nodes[index].next = self.run_block(code, block, situation, first)?;
            index += 1;
        }
        Ok(Run::since(first, &self.states.nodes))
    }

    fn run_block(
        &mut self,
        code: &Code,
        block: BlockId,
        mut situation: SituationId,
        first: usize,
    ) -> Result<Next, TooLarge> {
        let block = code.block(block);
        let successors = if block.bears_on_state { block.end.successors() } else { &[] };
        if block.effects.len() > 0 || successors.is_empty() {
            self.scratch.clone_from(&self.passing[situation as usize]);
            for effect in &code.effects[block.effects.range()] {
                spend(&mut self.states.work_left, 1 + self.scratch.contexts().len() / 32)?;
                match *effect {
                    Effect::Enter(context, exclusive) => self.scratch.enter(context, exclusive),
                    Effect::Leave(context) => self.scratch.leave(context),
                    Effect::Start(actions) => self.scratch.start(actions),
                    Effect::Stop => self.scratch.stop(),
                }
            }
            if let End::Wait { wait, .. } = block.end {
                self.scratch.suspend(wait);
            }
            if successors.is_empty() {
                return self.settled().map(Next::State);
            }
            situation = self.keep_scratch()?;
        }
        let taken = self.node(successors[0], situation, first)?;
        let other =
            successors.get(1).map_or(Ok(taken), |&next| self.node(next, situation, first))?;
        Ok(Next::Nodes([taken, other]))
    }

    /// The node for a block in a situation, among those from `first` on.
    fn node(
        &mut self,
        block: BlockId,
        situation: SituationId,
        first: usize,
    ) -> Result<NodeId, TooLarge> {
        let earlier = self.newest[block as usize].filter(|&node| node as usize >= first);
        let mut candidate = earlier;
        spend(&mut self.states.work_left, 1)?;
        while let Some(id) = candidate {
            spend(&mut self.states.work_left, 1)?;
            let node = &self.states.nodes[id as usize];
            if node.situation == situation
                || self.passing[node.situation as usize] == self.passing[situation as usize]
            {
                return Ok(id);
            }
            candidate = node.earlier;
        }
        let id = self.states.nodes.len() as NodeId;
        self.states.nodes.push(Node {
            block: Some(block),
            next: Next::State(0),
            situation,
            earlier,
        });
        self.newest[block as usize] = Some(id);
        Ok(id)
    }

    fn keep_scratch(&mut self) -> Result<SituationId, TooLarge> {
        spend(&mut self.states.work_left, self.scratch.contexts().len() / 32)?;
        if self.passing_count == self.passing.len() {
            self.passing.push(Situation::default());
        }
        std::mem::swap(&mut self.passing[self.passing_count], &mut self.scratch);
        self.passing_count += 1;
        Ok(self.passing_count as SituationId - 1)
    }

    /// The state in which `scratch` gives control back.
    fn settled(&mut self) -> Result<StateId, TooLarge> {
        spend(&mut self.states.work_left, self.scratch.contexts().len() / 32)?;
        self.scratch.settle();
        if let Some(&state) = self.known.get(&self.scratch) {
            return Ok(state);
        }
        let state = self.states.situations.len();
        if state >= self.state_limit {
            return Err(TooLarge);
        }
        self.states.situations.push(self.scratch.clone());
        self.known.insert(self.scratch.clone(), state as StateId);
        Ok(state as StateId)
    }
}

fn awaited(block: &super::ir::Block) -> Option<EventId> {
    match block.end {
        End::Wait { wait, .. } => Some(wait.event),
        _ => None,
    }
}

/// The first block that a response runs.
fn start_of(code: &Code, response: Response) -> Option<BlockId> {
    match response {
        Response::Handle(handler, _) => Some(code.body(handler).entry),
        Response::Resume(wait) if let End::Wait { resume, .. } = code.block(wait.copy).end => {
            Some(resume)
        }
        _ => None,
    }
}
