//! Turns a routine's tree into blocks of steps.

mod arithmetic;
mod call;
mod expression;
mod statement;

use foldhash::HashMap;

use super::Unit;
use super::allocate::allocate;
use super::ir::{
    Block, BlockId, Body, Code, Effect, End, Helper, Operand, Operation, Run, Step, Target, Usage,
    Value, ValueId,
};
use super::layout::Tables;

use crate::program::{ContextId, RoutineId};

/// Copying functions or keeping values over waits made the code grow beyond reason.
pub(super) struct TooLarge;

/// Lowers routines that share one frame, and gives their values homes. `step_limit` bounds the
/// object's steps.
pub(super) fn lower(
    unit: &Unit,
    code: &mut Code,
    routines: &[RoutineId],
    step_limit: usize,
) -> Result<(), TooLarge> {
    let Some(&leader) = routines.first() else { return Ok(()) };
    let (first_block, first_value) = (code.order.len(), code.values.len());
    let mut lowering = Lowering {
        unit,
        leader,
        is_default_handler: false,
        current: 0,
        last_call: 0,
        call: Activation::of(leader),
        locals: Vec::new(),
        scopes: Vec::new(),
        loops: Vec::new(),
        endings: HashMap::default(),
        depth: 0,
        earlier_wait_is_gone: false,
        step_limit,
        too_large: false,
        code,
    };
    for &routine in routines {
        let entry = lowering.routine(routine);
        lowering.code.bodies[routine as usize] = Some(Body { entry, ..Body::default() });
    }
    if lowering.too_large {
        return Err(TooLarge);
    }
    let mut body = Body {
        blocks: Run::since(first_block, &code.order),

        values: Run::since(first_value, &code.values),
        ..Body::default()
    };
    body.frame = allocate(code, body, unit.layout.kept, step_limit)?;
    code.link(body);
    for &routine in routines {
        code.bodies[routine as usize] = Some(Body { entry: code.body(routine).entry, ..body });
    }
    Ok(())
}

/// The routine whose tree is being walked: the one being lowered, or a function copied into it.
#[derive(Clone, Copy)]
struct Activation {
    routine: RoutineId,
    first_local: usize,
    first_scope: usize,
    /// For a copied function, where `return` goes and where it leaves its value.
    exit: Option<(BlockId, Operand)>,
    /// Whether nothing runs after it.
    is_last: bool,
}

impl Activation {
    fn of(routine: RoutineId) -> Self {
        Self { routine, first_local: 0, first_scope: 0, exit: None, is_last: true }
    }
}

/// A call with which a handler ends. Handlers that end alike share one copy of the function, and
/// so its waits and their tables.
#[derive(PartialEq, Eq, Hash)]
struct Ending {
    function: RoutineId,
    arguments: Vec<i32>,
    is_default_handler: bool,
}

/// Something that `break`, `continue` or `return` may have to leave.
#[derive(Clone, Copy)]
enum Scope {
    Loop { test: BlockId, after: BlockId },
    Context(ContextId),
}

struct OpenLoop {
    first_value: ValueId,
    /// Values from before the loop that it uses, and that must so live to its end.
    outer_values: Vec<ValueId>,
}

struct Lowering<'a> {
    unit: &'a Unit<'a>,
    code: &'a mut Code,
    /// The first of the routines, which stands for them all.
    leader: RoutineId,
    is_default_handler: bool,
    current: BlockId,
    /// The position of the last call in the present block, or 0.
    last_call: u32,
    call: Activation,
    locals: Vec<Operand>,
    scopes: Vec<Scope>,
    loops: Vec<OpenLoop>,
    endings: HashMap<Ending, BlockId>,
    /// How deep the walk is, copied functions included.
    depth: usize,
    earlier_wait_is_gone: bool,
    step_limit: usize,
    too_large: bool,
}

impl Lowering<'_> {
    fn new_block(&mut self) -> BlockId {
        let id = self.code.blocks.len() as BlockId;
        self.code.blocks.push(Block {
            routine: self.leader,
            rank: 0,
            steps: Run::default(),
            effects: Run::default(),
            end: End::Return,
            landing: id,
            bears_on_state: false,
        });
        id
    }

    fn start(&mut self, id: BlockId) {
        (self.current, self.last_call) = (id, 0);
        let block = &mut self.code.blocks[id as usize];
        block.rank = self.code.order.len() as u32;
        block.steps.start = self.code.steps.len() as u32;
        block.effects.start = self.code.effects.len() as u32;
        self.code.order.push(id);
    }

    fn finish(&mut self, end: End) {
        let block = &mut self.code.blocks[self.current as usize];
        block.steps.end = self.code.steps.len() as u32;
        block.effects.end = self.code.effects.len() as u32;
        block.end = end;
    }

    /// Ends the present block with a jump to `target`, and goes on in `next`.
    fn jump(&mut self, target: BlockId, next: BlockId) {
        self.finish(End::Jump(target));
        self.start(next);
    }

    /// Ends the present block. What follows in the source is lowered but never reached.
    fn depart(&mut self, end: End) {
        self.finish(end);
        let unreached = self.new_block();
        self.start(unreached);
    }

    fn new_value(&mut self) -> ValueId {
        self.code.values.push(Value {
            usage: Usage::Temporary,
            first: u32::MAX,
            last: 0,
            follows_call: false,
            hint: None,
            weight: 0,
            may_live_in_instance: self.earlier_wait_is_gone,
            home: Operand::None,
        });
        self.code.values.len() as ValueId - 1
    }

    fn usage(&self, operand: Operand) -> Option<Usage> {
        match operand {
            Operand::Value(value) => Some(self.code.values[value as usize].usage),
            _ => None,
        }
    }

    /// Notes that the next step needs an operand.
    fn touch(&mut self, operand: Operand) {
        let Operand::Value(id) = operand else { return };
        let position = self.code.steps.len() as u32;
        let value = &mut self.code.values[id as usize];
        value.first = value.first.min(position);
        value.last = position;
        value.follows_call |= value.first < self.last_call;
        value.weight = value.weight.saturating_add(1 << (3 * self.loops.len().min(6)));
        let outermost = self.loops.partition_point(|open| open.first_value <= id);
        if let Some(open) = self.loops.get_mut(outermost) {
            open.outer_values.push(id);
        }
    }

    fn hint(&mut self, operand: Operand, register: usize) {
        if let (Operand::Value(value), 0 | 1) = (operand, register) {
            self.code.values[value as usize].hint.get_or_insert(register as u8);
        }
    }

    fn apply(&mut self, operation: Operation, source: Operand, destination: Operand) {
        self.touch(source);
        self.touch(destination);
        self.code.steps.push(Step::Apply(operation, source, destination));
    }

    fn copy_of(&mut self, operand: Operand) -> Operand {
        let copy = Operand::Value(self.new_value());
        self.apply(Operation::Move, operand, copy);
        copy
    }

    /// The operand, or a copy, that may be overwritten.
    fn owned(&mut self, operand: Operand) -> Operand {
        if self.usage(operand) == Some(Usage::Temporary) { operand } else { self.copy_of(operand) }
    }

    /// The operand, or a copy, that no assignment or call can change.
    fn stable(&mut self, operand: Operand) -> Operand {
        match (operand, self.usage(operand)) {
            (Operand::Instance(_), _) | (_, Some(Usage::Changing)) => self.copy_of(operand),
            _ => operand,
        }
    }

    /// Makes a call; its result is `None` unless wanted.
    fn call_target(
        &mut self,
        target: Target,
        arguments: &[Operand],
        wants_result: bool,
    ) -> Operand {
        let start = self.code.arguments.len();
        for (index, &argument) in arguments.iter().enumerate() {
            self.touch(argument);
            self.hint(argument, index);
        }
        self.code.arguments.extend(arguments);
        let result = wants_result.then(|| self.new_value());
        let operand = result.map_or(Operand::None, Operand::Value);
        self.touch(operand);
        let arguments = Run::since(start, &self.code.arguments);
        self.last_call = self.code.steps.len() as u32;
        self.code.steps.push(Step::Call { target, arguments, result });
        operand
    }

    fn call_helper(&mut self, helper: Helper, arguments: &[Operand]) {
        self.call_target(Target::Helper(helper), arguments, false);
    }

    /// With constant tables an effect is only noted; otherwise it is carried out at run time.
    fn effect(&mut self, effect: Effect) {
        let layout = &self.unit.layout;
        match effect {
            _ if layout.tables == Tables::Constant => self.code.effects.push(effect),
            Effect::Enter(context, exclusive) => {
                let helper = if exclusive { Helper::EnterExclusive } else { Helper::Enter };
                let record = Operand::Immediate(layout.record_offset(context) as i32);
                self.call_helper(
                    helper,
                    &[record, Operand::AddressOf(self.unit.context_label(context))],
                );
            }
            Effect::Leave(context) => {
                let running = Operand::Instance(layout.running_offset(context));
                self.apply(Operation::Subtract, Operand::Immediate(1), running);
            }
            Effect::Start(actions) => {
                self.call_helper(Helper::Start, &[Operand::Immediate(actions as i32)])
            }
            Effect::Stop => self.call_helper(Helper::Stop, &[]),
        }
    }
}
