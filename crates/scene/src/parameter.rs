//! What can be tuned in a scene, as a slider shows it.

use crate::{Control, ControlKind, Moment, Origin, Scene, ShaderInfo, UniformInfo};

/// A control or a uniform.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// What `--set` calls it.
    pub name: String,
    /// What it does, or where its value came from.
    pub about: Option<String>,
    /// What its numbers mean.
    pub kind: ControlKind,
    /// `None` for a control.
    pub uniform: Option<Origin>,
    /// The file and line of its game that gave its value.
    pub place: Option<(String, u32)>,
    /// The heading that its shader puts it under.
    pub group: Option<String>,
    /// Whether it follows the clock, the pointer or a size by itself.
    pub is_automatic: bool,
    /// The shader file that declares a uniform.
    pub(crate) shader: Option<String>,
    /// A uniform's type, such as `vec3[8]`.
    pub type_name: String,
    /// How many numbers make one element.
    pub components: usize,
    /// Whether it has elements.
    pub is_array: bool,
    /// The ends of its slider.
    pub range: [f64; 2],
    /// How far its slider moves at a time.
    pub step: Option<f64>,
    /// What its type can hold, if that is whole numbers.
    pub whole: Option<[f64; 2]>,
    /// What it is now.
    pub value: Vec<f64>,
    /// What the files make it at the first moment.
    pub written: Vec<f64>,
    /// Whether the user has changed it.
    pub is_edited: bool,
}

impl Parameter {
    fn of_control(control: &Control) -> Self {
        Self {
            name: control.name.clone(),
            about: control.about.clone(),
            kind: control.kind.clone(),
            uniform: None,
            place: None,
            group: None,
            is_automatic: false,
            shader: None,
            type_name: String::new(),
            components: control.components,
            is_array: control.is_array,
            range: control.range.unwrap_or_else(|| span(&control.value, 1.0)),
            step: control.step,
            whole: None,
            value: control.value.clone(),
            written: control.value.clone(),
            is_edited: false,
        }
    }

    fn of_uniform(scene: &Scene, shader: &ShaderInfo, uniform: &UniformInfo) -> Self {
        let (element, length) = match uniform.type_name.split_once('[') {
            Some((element, length)) => (element, length.trim_end_matches(']').parse().ok()),
            None => (uniform.type_name.as_str(), None),
        };
        let whole = match element.as_bytes() {
            [b'i', ..] => Some([i32::MIN.into(), i32::MAX.into()]),
            [b'u', ..] => Some([0.0, u32::MAX.into()]),
            _ => None,
        };
        let kind = match element {
            "vec3" | "vec4" if is_colour(scene, &uniform.name) => ControlKind::Colour,
            _ if element.starts_with('b') => ControlKind::Switch,
            _ => ControlKind::Number,
        };
        let kind = uniform.kind.clone().unwrap_or(kind);
        let least = if whole.is_some() { 10.0 } else { 1.0 };
        let usual = match kind {
            ControlKind::Colour => [0.0, 1.0],
            _ => span(&uniform.value, least),
        };
        Self {
            name: uniform.name.clone(),
            about: Some(format!("{}, {}", uniform.type_name, source(uniform.origin))),
            place: uniform.place.clone(),
            group: uniform.group.clone(),
            kind,
            uniform: Some(uniform.origin),
            is_automatic: uniform.is_automatic,
            shader: shader.fragment.clone().or(shader.vertex.clone()),
            type_name: uniform.type_name.clone(),
            components: uniform.value.len() / length.unwrap_or(1).max(1),
            is_array: length.is_some(),
            range: uniform.range.unwrap_or(usual),
            step: uniform.step.or(whole.map(|_| 1.0)),
            whole,
            value: uniform.value.clone(),
            written: uniform.value.clone(),
            is_edited: false,
        }
    }

    /// Its value as `--set` takes it.
    pub fn text(&self) -> String {
        match &self.kind {
            ControlKind::Choice(choices) if self.uniform.is_none() => {
                choices[self.value[0] as usize].clone()
            }
            _ => self.items().concat().join(","),
        }
    }

    /// Each element's numbers as text. A colour that bytes can hold is one word.
    pub(crate) fn items(&self) -> Vec<Vec<String>> {
        let is_byte =
            |&x: &f64| (0.0..=1.0).contains(&x) && (x * 255.0 - (x * 255.0).round()).abs() < 1e-3;
        let as_hex = self.kind == ControlKind::Colour && self.value.iter().all(is_byte);
        let word = |&number: &f64| match self.kind {
            ControlKind::Switch => (number != 0.0).to_string(),
            _ if self.whole.is_some() => number.to_string(),
            _ => (number as f32).to_string(),
        };
        let element = |numbers: &[f64]| match as_hex {
            true => vec![hex(numbers)],
            false => numbers.iter().map(word).collect(),
        };
        self.value.chunks(self.components).map(element).collect()
    }
}

/// Channels from 0 to 1 as `#rrggbb`.
pub fn hex(channels: &[f64]) -> String {
    let byte = |channel: &f64| format!("{:02x}", (channel * 255.0).round() as u8);
    format!("#{}", String::from_iter(channels.iter().map(byte)))
}

fn source(origin: Origin) -> &'static str {
    match origin {
        Origin::Engine => "set by the engine",
        Origin::Set => "given by --set",
        Origin::Scene => "set by the scene",
        Origin::Game => "set by the game",
        Origin::Initialiser => "from its initialiser",
        Origin::Comment => "from its comment",
        Origin::Guess => "guessed from its name",
        Origin::Chosen => "chosen to show the effect",
        Origin::Unset => "which nothing sets",
    }
}

/// By its name, or a `#rrggbb` on the line that declares it.
fn is_colour(scene: &Scene, name: &str) -> bool {
    let lower = name.to_lowercase();
    let words = [
        "col", "tint", "rgb", "palette", "albedo", "ambient", "diffuse",
    ];
    let line = scene.declaration(name);
    let line = line.and_then(|(_, file, end)| file.text().get(end..)?.lines().next());
    words.iter().any(|word| lower.contains(word)) || line.is_some_and(|line| line.contains('#'))
}

/// The ends of a slider that nobody gave any: round numbers, with room to double.
fn span(numbers: &[f64], least: f64) -> [f64; 2] {
    let finite = numbers.iter().filter(|number| number.is_finite());
    let largest = finite.fold(0.0, |most: f64, number| most.max(number.abs()));
    let top = if largest == 0.0 || (0.05..least).contains(&largest) {
        least
    } else {
        let power = libm::pow(10.0, libm::log10(2.0 * largest).floor());
        let round = [1.0, 2.0, 5.0].map(|digit| digit * power);
        let fitting = round.into_iter().find(|&top| top >= 2.0 * largest);
        fitting.unwrap_or(10.0 * power)
    };
    let is_signed = numbers.iter().any(|&number| number < 0.0);
    [if is_signed { -top } else { 0.0 }, top]
}

impl Scene {
    /// Its controls, and the uniforms that its code reads and its engine does not set.
    pub fn parameters(&self) -> Vec<Parameter> {
        let mut parameters: Vec<Parameter> =
            self.controls().iter().map(Parameter::of_control).collect();
        // A scene that cannot give this cannot be drawn either, which reports the error.
        let shaders = self.info(&Moment::default()).unwrap_or_default();
        let all = || {
            let shaders = shaders.iter();
            shaders.flat_map(|shader| shader.uniforms.iter().map(move |it| (shader, it)))
        };
        for (shader, uniform) in all().filter(|(_, it)| it.used && it.origin != Origin::Engine) {
            // A name is set in every shader at once, so it needs one type in all of them.
            let has_two_types = all().any(|(_, other)| {
                other.name == uniform.name && other.type_name != uniform.type_name
            });
            if !has_two_types
                && parameters
                    .iter()
                    .all(|parameter| parameter.name != uniform.name)
            {
                parameters.push(Parameter::of_uniform(self, shader, uniform));
            }
        }
        parameters
    }
}

#[cfg(test)]
mod tests {
    use super::span;

    #[test]
    fn a_guessed_range_has_round_ends_and_holds_the_value() {
        assert_eq!(span(&[0.0], 1.0), [0.0, 1.0]);
        assert_eq!(span(&[0.3, 0.9], 1.0), [0.0, 1.0]);
        assert_eq!(span(&[1.0], 1.0), [0.0, 2.0]);
        assert_eq!(span(&[3.0], 10.0), [0.0, 10.0]);
        assert_eq!(span(&[1280.0, -720.0], 1.0), [-5000.0, 5000.0]);
        assert_eq!(span(&[0.004], 1.0), [0.0, 0.01]);
        assert_eq!(span(&[f64::NAN, f64::INFINITY], 1.0), [0.0, 1.0]);
    }
}
