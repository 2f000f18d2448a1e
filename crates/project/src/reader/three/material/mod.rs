//! From the object that a page leaves to a shader, with all that it is drawn with.

mod buffers;
mod defines;
mod meshes;
mod shapes;
mod state;
mod textures;
mod uniforms;
mod view;

use shadewright_engines::{Engine, Prefix, Stages};
use shadewright_source::{Code, Error, SourceFile};

use super::library::added;
use super::module::Module;
use super::reach::{self, Standing};
use super::sites::{Form, Site};
use super::value::{At, Id, Value};
use super::walk::Walker;
use super::{FRAGMENT, READER, VERTEX, glslify, unsupported};
use crate::reader::text::{Spelling, Text};
use crate::reader::{engine, placed_message};
use crate::{Content, Place, Shader};

pub(super) const PATCH: &str =
    "this changes a material's shader while the page runs, as `onBeforeCompile` does";
pub(super) const CUSTOM: &str =
    "this shader is a patch to its `baseMaterial`, which the running page applies";

/// How many materials of different texts one site may give.
const MOST_OF_ONE_SITE: usize = 256;

/// A material's stages, as far as they are known. `None` is one that it does not have.
#[derive(Default)]
pub(super) struct Texts {
    pub vertex: Option<Text>,
    pub fragment: Option<Text>,
    pub object: Option<Id>,
}

impl Texts {
    fn new(walker: &mut Walker<'_>, stages: [Value; 2], object: Option<Id>) -> Self {
        let [vertex, fragment] = stages.map(|value| {
            let mut text = walker.text(Some(&value).filter(|it| !it.is_nullish())?);
            // A page's own chunks may include each other.
            for _ in 0..4 {
                for chunk in walker.objects[walker.window].fields.clone() {
                    if let Some(name) = chunk.name.strip_prefix(&added("ShaderChunk", "")) {
                        let own = walker.text(&chunk.value);
                        text = text.replace(&format!("#include <{name}>"), &own, true);
                    }
                }
            }
            Some(glslify::bundle(walker, text))
        });
        Self {
            vertex,
            fragment,
            object,
        }
    }

    pub fn of(walker: &mut Walker<'_>, id: Id) -> Self {
        let stages = [VERTEX, FRAGMENT].map(|it| walker.own(id, it));
        Self::new(walker, stages, Some(id))
    }

    /// A site's, if its expressions alone say what they are.
    pub fn skimmed<'a>(walker: &mut Walker<'a>, site: &Site<'a>) -> Option<Self> {
        let stages = site
            .stages
            .filter(|it| it[0].is_some() || site.form != Form::Assignments)?;
        walker.restart();
        (walker.doubt, walker.cause) = (None, None);
        let stages = stages.map(|it| it.map_or(Value::Undefined, |it| walker.evaluate(it)));
        let is_given =
            !stages[1].is_nullish() && stages[0].is_nullish() == site.stages?[0].is_none();
        let texts = Self::new(walker, stages, None);
        (is_given && texts.all().all(|it| it.is_known() && it.source().is_some())).then_some(texts)
    }

    /// Those of each different material that a site has made, or else none that is known.
    pub fn each(walker: &mut Walker<'_>, module: usize, site: &Site<'_>) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for id in reach::objects(walker, module, site)
            .into_iter()
            .take(MOST_OF_ONE_SITE)
        {
            let own = Self::of(walker, id);
            if all.iter().all(|it| it.plain() != own.plain()) {
                all.push(own);
            }
        }
        if all.iter().any(|it| it.plain().is_some()) {
            all.retain(|it| it.plain().is_some());
        }
        let unknown = || Self {
            fragment: Some(Text::unknown()),
            ..Self::default()
        };
        all.extend(all.is_empty().then(unknown));
        all
    }

    pub fn is_known(&self) -> bool {
        self.fragment.is_some() && self.all().all(|it| it.is_known())
    }

    fn plain(&self) -> Option<String> {
        self.fragment.as_ref()?.plain()
    }

    fn all(&self) -> impl Iterator<Item = &Text> {
        [&self.vertex, &self.fragment].into_iter().flatten()
    }

    pub fn spellings(&self) -> impl Iterator<Item = &Spelling> {
        self.all().flat_map(Text::spellings)
    }

    /// With only the stages.
    pub fn content(&self, walker: &Walker<'_>, module: &Module<'_>, site: &Site<'_>) -> Content {
        let place = module.host.place(site.span.start as usize);
        let refuse = |message| Content::Unreadable(place.error(Code::BadScript, message));
        let [vertex, fragment] =
            [(VERTEX, &self.vertex), (FRAGMENT, &self.fragment)].map(|(name, text)| {
                let written = self.object.and_then(|it| walker.objects[it].field(name));
                let place = written.map_or(place.clone(), |it| walker.place(it.at));
                Some(stage(walker, name, &place, text.as_ref()?))
            });
        let shader = |vertex, fragment| {
            let stages = Stages::pair(vertex, Some(fragment));
            let others = self
                .spellings()
                .filter(|it| it.file.name() != module.host.file.name());
            Shader {
                engine: Some(engine_for(walker, &stages)),
                parts: others.map(|it| it.file.name().into()).collect(),
                ..Shader::of(stages)
            }
        };
        let content = match (vertex.transpose(), fragment) {
            (Ok(Some(vertex)), Some(Ok(fragment))) => {
                Content::Shader(shader(Some(vertex), fragment))
            }
            _ if site.form == Form::Assignments => refuse(PATCH),
            (Ok(None), None) => refuse(
                "this material's `fragmentShader` cannot be known without running the script",
            ),
            (_, None) => refuse("this material has a `vertexShader` and no `fragmentShader`"),
            (_, Some(Err(error))) => Content::Unreadable(error),
            (Ok(_), Some(Ok(fragment))) => Content::Shader(shader(None, fragment)),
            (Err(error), Some(Ok(fragment))) => Content::NoVertex(shader(None, fragment), error),
        };
        match &content {
            Content::Shader(shader) => {
                unsupported(&shader.stages).map_or(content, Content::Unreadable)
            }
            _ => content,
        }
    }
}

/// That of the release which the texts need, or else the project's.
fn engine_for(walker: &Walker<'_>, stages: &Stages) -> Engine {
    let recognised = Engine::recognise(stages).ok();
    let needed = recognised.filter(|it| it.name() == READER.engine && it.release().is_some());
    let own = || {
        format!("{}@{}", READER.engine, walker.package.own_release?)
            .parse()
            .ok()
    };
    own().or(needed).unwrap_or(engine(READER.engine))
}

fn stage(walker: &Walker<'_>, name: &str, place: &Place, text: &Text) -> Result<SourceFile, Error> {
    let cause = match (text.source(), &walker.cause) {
        _ if text.is_too_large() || text.has_gap && walker.is_exhausted() => {
            "is too large to read".into()
        }
        (_, Some(cause)) if text.has_gap => format!("is imported, but {}", placed_message(cause)),
        _ if text.has_gap => "cannot be known without running the script".into(),
        (Some(source), _) if !source.code().trim().is_empty() => return Ok(source),
        (None, _) if text.plain().is_some_and(|it| it.contains("#include")) => {
            "is one of Three.js's own, which the running page puts together".into()
        }
        _ => "has no shader text of its own".to_owned(),
    };
    Err(place.error(Code::BadScript, format!("this material's `{name}` {cause}")))
}

/// One material's description, in the making.
struct Describer<'w, 'a> {
    walker: &'w mut Walker<'a>,
    material: Id,
    standing: Standing,
    shader: &'w mut Shader,
    /// The variables of a `GPUComputationRenderer` that it needs, in the order of its buffers.
    variables: &'w mut Vec<Id>,
}

/// Adds all that a page gives a material, besides its stages.
pub(super) fn describe(walker: &mut Walker<'_>, material: Id, shader: &mut Shader) {
    let mut variables = Vec::from_iter(walker.own(material, "@variable").id());
    shader.drawing.own_buffer = variables.first().map(|_| 0);
    let mut describer = Describer::new(walker, material, shader, &mut variables);
    describer.all();
    if let Some(cause) = describer.walker.cause.take() {
        let at = describer.walker.objects[material].at;
        describer.note(
            at,
            format!("some of its page was not read: {}", placed_message(&cause)),
        );
    }
    shader.drawing.buffers = buffers::all(walker, &mut variables, shader);
}

impl<'w, 'a> Describer<'w, 'a> {
    fn new(
        walker: &'w mut Walker<'a>,
        material: Id,
        shader: &'w mut Shader,
        variables: &'w mut Vec<Id>,
    ) -> Self {
        Self {
            standing: reach::standing(walker, material),
            walker,
            material,
            shader,
            variables,
        }
    }

    fn all(&mut self) {
        self.shader.stages.prefix = self.prefix();
        for name in [VERTEX, FRAGMENT] {
            if let Some(at) = self.walker.objects[self.material]
                .field(name)
                .and_then(|it| it.doubt)
            {
                self.note(
                    at,
                    format!("what the running page does to the `{name}` here is left out"),
                );
            }
        }
        self.defines();
        self.uniforms();
        self.computation();
        self.state();
    }

    fn field(&self, name: &str) -> Value {
        self.walker.own(self.material, name)
    }

    fn is_on(&self, name: &str) -> bool {
        self.field(name).truth() == Some(true)
    }

    /// Where an object was given a field, or else made.
    fn written(&self, id: Id, name: &str) -> At {
        let object = &self.walker.objects[id];
        object.field(name).map_or(object.at, |it| it.at)
    }

    /// Whether either stage has that text.
    fn has(&self, text: &str) -> bool {
        self.shader
            .stages
            .texts()
            .any(|it| it.code().contains(text))
    }

    fn note(&mut self, at: At, sentence: impl Into<String>) {
        let (place, sentence) = (self.walker.place(at), sentence.into());
        if self.shader.unhonoured.iter().all(|it| it.1 != sentence) {
            self.shader.unhonoured.push((place, sentence));
        }
    }

    /// Names the library's methods that were called on something, and not followed.
    fn note_unfollowed(&mut self, id: Id, what: &str) {
        for (at, method) in self.walker.objects[id].unfollowed.clone() {
            self.note(at, format!("what `{method}` does to {what} is left out"));
        }
    }

    /// The page's renderer, if it is seen to have one.
    fn renderer(&self) -> Option<Id> {
        self.walker.own(self.walker.window, "@renderer").id()
    }

    fn prefix(&self) -> Prefix {
        let object = &self.walker.objects[self.material];
        // A field that was not seen may be set by code that was not followed.
        let text = self.walker.modules[object.at.module]
            .0
            .semantic
            .source_text();
        let is_whole = object.is_material() && !object.is_partial;
        let absent = |name| (is_whole && !text.contains(&format!(".{name}"))).then_some(false);
        let version = self.field("glslVersion");
        Prefix {
            is_raw: object.is_material().then(|| object.is("RawShaderMaterial")),
            is_glsl3: match version.constant() {
                _ if matches!(version, Value::Undefined) => absent("glslVersion"),
                Some(name) => Some(name == "GLSL3"),
                None => version.plain().map(|it| it == "300 es"),
            },
            has_colours: match self.field("vertexColors") {
                Value::Undefined => absent("vertexColors"),
                given => given.truth(),
            },
        }
    }
}
