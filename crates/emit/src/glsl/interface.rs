//! What goes into and comes out of the stages.

use shadewright_frame::Topology;
use shadewright_ir::{Dimension, Interpolation, Output, Value};

use super::{Glsl, arithmetic};
use crate::Stage;
use crate::layout::{MAX_POINT_SIZE, packs, varying_place};
use crate::writer::{Context, Name, Syntax, Writer};

const HEADER: &str = "
  vec2 clip_scale, clip_shift, origin, pixel;
  float y_sign; int max_steps; uint first_overrun, row_mask, probe_turns;";

pub fn declarations(context: Context<'_>) -> String {
    let Context {
        shader,
        reflection,
        variant,
        stage,
    } = context;
    let vectors = reflection.block_vectors(shader);
    let mut lines = vec![
        "#version 300 es\nprecision highp float;\nprecision highp int;".into(),
        format!("layout(std140) uniform Draw {{{HEADER}\n  uvec4 words[{vectors}];\n}} draw;"),
    ];
    for &index in &reflection.stage(stage).textures {
        let shape = match context.dimension(index) {
            Dimension::D2 => "2D",
            Dimension::D3 => "3D",
            Dimension::Cube => "Cube",
            Dimension::Array => "2DArray",
        };
        lines.push(format!("uniform highp sampler{shape} texture{index};"));
    }
    let way = ["out", "in"][stage as usize];
    for (location, pack) in packs(shader).iter().enumerate() {
        lines.push(match pack.interpolation {
            Interpolation::Flat => format!("flat {way} uvec4 varyings{location};"),
            _ => format!("{way} vec4 varyings{location};"),
        });
    }
    if variant.topology == Topology::Points {
        lines.push(format!("{way} vec2 in_point;"));
    }
    let (count, declaration) = match stage {
        Stage::Vertex => (reflection.vertex_vectors(), "in uvec4 attributes"),
        Stage::Fragment => (variant.targets, "out vec4 colour"),
    };
    lines.extend((0..count).map(|at| format!("layout(location = {at}) {declaration}{at};")));
    lines.push(arithmetic::HELPERS.into());
    lines.join("\n")
}

impl Writer<'_, Glsl<'_>> {
    pub(super) fn entry_point(&mut self) {
        self.open("void main()");
        if self.counts_steps {
            self.line("int steps_left = draw.max_steps, overrun = 0;");
        }
        let values = self.body();
        match self.syntax.stage {
            Stage::Vertex => self.end_vertex(values),
            Stage::Fragment => self.end_fragment(values),
        }
        self.close();
    }

    fn end_vertex(&mut self, values: &[Value]) {
        let shader = self.syntax.shader;
        self.line("vec4 clip = vec4(0.0);");
        self.line("float point_size = 1.0;");
        self.outputs(values);
        for (location, pack) in packs(shader).iter().enumerate() {
            // GLSL ES has no `noperspective`, so the fragment stage divides this out again.
            if pack.interpolation == Interpolation::NoPerspective {
                self.line(format!("varyings{location} *= clip.w;"));
            }
        }
        self.line("vec2 place = clip.xy * draw.clip_scale + clip.w * draw.clip_shift;");
        if self.syntax.variant.topology == Topology::Points {
            self.line("vec2 towards = vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5;");
            self.line(format!(
                "place += towards * draw.pixel * clamp(point_size, 1.0, {MAX_POINT_SIZE}.0) * clip.w;"
            ));
            self.line("in_point = 0.5 + towards * vec2(1.0, draw.y_sign);");
        }
        // OpenGL's clip y grows away from the first row.
        self.line("gl_Position = vec4(place.x, -place.y, clip.zw);");
    }

    fn end_fragment(&mut self, values: &[Value]) {
        self.line("if (is_discarded) { discard; }");
        for target in 0..self.syntax.variant.targets {
            self.line(format!("colour{target} = vec4(0.0);"));
        }
        self.outputs(values);
        if self.counts_steps {
            self.line("if (overrun != 0) { colour0 = vec4(1.0, 0.0, 1.0, 1.0); }");
        }
    }

    fn outputs(&mut self, values: &[Value]) {
        let (shader, variant) = (self.syntax.shader, self.syntax.variant);
        for (&output, &value) in self.program.outputs.iter().zip(values) {
            let name = Name::from(value);
            self.line(match output {
                Output::Position(axis) => format!("clip[{axis}] = {name};"),
                Output::PointSize => format!("point_size = {name};"),
                Output::Varying(index) => match varying_place(shader, index) {
                    (place, Interpolation::Flat) => {
                        format!("{place} = {};", Glsl::to_word(self.kind(value), name))
                    }
                    (place, _) => format!("{place} = {name};"),
                },
                Output::Colour { target, channel } if variant.targets > target.into() => {
                    format!("colour{target}[{channel}] = {name};")
                }
                Output::Depth if variant.tests_depth => {
                    format!("gl_FragDepth = clamp({name}, 0.0, 1.0);")
                }
                Output::Colour { .. } | Output::Depth => continue,
            });
        }
    }
}
