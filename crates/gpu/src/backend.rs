//! The back end itself: what it keeps between frames.

use std::time::Duration;

use shadewright_frame::{Backend, Direction, Frame, Image, RenderError, Run, Size, SurfaceId};

use crate::device::{Device, Sharing};
use crate::pass::{PassEncoder, Resources};
use crate::surface::{Storage, plain_texture};

/// The GPU back end.
pub struct Gpu {
    device: Device,
    contents: DeviceState,
}

/// All that it holds on the device.
#[derive(Default)]
struct DeviceState {
    resources: Resources,
    surfaces: Vec<Storage>,
}

/// How a surface's samples become a picture for a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResolveOptions {
    /// A pixel is the average of this many samples each way.
    pub oversample: u32,
    /// Whether alpha is ignored.
    pub opaque: bool,
}

impl Gpu {
    /// A back end on a device of its own, which is a software driver's only if there is no other.
    pub fn new() -> Result<Self, RenderError> {
        Device::open().map(Self::on)
    }

    /// A back end that shares a window's device, which is best opened with
    /// [`device_descriptor`](crate::device_descriptor). It takes over the callback for its loss.
    pub fn on_device(
        adapter: &wgpu::Adapter,
        device: wgpu::Device,
        queue: wgpu::Queue,
    ) -> Result<Self, RenderError> {
        Device::new(adapter, device, queue, Sharing::Window).map(Self::on)
    }

    fn on(device: Device) -> Self {
        Self {
            device,
            contents: DeviceState::default(),
        }
    }

    /// Whether the driver runs on the CPU, where the CPU back end is the better choice.
    pub fn is_software(&self) -> bool {
        self.device.is_software()
    }

    /// The adapter's name and its graphics API.
    pub fn describe(&self) -> String {
        let info = &self.device.info;
        format!("{}, {:?}", info.name, info.backend)
    }

    /// The time that it has spent making pipelines since this was last called. A driver may do more
    /// at a pipeline's first draw.
    pub fn take_compile_time(&mut self) -> Duration {
        std::mem::take(&mut self.contents.resources.compiler.time)
    }

    /// One of the last frame's surfaces as a new `Rgba8Unorm` texture, top row first and with
    /// premultiplied alpha. Nothing leaves the device, and the texture is never written again.
    pub fn picture(
        &mut self,
        surface: SurfaceId,
        finish: ResolveOptions,
    ) -> Result<wgpu::TextureView, RenderError> {
        self.work(|device, contents| {
            let tile = find(&contents.surfaces, surface)?.whole(device)?;
            let Size { width, height } = tile.area.size;
            let side = finish.oversample.clamp(1, width.min(height));
            let size = Size::new(width / side, height / side);
            let picture = plain_texture(size, wgpu::TextureFormat::Rgba8Unorm);
            let picture = device.wgpu.create_texture(&picture);
            let blitter = &mut contents.resources.textures.blitter;
            let source = tile.source(Direction::Down);
            blitter.develop(device, source, &picture, finish.opaque);
            Ok(picture.create_view(&Default::default()))
        })
    }

    fn work<T>(
        &mut self,
        work: impl FnOnce(&mut Device, &mut DeviceState) -> Result<T, RenderError>,
    ) -> Result<T, RenderError> {
        let outcome = self.device.guard(|device| work(device, &mut self.contents));
        // After the device has failed, anything that was made may be invalid.
        outcome.inspect_err(|_| self.contents = DeviceState::default())?
    }
}

impl DeviceState {
    fn match_surfaces(&mut self, device: &mut Device, frame: &Frame) {
        let mut draws = frame.passes.iter().flat_map(|pass| &pass.draws);
        let rows = draws
            .next()
            .map_or(Direction::Down, |draw| draw.axes.frag_coord_y);
        let textures = &mut self.resources.textures;
        let mut old = std::mem::take(&mut self.surfaces).into_iter();
        for (id, &surface) in (0..).zip(&frame.surfaces) {
            let kept = old.next().filter(|storage| storage.surface == surface);
            let mut storage = kept.unwrap_or_else(|| {
                textures.forget_surface(SurfaceId(id));
                Storage::new(device, surface, rows)
            });
            storage.turn(device, &mut textures.blitter, rows);
            self.surfaces.push(storage);
        }
    }
}

fn find(surfaces: &[Storage], id: SurfaceId) -> Result<&Storage, RenderError> {
    surfaces
        .get(id.0 as usize)
        .ok_or_else(|| RenderError::Unsupported(format!("the last frame has no surface {}", id.0)))
}

impl Backend for Gpu {
    fn render(&mut self, frame: &Frame, run: &Run) -> Result<(), RenderError> {
        frame.validate()?;
        self.work(|device, contents| {
            contents.resources.forget_dropped();
            contents.match_surfaces(device, frame);
            let DeviceState {
                resources,
                surfaces,
            } = contents;
            let mut passes = frame.passes.iter().enumerate();
            passes.try_for_each(|pass| {
                PassEncoder::new(device, resources, surfaces, pass, run).draw()
            })
        })
    }

    fn read(&mut self, surface: SurfaceId) -> Result<Image, RenderError> {
        self.work(|device, contents| find(&contents.surfaces, surface)?.read(device))
    }

    fn reset(&mut self) {
        self.contents.surfaces.clear();
    }
}
