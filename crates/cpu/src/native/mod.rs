//! Compiles a kernel to x86-64 code, for AVX-512 or for AVX2 with fused multiply-add.
//!
//! No shader can steer the code outside its memory. Every address is a constant offset that
//! [`Layout`] gave out, plus at most an index that the same few instructions have just clamped,
//! to a limit that is a literal or was written by [`Program::run`]. The generator adds the clamps
//! itself, so this does not rest on the kernel being right.

mod arithmetic;
mod arrays;
mod assembler;
mod generator;
mod joins;
mod layout;
mod loads;
mod registers;
mod widen;

use memmap2::{Mmap, MmapMut};

use crate::SimdLevel;
use crate::batch::{Batch, LANES};
use crate::kernel::{Expansion, Kernel, MAX_BUFFER_WORDS, Operation, WINDOW};
use crate::lanes::Chunk;
use crate::stage::{Call, Halt};
use layout::{BufferEntry, Layout};

/// An instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Isa {
    Avx2,
    Avx512,
}

impl Isa {
    fn pick<T>(self, avx512: T, avx2: T) -> T {
        match self {
            Self::Avx512 => avx512,
            Self::Avx2 => avx2,
        }
    }

    fn lanes(self) -> usize {
        self.pick(16, 8)
    }

    fn vector_bytes(self) -> usize {
        self.lanes() * size_of::<u32>()
    }
}

/// What code is generated for. There is one only if this processor and host can run the code.
#[derive(Clone, Copy)]
pub struct Target {
    isa: Isa,
    vectors: u32,
    masks: u32,
}

impl Target {
    /// The most vector and mask registers that one step needs at once.
    const FEWEST: (u32, u32) = (7, 3);

    pub fn new(cap: Option<SimdLevel>, registers: Option<u8>) -> Option<Self> {
        let isa = match SimdLevel::detect_for_native_code(cap) {
            SimdLevel::Baseline => return None,
            SimdLevel::Avx2 => Isa::Avx2,
            SimdLevel::Avx512 => Isa::Avx512,
        };
        executable(&[0])?;
        let cap = u32::from(registers.unwrap_or(u8::MAX));
        Some(Self {
            isa,
            vectors: cap.clamp(Self::FEWEST.0, isa.pick(32, 16)),
            masks: (cap / 4).clamp(Self::FEWEST.1, 7),
        })
    }

    pub fn simd(self) -> SimdLevel {
        self.isa.pick(SimdLevel::Avx512, SimdLevel::Avx2)
    }

    /// Only what is one instruction stays whole, so that the parts of the rest can be hoisted.
    pub fn keeps_whole(self) -> Expansion {
        self.isa
            .pick::<Expansion>(Operation::is_predicated, |_| false)
    }
}

/// Pages that are writable first and executable afterwards, never both.
fn executable(code: &[u8]) -> Option<Mmap> {
    let mut pages = MmapMut::map_anon(code.len()).ok()?;
    pages.copy_from_slice(code);
    pages.make_exec().ok()
}

/// What the code returns.
#[derive(Clone, Copy)]
enum Status {
    Done,
    OverBudget,
    Cancelled,
}

/// A kernel as machine code.
pub struct Program {
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    code: Mmap,
    layout: Layout,
}

impl Program {
    /// `None` if the host refuses executable memory, or the kernel is too large to address.
    pub fn new(kernel: &Kernel, target: Target) -> Option<Self> {
        // No other processor has a target, and saying so leaves the generator out of their builds.
        cfg!(target_arch = "x86_64").then_some(())?;
        let (code, layout) = generator::generate(kernel, target)?;
        Some(Self {
            code: executable(&code)?,
            layout,
        })
    }

    /// How much memory a thread needs.
    pub fn chunks(&self) -> usize {
        self.layout.chunks()
    }

    /// Readies a thread's memory for batches of one draw.
    pub fn load(&self, values: &[u32], chunks: &mut Vec<Chunk>) {
        chunks.resize(self.layout.chunks().max(chunks.len()), Chunk::splat(0));
        self.layout.write_setup(values, chunks);
    }

    pub fn run(&self, call: &Call, batch: &mut Batch, chunks: &mut [Chunk]) -> Result<(), Halt> {
        assert!((1..=LANES).contains(&call.lanes.next_multiple_of(self.layout.group_lanes())));
        assert!(batch.slots.len() >= self.layout.slot_count());
        assert!(chunks.len() >= self.layout.chunks());
        let entries = self.layout.buffer_entries(chunks);
        assert_eq!(entries.len(), call.buffers.len());
        for (entry, buffer) in entries.iter_mut().zip(call.buffers) {
            assert!((WINDOW..=MAX_BUFFER_WORDS).contains(&buffer.len()));
            *entry = BufferEntry {
                address: buffer.as_ptr().expose_provenance() as u64,
                last: buffer.len() as u32 - 1,
                last_window: (buffer.len() - WINDOW) as u32,
            };
        }
        match self.enter(call, batch, chunks) {
            status if status == Status::Done as u32 => Ok(()),
            status if status == Status::OverBudget as u32 => Err(Halt::OverBudget),
            _ => Err(Halt::Cancelled),
        }
    }

    /// Only [`Self::run`] may call this, after its checks.
    #[cfg(target_arch = "x86_64")]
    #[expect(
        unsafe_code,
        reason = "generated code can only be called through a pointer"
    )]
    fn enter(&self, call: &Call, batch: &mut Batch, chunks: &mut [Chunk]) -> u32 {
        // Naming the convention makes one entry right on every system: on Windows, the compiler
        // moves the arguments and saves the registers that its own convention has a callee keep.
        type Entry = unsafe extern "sysv64" fn(
            *mut u8,
            *mut u8,
            *const Chunk,
            usize,
            u64,
            *const bool,
        ) -> u32;
        let groups = call.lanes.div_ceil(self.layout.group_lanes());
        let frame = chunks
            .as_mut_ptr()
            .cast::<u8>()
            .wrapping_add(self.layout.frame_offset());
        let (slots, literals) = (
            batch.slots.as_mut_ptr().cast(),
            self.layout.literals().as_ptr(),
        );
        // SAFETY: the pages hold a function of this type, which writes only the registers that
        // System V lets it, and a `Target` exists only where the processor has its instructions.
        // `run` has checked that the batch and the chunks are as large as the layout that all the
        // code's addresses come from, and that the groups stay within a row. It has just written
        // each buffer's address and limits, and the buffers are borrowed for the whole call. The
        // flag is read by one-byte loads, which are atomic.
        unsafe {
            let entry = std::mem::transmute::<*const u8, Entry>(self.code.as_ptr());
            entry(
                slots,
                frame,
                literals,
                groups,
                call.budget,
                call.cancel.flag().as_ptr(),
            )
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn enter(&self, _: &Call, _: &mut Batch, _: &mut [Chunk]) -> u32 {
        unreachable!("there is no `Target` on this architecture")
    }
}
