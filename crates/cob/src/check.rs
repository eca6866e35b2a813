//! Finds code that the target would run wrongly. The compiler and the assembler both use it.

use bstr::ByteSlice;
use foldhash::HashMap;
use opsmith_base::{Diagnostic, Severity};

use crate::Target;
use crate::format::{Cob, Instruction, Region};
use crate::isa::{OPCODES, Op, Opcode, Operand, Support};

/// The words of stack that a TA thread has, for locals and temporaries together.
pub const TA_STACK_SLOTS: u32 = 32;

/// A check. `.allow` with its name lets one function break it.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    /// TA: an opcode of Kingdoms.
    TaKingdomsOpcode,
    /// TA: a word that neither TA nor Kingdoms runs, or one that TA takes for another.
    TaUnknownOpcode,
    /// TA: a push or pop with no valid mode.
    TaPushFlags,
    /// TA: locals and temporaries need more than [`TA_STACK_SLOTS`].
    TaStackLimit,
    /// TA: `GET` finds fewer than five temporaries.
    TaGetArguments,
    /// TA: another instruction lacks temporaries, or paths meet with unequal numbers of them.
    TaStackUnderflow,
    /// TA: `DISCARD_CALL` has more than four arguments.
    TaDiscardCall,
    /// Kingdoms or Recoil: a word that the engine does not run.
    UnknownOpcode,
    /// A call or start of no function.
    InvalidCall,
    /// A piece, axis, static or sound that the file does not have.
    InvalidOperand,
    /// A jump to no instruction of its function.
    InvalidJump,
    /// A name that an earlier function has too.
    DuplicateFunction,
    /// A local is used where a branch may have skipped a `var`. Only source can show this.
    SkippedVar,
}

/// A place where the code breaks a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The rule.
    pub rule: Rule,
    /// The function.
    pub script: usize,
    /// The instruction; `None` if it is about the function as a whole.
    pub address: Option<u32>,
    /// The cause.
    pub message: String,
}

impl Finding {
    /// The finding as a diagnostic with no place.
    pub fn diagnostic(&self) -> Diagnostic {
        let is_harmless = matches!(self.rule, Rule::DuplicateFunction | Rule::SkippedVar);
        let severity = if is_harmless { Severity::Warning } else { Severity::Error };
        let diagnostic = Diagnostic::new(severity, self.rule.into(), &self.message);
        match self.rule {
            Rule::TaKingdomsOpcode | Rule::TaUnknownOpcode | Rule::TaStackLimit => {
                diagnostic.help("if the script is for another engine, name it with --target")
            }
            _ => diagnostic,
        }
    }
}

/// The rules that each of `scripts` functions breaks, without repeats.
pub fn rules_by_script(findings: &[Finding], scripts: usize) -> Vec<Vec<Rule>> {
    let mut rules = vec![Vec::new(); scripts];
    for finding in findings {
        if !rules[finding.script].contains(&finding.rule) {
            rules[finding.script].push(finding.rule);
        }
    }
    rules
}

/// Checks every function. Code outside functions never runs, and is not checked.
pub fn check(cob: &Cob, target: Target) -> Vec<Finding> {
    let mut checker = Checker {
        cob,
        target,
        script: 0,
        findings: Vec::new(),
        plans: std::array::from_fn(|index| Plan::new(&OPCODES[index], cob, target)),
        depths: Vec::new(),
        jumps: Vec::new(),
    };
    let mut first_named = HashMap::default();
    first_named.reserve(cob.scripts.len());
    for region in cob.regions() {
        let Some(script) = region.script else { continue };
        checker.script = script;
        if *first_named.entry(&*cob.scripts[script].name).or_insert(script) != script {
            checker.duplicate();
        }
        checker.function(&region);
    }
    checker.findings
}

struct Checker<'a> {
    cob: &'a Cob<'a>,
    target: Target,
    script: usize,
    findings: Vec<Finding>,
    plans: [Plan; OPCODES.len()],
    /// The temporaries before each instruction of the function, by address from its start.
    depths: Vec<Depth>,
    /// Each jump's address, target and temporaries.
    jumps: Vec<(u32, u32, u32)>,
}

/// What a sound instruction of one operation looks like in this file.
struct Plan {
    /// Its word, if the target runs it.
    word: Option<u32>,
    /// How many values each operand can have.
    counts: [u64; 2],
    /// The same word if it neither jumps nor makes a slot nor counts its arguments, else 0.
    plain_word: u32,
    words: usize,
    /// Its effect on the stack, on the target where that is checked.
    pops: u32,
    pushes: u32,
}

impl Plan {
    fn new(opcode: &Opcode, cob: &Cob, target: Target) -> Self {
        let runs = !matches!(opcode.op.support(target), Support::Lacks | Support::Misreads);
        let count =
            |index| opcode.operands.get(index).map_or(u64::MAX, |&kind| choices(cob, target, kind));
        let is_special = matches!(opcode.op, Op::Return | Op::StackAlloc)
            || matches!(opcode.operands.last(), Some(Operand::Address | Operand::Count));
        let [pops, pushes] =
            [opcode.pops, opcode.pushes].map(|it| if target == Target::Ta { it.into() } else { 0 });
        Self {
            word: runs.then_some(opcode.word),
            counts: [count(0), count(1)],
            plain_word: if runs && !is_special { opcode.word } else { 0 },
            words: 1 + opcode.operands.len(),
            pops,
            pushes,
        }
    }
}

/// How many values an operand can have.
fn choices(cob: &Cob, target: Target, kind: Operand) -> u64 {
    match kind {
        Operand::Piece => cob.pieces.len() as u64,
        Operand::Axis => 3,
        Operand::Static => cob.statics.into(),
        Operand::Script => cob.scripts.len() as u64,
        // On TA the instruction itself is the fault.
        Operand::Sound if target != Target::Ta => {
            cob.sounds.len() as u64 * u64::from(cob.has_sound_table())
        }
        _ => u64::MAX,
    }
}

#[derive(Clone, Copy, Default)]
struct Depth {
    temporaries: u32,
    is_instruction: bool,
}

/// A thread's stack, in two parts.
#[derive(Default)]
struct Stack {
    locals: u32,
    temporaries: u32,
}

impl Checker<'_> {
    #[cold]
    fn report(&mut self, rule: Rule, address: u32, message: String) {
        self.findings.push(Finding { rule, script: self.script, address: Some(address), message });
    }

    fn duplicate(&mut self) {
        let (target, name) = (self.target, self.cob.scripts[self.script].name.as_bstr());
        let found = if target == Target::Recoil { "last" } else { "first" };
        let message = format!(
            "`{name}` is defined twice: {target} finds the {found} one by name, and calls in the script bind to the first"
        );
        let rule = Rule::DuplicateFunction;
        self.findings.push(Finding { rule, script: self.script, address: None, message });
    }

    fn function(&mut self, region: &Region) {
        let start = region.code.start;
        self.depths.clear();
        self.depths.resize(region.code.len() + 1, Depth::default());
        let (mut stack, mut is_too_deep, mut falls_in) = (Stack::default(), false, true);
        let mut address = start;
        while address < region.code.end {
            if falls_in {
                address = self.skip_plain(region, address, &mut stack);
            }
            let Some(instruction) = self.cob.instructions(address..region.code.end).next() else {
                break;
            };
            address += 1 + instruction.operands.len() as u32;
            let here = &mut self.depths[(instruction.address - start) as usize];
            if !falls_in {
                stack.temporaries = here.temporaries;
            }
            *here = Depth { temporaries: stack.temporaries, is_instruction: true };
            falls_in = !matches!(instruction.op, Some(Op::Jump | Op::Return));
            let Some(op) = self.opcode(&instruction) else { continue };
            self.operands(op, &instruction);
            if self.target == Target::Ta {
                self.effect(op, &instruction, &mut stack);
                if stack.locals + stack.temporaries > TA_STACK_SLOTS && !is_too_deep {
                    is_too_deep = true;
                    let message = format!(
                        "this needs more than the {TA_STACK_SLOTS} stack slots that ta has for locals and temporaries"
                    );
                    self.report(Rule::TaStackLimit, instruction.address, message);
                }
            }
            if let Some(to) = instruction.jump_target() {
                self.jumps.push((instruction.address, to, stack.temporaries));
                let there = self.depths.get_mut(to.wrapping_sub(start) as usize);
                if let Some(there) = there.filter(|there| !there.is_instruction) {
                    there.temporaries = stack.temporaries;
                }
            }
        }
        self.depths[region.code.len()].is_instruction = true;
        self.landings(start);
    }

    /// Steps over instructions that only use the stack and break no rule, as nearly all are.
    fn skip_plain(&mut self, region: &Region, address: u32, stack: &mut Stack) -> u32 {
        let room = TA_STACK_SLOTS.saturating_sub(stack.locals);
        let words = &self.cob.code[region.code.start as usize..region.code.end as usize];
        let mut at = (address - region.code.start) as usize;
        while let Some(&[word, first, second, ..]) = words.get(at..)
            && let Some(plan) = Op::decode(word).map(|op| &self.plans[op as usize])
            && let Some(after) =
                stack.temporaries.checked_sub(plan.pops).map(|left| left + plan.pushes)
            && (plan.plain_word == word)
                & (u64::from(first) < plan.counts[0])
                & (u64::from(second) < plan.counts[1])
                & (after <= room)
        {
            self.depths[at] = Depth { temporaries: stack.temporaries, is_instruction: true };
            stack.temporaries = after;
            at += plan.words;
        }
        region.code.start + at as u32
    }

    fn landings(&mut self, start: u32) {
        let mut jumps = std::mem::take(&mut self.jumps);
        for (from, to, temporaries) in jumps.drain(..) {
            match self.depths.get(to.wrapping_sub(start) as usize).filter(|it| it.is_instruction) {
                None => {
                    let message = format!("word {to} is no instruction of this function");
                    self.report(Rule::InvalidJump, from, message);
                }
                Some(there) if there.temporaries != temporaries => {
                    let message = format!("paths meet at word {to} with stacks of unequal depth");
                    self.report(Rule::TaStackUnderflow, from, message);
                }
                Some(_) => {}
            }
        }
        self.jumps = jumps;
    }

    /// Checks that the target runs the word, and gives the operation that it stands for.
    #[inline]
    fn opcode(&mut self, instruction: &Instruction) -> Option<Op> {
        if instruction.op.is_none_or(|op| self.plans[op as usize].word != Some(instruction.word)) {
            self.unusual_opcode(instruction);
        }
        instruction.op
    }

    #[cold]
    fn unusual_opcode(&mut self, &Instruction { address, word, op, .. }: &Instruction) {
        let target = self.target;
        let unknown =
            if target == Target::Ta { Rule::TaUnknownOpcode } else { Rule::UnknownOpcode };
        let (rule, message) = match op.map(|op| (op, op.support(target), op.opcode().mnemonic)) {
            Some((Op::Remainder, Support::Misreads, _)) => {
                (unknown, "ta has no remainder: it would run `%` as a division".into())
            }
            Some((op, Support::Lacks, name)) if op.support(Target::Tak) == Support::Runs => {
                let rule = if target == Target::Ta { Rule::TaKingdomsOpcode } else { unknown };
                (rule, format!("{name} is an instruction of Kingdoms, which {target} does not run"))
            }
            Some((_, Support::Lacks | Support::Misreads, name)) => {
                (unknown, format!("{target} does not run {name}"))
            }
            Some((op, ..)) if target != Target::Recoil => {
                let has_modes = matches!(op, Op::PushConst | Op::PopLocal);
                if !has_modes || word & 7 == op.word() & 7 {
                    return;
                }
                let rule = if target == Target::Ta { Rule::TaPushFlags } else { unknown };
                (rule, format!("{word:#010X} pushes or pops with no valid mode"))
            }
            _ => (unknown, format!("{word:#010X} is no whole instruction that {target} runs")),
        };
        self.report(rule, address, message);
    }

    #[inline]
    fn operands(&mut self, op: Op, instruction: &Instruction) {
        let counts = &self.plans[op as usize].counts;
        if instruction.operands.iter().zip(counts).any(|(&index, &count)| u64::from(index) >= count)
        {
            self.missing_operands(instruction);
        }
    }

    #[cold]
    fn missing_operands(&mut self, instruction: &Instruction) {
        for (kind, index) in instruction.typed_operands() {
            let count = choices(self.cob, self.target, kind);
            if u64::from(index) >= count {
                let rule =
                    if kind == Operand::Script { Rule::InvalidCall } else { Rule::InvalidOperand };
                let message = match kind {
                    Operand::Sound if !self.cob.has_sound_table() => {
                        "only version 6 has a table of sounds".into()
                    }
                    _ => format!("there is no {kind} {}: there are {count}", index as i32),
                };
                self.report(rule, instruction.address, message);
            }
        }
    }

    #[inline]
    fn effect(&mut self, op: Op, instruction: &Instruction, stack: &mut Stack) {
        let opcode = op.opcode();
        let next = self.cob.code.get(instruction.address as usize + 1);
        // Before a `RETURN`, the slot is the value returned.
        if op == Op::StackAlloc && next != Some(&Op::Return.word()) {
            stack.locals += 1;
            return;
        }
        let counted = if opcode.operands.get(1) == Some(&Operand::Count) {
            instruction.operands[1]
        } else {
            0
        };
        if op == Op::DiscardCall && counted > 4 {
            let message =
                format!("DISCARD_CALL has {} arguments; ta allows 0 to 4", counted as i32);
            self.report(Rule::TaDiscardCall, instruction.address, message);
        }
        let pops = counted.saturating_add(opcode.pops.into());
        if pops > stack.temporaries {
            let rule = if op == Op::Get { Rule::TaGetArguments } else { Rule::TaStackUnderflow };
            let (name, found) = (opcode.mnemonic, stack.temporaries);
            self.report(
                rule,
                instruction.address,
                format!("{name} needs {pops} values, but finds {found}"),
            );
        }
        stack.temporaries = stack.temporaries.saturating_sub(pops) + u32::from(opcode.pushes);
    }
}
