//! The lines of a game that name a shader's uniform or macro.
//!
//! The [`forms`] find each line that looks like one. Where other shaders have the same name,
//! `project` says whose a line is, and else the files that name each other do. A line that stays
//! in doubt stops a rename.

mod forms;
mod godot;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadewright_engines::Stages;
use shadewright_project::{Address, Content, HOST_BYTES, Material};
use shadewright_source::{self as source, SourceFile};

use self::forms::{Form, Found};
use crate::load::names_file;
use crate::runs::Runs;
use crate::uses::Uses;
use crate::{Edit, Kind, Location, Refusal, Workspace};

/// How many materials with a uniform of one name are opened.
const MOST_OPENED: usize = 400;

/// A line that sets it, or may.
pub(crate) struct Site {
    pub location: Location,
    form: Form,
    is_sure: bool,
}

/// Where `project` says that a material gets a value, and whether it is sure to.
type Claim = (Arc<Path>, usize, bool);

/// The materials that have our uniform, or those that have another of its name.
#[derive(Default)]
struct Side {
    inputs: BTreeSet<PathBuf>,
    /// Those of their texts and of their addresses.
    files: BTreeSet<PathBuf>,
    claims: Vec<Claim>,
}

impl Side {
    fn add(&mut self, workspace: &Workspace<'_>, input: PathBuf, stages: &Stages) {
        let own = [Address::parse(&input).file].into_iter();
        let all = own.chain(stages.texts().map(|it| it.name().into()));
        self.files
            .extend(all.map(|it| workspace.host(&it).0.to_path_buf()));
        self.inputs.insert(input);
    }

    fn open(&mut self, workspace: &Workspace<'_>, name: &str) {
        let each = self.inputs.iter().take(MOST_OPENED);
        self.claims = each.flat_map(|it| claims(workspace, it, name)).collect();
    }

    /// 2 if it is sure to get what is set at a place, 1 if it may, and else 0.
    fn claim(&self, place: &Location, text: &str) -> u8 {
        let (_, line) = SourceFile::user("", text).line_at(place.range.start);
        let own = self
            .claims
            .iter()
            .filter(|it| *it.0 == *place.path && line.contains(&it.1));
        own.map(|it| 1 + u8::from(it.2)).max().unwrap_or(0)
    }

    /// Whether a file holds one of its materials, names one, or is a script of a scene that has one.
    fn is_near(&self, workspace: &Workspace<'_>, path: &Path, text: &str) -> bool {
        let stem = |it: &Path| {
            it.file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        };
        let own = path.file_name().unwrap_or_default().to_string_lossy();
        self.claims.iter().any(|it| *it.0 == *path)
            || self.files.iter().any(|file| {
                let is_scene = source::Kind::of(file) == source::Kind::GodotResource;
                let is_asset = source::Kind::of(file) == source::Kind::GameMakerStage;
                file == path
                    || names_file(text, &stem(file))
                    || is_asset && forms::words(text, &stem(file)).next().is_some()
                    || is_scene && workspace.text(file).is_some_and(|it| names_file(&it, &own))
            })
    }
}

fn claims(workspace: &Workspace<'_>, input: &Path, name: &str) -> Vec<Claim> {
    let Ok((material, _)) = workspace.known.project.open(workspace.files(), input, None) else {
        return Vec::new();
    };
    let settings = match &material.content {
        Content::Shader(it) | Content::NoVertex(it, _) => Vec::from_iter(&it.settings),
        Content::Passes(passes) => passes.all.iter().flat_map(|it| &it.settings).collect(),
        Content::Unreadable(_) => Vec::new(),
    };
    let own = settings
        .into_iter()
        .filter(|it| it.name.split(['.', '[']).next() == Some(name));
    let each = own.map(|it| {
        let (path, mark) = workspace.host(it.place.file.name().as_ref());
        (path, it.place.offset + mark, it.must_fit)
    });
    each.collect()
}

struct Game<'a> {
    workspace: &'a Workspace<'a>,
    uses: &'a Uses,
    /// The name of the scripts' tables that hold such names.
    holder: &'static str,
    texts: Vec<(Arc<Path>, Arc<str>)>,
    ours: Side,
}

impl<'a> Game<'a> {
    /// `None` if no game can know the thing by its name.
    fn of(workspace: &'a Workspace<'a>, uses: &'a Uses) -> Option<Self> {
        let outward = uses
            .own
            .iter()
            .find(|it| it.is_outward && !it.is_built_in && it.kind != Kind::Field)?;
        let mut ours = Side::default();
        let mut paths = BTreeSet::new();
        for shader in uses.concerned().into_iter().map(|it| &uses.shaders[it]) {
            ours.add(
                workspace,
                shader.recipe.input.clone(),
                &shader.recipe.stages,
            );
            paths.extend(
                workspace
                    .game_files(&Address::parse(&shader.recipe.input).file)
                    .iter()
                    .cloned(),
            );
        }
        let wanted = paths.into_iter().filter(|it| forms::may_name(it));
        Some(Self {
            holder: if outward.kind == Kind::Macro {
                "defines"
            } else {
                "uniforms"
            },
            texts: wanted
                .filter_map(|it| Some((workspace.host(&it).0, workspace.text(&it)?)))
                .collect(),
            workspace,
            uses,
            ours,
        })
    }

    fn found(&self, name: &str) -> Vec<(&Arc<Path>, &str, Found)> {
        let each = self.texts.iter().flat_map(|(path, text)| {
            let all = forms::find(path, text, name, self.holder).into_iter();
            all.map(move |it| (path, &**text, it))
        });
        each.collect()
    }

    /// One of Godot's that has the name, or is compressed and so may have it.
    fn binary_resource(&self) -> Option<PathBuf> {
        let first = self.ours.files.first()?;
        let mut shaders = self.uses.shaders.iter();
        shaders.any(|it| it.kind.is_some()).then_some(())?;
        let name = format!("/{}\0", self.uses.name);
        let may_set = |path: &&PathBuf| {
            let bytes = source::read_bytes(self.workspace.files(), path, HOST_BYTES);
            bytes.map_or(true, |it| {
                it.starts_with(b"RSCC") || it.windows(name.len()).any(|it| it == name.as_bytes())
            })
        };
        let all = self.workspace.game_files(first);
        let is_binary = |it: &&PathBuf| source::Kind::of(it) == source::Kind::BINARY_RESOURCE;
        all.iter().filter(is_binary).find(may_set).cloned()
    }

    fn is_ours(&self, material: &Material) -> bool {
        let declarations = self.uses.own.iter().filter(|it| it.declares);
        let places = Vec::from_iter(declarations.filter_map(|it| it.place.as_ref()));
        let declares = |text: &SourceFile| {
            let runs = Runs::of(self.workspace, text);
            places
                .iter()
                .any(|(path, at)| runs.offset(path, *at).is_some())
        };
        let Some(own) = material.shader().map(|it| &it.stages) else {
            return false;
        };
        let code = |it: &Stages| it.fragment.as_ref().map(|it| it.code().to_owned());
        let name = |it: &Stages| {
            it.fragment
                .as_ref()
                .map(|it| self.workspace.host(it.name().as_ref()).0)
        };
        let is_same = |it: &Stages| name(it) == name(own) && code(it) == code(own);
        own.texts().any(declares)
            || self
                .uses
                .concerned()
                .iter()
                .any(|&it| is_same(&self.uses.shaders[it].recipe.stages))
    }

    /// Sorts the game's materials that have the name, and gives those that are not ours.
    fn rivals(&mut self) -> Side {
        let (workspace, mut rivals) = (self.workspace, Side::default());
        let first = self.ours.files.first().cloned().unwrap_or_default();
        let project = &workspace.known.project;
        let inventory = match project.root(workspace.files(), &first) {
            Some(root) => Vec::from_iter(project.search(workspace.files(), &root)),
            None => (self
                .texts
                .iter()
                .filter_map(|it| project.search(workspace.files(), &it.0)))
            .collect(),
        };
        for material in inventory
            .iter()
            .flat_map(|it| it.materials.iter().chain(&it.shaders))
        {
            let Some(shader) = material.shader() else {
                continue;
            };
            let has_name =
                |it: &SourceFile| forms::words(it.code(), &self.uses.name).next().is_some();
            if self.is_ours(material) {
                self.ours
                    .add(workspace, material.address.input(), &shader.stages);
            } else if shader.stages.texts().any(has_name) {
                rivals.add(workspace, material.address.input(), &shader.stages);
            }
        }
        rivals
    }

    fn sites(&mut self) -> Vec<Site> {
        let (workspace, name) = (self.workspace, &self.uses.name);
        let own = self.uses.places(&[]);
        let is_rival = |(path, _, it): &(&Arc<Path>, &str, Found)| {
            it.form == Form::Declaration && !own.contains_key(&(path.to_path_buf(), it.start))
        };
        let is_shared = self.found(name).iter().any(is_rival);
        let mut rivals = if is_shared {
            self.rivals()
        } else {
            Side::default()
        };
        self.ours.open(workspace, name);
        rivals.open(workspace, name);
        let mut all = Vec::new();
        for (
            path,
            text,
            Found {
                start,
                form,
                is_foreign,
            },
        ) in self.found(name)
        {
            let location = Location {
                path: path.to_path_buf(),
                range: start..start + name.len(),
            };
            if form == Form::Declaration || own.contains_key(&(location.path.clone(), start)) {
                continue;
            }
            let [ours, theirs] = [&self.ours, &rivals].map(|it| it.claim(&location, text));
            let is_near = || [&self.ours, &rivals].map(|it| it.is_near(workspace, path, text));
            let serves_several = || godot::serves_several(&self.texts, path, text);
            let is_ours = match (ours.cmp(&theirs), form) {
                (_, Form::Setter) if is_shared && serves_several() => None,
                (std::cmp::Ordering::Less, _) => Some(false),
                (_, Form::Word) if ours == 0 => {
                    let [ours, theirs] = is_near();
                    (!ours && (theirs || !forms::sets_uniforms(text))).then_some(false)
                }
                (_, Form::Lookalike) if ours == 0 => (is_near() == [false, true]).then_some(false),
                (std::cmp::Ordering::Greater, _) => Some(true),
                _ if is_foreign => (!is_near()[0]).then_some(false),
                _ if !is_shared => Some(true),
                _ => match is_near() {
                    [ours, theirs] if ours != theirs => Some(ours),
                    _ => None,
                },
            };
            all.extend((is_ours != Some(false)).then_some(Site {
                location,
                form,
                is_sure: is_ours.is_some(),
            }));
        }
        all
    }
}

/// The lines that set a uniform or define a macro, or may.
pub(crate) fn sites(workspace: &Workspace<'_>, uses: &Uses) -> Vec<Site> {
    let Some(mut game) = Game::of(workspace, uses) else {
        return Vec::new();
    };
    let mut all = game.sites();
    all.retain(|it| it.is_sure || it.form != Form::Word);
    // A name that is put together stands nowhere, but its value does.
    for (path, at, _) in game
        .ours
        .claims
        .iter()
        .filter(|_| all.is_empty())
        .collect::<Vec<_>>()
    {
        let location = Location {
            path: path.to_path_buf(),
            range: *at..*at,
        };
        if all.iter().all(|it| it.location != location) {
            all.push(Site {
                location,
                form: Form::Word,
                is_sure: false,
            });
        }
    }
    all
}

/// What must change in the game, besides those edits of its shaders.
pub(crate) fn edits(
    workspace: &Workspace<'_>,
    uses: &Uses,
    shaders: &[Edit],
    new: &str,
) -> Result<Vec<Edit>, Refusal> {
    let old = &uses.name;
    let refuse = |place: &Location, what: &str| {
        Err(Refusal(format!(
            "{} {what}, so rename `{old}` by hand",
            workspace.line_of(place)
        )))
    };
    if let Some(field) = uses
        .own
        .iter()
        .find(|it| it.is_outward && it.kind == Kind::Field)
    {
        let home = Address::parse(&uses.shaders[field.shader].recipe.input).file;
        for path in workspace.game_files(&home).iter() {
            let text = workspace
                .text(path)
                .filter(|_| forms::may_name(path))
                .unwrap_or_default();
            let is_code = |at: usize| {
                shaders
                    .iter()
                    .any(|it| it.location.path == *path && it.location.range.start == at)
            };
            if let Some(at) = forms::fields(path, &text, old)
                .into_iter()
                .find(|&it| !is_code(it))
            {
                return refuse(
                    &Location {
                        path: path.clone(),
                        range: at..at,
                    },
                    "may set that field of a uniform",
                );
            }
        }
    }
    let Some(mut game) = Game::of(workspace, uses) else {
        return Ok(Vec::new());
    };
    for edit in shaders {
        let text = workspace.text(&edit.location.path).unwrap_or_default();
        if forms::line_before(&text, edit.location.range.start)
            .trim_start()
            .starts_with("global ")
        {
            return refuse(&edit.location, "declares a uniform of the whole project");
        }
    }
    if let Some(path) = game.binary_resource() {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        return Err(Refusal(format!(
            "{name} may set `{old}`, and is not text; save it as .tres or .tscn, or rename by hand"
        )));
    }
    let mut edits = Vec::new();
    for Site {
        location,
        form,
        is_sure,
    } in game.sites()
    {
        let text = match form {
            _ if !is_sure => {
                return refuse(
                    &location,
                    "may set this shader's, or may mean something else",
                );
            }
            Form::Shorthand => format!("{new}: {old}"),
            _ => new.into(),
        };
        edits.push(Edit { location, text });
    }
    if let Some(place) = godot::computed_setter(&game.texts, old) {
        return refuse(&place, "works out a name that may be this one");
    }
    let is_edited = |path: &Path| edits.iter().any(|it| it.location.path == path);
    let mut taken = game
        .found(new)
        .into_iter()
        .filter(|it| matches!(it.2.form, Form::Setter | Form::Shorthand | Form::Lookalike));
    let mut after = workspace.afresh();
    after.apply(&[shaders, &edits].concat());
    after.refresh();
    if let Some((path, _, it)) =
        taken.find(|it| is_edited(it.0) && source::Kind::of(it.0) == source::Kind::Script)
    {
        let place = Location {
            path: path.to_path_buf(),
            range: it.start..it.start,
        };
        return Err(Refusal(format!(
            "{} sets a `{new}` already",
            workspace.line_of(&place)
        )));
    }
    let before = std::mem::take(&mut game.ours.claims);
    game.ours.open(&after, old);
    let left = game.ours.claims.iter().find(|it| it.2).cloned();
    game.ours.open(&after, new);
    let lost = before
        .last()
        .filter(|_| game.ours.claims.len() < before.len());
    match left.as_ref().or(lost) {
        Some((path, at, _)) => {
            let place = Location {
                path: path.to_path_buf(),
                range: *at..*at,
            };
            refuse(&place, "sets it under a name that is not spelled out there")
        }
        None => Ok(edits),
    }
}
