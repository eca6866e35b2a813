//! Runs compiled code on an emulated 68030, as a game would: through the documented interface.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use m68k::{AddressBus, CpuCore, CpuType, StepResult};
use opsmith_base::Diagnostic;

use crate::asm::assemble;
use crate::brain::Brain;
use crate::codes;
use crate::compile::{Compiled, Layout, ROUTINE_PREFIX, Tables, field_offset};
use crate::interface::{EventId, MAX_PARAMETERS, event_offset};
use crate::isa::Mnemonic;
use crate::program::Program;
use crate::vm::{DEFAULT_STEP_LIMIT, Happening, Host};

/// A handler returns to this address.
const GAME: u32 = 0x400;
/// Each routine of the game is an `rts`, from this address on.
const ROUTINES: u32 = 0x402;
/// The stack grows down from the code. Below this it has overflowed.
const STACK_FLOOR: u32 = 0x2000;
const ORIGIN: u32 = 0x20_0000;

/// What the calls of one entry have cost. The game's routines are not counted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// How often the game called it.
    pub calls: u64,
    /// Instructions in all calls.
    pub instructions: u64,
    /// Cycles in all calls. They are estimates, from the timing tables of the 68020.
    pub cycles: u64,
    /// Cycles in the longest call.
    pub most_cycles: u64,
}

/// A table's entry that the game has called.
#[derive(Clone, Debug)]
pub struct Called<'a> {
    /// The object's name.
    pub object: &'a str,
    /// The event's name.
    pub event: &'a str,
    /// The entry's label in the assembly.
    pub label: &'a str,
    /// What it has cost.
    pub cost: Cost,
}

/// The processor, the compiled program and its instances.
pub struct Machine {
    /// The instructions that one event may take.
    pub step_limit: u64,
    program: Arc<Program>,
    layouts: Vec<Layout>,
    cpu: Box<CpuCore>,
    memory: Memory,
    toplevel: u32,
    labels: HashMap<u32, String>,
    /// The object and the address of each instance.
    instances: Vec<(usize, u32)>,
    /// By object, event and the entry's address.
    costs: BTreeMap<(usize, EventId, u32), Cost>,
}

impl Machine {
    /// Assembles and loads a compiled program.
    pub fn new(program: Arc<Program>, compiled: &Compiled) -> Result<Self, Diagnostic> {
        let mut memory = Memory(vec![0; ORIGIN as usize]);
        let mut externals = HashMap::default();
        for (address, service) in (ROUTINES..).step_by(2).zip(&program.interface.services) {
            memory.write_word(address, Mnemonic::Rts.word());
            externals.insert(format!("{ROUTINE_PREFIX}{}", service.name), address);
        }
        let image = assemble(&String::from_utf8_lossy(&compiled.assembly), ORIGIN, externals)?;
        memory.0.extend(&image.bytes);
        let toplevel = image.symbols["bmcl_toplevel"];
        // Of two labels at one address, the longer says more.
        let mut symbols: Vec<_> = image.symbols.into_iter().collect();
        symbols.sort_unstable_by(|(left, _), (right, _)| {
            (left.len(), left).cmp(&(right.len(), right))
        });

        let mut cpu = Box::new(CpuCore::new());
        cpu.set_cpu_type(CpuType::M68030);
        cpu.reset(&mut memory);
        Ok(Self {
            step_limit: DEFAULT_STEP_LIMIT,
            program,
            layouts: compiled.layouts.clone(),
            cpu,
            memory,
            toplevel,
            labels: symbols.into_iter().map(|(name, address)| (address, name)).collect(),
            instances: Vec::new(),
            costs: BTreeMap::new(),
        })
    }

    /// The entries that have been called, in the order of objects and events.
    pub fn profile(&self) -> impl Iterator<Item = Called<'_>> {
        self.costs.iter().map(|(&(object, event, entry), &cost)| Called {
            object: self.program.name(self.program.objects[object].name),
            event: self.program.interface.event_name(event),
            label: self.label(entry),
            cost,
        })
    }

    fn label(&self, address: u32) -> &str {
        self.labels.get(&address).map_or("", String::as_str)
    }

    /// Calls an entry, and gives the instructions and cycles that it took.
    fn call(
        &mut self,
        instance: usize,
        entry: u32,
        host: &mut dyn Host,
    ) -> Result<(u64, u64), String> {
        self.memory.write_long(ORIGIN - 4, GAME);
        self.cpu.set_a(7, ORIGIN - 4);
        self.cpu.set_a(6, self.instances[instance].1);
        self.cpu.pc = entry;
        let (mut instructions, mut cycles) = (0, 0);
        while self.cpu.pc != GAME {
            let is_routine = self.cpu.pc < STACK_FLOOR;
            if is_routine {
                self.serve(instance, (self.cpu.pc - ROUTINES) / 2, host);
            }
            let StepResult::Ok { cycles: taken } = self.cpu.step(&mut self.memory) else {
                return Err(format!("stopped the processor at ${:x}", self.cpu.pc));
            };
            if !is_routine {
                instructions += 1;
                cycles += taken as u64;
            }
            if instructions > self.step_limit {
                return Err(format!("is still running after {} instructions", self.step_limit));
            }
            if !(STACK_FLOOR..=ORIGIN).contains(&self.cpu.a(7)) {
                return Err(format!("has used up a stack of {} MiB", ORIGIN >> 20));
            }
        }
        Ok((instructions, cycles))
    }

    fn serve(&mut self, instance: usize, service: u32, host: &mut dyn Host) {
        let interface = &self.program.interface;
        let count = interface.services[service as usize].detail.parameters.len();
        let registers: [u32; MAX_PARAMETERS] =
            [self.cpu.d(0), self.cpu.d(1), self.cpu.a(0), self.cpu.a(1)];
        let mut fields: Vec<_> =
            (0..interface.fields.len() as u32).map(|field| self.field(instance, field)).collect();
        let result = host.call(service, &registers.map(|value| value as i32)[..count], &mut fields);
        (0..).zip(fields).for_each(|(field, value)| self.set_field(instance, field, value));
        self.cpu.set_d(0, result as u32);
    }
}

impl Brain for Machine {
    fn spawn(&mut self, object: usize) {
        let address = self.memory.0.len().next_multiple_of(4);
        self.memory.0.resize(address + self.layouts[object].size as usize, 0);
        let table = self.memory.long(self.toplevel + 8 * object as u32 + 4);
        self.memory.write_long(address as u32, table);
        self.instances.push((object, address as u32));
    }

    fn raise(
        &mut self,
        instance: usize,
        event: EventId,
        host: &mut dyn Host,
    ) -> Result<(), Diagnostic> {
        let (object, address) = self.instances[instance];
        let entry = self.memory.long(self.memory.long(address) + event_offset(event));
        host.observe(Happening::Entry(event, entry != 0));
        if entry == 0 {
            return Ok(());
        }
        let (instructions, cycles) = self.call(instance, entry, host).map_err(|problem| {
            let Program { source, interface, objects } = &*self.program;
            let (event, name) = (interface.event_name(event), objects[object].name);
            let (shown, label) = (self.program.name(name), self.label(entry));
            let message = format!("the handler of `{event}` of `{shown}`, at `{label}`, {problem}");
            Diagnostic::error(codes::RUNAWAY, message).at(source, name)
        })?;
        host.observe(Happening::Returns(instructions, cycles));
        let cost = self.costs.entry((object, event, entry)).or_default();
        cost.calls += 1;
        cost.instructions += instructions;
        cost.cycles += cycles;
        cost.most_cycles = cost.most_cycles.max(cycles);
        Ok(())
    }

    fn field(&self, instance: usize, field: u32) -> i32 {
        self.memory.long(self.instances[instance].1 + field_offset(field)) as i32
    }

    fn set_field(&mut self, instance: usize, field: u32, value: i32) {
        self.memory.write_long(self.instances[instance].1 + field_offset(field), value as u32);
    }

    fn variables(&self, instance: usize) -> Vec<i32> {
        let (object, address) = self.instances[instance];
        let variables = 0..self.program.objects[object].variables.len() as u32;
        let offsets = variables.map(|variable| self.layouts[object].variable_offset(variable));
        offsets.map(|offset| self.memory.long(address + offset) as i32).collect()
    }

    fn state(&self, instance: usize) -> String {
        let (object, address) = self.instances[instance];
        match self.layouts[object].tables {
            Tables::Constant => self.label(self.memory.long(address)).to_owned(),
            Tables::InInstance => "its own table".to_owned(),
        }
    }

    fn work(&self) -> u64 {
        self.costs.values().map(|cost| cost.instructions).sum()
    }
}

/// Memory that can grow. Beyond its end, reads give 0 and writes are lost.
struct Memory(Vec<u8>);

impl Memory {
    fn read<const SIZE: usize>(&self, address: u32) -> [u8; SIZE] {
        let bytes = self.0.get(address as usize..).and_then(<[u8]>::first_chunk);
        bytes.copied().unwrap_or([0; SIZE])
    }

    fn write<const SIZE: usize>(&mut self, address: u32, value: [u8; SIZE]) {
        if let Some(bytes) = self.0.get_mut(address as usize..).and_then(<[u8]>::first_chunk_mut) {
            *bytes = value;
        }
    }

    fn long(&self, address: u32) -> u32 {
        u32::from_be_bytes(self.read(address))
    }
}

impl AddressBus for Memory {
    fn read_byte(&mut self, address: u32) -> u8 {
        u8::from_be_bytes(self.read(address))
    }

    fn read_word(&mut self, address: u32) -> u16 {
        u16::from_be_bytes(self.read(address))
    }

    fn read_long(&mut self, address: u32) -> u32 {
        self.long(address)
    }

    fn write_byte(&mut self, address: u32, value: u8) {
        self.write(address, [value]);
    }

    fn write_word(&mut self, address: u32, value: u16) {
        self.write(address, value.to_be_bytes());
    }

    fn write_long(&mut self, address: u32, value: u32) {
        self.write(address, value.to_be_bytes());
    }
}
