//! Three.js's `Color`.
//!
//! One that is written as a screen shows it keeps those channels, and is marked `@encoded`, since
//! the release decides whether it is made linear.

use shadewright_engines::Operation;

use super::super::value::{Id, Value};
use super::super::walk::Walker;
use super::nth;
use crate::{Number, decoded};

/// CSS's, each as `name=rrggbb`.
const NAMES: &str = include_str!("colours.txt");

fn of_hex(hex: u32) -> [f64; 3] {
    [16, 8, 0].map(|shift| f64::from((hex >> shift) as u8) / 255.0)
}

fn of_hsl([hue, saturation, lightness]: [f64; 3]) -> [f64; 3] {
    let (saturation, lightness) = (saturation.clamp(0.0, 1.0), lightness.clamp(0.0, 1.0));
    let reach = saturation * lightness.min(1.0 - lightness);
    [0.0, 8.0, 4.0].map(|start| {
        let twelfths = Operation::Mod.apply(&[start + hue * 12.0, 12.0]);
        lightness - reach * (twelfths - 3.0).min(9.0 - twelfths).clamp(-1.0, 1.0)
    })
}

fn of_style(style: &str) -> Option<[f64; 3]> {
    let style = style.trim().to_lowercase();
    if let Some((function, rest)) = style.split_once('(') {
        let words = rest
            .split([',', ' ', ')'])
            .filter(|it| !it.is_empty())
            .take(3);
        let number = |word: &str| match word.strip_suffix('%') {
            Some(share) => Some(share.parse::<f64>().ok()? / 100.0),
            None => Some(
                word.parse::<f64>().ok()?
                    / if function.starts_with("hsl") {
                        360.0
                    } else {
                        255.0
                    },
            ),
        };
        let numbers: [f64; 3] = words
            .map(number)
            .collect::<Option<Vec<_>>>()?
            .try_into()
            .ok()?;
        return Some(if function.starts_with("hsl") {
            of_hsl(numbers)
        } else {
            numbers
        });
    }
    let mut named = NAMES.split_whitespace().filter_map(|it| it.split_once('='));
    let digits = (style.strip_prefix('#')).or_else(|| Some(named.find(|it| it.0 == style)?.1))?;
    let digits = match digits.len() {
        3 => digits.chars().flat_map(|digit| [digit; 2]).collect(),
        _ => digits.to_owned(),
    };
    u32::from_str_radix(digits.get(..6)?, 16).ok().map(of_hex)
}

/// The sRGB channel for an amount of light.
pub fn encoded(light: f64) -> f64 {
    match light {
        ..0.0031308 => light * 12.92,
        _ => 1.055 * Operation::Pow.apply(&[light, 1.0 / 2.4]) - 0.055,
    }
}

impl Walker<'_> {
    /// Whether the page's release makes hex colours linear.
    pub fn manages_colour(&self) -> bool {
        let said = self.objects[self.window].field("@manages colour");
        said.and_then(|it| it.value.truth())
            .unwrap_or(self.package.manages_colour())
    }

    pub(super) fn new_colour(&mut self, arguments: &[Value]) -> Value {
        let id = self.make("Color");
        self.set_colour(id, arguments);
        Value::Object(id)
    }

    pub(super) fn set_colour(&mut self, id: Id, arguments: &[Value]) {
        let written =
            |channels: Option<[f64; 3]>| channels.map(|it| (it.map(Value::from).to_vec(), true));
        let found = match arguments {
            [] | [Value::Undefined] => Some((vec![1.0.into(); 3], false)),
            [Value::Text(style)] => written(style.plain().and_then(|it| of_style(&it))),
            [other @ Value::Object(own)] => (self.components(other).or_else(|| self.items(other)))
                .map(|it| (it, self.is_encoded(*own))),
            [hex] => written(hex.known().map(|it| of_hex(it as u32))),
            all => Some((
                all.to_vec(),
                nth(all, 3).constant() == Some("SRGBColorSpace"),
            )),
        };
        let Some((channels, is_encoded)) = found else {
            return self.write_axes(id, &[Value::Unknown, Value::Unknown, Value::Unknown]);
        };
        self.write_axes(id, &channels);
        self.put(id, "@encoded", Value::Switch(is_encoded));
        if arguments.is_empty() {
            self.put(id, "@blank", Value::Switch(true));
        }
    }

    pub fn is_encoded(&self, id: Id) -> bool {
        self.own(id, "@encoded").truth() == Some(true)
    }

    /// A colour's channels, as the page holds them.
    pub fn light_of(&self, id: Id) -> [Number; 3] {
        let decodes = self.is_encoded(id) && self.manages_colour();
        ["r", "g", "b"].map(|name| match self.own(id, name).number() {
            Number::Known(channel) if decodes => Number::Known(decoded(channel)),
            other => other,
        })
    }

    pub(super) fn make_linear(&mut self, id: Id) {
        let light = self.light_of(id);
        for field in &mut self.objects[id].fields {
            match "rgb".find(&*field.name) {
                Some(at) => field.value = light[at].clone().into(),
                None if &*field.name == "@encoded" => field.value = Value::Switch(false),
                None => {}
            }
        }
    }

    /// Says whether it is one of the methods that only a colour has.
    pub(super) fn of_colour(&mut self, id: Id, name: &str, arguments: &[Value]) -> bool {
        let known = |all: &[Number]| -> Option<[f64; 3]> {
            all.iter()
                .map(Number::known)
                .collect::<Option<Vec<_>>>()?
                .try_into()
                .ok()
        };
        let channels = match name {
            "set" | "setHex" | "setStyle" | "setColorName" | "copy" | "setRGB" => {
                let count = if matches!(name, "set" | "setRGB") {
                    4
                } else {
                    1
                };
                self.set_colour(id, &arguments[..arguments.len().min(count)]);
                return true;
            }
            "setHSL" => {
                known(&Vec::from_iter(arguments.iter().take(3).map(Value::number))).map(of_hsl)
            }
            "convertSRGBToLinear" => known(&self.light_of(id)).map(|it| it.map(decoded)),
            "convertLinearToSRGB" => known(&self.light_of(id)).map(|it| it.map(encoded)),
            _ => return false,
        };
        self.set_colour(
            id,
            &channels.map_or(vec![Value::Unknown], |it| it.map(Value::from).into()),
        );
        true
    }
}
