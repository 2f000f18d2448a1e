//! A device, the commands on their way to it, and its failures as messages.

use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use shadewright_frame::RenderError;
use wgpu::{BufferUsages, ErrorFilter, Features, TextureFormat, TextureFormatFeatureFlags};

/// The limit on a pixel's iterations under a software driver: llvmpipe ends its loops at 65,535.
pub const SOFTWARE_MAX_STEPS: u32 = 60_000;

/// On OpenGL, wgpu cannot view a texture as another shape than the one that it guessed for it.
const APIS: wgpu::Backends = wgpu::Backends::PRIMARY;

/// Whether a window draws on the device too.
#[derive(Clone, Copy)]
pub enum Sharing {
    Exclusive,
    Window,
}

impl Sharing {
    /// Waiting keeps other threads from the queue, so it is done in turns of this length.
    fn waiting_turn(self) -> Duration {
        match self {
            Self::Exclusive => Duration::from_secs(1),
            Self::Window => Duration::from_millis(5),
        }
    }

    /// How long a band of a slow pass should take. Windows resets a GPU after two seconds.
    pub fn band_time(self) -> Duration {
        match self {
            Self::Exclusive => Duration::from_millis(120),
            Self::Window => Duration::from_millis(30),
        }
    }
}

/// How to open a device that can draw all that its adapter can.
pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    let wanted = Features::FLOAT32_FILTERABLE
        | Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES
        | Features::TEXTURE_FORMAT_16BIT_NORM
        | Features::VERTEX_WRITABLE_STORAGE;
    wgpu::DeviceDescriptor {
        required_features: adapter.features() & wanted,
        required_limits: adapter.limits(),
        memory_hints: wgpu::MemoryHints::MemoryUsage,
        ..Default::default()
    }
}

/// An error for what only the GPU cannot do.
pub fn beyond(reason: impl Display) -> RenderError {
    RenderError::BeyondGpu(reason.to_string())
}

pub struct Device {
    pub wgpu: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: wgpu::AdapterInfo,
    pub limits: wgpu::Limits,
    pub blends_floats: bool,
    pub sharing: Sharing,
    /// Why it was lost.
    loss: Arc<OnceLock<String>>,
    encoder: Option<wgpu::CommandEncoder>,
}

impl Device {
    /// Opens the fastest adapter, unless wgpu's environment variables choose another.
    pub fn open() -> Result<Self, RenderError> {
        let mut instance = wgpu::InstanceDescriptor {
            flags: wgpu::InstanceFlags::empty(),
            ..Default::default()
        }
        .with_env();
        instance.backends &= APIS;
        let instance = wgpu::Instance::new(&instance);
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|_| beyond("no GPU with a Vulkan, Metal or DirectX 12 driver was found"))?;
        let (device, queue) =
            pollster::block_on(adapter.request_device(&device_descriptor(&adapter)))
                .map_err(|error| beyond(format_args!("the GPU could not be opened ({error})")))?;
        Self::new(&adapter, device, queue, Sharing::Exclusive)
    }

    pub fn new(
        adapter: &wgpu::Adapter,
        device: wgpu::Device,
        queue: wgpu::Queue,
        sharing: Sharing,
    ) -> Result<Self, RenderError> {
        let info = adapter.get_info();
        if !APIS.contains(info.backend.into()) {
            return Err(beyond("this GPU has no Vulkan, Metal or DirectX 12 driver"));
        }
        let abilities = adapter.get_downlevel_capabilities().flags;
        if !abilities.contains(wgpu::DownlevelFlags::FRAGMENT_WRITABLE_STORAGE) {
            return Err(beyond(
                "this GPU is too old to report a loop that does not end",
            ));
        }
        let loss = Arc::new(OnceLock::new());
        let for_callback = loss.clone();
        device.set_device_lost_callback(move |reason, message| {
            for_callback.get_or_init(|| match reason {
                wgpu::DeviceLostReason::Destroyed => "it was closed".to_owned(),
                wgpu::DeviceLostReason::Unknown => message,
            });
        });
        let floats = adapter.get_texture_format_features(TextureFormat::Rgba32Float);
        let needed =
            Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES | Features::FLOAT32_FILTERABLE;
        Ok(Self {
            info,
            limits: device.limits(),
            blends_floats: device.features().contains(needed)
                && floats.flags.contains(TextureFormatFeatureFlags::BLENDABLE),
            sharing,
            wgpu: device,
            queue,
            loss,
            encoder: None,
        })
    }

    pub fn is_software(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    pub fn has(&self, feature: Features) -> bool {
        self.wgpu.features().contains(feature)
    }

    /// Runs `work` and finishes its commands. The error is a failure of the device itself.
    pub fn guard<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Result<T, RenderError> {
        self.check_alive()?;
        let filters = [
            ErrorFilter::Validation,
            ErrorFilter::Internal,
            ErrorFilter::OutOfMemory,
        ];
        filters
            .into_iter()
            .for_each(|filter| self.wgpu.push_error_scope(filter));
        // wgpu panics if the device is lost while it waits.
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            let outcome = work(self);
            self.finish().map(|()| outcome)
        }));
        self.encoder = None;
        let errors = filters.map(|_| pollster::block_on(self.wgpu.pop_error_scope()));
        self.check_alive()?;
        // A device that has been closed says so only when it is polled.
        _ = self.wgpu.poll(wgpu::PollType::Poll);
        self.check_alive()?;
        match errors.into_iter().flatten().next() {
            None => outcome.unwrap_or_else(|panic| panic::resume_unwind(panic)),
            Some(wgpu::Error::OutOfMemory { .. }) => Err(beyond("the GPU is out of memory")),
            Some(error) => Err(beyond(format_args!(
                "the GPU cannot draw this ({})",
                root_cause(&error)
            ))),
        }
    }

    fn check_alive(&self) -> Result<(), RenderError> {
        self.loss.get().map_or(Ok(()), |why| {
            Err(beyond(format_args!("the GPU was lost ({why})")))
        })
    }

    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.encoder
            .get_or_insert_with(|| self.wgpu.create_command_encoder(&Default::default()))
    }

    /// Sends the commands so far, and waits until they are done.
    pub fn finish(&mut self) -> Result<(), RenderError> {
        let Some(encoder) = self.encoder.take() else {
            return Ok(());
        };
        let submission = self.queue.submit([encoder.finish()]);
        loop {
            let wait = wgpu::PollType::Wait {
                submission_index: Some(submission.clone()),
                timeout: Some(self.sharing.waiting_turn()),
            };
            match self.wgpu.poll(wait) {
                Ok(_) => return Ok(()),
                Err(wgpu::PollError::Timeout) => self.check_alive()?,
                Err(error) => return Err(beyond(format_args!("the GPU failed ({error})"))),
            }
        }
    }

    pub fn empty_buffer(&self, usage: BufferUsages, size: usize) -> wgpu::Buffer {
        self.wgpu.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size as u64,
            usage: usage | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    pub fn buffer(&self, usage: BufferUsages, words: &[u32]) -> wgpu::Buffer {
        let buffer = self.empty_buffer(usage, size_of_val(words));
        self.queue
            .write_buffer(&buffer, 0, bytemuck::cast_slice(words));
        buffer
    }

    /// Has `copy` fill a buffer of `size` bytes, finishes all commands, and shows it to `read`.
    pub fn download<T>(
        &mut self,
        size: usize,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, RenderError> {
        let buffer = self.empty_buffer(BufferUsages::MAP_READ, size);
        copy(self.encoder(), &buffer);
        let (mapped, wait_for_map) = std::sync::mpsc::channel();
        let tell = move |outcome| drop(mapped.send(outcome));
        self.encoder()
            .map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., tell);
        self.finish()?;
        match wait_for_map.recv() {
            Ok(Ok(())) => Ok(read(&buffer.get_mapped_range(..))),
            _ => Err(beyond("the GPU's results could not be read")),
        }
    }
}

/// wgpu lists causes under a heading, the most particular last.
fn root_cause(error: &wgpu::Error) -> String {
    let text = error.to_string();
    let lines = text.lines().map(str::trim);
    let mut causes = lines.filter(|line| line.starts_with(char::is_alphabetic));
    causes.next_back().unwrap_or_default().to_owned()
}
