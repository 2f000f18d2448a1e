//! Numbers as a scene file would spell them.

/// Some of a value's numbers.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// One number.
    Number(f64),
    /// An expression of the scene's, and how many numbers it gives.
    Glsl(String, usize),
}

impl Part {
    /// How many numbers it gives.
    pub fn width(&self) -> usize {
        match self {
            Self::Number(_) => 1,
            Self::Glsl(_, width) => *width,
        }
    }

    /// Their numbers, if none is an expression.
    pub fn constants(parts: &[Self]) -> Option<Vec<f64>> {
        let number = |part: &Self| match part {
            Self::Number(number) => Some(*number),
            Self::Glsl(..) => None,
        };
        parts.iter().map(number).collect()
    }

    /// The parts of each element of an array, whose elements have so many numbers each.
    pub fn elements(parts: &[Self], components: usize) -> Vec<Vec<Self>> {
        let mut all: Vec<Vec<Self>> = Vec::new();
        for part in parts {
            match (part, all.last_mut()) {
                (Self::Glsl(array, whole), _) if *whole > components => {
                    let element = |at| vec![Self::Glsl(format!("{array}[{at}]"), components)];
                    all.extend((0..whole / components).map(element));
                }
                (_, Some(last)) if last.iter().map(Self::width).sum::<usize>() < components => {
                    last.push(part.clone());
                }
                _ => all.push(vec![part.clone()]),
            }
        }
        all
    }
}
