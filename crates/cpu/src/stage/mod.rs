//! One stage of a draw, from compiling it to running its batches.

mod bindings;
mod compiler;

use std::borrow::Cow;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use fearless_simd::Level;
use shadewright_frame::{Cancel, Listener};
use shadewright_ir::Program;
use shadewright_source::Span;

use crate::batch::{Batch, LANES};
use crate::kernel::{Kernel, Product, Word};
use crate::lanes::{CHUNK, Chunk};
use crate::translate::{Counting, Variant, translate};
use crate::{interpreter, native};
pub use bindings::Bindings;
pub use compiler::Compiler;

/// A compiled kernel.
pub struct Code {
    pub kernel: Kernel,
    runner: Runner,
    level: Level,
    variant: Variant,
    /// Whether it has a [`Step::Report`](crate::kernel::Step::Report).
    reports: bool,
    /// The slower form that counts each lane's steps, for batches that go over their budget.
    counting: OnceLock<(Kernel, interpreter::Program)>,
}

enum Runner {
    Interpreter(interpreter::Program),
    Native(native::Program),
}

/// What one run of a kernel reads, besides its batch and its setup.
pub struct Call<'a> {
    /// How many lanes of each row are in use.
    pub lanes: usize,
    pub buffers: &'a [Cow<'a, [Word]>],
    /// How often it may go back to the start of a loop.
    pub budget: u64,
    pub cancel: &'a Cancel,
    pub listener: Option<Box<dyn Listener + 'a>>,
}

/// Why a kernel did not reach its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    OverBudget,
    Cancelled,
}

/// Why a batch has no results.
#[derive(Clone, Copy, Debug)]
pub enum Failure {
    /// The first lane that went past the limit on iterations, and the loop in which it did.
    LoopLimit {
        span: Span,
        lane: usize,
        row: usize,
    },
    Cancelled,
}

/// One thread's working memory.
#[derive(Default)]
pub struct Workspace {
    pub batch: Batch,
    chunks: Vec<Chunk>,
    /// The stage whose setup is in `chunks`.
    loaded: Option<u64>,
}

/// Code, with everything that one draw gives it.
pub struct Stage<'a> {
    id: u64,
    code: Arc<Code>,
    bindings: Bindings<'a>,
    buffers: Vec<Cow<'a, [Word]>>,
    /// See [`Kernel::evaluate_setup`].
    values: Vec<u32>,
}

impl<'a> Stage<'a> {
    pub fn new(code: Arc<Code>, bindings: Bindings<'a>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let (buffers, values) = bindings.bind(&code.kernel);
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            code,
            bindings,
            buffers,
            values,
        }
    }

    pub fn kernel(&self) -> &Kernel {
        &self.code.kernel
    }

    pub fn level(&self) -> Level {
        self.code.level
    }

    /// The memory that each thread needs to run it.
    pub fn workspace_bytes(&self) -> usize {
        size_of::<Chunk>()
            * match &self.code.runner {
                Runner::Interpreter(program) => program.chunks(),
                Runner::Native(program) => program.chunks(),
            }
    }

    /// How many slots a batch needs. The last is for [`Product::Overrun`].
    pub fn slot_count(&self) -> usize {
        self.kernel().slot_count() + 1
    }

    /// Runs the first `lanes` columns of the workspace's batch.
    pub fn run(&self, workspace: &mut Workspace, lanes: usize) -> Result<(), Failure> {
        // A batch that reports must not be run twice.
        if self.code.reports {
            return self.run_counting(workspace, lanes);
        }
        let Workspace {
            batch,
            chunks,
            loaded,
        } = workspace;
        if loaded.replace(self.id) != Some(self.id) {
            match &self.code.runner {
                Runner::Interpreter(program) => program.load(&self.values, chunks),
                Runner::Native(program) => program.load(&self.values, chunks),
            }
        }
        let run = self.bindings.run;
        let call = Call {
            lanes,
            buffers: &self.buffers,
            budget: run.max_steps.into(),
            cancel: &run.cancel,
            listener: None,
        };
        let result = match &self.code.runner {
            Runner::Interpreter(program) => {
                program.run(self.code.level, &call, batch, chunks, |_, _| false)
            }
            Runner::Native(program) => program.run(&call, batch, chunks),
        };
        match result {
            Ok(()) => Ok(()),
            Err(Halt::Cancelled) => Err(Failure::Cancelled),
            Err(Halt::OverBudget) => self.run_counting(workspace, lanes),
        }
    }

    /// A batch's loops can take more steps than any of its lanes, so only this can tell an error.
    #[cold]
    fn run_counting(&self, workspace: &mut Workspace, lanes: usize) -> Result<(), Failure> {
        let (kernel, program) = self
            .code
            .counting
            .get_or_init(|| self.code.compile_counting(self.bindings.program));
        let (buffers, values) = self.bindings.bind(kernel);
        workspace.loaded = None;
        program.load(&values, &mut workspace.chunks);
        let call = Call {
            lanes,
            buffers: &buffers,
            budget: u64::MAX,
            cancel: &self.bindings.run.cancel,
            listener: (self.bindings.sink.filter(|_| self.code.reports))
                .map(|(sink, draw)| sink.listen(draw)),
        };
        let mut failure = None;
        let find_overrun = |batch: &Batch, lanes_done: usize| {
            let mut places = (0..lanes_done.min(lanes)).flat_map(|lane| [(lane, 0), (lane, 1)]);
            failure = places.find_map(|(lane, row)| {
                let index = batch.row(self.kernel().slot_count(), row)[lane].checked_sub(1)?;
                Some(Failure::LoopLimit {
                    span: kernel.loops[index as usize],
                    lane,
                    row,
                })
            });
            failure.is_some()
        };
        program
            .run(
                self.code.level,
                &call,
                &mut workspace.batch,
                &mut workspace.chunks,
                find_overrun,
            )
            .map_err(|_| Failure::Cancelled)?;
        failure.map_or(Ok(()), Err)
    }
}

impl Code {
    fn compile_counting(&self, program: &Program) -> (Kernel, interpreter::Program) {
        let kernel = translate(
            program,
            &self.variant,
            Counting::Lanes,
            interpreter::keeps_whole,
        );
        let spare = self.kernel.slot_count();
        let inputs = kernel
            .inputs
            .iter()
            .map(|input| self.kernel.inputs.iter().position(|other| other == input));
        let outputs = kernel
            .outputs
            .iter()
            .map(|&product: &Product| self.kernel.slot_of(product));
        let slots: Vec<usize> = inputs
            .chain(outputs)
            .map(|slot| slot.unwrap_or(spare))
            .collect();
        // Narrow, so that an endless loop is reported after the least work.
        let lanes = if self.reports { LANES } else { CHUNK };
        let program = interpreter::Program::new(&kernel, &slots, lanes);
        (kernel, program)
    }
}
