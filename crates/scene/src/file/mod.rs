//! Scene files: the TOML that `docs/manual/scenes.md` describes.

pub(crate) mod atlas;
mod blend;
pub(crate) mod cases;
mod draws;
mod node;
mod numbers;
mod order;
mod pictures;
mod shaders;
mod steps;
mod tiles;
pub(crate) mod view;
mod words;
mod world;
pub mod write;

use std::path::{Path, PathBuf};

use shadewright_engines::Engine;
use shadewright_frame::Size;
use shadewright_source::{Code, Diagnostic, Error, FileId, Files, SourceFile, Sources, read_text};

use self::node::{Kind, Node};
use crate::error::{fault, placed};
use crate::model::DEFAULT_SIZE;
use crate::numbers::{Compiler, Expected, Level};
use crate::open::check_output_size;
use crate::{Alpha, Options, Scene};

const FORMAT: f64 = 1.0;

/// The top-level keys that are not tables.
const SETTINGS: [&str; 11] = [
    "format",
    "about",
    "engine",
    "size",
    "duration",
    "alpha",
    "clear",
    "mouse",
    "filter",
    "wrap",
    "functions",
];
const TABLES: [&str; 11] = [
    "controls", "values", "draw", "shaders", "images", "pages", "surfaces", "camera", "cameras",
    "light", "test",
];

/// Why a scene file was refused.
enum Failure {
    /// It points into the scene's own texts, or nowhere.
    Scene(Box<Diagnostic>),
    /// It comes with the texts of a shader.
    Shader(Error),
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Scene(Box::new(diagnostic))
    }
}

/// A scene file as it is being read.
struct Reader<'a> {
    files: &'a dyn Files,
    /// Where the paths in `options` are.
    option_files: &'a dyn Files,
    options: &'a Options,
    folder: &'a Path,
    file: FileId,
    scene: Scene,
    /// The engine that the scene names.
    engine: Option<Engine>,
    compiler: Compiler,
    pictures: pictures::Library,
    shaders: shaders::Library,
    world: world::World,
}

/// A scene file that has been parsed, and can be opened any number of times.
pub struct SceneFile {
    sources: Sources,
    file: FileId,
    folder: PathBuf,
    root: Node,
}

impl SceneFile {
    /// Nothing that it names is read yet.
    pub fn read(files: &dyn Files, path: &Path) -> Result<Self, Error> {
        let mut sources = Sources::new();
        let text = read_text(files, path)?;
        let file = sources.add(SourceFile::user(path.to_string_lossy(), text));
        let root = node::parse(&sources, file).and_then(|it| check_top_level(&it).map(|()| it));
        Ok(Self {
            root: root.map_err(|error| placed(&sources, error))?,
            folder: path.parent().unwrap_or(Path::new("")).into(),
            sources,
            file,
        })
    }

    /// Its text.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// As [`Scene::open`].
    pub fn open(&self, files: &dyn Files, options: &Options) -> Result<Scene, Error> {
        self.open_with(files, files, options)
    }

    pub(crate) fn open_with(
        &self,
        files: &dyn Files,
        option_files: &dyn Files,
        options: &Options,
    ) -> Result<Scene, Error> {
        if self.root.get("input").is_some() {
            return self.open_input(files, option_files, options);
        }
        let mut scene = build(self, files, option_files, options)?;
        scene.apply(option_files, options).map(|()| scene)
    }
}

fn build(
    parsed: &SceneFile,
    files: &dyn Files,
    option_files: &dyn Files,
    options: &Options,
) -> Result<Scene, Error> {
    let mut scene = Scene::empty(DEFAULT_SIZE);
    scene.sources = parsed.sources.clone();
    let mut reader = Reader {
        files,
        option_files,
        options,
        folder: &parsed.folder,
        file: parsed.file,
        scene,
        engine: None,
        compiler: Compiler::default(),
        pictures: pictures::Library::default(),
        shaders: shaders::Library::default(),
        world: world::World::default(),
    };
    match reader.read(&parsed.root) {
        Ok(()) => Ok(reader.scene),
        Err(Failure::Scene(diagnostic)) => Err(placed(&reader.scene.sources, *diagnostic)),
        Err(Failure::Shader(error)) => Err(error),
    }
}

fn engine(node: &Node) -> Result<Engine, Diagnostic> {
    node.text()?
        .parse()
        .map_err(|message: String| node.error(message))
}

fn check_top_level(root: &Node) -> Result<(), Diagnostic> {
    check_format(root)?;
    if root.get("input").is_some() {
        let keys = [&["format", "about", "test"][..], &view::OPTIONS].concat();
        return root.check_keys("a scene with an `input`", &keys);
    }
    root.check_keys("a scene", &[&SETTINGS[..], &TABLES[..]].concat())
}

/// The file that a scene in `folder` means, on any system.
fn beside(folder: &Path, name: &str) -> PathBuf {
    folder.join(name.replace('\\', "/"))
}

fn check_format(root: &Node) -> Result<(), Diagnostic> {
    let Some(format) = root.get("format") else {
        let error = root.refuse(Code::MissingKey, "this is not a scene: it has no `format`");
        return Err(error.hint(format!("a scene file begins with `format = {FORMAT}`")));
    };
    match format.kind {
        Kind::Number(number) if number == FORMAT => Ok(()),
        Kind::Number(number) => Err(format.error(format!(
            "this scene is in format {number}, and this Shadewright reads format {FORMAT}"
        ))),
        _ => Err(format.expected("a number")),
    }
}

impl Reader<'_> {
    fn read(&mut self, root: &Node) -> Result<(), Failure> {
        self.check_options()?;
        self.read_names(root)?;
        self.read_cameras(root)?;
        self.read_lights(root)?;
        self.read_surfaces(root)?;
        self.read_pictures(root)?;
        self.read_settings(root)?;
        self.read_shaders(root)?;
        let mut draws = Vec::new();
        for draw in root.get("draw").map_or(&[][..], Node::items) {
            draws.extend(self.draw(draw)?);
        }
        self.check_replacements(&draws)?;
        self.make_passes(draws)
    }

    fn check_options(&self) -> Result<(), Diagnostic> {
        let options = self.options;
        let given = [
            ("vertex", options.vertex.is_some()),
            ("mesh", options.mesh.is_some()),
            ("page", options.page),
        ];
        match given.into_iter().find(|&(_, is_given)| is_given) {
            Some((key, _)) => Err(
                fault(Code::BadOption, format!("--{key} is for a bare shader"))
                    .hint(format!("a scene gives its own `{key}`")),
            ),
            None => Ok(()),
        }
    }

    fn read_settings(&mut self, root: &Node) -> Result<(), Diagnostic> {
        self.engine = self.options.engine.or(root.read("engine", engine)?);
        self.scene.about = root.read("about", Node::text)?.map(Into::into);
        self.scene.alpha = root
            .read("alpha", |alpha| alpha.choice(words::ALPHAS))?
            .unwrap_or(Alpha::Opaque);
        let own = root.read("size", |node| {
            let [width, height] = self.whole_numbers(node, 1)?;
            let size = Size::new(width, height);
            check_output_size(size)
                .map(|()| size)
                .map_err(|message| node.error(message))
        })?;
        let size = self.options.size.or(own).or(self.pictures.main_size());
        self.scene.is_size_guessed = size.is_none();
        self.scene.size = size.unwrap_or(DEFAULT_SIZE);
        self.scene.duration = root.read("duration", |node| match self.fixed(node)? {
            [seconds] if seconds > 0.0 && seconds.is_finite() => Ok(seconds as f32),
            _ => Err(node.error("`duration` must be more than 0 seconds")),
        })?;
        self.scene.mouse = self.optional(root, "mouse", Expected::vector(2), Level::Frame)?;
        Ok(())
    }

    fn path(&self, name: &str) -> PathBuf {
        beside(self.folder, name)
    }

    /// A string of GLSL, as a text whose places are the scene file's.
    fn code(&self, node: &Node, text: &str) -> SourceFile {
        let sources = &self.scene.sources;
        let whole = &sources[self.file];
        let spelled = sources.text(node.span);
        let quotes = if spelled.starts_with("\"\"\"") || spelled.starts_with("'''") {
            3
        } else {
            1
        };
        let range = node.span.range();
        let after = |first| (whole.clone()).within(range.start + first..range.end - quotes);
        if spelled.starts_with('\'') || !spelled.contains('\\') {
            return after(quotes);
        }
        let first_line_end = ["\r\n", "\n"]
            .into_iter()
            .find(|it| spelled[quotes..].starts_with(it));
        let inside = after(quotes + first_line_end.map_or(0, str::len));
        let skipped = u32::from(spelled[quotes..].starts_with(['\r', '\n']));
        SourceFile::user(whole.name(), text)
            .made_from(shadewright_source::Origin::trace(&inside, text))
            .starting_at_line(sources.location(node.span).line + skipped)
    }
}
