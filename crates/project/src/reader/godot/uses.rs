//! A file's materials, each as one node uses it.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::rc::Rc;

use shadewright_source::SourceFile;

use super::document::{Document, Properties, Section, unescape};
use super::library::{Library, Target, binary};
use super::node::Node;
use super::values::INSTANCE_PREFIXES;

/// What makes two nodes with one material look different enough to list both.
const LOOKS: &str = "material use_parent_material texture sprite_frames frames animation frame \
    region_rect color modulate self_modulate";

#[derive(Clone)]
pub(super) struct Use {
    /// A `ShaderMaterial`, or a `Shader` that none uses.
    pub material: Section,
    pub node: Option<Node>,
    pub name: Option<String>,
    pub lines: Vec<RangeInclusive<u32>>,
    /// Whether it is more than another name for a use before it.
    pub is_listed: bool,
}

/// In the order of [`Contents::materials`](crate::Contents::materials).
pub(super) fn uses(library: &Library<'_>, document: &Rc<Document>) -> Vec<Use> {
    let mut all = saved(library, document);
    let own = all
        .iter()
        .enumerate()
        .map(|(at, it)| (it.material.key(), at));
    let (own, mut looks): (HashMap<_, _>, _) = (own.collect(), HashSet::new());
    for section in document.sections().filter(may_use_material) {
        let node = Node::at(library, document, &section.node_path());
        let Some((material, node)) = node.and_then(|it| Some((material_of(library, &it)?, it)))
        else {
            continue;
        };
        let mut used = Use {
            name: Some(node.name()),
            lines: vec![section.lines()],
            is_listed: !is_blank(node.class()) && looks.insert((material.key(), look(&node))),
            material,
            node: Some(node),
        };
        // The first node to draw with a material of this file stands for that material.
        let first = own.get(&used.material.key()).map(|&at| &mut all[at]);
        let draws = |it: &Use| {
            it.node
                .as_ref()
                .is_some_and(|it| super::drawing::draws(it.class()))
        };
        if let Some(first) = first.filter(|it| it.node.is_none() || !draws(it) && draws(&used)) {
            used.is_listed = false;
            first.node.clone_from(&used.node);
            if first.material.get("resource_name").is_none() {
                first.name.clone_from(&used.name);
            }
            if first.name == used.name {
                first.lines.push(section.lines());
                continue;
            }
        }
        all.push(used);
    }
    let by_id = all[..own.len()].iter().filter_map(|it| {
        let id = Some(it.material.attribute("id")?.string().to_owned());
        (id != it.name).then(|| Use {
            name: id,
            is_listed: false,
            ..it.clone()
        })
    });
    let by_id = Vec::from_iter(by_id);
    all.extend(by_id);
    all.sort_by_key(|it| (!it.is_listed, *it.lines[0].start()));
    all
}

/// Those that are saved in the file.
fn saved(library: &Library<'_>, document: &Rc<Document>) -> Vec<Use> {
    let inner = |section: &Section| {
        let reference = section
            .get("shader")
            .filter(|it| it.constructor() == "SubResource")?;
        match library.follow(&reference) {
            Ok(Target::Resource(shader)) => Some(shader),
            _ => None,
        }
    };
    let used = document.sections().filter_map(|it| inner(&it));
    let used = HashSet::<_>::from_iter(used.map(|it| it.key()));
    let is_spare =
        |it: &Section| matches!(it.class(), "Shader" | "VisualShader") && !used.contains(&it.key());
    let resources = document
        .sections()
        .filter(|it| matches!(it.tag(), "resource" | "sub_resource"));
    let entry = |material: Section| Use {
        name: (material.get("resource_name").or(material.attribute("id")))
            .map(|it| it.string().into()),
        lines: [material.clone()]
            .into_iter()
            .chain(inner(&material))
            .map(|it| it.lines())
            .collect(),
        node: None,
        is_listed: true,
        material,
    };
    resources
        .filter(|it| it.get("shader").is_some() || is_spare(it))
        .map(entry)
        .collect()
}

/// Such a node only hands its material down.
fn is_blank(class: &str) -> bool {
    matches!(class, "Node2D" | "Control" | "Area2D") || class.ends_with("Body2D")
}

fn is_look(key: &str) -> bool {
    LOOKS.split(' ').any(|it| it == key) || INSTANCE_PREFIXES.iter().any(|it| key.starts_with(it))
}

/// One with no class changes a node of another scene, which may have the material.
fn may_use_material(section: &Section) -> bool {
    section.tag() == "node"
        && (section.get("material use_parent_material").is_some()
            || section.class().is_empty() && section.entries().any(|it| is_look(it.0)))
}

fn material_of(library: &Library<'_>, node: &Node) -> Option<Section> {
    let reference = node.material(library)?;
    match library.follow(&reference) {
        Ok(Target::Resource(material)) => material.get("shader").map(|_| material),
        // A search names such a file itself.
        Ok(Target::File(_)) => None,
        Err(cause) => {
            library.note(reference.place(), cause);
            None
        }
    }
}

fn look(node: &Node) -> Vec<String> {
    let entries = node.layers.iter().flat_map(Section::entries);
    let own = entries.filter(|it| is_look(it.0) && !it.0.ends_with("material"));
    let own = own.map(|(key, value)| format!("{key}={}", value.text()));
    own.chain([node.class().into()]).collect()
}

impl Use {
    /// Its shader's text. Messages about one that is kept in a resource have that file's lines.
    pub fn text(&self, library: &Library<'_>) -> Result<SourceFile, String> {
        let shader = match self
            .material
            .get("shader")
            .map(|it| library.follow(&it))
            .transpose()?
        {
            Some(Target::File(path)) => {
                let file = library.text(&path)?;
                return (!file.text().contains('\0'))
                    .then_some(file)
                    .ok_or_else(|| binary(&path));
            }
            Some(Target::Resource(shader)) => shader,
            None => self.material.clone(),
        };
        let code = shader.get("code").filter(|it| it.text().len() > 1);
        let inside = code
            .as_ref()
            .and_then(|it| it.text().strip_prefix('"')?.strip_suffix('"'));
        let (code, inside) = code
            .as_ref()
            .zip(inside)
            .ok_or("no shader code is saved for this")?;
        let host = &code.document.host;
        let spelled = (host.file.clone()).within(code.bytes.start + 1..code.bytes.end - 1);
        if !inside.contains('\\') {
            return Ok(spelled);
        }
        let text = unescape(inside);
        let origins = shadewright_source::Origin::trace(&spelled, &text);
        let file = SourceFile::user(host.file.name(), text).made_from(origins);
        Ok(file.starting_at_line(host.line(code.bytes.start)))
    }

    /// The same, on the node that shows it best in the scenes that use its file.
    pub fn with_node(self, library: &Library<'_>) -> Self {
        if self.node.is_some() || self.material.tag() != "resource" {
            return self;
        }
        let file = self.material.document.path();
        let scenes = library.users(file);
        let all = scenes.iter().flat_map(|scene| uses(library, scene));
        let own = all
            .filter(|it| it.node.is_some() && library.is_same(it.material.document.path(), file));
        let node = own.min_by_key(Self::rank).and_then(|it| it.node);
        Self { node, ..self }
    }

    /// Less for one that is likelier to show its shader well.
    pub fn rank(&self) -> [bool; 5] {
        let node = self.node.as_ref();
        let is_clear = |key| {
            node.and_then(|it| it.vector(key))
                .is_some_and(|[_, _, _, alpha]| alpha == 0.0)
        };
        let texture = node.and_then(|it| it.get("texture sprite_frames frames"));
        [
            is_clear("modulate") || is_clear("self_modulate"),
            !node.is_some_and(|it| super::drawing::draws(it.class())),
            texture.is_none_or(|it| it.constructor() != "ExtResource"),
            node.is_some_and(|it| !it.flag("visible", true)),
            !self.material.entries().any(|it| it.0.contains('/')),
        ]
    }
}
