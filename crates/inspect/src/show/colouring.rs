//! From a map's numbers to its colours.

use shadewright_glsl::tree::{Scalar, Shape};

use super::Legend;

/// From the least cost to the greatest. It gets lighter all the way, so it reads in grey too.
const HEAT: [[f32; 3]; 5] = [
    [0.0, 0.0, 0.0],
    [0.35, 0.05, 0.4],
    [0.8, 0.2, 0.2],
    [1.0, 0.65, 0.05],
    [1.0, 1.0, 0.85],
];

/// A scalar is a grey, and a vector's first three components are red, green and blue.
pub(super) fn values(
    values: &[[f32; 4]],
    reached: &[[f32; 4]],
    shape: Shape,
) -> (Vec<[u8; 4]>, Legend) {
    let count = shape.components();
    let all = || {
        let pairs = values.iter().zip(reached);
        pairs.map(|(value, reached)| (reached[0] != 0.0).then_some(&value[..count]))
    };
    let components: Vec<_> = (0..count)
        .map(|at| range_of(all().flatten().map(|value| value[at])))
        .collect();
    let drawn = components.iter().take(3).flatten().flatten();
    let mut legend = Legend {
        range: match shape.scalar {
            Scalar::Bool => components[0].and(Some([0.0, 1.0])),
            _ => range_of(drawn.copied()),
        },
        components,
        ..Legend::default()
    };
    let range = legend.range.unwrap_or_default();
    let colour = |value: Option<&[f32]>| {
        let (counter, colour) = match value {
            None => (&mut legend.unreached, Legend::UNREACHED),
            Some(parts) if parts.iter().any(|part| part.is_nan()) => (&mut legend.nan, Legend::NAN),
            Some(parts) if parts.iter().any(|part| part.is_infinite()) => {
                (&mut legend.infinite, Legend::INFINITE)
            }
            Some(&[only]) => return opaque([fraction(only, range); 3]),
            Some(parts) => {
                let channel = |at| parts.get(at).map_or(0.0, |&part| fraction(part, range));
                return opaque(std::array::from_fn(channel));
            }
        };
        *counter += 1;
        colour
    };
    (all().map(colour).collect(), legend)
}

/// The scale starts at 0, so twice the cost is twice as far along it.
pub(super) fn costs(costs: &[[f32; 4]]) -> (Vec<[u8; 4]>, Legend) {
    let found = range_of(costs.iter().map(|cost| cost[0]));
    let most = found.map_or(0.0, |[_, most]| most);
    let heat = |cost: &[f32; 4]| {
        let along = cost[0] / most.max(1.0) * (HEAT.len() - 1) as f32;
        let stop = (along as usize).min(HEAT.len() - 2);
        let (from, to, share) = (HEAT[stop], HEAT[stop + 1], along - stop as f32);
        opaque(std::array::from_fn(|at| {
            from[at] + (to[at] - from[at]) * share
        }))
    };
    let legend = Legend {
        range: Some([0.0, most]),
        components: vec![found],
        ..Legend::default()
    };
    (costs.iter().map(heat).collect(), legend)
}

fn range_of(numbers: impl Iterator<Item = f32>) -> Option<[f32; 2]> {
    let finite = numbers.filter(|number| number.is_finite());
    (finite.map(|number| [number; 2]))
        .reduce(|[least, most], [number, _]| [least.min(number), most.max(number)])
}

/// A value that is the same everywhere lies in the middle.
fn fraction(number: f32, range: [f32; 2]) -> f32 {
    let [least, most] = range.map(f64::from);
    if least == most {
        return 0.5;
    }
    ((f64::from(number) - least) / (most - least)) as f32
}

fn opaque(colour: [f32; 3]) -> [u8; 4] {
    let [red, green, blue] = colour.map(|channel| (channel * 255.0).round() as u8);
    [red, green, blue, 255]
}
