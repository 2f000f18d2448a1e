//! Draws egui's triangles on the CPU, in bands of rows, and only the bands that have changed.
//!
//! The CPU back end could draw them too, but it is busy with the shader, and an interface is nearly
//! all flat colour and upright pictures, which need no more than filling and copying rows.

mod colour;
#[cfg(test)]
mod tests;
mod texture;
mod triangle;

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use eframe::egui::TextureId;
use eframe::epaint::{ClippedPrimitive, ImageDelta, Primitive};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use rustc_hash::{FxBuildHasher, FxHashMap};

use self::texture::{Scratch, Texture};
use self::triangle::Triangle;

const BAND_ROWS: usize = 16;
/// More would wait for memory.
const MOST_THREADS: usize = 4;

pub struct Screen<'a> {
    /// Rows from the top, as `0x00RRGGBB`.
    pub pixels: &'a mut [u32],
    pub width: usize,
    pub pixels_per_point: f32,
    pub holds_last_frame: bool,
}

/// Pixels' columns and rows.
#[derive(Clone, Hash)]
struct Area {
    columns: Range<usize>,
    rows: Range<usize>,
}

pub struct Raster {
    textures: FxHashMap<TextureId, Texture>,
    /// How many times any texture has been set.
    revision: u64,
    /// A hash of what each band was last drawn from.
    drawn: Vec<u64>,
    /// Its own, since the shared ones can be busy for seconds.
    threads: ThreadPool,
}

impl Raster {
    pub fn new() -> Result<Self, ThreadPoolBuildError> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = ThreadPoolBuilder::new().num_threads(cores.min(MOST_THREADS));
        Ok(Self {
            textures: FxHashMap::default(),
            revision: 0,
            drawn: Vec::new(),
            threads: threads.build()?,
        })
    }

    pub fn set_textures(&mut self, changes: Vec<(TextureId, ImageDelta)>) {
        for (id, change) in changes {
            self.revision += 1;
            match (change.pos, self.textures.get_mut(&id)) {
                (Some(place), Some(texture)) => texture.patch(place, change, self.revision),
                _ => drop((self.textures).insert(id, Texture::new(change, self.revision))),
            }
        }
    }

    pub fn free_textures(&mut self, ids: &[TextureId]) {
        self.textures.retain(|id, _| !ids.contains(id));
    }

    /// Gives the rows that it has changed.
    pub fn draw(&mut self, meshes: &[ClippedPrimitive], screen: Screen) -> Vec<Range<usize>> {
        let (width, height) = (screen.width, screen.pixels.len() / screen.width);
        let triangles = self.triangles(meshes, &screen);
        let mut bands =
            vec![(Vec::new(), FxBuildHasher.build_hasher()); height.div_ceil(BAND_ROWS)];
        for triangle in &triangles {
            let (rows, hash) = (triangle.rows(), FxBuildHasher.hash_one(triangle));
            for (members, hasher) in
                &mut bands[rows.start / BAND_ROWS..rows.end.div_ceil(BAND_ROWS)]
            {
                members.push(triangle);
                hash.hash(hasher);
            }
        }
        let hashes =
            (bands.iter()).map(|(_, it)| FxBuildHasher.hash_one((it.finish(), width, height)));
        let hashes = Vec::from_iter(hashes);
        let is_stale = |index: usize| {
            !screen.holds_last_frame || self.drawn.get(index) != Some(&hashes[index])
        };
        let stale = screen.pixels.chunks_mut(BAND_ROWS * width).enumerate();
        let stale = Vec::from_iter(stale.filter(|&(index, _)| is_stale(index)));
        let rows = |index: usize| index * BAND_ROWS..height.min((index + 1) * BAND_ROWS);
        let changed = (stale.chunk_by(|a, b| a.0 + 1 == b.0))
            .map(|run| rows(run[0].0).start..rows(run[run.len() - 1].0).end)
            .collect();
        let draw_band = |scratch: &mut Scratch, (index, pixels): (usize, &mut [u32])| {
            pixels.fill(0);
            for triangle in &bands[index].0 {
                triangle.draw(index * BAND_ROWS, pixels, width, scratch);
            }
        };
        (self.threads).install(|| {
            stale
                .into_par_iter()
                .for_each_init(Scratch::default, draw_band)
        });
        self.drawn = hashes;
        changed
    }

    fn triangles(&self, meshes: &[ClippedPrimitive], screen: &Screen) -> Vec<Triangle<'_>> {
        let (width, height) = (screen.width, screen.pixels.len() / screen.width);
        let scale = screen.pixels_per_point;
        let mut triangles = Vec::new();
        for ClippedPrimitive {
            clip_rect,
            primitive,
        } in meshes
        {
            let Primitive::Mesh(mesh) = primitive else {
                continue;
            };
            let Some(texture) = self.textures.get(&mesh.texture_id) else {
                continue;
            };
            let pixel = |points: f32, most: usize| ((points * scale).round() as usize).min(most);
            let clip = Area {
                columns: pixel(clip_rect.left(), width)..pixel(clip_rect.right(), width),
                rows: pixel(clip_rect.top(), height)..pixel(clip_rect.bottom(), height),
            };
            triangles.extend(mesh.indices.as_chunks().0.iter().filter_map(|indices| {
                let corners = indices.map(|index| mesh.vertices[index as usize]);
                Triangle::new(corners, scale, texture, &clip)
            }));
        }
        triangles
    }
}
