//! One pass: its draws made ready, then drawn on each tile of its targets.

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use shadewright_emit::{self as emit, Header, Overruns, Reflection, Stage, Variant};
use shadewright_frame::{
    Axes, Compare, DepthTest, Direction, Draw, Mesh, Pass, Rect, RenderError, Run, Size,
};
use shadewright_ir::Interpolation;
use wgpu::{BindingResource, BufferUsages, LoadOp};

use crate::cache::WeakCache;
use crate::device::{Device, SOFTWARE_MAX_STEPS};
use crate::mesh::{self, Geometry, Layout};
use crate::overrun;
use crate::pipeline::{Compiler, DEPTH_FORMAT, Pipeline, State};
use crate::surface::{Storage, Tile, plain_texture};
use crate::textures::Textures;

/// What lasts from frame to frame, besides the surfaces.
#[derive(Default)]
pub struct Resources {
    pub compiler: Compiler,
    pub textures: Textures,
    meshes: WeakCache<Mesh, Layout, Geometry>,
    /// The last depth buffer.
    depths: Option<wgpu::TextureView>,
}

/// A draw, ready for any tile.
struct Job<'a> {
    /// Among the pass's draws.
    index: usize,
    draw: &'a Draw,
    reflection: Arc<Reflection>,
    pipeline: Arc<Pipeline>,
    geometry: Geometry,
    textures: Vec<(wgpu::TextureView, wgpu::Sampler)>,
    /// `None` if it does not count its steps.
    first_overrun: Option<u32>,
}

/// A pass that is being drawn.
pub struct PassEncoder<'a> {
    device: &'a mut Device,
    resources: &'a mut Resources,
    surfaces: &'a [Storage],
    run: &'a Run,
    /// Among the frame's passes.
    index: usize,
    pass: &'a Pass,
    has_depth: bool,
    max_steps: u32,
    jobs: Vec<Job<'a>>,
    overrun_words: u32,
}

/// What the bands of one tile share.
struct Canvas<'a> {
    /// Of each target.
    tiles: Vec<&'a Tile>,
    depths: Option<wgpu::TextureView>,
    overruns: Option<wgpu::Buffer>,
    /// For each job.
    bindings: Vec<wgpu::BindGroup>,
}

impl Resources {
    pub fn forget_dropped(&mut self) {
        self.compiler.forget_dropped();
        self.textures.forget_dropped();
        self.meshes.forget_dropped();
    }

    fn depths(&mut self, device: &Device, size: Size) -> wgpu::TextureView {
        let descriptor = wgpu::TextureDescriptor {
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            ..plain_texture(size, DEPTH_FORMAT)
        };
        self.depths
            .take_if(|view| view.texture().size() != descriptor.size);
        let make = || {
            let texture = device.wgpu.create_texture(&descriptor);
            texture.create_view(&Default::default())
        };
        self.depths.get_or_insert_with(make).clone()
    }
}

impl<'a> PassEncoder<'a> {
    pub fn new(
        device: &'a mut Device,
        resources: &'a mut Resources,
        surfaces: &'a [Storage],
        (index, pass): (usize, &'a Pass),
        run: &'a Run,
    ) -> Self {
        let most_steps = if device.is_software() {
            SOFTWARE_MAX_STEPS
        } else {
            i32::MAX as u32
        };
        Self {
            device,
            resources,
            surfaces,
            run,
            index,
            pass,
            has_depth: pass.draws.iter().any(|draw| draw.depth.is_some()),
            max_steps: run.max_steps.min(most_steps),
            jobs: Vec::new(),
            overrun_words: 0,
        }
    }

    pub fn draw(mut self) -> Result<(), RenderError> {
        self.resources.textures.start_pass();
        for (index, draw) in self.pass.draws.iter().enumerate() {
            self.check_wanted()?;
            if mesh::index_count(&draw.mesh) > 0 {
                self.add_job(index, draw)?;
            }
        }
        (0..self.first_target().tiles.len()).try_for_each(|nth| self.draw_tile(nth))
    }

    fn check_wanted(&self) -> Result<(), RenderError> {
        if self.run.cancel.is_cancelled() {
            return Err(RenderError::Cancelled);
        }
        Ok(())
    }

    fn targets(&self) -> impl Iterator<Item = &'a Storage> + use<'a> {
        let (pass, surfaces) = (self.pass, self.surfaces);
        pass.targets.iter().map(move |id| &surfaces[id.0 as usize])
    }

    fn first_target(&self) -> &'a Storage {
        &self.surfaces[self.pass.targets[0].0 as usize]
    }

    fn state(&self, draw: &Draw, reflection: &Reflection) -> State {
        let block_bytes = size_of::<Header>() + 16 * reflection.block_vectors(&draw.shader);
        let filters = draw.textures.iter().map(|texture| texture.sampling.filter);
        let ignores_depth = DepthTest {
            compare: Compare::Always,
            write: false,
        };
        State {
            variant: Variant {
                topology: draw.mesh.topology,
                targets: self.pass.targets.len(),
                tests_depth: draw.depth.is_some(),
                filters: filters.collect(),
                counts_steps: reflection.could_pass(self.max_steps),
                overruns: Overruns::Reported {
                    driver_cuts_loops: self.device.is_software(),
                },
                has_large_block: block_bytes
                    > self.device.limits.max_uniform_buffer_binding_size as usize,
            },
            formats: self.targets().map(|target| target.surface.format).collect(),
            blend: draw.blend,
            depth: draw.depth.or(self.has_depth.then_some(ignores_depth)),
            cull: draw.cull,
            rows: self.first_target().tiles[0].rows,
        }
    }

    fn add_job(&mut self, index: usize, draw: &'a Draw) -> Result<(), RenderError> {
        let shader = &draw.shader;
        let reflection = self.resources.compiler.reflection(shader)?;
        let state = self.state(draw, &reflection);
        let first_overrun = state.variant.counts_steps.contains(&true).then(|| {
            let first = self.overrun_words;
            self.overrun_words += reflection.overrun_words();
            first
        });
        let (device, resources) = (&mut *self.device, &mut *self.resources);
        let pipeline = resources
            .compiler
            .pipeline(device, shader, &reflection, state)?;
        let layout = Layout {
            attributes: reflection.attributes.clone(),
            has_flat_varyings: shader.varyings.contains(&Interpolation::Flat),
        };
        let geometry = resources.meshes.get(&draw.mesh, layout, |layout| {
            Geometry::new(device, &draw.mesh, layout)
        })?;
        let mut textures = Vec::new();
        for &sampler in &reflection.textures {
            let texture = &draw.textures[sampler as usize];
            let read = (texture, shader.samplers[sampler as usize].dimension);
            let cache = &mut resources.textures;
            let view = cache.view(device, read, self.surfaces, &self.pass.targets)?;
            textures.push((view, cache.sampler(device, texture.sampling)));
        }
        self.jobs.push(Job {
            index,
            draw,
            reflection,
            pipeline,
            geometry,
            textures,
            first_overrun,
        });
        Ok(())
    }

    fn draw_tile(&mut self, nth: usize) -> Result<(), RenderError> {
        let tiles = Vec::from_iter(self.targets().map(|target| &target.tiles[nth]));
        let tile = tiles[0];
        let words = self.overrun_words;
        let overruns = (words > 0).then(|| overrun::buffer(self.device, words));
        let canvas = Canvas {
            tiles,
            depths: (self.has_depth).then(|| self.resources.depths(self.device, tile.canvas.size)),
            bindings: self.bindings(tile, overruns.as_ref()),
            overruns,
        };
        let has_loops = |job: &&Job| job.reflection.stage(Stage::Fragment).loops > 0;
        let paced = self.jobs.iter().filter(has_loops);
        let paced = Vec::from_iter(paced.map(|job| job.pipeline.clone()));
        let mut rest = tile.picture_rows();
        if paced.is_empty() && canvas.overruns.is_none() {
            self.record(&canvas, rest);
            return Ok(());
        }
        let meshes = self.jobs.iter().map(|job| &job.draw.mesh);
        let vertices = meshes.map(|mesh| mesh.indices.len() as u64).sum();
        while !rest.is_empty() {
            self.check_wanted()?;
            let heights = paced
                .iter()
                .map(|each| each.band_sizer.rows(tile.area.size, vertices));
            let height = heights.fold(rest.end - rest.start, u32::min);
            let started = Instant::now();
            self.record(&canvas, rest.start..rest.start + height);
            self.finish_band(&canvas)?;
            let (pixels, time) = (Size::new(tile.area.size.width, height), started.elapsed());
            for pipeline in &paced {
                pipeline
                    .band_sizer
                    .learn(pixels.area(), time, self.device.sharing.band_time());
            }
            rest.start += height;
        }
        Ok(())
    }

    fn bindings(&self, tile: &Tile, overruns: Option<&wgpu::Buffer>) -> Vec<wgpu::BindGroup> {
        if self.jobs.is_empty() {
            return Vec::new();
        }
        let limits = &self.device.limits;
        let alignment = (limits.min_uniform_buffer_offset_alignment)
            .max(limits.min_storage_buffer_offset_alignment) as usize;
        let (mut words, mut blocks) = (Vec::<u32>::new(), Vec::new());
        for job in &self.jobs {
            words.resize(words.len().next_multiple_of(alignment / 4), 0);
            let start = 4 * words.len() as u64;
            let header = Header {
                max_steps: self.max_steps as i32,
                first_overrun: job.first_overrun.unwrap_or(0),
                ..placement(tile, self.first_target().surface.size, job.draw.axes)
            };
            words.extend(bytemuck::cast_slice::<_, u32>(&[header]));
            let end = words.len() + 4 * job.reflection.block_vectors(&job.draw.shader);
            words.extend(job.draw.uniforms.iter().chain(&job.reflection.tables));
            words.resize(end, 0);
            blocks.push((start, wgpu::BufferSize::new(4 * end as u64 - start)));
        }
        let usage = BufferUsages::UNIFORM | BufferUsages::STORAGE;
        let buffer = &self.device.buffer(usage, &words);

        let bind = |(job, (offset, size)): (&Job, _)| {
            let block = wgpu::BufferBinding {
                buffer,
                offset,
                size,
            };
            let mut resources = vec![(0, BindingResource::Buffer(block))];
            if let Some(overruns) = overruns.filter(|_| job.first_overrun.is_some()) {
                resources.push((emit::OVERRUNS_BINDING, overruns.as_entire_binding()));
            }
            for (nth, (view, sampler)) in job.textures.iter().enumerate() {
                let binding = emit::texture_binding(nth);
                resources.push((binding, BindingResource::TextureView(view)));
                resources.push((binding + 1, BindingResource::Sampler(sampler)));
            }
            let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
            self.device
                .wgpu
                .create_bind_group(&wgpu::BindGroupDescriptor {
                    label: None,
                    layout: &job.pipeline.layout,
                    entries: &Vec::from_iter(resources.into_iter().map(entry)),
                })
        };
        self.jobs.iter().zip(blocks).map(bind).collect()
    }

    /// Records every draw, within these rows of the picture. The first band clears the whole tile.
    fn record(&mut self, canvas: &Canvas, rows: Range<u32>) {
        let tile = canvas.tiles[0];
        let is_first = rows.start == tile.area.y;
        let clear = self.pass.clear.filter(|_| is_first).map(|colour| {
            let [r, g, b, a] = colour.map(f64::from);
            wgpu::Color { r, g, b, a }
        });
        let colours = canvas.tiles.iter().map(|tile| {
            Some(wgpu::RenderPassColorAttachment {
                view: &tile.view,
                depth_slice: None,
                resolve_target: None,
                ops: operations(clear),
            })
        });
        let depths = (canvas.depths.as_ref()).map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(operations(is_first.then_some(1.0))),
            stencil_ops: None,
        });
        let mut pass = self
            .device
            .encoder()
            .begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &Vec::from_iter(colours),
                depth_stencil_attachment: depths,
                ..Default::default()
            });
        let Rect { x, y, size } = tile.stored(rows);
        pass.set_scissor_rect(x, y, size.width, size.height);
        for (job, bindings) in self.jobs.iter().zip(&canvas.bindings) {
            pass.set_pipeline(&job.pipeline.wgpu);
            pass.set_bind_group(0, bindings, &[]);
            job.geometry.draw(&mut pass);
        }
    }

    fn finish_band(&mut self, canvas: &Canvas) -> Result<(), RenderError> {
        let Some(overruns) = &canvas.overruns else {
            return self.device.finish();
        };
        let words = overrun::read(self.device, overruns)?;
        let overrun = self.jobs.iter().find_map(|job| {
            let words = &words[job.first_overrun? as usize..];
            let (repeat, invocation) =
                overrun::earliest(words, &job.draw.shader, &job.reflection, canvas.tiles[0])?;
            Some(RenderError::LoopLimit {
                pass: self.index,
                draw: job.index,
                span: repeat.span,
                invocation,
                limit: self.max_steps,
            })
        });
        overrun.map_or(Ok(()), Err)
    }
}

fn operations<T>(clear: Option<T>) -> wgpu::Operations<T> {
    wgpu::Operations {
        load: clear.map_or(LoadOp::Load, LoadOp::Clear),
        store: wgpu::StoreOp::Store,
    }
}

/// How a draw with these axes lands on one tile of a picture.
fn placement(tile: &Tile, picture: Size, axes: Axes) -> Header {
    let downwards = |direction| match direction {
        Direction::Down => 1.0,
        Direction::Up => -1.0,
    };
    let Rect { x, y, size } = tile.canvas;
    let [x, y, width, height] = [x, y, size.width, size.height].map(f64::from);
    let [full_width, full_height] = [picture.width, picture.height].map(f64::from);
    // A device's clip y grows towards its first row.
    let along_rows = downwards(tile.rows);
    let first_edge = match tile.rows {
        Direction::Down => y,
        Direction::Up => y + height,
    };
    let first_y = match axes.frag_coord_y {
        Direction::Down => first_edge,
        Direction::Up => full_height - first_edge,
    };
    let floats = |pair: [f64; 2]| pair.map(|number| number as f32);
    Header {
        clip_scale: floats([
            full_width / width,
            -along_rows * downwards(axes.clip_y) * full_height / height,
        ]),
        clip_shift: floats([
            (full_width - 2.0 * x) / width - 1.0,
            -along_rows * ((full_height - 2.0 * y) / height - 1.0),
        ]),
        origin: floats([x, first_y]),
        pixel: floats([2.0 / width, 2.0 / height]),
        y_sign: (along_rows * downwards(axes.frag_coord_y)) as f32,
        row_mask: overrun::row_mask(tile.rows),
        // Not just 2, since a compiler may compute a turn or two ahead.
        probe_turns: 6,
        ..bytemuck::Zeroable::zeroed()
    }
}
