//! Cube faces with a border of their neighbours' texels, so that filtering crosses edges.

use super::stack::{Stack, Texel};

pub const FACES: usize = 6;

/// OpenGL's table: for each face, its outward axis and the directions of its two coordinates.
const AXES: [[[i64; 3]; 3]; FACES] = [
    [[1, 0, 0], [0, 0, -1], [0, -1, 0]],
    [[-1, 0, 0], [0, 0, 1], [0, -1, 0]],
    [[0, 1, 0], [1, 0, 0], [0, 0, 1]],
    [[0, -1, 0], [1, 0, 0], [0, 0, -1]],
    [[0, 0, 1], [1, 0, 0], [0, -1, 0]],
    [[0, 0, -1], [-1, 0, 0], [0, -1, 0]],
];

pub fn bordered<T: Texel>(faces: &Stack<T>) -> Stack<T> {
    let side = faces.extent[0] as i64;
    let mut texels = Vec::new();
    for face in 0..FACES {
        for y in -1..=side {
            texels.extend((-1..=side).map(|x| faces.at(nearest_texel(face, [x, y], side))));
        }
    }
    Stack {
        extent: [side as usize + 2, side as usize + 2, FACES],
        texels,
    }
}

/// The texel in the direction of a place on a face's plane, which may be past the face's edge.
fn nearest_texel(face: usize, place: [i64; 2], side: i64) -> [usize; 3] {
    if place
        .iter()
        .all(|coordinate| (0..side).contains(coordinate))
    {
        return [place[0] as usize, place[1] as usize, face];
    }
    // In half texels from the centre of the cube.
    let [s, t] = place.map(|coordinate| 2 * coordinate + 1 - side);
    let [out, across, down] = AXES[face];
    let direction = [0, 1, 2].map(|axis| out[axis] * side + across[axis] * s + down[axis] * t);
    let along = |axis: [i64; 3]| {
        (0..3)
            .map(|index| axis[index] * direction[index])
            .sum::<i64>()
    };
    let face = (0..FACES)
        .max_by_key(|&face| along(AXES[face][0]))
        .unwrap_or(face);
    let [x, y] =
        [1, 2].map(|axis| ((along(AXES[face][axis]) + side) / 2).clamp(0, side - 1) as usize);
    [x, y, face]
}
