//! Makes a fragment stage draw one of its values, or its cost, in place of its colour.

use shadewright_math::{Kind, Primitive};
use shadewright_source::Span;

use super::Watch;
use super::edit::Editor;
use crate::optimise::cost;
use crate::{ArrayId, Block, Node, Output, Program, Value};

/// A float of the array in which a map's fragment keeps its findings. Its first four are the value.
#[derive(Clone, Copy)]
pub(crate) enum MapWord {
    /// 1 once the value has been kept.
    Reached = 4,
    /// 1 after a `discard`, which must not hide what came before it.
    Discarded,
    Cost,
}

impl MapWord {
    pub const ARRAY: ArrayId = ArrayId(0);
    pub const COUNT: u32 = Self::Cost as u32 + 1;
}

pub(crate) fn draw_map(program: Program, watch: Watch, span: Span) -> Program {
    let (mut e, mut body) = Editor::open(program, span);
    if watch == Watch::Cost {
        count_cost(&mut e, &mut body);
    }
    e.nodes = body.nodes;
    let old = e.program.outputs.iter().copied();
    let mut outputs: Vec<_> = old
        .zip(body.exit.values().iter().copied())
        .filter(|(output, _)| *output == Output::Depth)
        .collect();
    let colour = |target, channel| Output::Colour { target, channel };
    if watch == Watch::Cost {
        outputs.push((colour(0, 0), word(&mut e, MapWord::Cost as u32)));
    } else {
        outputs.extend((0..4).map(|channel| (colour(0, channel), word(&mut e, channel.into()))));
        let [reached, discarded] =
            [MapWord::Reached, MapWord::Discarded].map(|which| word(&mut e, which as u32));
        outputs.push((colour(1, 0), reached));
        let has_nothing = e.binary(Primitive::Less, reached, discarded);
        e.when(has_nothing, |e| e.nodes.push(Node::Discard(span)));
    }
    let values;
    (e.program.outputs, values) = outputs.into_iter().unzip();
    e.finish(values)
}

fn word(e: &mut Editor, index: u32) -> Value {
    let index = e.int(index);
    e.load(MapWord::ARRAY, index, Kind::Float)
}

/// Adds to the cost after each straight stretch of code.
fn count_cost(e: &mut Editor, block: &mut Block) {
    let old = std::mem::take(block);
    *block = e.block(|e| {
        let mut owed = 0;
        for mut node in old.nodes {
            match node {
                Node::Define(_) | Node::Sample(_) => {
                    owed += cost::of_node(&e.program, &node).unwrap_or(0)
                }
                _ => pay(e, std::mem::take(&mut owed)),
            }
            node.blocks_mut().for_each(|inner| count_cost(e, inner));
            e.nodes.push(node);
        }
        pay(e, owed);
        old.exit
    });
}

fn pay(e: &mut Editor, owed: u32) {
    if owed == 0 {
        return;
    }
    let (so_far, discarded) = (
        word(e, MapWord::Cost as u32),
        word(e, MapWord::Discarded as u32),
    );
    let is_alive = e.with_float(Primitive::Equal, discarded, 0.0);
    let more = e.with_float(Primitive::Add, so_far, owed as f32);
    let (index, cost) = (
        e.int(MapWord::Cost as u32),
        e.select(is_alive, more, so_far),
    );
    e.store(MapWord::ARRAY, index, cost);
}
