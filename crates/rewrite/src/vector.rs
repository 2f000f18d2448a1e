//! Values known component by component, and putting them in place of a name.

use shadewright_glsl::tree::{Scalar, Shape};

use crate::text::Edit;
use crate::tokens::Tokens;

/// One scalar of a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Component {
    /// A lane of a named vector of that width.
    Lane(String, u8, u8),
    /// Any scalar expression. One with a space in it needs brackets.
    Scalar(String),
}

impl Component {
    /// Any scalar expression.
    pub fn scalar(text: impl Into<String>) -> Self {
        Self::Scalar(text.into())
    }

    /// The first `count` lanes of a vector of that `width`.
    pub fn lanes(name: &str, count: u8, width: u8) -> Vec<Self> {
        (0..count)
            .map(|lane| Self::Lane(name.into(), lane, width))
            .collect()
    }

    /// A whole vector or scalar.
    pub fn all(name: &str, width: u8) -> Vec<Self> {
        Self::lanes(name, width, width)
    }

    /// That many of them, where those that are missing are an attribute's defaults.
    pub fn padded(mut own: Vec<Self>, count: u8) -> Vec<Self> {
        own.extend_from_slice(&["0.0", "0.0", "0.0", "1.0"].map(Self::scalar)[own.len()..]);
        own.truncate(count.into());
        own
    }

    /// A number as GLSL spells it.
    pub fn number(number: f64, scalar: Scalar) -> Self {
        Self::Scalar(match scalar {
            Scalar::Bool => (number != 0.0).to_string(),
            Scalar::Int => (number as i32).to_string(),
            Scalar::Uint => format!("{}u", number as u32),
            Scalar::Float => format!("{:?}", number as f32 + 0.0),
        })
    }

    /// As GLSL spells it.
    pub fn text(&self) -> String {
        run(std::slice::from_ref(self))
    }
}

/// Lanes of one vector, or one scalar.
fn run(components: &[Component]) -> String {
    let lane = |component: &Component| match *component {
        Component::Lane(_, lane, _) => char::from(b"xyzw"[usize::from(lane)]),
        Component::Scalar(_) => ' ',
    };
    match &components[0] {
        Component::Scalar(text) => text.clone(),
        Component::Lane(name, _, width) => match components.iter().map(lane).collect::<String>() {
            lanes if lanes == "xyzw"[..usize::from(*width)] => name.clone(),
            lanes => format!("{name}.{lanes}"),
        },
    }
}

/// The shortest expression of that shape, which can stand beside any operator.
pub fn spell(shape: Shape, components: &[Component]) -> String {
    let same = |a: &Component, b: &Component| {
        !shape.is_matrix()
            && matches!((a, b), (Component::Lane(a, ..), Component::Lane(b, ..)) if a == b)
    };
    let mut runs: Vec<String> = components.chunk_by(same).map(run).collect();
    match &runs[..] {
        [only] if only.contains(' ') || only.starts_with('-') => return format!("({only})"),
        [only] => return only.clone(),
        [first, ..]
            if !shape.is_matrix() && components.iter().all(|each| each.text() == *first) =>
        {
            runs.truncate(1);
        }
        _ => {}
    }
    format!("{shape}({})", runs.join(", "))
}

fn swizzle(word: &str) -> Option<Vec<usize>> {
    let lane = |letter| {
        ["xyzw", "rgba", "stpq"]
            .iter()
            .find_map(|set| set.find(letter))
    };
    word.chars().map(lane).collect()
}

/// Edits that put a value wherever `name` stands.
pub fn substitution(
    tokens: &Tokens<'_>,
    name: &str,
    shape: Shape,
    components: &[Component],
) -> Vec<Edit> {
    let edit = |at: usize| {
        let (mut shape, mut components, mut end) = (shape, components.to_vec(), at + 1);
        let is_one_name = !spell(shape, &components).contains(['.', '(']);
        let is_swizzled = tokens.text(end) == "." && !is_one_name;
        let lanes = swizzle(tokens.text(end + 1)).filter(|_| is_swizzled);
        let picked = |lanes: Vec<usize>| {
            lanes
                .iter()
                .map(|&lane| components.get(lane).cloned())
                .collect()
        };
        if let Some(picked) = lanes.and_then::<Vec<_>, _>(picked) {
            shape = Shape::vector(shape.scalar, picked.len() as u8);
            (components, end) = (picked, end + 2);
        }
        let mut value = spell(shape, &components);
        let stands_alone = tokens.starts_value(at) && matches!(tokens.text(end), ";" | ")" | ",");
        if stands_alone && shape.is_scalar() {
            value = components[0].text();
        }
        Edit::replace(tokens.bytes(at..end), value)
    };
    tokens.uses(name).map(edit).collect()
}
