//! What goes into and comes out of the stages.

use shadewright_frame::Topology;
use shadewright_ir::{Dimension, Interpolation, Output, Shader, Value};

use super::Wgsl;
use crate::layout::{MAX_POINT_SIZE, packs, varying_place};
use crate::writer::{Name, Syntax, Writer, list};
use crate::{OVERRUNS_BINDING, Overruns, Reflection, Stage, Variant, texture_binding};

const HEADER: &str = "
  clip_scale: vec2f, clip_shift: vec2f, origin: vec2f, pixel: vec2f,
  y_sign: f32, max_steps: i32, first_overrun: u32, row_mask: u32, probe_turns: u32,";

pub fn declarations(shader: &Shader, reflection: &Reflection, variant: &Variant) -> String {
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
    if variant.counts_steps.contains(&true) && variant.overruns != Overruns::Painted {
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
    lines.extend(["}".into(), super::arithmetic::HELPERS.into()]);
    lines.join("\n")
}

impl<'a> Writer<'a, Wgsl<'a>> {
    pub(super) fn entry_point(&mut self) {
        match self.syntax.stage {
            Stage::Vertex => self.vertex(),
            Stage::Fragment => self.fragment(),
        }
        self.close();
    }

    fn vertex(&mut self) {
        let vectors = 0..self.syntax.reflection.vertex_vectors();
        let attributes = list(vectors.map(|at| format!("@location({at}) attributes{at}: vec4u")));
        self.open(format_args!(
            "@vertex fn vertex({attributes}, @builtin(vertex_index) nth: u32) -> Corner"
        ));
        let values = self.counted_body();
        self.line("var corner: Corner;");
        self.line("var clip: vec4f;");
        self.line("var point_size = 1f;");
        self.outputs(values);
        self.line("var place = clip.xy * draw.clip_scale + clip.w * draw.clip_shift;");
        if self.syntax.variant.topology == Topology::Points {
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
        let values = self.counted_body();
        self.line("if is_discarded { discard; }");
        self.line("var result: Fragment;");
        self.outputs(values);
        if self.counts_steps && self.syntax.variant.overruns == Overruns::Painted {
            self.line("if overrun != 0 { result.colour0 = vec4f(1, 0, 1, 1); }");
        }
        self.line("return result;");
    }

    fn outputs(&mut self, values: &[Value]) {
        for (&output, &value) in self.program.outputs.iter().zip(values) {
            let name = Name::from(value);
            self.line(match output {
                Output::Position(axis) => format!("clip[{axis}] = {name};"),
                Output::PointSize => format!("point_size = {name};"),
                Output::Varying(index) => match varying_place(self.syntax.shader, index) {
                    (place, Interpolation::Flat) => format!(
                        "corner.{place} = {};",
                        Wgsl::to_word(self.kind(value), name)
                    ),
                    (place, _) => format!("corner.{place} = {name};"),
                },
                Output::Colour { target, channel }
                    if self.syntax.variant.targets > target.into() =>
                {
                    format!("result.colour{target}[{channel}] = {name};")
                }
                Output::Depth if self.syntax.variant.tests_depth => {
                    format!("result.depth = min(max({name}, 0f), 1f);")
                }
                Output::Colour { .. } | Output::Depth => continue,
            });
        }
    }

    fn counted_body(&mut self) -> &'a [Value] {
        if !self.counts_steps {
            return self.body();
        }
        self.line("var steps_left = draw.max_steps;");
        self.line("var overrun = 0;");
        let Overruns::Reported { driver_cuts_loops } = self.syntax.variant.overruns else {
            return self.body();
        };
        self.start_reporting();
        let values = self.body();
        self.report_overrun(driver_cuts_loops);
        values
    }

    /// `rank` is greater for an earlier vertex or pixel, and never 0.
    fn start_reporting(&mut self) {
        let offset = self.syntax.reflection.overrun_offset(self.syntax.stage);
        self.line(format!("let report = draw.first_overrun + {offset}u;"));
        self.line(match self.syntax.stage {
            Stage::Vertex => "let rank = ~attributes0.x;",
            Stage::Fragment => {
                "let rank = ~(((u32(corner.position.y) ^ draw.row_mask) << 16u) \
                 | u32(corner.position.x));"
            }
        });
        // Once an earlier one has failed, the rest need not run to the limit too. A helper's
        // atomic reads are undefined, so this is only safe where its values go unused.
        if !self.needs_neighbours {
            self.line("if atomicLoad(&overruns[report]) > rank { steps_left = 0; }");
        }
    }

    fn report_overrun(&mut self, driver_cuts_loops: bool) {
        if driver_cuts_loops {
            // llvmpipe counts the iterations of a whole vector of pixels, which can run out before
            // any one pixel's count does. From then on, every loop runs just once.
            self.line("var turns = 0u;");
            self.line("loop { turns += 1u; if turns >= draw.probe_turns { break; } }");
            self.line("if (turns < draw.probe_turns) & (overrun == 0) { overrun = 1; }");
        }
        self.open("if overrun != 0");
        self.line("atomicMax(&overruns[report], rank);");
        self.line("atomicMax(&overruns[report + u32(overrun)], rank);");
        self.close();
    }
}
