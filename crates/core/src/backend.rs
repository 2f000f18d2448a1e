//! The choice between the processor and the graphics card.

use std::any::Any;
use std::time::Duration;

use shadewright_cpu::Cpu;
use shadewright_frame as frame;
#[cfg(feature = "gpu")]
use shadewright_gpu::Gpu;

use crate::Error;
use crate::renderer::unexplained;

/// What draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// The processor, which gives the same bytes on every machine.
    #[default]
    Cpu,
    /// The graphics card, through Vulkan, Metal or DirectX 12. It needs the Cargo feature `gpu`.
    Gpu,
}

/// A back end that can say what it is, and how long it has compiled for.
pub(crate) trait RunningBackend: frame::Backend + Any + Send {
    fn describe(&self) -> String;
    #[cfg_attr(not(any(unix, windows)), expect(dead_code))]
    fn take_compile_time(&mut self) -> Duration;
}

impl Backend {
    pub(crate) fn start(
        self,
        for_cpu: shadewright_cpu::Options,
    ) -> Result<Box<dyn RunningBackend>, Error> {
        match self {
            Self::Cpu => Ok(Box::new(Cpu::new(for_cpu).map_err(unexplained)?)),
            #[cfg(feature = "gpu")]
            Self::Gpu => Ok(Box::new(Gpu::new().map_err(unexplained)?)),
            #[cfg(not(feature = "gpu"))]
            Self::Gpu => Err(Error::usage(
                "this build has no GPU back end: build or install it again with `--features gpu`, \
                 or without `--no-default-features`",
            )),
        }
    }
}

impl RunningBackend for Cpu {
    fn describe(&self) -> String {
        self.describe()
    }

    fn take_compile_time(&mut self) -> Duration {
        self.take_compile_time()
    }
}

#[cfg(feature = "gpu")]
impl RunningBackend for Gpu {
    fn describe(&self) -> String {
        self.describe()
    }

    fn take_compile_time(&mut self) -> Duration {
        self.take_compile_time()
    }
}
