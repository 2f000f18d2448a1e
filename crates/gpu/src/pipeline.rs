//! Compiles shaders, and keeps their pipelines while they live.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use shadewright_emit::{self as emit, Reflection, Stage, Variant};
use shadewright_frame::{
    Blend, Compare, Cull, DepthTest, Direction, Equation, Factor, Filter, Format, Operation,
    RenderError, Topology,
};
use shadewright_ir::Shader;
use wgpu::ShaderStages;

use crate::band_size::BandSizer;
use crate::cache::WeakCache;
use crate::device::{Device, beyond};
use crate::surface::texture_format;
use crate::textures::view_dimension;

/// How many pipelines outlive their shaders.
const RECENT: usize = 128;

pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// Everything besides the shader that a pipeline depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct State {
    pub variant: Variant,
    pub formats: Vec<Format>,
    pub blend: Blend,
    /// `None` if the pass has no depth buffer.
    pub depth: Option<DepthTest>,
    pub cull: Cull,
    /// The way that the targets' rows run.
    pub rows: Direction,
}

pub struct Pipeline {
    pub wgpu: wgpu::RenderPipeline,
    pub layout: wgpu::BindGroupLayout,
    pub band_sizer: BandSizer,
}

#[derive(Default)]
pub struct Compiler {
    reflections: WeakCache<Shader, (), Arc<Reflection>>,
    pipelines: WeakCache<Shader, State, Arc<Pipeline>>,
    /// With their WGSL, the last used first: a scene that is reloaded has mostly the same shaders.
    recent: VecDeque<(String, State, Arc<Pipeline>)>,
    pub time: Duration,
}

impl Compiler {
    pub fn forget_dropped(&mut self) {
        self.reflections.forget_dropped();
        self.pipelines.forget_dropped();
    }

    pub fn reflection(&mut self, shader: &Arc<Shader>) -> Result<Arc<Reflection>, RenderError> {
        let make = |_: &()| timed(&mut self.time, || Reflection::new(shader).map(Arc::new));
        self.reflections.get(shader, (), make)
    }

    pub fn pipeline(
        &mut self,
        device: &Device,
        shader: &Arc<Shader>,
        reflection: &Reflection,
        state: State,
    ) -> Result<Arc<Pipeline>, RenderError> {
        self.pipelines.get(shader, state, |state| {
            check_features(device, shader, reflection, state)?;
            Ok(timed(&mut self.time, || {
                let text = emit::wgsl(shader, reflection, &state.variant);
                let mut recent = self.recent.iter();
                let found = recent.position(|known| (&known.0, &known.1) == (&text, state));
                let pipeline = match found.and_then(|at| self.recent.remove(at)) {
                    Some((.., pipeline)) => pipeline,
                    None => Arc::new(compile(&device.wgpu, &text, shader, reflection, state)),
                };
                self.recent.truncate(RECENT - 1);
                self.recent
                    .push_front((text, state.clone(), pipeline.clone()));
                pipeline
            }))
        })
    }
}

fn timed<T>(total: &mut Duration, make: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let made = make();
    *total += started.elapsed();
    made
}

fn check_features(
    device: &Device,
    shader: &Shader,
    reflection: &Reflection,
    state: &State,
) -> Result<(), RenderError> {
    let limits = &device.limits;
    let max_textures =
        (limits.max_sampled_textures_per_shader_stage).min(limits.max_samplers_per_shader_stage);
    let textures = Stage::BOTH.map(|stage| reflection.stage(stage).textures.len());
    let lack = if state.blend != Blend::REPLACE
        && state.formats.contains(&Format::Rgba32Float)
        && !device.blends_floats
    {
        "cannot blend onto 32-bit floats".into()
    } else if state.variant.counts_steps[Stage::Vertex as usize]
        && !device.has(wgpu::Features::VERTEX_WRITABLE_STORAGE)
    {
        "cannot watch a vertex stage's loop that has no constant bound".into()
    } else if textures.iter().any(|&count| count > max_textures as usize) {
        format!("reads at most {max_textures} textures in a stage")
    } else if emit::varying_words(shader, &state.variant) > limits.max_inter_stage_shader_components
    {
        format!(
            "passes at most {} numbers from the vertex stage",
            limits.max_inter_stage_shader_components
        )
    } else if state.formats.len() > limits.max_color_attachments as usize {
        format!("draws to at most {} outputs", limits.max_color_attachments)
    } else {
        return Ok(());
    };
    Err(beyond(format_args!("this GPU {lack}")))
}

fn compile(
    device: &wgpu::Device,
    text: &str,
    shader: &Shader,
    reflection: &Reflection,
    state: &State,
) -> Pipeline {
    let module = create_module(device, text);
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &bindings(shader, reflection, &state.variant),
    });
    let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[&layout],
        ..Default::default()
    });
    let format = wgpu::VertexFormat::Uint32x4;
    let attributes = Vec::from_iter((0..reflection.vertex_vectors() as u32).map(|location| {
        wgpu::VertexAttribute {
            format,
            offset: u64::from(location) * format.size(),
            shader_location: location,
        }
    }));
    let vertices = wgpu::VertexBufferLayout {
        array_stride: attributes.len() as u64 * format.size(),
        step_mode: match state.variant.topology {
            Topology::Points => wgpu::VertexStepMode::Instance,
            _ => wgpu::VertexStepMode::Vertex,
        },
        attributes: &attributes,
    };
    let target = |&format: &Format| {
        Some(wgpu::ColorTargetState {
            blend: (state.blend != Blend::REPLACE).then(|| wgpu::BlendState {
                color: equation(state.blend.colour),
                alpha: equation(state.blend.alpha),
            }),
            ..texture_format(format).into()
        })
    };
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&pipeline_layout),
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[vertices],
        },
        primitive: primitive(state),
        depth_stencil: state.depth.map(depth_test),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &Vec::from_iter(state.formats.iter().map(target)),
        }),
        multiview: None,
        cache: None,
    });
    Pipeline {
        wgpu: pipeline,
        layout,
        band_sizer: BandSizer::default(),
    }
}

#[expect(unsafe_code, reason = "wgpu's own bound on loops repeats ours")]
fn create_module(device: &wgpu::Device, text: &str) -> wgpu::ShaderModule {
    let descriptor = wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(text.into()),
    };
    let checks = wgpu::ShaderRuntimeChecks {
        bounds_checks: true,
        force_loop_bounding: false,
    };
    // SAFETY: no loop is endless. Each either counts its steps against a limit, or was shown by
    // the reflection to end on constants.
    unsafe { device.create_shader_module_trusted(descriptor, checks) }
}

fn bindings(
    shader: &Shader,
    reflection: &Reflection,
    variant: &Variant,
) -> Vec<wgpu::BindGroupLayoutEntry> {
    let entry = |binding, [vertex, fragment]: [bool; 2], ty| {
        let mut visibility = ShaderStages::NONE;
        visibility.set(ShaderStages::VERTEX, vertex);
        visibility.set(ShaderStages::FRAGMENT, fragment);
        wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        }
    };
    let buffer = |ty| wgpu::BindingType::Buffer {
        ty,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let block = if variant.has_large_block {
        wgpu::BufferBindingType::Storage { read_only: true }
    } else {
        wgpu::BufferBindingType::Uniform
    };
    let mut entries = vec![entry(0, [true; 2], buffer(block))];
    if variant.counts_steps.contains(&true) {
        let overruns = buffer(wgpu::BufferBindingType::Storage { read_only: false });
        entries.push(entry(
            emit::OVERRUNS_BINDING,
            variant.counts_steps,
            overruns,
        ));
    }
    for (nth, index) in reflection.textures.iter().enumerate() {
        let readers = Stage::BOTH.map(|stage| reflection.stage(stage).textures.contains(index));
        let filterable = variant.filters[*index as usize] != Filter::Nearest;
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable },
            view_dimension: view_dimension(shader.samplers[*index as usize].dimension),
            multisampled: false,
        };
        let sampler = wgpu::BindingType::Sampler(if filterable {
            wgpu::SamplerBindingType::Filtering
        } else {
            wgpu::SamplerBindingType::NonFiltering
        });
        let binding = emit::texture_binding(nth);
        entries.extend([
            entry(binding, readers, texture),
            entry(binding + 1, readers, sampler),
        ]);
    }
    entries
}

fn primitive(state: &State) -> wgpu::PrimitiveState {
    wgpu::PrimitiveState {
        topology: match state.variant.topology {
            Topology::Triangles => wgpu::PrimitiveTopology::TriangleList,
            Topology::Lines => wgpu::PrimitiveTopology::LineList,
            Topology::Points => wgpu::PrimitiveTopology::TriangleStrip,
        },
        front_face: match state.rows {
            Direction::Down => wgpu::FrontFace::Ccw,
            Direction::Up => wgpu::FrontFace::Cw,
        },
        cull_mode: match (state.variant.topology, state.cull) {
            (Topology::Triangles, Cull::Back) => Some(wgpu::Face::Back),
            (Topology::Triangles, Cull::Front) => Some(wgpu::Face::Front),
            _ => None,
        },
        ..Default::default()
    }
}

fn depth_test(test: DepthTest) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: test.write,
        depth_compare: match test.compare {
            Compare::Less => wgpu::CompareFunction::Less,
            Compare::LessEqual => wgpu::CompareFunction::LessEqual,
            Compare::Always => wgpu::CompareFunction::Always,
        },
        stencil: Default::default(),
        bias: Default::default(),
    }
}

fn equation(equation: Equation) -> wgpu::BlendComponent {
    use wgpu::BlendOperation as To;
    let factors = [equation.source, equation.destination];
    let (operation, factors) = match equation.operation {
        Operation::Add => (To::Add, factors),
        Operation::Subtract => (To::Subtract, factors),
        Operation::ReverseSubtract => (To::ReverseSubtract, factors),
        Operation::Min => (To::Min, [Factor::One; 2]),
        Operation::Max => (To::Max, [Factor::One; 2]),
    };
    let [src_factor, dst_factor] = factors.map(factor);
    wgpu::BlendComponent {
        src_factor,
        dst_factor,
        operation,
    }
}

fn factor(factor: Factor) -> wgpu::BlendFactor {
    use wgpu::BlendFactor as To;
    match factor {
        Factor::Zero => To::Zero,
        Factor::One => To::One,
        Factor::SourceColour => To::Src,
        Factor::OneMinusSourceColour => To::OneMinusSrc,
        Factor::SourceAlpha => To::SrcAlpha,
        Factor::OneMinusSourceAlpha => To::OneMinusSrcAlpha,
        Factor::DestinationColour => To::Dst,
        Factor::OneMinusDestinationColour => To::OneMinusDst,
        Factor::DestinationAlpha => To::DstAlpha,
        Factor::OneMinusDestinationAlpha => To::OneMinusDstAlpha,
        Factor::SourceAlphaSaturate => To::SrcAlphaSaturated,
    }
}
