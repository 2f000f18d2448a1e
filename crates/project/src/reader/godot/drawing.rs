//! What a node draws under its material.

use shadewright_frame::{Filter, Wrap};

use super::document::{Properties, Variant};
use super::layout;
use super::node::Node;
use super::texture::{Picture, Textures, old_flags, old_reading};
use crate::{Drawing, Reading, Setting, Value};

/// A particle or a line that has no texture is drawn this large.
const PLAIN_SIDE: f64 = 128.0;
/// A node's scale is left out if it would make a side shorter or longer than these. A scene often
/// saves one that an animation starts from.
const SCALED_SIDES: [f64; 2] = [16.0, 4096.0];

/// Whether a node of that class draws a picture or a colour of its own.
pub(super) fn draws(class: &str) -> bool {
    let others = "ColorRect NinePatchRect Panel PanelContainer Polygon2D Line2D MeshInstance2D MultiMeshInstance2D";
    ["Sprite", "Texture", "Particles", "TileMap"]
        .iter()
        .any(|it| class.contains(it))
        || others.split(' ').any(|it| it == class)
}

/// A rectangle of a picture.
struct Quad {
    /// `None` if it cannot be read.
    picture: Option<Picture>,
    size: Option<[f64; 2]>,
    anchor: [f64; 2],
    /// That of its vertices.
    colour: Option<Variant>,
}

/// With no node, as the project's settings have any picture read.
pub(super) fn of_project(textures: &Textures<'_>) -> Drawing {
    let (library, mut drawing) = (textures.library, Drawing::default());
    drawing.size = layout::window(textures);
    if textures.is_old {
        let defaults = library
            .settings("importer_defaults")
            .and_then(|it| it.get("texture"));
        drawing.main_reading = defaults
            .map(|it| old_reading(old_flags(&it)))
            .unwrap_or_default();
        drawing.other_reading = drawing.main_reading;
    } else if let Some(rendering) = library.settings("rendering") {
        let choice = |key, usual| {
            rendering.number(
                &format!("textures/canvas_textures/default_texture_{key}"),
                usual,
            ) as usize
        };
        drawing.main_reading = Reading {
            filter: [
                Filter::Nearest,
                Filter::Linear,
                Filter::Mipmap,
                Filter::NearestMipmap,
            ]
            .get(choice("filter", 1.0))
            .copied(),
            wrap: [Wrap::Clamp, Wrap::Repeat, Wrap::Mirror]
                .get(choice("repeat", 0.0))
                .copied(),
            ..Reading::default()
        };
        if let Some(hdr) = rendering
            .get("viewport/hdr_2d")
            .filter(|it| it.text() == "true")
        {
            library.note(
                hdr.place(),
                "`hdr_2d` is not applied: colours are not made linear",
            );
        }
    }
    drawing
}

/// And the settings of its other built-in samplers.
pub(super) fn of_node(textures: &Textures<'_>, node: &Node) -> (Drawing, Vec<Setting>) {
    let line = Vec::from_iter(node.ancestry(textures.library));
    let Quad {
        picture,
        size,
        anchor,
        colour,
    } = quad(textures, &line);
    let inherited = Vec::from_iter(line.iter().take_while(|it| it.is_flat()));
    let mut drawing = of_project(textures);
    let canvas = picture.as_ref().and_then(|it| it.canvas.clone());
    let choice = |key| {
        let own = canvas.iter().map(|it| it.number(key, 0.0));
        let chosen = own
            .chain(inherited.iter().map(|it| it.number(key, 0.0)))
            .find(|it| *it >= 1.0)?;
        Some(chosen as usize - 1)
    };
    let reading = &mut drawing.main_reading;
    let filters = [
        Filter::Nearest,
        Filter::Linear,
        Filter::NearestMipmap,
        Filter::Mipmap,
        Filter::NearestMipmap,
        Filter::Mipmap,
    ];
    let wraps = [Wrap::Clamp, Wrap::Repeat, Wrap::Mirror];
    reading.filter = choice("texture_filter")
        .and_then(|it| filters.get(it).copied())
        .or(reading.filter);
    reading.wrap = choice("texture_repeat")
        .and_then(|it| wraps.get(it).copied())
        .or(reading.wrap);
    if !textures.is_old && !picture.as_ref().is_some_and(|it| it.has_mipmaps) {
        reading.filter = (reading.filter).map(|it| {
            if it.is_linear() {
                Filter::Linear
            } else {
                Filter::Nearest
            }
        });
    }
    let normals = canvas
        .and_then(|it| it.get("normal_texture"))
        .or(node.get("normal_map"));
    let normals = normals.and_then(|it| {
        let mut texture = textures.of(&it)?.texture;
        texture.reading = if textures.is_old {
            texture.reading
        } else {
            *reading
        };
        Some(Setting::new(
            "NORMAL_TEXTURE",
            Value::Picture(texture),
            it.place(),
        ))
    });
    if let Some(colour) = colour.as_ref().filter(|_| textures.is_old) {
        textures.library.note(
            colour.place(),
            "in Godot 3, a node's own colour is taken to be white",
        );
    }
    let colours = inherited.iter().map(|it| it.get("modulate"));
    let colours = colours.chain([
        node.get("self_modulate"),
        colour.filter(|_| !textures.is_old),
    ]);
    drawing.tint = product(colours);
    let scale =
        product(inherited.iter().map(|it| it.get("scale rect_scale"))).map(|it| it.map(f64::abs));
    let fits = |scale: &[f64; 2]| {
        let fits = |side: f64, by: f64| {
            (SCALED_SIDES[0].min(side)..=SCALED_SIDES[1].max(side)).contains(&(side * by))
        };
        size.is_some_and(|[width, height]| fits(width, scale[0]) && fits(height, scale[1]))
    };
    drawing.scale = scale.filter(fits);
    // Farther out, a float could not tell its pixels apart.
    drawing.position =
        Some(layout::position(textures, &line)).filter(|it| it.iter().all(|it| it.abs() < 1e5));
    drawing.is_sprite = node.class().contains("Sprite") || node.class().contains("Particles");
    drawing.region = picture.as_ref().map(|it| {
        let mut region = it.region;
        for axis in [0, 1]
            .into_iter()
            .filter(|&axis| node.flag(["flip_h", "flip_v"][axis], false))
        {
            (region[axis], region[axis + 2]) = (region[axis] + region[axis + 2], -region[axis + 2]);
        }
        region
    });
    (drawing.size, drawing.anchor) = (size.or(drawing.size), Some(anchor));
    (drawing.picture, drawing.place) = (picture.map(|it| it.texture), Some(node.place()));
    (drawing, normals.into_iter().collect())
}

/// What has a particle drawn halfway through its life, since many begin unseen.
pub(super) fn particle_age(node: &Node, code: &str) -> Option<Setting> {
    let custom = Value::Macro("vec4(0.0, 0.5, 0.0, 1.0)".into());
    (node.class().contains("Particles") && code.contains("INSTANCE_CUSTOM"))
        .then(|| Setting::new("godot_instance_custom", custom, node.place()))
}

fn product<const N: usize>(values: impl Iterator<Item = Option<Variant>>) -> Option<[f64; N]> {
    let factors = values.filter_map(|it| <[f64; N]>::try_from(it?.numbers()?).ok());
    factors.reduce(|a, b| std::array::from_fn(|at| a[at] * b[at]))
}

fn quad(textures: &Textures<'_>, line: &[Node]) -> Quad {
    let (node, library) = (&line[0], textures.library);
    let class = node.class();
    let note = |what: &str| library.note(node.place(), format!("the `{class}` is drawn as {what}"));
    let reference = match class {
        "AnimatedSprite2D" | "AnimatedSprite" => frame(textures, node),
        "TileMap" | "TileMapLayer" => library.resource(node, "tile_set").and_then(|set| {
            let first = set.entries().find(|it| it.0.starts_with("sources/"));
            let source = first.and_then(|it| library.resource(&set, it.0));
            source.unwrap_or(set.clone()).get("texture 0/texture")
        }),
        _ => node.get("texture texture_normal texture_progress texture_under"),
    };
    let is_plain = reference.is_none()
        && draws(class)
        && !["Sprite", "Texture", "TileMap"]
            .iter()
            .any(|it| class.contains(it));
    let picture = reference.as_ref().and_then(|it| textures.of(it));
    let mut quad = Quad {
        size: picture
            .as_ref()
            .map(Picture::size)
            .or(is_plain.then_some([PLAIN_SIDE; 2])),
        picture: picture.or(is_plain.then(Picture::white)),
        anchor: [0.0; 2],
        colour: node.get("color default_color"),
    };
    if reference.is_none() && !is_plain {
        note("a built-in picture, since it has no texture that is saved");
    }
    match class {
        _ if class.contains("Sprite") => quad.sprite(node),
        "TextureRect" | "TextureButton" | "TextureProgressBar" | "TextureProgress" => {
            quad.texture_rect(textures, line)
        }
        "Polygon2D" | "Line2D" => {
            note("one rectangle");
            quad.shape(node);
        }
        _ if class.contains("Particles") => {
            note("one particle, halfway through its life");
            quad.anchor = [0.5; 2];
            quad.colour = quad
                .colour
                .or_else(|| library.resource(node, "process_material")?.get("color"));
        }
        _ if class.contains("MeshInstance") => {
            note("one rectangle");
            quad.anchor = [0.5; 2];
            quad.size = library
                .resource(node, "mesh")
                .and_then(|it| it.vector("size"))
                .or(quad.size);
        }
        _ if class.contains("TileMap") => note("its sheet of tiles"),
        _ if class.ends_with("2D") || class == "CanvasGroup" => {}
        _ => {
            if class != "ColorRect" && draws(class) {
                note("one rectangle");
            }
            let cut = quad.picture.as_mut().zip(node.vector("region_rect"));
            cut.into_iter()
                .for_each(|(picture, region)| picture.crop(region));
            quad.size = Some(layout::control(textures, line, [0.0; 2]));
        }
    }
    quad
}

/// The texture that an animated sprite starts on.
fn frame(textures: &Textures<'_>, node: &Node) -> Option<Variant> {
    let all = textures
        .library
        .resource(node, "sprite_frames frames")?
        .get("animations")?
        .items();
    let name = node.get("animation");
    let name = name.as_ref().map_or("default", Variant::string);
    let named = all
        .iter()
        .find(|it| it.get("name").is_some_and(|it| it.string() == name));
    let frames = named.or(all.first())?.get("frames")?.items();
    let frame = frames
        .get(node.number("frame", 0.0) as usize)
        .or(frames.last())?;
    frame.get("texture").or(Some(frame.clone()))
}

impl Quad {
    fn sprite(&mut self, node: &Node) {
        self.anchor = [if node.flag("centered", true) {
            0.5
        } else {
            0.0
        }; 2];
        let Some(picture) = &mut self.picture else {
            return;
        };
        if node.flag("region_enabled", false) {
            picture.crop(node.vector("region_rect").unwrap_or_default());
        }
        let [across, down] =
            ["hframes", "vframes"].map(|key| node.number(key, 1.0).max(1.0) as u32);
        // An animated sprite's `frame` has picked its texture already.
        let frame = match node.class().starts_with("Animated") {
            true => 0,
            false => node.number("frame", 0.0) as u32,
        };
        let [width, height] = picture.size();
        let size = [width / f64::from(across), height / f64::from(down)];
        picture.crop([
            f64::from(frame % across) * size[0],
            f64::from(frame / across) * size[1],
            size[0],
            size[1],
        ]);
        let offset: [f64; 2] = node.vector("offset").unwrap_or_default();
        self.anchor = [0, 1].map(|axis| self.anchor[axis] - offset[axis] / size[axis]);
        self.size = Some(size);
    }

    /// Only the part of the node that its picture covers is drawn.
    fn texture_rect(&mut self, textures: &Textures<'_>, line: &[Node]) {
        let (node, own) = (&line[0], self.size.unwrap_or_default());
        let expands = node.flag("expand_mode expand ignore_texture_size", false);
        let room = layout::control(textures, line, if expands { [0.0; 2] } else { own });
        self.size = Some(room);
        let Some(picture) = &mut self.picture else {
            return;
        };
        let is_rect = node.class() == "TextureRect";
        let mode = match node.number("stretch_mode", if is_rect { 0.0 } else { 2.0 }) as u8 {
            0 if textures.is_old && !expands => 2,
            mode @ 1.. if textures.is_old && is_rect => mode - 1,
            mode => mode,
        };
        let [across, down] = [0, 1].map(|axis| room[axis] / own[axis]);
        let size = match mode {
            2 | 3 => own,
            4 | 5 => own.map(|side| (side * across.min(down)).floor().max(1.0)),
            _ => room,
        };
        match mode {
            1 => {
                picture.crop([0.0, 0.0, room[0], room[1]]);
                picture.texture.reading.wrap = Some(Wrap::Repeat);
            }
            3 | 5 => self.anchor = [0, 1].map(|axis| (size[axis] - room[axis]) / 2.0 / size[axis]),
            6 => {
                let [width, height] = room.map(|side| side / across.max(down));
                picture.crop([
                    (own[0] - width) / 2.0,
                    (own[1] - height) / 2.0,
                    width,
                    height,
                ]);
            }
            _ => {}
        }
        self.size = Some(size);
    }

    /// A polygon's bounds, or a line laid straight.
    fn shape(&mut self, node: &Node) {
        let list = |keys| {
            node.get(keys)
                .and_then(|it| it.numbers())
                .filter(|it| it.len() >= 4)
        };
        let bounds = |points: Vec<f64>| {
            let along = |axis: usize| points.iter().copied().skip(axis).step_by(2);
            let [x, y] = [0, 1].map(|axis| along(axis).fold(f64::MAX, f64::min));
            let [right, bottom] = [0, 1].map(|axis| along(axis).fold(f64::MIN, f64::max));
            [x, y, (right - x).max(1.0), (bottom - y).max(1.0)]
        };
        if let Some([x, y, width, height]) = list("polygon").map(bounds) {
            (self.size, self.anchor) = (Some([width, height]), [-x / width, -y / height]);
            let textured = self
                .picture
                .as_mut()
                .filter(|_| node.get("texture").is_some());
            if let Some((picture, region)) = textured.zip(list("uv polygon").map(bounds)) {
                picture.crop(region);
            }
        } else if node.class() == "Line2D" {
            let width = node.number("width", 10.0).max(1.0);
            let length = list("points")
                .map(bounds)
                .map(|[.., x, y]| (x * x + y * y).sqrt());
            self.size = Some([
                length.unwrap_or_default().max(4.0 * width).max(PLAIN_SIDE),
                width,
            ]);
        }
    }
}
