//! A picture reduced to 256 colours.
//!
//! One that has no more keeps them exactly. Otherwise the colours are split, again and again, where
//! that removes the most squared error, and each pixel is dithered between two entries in a fixed
//! pattern, which stays still from frame to frame as error diffusion would not.

use std::array;

use rustc_hash::FxHashMap;

type Colour = [u8; 3];
type Vector = [f32; 3];

/// Colours are gathered in cells of this many bits a channel.
const CELL_BITS: usize = 6;

/// What the contrast between two dithered entries costs, beside the error of their mixture.
const SPECKLE: f32 = 1.0 / 32.0;

const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

pub(super) struct Indexed {
    pub palette: Vec<Colour>,
    /// The entry that stands for no colour.
    pub clear: Option<u8>,
    pub indices: Vec<u8>,
}

impl Indexed {
    /// `None` is a clear pixel.
    pub fn new(pixels: &[Option<Colour>], width: usize) -> Self {
        Self::exact(pixels).unwrap_or_else(|| Self::dithered(pixels, width))
    }

    fn exact(pixels: &[Option<Colour>]) -> Option<Self> {
        let mut entries = FxHashMap::default();
        let mut palette = Vec::new();
        let mut indices = Vec::with_capacity(pixels.len());
        for &pixel in pixels {
            let index = *entries.entry(pixel).or_insert_with(|| {
                palette.push(pixel.unwrap_or_default());
                palette.len() - 1
            });
            indices.push(u8::try_from(index).ok()?);
        }
        Some(Self {
            palette,
            clear: entries.get(&None).map(|&index| index as u8),
            indices,
        })
    }

    fn dithered(pixels: &[Option<Colour>], width: usize) -> Self {
        let mut cells = vec![Cluster::default(); 1 << (3 * CELL_BITS)];
        for &colour in pixels.iter().flatten() {
            cells[cell_of(colour)].add(Cluster {
                count: 1,
                sum: colour.map(u64::from),
            });
        }
        let has_clear = pixels.contains(&None);
        let mut palette = choose(&cells, 256 - usize::from(has_clear));
        let entries: Vec<Vector> = palette.iter().map(|entry| entry.map(f32::from)).collect();
        let clear = has_clear.then_some(palette.len() as u8);
        palette.extend(clear.map(|_| [0; 3]));

        let mut pairs = vec![None; cells.len()];
        let indices = pixels.iter().enumerate().map(|(at, pixel)| {
            let &Some(colour) = pixel else {
                return clear.unwrap_or_default();
            };
            let cell = cell_of(colour);
            let [near, far] =
                *pairs[cell].get_or_insert_with(|| pair(&entries, cells[cell].mean()));
            let step = minus(entries[usize::from(far)], entries[usize::from(near)]);
            let wanted = minus(colour.map(f32::from), entries[usize::from(near)]);
            let threshold = (f32::from(BAYER[at / width % 4][at % width % 4]) + 0.5) / 16.0;
            if dot(wanted, step) > threshold * dot(step, step) {
                far
            } else {
                near
            }
        });
        Self {
            indices: indices.collect(),
            palette,
            clear,
        }
    }
}

fn cell_of(colour: Colour) -> usize {
    colour.iter().fold(0, |cell, &c| {
        cell << CELL_BITS | usize::from(c) >> (8 - CELL_BITS)
    })
}

fn minus(a: Vector, b: Vector) -> Vector {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

fn dot(a: Vector, b: Vector) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The entry nearest to `colour`, and the one that mixes with it to come closest.
fn pair(entries: &[Vector], colour: Vector) -> [u8; 2] {
    // Floats that are not negative are in the order of their bits.
    let least = |cost: &dyn Fn(Vector) -> f32| {
        (0..entries.len())
            .min_by_key(|&index| cost(entries[index]).to_bits())
            .unwrap_or_default()
    };
    let near = least(&|entry| dot(minus(entry, colour), minus(entry, colour)));
    let missing = minus(colour, entries[near]);
    let far = least(&|entry| {
        let step = minus(entry, entries[near]);
        let (along, span) = (dot(missing, step).max(0.0), dot(step, step));
        let made_up = along * along / span.max(1.0);
        (dot(missing, missing) - made_up).max(0.0) + SPECKLE * span
    });
    [near as u8, far as u8]
}

/// Some pixels, summed.
#[derive(Clone, Copy, Default)]
struct Cluster {
    count: u64,
    sum: [u64; 3],
}

impl Cluster {
    fn of(cells: &[Self]) -> Self {
        let mut whole = Self::default();
        cells.iter().for_each(|&cell| whole.add(cell));
        whole
    }

    fn add(&mut self, other: Self) {
        self.count += other.count;
        self.sum = array::from_fn(|i| self.sum[i] + other.sum[i]);
    }

    fn without(self, part: Self) -> Self {
        Self {
            count: self.count - part.count,
            sum: array::from_fn(|i| self.sum[i] - part.sum[i]),
        }
    }

    fn mean(self) -> Vector {
        self.sum.map(|sum| sum as f32 / self.count as f32)
    }

    fn level(self, axis: usize) -> usize {
        (self.sum[axis] / self.count) as usize
    }
}

/// Cells that share a palette entry, and the best way to part them.
struct Group {
    cells: Vec<Cluster>,
    /// The squared error that parting removes; 0 when they cannot be parted.
    gain: f32,
    axis: usize,
    last_low_level: usize,
}

impl Group {
    fn new(cells: Vec<Cluster>) -> Self {
        let whole = Cluster::of(&cells);
        let mut group = Self {
            cells,
            gain: 0.0,
            axis: 0,
            last_low_level: 0,
        };
        for axis in 0..3 {
            let mut levels = [Cluster::default(); 256];
            group
                .cells
                .iter()
                .for_each(|&cell| levels[cell.level(axis)].add(cell));
            let mut low = Cluster::default();
            for (level, &slice) in levels
                .iter()
                .enumerate()
                .filter(|(_, slice)| slice.count > 0)
            {
                low.add(slice);
                let high = whole.without(low);
                if high.count == 0 {
                    break;
                }
                let gap = minus(low.mean(), high.mean());
                let gain = dot(gap, gap) * (low.count * high.count) as f32 / whole.count as f32;
                if gain > group.gain {
                    (group.gain, group.axis, group.last_low_level) = (gain, axis, level);
                }
            }
        }
        group
    }
}

fn choose(cells: &[Cluster], entries: usize) -> Vec<Colour> {
    let mut groups = vec![Group::new(
        cells.iter().copied().filter(|c| c.count > 0).collect(),
    )];
    while groups.len() < entries {
        let best = (0..groups.len()).max_by(|&a, &b| groups[a].gain.total_cmp(&groups[b].gain));
        let Some(best) = best.filter(|&best| groups[best].gain > 0.0) else {
            break;
        };
        let Group {
            cells,
            axis,
            last_low_level,
            ..
        } = groups.swap_remove(best);
        let (low, high) = cells
            .into_iter()
            .partition(|cell| cell.level(axis) <= last_low_level);
        groups.extend([Group::new(low), Group::new(high)]);
    }
    let entry = |group: &Group| {
        Cluster::of(&group.cells)
            .mean()
            .map(|mean| mean.round() as u8)
    };
    groups.iter().map(entry).collect()
}
