//! Godot 4 and 3: a `canvas_item` shader, and a project that draws with it.

mod globals;
mod grammar;
mod host;
mod read;

use shadewright_engines::{Engine, Platform, Transform};
use shadewright_frame::{Blend, Direction, Filter, Wrap};
use shadewright_glsl::Stage;
use shadewright_glsl::tree::{Scalar, Storage, Type};
use shadewright_scene::Alpha;

use super::{Dialect, Source, Supply, Written};
use crate::edit::{Component, Draft, Edit, Result, spell};
use crate::host::Host;
use crate::input::Input;
use crate::job::{Job, Language, Work, constant};
use crate::lower::{self, bake, inputs::Bindings};
use crate::scene_file::{blend_name, number};

pub(super) struct Godot;

fn is_3(engine: Engine) -> bool {
    engine.to_string().ends_with("@3")
}

impl Dialect for Godot {
    fn name(&self) -> &'static str {
        "godot"
    }

    fn matrices(&self) -> &'static [(&'static str, Input)] {
        &[
            (
                "godot_to_clip",
                Input::Matrix(Transform::ModelViewProjection),
            ),
            ("MODEL_MATRIX", Input::Matrix(Transform::Model)),
            ("CANVAS_MATRIX", Input::Matrix(Transform::View)),
            ("WORLD_MATRIX", Input::Matrix(Transform::ModelView)),
            ("SCREEN_MATRIX", Input::Matrix(Transform::Projection)),
            ("PROJECTION_MATRIX", Input::Matrix(Transform::Projection)),
        ]
    }

    fn is_highp(&self) -> bool {
        true
    }

    fn prelude(&self, job: &Job<'_>, stage: Stage, own: &str) -> Option<String> {
        Some(read::prelude(job, stage, own))
    }

    fn read(&self, job: &Job<'_>, draft: &mut Draft) -> Result<()> {
        read::read(job, draft)
    }

    /// Its hints and its `vertex()` would be lost on the way.
    fn keeps(&self, job: &Job<'_>) -> bool {
        let compiled = job.compiled;
        compiled.engine == job.engine
            && compiled.options.defines.is_empty()
            && compiled
                .stages
                .texts()
                .all(|it| !it.code().contains("#include"))
    }

    fn languages(&self) -> &'static [Language] {
        &[Language::Modern]
    }

    fn platforms(&self, _job: &Job<'_>) -> (&'static [Platform], Option<Platform>) {
        (&[Platform::Desktop], None)
    }

    fn has_vertex_stage(&self) -> bool {
        false
    }

    fn reserved(&self, _stage: Stage) -> &'static str {
        "UV COLOR TEXTURE TEXTURE_PIXEL_SIZE TIME PI TAU E VERTEX FRAGCOORD SCREEN_UV SCREEN_PIXEL_SIZE SCREEN_TEXTURE \
         POINT_COORD NORMAL NORMAL_TEXTURE NORMAL_MAP* NORMALMAP* MODULATE AT_LIGHT_PASS REGION_RECT SPECULAR_SHININESS* \
         SHADOW_VERTEX LIGHT_VERTEX vertex fragment light shader_type render_mode group_uniforms global instance \
         source_color hint_* filter_nearest* filter_linear* repeat_enable repeat_disable instance_index godot_*"
    }

    fn supply(&self, job: &Job<'_>, _stage: Stage, input: Input) -> Option<Supply> {
        Some(match input {
            Input::Size => Supply::new("round(1.0 / SCREEN_PIXEL_SIZE)", Source::Formula),
            Input::Time => Supply::given("TIME"),
            Input::Texture => Supply::given("TEXTURE"),
            Input::Uv(Direction::Down) => Supply::given("UV"),
            Input::Pixel(y) if y == job.engine.axes(job.drawn_on).frag_coord_y => {
                Supply::given("FRAGCOORD").wide(4)
            }
            Input::Colour if job.is_tinted() && is_3(job.engine) => Supply::given("MODULATE"),
            Input::Colour if job.is_tinted() => Supply::declared("varying", "item_colour"),
            _ => return None,
        })
    }

    fn prepare(&self, job: &Job<'_>, work: &mut Work) -> Result<()> {
        work.fragment.declare("uniform vec2 SCREEN_PIXEL_SIZE;\n");
        match is_3(job.engine) {
            true => grammar::without_macros(&mut work.fragment),
            false => Ok(()),
        }
    }

    fn write(&self, job: &Job<'_>, work: &mut Work) -> Result<Written> {
        let extension = if is_3(job.engine) {
            "shader"
        } else {
            "gdshader"
        };
        let written = Written {
            vertex: None,
            ..Written::pair(job.name, extension, "")
        };
        if self.keeps(job) {
            return Ok(written);
        }
        let draft = &mut work.fragment;
        draft.keep_in_main("gl_FragColor", "colour")?;
        grammar::settle(job, draft)?;
        if is_3(job.engine) {
            globals::local_arrays(job, draft, &mut work.added)?;
        }
        grammar::without_returns(draft, work.output.as_deref())?;
        globals::pass_as_parameters(job, draft)?;
        let names = Bindings::choose(job, draft, &mut work.added)?;
        let has_colour = !is_3(job.engine) && draft.mentions(&Input::Colour.name());
        let vertex = if has_colour {
            "void vertex() {\n    item_colour = COLOR;\n}\n\n"
        } else {
            ""
        };
        draft.separate(|_, variable| variable.storage == Storage::Uniform)?;
        draft.rewrite_once(|pass, draft| {
            let heading = pass.heading(pass.shader.main);
            pass.edit(Edit::insert(pass.item_start(heading.start), vertex));
            pass.edit(Edit::replace(heading, "void fragment()"));
            for (_, uniform) in pass
                .globals()
                .filter(|(_, it)| it.storage == Storage::Uniform)
            {
                let more = annotation(job, draft, &uniform.name, pass.shader[uniform.ty]);
                pass.edit(Edit::insert(
                    pass.place(uniform.declaration).end - 1,
                    more.unwrap_or_default(),
                ));
            }
        })?;
        names.apply(draft);
        draft.replace_word("gl_FragColor", "COLOR");
        draft.replace_word("gl_FragCoord", "FRAGCOORD");
        lower::preamble(
            draft,
            &format!("shader_type canvas_item;\n{}", render_mode(job)),
        );
        Ok(written)
    }

    fn host(&self, engine: Engine) -> Option<Box<dyn Host>> {
        Some(Box::new(host::GdScript { is_3: is_3(engine) }))
    }
}

fn render_mode(job: &Job<'_>) -> String {
    let blend = job.draws[0].blend;
    // What is opaque, or is meant to be seen over something, needs only the usual blending.
    let is_usual = job.is_one_cover()
        && (job.compiled.engine.conventions().ignores_alpha
            || job.blueprint.alpha != Alpha::Opaque);
    match blend_name(job.engine, blend) {
        _ if blend == Blend::REPLACE && is_usual => String::new(),
        Some(("none", _)) => "render_mode blend_disabled; // Without this, its alpha blends it with what is behind.\n".into(),
        Some((mode, _)) if mode != "mix" => format!("render_mode blend_{mode};\n"),
        _ => String::new(),
    }
}

/// A uniform's hints and its default, which the editor shows.
fn annotation(job: &Job<'_>, draft: &Draft, name: &str, ty: Type) -> Option<String> {
    if let Type::Sampler(_) = ty {
        let mut pictures = job.draws[0].textures.iter();
        let sampling = pictures
            .find(|it| draft.renamed(&it.0) == name)
            .filter(|_| !is_3(job.engine))?
            .1
            .sampling;
        let filter = match sampling.filter {
            Filter::Nearest => "nearest",
            Filter::Linear => "linear",
            Filter::Mipmap => "linear_mipmap",
        };
        return Some(format!(
            " : filter_{filter}, repeat_{}",
            if sampling.wrap == Wrap::Clamp {
                "disable"
            } else {
                "enable"
            }
        ));
    }
    let setting = bake::setting(job, draft, name).filter(|it| it.length.is_none())?;
    let (shape, numbers) = (setting.shape, &setting.numbers);
    let range = setting
        .range
        .filter(|_| shape.is_scalar() && shape.scalar != Scalar::Bool);
    let hint = range.map_or(String::new(), |[low, high]| {
        format!(" : hint_range({}, {})", number(low), number(high))
    });
    let lanes: Vec<_> = numbers
        .iter()
        .map(|&it| Component::number(it, shape.scalar))
        .collect();
    let value = match (shape.is_matrix(), &lanes[..]) {
        _ if constant(&setting.formula).is_none() && job.blueprint.controls.is_empty() => {
            return Some(hint);
        }
        (true, _) => {
            let column = shadewright_glsl::tree::Shape::vector(Scalar::Float, shape.rows);
            let columns: Vec<_> = lanes
                .chunks(shape.rows.into())
                .map(|it| spell(column, it))
                .collect();
            format!("{shape}({})", columns.join(", "))
        }
        (_, [only]) => only.text(),
        _ => spell(shape, &lanes),
    };
    Some(format!("{hint} = {value}"))
}
