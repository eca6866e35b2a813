//! The steps for each instruction.

use opsmith_cob::isa::{Op, Operand, Support};

use super::Translator;
use super::flow::Decoded;
use crate::code::{
    Action, Callee, Control, Divisor, Operands, Place, Relation, Service, Source, Word,
};
use crate::{Channel, FaultKind, Freedom, Look};

const ZERO: Source = Source::Constant(0);
const GET_ARGUMENTS: usize = 4;
const MOST_DISCARDED: u32 = 4;

impl Translator<'_> {
    pub(super) fn instruction(&mut self, &Decoded { op, operands, .. }: &Decoded) {
        let [first, second] = operands;
        if let Some(fault) = self.bad_operand(op, operands) {
            (0..op.opcode().pops).for_each(|_| _ = self.take::<1>());
            return self.control(Control::Fail(fault));
        }
        match op {
            Op::PushConst => self.push(Source::Constant(first as i32)),
            Op::PushLocal => self.push(Source::Stack(Word::Local(first))),
            Op::PushStatic => self.push(Source::Static(first)),
            Op::PopLocal => self.store(Place::Stack(Word::Local(first))),
            Op::PopStatic => self.store(Place::Static(first)),
            Op::PopStack => _ = self.take::<1>(),
            Op::DiscardCall => (0..second.min(MOST_DISCARDED)).for_each(|_| _ = self.take::<1>()),
            Op::StackAlloc => {
                self.flush();
                self.owed.reach = self.owed.reach.max(1);
                self.emit(Action::Allocate);
            }
            Op::Jump => self.statement(|[]| Action::Jump(first)),
            Op::JumpIfFalse => self.branch(first),
            Op::Return => self.statement(|[value]| Action::Return(value)),
            Op::Sleep => self.statement(|[time]| Action::Sleep(time)),
            Op::Signal => self.statement(|[mask]| Action::Signal(mask)),
            Op::StartScript | Op::CallScript | Op::RealCall | Op::LuaCall | Op::BatchLua => {
                self.call(op, Callee { function: first, count: second });
            }
            Op::SignatureLua => self.control(Control::Abort(FaultKind::UnknownOpcode(op.word()))),
            Op::SetSignalMask => self.command::<1>(Service::Mask),
            Op::SetValue => self.command::<2>(Service::Set),
            Op::AttachUnit => self.command::<3>(Service::Attach),
            Op::DropUnit => self.command::<1>(Service::Drop),
            Op::Rand => self.question::<2>(Service::Random),
            Op::GetUnitValue => self.question::<1>(Service::Get),
            Op::Get => self.get(),
            Op::IsCarryingUnit => self.question::<1>(Service::Carries),
            Op::CarrierUnitId => self.question::<0>(Service::Carrier),
            Op::PlaySound if self.rules.sound_has_result => {
                self.question::<1>(Service::Sound { sound: first });
            }
            Op::PlaySound => self.command::<1>(Service::Sound { sound: first }),
            Op::MissionCommand => self.control(Control::Mission { text: first, count: second }),
            Op::Xor if self.rules.has_logical_xor => self.question::<2>(Service::LogicalXor),
            _ if op.opcode().operands.is_empty() => self.operator(op),
            _ => self.piece_instruction(op, first, second),
        }
    }

    fn bad_operand(&self, op: Op, operands: [u32; 2]) -> Option<FaultKind> {
        let is_used = op.support(self.target) != Support::Idle;
        let mut typed = op.opcode().operands.iter().zip(operands).filter(|_| is_used);
        typed.find_map(|(&kind, value)| {
            let count = match kind {
                Operand::Piece => self.cob.pieces.len(),
                Operand::Axis => 3,
                Operand::Static => self.cob.statics as usize,
                Operand::Script => self.cob.scripts.len(),
                Operand::Sound => self.cob.sounds.len(),
                _ => return None,
            };
            (value as usize >= count).then_some(FaultKind::BadOperand(kind, value as i32))
        })
    }

    fn statement<const COUNT: usize>(&mut self, action: impl FnOnce([Source; COUNT]) -> Action) {
        let operands = self.take_all();
        self.emit(action(operands));
    }

    fn control(&mut self, control: Control) {
        self.statement(|[]| Action::Control(control));
    }

    /// A service with no result.
    fn command<const COUNT: usize>(&mut self, service: Service) {
        let values = self.take_all::<COUNT>();
        self.emit(Action::Service(service, operands(&values, Place::temporary(0))));
    }

    /// A service with a result.
    fn question<const COUNT: usize>(&mut self, service: Service) {
        let values = self.take::<COUNT>();
        self.produce(|to| Action::Service(service, operands(&values, to)));
    }

    fn get(&mut self) {
        self.need(1 + GET_ARGUMENTS);
        let first = self.pending.len() - GET_ARGUMENTS;
        if self.pending[first + 1..].iter().all(|&argument| argument == ZERO) {
            return self.question::<{ 1 + GET_ARGUMENTS }>(Service::Get);
        }
        self.write_out(first);
        self.question::<{ 1 + GET_ARGUMENTS }>(Service::GetWith { first: first as u32 });
    }

    fn store(&mut self, to: Place) {
        let [from] = self.take_all();
        if !self.fuse(from, |action| action.destination().map(|place| *place = to).is_some()) {
            self.emit(Action::Copy { from, to });
        }
    }

    fn branch(&mut self, target: u32) {
        let [test] = self.take_all();
        let absorb = |action: &mut Action| {
            let Action::Compare(relation, Operands { left, right, .. }) = *action else {
                return false;
            };
            *action = Action::JumpUnless { relation, left, right, target };
            true
        };
        let always_holds = matches!(test, Source::Constant(value) if value != 0);
        if !always_holds && !self.fuse(test, absorb) {
            let relation = Relation::UNEQUAL;
            self.emit(Action::JumpUnless { relation, left: test, right: ZERO, target });
        }
    }

    fn operator(&mut self, op: Op) {
        let [left, right] = match op {
            Op::Not | Op::BitNot => [ZERO, self.take::<1>()[0]],
            _ => self.take(),
        };
        let op = match op {
            Op::Not => Op::Equal,
            Op::Xor => Op::BitXor,
            Op::Remainder if op.support(self.target) != Support::Runs => Op::Div,
            _ => op,
        };
        if let (Source::Constant(left), Source::Constant(right)) = (left, right)
            && let Some(value) = op.evaluate(left, right)
        {
            return self.push(Source::Constant(value));
        }
        self.produce(|to| {
            let operands = Operands { left, right, to };
            match (op, Relation::of(op)) {
                (_, Some(relation)) => Action::Compare(relation, operands),
                (Op::Add, _) => Action::Add(operands),
                (Op::Sub, _) => Action::Subtract(operands),
                (Op::Mul, _) => Action::Multiply(operands),
                (Op::Div, _) => match Divisor::of(right) {
                    Some(divisor) => Action::DivideBy { divisor, value: left, to },
                    None => Action::Divide(operands),
                },
                (Op::Remainder | Op::KingdomsRemainder, _) => Action::Remainder(operands),
                _ => Action::Compute(op, operands),
            }
        });
    }

    fn call(&mut self, op: Op, callee: Callee) {
        let (scripts, index) = (&self.cob.scripts, callee.function as usize);
        let is_lua = match op {
            Op::CallScript => scripts[index].name.starts_with(b"lua_"),
            _ => matches!(op, Op::LuaCall | Op::BatchLua),
        };
        let end = scripts.get(index + 1).map_or(self.cob.code.len() as u32, |next| next.entry);
        match op {
            _ if is_lua && self.rules.has_lua => self.control(Control::Lua(callee)),
            _ if end == scripts[index].entry && self.rules.skips_empty_functions => self.flush(),
            Op::StartScript => self.control(Control::Start(callee)),
            _ => self.control(Control::Call(callee)),
        }
    }

    fn piece_instruction(&mut self, op: Op, piece: u32, axis: u32) {
        let look = |look, is_on| Service::Look { piece, look, is_on };
        match op {
            _ if op == Op::PieceOp09 || op.support(self.target) == Support::Idle => {
                (0..op.opcode().pops).for_each(|_| _ = self.take::<1>());
            }
            Op::Show if (self.flares)(self.owed.address) => {
                self.command::<0>(Service::Flare { piece });
            }
            Op::Show | Op::Hide => self.command::<0>(look(Look::Shown, op == Op::Show)),
            Op::Cache | Op::DontCache => self.command::<0>(look(Look::Cached, op == Op::Cache)),
            Op::Shade | Op::DontShade => self.command::<0>(look(Look::Shaded, op == Op::Shade)),
            Op::DontShadow => self.command::<0>(look(Look::Shadowed, false)),
            Op::EmitSfx => self.command::<1>(Service::Emit { piece }),
            Op::Explode => self.command::<1>(Service::Explode { piece }),
            _ => self.motion(op, piece, axis as u8),
        }
    }

    fn motion(&mut self, op: Op, piece: u32, axis: u8) {
        let freedom = match op {
            Op::Move | Op::MoveNow | Op::WaitForMove => Freedom::Move(axis),
            Op::Scale | Op::ScaleNow | Op::WaitForScale => Freedom::Scale,
            _ => Freedom::Turn(axis),
        };
        let (channel, channels) = (Channel { piece, freedom }, &mut self.code.channels);
        let track = *self.tracks.entry(channel).or_insert_with(|| {
            channels.push(channel);
            channels.len() as u32 - 1
        });
        match op {
            Op::Move | Op::Turn | Op::Scale => {
                self.statement(|[speed, target]| Action::Approach { track, speed, target });
            }
            Op::MoveNow | Op::TurnNow | Op::ScaleNow => {
                self.statement(|[value]| Action::Put { track, value });
            }
            Op::Spin => self.command::<2>(Service::Spin { track }),
            Op::StopSpin => self.command::<1>(Service::StopSpin { track }),
            _ => self.control(Control::Wait { track }),
        }
    }
}

fn operands(values: &[Source], to: Place) -> Operands {
    let value = |index: usize| values.get(index).copied().unwrap_or(ZERO);
    Operands { left: value(0), right: value(1), to }
}
