//! Every place that names one thing: in both stages, includes, macros and branches that are left out.
//!
//! One word may stand for several things, as in a macro's body or a file that two shaders include.
//! Those are then one for an editor, so the places are what is reached by going from a word to what
//! it stands for and on to that thing's other words, until nothing is new.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_glsl::tree::{Storage, Type, TypeId};
use shadewright_glsl::{Referent, identifiers};
use shadewright_source::{self as source, SourceFile, Span};

use crate::runs::Runs;
use crate::shader::{Shader, Standing};
use crate::view::{Name, View, Word};
use crate::{Document, Kind, Location, Reference, Workspace};

/// How many other ways through the `#if`s are read.
const MOST_VARIANTS: usize = 64;

/// A file, and where a word starts in it.
pub(crate) type Place = (PathBuf, usize);

/// What a word stands for within one shader.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Thing {
    /// In one stage.
    Own(usize, Referent),
    /// All the overloads of a stage's function.
    Functions(usize),
    Macro(usize),
    /// What the stages link by name: a uniform, a varying, or with its struct's name a part of one.
    Linked(Kind, String),
}

#[derive(Clone)]
pub(crate) struct Occurrence {
    /// Indices into the shaders and one's stages.
    pub shader: usize,
    pub stage: usize,
    thing: Thing,
    /// `None` for a macro.
    pub referent: Option<Referent>,
    pub kind: Kind,
    pub span: Span,
    /// `None` if the user did not spell it as it is.
    pub place: Option<Place>,
    pub declares: bool,
    pub is_built_in: bool,
    /// Whether the game may know it by its name.
    pub is_outward: bool,
}

/// A word of the same spelling that no stage looked up.
pub(crate) struct Stray {
    pub place: Option<Place>,
    /// Whether it is one of the uses, if that can be told.
    pub belongs: Option<bool>,
}

pub(crate) struct Uses {
    pub name: String,
    /// The shaders as they are, and then with other conditions assumed.
    pub shaders: Vec<Arc<Shader>>,
    pub own: Vec<Occurrence>,
    /// Of other things with the same name.
    others: Vec<Occurrence>,
}

impl<'a> View<'a> {
    /// The structs that the stage's uniforms and varyings are made of.
    fn linked_structs(self) -> FxHashSet<TypeId> {
        let tree = self.tree();
        let globals = tree.globals.iter().map(|&it| &tree[it]);
        let linked = globals.filter(|it| it.storage != Storage::Global);
        let (mut waiting, mut seen) =
            (Vec::from_iter(linked.map(|it| it.ty)), FxHashSet::default());
        while let Some(ty) = waiting.pop() {
            match tree[ty] {
                Type::Array { element, .. } => waiting.push(element),
                Type::Struct(id) if seen.insert(ty) => {
                    waiting.extend(tree[id].fields.iter().map(|it| it.ty))
                }
                _ => {}
            }
        }
        seen
    }

    pub fn place(self, span: Span) -> Option<Place> {
        let exact = self.shader.runs.get(&span.file)?.exact(span.range())?;
        Some((exact.path, exact.range.start))
    }

    /// Its words of that spelling which may be names of the shader's.
    pub fn spellings(self, name: &str) -> Vec<(Word<'a>, Span)> {
        if !self.source().code().contains(name) {
            return Vec::new();
        }
        let all = self
            .words()
            .filter(|it| it.token.text == name && it.is_code());
        all.map(|it| (it, Span::new(self.file, it.token.range())))
            .collect()
    }
}

/// Whether a line tests a macro, which the game may then define.
fn tests(word: &Word<'_>) -> bool {
    word.directive.starts_with("if") || word.directive == "elif"
}

fn occurrences(index: usize, shader: &Shader, name: &str, all: &mut Vec<Occurrence>) {
    let mut stages = Vec::from_iter(shader.views());
    stages.dedup_by_key(|it| it.stage);
    for view in stages {
        let (stage, sources, linked) = (view.stage, view.sources(), view.linked_structs());
        for mention in &view.analysis().scopes.mentions {
            let (referent, span) = (mention.referent, mention.span);
            let is_named = view.declared(referent).map_or_else(
                || referent == Referent::BuiltinFunction && sources.text(span) == name,
                |it| it.0 == name,
            );
            if !is_named {
                continue;
            }
            let (kind, is_built_in) = (
                view.kind(referent),
                view.own_declaration(referent).is_none(),
            );
            let owner = |ty| {
                view.struct_of(ty)
                    .map_or(String::new(), |it| it.name.clone())
            };
            let thing = match referent {
                Referent::Function(_) if !is_built_in => Thing::Functions(stage),
                Referent::Variable(_) if view.is_shared(referent) => {
                    Thing::Linked(kind, String::new())
                }
                Referent::Struct(ty) | Referent::Field(ty, _) if linked.contains(&ty) => {
                    Thing::Linked(kind, owner(ty))
                }
                _ => Thing::Own(stage, referent),
            };
            all.push(Occurrence {
                shader: index,
                stage,
                is_outward: matches!(thing, Thing::Linked(Kind::Uniform | Kind::Field, _)),
                thing,
                referent: Some(referent),
                kind,
                span,
                place: view.place(span).filter(|_| sources.text(span) == name),
                declares: mention.declares,
                is_built_in,
            });
        }
    }
    for view in shader.views() {
        for (word, span) in view.spellings(name) {
            let Name::Macro(_) = view.name(&word) else {
                continue;
            };
            let defines = view
                .tree()
                .defines
                .iter()
                .filter(|it| view.sources().text(it.name) == name);
            all.push(Occurrence {
                shader: index,
                stage: view.stage,
                thing: Thing::Macro(view.stage),
                referent: None,
                kind: Kind::Macro,
                span,
                place: view.place(span),
                declares: word.directive == "define" && word.before == "define",
                is_built_in: defines.clone().all(|it| view.sources().is_hidden(it.name)),
                is_outward: tests(&word),
            });
        }
    }
}

impl Uses {
    /// In those shaders alone.
    fn among(shaders: Vec<Arc<Shader>>, name: &str, start: &Place) -> Self {
        let mut all = Vec::new();
        for (index, shader) in shaders.iter().enumerate() {
            occurrences(index, shader, name, &mut all);
        }
        let mut by_place = FxHashMap::<_, Vec<_>>::default();
        let mut by_thing = FxHashMap::<_, Vec<_>>::default();
        for (at, it) in all.iter().enumerate() {
            by_place.entry(it.place.as_ref()).or_default().push(at);
            by_thing.entry((it.shader, &it.thing)).or_default().push(at);
        }
        by_place.remove(&None);
        let mut waiting = by_place.remove(&Some(start)).unwrap_or_default();
        let mut is_reached = vec![false; all.len()];
        while let Some(at) = waiting.pop() {
            is_reached[at] = true;
            waiting.extend(
                by_thing
                    .remove(&(all[at].shader, &all[at].thing))
                    .into_iter()
                    .flatten(),
            );
            waiting.extend(
                by_place
                    .remove(&all[at].place.as_ref())
                    .into_iter()
                    .flatten(),
            );
        }
        let mut is_reached = is_reached.into_iter();
        let (own, others) = all
            .into_iter()
            .partition(|_| is_reached.next() == Some(true));
        Self {
            name: name.into(),
            shaders,
            own,
            others,
        }
    }

    /// Also in the branches that are left out, and in the game's other shaders that share a text.
    pub fn everywhere(
        workspace: &Workspace<'_>,
        shaders: Vec<Arc<Shader>>,
        name: &str,
        start: &Place,
    ) -> Self {
        let mut uses = Self::among(shaders, name, start);
        let (mut searched, mut varied, mut variants) = (BTreeSet::new(), BTreeSet::new(), 0);
        loop {
            let mut more = Vec::new();
            let paths = uses
                .own
                .iter()
                .filter_map(|it| Some(it.place.as_ref()?.0.clone()));
            for path in paths.filter(|it| !uses.is_local() && searched.insert(it.clone())) {
                more.extend(workspace.sharers(&path));
            }
            let mut known = uses.shaders.clone();
            more.retain(|new| {
                let is_new = known.iter().all(|it| !is_same(it, new));
                known.extend(is_new.then(|| new.clone()));
                is_new
            });
            let mut concerned = uses.concerned();
            concerned.extend(
                (uses.own.is_empty())
                    .then_some(0..uses.shaders.len())
                    .into_iter()
                    .flatten(),
            );
            for index in concerned.into_iter().filter(|&it| varied.insert(it)) {
                let shader = &uses.shaders[index];
                for assumed in unread_branches(shader, name)
                    .into_iter()
                    .take(MOST_VARIANTS - variants)
                {
                    let mut recipe = shader.recipe.clone();
                    (recipe.engine, recipe.options.assumed) =
                        (Some(shader.reading.engine), assumed);
                    more.push(Arc::new(Shader::new(workspace, recipe)));
                    variants += 1;
                }
            }
            if more.is_empty() {
                return uses;
            }
            uses = Self::among([uses.shaders, more].concat(), name, start);
        }
    }

    pub fn is_local(&self) -> bool {
        (self.own.iter()).all(|it| {
            it.referent.is_some_and(|referent| {
                let Referent::Variable(id) = referent else {
                    return false;
                };
                matches!(
                    self.view(it).tree()[id].storage,
                    Storage::Local | Storage::Parameter(_)
                )
            })
        })
    }

    /// The indices of the shaders that have the thing.
    pub fn concerned(&self) -> BTreeSet<usize> {
        self.own.iter().map(|it| it.shader).collect()
    }

    /// Some text of an occurrence's stage.
    pub fn view(&self, of: &Occurrence) -> View<'_> {
        let mut views = self.shaders[of.shader].views();
        views
            .find(|it| it.stage == of.stage)
            .expect("it was found in one")
    }

    /// Whether the thing is what its name would mean at an offset.
    pub fn is_visible(&self, view: View<'_>, offset: usize) -> Option<bool> {
        let visible = view
            .analysis()
            .scopes
            .visible(view.sources(), view.file, offset);
        let place = view.place(visible.iter().rfind(|it| it.name == self.name)?.span);
        Some(place.is_some() && self.own.iter().any(|it| it.place == place))
    }

    /// Such as those in a macro that is never used, or in a statement that is half typed.
    pub fn strays(&self) -> Vec<Stray> {
        let all = self.own.iter().chain(&self.others);
        let mut seen = FxHashSet::from_iter(all.filter_map(|it| it.place.clone()));
        let is_field = self.own.iter().any(|it| it.kind == Kind::Field);
        let (is_local, is_alone) = (self.is_local(), self.others.is_empty());
        let mut strays = Vec::new();
        for view in self
            .concerned()
            .into_iter()
            .flat_map(|it| self.shaders[it].views())
        {
            for (word, span) in view.spellings(&self.name) {
                let (place, offset) = (view.place(span), word.token.start);
                if word.is_macro_parameter()
                    || place.as_ref().is_some_and(|it| !seen.insert(it.clone()))
                {
                    continue;
                }
                let is_heading = view.shader.kind.is_some()
                    && crate::complete::heading_place(&view.code_before(offset)).is_some();
                let belongs = if is_heading
                    || word.before == "group_uniforms"
                    || is_field != (word.before == ".")
                {
                    Some(false)
                } else if is_field || !view.is_active(offset) && !is_local {
                    is_alone.then_some(true)
                } else {
                    Some(self.is_visible(view, offset).unwrap_or(!is_local))
                };
                strays.push(Stray { place, belongs });
            }
        }
        strays
    }

    /// A word of the same spelling in a text that may be joined to one of the thing's, and was
    /// not: by an `#include` that is left out or that nothing reads, or by the running game.
    pub fn unread(&self, workspace: &Workspace<'_>) -> Option<Location> {
        let places = Vec::from_iter(self.own.iter().filter_map(|it| it.place.as_ref()));
        let paths = BTreeSet::from_iter(places.iter().map(|it| &it.0));
        let spelled = |text: &SourceFile| {
            let (at, _) = identifiers(text.code()).find(|it| it.1 == self.name)?;
            let at = text.code_range().start + at;
            Runs::of(workspace, text).near(at..at)
        };
        let has_ours = |text: &SourceFile| {
            let runs = Runs::of(workspace, text);
            places.iter().any(|it| runs.offset(&it.0, it.1).is_some())
        };
        let in_file = |path: PathBuf| match source::Kind::of(&path).is_host() {
            true => {
                let mut all = workspace.recipes(&path);
                all.retain(|it| it.standing == Standing::Template);
                let texts = all.iter().flat_map(|it| it.stages.texts());
                let mut words = texts.filter(|it| has_ours(it)).filter_map(spelled);
                words.find(|it| !places.contains(&&(it.path.clone(), it.range.start)))
            }
            false if self.shaders.iter().any(|it| it.reads(&path)) => None,
            false => spelled(&workspace.source(&path)?),
        };
        let joined = |path: &PathBuf| {
            let mut all = workspace.includes(path);
            all.extend(workspace.users(path).into_iter().filter(|user| {
                source::Kind::of(user).is_host() || !workspace.includes(user).is_empty()
            }));
            all.into_iter().chain([path.clone()])
        };
        let paths = paths.into_iter().filter(|_| !self.is_local());
        paths.flat_map(joined).find_map(in_file)
    }

    pub fn location(&self, (path, start): &Place) -> Location {
        let (path, range) = (path.clone(), *start..start + self.name.len());
        Location { path, range }
    }

    /// Each place once and in order, with whether it declares the thing.
    pub fn places(&self, strays: &[Stray]) -> BTreeMap<Place, bool> {
        let strays = strays.iter().filter(|it| it.belongs == Some(true));
        let mut all = BTreeMap::from_iter(strays.filter_map(|it| Some((it.place.clone()?, false))));
        for it in &self.own {
            if let Some(place) = &it.place {
                *all.entry(place.clone()).or_default() |= it.declares;
            }
        }
        all
    }
}

fn is_same(one: &Shader, other: &Shader) -> bool {
    let texts = |it: &Shader| {
        let each = it.reading.stages.texts();
        Vec::from_iter(each.map(|it| (source::tidy(it.name().as_ref()), it.code_range())))
    };
    let (a, b) = (&one.reading, &other.reading);
    (a.engine, &a.options.defines, texts(one)) == (b.engine, &b.options.defines, texts(other))
        && a.stages
            .texts()
            .zip(b.stages.texts())
            .all(|(a, b)| a.code() == b.code())
}

/// What to assume, so that each word of that spelling which no stage compiles is compiled once.
fn unread_branches(shader: &Shader, name: &str) -> BTreeSet<crate::branches::Assumptions> {
    let mut fewest = BTreeMap::<Place, crate::branches::Assumptions>::new();
    for view in shader
        .views()
        .filter(|_| shader.reading.options.assumed.is_empty())
    {
        let words = view.spellings(name);
        let offsets = Vec::from_iter(words.iter().map(|it| it.0.token.start));
        for ((_, span), own) in words.iter().zip(view.assumptions(&offsets)) {
            let Some(place) = view.place(*span) else {
                continue;
            };
            if fewest.get(&place).is_none_or(|it| own.len() < it.len()) {
                fewest.insert(place, own);
            }
        }
    }
    fewest.into_values().filter(|it| !it.is_empty()).collect()
}

impl Workspace<'_> {
    /// Every shader of a file's game that reads it.
    fn sharers(&self, path: &Path) -> Vec<Arc<Shader>> {
        let mut files = self.beside(path, 1);
        files.retain(|it| {
            let stages = || self.known.project.stages(self.files(), it, None);
            source::Kind::of(it).is_shader() && stages().is_ok_and(|it| self.has_text(&it, path))
        });
        let all = BTreeSet::from_iter(
            files
                .into_iter()
                .chain(self.users(path))
                .chain([path.into()]),
        );
        all.iter()
            .flat_map(|it| self.shaders_reading(it, path))
            .collect()
    }
}

/// The word that a search starts from.
pub(crate) struct Start<'a> {
    pub view: View<'a>,
    pub word: Word<'a>,
    pub place: Place,
}

impl Start<'_> {
    /// Its places, if it is a macro's parameter.
    pub fn as_parameter(&self) -> Option<Vec<Reference>> {
        let Name::MacroParameter(first) = self.view.name(&self.word) else {
            return None;
        };
        let all = self.view.spellings(self.word.token.text).into_iter();
        let own = all.filter(|it| {
            it.0.token.directive == self.word.token.directive && it.0.is_macro_parameter()
        });
        let each = own.filter_map(|(word, span)| {
            let (location, is_declaration) = (
                self.view.runs.exact(span.range())?,
                word.token.start == first,
            );
            Some(Reference {
                location,
                is_declaration,
            })
        });
        Some(each.collect())
    }
}

impl Document<'_> {
    pub(crate) fn start_at(&self, at: usize) -> Option<Start<'_>> {
        let (view, word) = self.word_at(at)?;
        let place = view.place(Span::new(view.file, word.token.range()))?;
        word.is_code().then_some(Start { view, word, place })
    }

    /// The name at an offset wherever this file has it. It reads nothing more, so it is quick.
    pub fn highlights(&self, at: usize) -> Vec<Range<usize>> {
        let Some(start) = self.start_at(at) else {
            return Vec::new();
        };
        let all = start.as_parameter().unwrap_or_else(|| {
            let uses = Uses::among(self.shaders.clone(), start.word.token.text, &start.place);
            uses.references(&[])
        });
        let own = all.into_iter().filter(|it| *it.location.path == *self.path);
        own.map(|it| it.location.range).collect()
    }

    /// Every place that names what the word at an offset does, and for a uniform the lines of the
    /// game that set it. It may read the whole game.
    pub fn references(&self, at: usize) -> Vec<Reference> {
        let Some(start) = self.start_at(at) else {
            return Vec::new();
        };
        start.as_parameter().unwrap_or_else(|| {
            let (workspace, name) = (self.workspace.afresh(), start.word.token.text);
            let uses = Uses::everywhere(&workspace, self.shaders.clone(), name, &start.place);
            let mut all = uses.references(&uses.strays());
            let sites = crate::game::sites(&workspace, &uses).into_iter();
            all.extend(sites.map(|it| Reference {
                location: it.location,
                is_declaration: false,
            }));
            all
        })
    }

    /// Those that declare it, and those that are in no shader.
    pub(crate) fn outer_references(&self, at: usize) -> Vec<Location> {
        let Some(start) = self.start_at(at) else {
            return Vec::new();
        };
        let workspace = self.workspace.afresh();
        let uses = Uses::everywhere(
            &workspace,
            self.shaders.clone(),
            start.word.token.text,
            &start.place,
        );
        let declarations = uses
            .references(&[])
            .into_iter()
            .filter(|it| it.is_declaration);
        let sites = crate::game::sites(&workspace, &uses).into_iter();
        declarations
            .map(|it| it.location)
            .chain(sites.map(|it| it.location))
            .collect()
    }
}

impl Uses {
    fn references(&self, strays: &[Stray]) -> Vec<Reference> {
        let each = |(place, is_declaration)| Reference {
            location: self.location(&place),
            is_declaration,
        };
        self.places(strays).into_iter().map(each).collect()
    }
}
