//! A scene or a test that names an `input`, with the options that `render` would take for it.

use std::path::{Component, Path, PathBuf};

use shadewright_engines::Platform;
use shadewright_frame::Size;
use shadewright_project::Address;
use shadewright_source::{Code, Diagnostic, Error, Files, Sources, tidy};

use super::cases::{ANY, colour, number, pair, whole_number};
use super::node::{Kind, Node};
use super::shaders::define;
use super::words::{ALPHAS, FILTERS, WRAPS};
use super::{SceneFile, beside, engine};
use crate::bare::built_in_picture;
use crate::error::placed;
use crate::{Options, Orbit, Scene};

/// The keys that stand for options.
pub(super) const OPTIONS: [&str; 19] = [
    "input",
    "engine",
    "vertex",
    "include_dirs",
    "defines",
    "set",
    "image",
    "textures",
    "filter",
    "wrap",
    "page",
    "tint",
    "mesh",
    "orbit",
    "output",
    "size",
    "alpha",
    "oversample",
    "mouse",
];

/// Scenes that name each other as their input may go round in a circle.
const MOST_NESTED: usize = 8;

/// An input, and how it is looked at.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// As [`Scene::open`] takes it.
    pub input: PathBuf,
    /// Those that have a key in a scene file are written.
    pub options: Options,
    /// The pointer, in pixels from the top left.
    pub mouse: Option<[f32; 2]>,
}

impl SceneFile {
    /// Opens what its `input` names.
    pub(super) fn open_input(
        &self,
        files: &dyn Files,
        option_files: &dyn Files,
        given: &Options,
    ) -> Result<Scene, Error> {
        let (mut options, mut mouse, mut named) = (given.clone(), None, None);
        for _ in 0..MOST_NESTED {
            let file: &Self = named.as_ref().unwrap_or(self);
            let place = |error| placed(&file.sources, error);
            let Some(node) = file.root.get("input") else {
                return super::build(file, files, option_files, &options)?.seen(
                    option_files,
                    &options,
                    mouse,
                );
            };
            let input = beside(&file.folder, node.text().map_err(place)?);
            let own = read_options(&file.root, &file.folder, &file.sources).map_err(place)?;
            options = options.over(&own);
            mouse = mouse.or(read_mouse(&file.root).map_err(place)?);
            let locate = |mut error: Error| match &error.diagnostics[..] {
                [Diagnostic { span: None, .. }] => place(node.place(error.diagnostics.remove(0))),
                _ => error,
            };
            if shadewright_project::Kind::of(&input) != shadewright_project::Kind::Toml {
                let scene = crate::import::open(files, &input, option_files, &options);
                let scene = scene.and_then(|it| it.seen(option_files, &options, mouse));
                let about = self.root.read("about", Node::text);
                let about = about.map_err(|error| placed(&self.sources, error))?;
                return Ok(Scene {
                    about: about.map(Into::into),
                    // A scene has only the values that it or its game gives.
                    is_games: false,
                    plain: None,
                    ..scene.map_err(locate)?
                });
            }
            named = Some(Self::read(files, &input).map_err(locate)?);
        }
        let message = format!("this leads through {MOST_NESTED} scenes that name an `input`");
        let error = self.root.refuse(Code::Limit, message);
        Err(placed(&self.sources, error.hint("do two name each other?")))
    }
}

impl Scene {
    fn seen(
        mut self,
        files: &dyn Files,
        options: &Options,
        mouse: Option<[f32; 2]>,
    ) -> Result<Self, Error> {
        self.mouse = mouse.map(|it| it.map(f64::from).into()).or(self.mouse);
        self.apply(files, options).map(|()| self)
    }
}

pub(super) fn read_mouse(table: &Node) -> Result<Option<[f32; 2]>, Diagnostic> {
    table.read("mouse", |node| {
        pair(node, |side| Ok(number(side, ANY)? as f32))
    })
}

pub(super) fn read_options(
    table: &Node,
    folder: &Path,
    sources: &Sources,
) -> Result<Options, Diagnostic> {
    let file = |node: &Node| node.text().map(|name| beside(folder, name));
    let picture = |node: &Node| match node.text()? {
        name if name == crate::live::KEYBOARD || built_in_picture(name.as_ref()).is_some() => {
            Ok(name.into())
        }
        _ => file(node),
    };
    let mesh = |node: &Node| match Path::new(node.text()?) {
        name if name.extension().is_none() => Ok(name.into()),
        _ => file(node),
    };
    let size = table.read("size", |node| {
        pair(node, |side| whole_number(side, 1..=65_535))
    })?;
    let include_dirs = table.get("include_dirs").map_or(&[][..], Node::items);
    let targets = Platform::ALL.map(|each| (each.name(), each));
    Ok(Options {
        engine: table.read("engine", engine)?,
        vertex: table.read("vertex", file)?,
        include_dirs: include_dirs.iter().map(file).collect::<Result<_, _>>()?,
        set: named(table, "set", |node| spelled(node, folder))?,
        defines: named(table, "defines", |node| {
            Ok(define(node, sources.text(node.span))?.1)
        })?,
        textures: named(table, "textures", picture)?,
        image: table.read("image", picture)?,
        filter: table.read("filter", |node| node.choice(FILTERS))?,
        wrap: table.read("wrap", |node| node.choice(WRAPS))?,
        tint: (table.read("tint", colour)?)
            .map(|it| std::array::from_fn(|at| it.get(at).copied().unwrap_or(1.0))),
        page: table.read("page", Node::switch)? == Some(true),
        mesh: table.read("mesh", mesh)?,
        orbit: table.read("orbit", orbit)?.unwrap_or_default(),
        output: table.read("output", |node| whole_number(node, 0..=255))?,
        size: size.map(|[width, height]| Size::new(width, height)),
        alpha: table.read("alpha", |node| node.choice(ALPHAS))?,
        oversample: table.read("oversample", |node| whole_number(node, 1..=16))?,
        platform: (table.read("target", |node| node.choice(&targets))?)
            .unwrap_or(Platform::Desktop),
        ..Options::default()
    })
}

fn orbit(node: &Node) -> Result<Orbit, Diagnostic> {
    let [round, over, back] = node.items() else {
        return Err(node.error("`orbit` takes three numbers, as in [30, 10, 0]"));
    };
    Ok(Orbit {
        round: (number(round, -1e6..=1e6)? as f32).to_radians(),
        over: (number(over, -180.0..=180.0)? as f32).to_radians(),
        back: number(back, -64.0..=64.0)? as f32,
    })
}

fn named<T>(
    table: &Node,
    key: &str,
    read: impl Fn(&Node) -> Result<T, Diagnostic>,
) -> Result<Vec<(String, T)>, Diagnostic> {
    let entries = table.entries_of(key)?.iter();
    entries
        .map(|entry| Ok((entry.name.clone(), read(entry)?)))
        .collect()
}

/// A value as `--set` takes it.
fn spelled(node: &Node, folder: &Path) -> Result<String, Diagnostic> {
    Ok(match &node.kind {
        Kind::Number(number) => number.to_string(),
        Kind::Switch(on) => on.to_string(),
        Kind::Text(text) => match text.trim().strip_prefix('@') {
            Some(name) => format!("@{}", beside(folder, name).display()),
            None => text.clone(),
        },
        Kind::List(items) => {
            let items = items.iter().map(|item| spelled(item, folder));
            items.collect::<Result<Vec<_>, _>>()?.join(",")
        }
        Kind::Table(_) => {
            let error = node.expected("numbers, a switch or a colour");
            return Err(error.hint("put a name that has a dot in quotes, as in \"lamp.tint\""));
        }
    })
}

/// How a scene in `folder` names a file or an input, on any system.
pub(super) fn relative(path: &Path, folder: &Path) -> String {
    let whole = |path: &Path| {
        let here = Path::new(".").join(path);
        tidy(&std::path::absolute(&here).unwrap_or(here))
    };
    let address = Address::parse(path);
    let (file, folder) = (whole(&address.file), whole(folder));
    let pairs = file.components().zip(folder.components());
    let shared = pairs.take_while(|(own, other)| own == other).count();
    let up = folder.components().skip(shared);
    let steps = (up.map(|_| Component::ParentDir)).chain(file.components().skip(shared));
    let file = match shared {
        // It is on another drive.
        0 => file.to_string_lossy().replace('\\', "/"),
        _ => Vec::from_iter(steps.map(|it| it.as_os_str().to_string_lossy())).join("/"),
    };
    let file = if file.is_empty() { ".".into() } else { file };
    Address {
        file: file.into(),
        ..address
    }
    .to_string()
}
