//! A scene's nodes, each with what it takes from the scenes that it is an instance of.

use std::rc::Rc;

use super::document::{Document, Properties, Section, Variant};
use super::library::Library;
use crate::{Kind, Place};

/// How deep scenes may lie in each other, and nodes in a scene.
const MOST_LEVELS: usize = 64;

#[derive(Clone)]
pub(super) struct Node {
    pub scene: Rc<Document>,
    /// From that scene's root, which is `.`.
    pub path: String,
    /// Its sections in each scene, the outermost first. There is at least one.
    pub layers: Vec<Section>,
}

impl Node {
    pub fn at(library: &Library<'_>, scene: &Rc<Document>, path: &str) -> Option<Self> {
        let (mut layers, mut scenes) = (Vec::new(), vec![scene.clone()]);
        let mut inner = path.to_owned();
        while let Some(document) = scenes.last().filter(|_| scenes.len() < MOST_LEVELS) {
            layers.extend(document.find("node", &inner));
            let is_whole = layers.last().is_some_and(|it| !it.class().is_empty());
            let Some((reference, rest)) = instance(document, &inner).filter(|_| !is_whole) else {
                break;
            };
            // A model's nodes are not saved as text, and are not 2D.
            let file = library
                .path(&reference)
                .filter(|it| Kind::of(it) == Kind::GodotResource);
            match file.map(|it| library.document(&it)) {
                Some(Ok(next)) if scenes.iter().all(|it| !Rc::ptr_eq(it, &next)) => {
                    inner = rest;
                    scenes.push(next);
                    continue;
                }
                Some(Ok(next)) => {
                    let cause = format!("{} is an instance of itself", next.path().display());
                    library.note(reference.place(), cause);
                }
                Some(Err(cause)) => library.note(reference.place(), cause),
                None => {}
            }
            break;
        }
        (!layers.is_empty()).then(|| Self {
            scene: scene.clone(),
            path: path.into(),
            layers,
        })
    }

    /// Itself, and then those above it.
    pub fn ancestry(&self, library: &Library<'_>) -> impl Iterator<Item = Self> {
        let parent = |node: &Self| Self::at(library, &node.scene, parent(&node.path)?);
        std::iter::successors(Some(self.clone()), parent).take(MOST_LEVELS)
    }

    pub fn name(&self) -> String {
        let name = self.layers[0].attribute("name");
        name.map(|it| it.string().into()).unwrap_or_default()
    }

    pub fn class(&self) -> &str {
        self.layers[self.layers.len() - 1].class()
    }

    pub fn place(&self) -> Place {
        self.layers[0].place()
    }

    /// Whether it may be a `CanvasItem`, which inherits from one above it.
    pub fn is_flat(&self) -> bool {
        let class = self.class();
        let others =
            "Node CanvasLayer ParallaxBackground Viewport SubViewport Window Spatial FogVolume";
        !class.ends_with("3D")
            && !class.starts_with("CSG")
            && others.split(' ').all(|it| it != class)
    }

    /// The reference to the material that it is drawn with.
    pub fn material(&self, library: &Library<'_>) -> Option<Variant> {
        let mut line = self.ancestry(library).take_while(Self::is_flat);
        line.find(|it| !it.flag("use_parent_material", false))?
            .get("material")
    }
}

impl Properties for Node {
    fn saved(&self, key: &str) -> Option<Variant> {
        self.layers.iter().find_map(|layer| layer.saved(key))
    }
}

fn parent(path: &str) -> Option<&str> {
    (path != ".").then(|| path.rsplit_once('/').map_or(".", |it| it.0))
}

/// The scene that a node lies in an instance of, and its path there.
fn instance(scene: &Rc<Document>, path: &str) -> Option<(Variant, String)> {
    let above = std::iter::successors(Some(path), |it| parent(it));
    above.take(MOST_LEVELS).find_map(|top| {
        let reference = scene.find("node", top)?.attribute("instance")?;
        let rest = match top {
            _ if top == path => ".",
            "." => path,
            _ => &path[top.len() + 1..],
        };
        Some((reference, rest.into()))
    })
}
