//! Blend modes against OpenGL's formulas.

use shadewright_frame::{Blend, Draw, Equation, Factor, Format, Operation, SurfaceId};

use crate::rig::{Colour, Rig, cover, frame, plain, shader, triangles, vertex};

const FACTORS: [Factor; 11] = {
    use Factor::*;
    [
        Zero,
        One,
        SourceAlpha,
        OneMinusSourceAlpha,
        SourceColour,
        OneMinusSourceColour,
        DestinationColour,
        OneMinusDestinationColour,
        DestinationAlpha,
        OneMinusDestinationAlpha,
        SourceAlphaSaturate,
    ]
};

fn solve(equation: Equation, new: Colour, old: Colour, at: usize) -> f32 {
    let weight = |factor| match factor {
        Factor::Zero => 0.0,
        Factor::One => 1.0,
        Factor::SourceColour => new[at],
        Factor::OneMinusSourceColour => 1.0 - new[at],
        Factor::SourceAlpha => new[3],
        Factor::OneMinusSourceAlpha => 1.0 - new[3],
        Factor::DestinationColour => old[at],
        Factor::OneMinusDestinationColour => 1.0 - old[at],
        Factor::DestinationAlpha => old[3],
        Factor::OneMinusDestinationAlpha => 1.0 - old[3],
        Factor::SourceAlphaSaturate if at == 3 => 1.0,
        Factor::SourceAlphaSaturate => new[3].min(1.0 - old[3]),
    };
    let (source, destination) = (
        new[at] * weight(equation.source),
        old[at] * weight(equation.destination),
    );
    match equation.operation {
        Operation::Add => source + destination,
        Operation::Subtract => source - destination,
        Operation::ReverseSubtract => destination - source,
        Operation::Min => new[at].min(old[at]),
        Operation::Max => new[at].max(old[at]),
    }
}

#[test]
fn every_mode_follows_its_formula() {
    let (mut rig, shader) = (Rig::new(), plain());
    let mut random = fastrand::Rng::with_seed(4);
    for round in 0..120 {
        // Half the rounds keep to the modes that sprites use, which have a path of their own.
        let (factors, operations) = if round % 2 == 0 {
            (4, 1)
        } else {
            (FACTORS.len(), 5)
        };
        let [colour, alpha] = [(); 2].map(|()| Equation {
            source: FACTORS[random.usize(..factors)],
            destination: FACTORS[random.usize(..factors)],
            operation: [
                Operation::Add,
                Operation::Subtract,
                Operation::ReverseSubtract,
                Operation::Min,
                Operation::Max,
            ][random.usize(..operations)],
        });
        let old = [(); 4].map(|()| f32::from(random.u8(..)) / 255.0);
        let new = [(); 4].map(|()| 1.4 * random.f32() - 0.2);
        for (format, limit, tolerance) in [
            (Format::Rgba8, 0.0..1.0, 0.501 / 255.0),
            (Format::Rgba32Float, -9.0..9.0, 1e-6),
        ] {
            let limited = |value: f32| value.clamp(limit.start, limit.end);
            let blended = Draw {
                blend: Blend { colour, alpha },
                ..triangles(&shader, &cover(new))
            };
            let pixels = rig.render(
                &frame(format, vec![triangles(&shader, &cover(old)), blended]),
                SurfaceId(0),
            );
            assert!(pixels.iter().all(|&pixel| pixel == pixels[0]));
            for (at, equation) in [colour, colour, colour, alpha].into_iter().enumerate() {
                let expected = limited(solve(equation, new.map(limited), old, at));
                assert!(
                    (pixels[0][at] - expected).abs() <= tolerance,
                    "{equation:?} on {format:?}: {} for {expected}",
                    pixels[0][at]
                );
            }
        }
    }
}

#[test]
fn overlapping_shapes_of_one_draw_blend_in_order() {
    let shader = shader(
        "",
        "void main() { if (fract(gl_FragCoord.x / 5.0) < 0.2) discard; colour = value; }",
    );
    let blend = Blend::all(Equation::add(
        Factor::SourceAlpha,
        Factor::OneMinusSourceAlpha,
    ));
    let mut random = fastrand::Rng::with_seed(5);
    let shapes: Vec<_> = (0..80)
        .map(|_| {
            let colour = [(); 4].map(|()| random.f32());
            [(); 3].map(|()| vertex([30.0 * random.f32(), 20.0 * random.f32()], colour))
        })
        .collect();
    let mut rig = Rig::new();
    for format in [Format::Rgba8, Format::Rgba16Float] {
        let together = vec![Draw {
            blend,
            ..triangles(&shader, shapes.as_flattened())
        }];
        let apart = shapes
            .iter()
            .map(|corners| Draw {
                blend,
                ..triangles(&shader, corners)
            })
            .collect();
        let [together, apart] =
            [together, apart].map(|draws| rig.render(&frame(format, draws), SurfaceId(0)));
        assert!(together.iter().any(|pixel| pixel[3] > 0.0));
        assert!(together == apart);
    }
}
