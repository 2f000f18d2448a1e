//! The pictures that a page gives samplers.

use std::sync::Arc;

use shadewright_frame::{Direction, Filter, Image, Pixels, Size, Wrap};

use super::super::value::{Id, Value};
use super::Describer;
use crate::world::{Map, Model, noise};
use crate::{Generator, Reading, Texels, Texture};

/// The longest side of a picture that a script fills in.
pub(super) const LONGEST_SIDE: f64 = 4096.0;

/// A `DataTexture`'s texels, or noise where only the running page has them.
#[derive(Debug)]
pub(super) struct Data {
    pub size: Size,
    pub texels: Option<Vec<[f32; 4]>>,
}

impl Generator for Data {
    fn label(&self) -> String {
        self.texels
            .as_ref()
            .map_or("noise", |_| "the script's numbers")
            .into()
    }

    fn image(&self) -> Image {
        let made_up = || {
            (0..self.size.area() as u32)
                .map(|at| [0, 1, 2, 3].map(|it| noise(at * 4 + it)))
                .collect()
        };
        Image::new(
            self.size,
            Pixels::Float(self.texels.clone().unwrap_or_else(made_up)),
        )
    }
}

impl Describer<'_, '_> {
    pub(super) fn texture(&mut self, id: Id, name: &str) -> Option<Texture> {
        let (at, own) = (self.walker.objects[id].at, |field| {
            self.walker.own(id, field)
        });
        let path = |name: &Value| self.walker.path_of(name, at.module);
        let (mut reading, is_data) = (
            Reading::default(),
            self.walker.objects[id].is("DataTexture"),
        );
        let texels = if let Some(variable) = own("@variable").id() {
            let is_last = own("@is last").truth() == Some(true);
            return Some(self.buffer(variable, is_last));
        } else if let Some(map) = own("@map").plain() {
            let map = match map.as_str() {
                "map" => Map::BaseColour,
                "normalMap" => Map::Normal,
                "emissiveMap" => Map::Emissive,
                "aoMap" => Map::Occlusion,
                "roughnessMap" | "metalnessMap" => Map::MetallicRoughness,
                _ => return None,
            };
            reading.is_decoded = matches!(map, Map::BaseColour | Map::Emissive);
            reading.v = Some(Direction::Down);
            Texels::OfModel(self.model(id, false)?, map)
        } else if let Some(faces) = self.walker.items(&own("@faces")) {
            Texels::Faces(faces.iter().map(path).collect::<Option<_>>()?)
        } else if is_data {
            (reading.v, reading.filter) = (Some(Direction::Down), Some(Filter::Nearest));
            Texels::Generated(Arc::new(self.data(id, name)?))
        } else {
            Texels::File(path(&own("@file"))?)
        };
        Some(Texture {
            texels,
            reading: self.reading(id, name, reading),
        })
    }

    pub(super) fn model(&self, id: Id, is_placed: bool) -> Option<Model> {
        Some(Model {
            path: (self.walker).path_of(
                &self.walker.own(id, "@file"),
                self.walker.objects[id].at.module,
            )?,
            node: self.walker.own(id, "@node").plain(),
            is_placed,
        })
    }

    fn data(&mut self, id: Id, name: &str) -> Option<Data> {
        let image = self.walker.own(id, "image").id()?;
        let side = |name| {
            self.walker
                .own(image, name)
                .known()
                .filter(|it| (1.0..=LONGEST_SIDE).contains(it))
        };
        let size = Size::new(side("width")? as u32, side("height")? as u32);
        let data = self.walker.own(image, "data");
        let numbers = self
            .walker
            .items(&data)
            .and_then(|all| all.iter().map(Value::known).collect::<Option<Vec<_>>>());
        let kind = data
            .id()
            .and_then(|it| self.walker.own(it, "@kind").plain());
        let unit = if kind.is_some_and(|it| it.starts_with("Uint8")) {
            255.0
        } else {
            1.0
        };
        let texels = numbers
            .filter(|it| it.len() % size.area() == 0 && (1..=4).contains(&(it.len() / size.area())))
            .map(|all| {
                let texel = |own: &[f64]| {
                    [0, 1, 2, 3].map(|at| {
                        own.get(at)
                            .map_or(f32::from(at == 3), |it| (it / unit) as f32)
                    })
                };
                all.chunks(all.len() / size.area()).map(texel).collect()
            });
        if texels.is_none()
            || self
                .walker
                .object(&data)
                .is_some_and(|it| it.doubt.is_some())
        {
            let at = self.walker.objects[id].at;
            self.note(
                at,
                format!("only the running page has the data of `{name}`, so noise stands in"),
            );
        }
        Some(Data { size, texels })
    }

    /// What a texture's fields say, over `usual`.
    pub(super) fn reading(&mut self, id: Id, name: &str, usual: Reading) -> Reading {
        let word = |field| {
            let value = self.walker.own(id, field);
            value.constant().map(String::from).or(value.plain())
        };
        let wrap = |field| {
            word(field).map(|it| match it.as_str() {
                "RepeatWrapping" | "1000" => Wrap::Repeat,
                "MirroredRepeatWrapping" | "1002" => Wrap::Mirror,
                _ => Wrap::Clamp,
            })
        };
        let (across, up) = (wrap("wrapS"), wrap("wrapT"));
        let is_nearest = word("magFilter").map_or(usual.filter == Some(Filter::Nearest), |it| {
            it.starts_with("Nearest")
        });
        let has_mipmaps = usual.filter.is_none()
            && word("generateMipmaps").is_none_or(|it| it != "false")
            && word("minFilter").is_none_or(|it| it.to_lowercase().contains("mipmap"));
        let space = word("colorSpace")
            .or(word("encoding"))
            .map(|it| it.to_lowercase());
        let reading = Reading {
            filter: Some(match (is_nearest, has_mipmaps) {
                (true, true) => Filter::NearestMipmap,
                (true, false) => Filter::Nearest,
                (false, true) => Filter::Mipmap,
                (false, false) => Filter::Linear,
            }),
            wrap: [across, up]
                .into_iter()
                .flatten()
                .find(|it| *it != Wrap::Clamp)
                .or(across)
                .or(usual.wrap),
            v: word("flipY")
                .map(|it| {
                    if it == "false" {
                        Direction::Down
                    } else {
                        Direction::Up
                    }
                })
                .or(usual.v),
            is_decoded: space.map_or(usual.is_decoded, |it| {
                it.starts_with("srgb") && !it.contains("linear")
            }),
        };
        let is_premultiplied = word("premultiplyAlpha").is_some_and(|it| it == "true");
        if across.unwrap_or(Wrap::Clamp) != up.unwrap_or(Wrap::Clamp) {
            self.note(
                self.written(id, "wrapS"),
                format!("`{name}` wraps the same way along both axes here"),
            );
        }
        if is_premultiplied {
            self.note(
                self.written(id, "premultiplyAlpha"),
                format!("`{name}` is read without `premultiplyAlpha`"),
            );
        }
        reading
    }
}
