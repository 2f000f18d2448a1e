//! Godot 4 and 3: a `canvas_item` shader, and a project that draws with it.

mod globals;
mod grammar;
mod hints;
mod limits;
mod operators;
mod read;
mod release;
mod statements;
mod version;

use shadewright_engines::{Platform, Transform};
use shadewright_frame::Direction;
use shadewright_glsl::Stage;
use shadewright_glsl::tree::{Sampler, Storage};
use shadewright_rewrite::lower::{name_constructors, switch};
use shadewright_rewrite::{Draft, Edit, Result};
use shadewright_scene::write::blend_name;

use self::version::is_3;
use crate::shader::input::Input;
use crate::shader::job::{Dialect, Fidelity, Job, Language};
use crate::shader::lift;
use crate::shader::lower::{self, inputs::Bindings};
use crate::shader::program::{FileNames, Program};
use crate::shader::supply::{InputBinding, Source};

pub(super) struct Godot;

const RESERVED: &str = "PI TAU E UV COLOR TEXTURE TEXTURE_PIXEL_SIZE TIME VERTEX FRAGCOORD SCREEN_UV SCREEN_PIXEL_SIZE \
    SCREEN_TEXTURE POINT_COORD NORMAL NORMAL_TEXTURE NORMAL_MAP* NORMALMAP* MODULATE AT_LIGHT_PASS REGION_RECT \
    SPECULAR_SHININESS* SHADOW_VERTEX LIGHT_VERTEX vertex fragment light shader_type render_mode group_uniforms global \
    instance source_color hint_* filter_nearest* filter_linear* repeat_enable repeat_disable instance_index godot_*";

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

    fn has_tint(&self) -> bool {
        true
    }

    fn states_blending(&self) -> bool {
        true
    }

    fn prelude(&self, job: &Job<'_>, stage: Stage, own: &str) -> Option<String> {
        Some(read::prelude(job, stage, own))
    }

    fn read(&self, job: &Job<'_>, draft: &mut Draft) -> Result<()> {
        read::read(job, draft)
    }

    fn keep(&self, job: &Job<'_>) -> Option<(Program, FileNames)> {
        let source = job.compiled.engine;
        let is_enough = source == job.engine || job.fidelity == Fidelity::Usual;
        (source.name() == self.name() && is_enough && job.compiled.options.defines.is_empty())
            .then_some(())?;
        let mut program = Program {
            vertex: None,
            ..lift::unchanged(job)
        };
        release::respell(job, &mut program.fragment)?;
        Some((program, written(job)))
    }

    fn has_sampler(&self, kind: Sampler) -> bool {
        !kind.shadow
    }

    fn languages(&self) -> &'static [Language] {
        &[Language::Modern]
    }

    fn platforms(&self, _job: &Job<'_>) -> (&'static [Platform], Option<Platform>) {
        (&[Platform::Desktop], None)
    }

    fn folds_calls(&self, job: &Job<'_>) -> bool {
        !is_3(job.engine)
    }

    fn has_vertex_stage(&self) -> bool {
        false
    }

    fn reserved(&self, job: &Job<'_>, _stage: Stage) -> &'static str {
        match is_3(job.engine) {
            true => RESERVED.trim_start_matches("PI TAU E"),
            false => RESERVED,
        }
    }

    fn supply(&self, job: &Job<'_>, _stage: Stage, input: Input) -> Option<InputBinding> {
        Some(match input {
            Input::Size => InputBinding::new("round(1.0 / SCREEN_PIXEL_SIZE)", Source::Formula),
            Input::Time => InputBinding::given("TIME"),
            Input::Texture => InputBinding::given("TEXTURE"),
            Input::Uv(Direction::Down) => InputBinding::given("UV"),
            Input::Pixel(y) if y == job.engine.axes(job.drawn_on).frag_coord_y => {
                InputBinding::given("FRAGCOORD").wide(4)
            }
            Input::Colour if job.keeps_tint() && is_3(job.engine) => {
                InputBinding::given("MODULATE")
            }
            Input::Colour if job.keeps_tint() => InputBinding::declared("varying", "item_colour"),
            _ => return None,
        })
    }

    fn prepare(&self, job: &Job<'_>, program: &mut Program) -> Result<()> {
        program
            .fragment
            .declare("uniform vec2 SCREEN_PIXEL_SIZE;\n");
        match is_3(job.engine) {
            true => grammar::without_macros(&mut program.fragment),
            false => {
                release::use_constants_of_4(&mut program.fragment);
                Ok(())
            }
        }
    }

    fn write(&self, job: &Job<'_>, program: &mut Program) -> Result<FileNames> {
        let draft = &mut program.fragment;
        draft.keep_in_main("gl_FragColor", "colour")?;
        statements::callees_first(draft)?;
        statements::outer_structs(draft);
        // A loop's step moves into its body, where nothing may hide its names.
        grammar::without_shadowing(draft)?;
        statements::plain_loops(draft)?;
        statements::discard_in_main(draft)?;
        if is_3(job.engine) {
            draft.rewrite_statements(switch)?;
            name_constructors(draft)?;
        }
        operators::settle(draft, is_3(job.engine))?;
        grammar::settle(job, draft)?;
        if is_3(job.engine) {
            globals::local_arrays(job, draft, &mut program.added)?;
        }
        grammar::without_returns(draft, program.output.as_deref())?;
        globals::pass_as_parameters(job, draft)?;
        if is_3(job.engine) {
            limits::note_late_features(draft)?;
        }
        let names = Bindings::choose(job, draft, &mut program.added)?;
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
            for (_, uniform) in pass.uniforms() {
                let more = hints::write(job, draft, &uniform.name, pass.shader[uniform.ty]);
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
        Ok(written(job))
    }
}

fn written(job: &Job<'_>) -> FileNames {
    let extension = if is_3(job.engine) {
        "shader"
    } else {
        "gdshader"
    };
    FileNames {
        vertex: None,
        ..FileNames::pair(job.name, extension, "")
    }
}

fn render_mode(job: &Job<'_>) -> String {
    match blend_name(job.engine, job.bare_blend.unwrap_or(job.draws[0].blend)) {
        Some(("none", _)) => "render_mode blend_disabled; // Without this, its alpha blends it with what is behind.\n".into(),
        Some((mode, _)) if mode != "mix" => format!("render_mode blend_{mode};\n"),
        _ => String::new(),
    }
}
