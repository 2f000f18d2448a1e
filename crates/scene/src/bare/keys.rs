//! The colours that a shader may be looking for in a picture, and a sprite that has them.

use std::collections::{BTreeSet, HashMap};

use shadewright_frame::{Image, Pixels};
use shadewright_ir::{Node, Op, Program, Value};
use shadewright_math::Primitive::{Equal, IntEqual, IntLess, Less, LessEqual, NotEqual};

/// Of one channel.
const MOST_LEVELS: usize = 13;
/// What a channel that no constant concerns is tried at.
const USUAL_LEVELS: [u8; 3] = [40, 130, 220];

/// Every colour that is made of the constants which a program sets against a sampler's channels.
/// `None` if it compares nothing that comes of them.
pub(crate) fn compared_colours(program: &Program, sampler: usize) -> Option<Vec<[u8; 3]>> {
    // A bit for each channel that a value comes of.
    let mut channels = HashMap::<Value, u8>::new();
    let (mut levels, mut compares) = ([const { BTreeSet::new() }; 3], false);
    // What a branch gives is only seen in the next round.
    for _ in 0..3 {
        program.body.for_each_node(&mut |node| match node {
            Node::Sample(sample) if sample.texture as usize == sampler => {
                channels.extend(sample.results.into_iter().zip([1, 2, 4]));
            }
            Node::Define(value) => {
                let op = program.instruction(*value).op;
                let own = op.operands().iter().filter_map(|it| channels.get(it));
                let Some(bits) = own.copied().reduce(|a, b| a | b) else {
                    return;
                };
                channels.insert(*value, bits);
                compares |= matches!(
                    op,
                    Op::Primitive(Equal | NotEqual | Less | LessEqual | IntEqual | IntLess, _)
                );
                let constants = op.operands().iter().filter_map(|it| level(program, *it));
                if bits.is_power_of_two() {
                    levels[bits.trailing_zeros() as usize].extend(constants);
                }
            }
            _ => {
                for block in node.blocks() {
                    for (result, given) in node.results().iter().zip(block.exit.values()) {
                        if let Some(&bits) = channels.get(given) {
                            *channels.entry(*result).or_default() |= bits;
                        }
                    }
                }
            }
        });
    }
    let [reds, greens, blues] = levels.map(|own| {
        // A pair of them may be the ends of a range.
        let own = Vec::from_iter(own);
        let between = own.windows(2).map(|it| it[0].midpoint(it[1]));
        let all = own.iter().copied().chain(between).chain(USUAL_LEVELS);
        Vec::from_iter(all.take(MOST_LEVELS))
    });
    let mut all = Vec::new();
    for &red in &reds {
        for &green in &greens {
            all.extend(blues.iter().map(|&blue| [red, green, blue]));
        }
    }
    compares.then_some(all)
}

/// A constant as a byte, whether it counts to 1 or to 255.
fn level(program: &Program, value: Value) -> Option<u8> {
    let Op::Constant(bits) = program.instruction(value).op else {
        return None;
    };
    let number = f32::from_bits(bits).abs();
    let byte = if number <= 1.0 {
        number * 255.0
    } else {
        number
    };
    (byte <= 255.0).then_some(byte.round() as u8)
}

/// A sprite with those colours, as `ff0000-00ff00`, in place of its commonest but for the darkest.
pub(super) fn recoloured(sprite: &Image, colours: &str) -> Option<Image> {
    let Pixels::Bytes(texels) = sprite.pixels() else {
        return None;
    };
    let mut sorted = texels.clone();
    sorted.retain(|it| it[3] == u8::MAX && it[..3].iter().any(|it| *it > 100));
    sorted.sort_unstable();
    let mut runs = Vec::from_iter(sorted.chunk_by(|a, b| a == b));
    runs.sort_by_key(|it| std::cmp::Reverse(it.len()));
    let colour = |hex: &str| {
        let number = u32::from_str_radix(hex, 16)
            .ok()
            .filter(|_| hex.len() == 6)?;
        Some((number << 8 | 0xff).to_be_bytes())
    };
    let colours: Vec<_> = colours.split('-').map(colour).collect::<Option<_>>()?;
    // One alone would be lost among the sprite's many shades.
    let taken = colours.iter().cycle().take(colours.len().max(3));
    let new = HashMap::<_, _>::from_iter(runs.iter().map(|it| it[0]).zip(taken));
    let texels = texels.iter().map(|it| *new.get(it).copied().unwrap_or(it));
    Some(Image::new(sprite.size(), Pixels::Bytes(texels.collect())))
}
