//! Counting the pixels that each hazard reaches.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem::Discriminant;
use std::sync::{Arc, Mutex, PoisonError};

use shadewright_engines::Compiled;
use shadewright_frame::{Direction, Draw, Format, Invocation, Listener, Rect, Sink, Surface};
use shadewright_ir::Shader;
use shadewright_ir::watch::{Hazard, InvocationId, Verdict, Watched};
use shadewright_source::Span;

/// A shader that reports hazards.
pub(super) struct WatchedShader {
    pub compiled: Arc<Compiled>,
    pub shader: Arc<Shader>,
    /// Each with the first that makes one finding with it, or `None` if it is the engine's.
    hazards: Vec<(Hazard, Span, Option<usize>)>,
}

impl WatchedShader {
    pub fn new(compiled: &Arc<Compiled>, watched: Watched) -> Self {
        let sources = &compiled.sources;
        let mut firsts: HashMap<(Discriminant<Hazard>, _, usize, &str), usize> = HashMap::new();
        let grouped = |(index, &(hazard, span)): (usize, &(Hazard, Span))| {
            let first = sources.visible(span).map(|visible| {
                let text = sources[visible.file()].text();
                let before = text.get(..visible.range().start).unwrap_or_default();
                let line = before.rfind(['\n', '\r']).unwrap_or(0);
                // A variable is told of once, and so is a habit of reading textures in branches.
                let name = leading_name(sources.text(span));
                let (line, name) = match hazard {
                    Hazard::Unwritten | Hazard::Unfed => (0, name),
                    Hazard::Mipmap => (0, ""),
                    Hazard::Domain(_) => (line, name),
                    _ => (line, ""),
                };
                let key = (std::mem::discriminant(&hazard), visible.file(), line, name);
                *firsts.entry(key).or_insert(index)
            });
            (hazard, span, first)
        };
        Self {
            hazards: watched.hazards.iter().enumerate().map(grouped).collect(),
            compiled: compiled.clone(),
            shader: Arc::new(watched.shader),
        }
    }
}

/// The name that some text starts with, inside any brackets.
pub(super) fn leading_name(text: &str) -> &str {
    let text = text.trim_start_matches(['(', ' ']);
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    &text[..end.unwrap_or(text.len())]
}

/// What went wrong.
#[derive(Clone, Copy)]
pub(super) enum Fault {
    Hazard(Hazard, Span),
    /// A bit for each channel that was never written, as [`Verdict::unwritten`] has them.
    Unwritten(u32),
}

/// Tells one fault from another, in any run of the same search: a reporter's address, and a hazard.
pub(super) type Key = (usize, Option<usize>);

/// A fault, as it was first seen.
pub(super) struct Occurrence {
    pub key: Key,
    pub compiled: Arc<Compiled>,
    pub fault: Fault,
    pub operands: Vec<u32>,
    pub first: Invocation,
    /// How many pixels or vertices it reached.
    pub count: u64,
    /// Whether `count` is scaled up from some of the pixels.
    pub is_estimate: bool,
    pub target: Surface,
    pub leaves_nan: bool,
    pub leaves_infinity: bool,
    /// The guessed inputs, if it holds for only some of their values.
    pub doubts: BTreeSet<String>,
    /// Its draw and reporter, which order what was seen.
    order: (usize, usize),
    /// A bit for each pixel of the strip at hand, or for each vertex.
    places: Vec<u64>,
}

impl Occurrence {
    /// Whether other guesses gave the same operands at the same place, which then depend on none.
    /// A 0 may come of any guess.
    pub fn has_same_numbers(&self, other: &Self) -> bool {
        use Hazard::{Domain, Index, NegativeRemainder};
        matches!(
            self.fault,
            Fault::Hazard(Domain(_) | Index | NegativeRemainder, _)
        ) && (self.first, &self.operands) == (other.first, &other.operands)
            && self.operands[0] << 1 != 0
    }

    /// Whether its target keeps a NaN or an infinity, for later passes to spread.
    pub fn is_kept(&self) -> bool {
        self.target.format != Format::Rgba8
    }
}

/// What one search has seen.
pub(super) struct Tally {
    target: Surface,
    seen: Mutex<BTreeMap<Key, Occurrence>>,
}

impl Tally {
    pub fn new(target: Surface) -> Self {
        let seen = Mutex::default();
        Self { target, seen }
    }

    /// A sink for one strip.
    pub fn listen_to<'a>(
        &'a self,
        draws: &'a [Draw],
        shaders: &'a [Option<Arc<WatchedShader>>],
        strip: Rect,
    ) -> impl Sink + 'a {
        Strip {
            tally: self,
            draws,
            shaders,
            strip,
        }
    }

    pub fn end_strip(&mut self) {
        let all = self.seen.get_mut().unwrap_or_else(PoisonError::into_inner);
        for seen in all.values_mut() {
            let count = seen
                .places
                .iter()
                .map(|bits| u64::from(bits.count_ones()))
                .sum();
            match seen.first {
                Invocation::Vertex(_) => seen.count = count,
                Invocation::Pixel(..) => {
                    seen.count += count;
                    seen.places.clear();
                }
            }
        }
    }

    /// Whether each of those faults has been seen here too.
    pub fn has_all(&mut self, faults: &[Occurrence]) -> bool {
        let all = self.seen.get_mut().unwrap_or_else(PoisonError::into_inner);
        faults.iter().all(|fault| all.contains_key(&fault.key))
    }

    /// So many `pixels` were searched, and stand for an `area`.
    pub fn finish(self, pixels: u64, area: u64) -> Vec<Occurrence> {
        let all = self
            .seen
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        let mut all: Vec<_> = all.into_values().collect();
        all.sort_by_key(|seen| seen.order);
        for seen in &mut all {
            if pixels < area && matches!(seen.first, Invocation::Pixel(..)) {
                seen.count = seen.count * area / pixels;
                seen.is_estimate = true;
            }
        }
        all
    }
}

struct Strip<'a> {
    tally: &'a Tally,
    draws: &'a [Draw],
    shaders: &'a [Option<Arc<WatchedShader>>],
    strip: Rect,
}

impl Sink for Strip<'_> {
    fn listen(&self, draw: usize) -> Box<dyn Listener + '_> {
        Box::new(Batch {
            strip: self,
            draw,
            lanes: RefCell::default(),
        })
    }
}

impl Strip<'_> {
    /// Which run a verdict is of, and its bit in [`Occurrence::places`].
    fn locate(&self, draw: usize, invocation: InvocationId) -> (Invocation, usize) {
        let [x, y] = match invocation {
            InvocationId::Vertex(index) => {
                return (Invocation::Vertex(index), index as usize);
            }
            InvocationId::Fragment(place) => place.map(|along| along as u32),
        };
        let y = match self.draws[draw].axes.frag_coord_y {
            Direction::Down => y,
            Direction::Up => self.tally.target.size.height - 1 - y,
        };
        let (column, row) = (x - self.strip.x, y - self.strip.y);
        let place = row as usize * self.strip.size.width as usize + column as usize;
        (Invocation::Pixel(x, y), place)
    }

    fn note(
        &self,
        all: &mut BTreeMap<Key, Occurrence>,
        draw: usize,
        verdict: &Verdict,
    ) -> Option<()> {
        let reporter = self.shaders[draw].as_ref()?;
        let (at, place) = self.locate(draw, verdict.invocation);
        let sighted = verdict.hits.iter().filter_map(|hit| {
            let (hazard, span, first) = reporter.hazards[hit.hazard];
            Some((Some(first?), Fault::Hazard(hazard, span), hit.operands))
        });
        let unwritten = (None, Fault::Unwritten(verdict.unwritten), &[][..]);
        for (group, fault, operands) in sighted.chain((verdict.unwritten != 0).then_some(unwritten))
        {
            let key = (Arc::as_ptr(reporter).addr(), group);
            let seen = all.entry(key).or_insert_with(|| Occurrence {
                key,
                compiled: reporter.compiled.clone(),
                fault,
                operands: operands.to_vec(),
                first: at,
                count: 0,
                is_estimate: false,
                target: self.tally.target,
                leaves_nan: false,
                leaves_infinity: false,
                doubts: BTreeSet::new(),
                order: (draw, group.unwrap_or(usize::MAX)),
                places: Vec::new(),
            });
            if reading_order(at) < reading_order(seen.first) {
                (seen.first, seen.fault, seen.operands) = (at, fault, operands.to_vec());
            }
            seen.order.0 = seen.order.0.min(draw);
            seen.leaves_nan |= verdict.has_nan;
            seen.leaves_infinity |= verdict.has_infinity;
            if seen.places.len() <= place / 64 {
                seen.places.resize(place / 64 + 1, 0);
            }
            seen.places[place / 64] |= 1 << (place % 64);
        }
        Some(())
    }
}

fn reading_order(invocation: Invocation) -> (Option<u32>, u32) {
    match invocation {
        Invocation::Vertex(index) => (None, index),
        Invocation::Pixel(x, y) => (Some(y), x),
    }
}

struct Batch<'a> {
    strip: &'a Strip<'a>,
    draw: usize,
    lanes: RefCell<Vec<Vec<u32>>>,
}

impl Listener for Batch<'_> {
    fn hear(&self, lane: usize, word: u32) {
        let mut lanes = self.lanes.borrow_mut();
        if lanes.len() <= lane {
            lanes.resize_with(lane + 1, Vec::new);
        }
        lanes[lane].push(word);
    }
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        let lanes = self.lanes.take();
        let verdicts: Vec<_> = lanes.iter().filter_map(|own| Verdict::read(own)).collect();
        let all = self.strip.tally.seen.lock();
        let mut all = all.unwrap_or_else(PoisonError::into_inner);
        for verdict in &verdicts {
            self.strip.note(&mut all, self.draw, verdict);
        }
    }
}
