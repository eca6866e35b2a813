//! Pieces, ports and effects.

use opsmith_cob::isa::Operand;

use super::Machine;
use crate::code::Service;
use crate::ports::{LUA0, PIECE_XZ, PIECE_Y};
use crate::{Effect, Event, FaultKind, LUA_PORTS, Look, Order};

/// The flag of `explode` that leaves the piece in place.
const BITMAPONLY: i32 = 32;

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn order<const IS_WATCHED: bool>(&mut self, index: u32, order: Order) {
        let (rules, clock) = (self.rules, self.state.clock);
        let track = &mut self.state.tracks[index as usize];
        match order {
            Order::Put(value) => track.put(rules, clock, value),
            Order::Approach { target, speed } => track.approach(rules, clock, speed, target),
            Order::Spin { speed, acceleration } => track.spin(rules, clock, speed, acceleration),
            Order::StopSpin { deceleration } => track.stop_spin(rules, clock, deceleration),
        }
        if track.is_awaited {
            self.review_waiters(index);
        }
        if IS_WATCHED {
            let channel = self.program.code.channels[index as usize];
            self.note(|| Event::Ordered(channel, order));
        }
    }

    /// Does the step before `next`, and gives its result if it has one.
    #[inline(never)]
    pub(super) fn serve(
        &mut self,
        service: Service,
        left: i32,
        right: i32,
        temporaries: &[i32],
        next: usize,
    ) -> Option<i32> {
        match service {
            Service::Random => return Some(self.state.random.i32(left..=right.max(left))),
            Service::LogicalXor => return Some(((left != 0) != (right != 0)).into()),
            Service::Get => return Some(self.get(left, [right, 0, 0, 0])),
            Service::GetWith { first } => {
                let arguments = std::array::from_fn(|index| temporaries[first as usize + index]);
                return Some(self.get(left, arguments));
            }
            Service::Carries => return Some(self.host.carries(left).into()),
            Service::Carrier => return Some(self.host.carrier()),
            Service::Sound { sound } => {
                self.effect(Effect::Sound { sound, priority: left });
                return self.rules.sound_has_result.then_some(0);
            }
            Service::Set => self.set(left, right),
            Service::Mask => self.thread().mask = left,
            Service::Spin { track } => {
                self.order::<true>(track, Order::Spin { speed: right, acceleration: left });
            }
            Service::StopSpin { track } => {
                self.order::<true>(track, Order::StopSpin { deceleration: left });
            }
            Service::Look { piece, look, is_on } => {
                self.state.looks[piece as usize][look as usize] = is_on;
                self.note(|| Event::Switched { piece, look, is_on });
            }
            Service::Flare { piece } => self.effect(Effect::Flare { piece }),
            Service::Emit { piece } => self.effect(Effect::Emit { piece, kind: left }),
            Service::Explode { piece } => {
                if self.rules.explosion_hides_piece && left & BITMAPONLY == 0 {
                    self.state.looks[piece as usize][Look::Shown as usize] = false;
                }
                self.effect(Effect::Explode { piece, flags: left });
            }
            Service::Attach if right >= self.program.pieces().len() as i32 => {
                self.fault_before(next, FaultKind::BadOperand(Operand::Piece, right));
            }
            Service::Attach => self.effect(Effect::Attach { unit: left, piece: right }),
            Service::Drop => self.effect(Effect::Drop { unit: left }),
        }
        None
    }

    fn effect(&mut self, effect: Effect) {
        self.note(|| Event::Effect(effect));
        self.host.effect(effect);
    }

    /// The thread's own word for a port, if it is one of Lua's.
    fn lua_port(&mut self, port: i32) -> Option<&mut i32> {
        let index = port.wrapping_sub(LUA0) as usize;
        (self.rules.has_lua && index < LUA_PORTS).then(|| &mut self.thread().lua[index])
    }

    fn get(&mut self, port: i32, arguments: [i32; 4]) -> i32 {
        if matches!(port, PIECE_XZ | PIECE_Y) {
            let poses = |piece| self.state.pose(self.program, piece);
            return self.host.get_place(port, arguments, &poses);
        }
        self.lua_port(port).copied().unwrap_or_else(|| self.host.get(port, arguments))
    }

    fn set(&mut self, port: i32, value: i32) {
        self.note(|| Event::Set { port, value });
        match self.lua_port(port) {
            Some(word) => *word = value,
            None => self.host.set(port, value),
        }
    }
}
