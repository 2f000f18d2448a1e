//! Texture reads. A texture arrives with its rows in the order of its second coordinate.

use shadewright_ir::{Level, Sample, Value};
use shadewright_math::Kind;

use super::Wgsl;
use crate::layout::{OFFSETS, axes};
use crate::writer::{Name, Syntax, Writer, list};

fn vector(suffix: char, values: &[Value]) -> String {
    let names = values.iter().map(|&value| Name::from(value));
    format!("vec{}{suffix}({})", values.len(), list(names))
}

/// The parts of a filtered read's call.
struct Lookup {
    /// The texture and its sampler.
    source: String,
    place: Name,
    /// With its comma, or empty.
    layer: String,
    /// With its comma, or empty.
    offset: String,
}

impl Writer<'_, Wgsl<'_>> {
    pub(super) fn sample(&mut self, sample: &Sample) {
        let colour = match (&sample.level, sample.reference) {
            (&Level::Fetch(level), _) => self.fetch(sample, level.into()),
            (_, Some(reference)) => format!("vec4f({})", self.compare(sample, reference.into())),
            (_, None) => self.filter(sample),
        };
        let colour = self.bind(Kind::Float, colour);
        for (channel, &result) in sample.results.iter().enumerate() {
            self.line(format!("let {} = {colour}[{channel}];", Name::from(result)));
        }
    }

    fn fetch(&mut self, sample: &Sample, level: Name) -> String {
        let texture = format!("texture{}", sample.texture);
        let dimension = self.syntax.dimension(sample.texture);
        let mut inside = vec![format!("({level} < textureNumLevels({texture}))")];
        let mut place = Vec::new();
        for (axis, &coordinate) in (0..).zip(&sample.coordinates) {
            let offset = sample.offset[usize::from(axis)] as u32;
            let texel = self.bind(
                Kind::Int,
                format_args!("{} + {offset}u", Name::from(coordinate)),
            );
            let extent = self.syntax.texture_size(sample.texture, axis, level);
            inside.push(format!("({texel} < {extent})"));
            place.push(texel);
        }
        let is_inside = self.bind(Kind::Bool, inside.join(" & "));
        let safe = |name: &Name| format!("select(0u, {name}, {is_inside})");
        let (place, layer) = place.split_at(axes(dimension));
        let place = format!("vec{}u({})", place.len(), list(place.iter().map(safe)));
        let rest = list(layer.iter().chain([&level]).map(safe));
        format!("select(vec4f(), textureLoad({texture}, {place}, {rest}), {is_inside})")
    }

    fn lookup(&mut self, sample: &Sample) -> Lookup {
        let index = sample.texture;
        let (place, layer) = sample
            .coordinates
            .split_at(axes(self.syntax.dimension(index)));
        let (count, offset) = (place.len(), &sample.offset[..place.len()]);
        let mut place = self.bind(Kind::Float, vector('f', place));
        let offset =
            if offset.iter().all(|&texels| texels == 0) {
                String::new()
            } else if offset.iter().all(|texels| OFFSETS.contains(texels)) {
                format!(", vec{count}i({})", list(offset))
            } else {
                place = self.bind(Kind::Float, format_args!(
                "{place} + vec{count}f({}) / vec{count}f(textureDimensions(texture{index}))",
                list(offset)
            ));
                String::new()
            };
        let layer = layer.first().map(|&layer| {
            let last = format!("textureNumLayers(texture{index}) - 1u");
            format!(", min(u32(max({} + 0.5f, 0f)), {last})", Name::from(layer))
        });
        Lookup {
            source: format!("texture{index}, sampler{index}"),
            place,
            layer: layer.unwrap_or_default(),
            offset,
        }
    }

    fn filter(&mut self, sample: &Sample) -> String {
        let Lookup {
            source,
            place,
            layer,
            offset,
        } = self.lookup(sample);
        let count = axes(self.syntax.dimension(sample.texture));
        let has_levels = self.syntax.variant.filters[sample.texture as usize].has_mipmaps();
        let (function, level) = match &sample.level {
            _ if !has_levels => ("Level", ", 0f".into()),
            Level::Implicit(None) => ("", String::new()),
            &Level::Implicit(Some(bias)) => ("Bias", format!(", {}", Name::from(bias))),
            &Level::Explicit(level) | &Level::Fetch(level) => {
                ("Level", format!(", {}", Name::from(level)))
            }
            Level::Gradients(gradients) => {
                let gradients = gradients.iter().map(|along| vector('f', &along[..count]));
                ("Grad", format!(", {}", list(gradients)))
            }
        };
        format!("textureSample{function}({source}, {place}{layer}{level}{offset})")
    }

    /// A shadow sampler reads a colour texture here, which a device's own comparison does not take.
    fn compare(&mut self, sample: &Sample, reference: Name) -> String {
        let index = sample.texture;
        if !self.syntax.variant.filters[index as usize].is_linear()
            || axes(self.syntax.dimension(index)) == 3
        {
            return format!("step({reference}, {}.x)", self.filter(sample));
        }
        let Lookup {
            source,
            place,
            layer,
            offset,
        } = self.lookup(sample);
        let size = self.bind(
            Kind::Float,
            format_args!("vec2f(textureDimensions(texture{index}))"),
        );
        let texels = self.bind(Kind::Float, format_args!("{place} * {size} - 0.5f"));
        // Gathered from the corner that the four share, so that no rounding picks other texels.
        let shared = format!("(floor({texels}) + 1f) / {size}");
        let lit = self.bind(
            Kind::Float,
            format_args!(
                "step(vec4f({reference}), textureGather(0, {source}, {shared}{layer}{offset}))"
            ),
        );
        let rows = self.bind(
            Kind::Float,
            format_args!("mix({lit}.wx, {lit}.zy, fract({texels}.x))"),
        );
        format!("mix({rows}.x, {rows}.y, fract({texels}.y))")
    }
}
