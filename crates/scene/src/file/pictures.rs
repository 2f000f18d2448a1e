//! Reading images and pages, and finding the picture that a name means.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadewright_engines::{Engine, Import};
use shadewright_frame::{Filter, Image, Mipmaps, Size, SurfaceId, TextureSource, Wrap};
use shadewright_source::{Code, Diagnostic, Files};

use super::node::{Kind, Node};
use super::order::Entry;
use super::words::{FILTERS, WRAPS};
use super::{Reader, atlas};
use crate::bare::built_in_picture;
use crate::error::{fault, offer, unknown};
use crate::model::Material;
use crate::picture::{self, Cell, Picture};
use crate::{Origin, Scene, set};

const MAIN: &str = "main";
const WHITE: &str = "white";

/// How a picture is read, as far as the scene says.
#[derive(Clone, Copy, Default)]
struct SamplingKeys {
    filter: Option<Filter>,
    wrap: Option<Wrap>,
}

impl SamplingKeys {
    fn of(table: &Node) -> Result<Self, Diagnostic> {
        Ok(Self {
            filter: table.read("filter", |filter| filter.choice(FILTERS))?,
            wrap: table.read("wrap", |wrap| wrap.choice(WRAPS))?,
        })
    }

    fn or(self, other: Self) -> Self {
        Self {
            filter: self.filter.or(other.filter),
            wrap: self.wrap.or(other.wrap),
        }
    }
}

/// A picture before any engine's defaults apply.
#[derive(Clone)]
struct Named {
    source: TextureSource,
    label: String,
    keys: SamplingKeys,
    previous: bool,
    has_mipmaps: bool,
    mipmaps: Option<Mipmaps>,
}

impl Named {
    fn new(source: TextureSource, label: &str) -> Self {
        Self {
            source,
            label: label.into(),
            keys: SamplingKeys::default(),
            previous: false,
            has_mipmaps: false,
            mipmaps: None,
        }
    }
}

/// The pictures of a scene.
#[derive(Default)]
pub(super) struct Library {
    names: BTreeMap<String, Named>,
    files: HashMap<PathBuf, Named>,
    /// Each image that is on a page, with that page and its place there.
    cells: Vec<(Arc<Image>, Named, Cell)>,
    keys: SamplingKeys,
}

impl Library {
    pub fn add_built_ins(&mut self) {
        let white = TextureSource::Image(Arc::new(Image::solid([255; 4])));
        for (name, source) in [
            (WHITE, white),
            ("screen", TextureSource::Surface(Scene::SCREEN)),
        ] {
            self.names.insert(name.into(), Named::new(source, name));
        }
    }

    /// The size of the image that is called `main`.
    pub fn main_size(&self) -> Option<Size> {
        match &self.names.get(MAIN)?.source {
            TextureSource::Image(image) => Some(image.size()),
            _ => None,
        }
    }

    pub fn white(&self, engine: Engine) -> Picture {
        self.finish(self.names[WHITE].clone(), engine)
    }

    fn page_of(&self, source: &TextureSource) -> Option<(&Named, &Cell)> {
        let is_it = |image| matches!(source, TextureSource::Image(own) if Arc::ptr_eq(own, image));
        let (_, page, cell) = self.cells.iter().find(|(image, ..)| is_it(image))?;
        Some((page, cell))
    }

    fn finish(&self, named: Named, engine: Engine) -> Picture {
        let mut sampling = match &named.source {
            TextureSource::Surface(_) => engine.conventions().surface_sampling,
            TextureSource::Image(image) => picture::usual_sampling(engine, image),
            TextureSource::Layers(_) => engine.conventions().image_sampling,
        };
        let SamplingKeys { filter, wrap } = named.keys.or(self.keys);
        sampling.filter = filter.unwrap_or(sampling.filter);
        sampling.wrap = wrap.unwrap_or(sampling.wrap);
        let mut picture = Picture::new(named.source, named.label, sampling);
        (picture.previous, picture.has_mipmaps) = (named.previous, named.has_mipmaps);
        picture.mipmaps = named.mipmaps;
        picture
    }
}

fn load_named(files: &dyn Files, path: &Path) -> Result<Named, Diagnostic> {
    let import = Import::of(files, path);
    let image = picture::load(files, path, import).or_else(|it| built_in_picture(path).ok_or(it));
    let source = TextureSource::Image(image?);
    Ok(Named {
        has_mipmaps: import.has_mipmaps,
        ..Named::new(source, &path.to_string_lossy())
    })
}

impl<'a> Reader<'a> {
    /// The file that `--texture` or `--image` gives for a name.
    fn replacement(&self, name: &str) -> Option<&'a Path> {
        let options = self.options;
        let texture = options.textures.iter().rfind(|it| it.0 == name);
        let image = options.image.as_deref().filter(|_| name == MAIN);
        texture.map(|it| it.1.as_path()).or(image)
    }

    /// Whether the options put a file in place of that surface.
    pub(super) fn is_replaced(&self, surface: SurfaceId) -> bool {
        surface != Scene::SCREEN
            && self
                .replacement(&self.scene.surface(surface).name)
                .is_some()
    }

    /// What `--texture` gives for a sampler whose name is no picture's.
    pub(super) fn sampler_replacement(
        &self,
        name: &str,
        engine: Engine,
    ) -> Result<Option<Picture>, Diagnostic> {
        let is_free = !self.pictures.names.contains_key(name);
        let path = self.replacement(name).filter(|_| is_free);
        let named = path.map(|it| load_named(self.option_files, it)).transpose();
        Ok(named?.map(|it| self.pictures.finish(it, engine)))
    }

    /// Refuses an `--image` or `--texture` that replaced nothing.
    pub(super) fn check_replacements(&self, draws: &[Entry]) -> Result<(), Diagnostic> {
        let names = self.pictures.names.keys().map(String::as_str);
        let mut known: Vec<_> = names.filter(|&it| it != WHITE && it != "screen").collect();
        if self.options.image.is_some() && !known.contains(&MAIN) {
            let message = "--image replaces the picture called `main`, and this scene has none";
            let error = fault(Code::UnknownName, message).hint("use --texture NAME=FILE");
            return Err(offer(error, MAIN, known));
        }
        let samplers = draws
            .iter()
            .flat_map(|it| &it.draw.material.shader.samplers);
        known.extend(samplers.filter(|it| it.used).map(|it| it.name.as_str()));
        let mut given = self.options.textures.iter().map(|it| it.0.as_str());
        match given.find(|name| !known.contains(name)) {
            Some(name) => Err(unknown("the scene has no picture", name, known)),
            None => Ok(()),
        }
    }

    fn name_picture(&mut self, node: &Node, mut named: Named) -> Result<(), Diagnostic> {
        if self.pictures.names.contains_key(&node.name) {
            let message = format!("there is already a picture called `{}`", node.name);
            return Err(node.refuse_key(Code::BadName, message));
        }
        if let Some(path) = self.replacement(&node.name) {
            named = Named {
                keys: named.keys,
                ..load_named(self.option_files, path)?
            };
        }
        self.pictures.names.insert(node.name.clone(), named);
        Ok(())
    }

    pub(super) fn name_surface(&mut self, node: &Node, id: SurfaceId) -> Result<(), Diagnostic> {
        let mut named = Named::new(TextureSource::Surface(id), &node.name);
        named.keys = SamplingKeys::of(node)?;
        self.name_picture(node, named)
    }

    pub(super) fn read_pictures(&mut self, root: &Node) -> Result<(), Diagnostic> {
        self.pictures.keys = SamplingKeys::of(root)?;
        for node in root.entries_of("images")? {
            // The scene's own file is not needed, and may be missing, when another is given.
            let named = match self.replacement(&node.name) {
                Some(_) => Named {
                    keys: SamplingKeys::of(node)?,
                    ..self.pictures.names[WHITE].clone()
                },
                None => self.named(node)?,
            };
            self.name_picture(node, named)?;
        }
        root.entries_of("pages")?
            .iter()
            .try_for_each(|node| self.page(node))
    }

    fn page(&mut self, node: &Node) -> Result<(), Diagnostic> {
        node.check_keys(
            "a page",
            &["images", "size", "crop", "padding", "filter", "wrap"],
        )?;
        let items = node.require("a page", "images")?.items().iter();
        let images: Vec<_> = items.map(|it| self.image(it)).collect::<Result<_, _>>()?;
        let size = node.read("size", |it| self.whole_numbers(it, 1))?;
        let padding = node.read("padding", |it| self.whole_numbers(it, 0))?;
        let layout = atlas::Layout {
            size: size.map(|[width, height]| Size::new(width, height)),
            crop: node.read("crop", Node::switch)?.unwrap_or(true),
            padding: padding.map_or(2, |[padding]| padding),
        };
        let refuse =
            |cause| node.refuse_key(Code::BadPage, format!("the page `{}` {cause}", node.name));
        let (image, cells) = atlas::pack(&images, layout).map_err(refuse)?;
        let mut page = Named::new(TextureSource::Image(Arc::new(image)), &node.name);
        page.keys = SamplingKeys::of(node)?;
        for (image, cell) in images.into_iter().zip(cells) {
            self.pictures.cells.push((image, page.clone(), cell));
        }
        self.name_picture(node, page)
    }

    /// A picture that must be a single image.
    fn image(&mut self, node: &Node) -> Result<Arc<Image>, Diagnostic> {
        match self.by_name(node)?.source {
            TextureSource::Image(image) => Ok(image),
            _ => Err(node.error("this must be an image, not a surface or a list")),
        }
    }

    fn by_name(&mut self, node: &Node) -> Result<Named, Diagnostic> {
        let name = node.text()?;
        if let Some(named) = self.pictures.names.get(name) {
            return Ok(named.clone());
        }
        if let Some(image) = built_in_picture(name.as_ref()) {
            return Ok(Named::new(TextureSource::Image(image), name));
        }
        let path = self.path(name);
        if path.extension().is_none() {
            return Err(node.unknown(
                "image or surface",
                name,
                self.pictures.names.keys().map(String::as_str),
            ));
        }
        let mut named = match self.pictures.files.get(&path) {
            Some(named) => named.clone(),
            None => load_named(self.files, &path)
                .map_err(|error| self.file_error(node, &path, error))?,
        };
        named.label = name.into();
        self.pictures.files.insert(path, named.clone());
        Ok(named)
    }

    /// Places an error about a file, and offers the neighbour that may have been meant.
    pub(super) fn file_error(&self, node: &Node, path: &Path, error: Diagnostic) -> Diagnostic {
        let mut error = node.place(error);
        if error.code == Code::Unreadable && error.hints.is_empty() {
            let neighbours = path
                .parent()
                .and_then(|folder| self.files.list(folder).ok())
                .unwrap_or_default();
            let names = neighbours
                .iter()
                .filter_map(|path| path.file_name()?.to_str());
            error = error.suggest(
                &path.file_name().unwrap_or_default().to_string_lossy(),
                names,
            );
        }
        error
    }

    fn layers(&mut self, node: &Node) -> Result<Named, Diagnostic> {
        const MOST_LAYERS: usize = 2048;
        let mut layers: Vec<Image> = Vec::new();
        if !(1..=MOST_LAYERS).contains(&node.items().len()) {
            return Err(node.error(format!(
                "a list of pictures has from 1 to {MOST_LAYERS} files"
            )));
        }
        for item in node.items() {
            let image = self.image(item)?;
            let size = image.size();
            if layers.first().is_some_and(|first| first.size() != size) {
                return Err(item.error("this picture is not the size of the first in its list"));
            }
            if size.area() * node.items().len() > (picture::LONGEST_SIDE as usize).pow(2) {
                return Err(node.refuse(
                    Code::Limit,
                    "together these have more pixels than the largest image",
                ));
            }
            layers.push(Image::clone(&image));
        }
        let label = format!("{} layers", layers.len());
        Ok(Named::new(TextureSource::Layers(layers.into()), &label))
    }

    fn named(&mut self, node: &Node) -> Result<Named, Diagnostic> {
        match node.kind {
            Kind::Text(_) => return self.by_name(node),
            Kind::List(_) => return self.layers(node),
            Kind::Table(_) => node.check_keys(
                "a picture",
                &["from", "filter", "wrap", "previous", "mipmaps"],
            )?,
            _ => return Err(node.expected("a picture's file or name")),
        }
        let mut named = self.named(node.require("a picture", "from")?)?;
        named.keys = SamplingKeys::of(node)?.or(named.keys);
        if let Some(previous) = node.get("previous") {
            named.previous = previous.switch()?;
        }
        let kinds = [Mipmaps::Cropped, Mipmaps::Blurred { smallest: 1 }].map(|it| (it.name(), it));
        named.mipmaps = node
            .read("mipmaps", |it| it.choice(&kinds))?
            .or(named.mipmaps);
        Ok(named)
    }

    /// A whole picture, as that engine reads it.
    pub(super) fn picture(&mut self, node: &Node, engine: Engine) -> Result<Picture, Diagnostic> {
        let named = self.named(node)?;
        Ok(self.pictures.finish(named, engine))
    }

    /// Applies a draw's `places`: each sampler there reads its picture's page, and a uniform is told where.
    pub(super) fn place_pictures(
        &self,
        draw: &Node,
        material: &mut Material,
    ) -> Result<(), Diagnostic> {
        let shader = material.shader.clone();
        for node in draw.entries_of("places")? {
            let (sampler, names) = (node.text()?, || {
                shader.samplers.iter().map(|it| it.name.as_str())
            });
            let at = names().position(|it| it == sampler);
            let at = at.ok_or_else(|| node.unknown("sampler", sampler, names()))?;
            let uniform = set::find_uniform(&shader, &node.name).ok_or_else(|| {
                unknown(
                    "the shader has no uniform",
                    &node.name,
                    material.uniform_names(),
                )
                .at(node.key)
            })?;
            let picture = material.textures[at].as_mut();
            let picture =
                picture.ok_or_else(|| node.error(format!("`{sampler}` has no picture")))?;
            if let Some((page, cell)) = self.pictures.page_of(&picture.source) {
                (picture.source, picture.cell) = (page.source.clone(), Some(*cell));
            }
            picture.place_uniforms.push(node.name.clone());
            let mut numbers = picture.place().to_vec();
            numbers.truncate(4 * shader.uniforms[uniform.0].array_len.unwrap_or(1) as usize);
            let binding = set::bind(&shader, uniform, numbers.into(), Origin::Scene);
            material
                .bindings
                .push(binding.map_err(|error| node.place(error))?);
        }
        Ok(())
    }

    /// The picture of a sprite or tile layer, which is taken from its page if it is on one.
    pub(super) fn sprite_picture(
        &mut self,
        node: &Node,
        engine: Engine,
    ) -> Result<Picture, Diagnostic> {
        let named = self.named(node)?;
        let Some((page, cell)) = self.pictures.page_of(&named.source) else {
            return Ok(self.pictures.finish(named, engine));
        };
        let on_page = Named {
            keys: named.keys.or(page.keys),
            ..page.clone()
        };
        Ok(Picture {
            cell: Some(*cell),
            own_label: Some(named.label),
            ..self.pictures.finish(on_page, engine)
        })
    }
}
