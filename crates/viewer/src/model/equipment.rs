//! What the window has to draw with.

use eframe::egui_wgpu::RenderState;
use shadewright_cpu::Cpu;
use shadewright_frame::{Cancel, Run};
use shadewright_gpu::Gpu;

use super::easel::Brush;
use crate::window::LONGEST_PLAIN_SIDE;
use crate::{Launch, Preference};

#[derive(Clone)]
pub struct Equipment {
    cpu: shadewright_cpu::Options,
    max_steps: u32,
    /// `None` if the CPU is to draw. The error says why a GPU that was asked for cannot.
    graphics: Option<Result<RenderState, &'static str>>,
    /// Of a texture that the window can show.
    pub longest_side: u32,
}

impl Equipment {
    /// `window` is the GPU that the interface is drawn with: real hardware, unless any was asked for.
    pub fn new(launch: &Launch, window: Option<&RenderState>) -> Self {
        let able = window.filter(|it| it.adapter.get_info().backend != wgpu::Backend::Gl);
        let longest_side = |it: &RenderState| it.device.limits().max_texture_dimension_2d;
        Self {
            cpu: launch.cpu.clone(),
            max_steps: launch.max_steps,
            graphics: match launch.preference {
                Preference::Cpu => None,
                Preference::Fastest => able.cloned().map(Ok),
                Preference::Gpu => Some(
                    able.cloned()
                        .ok_or("no GPU with a Vulkan, Metal or DirectX 12 driver was found"),
                ),
            },
            longest_side: window.map_or(LONGEST_PLAIN_SIDE, longest_side),
        }
    }

    pub fn cpu(&self) -> Result<Box<Cpu>, String> {
        Cpu::new(self.cpu.clone())
            .map(Box::new)
            .map_err(|error| error.to_string())
    }

    pub fn has_gpu(&self) -> bool {
        self.graphics.is_some()
    }

    /// The GPU's, if there is to be one and it is wanted.
    pub fn brush(&self, wants_gpu: bool) -> Result<Brush, String> {
        let Some(graphics) = self.graphics.clone().filter(|_| wants_gpu) else {
            return self.cpu().map(Brush::Cpu);
        };
        let RenderState {
            adapter,
            device,
            queue,
            ..
        } = graphics?;
        let gpu = Gpu::on_device(&adapter, device, queue).map_err(|error| error.to_string())?;
        Ok(Brush::Gpu(Box::new(gpu)))
    }

    pub fn run(&self, cancel: &Cancel) -> Run {
        Run {
            max_steps: self.max_steps,
            cancel: cancel.clone(),
        }
    }
}
