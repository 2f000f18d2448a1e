//! What the window has to draw with.

use eframe::egui_wgpu::RenderState;
use shadewright_core::live::{LaunchOptions, LiveRenderer};
use shadewright_core::{Backend, Error, RendererOptions};

use super::failure;
use crate::window::LONGEST_PLAIN_SIDE;

#[derive(Clone)]
pub struct Backends {
    pub cpu: RendererOptions,
    /// `None` if the CPU is to draw. The error says why a GPU that was asked for cannot.
    graphics: Option<Result<RenderState, Error>>,
    /// Of a texture that the window can show.
    pub longest_side: u32,
}

impl Backends {
    /// `window` is the GPU that the interface is drawn with: real hardware, unless any was asked for.
    pub fn new(launch: &LaunchOptions, window: Option<&RenderState>) -> Self {
        let able = window.filter(|it| it.adapter.get_info().backend != wgpu::Backend::Gl);
        let longest_side = |it: &RenderState| it.device.limits().max_texture_dimension_2d;
        let missing = || failure("no GPU with a Vulkan, Metal or DirectX 12 driver was found");
        Self {
            cpu: launch.renderer.clone().backend(Backend::Cpu),
            graphics: match launch.backend {
                None => able.cloned().map(Ok),
                Some(Backend::Gpu) => Some(able.cloned().ok_or_else(missing)),
                Some(_) => None,
            },
            longest_side: window.map_or(LONGEST_PLAIN_SIDE, longest_side),
        }
    }

    /// `None` if the CPU is to draw.
    pub fn gpu(&self) -> Option<Result<LiveRenderer, Error>> {
        Some(self.graphics.clone()?.and_then(|it| {
            let gpu = shadewright_gpu::Gpu::on_device(&it.adapter, it.device, it.queue);
            Ok(LiveRenderer::on(gpu.map_err(failure)?, self.cpu.clone()))
        }))
    }
}
