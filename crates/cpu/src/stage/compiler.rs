//! Compiles stages, and keeps their code while their shader lives.

use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};

use fearless_simd::Level;
use rustc_hash::FxHashMap;
use shadewright_ir::{Node, Program, Shader};

use super::{Code, Runner};
use crate::batch::LANES;
use crate::translate::{Counting, Variant, translate};
use crate::{Options, SimdLevel, interpreter, native};

pub struct Compiler {
    simd: SimdLevel,
    level: Level,
    native: Option<native::Target>,
    /// By the address of the program, which the weak reference keeps from being reused.
    compiled: FxHashMap<(usize, Variant), (Weak<Shader>, Arc<Code>)>,
    /// `None` until somebody asks, since not every host has a clock.
    pub time: Option<Duration>,
}

impl Compiler {
    pub fn new(options: &Options) -> Self {
        let (simd, level) = SimdLevel::detect(options.simd);
        let native = (!options.interpret)
            .then(|| native::Target::new(options.simd, options.registers))
            .flatten();
        Self {
            simd: native.map_or(simd, native::Target::simd),
            level,
            native,
            compiled: FxHashMap::default(),
            time: None,
        }
    }

    pub fn describe(&self) -> String {
        format!(
            "{}, {}",
            if self.native.is_some() {
                "native code"
            } else {
                "interpreter"
            },
            self.simd.name()
        )
    }

    /// `program` is one of the shader's stages.
    pub fn code(&mut self, shader: &Arc<Shader>, program: &Program, variant: Variant) -> Arc<Code> {
        let key = (std::ptr::from_ref(program).addr(), variant);
        if let Some((_, code)) = self.compiled.get(&key) {
            return code.clone();
        }
        let started = self.time.map(|so_far| (so_far, Instant::now()));
        let code = Arc::new(self.compile(program, key.1.clone()));
        self.time = started.map(|(so_far, started)| so_far + started.elapsed());
        self.compiled
            .insert(key, (Arc::downgrade(shader), code.clone()));
        code
    }

    fn compile(&self, program: &Program, variant: Variant) -> Code {
        let mut reports = false;
        (program.body).for_each_node(&mut |node| reports |= matches!(node, Node::Report { .. }));
        let native = self.native.filter(|_| !reports).and_then(|target| {
            let kernel = translate(program, &variant, Counting::Batch, target.keeps_whole());
            let runner = Runner::Native(native::Program::new(&kernel, target)?);
            Some((kernel, runner))
        });
        let (kernel, runner) = native.unwrap_or_else(|| {
            let kernel = translate(program, &variant, Counting::Batch, interpreter::keeps_whole);
            let slots: Vec<usize> = (0..kernel.slot_count()).collect();
            let runner = Runner::Interpreter(interpreter::Program::new(&kernel, &slots, LANES));
            (kernel, runner)
        });
        Code {
            kernel,
            runner,
            level: self.level,
            variant,
            reports,
            counting: OnceLock::new(),
        }
    }

    pub fn forget_dropped_shaders(&mut self) {
        self.compiled
            .retain(|_, (shader, _)| shader.strong_count() > 0);
    }
}
