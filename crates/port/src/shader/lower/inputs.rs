//! Making each input from what the target supplies.

use shadewright_engines::{Engine, FlatSpace, Transform::*};
use shadewright_frame::Direction::{Down, Up};
use shadewright_glsl::Stage;
use shadewright_glsl::tree::Shape;
use shadewright_rewrite::{Component, Draft, Edit, Result, Tokens, spell, substitution};

use self::Derivation::{Lanes, Whole};
use crate::shader::idle::make_white;
use crate::shader::input::{HostValue, Input, Source, opposite};
use crate::shader::job::Job;
use crate::shader::lift::lacking;

/// An input in terms of others.
pub(super) enum Derivation {
    Lanes(Vec<Component>),
    Whole(String),
}

/// Each comes before all that its recipe may need.
const ORDER: [Input; 14] = [
    Input::Clip,
    Input::NormalMatrix,
    Input::Matrix(ModelViewProjection),
    Input::Matrix(ViewProjection),
    Input::Matrix(ModelView),
    Input::Matrix(Model),
    Input::Matrix(View),
    Input::Matrix(Projection),
    Input::Normal,
    Input::Uv(Up),
    Input::Uv(Down),
    Input::Pixel(Up),
    Input::Pixel(Down),
    Input::Size,
];

/// Leaves only the inputs that the target supplies.
pub(super) fn derive(job: &Job<'_>, draft: &mut Draft) -> Result<()> {
    let space = |engine: Engine| engine.conventions().flat_space;
    let (stage, own) = (draft.stage, space(job.compiled.engine));
    let lacks_positions = job.binding(stage, Input::Position).is_none();
    if lacks_positions || job.is_flat() && own != space(job.engine) {
        let all = Input::all()
            .filter_map(|it| Some((it, in_sources_space(job.compiled.engine, stage, it)?)));
        all.for_each(|(input, recipe)| make(draft, input, recipe));
    }
    if job.binding(stage, Input::Colour).is_none() && draft.mentions(&Input::Colour.name()) {
        make_white(draft, &Input::Colour.name())?;
    }
    for input in ORDER {
        let recipe = match job.binding(stage, input) {
            _ if !draft.mentions(&input.name()) => continue,
            Some(own) if own.source == Source::Formula => Whole(own.name.into()),
            Some(_) => continue,
            None => recipe(job, stage, input).ok_or_else(|| lacking(job, draft, input))?,
        };
        make(draft, input, recipe);
    }
    Ok(())
}

/// A quad's positions and matrices as the source's engine has them, made from its place on the screen.
fn in_sources_space(source: Engine, stage: Stage, input: Input) -> Option<Derivation> {
    let (size, clip) = (Input::Size, Input::Clip.name());
    let level = |lanes| Lanes(Component::padded(lanes, 4));
    Some(match (input, source.conventions().flat_space) {
        (Input::Position, FlatSpace::Clip) => level(Component::lanes(&clip, 2, 4)),
        (Input::Position, _) if stage == Stage::Fragment => level(Input::Pixel(Down).components()),
        (Input::Position, _) => Whole(format!(
            "vec4(({clip}.xy * vec2(0.5, -0.5) + 0.5) * {size}, 0.0, 1.0)"
        )),
        (Input::Matrix(Projection | ViewProjection | ModelViewProjection), FlatSpace::Pixels) => {
            let camera = source.pixel_camera(shadewright_frame::Size::new(2, 2));
            let both = camera.projection * camera.view;
            let (slope, level) = (both.z_axis.z, both.w_axis.z + 0.0);
            Whole(format!(
                "mat4(vec4(2.0 / {size}.x, 0.0, 0.0, 0.0), vec4(0.0, -2.0 / {size}.y, 0.0, 0.0), \
                 vec4(0.0, 0.0, {slope:?}, 0.0), vec4(-1.0, 1.0, {level:?}, 1.0))"
            ))
        }
        (Input::Matrix(_), _) => Whole("mat4(1.0)".into()),
        (Input::NormalMatrix, _) => Whole("mat3(1.0)".into()),
        _ => return None,
    })
}

fn recipe(job: &Job<'_>, stage: Stage, input: Input) -> Option<Derivation> {
    use Input::{Clip, Matrix, NormalMatrix, Pixel, Position, Size, Uv};
    let has = |input| job.binding(stage, input).is_some();
    let flipped = |other: Input, top: &str| {
        let y = Component::scalar(format!("{top} - {other}.y"));
        Lanes(vec![other.components().swap_remove(0), y])
    };
    let product = |first, second: Input| Whole(format!("{} * {second}", Matrix(first)));
    Some(match input {
        Uv(v) if has(Uv(opposite(v))) => flipped(Uv(opposite(v)), "1.0"),
        Uv(v) => Whole(format!("{} / {Size}", Pixel(v))),
        Pixel(y) => flipped(Pixel(opposite(y)), &format!("{Size}.y")),
        Clip if stage == Stage::Vertex => product(ModelViewProjection, Position),
        Clip => Whole(format!(
            "vec4(2.0 * {} / {Size} - 1.0, 0.0, 1.0)",
            Pixel(Up)
        )),
        Matrix(ModelViewProjection) => product(Projection, Matrix(ModelView)),
        Matrix(ViewProjection) => product(Projection, Matrix(View)),
        Matrix(ModelView) if has(Matrix(View)) => product(View, Matrix(Model)),
        // This is right for any model that is not squashed.
        NormalMatrix => Whole(format!("mat3({})", Matrix(ModelView))),
        _ => return None,
    })
}

/// Writes a recipe in the place of an input that is named once, and names it otherwise.
pub(super) fn make(draft: &mut Draft, input: Input, recipe: Derivation) {
    let (name, Some(shape)) = (input.name(), input.shape()) else {
        return;
    };
    let tokens = Tokens::of(draft.text());
    let uses: Vec<_> = tokens.uses(&name).collect();
    let is_one_lane = |&at: &usize| tokens.text(at + 1) == "." && tokens.text(at + 2).len() == 1;
    let is_whole_value = |at: usize| {
        let starts_product = shape.is_matrix() && tokens.text(at + 1) == "*";
        tokens.starts_value(at)
            && (matches!(tokens.text(at + 1), ";" | ")" | ",") || starts_product)
    };
    let edits = match (&recipe, &uses[..]) {
        (_, []) => return,
        (Lanes(lanes), _) if uses.len() == 1 || uses.len() == 2 && uses.iter().all(is_one_lane) => {
            substitution(&tokens, &name, shape, lanes)
        }
        (Whole(value), &[only]) if is_whole_value(only) => {
            vec![Edit::replace(tokens[only].range(), value)]
        }
        _ => {
            let value = match recipe {
                Lanes(lanes) => spell(shape, &lanes),
                Whole(value) => value,
            };
            let local = draft.take_name(match input {
                Input::Uv(_) => "uv texcoord",
                Input::Pixel(_) => "frag_coord pixel",
                Input::Size => "resolution screen_size",
                Input::Position => "vertex corner",
                Input::Clip => "clip_place",
                _ => input.word(),
            });
            draft.replace_word(&name, &local);
            return draft.declare_at_top(format!("{shape} {local} = {value};\n"));
        }
    };
    draft.apply(edits);
}

/// Makes a vertex stage fill the target's usual varyings.
pub(super) fn pass_on(job: &Job<'_>, vertex: &mut Draft, fragment: &Draft) -> Result<()> {
    let mut declarations = String::new();
    let mut stores = Vec::new();
    for input in Input::all() {
        if let (Some(own), Some(shape)) = (job.binding(Stage::Fragment, input), input.shape())
            && own.source == Source::Declared("varying")
            && (own.is_usual || fragment.mentions(&input.name()))
        {
            declarations += &format!("varying {shape} {};\n", own.name);
            stores.push(format!("{} = {input};", own.name));
        }
    }
    vertex.declare_at_top(declarations);
    stores.iter().try_for_each(|store| vertex.at_exits(store))
}

/// How a draft's inputs are spelled in the target.
#[derive(Default)]
pub(crate) struct Bindings {
    /// Each with what stands for it, and how many lanes that has.
    names: Vec<(Input, String, u8)>,
    parameters: Vec<(Input, String)>,
    declarations: String,
}

impl Bindings {
    pub fn choose(
        job: &Job<'_>,
        draft: &mut Draft,
        added: &mut Vec<(String, HostValue)>,
    ) -> Result<Self> {
        Self::choose_past(job, draft, added, &[])
    }

    /// The same, but the entry point's parameters for some inputs are left unread.
    pub fn choose_past(
        job: &Job<'_>,
        draft: &mut Draft,
        added: &mut Vec<(String, HostValue)>,
        unread: &[Input],
    ) -> Result<Self> {
        let parsed = draft.parse()?;
        let mut this = Self::default();
        let mut declarations = Vec::new();
        for input in Input::all() {
            let is_read = draft.mentions(&input.name());
            let Some(binding) = job.binding(draft.stage, input) else {
                match is_read {
                    true => return Err(lacking(job, draft, input)),
                    false => continue,
                }
            };
            let parameter = binding.parameter.map(|wanted| draft.take_name(wanted));
            this.parameters
                .extend(parameter.clone().map(|name| (input, name)));
            if !is_read && !binding.is_usual {
                continue;
            }
            let own = input.shape().map_or(1, |shape| shape.rows);
            let (mut name, mut width) = (binding.name.to_owned(), binding.width.unwrap_or(own));
            let shape = input.shape().map(|it| Shape { rows: width, ..it });
            let ty = shape.map_or("sampler2D".into(), |it| it.to_string());
            match (
                binding.source,
                parameter.filter(|_| !unread.contains(&input)),
            ) {
                (_, Some(parameter)) if parsed.only_main_mentions(&input.name(), 0..0) => {
                    (name, width) = (parameter, own)
                }
                (Source::Declared(qualifier), _) => {
                    declarations.push((binding.order, format!("{qualifier} {ty} {name};\n")))
                }
                (Source::Host(value), _) => {
                    name = draft.take_name(binding.name);
                    declarations.push((binding.order, format!("uniform {ty} {name};\n")));
                    added.push((name.clone(), value));
                }
                _ => {}
            }
            this.names.push((input, name, width));
        }
        declarations.sort_by_key(|(order, line)| (line.starts_with("uniform"), *order));
        this.declarations = declarations.into_iter().map(|(_, line)| line).collect();
        Ok(this)
    }

    /// The name of the entry point's parameter for an input.
    pub fn parameter(&self, input: Input) -> &str {
        self.parameters
            .iter()
            .find(|it| it.0 == input)
            .map_or("", |it| &it.1)
    }

    pub fn apply(&self, draft: &mut Draft) {
        for (input, name, width) in &self.names {
            match input.shape().filter(|shape| shape.rows != *width) {
                None => draft.replace_word(&input.name(), name),
                Some(shape) => {
                    let lanes = Component::padded(Component::all(name, *width), shape.rows);
                    draft.respell(|_, tokens| substitution(tokens, &input.name(), shape, &lanes));
                }
            }
        }
        draft.declare_at_top(&self.declarations);
    }
}
