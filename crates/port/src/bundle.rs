//! All the files of a port, held in memory until it is proved.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::codecs::openexr::OpenExrEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use shadewright_engines::Target;
use shadewright_frame::{Image, Pixels};
use shadewright_rewrite::Refusal;
use shadewright_scene::blueprint::Draw;
use shadewright_scene::{Options, Scene};
use shadewright_source::{Code, Diagnostic, Error, Files, Severity, Sources};

use crate::blending::Blending;
use crate::job::{Care, Job};
use crate::{Request, dialect, host, scene_file, shader};

/// The name of the scene among a port's files.
pub const SCENE_FILE: &str = "scene.toml";

/// One file of a port.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Its path inside the port's folder, with `/` between the parts.
    pub name: String,
    /// Its contents.
    pub bytes: Vec<u8>,
}

impl File {
    pub(crate) fn text(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            bytes: text.into().into_bytes(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Folder {
    pub files: Vec<File>,
    /// The pictures among them, by their files' names.
    pub images: Vec<(String, Arc<Image>)>,
}

impl Folder {
    /// A name that no file has, even where case does not count.
    fn free_name(&self, stem: &str, extension: &str) -> String {
        let numbered = (2..).map(|count| format!("{stem}_{count}.{extension}"));
        let mut names = [format!("{stem}.{extension}")].into_iter().chain(numbered);
        let is_free = |name: &String| {
            self.files
                .iter()
                .all(|file| !file.name.eq_ignore_ascii_case(name))
        };
        names.find(is_free).unwrap_or_default()
    }

    /// Adds a file unless it is there, and gives its name.
    pub fn add(&mut self, stem: &str, extension: &str, bytes: Vec<u8>) -> String {
        if let Some(same) = self.files.iter().find(|file| file.bytes == bytes) {
            return same.name.clone();
        }
        let name = self.free_name(stem, extension);
        self.files.push(File {
            name: name.clone(),
            bytes,
        });
        name
    }

    pub fn image_name(&self, image: &Image) -> Option<&str> {
        self.images
            .iter()
            .find(|(_, other)| **other == *image)
            .map(|(name, _)| name.as_str())
    }

    pub fn add_image(&mut self, label: &str, image: &Arc<Image>) -> String {
        if let Some(name) = self.image_name(image) {
            return name.into();
        }
        let (bytes, extension) = encoded(image).expect("these formats hold any picture");
        let name = self.add(
            &identifier(label.trim_start_matches("built-in ")),
            extension,
            bytes,
        );
        self.images.push((name.clone(), image.clone()));
        name
    }
}

/// A picture as a file that loses nothing of it, with that file's extension.
fn encoded(image: &Image) -> image::ImageResult<(Vec<u8>, &'static str)> {
    let (width, height) = (image.size().width, image.size().height);
    let mut bytes = Vec::new();
    let png = |bytes| PngEncoder::new_with_quality(bytes, CompressionType::Fast, FilterType::Up);
    match image.pixels() {
        Pixels::Bytes(all) => png(&mut bytes).write_image(
            all.as_flattened(),
            width,
            height,
            ExtendedColorType::Rgba8,
        )?,
        Pixels::Float(all) if all.as_flattened().iter().all(|it| (0.0..=1.0).contains(it)) => {
            let channels = all
                .as_flattened()
                .iter()
                .flat_map(|it| ((it * 65535.0).round() as u16).to_ne_bytes());
            png(&mut bytes).write_image(
                &channels.collect::<Vec<_>>(),
                width,
                height,
                ExtendedColorType::Rgba16,
            )?;
        }
        Pixels::Float(all) => {
            let channels: Vec<_> = all
                .as_flattened()
                .iter()
                .flat_map(|it| it.to_ne_bytes())
                .collect();
            OpenExrEncoder::new(Cursor::new(&mut bytes)).write_image(
                &channels,
                width,
                height,
                ExtendedColorType::Rgba32F,
            )?;
            return Ok((bytes, "exr"));
        }
    }
    Ok((bytes, "png"))
}

impl Files for Folder {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let file = self.files.iter().find(|file| Path::new(&file.name) == path);
        Ok(Box::new(
            file.ok_or(io::ErrorKind::NotFound)?.bytes.as_slice(),
        ))
    }

    fn list(&self, _folder: &Path) -> io::Result<Vec<PathBuf>> {
        Err(io::ErrorKind::NotFound.into())
    }
}

/// A file's stem, as a name that every engine, language and file system takes.
pub(crate) fn identifier(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let stem = name
        .split('.')
        .find(|part| !part.is_empty())
        .unwrap_or_default();
    let words = stem
        .split(|it: char| !it.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    match words.collect::<Vec<_>>().join("_") {
        name if name.starts_with(|it: char| it.is_ascii_alphabetic()) => name,
        name => format!("effect{name}"),
    }
}

pub(crate) fn unplaced(diagnostic: Diagnostic) -> Error {
    Error {
        sources: Sources::new(),
        diagnostics: vec![diagnostic],
    }
}

/// A port that has not been proved yet.
pub(crate) struct Bundle {
    pub folder: Folder,
    /// Its scene file, opened.
    pub scene: Scene,
    pub notes: Vec<(Diagnostic, Sources)>,
    /// That of its last shader.
    name: String,
}

impl Bundle {
    pub fn make(
        scene: &Scene,
        request: Request,
        care: Care,
        blending: Option<&Blending>,
    ) -> Result<Self, Error> {
        let blueprint = &scene.blueprint()?;
        let refused = |Refusal(diagnostics)| Error {
            sources: Sources::new(),
            diagnostics,
        };
        let dialect = dialect::of(request.engine).map_err(refused)?;
        let draws: Vec<(Target, &Draw)> = blueprint
            .surfaces
            .iter()
            .flat_map(|surface| {
                let target = if surface.name.is_none() {
                    Target::Screen
                } else {
                    Target::Surface
                };
                surface.draws.iter().map(move |draw| (target, draw))
            })
            .collect();
        let (mut folder, mut notes) = (Folder::default(), Vec::new());
        let mut ported: Vec<shader::Ported> = Vec::new();
        for (drawn_on, compiled) in draws
            .iter()
            .filter_map(|(on, draw)| Some((*on, draw.shader.as_ref()?)))
        {
            if ported.iter().any(|it| Arc::ptr_eq(&it.source, compiled)) {
                continue;
            }
            let own = draws.iter().map(|(_, draw)| *draw);
            let own: Vec<_> = own
                .filter(|draw| {
                    draw.shader
                        .as_ref()
                        .is_some_and(|it| Arc::ptr_eq(it, compiled))
                })
                .collect();
            let file = compiled.stages.texts().last().map(|text| text.name());
            let stem = identifier(
                file.filter(|name| !name.ends_with(".toml"))
                    .unwrap_or("effect"),
            );
            let mut names = [stem.clone()]
                .into_iter()
                .chain((2..).map(|count| format!("{stem}_{count}")));
            let name =
                names.find(|name| ported.iter().all(|it| !it.name.eq_ignore_ascii_case(name)));
            let job = Job {
                blueprint,
                compiled,
                draws: &own,
                drawn_on,
                name: &name.unwrap_or_default(),
                engine: request.engine,
                dialect,
                language: dialect.languages()[0],
                care,
                bare_blend: blending.map(|it| it.blend),
            };
            let sources = || compiled.sources.clone();
            let shader = shader::port(job, compiled).map_err(|Refusal(diagnostics)| Error {
                sources: sources(),
                diagnostics,
            })?;
            notes.extend(shader.notes.iter().map(|note| (note.clone(), sources())));
            folder.files.extend(shader.files.iter().cloned());
            ported.push(shader);
        }
        let text = scene_file::write(blueprint, &ported, request.engine, care, &mut folder)
            .map_err(refused)?;
        folder.files.push(File::text(SCENE_FILE, text));
        let scene = Scene::open(&folder, Path::new(SCENE_FILE), &Options::default())?;
        let last = ported.pop().ok_or_else(|| {
            unplaced(Diagnostic::new(
                Severity::Error,
                Refusal::CODE,
                "this scene has no shader to port",
            ))
        })?;
        Ok(Self {
            folder,
            scene,
            notes,
            name: last.name,
        })
    }

    /// Adds the code that draws the scene in the target's own engine.
    pub fn add_host(&mut self, request: Request, blending: Option<&Blending>) -> Result<(), Error> {
        let Some(host) = host::of(request.engine) else {
            return Ok(());
        };
        let note = blending.and_then(|it| it.note.as_ref());
        let note = note.map(|note| Diagnostic::new(Severity::Note, Code::HostCode, note));
        self.notes.extend(note.map(|note| (note, Sources::new())));
        let (blueprint, bare_blend) = (self.scene.blueprint()?, blending.map(|it| it.blend));
        match host::write(&*host, &blueprint, bare_blend, &self.name, &self.folder) {
            Ok((files, notes)) => {
                self.folder.files.extend(files);
                let notes = notes
                    .into_iter()
                    .map(|note| Diagnostic::new(Severity::Warning, Code::HostCode, note));
                self.notes.extend(notes.map(|note| (note, Sources::new())));
                Ok(())
            }
            Err(Refusal(diagnostics)) => Err(Error {
                sources: Sources::new(),
                diagnostics,
            }),
        }
    }
}
