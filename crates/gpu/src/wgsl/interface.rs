//! What goes into and comes out of the stages.

use bytemuck::{Pod, Zeroable};
use shadewright_frame::Topology;
use shadewright_ir::{Dimension, Input, Interpolation, Output, Shader, Value};
use shadewright_math::Kind;

use super::{Name, Reflection, Stage, Variant, Writer, arithmetic, from_word, list, to_word};

/// Binding 0 is the draw's block: a [`Header`], its uniforms, and its tables.
pub const OVERRUNS_BINDING: u32 = 1;

/// For the `nth` of the textures that a shader reads. Its sampler has the next.
pub fn texture_binding(nth: usize) -> u32 {
    2 + 2 * nth as u32
}

/// What a draw is told about the tile that it lands on.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    /// From the shader's clip space to the tile's.
    pub clip_scale: [f32; 2],
    pub clip_shift: [f32; 2],
    /// `gl_FragCoord` at the corner where the tile's texture starts.
    pub origin: [f32; 2],
    /// A pixel's size in the tile's clip space.
    pub pixel: [f32; 2],
    /// How `gl_FragCoord.y` changes from one stored row to the next.
    pub y_sign: f32,
    pub max_steps: i32,
    /// Where the draw's words start among the overruns.
    pub first_overrun: u32,
    /// Turns a stored row into a number that grows down the picture.
    pub row_mask: u32,
    /// How often a loop runs to see whether the driver is cutting them short. It comes from here
    /// so that the driver's compiler cannot unroll that loop.
    pub probe_turns: u32,
    pub padding: [u32; 3],
}

const HEADER: &str = "
  clip_scale: vec2f, clip_shift: vec2f, origin: vec2f, pixel: vec2f,
  y_sign: f32, max_steps: i32, first_overrun: u32, row_mask: u32, probe_turns: u32,";

const MAX_POINT_SIZE: u32 = 2048;

/// Varyings that share a location.
struct VaryingPack {
    interpolation: Interpolation,
    varyings: Vec<u32>,
}

fn packs(shader: &Shader) -> Vec<VaryingPack> {
    use Interpolation::*;
    let mut packs = Vec::new();
    for interpolation in [Smooth, NoPerspective, Flat] {
        let all = 0..shader.varyings.len() as u32;
        let alike = Vec::from_iter(all.filter(|&at| shader.varyings[at as usize] == interpolation));
        packs.extend(alike.chunks(4).map(|varyings| VaryingPack {
            interpolation,
            varyings: varyings.to_vec(),
        }));
    }
    packs
}

/// How many words pass between the stages, as a device's limit counts them.
pub fn varying_words(shader: &Shader, variant: &Variant) -> u32 {
    4 * packs(shader).len() as u32 + 2 * u32::from(variant.topology == Topology::Points)
}

/// The member of `corner` that holds a varying, and whether it is a `u32`.
fn place_of(shader: &Shader, varying: u32) -> (String, bool) {
    let place = |(location, pack): (usize, &VaryingPack)| {
        let component = pack.varyings.iter().position(|&each| each == varying)?;
        let is_flat = pack.interpolation == Interpolation::Flat;
        Some((format!("corner.varyings{location}[{component}]"), is_flat))
    };
    let found = packs(shader).iter().enumerate().find_map(place);
    found.expect("every varying is in a pack")
}

pub(super) fn declarations(shader: &Shader, reflection: &Reflection, variant: &Variant) -> String {
    let vectors = reflection.block_vectors(shader);
    let space = if variant.has_large_block {
        "storage"
    } else {
        "uniform"
    };
    let mut lines = vec![
        "diagnostic(off, derivative_uniformity);".into(),
        format!("struct Draw {{{HEADER}\n  words: array<vec4u, {vectors}>,\n}}"),
        format!("@group(0) @binding(0) var<{space}> draw: Draw;"),
    ];
    if variant.counts_steps.contains(&true) {
        lines.push(format!(
            "@group(0) @binding({OVERRUNS_BINDING}) \
             var<storage, read_write> overruns: array<atomic<u32>>;"
        ));
    }
    for (nth, &index) in reflection.textures.iter().enumerate() {
        let shape = match shader.samplers[index as usize].dimension {
            Dimension::D2 => "2d",
            Dimension::D3 => "3d",
            Dimension::Cube => "cube",
            Dimension::Array => "2d_array",
        };
        let (texture, sampler) = (texture_binding(nth), texture_binding(nth) + 1);
        lines.extend([
            format!("@group(0) @binding({texture}) var texture{index}: texture_{shape}<f32>;"),
            format!("@group(0) @binding({sampler}) var sampler{index}: sampler;"),
        ]);
    }

    lines.push("struct Corner {\n  @builtin(position) position: vec4f,".into());
    let packs = packs(shader);
    for (location, pack) in packs.iter().enumerate() {
        let (how, vector) = match pack.interpolation {
            Interpolation::Smooth => ("perspective", "vec4f"),
            Interpolation::NoPerspective => ("linear", "vec4f"),
            Interpolation::Flat => ("flat", "vec4u"),
        };
        lines.push(format!(
            "  @location({location}) @interpolate({how}) varyings{location}: {vector},"
        ));
    }
    if variant.topology == Topology::Points {
        lines.push(format!("  @location({}) in_point: vec2f,", packs.len()));
    }
    lines.push("}\nstruct Fragment {".into());
    lines.extend((0..variant.targets).map(|at| format!("  @location({at}) colour{at}: vec4f,")));
    if variant.tests_depth && shader.fragment.outputs.contains(&Output::Depth) {
        lines.push("  @builtin(frag_depth) depth: f32,".into());
    }
    lines.extend(["}".into(), arithmetic::HELPERS.into()]);
    lines.join("\n")
}

impl Writer<'_> {
    pub(super) fn entry_point(&mut self) {
        match self.stage {
            Stage::Vertex => self.vertex(),
            Stage::Fragment => self.fragment(),
        }
        self.close();
    }

    fn vertex(&mut self) {
        let vectors = 0..self.reflection.vertex_vectors();
        let attributes = list(vectors.map(|at| format!("@location({at}) attributes{at}: vec4u")));
        self.open(format_args!(
            "@vertex fn vertex({attributes}, @builtin(vertex_index) nth: u32) -> Corner"
        ));
        let values = self.body();
        self.line("var corner: Corner;");
        self.line("var clip: vec4f;");
        self.line("var point_size = 1f;");
        self.outputs(values);
        self.line("var place = clip.xy * draw.clip_scale + clip.w * draw.clip_shift;");
        if self.variant.topology == Topology::Points {
            self.line("let towards = vec2f(vec2u(nth & 1u, nth >> 1u)) - 0.5f;");
            self.line(format!(
                "place += towards * draw.pixel * min(max(point_size, 1f), {MAX_POINT_SIZE}f) * clip.w;"
            ));
            self.line("corner.in_point = 0.5f + towards * vec2f(1f, draw.y_sign);");
        }
        self.line("corner.position = vec4f(place, 0.5f * (clip.z + clip.w), clip.w);");
        self.line("return corner;");
    }

    fn fragment(&mut self) {
        self.open(
            "@fragment fn fragment(corner: Corner, @builtin(front_facing) is_front: bool) -> Fragment",
        );
        let values = self.body();
        self.line("if is_discarded { discard; }");
        self.line("var result: Fragment;");
        self.outputs(values);
        self.line("return result;");
    }

    fn outputs(&mut self, values: &[Value]) {
        for (&output, &value) in self.program.outputs.iter().zip(values) {
            let name = Name::from(value);
            self.line(match output {
                Output::Position(axis) => format!("clip[{axis}] = {name};"),
                Output::PointSize => format!("point_size = {name};"),
                Output::Varying(index) => match place_of(self.shader, index) {
                    (place, true) => format!("{place} = {};", to_word(self.kind(value), name)),
                    (place, false) => format!("{place} = {name};"),
                },
                Output::Colour { target, channel } if self.variant.targets > target.into() => {
                    format!("result.colour{target}[{channel}] = {name};")
                }
                Output::Depth if self.variant.tests_depth => {
                    format!("result.depth = min(max({name}, 0f), 1f);")
                }
                Output::Colour { .. } | Output::Depth => continue,
            });
        }
    }

    pub(super) fn input(&self, input: Input, kind: Kind) -> String {
        let topology = self.variant.topology;
        match input {
            Input::Attribute { index, component } => {
                let attributes = &self.reflection.attributes;
                let word = 1 + attributes.partition_point(|&each| each < (index, component));
                from_word(kind, format_args!("attributes{}[{}]", word / 4, word % 4))
            }
            Input::VertexId => "attributes0.x".into(),
            Input::InstanceId => "0u".into(),
            Input::Varying(index) => match place_of(self.shader, index) {
                (place, true) => from_word(kind, place),
                (place, false) => place,
            },
            Input::FragCoord(0) => "corner.position.x + draw.origin.x".into(),
            Input::FragCoord(1) => "corner.position.y * draw.y_sign + draw.origin.y".into(),
            Input::FragCoord(axis) => format!("corner.position[{axis}]"),
            Input::FrontFacing if topology == Topology::Triangles => "is_front".into(),
            Input::FrontFacing => "true".into(),
            Input::PointCoord(axis) if topology == Topology::Points => {
                format!("corner.in_point[{axis}]")
            }
            Input::PointCoord(_) => "0f".into(),
        }
    }
}
