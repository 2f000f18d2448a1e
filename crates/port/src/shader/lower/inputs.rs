//! Making each input from what the target supplies.

use shadewright_engines::{FlatSpace, Transform};
use shadewright_frame::Direction;
use shadewright_glsl::Stage;
use shadewright_rewrite::{Component, Draft, Edit, Result, Tokens, spell, substitution};

use crate::shader::input::{Input, opposite};
use crate::shader::job::Job;
use crate::shader::lift::lacking;
use crate::shader::supply::{HostValue, InputBinding, Source};

/// An input in terms of others.
enum Derivation {
    Lanes(Vec<Component>),
    Whole(String),
}

/// Each comes before all that its recipe may need.
const ORDER: [Input; 14] = [
    Input::Clip,
    Input::NormalMatrix,
    Input::Matrix(Transform::ModelViewProjection),
    Input::Matrix(Transform::ViewProjection),
    Input::Matrix(Transform::ModelView),
    Input::Matrix(Transform::Model),
    Input::Matrix(Transform::View),
    Input::Matrix(Transform::Projection),
    Input::Normal,
    Input::Uv(Direction::Up),
    Input::Uv(Direction::Down),
    Input::Pixel(Direction::Up),
    Input::Pixel(Direction::Down),
    Input::Size,
];

/// Leaves only the inputs that the target supplies.
pub(super) fn derive(job: &Job<'_>, draft: &mut Draft) -> Result<()> {
    let space = |engine: shadewright_engines::Engine| engine.conventions().flat_space;
    if draft.stage == Stage::Fragment
        || job.is_flat() && space(job.compiled.engine) != space(job.engine)
    {
        for input in Input::all() {
            if let Some(recipe) = in_sources_space(space(job.compiled.engine), draft.stage, input) {
                make(draft, input, recipe);
            }
        }
    }
    let stage = draft.stage;
    if job.dialect.supply(job, stage, Input::Colour).is_none()
        && draft.mentions(&Input::Colour.name())
    {
        crate::shader::idle::make_white(draft, &Input::Colour.name())?;
    }
    for input in ORDER {
        match job.dialect.supply(job, stage, input) {
            _ if !draft.mentions(&input.name()) => {}
            Some(InputBinding {
                name,
                source: Source::Formula,
                ..
            }) => make(draft, input, Derivation::Whole(name.into())),
            Some(_) => {}
            None => {
                let recipe = recipe(job, stage, input).ok_or_else(|| lacking(job, draft, input))?;
                make(draft, input, recipe);
            }
        }
    }
    Ok(())
}

/// A quad's positions and matrices as the source's engine has them, made from its place on the screen.
fn in_sources_space(space: FlatSpace, stage: Stage, input: Input) -> Option<Derivation> {
    let (size, clip) = (Input::Size.name(), Input::Clip.name());
    let level = |mut lanes: Vec<Component>| {
        lanes.extend(["0.0", "1.0"].map(Component::scalar));
        Derivation::Lanes(lanes)
    };
    Some(match (input, space) {
        (Input::Position, FlatSpace::Clip) => level(Component::lanes(&clip, 2, 4)),
        (Input::Position, _) if stage == Stage::Fragment => {
            level(Input::Pixel(Direction::Down).components())
        }
        (Input::Position, _) => Derivation::Whole(format!(
            "vec4(({clip}.xy * vec2(0.5, -0.5) + 0.5) * {size}, 0.0, 1.0)"
        )),
        (
            Input::Matrix(
                Transform::Projection | Transform::ViewProjection | Transform::ModelViewProjection,
            ),
            FlatSpace::Pixels,
        ) => Derivation::Whole(format!(
            "mat4(vec4(2.0 / {size}.x, 0.0, 0.0, 0.0), vec4(0.0, -2.0 / {size}.y, 0.0, 0.0), \
                 vec4(0.0), vec4(-1.0, 1.0, 0.0, 1.0))"
        )),
        (Input::Matrix(_), _) => Derivation::Whole("mat4(1.0)".into()),
        (Input::NormalMatrix, _) => Derivation::Whole("mat3(1.0)".into()),
        _ => return None,
    })
}

fn recipe(job: &Job<'_>, stage: Stage, input: Input) -> Option<Derivation> {
    let has = |input| job.dialect.supply(job, stage, input).is_some();
    let size = Input::Size.name();
    let flipped = |other: Input, top: &str| {
        let x = other.components().swap_remove(0);
        Derivation::Lanes(vec![
            x,
            Component::scalar(format!("{top} - {}.y", other.name())),
        ])
    };
    let product = |first, second: Input| {
        Derivation::Whole(format!(
            "{} * {}",
            Input::Matrix(first).name(),
            second.name()
        ))
    };
    Some(match input {
        Input::Uv(v) if has(Input::Uv(opposite(v))) => flipped(Input::Uv(opposite(v)), "1.0"),
        Input::Uv(v) => Derivation::Whole(format!("{} / {size}", Input::Pixel(v).name())),
        Input::Pixel(y) => flipped(Input::Pixel(opposite(y)), &format!("{size}.y")),
        Input::Clip if stage == Stage::Fragment => Derivation::Whole(format!(
            "vec4(2.0 * {} / {size} - 1.0, 0.0, 1.0)",
            Input::Pixel(Direction::Up).name()
        )),
        Input::Clip => product(Transform::ModelViewProjection, Input::Position),
        Input::Matrix(Transform::ModelViewProjection) => {
            product(Transform::Projection, Input::Matrix(Transform::ModelView))
        }
        Input::Matrix(Transform::ViewProjection) => {
            product(Transform::Projection, Input::Matrix(Transform::View))
        }
        Input::Matrix(Transform::ModelView) if has(Input::Matrix(Transform::View)) => {
            product(Transform::View, Input::Matrix(Transform::Model))
        }
        // This is right for any model that is not squashed.
        Input::NormalMatrix => Derivation::Whole(format!(
            "mat3({})",
            Input::Matrix(Transform::ModelView).name()
        )),
        _ => return None,
    })
}

/// Writes a recipe in the place of an input that is named once, and names it otherwise.
fn make(draft: &mut Draft, input: Input, recipe: Derivation) {
    let (name, Some(shape)) = (input.name(), input.shape()) else {
        return;
    };
    let tokens = Tokens::of(draft.text());
    let uses: Vec<_> = tokens.uses(&name).collect();
    let is_one_lane = |&at: &usize| tokens.text(at + 1) == "." && tokens.text(at + 2).len() == 1;
    let is_whole_value = |at: usize| {
        matches!(tokens.text(at - 1), "=" | "(" | "," | "return")
            && (matches!(tokens.text(at + 1), ";" | ")" | ",")
                || shape.is_matrix() && tokens.text(at + 1) == "*")
    };
    let edits = match (&recipe, &uses[..]) {
        (_, []) => return,
        (Derivation::Lanes(lanes), _)
            if uses.len() == 1 || uses.len() == 2 && uses.iter().all(is_one_lane) =>
        {
            substitution(&tokens, &name, shape, lanes)
        }
        (Derivation::Whole(value), &[only]) if is_whole_value(only) => {
            vec![Edit::replace(tokens[only].range(), value)]
        }
        _ => {
            let value = match recipe {
                Derivation::Lanes(lanes) => spell(shape, &lanes),
                Derivation::Whole(value) => value,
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
        let supply = job.dialect.supply(job, Stage::Fragment, input);
        if let (
            Some(InputBinding {
                name,
                source: Source::Declared("varying"),
                is_usual,
                ..
            }),
            Some(shape),
        ) = (supply, input.shape())
            && (is_usual || fragment.mentions(&input.name()))
        {
            declarations += &format!("varying {shape} {name};\n");
            stores.push(format!("{name} = {};", input.name()));
        }
    }
    vertex.declare_at_top(declarations);
    stores.iter().try_for_each(|store| vertex.at_exits(store))
}

/// How a draft's inputs are spelled in the target.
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
        let parsed = draft.parse()?;
        let mut this = Self {
            names: Vec::new(),
            parameters: Vec::new(),
            declarations: String::new(),
        };
        let mut declarations = Vec::new();
        for input in Input::all() {
            let is_read = draft.mentions(&input.name());
            let Some(supply) = job.dialect.supply(job, draft.stage, input) else {
                match is_read {
                    true => return Err(lacking(job, draft, input)),
                    false => continue,
                }
            };
            let parameter = supply.parameter.map(|wanted| draft.take_name(wanted));
            this.parameters
                .extend(parameter.clone().map(|name| (input, name)));
            if !is_read && !supply.is_usual {
                continue;
            }
            let own = input.shape().map_or(1, |shape| shape.rows);
            let (mut name, mut width) = (supply.name.to_owned(), supply.width.unwrap_or(own));
            let ty = input.shape().map_or("sampler2D".into(), |shape| {
                shadewright_glsl::tree::Shape {
                    rows: width,
                    ..shape
                }
                .to_string()
            });
            match (supply.source, parameter) {
                (_, Some(parameter)) if parsed.only_main_mentions(&input.name(), 0..0) => {
                    (name, width) = (parameter, own)
                }
                (Source::Declared(qualifier), _) => {
                    declarations.push((supply.order, format!("{qualifier} {ty} {name};\n")))
                }
                (Source::Host(value), _) => {
                    name = draft.take_name(supply.name);
                    declarations.push((supply.order, format!("uniform {ty} {name};\n")));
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
                    let mut lanes = Component::lanes(name, shape.rows.min(*width), *width);
                    lanes.extend_from_slice(
                        &["0.0", "0.0", "0.0", "1.0"].map(Component::scalar)
                            [lanes.len()..shape.rows.into()],
                    );
                    draft.respell(|_, tokens| substitution(tokens, &input.name(), shape, &lanes));
                }
            }
        }
        draft.declare_at_top(&self.declarations);
    }
}
