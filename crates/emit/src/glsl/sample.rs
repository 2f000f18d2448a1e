//! Texture reads. A texture arrives with its rows in the order of its second coordinate.

use std::fmt::Display;

use shadewright_ir::{Dimension, Level, Sample, Value};
use shadewright_math::Kind;

use super::Glsl;
use crate::layout::{OFFSETS, axes};
use crate::writer::{Name, Syntax, Writer, list};

fn vector(values: &[Value]) -> String {
    let names = values.iter().map(|&value| Name::from(value));
    format!("vec{}({})", values.len(), list(names))
}

impl Writer<'_, Glsl<'_>> {
    fn bind_vector(&mut self, length: usize, expression: impl Display) -> Name {
        let name = self.fresh_name(Kind::Float);
        self.line(format!("vec{length} {name} = {expression};"));
        name
    }

    pub(super) fn sample(&mut self, sample: &Sample) {
        let colour = match (&sample.level, sample.reference) {
            (&Level::Fetch(level), _) => self.fetch(sample, level.into()),
            (_, Some(reference)) => format!("vec4({})", self.compare(sample, reference.into())),
            (_, None) => self.filter(sample),
        };
        let colour = self.bind_vector(4, colour);
        for (channel, &result) in sample.results.iter().enumerate() {
            self.line(format!(
                "float {} = {colour}[{channel}];",
                Name::from(result)
            ));
        }
    }

    fn fetch(&mut self, sample: &Sample, level: Name) -> String {
        let index = sample.texture;
        // WebGL answers for a level that is missing, if it is in a plausible range.
        let levels = match self.syntax.variant.filters[index as usize].has_mipmaps() {
            true => 16,
            false => 1,
        };
        let (mut inside, mut place) = (vec![format!("{level} < {levels}u")], Vec::new());
        for (axis, &coordinate) in (0..).zip(&sample.coordinates) {
            let offset = sample.offset[usize::from(axis)] as u32;
            let texel = format_args!("{} + {offset}u", Name::from(coordinate));
            let texel = self.bind(Kind::Int, texel);
            inside.push(format!(
                "{texel} < {}",
                self.syntax.texture_size(index, axis, level)
            ));
            place.push(texel);
        }
        let place = format!("ivec{}({})", place.len(), list(place));
        let inside = inside.join(" && ");
        format!("{inside} ? texelFetch(texture{index}, {place}, int({level})) : vec4(0.0)")
    }

    /// The coordinates with a layer last, and the offset unless it is 0 or has been added to them.
    fn lookup(&mut self, sample: &Sample) -> (Name, Option<String>) {
        let (index, length) = (sample.texture, sample.coordinates.len());
        let count = axes(self.syntax.dimension(index));
        let place = self.bind_vector(length, vector(&sample.coordinates));
        let offset = &sample.offset[..count];
        if offset.iter().all(|&texels| texels == 0) {
            return (place, None);
        }
        let text = format!("ivec{count}({})", list(offset));
        if offset.iter().all(|texels| OFFSETS.contains(texels)) {
            return (place, Some(text));
        }
        let (lanes, size) = (&"xyz"[..count], format!("textureSize(texture{index}, 0)"));
        self.line(format!(
            "{place}.{lanes} += vec{count}({text}) / vec{count}({size});"
        ));
        (place, None)
    }

    fn filter(&mut self, sample: &Sample) -> String {
        let (index, (place, offset)) = (sample.texture, self.lookup(sample));
        let count = axes(self.syntax.dimension(index));
        let has_levels = self.syntax.variant.filters[index as usize].has_mipmaps();
        let (function, level, bias) = match &sample.level {
            _ if !has_levels => ("Lod", Some("0.0".into()), None),
            Level::Implicit(bias) => ("", None, bias.map(|it| Name::from(it).to_string())),
            &Level::Explicit(level) | &Level::Fetch(level) => {
                ("Lod", Some(Name::from(level).to_string()), None)
            }
            Level::Gradients(gradients) => {
                let gradients = gradients.iter().map(|along| vector(&along[..count]));
                ("Grad", Some(list(gradients)), None)
            }
        };
        let suffix = if offset.is_some() { "Offset" } else { "" };
        let arguments = list(
            [Some(place.to_string()), level, offset, bias]
                .into_iter()
                .flatten(),
        );
        format!("texture{function}{suffix}(texture{index}, {arguments})")
    }

    /// A shadow sampler reads a colour texture here, which a device's own comparison does not take.
    fn compare(&mut self, sample: &Sample, reference: Name) -> String {
        let (index, dimension) = (sample.texture, self.syntax.dimension(sample.texture));
        if !self.syntax.variant.filters[index as usize].is_linear() || axes(dimension) == 3 {
            return format!("step({reference}, {}.x)", self.filter(sample));
        }
        let (place, offset) = self.lookup(sample);
        let offset = offset.map_or(String::new(), |it| format!(" + vec2({it})"));
        let size = self.bind_vector(2, format_args!("vec2(textureSize(texture{index}, 0))"));
        let texels = self.bind_vector(2, format_args!("{place}.xy * {size} - 0.5{offset}"));
        let read = |corner| {
            let centre = format!("(floor({texels}) + vec2({corner})) / {size}");
            match dimension {
                Dimension::Array => {
                    format!("textureLod(texture{index}, vec3({centre}, {place}.z), 0.0).x")
                }
                _ => format!("textureLod(texture{index}, {centre}, 0.0).x"),
            }
        };
        let depths = list(["0.5, 0.5", "0.5, 1.5", "1.5, 0.5", "1.5, 1.5"].map(read));
        let lit = self.bind_vector(4, format_args!("step({reference}, vec4({depths}))"));
        let rows = self.bind_vector(
            2,
            format_args!("mix({lit}.xy, {lit}.zw, fract({texels}.x))"),
        );
        format!("mix({rows}.x, {rows}.y, fract({texels}.y))")
    }
}
