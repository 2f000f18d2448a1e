//! Instructions to bytes, with labels, and a second section for code that seldom runs.

use iced_x86::{Code, Encoder, IcedError, Instruction, MemoryOperand, Register};

/// The operand that an instruction can take from a register or from memory.
#[derive(Clone, Copy)]
pub enum Operand {
    Register(Register),
    Memory(MemoryOperand),
}

impl From<Register> for Operand {
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

impl From<MemoryOperand> for Operand {
    fn from(memory: MemoryOperand) -> Self {
        Self::Memory(memory)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Hot,
    Cold,
}

/// A place in the code, which may not be known yet.
#[derive(Clone, Copy)]
pub struct CodeLabel(usize);

/// A byte of a section.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Address(Section, usize);

pub struct Assembler {
    encoders: [Encoder; 2],
    lens: [usize; 2],
    pub section: Section,
    marks: Vec<Option<Address>>,
    /// The end of each jump, and where it goes.
    jumps: Vec<(Address, CodeLabel)>,
    /// An AVX-512 mask under which the next instruction writes.
    predicate: Register,
}

/// Builds an instruction whose operands are as listed, `$operand` being a register or memory.
macro_rules! with_operand {
    ($with:ident($($before:expr),+; $operand:expr $(; $after:expr)?)) => {
        match $operand.into() {
            Operand::Register(operand) => Instruction::$with($($before,)+ operand $(, $after)?),
            Operand::Memory(operand) => Instruction::$with($($before,)+ operand $(, $after)?),
        }
    };
}

impl Assembler {
    pub fn new() -> Self {
        Self {
            encoders: [Encoder::new(64), Encoder::new(64)],
            lens: [0; 2],
            section: Section::Hot,
            marks: Vec::new(),
            jumps: Vec::new(),
            predicate: Register::None,
        }
    }

    pub fn emit(&mut self, instruction: Result<Instruction, IcedError>) {
        let mut instruction = instruction.expect("the operands suit the instruction");
        instruction.set_op_mask(std::mem::take(&mut self.predicate));
        let section = self.section as usize;
        let len = self.encoders[section].encode(&instruction, 0);
        self.lens[section] +=
            len.unwrap_or_else(|error| panic!("cannot encode {:?}: {error}", instruction.code()));
    }

    /// Makes the next instruction leave alone the lanes that are not in a mask.
    pub fn masked(&mut self, predicate: Register) -> &mut Self {
        self.predicate = predicate;
        self
    }

    pub fn bare(&mut self, code: Code) {
        self.emit(Ok(Instruction::with(code)));
    }

    pub fn unary(&mut self, code: Code, dst: Register, src: impl Into<Operand>) {
        self.emit(with_operand!(with2(code, dst; src)));
    }

    pub fn unary_with(
        &mut self,
        code: Code,
        dst: Register,
        src: impl Into<Operand>,
        immediate: u32,
    ) {
        self.emit(with_operand!(with3(code, dst; src; immediate)));
    }

    pub fn binary(&mut self, code: Code, dst: Register, a: Register, b: impl Into<Operand>) {
        self.emit(with_operand!(with3(code, dst, a; b)));
    }

    pub fn binary_with(
        &mut self,
        code: Code,
        dst: Register,
        a: Register,
        b: impl Into<Operand>,
        immediate: u32,
    ) {
        self.emit(with_operand!(with4(code, dst, a; b; immediate)));
    }

    pub fn ternary(
        &mut self,
        code: Code,
        dst: Register,
        a: Register,
        b: impl Into<Operand>,
        c: Register,
    ) {
        self.emit(with_operand!(with4(code, dst, a; b; c)));
    }

    pub fn immediate(&mut self, code: Code, dst: impl Into<Operand>, immediate: i32) {
        self.emit(with_operand!(with2(code; dst; immediate)));
    }

    pub fn store(&mut self, code: Code, dst: MemoryOperand, src: Register) {
        self.emit(Instruction::with2(code, dst, src));
    }

    pub fn here(&self) -> Address {
        Address(self.section, self.lens[self.section as usize])
    }

    pub fn mark(&mut self) -> CodeLabel {
        self.marks.push(None);
        CodeLabel(self.marks.len() - 1)
    }

    pub fn place(&mut self, mark: CodeLabel, address: Address) {
        self.marks[mark.0] = Some(address);
    }

    pub fn mark_here(&mut self) -> CodeLabel {
        self.marks.push(Some(self.here()));
        CodeLabel(self.marks.len() - 1)
    }

    /// `code` is a jump with a 32-bit distance.
    pub fn jump(&mut self, code: Code, mark: CodeLabel) {
        self.emit(Instruction::with_branch(code, 0));
        self.jumps.push((self.here(), mark));
    }

    /// `None` if it is too long for its jumps.
    pub fn finish(mut self) -> Option<Vec<u8>> {
        let mut bytes = self.encoders.each_mut().map(Encoder::take_buffer).concat();
        let offset = |Address(section, offset)| {
            offset
                + if section == Section::Cold {
                    self.lens[0]
                } else {
                    0
                }
        };
        for &(end, mark) in &self.jumps {
            let (from, to) = (
                offset(end),
                offset(self.marks[mark.0].expect("every mark is placed")),
            );
            let distance = i32::try_from(to as i64 - from as i64).ok()?;
            bytes[from - size_of::<i32>()..from].copy_from_slice(&distance.to_le_bytes());
        }
        Some(bytes)
    }
}
