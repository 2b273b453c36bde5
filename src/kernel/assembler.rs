//! Turns a circuit into straight-line x86-64 code.
//!
//! The code is a function with a convention of its own. The circuit's inputs come in the first
//! vector registers, it may change the first sixteen, and its output is in the first.

use iced_x86::{Code as Opcode, Encoder, IcedError, Instruction, MemoryOperand, Register};
use memmap2::{Mmap, MmapMut};

use super::circuit::{Circuit, INPUTS};
use super::listing::{self, Listing};

const REGISTERS: usize = 16;

/// Signals that find no register wait on the stack. Windows allows a frame of up to a page.
const SLOT_BYTES: usize = 64;
const MOST_SLOTS: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
enum InstructionSet {
    Avx2,
    Avx512,
}

/// The bytes in a register of each instruction set.
pub(super) const AVX2: usize = 32;
pub(super) const AVX512: usize = 64;

/// Code for one of those instruction sets.
pub(super) struct Code<const SET: usize>(Mmap);

impl<const SET: usize> Code<SET> {
    /// `None` if the system does not let a program run code that it has made.
    pub fn of(circuit: &Circuit) -> Option<Self> {
        const { assert!(SET == AVX2 || SET == AVX512) };
        let set = if SET == AVX2 { InstructionSet::Avx2 } else { InstructionSet::Avx512 };
        let instructions = Assembler::new(&steps_of(circuit, set), set).assemble().ok()??;
        let mut encoder = Encoder::new(64);
        instructions.iter().try_for_each(|it| encoder.encode(it, 0).map(drop)).ok()?;
        let bytes = encoder.take_buffer();
        let mut pages = MmapMut::map_anon(bytes.len()).ok()?;
        pages.copy_from_slice(&bytes);
        pages.make_exec().ok().map(Code)
    }

    #[inline(always)]
    pub fn entry(&self) -> *const u8 {
        self.0.as_ptr()
    }
}

/// The inputs are the first values, each step makes the next, and the last is the output.
type Value = usize;

/// One instruction, before it has registers.
struct Step {
    operation: Operation,
    operands: Vec<Value>,
}

#[derive(Clone, Copy)]
enum Operation {
    /// An AVX2 instruction with two operands.
    Binary(Opcode),
    /// Bit n is the output when operand k is bit k of n.
    Table(u8),
}

fn steps_of(circuit: &Circuit, set: InstructionSet) -> Vec<Step> {
    if set == InstructionSet::Avx512 {
        let gates = circuit.gates.iter();
        return gates
            .map(|it| Step { operation: Operation::Table(it.table), operands: it.inputs.into() })
            .collect();
    }
    let step = |(operation, [a, b]): (listing::Operation, [Value; 2])| {
        let (opcode, operands) = match operation {
            listing::Operation::Ones => (Opcode::VEX_Vpcmpeqd_ymm_ymm_ymmm256, [a, a]),
            listing::Operation::And => (Opcode::VEX_Vpand_ymm_ymm_ymmm256, [a, b]),
            listing::Operation::NotFirstAnd => (Opcode::VEX_Vpandn_ymm_ymm_ymmm256, [a, b]),
            listing::Operation::Or => (Opcode::VEX_Vpor_ymm_ymm_ymmm256, [a, b]),
            listing::Operation::Xor => (Opcode::VEX_Vpxor_ymm_ymm_ymmm256, [a, b]),
        };
        Step { operation: Operation::Binary(opcode), operands: operands.into() }
    };
    Listing::of(circuit).steps.into_iter().map(step).collect()
}

/// Gives registers to values. When they run out, the one that is needed last goes on the stack.
struct Assembler<'a> {
    steps: &'a [Step],
    /// For each value, the steps that read it. The output is read after the last.
    readers: Vec<Vec<usize>>,
    set: InstructionSet,
    /// The step being assembled.
    now: usize,
    registers: [Option<Value>; REGISTERS],
    slots: Vec<Value>,
    body: Vec<Instruction>,
}

impl<'a> Assembler<'a> {
    fn new(steps: &'a [Step], set: InstructionSet) -> Self {
        let mut readers = vec![Vec::new(); INPUTS + steps.len()];
        for (at, step) in steps.iter().enumerate() {
            step.operands.iter().for_each(|&value| readers[value].push(at));
        }
        readers[INPUTS + steps.len() - 1].push(steps.len());
        let registers = std::array::from_fn(|at| (at < INPUTS).then_some(at));
        Assembler { steps, readers, set, now: 0, registers, slots: Vec::new(), body: Vec::new() }
    }

    /// `None` if the frame would be too large.
    fn assemble(mut self) -> Result<Option<Vec<Instruction>>, IcedError> {
        for step in self.steps {
            self.step(step)?;
            self.now += 1;
        }
        let output = self.fetch(self.readers.len() - 1, &[])?;
        self.copy(0, output)?;
        if !self.slots.is_empty() {
            let frame = ((self.slots.len() + 1) * SLOT_BYTES) as i32;
            self.body.insert(0, Instruction::with2(Opcode::Sub_rm64_imm32, Register::RSP, frame)?);
            self.body.push(Instruction::with2(Opcode::Add_rm64_imm32, Register::RSP, frame)?);
        }
        self.body.push(Instruction::with(Opcode::Retnq));
        Ok((self.slots.len() <= MOST_SLOTS).then_some(self.body))
    }

    fn step(&mut self, step: &Step) -> Result<(), IcedError> {
        let mut sources = Vec::new();
        for &operand in &step.operands {
            sources.push(self.fetch(operand, &sources)?);
        }
        let is_last_use = |&at: &usize| self.next_use(step.operands[at], self.now + 1).is_none();
        let dying = (0..sources.len()).find(is_last_use);
        let target = dying.map_or_else(|| self.vacate(&sources), |at| Ok(sources[at]))?;
        self.registers[target] = Some(INPUTS + self.now);
        let first = self.name(target);
        let source = |assembler: &Self, at: usize| assembler.name(sources[at]);
        let instruction = match step.operation {
            Operation::Binary(opcode) => {
                Instruction::with3(opcode, first, source(self, 0), source(self, 1))?
            }
            Operation::Table(table) => {
                // The instruction overwrites its first operand, which is the high bit of an entry.
                let order = [0, 1, 2].map(|at| (at + dying.unwrap_or(0)) % 3);
                self.copy(target, sources[order[0]])?;
                let entry = |bits: u32| {
                    let old: u32 = (0..3).map(|at| (bits >> (2 - at) & 1) << order[at]).sum();
                    u32::from(table >> old & 1) << bits
                };
                let opcode = Opcode::EVEX_Vpternlogd_zmm_k1z_zmm_zmmm512b32_imm8;
                let (second, third) = (source(self, order[1]), source(self, order[2]));
                Instruction::with4(opcode, first, second, third, (0..8).map(entry).sum::<u32>())?
            }
        };
        self.body.push(instruction);
        Ok(())
    }

    /// The first step from `from` on that reads a value.
    fn next_use(&self, value: Value, from: usize) -> Option<usize> {
        self.readers[value].iter().copied().find(|&at| at >= from)
    }

    /// The register that holds a value, after loading it if need be.
    fn fetch(&mut self, value: Value, in_use: &[usize]) -> Result<usize, IcedError> {
        if let Some(register) = self.registers.iter().position(|&held| held == Some(value)) {
            return Ok(register);
        }
        let register = self.vacate(in_use)?;
        let slot = self.slots.iter().position(|&held| held == value).expect("a value on the stack");
        self.body.push(Instruction::with2(self.moves()[0], self.name(register), on_stack(slot))?);
        self.registers[register] = Some(value);
        Ok(register)
    }

    /// A register that may be overwritten.
    fn vacate(&mut self, in_use: &[usize]) -> Result<usize, IcedError> {
        let needed_at = |&at: &usize| self.next_use(self.registers[at]?, self.now);
        let choices = (0..REGISTERS).filter(|at| !in_use.contains(at));
        let register = choices.max_by_key(|at| needed_at(at).unwrap_or(usize::MAX)).expect("many");
        if let (Some(_), Some(value)) = (needed_at(&register), self.registers[register])
            && !self.slots.contains(&value)
        {
            let free = self.slots.iter().position(|&held| self.next_use(held, self.now).is_none());
            let slot = free.unwrap_or(self.slots.len());
            self.slots.resize(self.slots.len().max(slot + 1), value);
            self.slots[slot] = value;
            self.body.push(Instruction::with2(
                self.moves()[1],
                on_stack(slot),
                self.name(register),
            )?);
        }
        Ok(register)
    }

    fn copy(&mut self, to: usize, from: usize) -> Result<(), IcedError> {
        if to != from {
            self.body.push(Instruction::with2(self.moves()[0], self.name(to), self.name(from))?);
        }
        Ok(())
    }

    /// The instructions that load and that store.
    fn moves(&self) -> [Opcode; 2] {
        match self.set {
            InstructionSet::Avx2 => {
                [Opcode::VEX_Vmovdqu_ymm_ymmm256, Opcode::VEX_Vmovdqu_ymmm256_ymm]
            }
            InstructionSet::Avx512 => {
                [Opcode::EVEX_Vmovdqu32_zmm_k1z_zmmm512, Opcode::EVEX_Vmovdqu32_zmmm512_k1z_zmm]
            }
        }
    }

    fn name(&self, register: usize) -> Register {
        let first = if self.set == InstructionSet::Avx2 { Register::YMM0 } else { Register::ZMM0 };
        first + register as u32
    }
}

/// The kernels keep their stack aligned to a vector, and the call has pushed eight bytes. So the
/// slots are aligned if they start eight bytes up, which is quicker but not required.
fn on_stack(slot: usize) -> MemoryOperand {
    MemoryOperand::with_base_displ(Register::RSP, (slot * SLOT_BYTES + 8) as i64)
}
