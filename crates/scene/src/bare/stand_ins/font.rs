//! A sheet of 16x16 characters, laid out as Shadertoy's font is.

use glam::Vec2;
use shadewright_frame::Image;

use super::picture;

const CELL: u32 = 64;
/// Half the width of a stroke, in texels.
const PEN: f32 = 2.6;

/// ASCII from `!`. Each stroke is a run of points, as pairs of digits: 0 to 4 across, and 0 to 8
/// up, where letters stand on 2.
#[rustfmt::skip]
const GLYPHS: [&str; 94] = [
    "2824 22", "1816 3836", "1812 3832 0646 0444", "473818070615354443321203 2821", "0248 07 43", "421617283736040312223244", "2826",
    "38262432", "18262412", "2723 0644 0446", "2723 0545", "232211", "0545", "22", "0248",
    "120307183847433212 1436", "162822 1232", "07183847460242", "07183847463525 354443321203", "32380444", "480806364543321203",
    "38180703123243443505", "084812", "15060718384746351504031232434435", "12324347381807061545", "26 23", "26 232211", "470543", "0646 0444",
    "074503", "07183847462524 22", "3436261514244447381807031242",
    "022842 1434", "02083847463505 3544433202", "4738180703123243", "02083847433202", "48080242 0535", "480802 0535",
    "47381807031232434525", "0208 4248 0545", "1838 2822 1232", "4843321203", "0208 480542", "080242", "0208254842", "02084248",
    "120307183847433212", "02083847463505", "120307183847433212 2441", "02083847463505 2542", "473818070615354443321203", "0848 2822",
    "080312324348", "082248", "0812263248", "0248 0842", "082548 2522", "08480242",
    "38181232", "0842", "18383212", "062846", "0141", "1827",
    "16364542 441403123243", "0802 0516364543321203", "4536160503123243", "4842 4536160503123243", "044445361605031242", "48281712 0636",
    "4641301001 4536160503123243", "0802 0516364542", "162622 1232 28", "3631201001 38", "0802 460442", "182822 1232", "0206 05162522 25364542",
    "0206 0516364542", "120305163645433212", "0600 0516364543321203", "4640 4536160503123243", "0206 04263645", "4616051434433202", "18132242 0636",
    "0603123243 4642", "062246", "0612253246", "0246 0642", "0622 461000", "06460242",
    "38272615242332", "2821", "18272635242312", "05163445",
];

fn distance(glyph: &str, at: Vec2) -> f32 {
    let point = |pair: &[u8]| {
        Vec2::new(21.0, 55.0)
            + Vec2::new(5.5, -5.5) * Vec2::from([0, 1].map(|at| f32::from(pair[at] - b'0')))
    };
    let mut nearest = f32::from(CELL as u8);
    for stroke in glyph.split_whitespace() {
        let points = stroke.as_bytes().chunks_exact(2).map(point);
        for (from, to) in points.clone().take(1).chain(points.clone()).zip(points) {
            let along = (at - from).dot(to - from) / (to - from).length_squared().max(1.0);
            nearest = nearest.min(at.distance(from.lerp(to, along.clamp(0.0, 1.0))));
        }
    }
    nearest - PEN
}

/// Red is the character. Alpha is a half and the distance to its edge in cells, and green and blue
/// are a half and half the way that this grows, to the right and down.
pub(super) fn sheet() -> Image {
    let side = 16 * CELL;
    let distances = Vec::from_iter((0..side * side).map(|at| {
        let (x, y) = (at % side, at / side);
        let glyph = (y / CELL * 16 + x / CELL)
            .checked_sub(b'!'.into())
            .and_then(|it| GLYPHS.get(it as usize));
        distance(
            glyph.unwrap_or(&""),
            Vec2::new((x % CELL) as f32, (y % CELL) as f32) + 0.5,
        )
    }));
    picture(side, side, |x, y| {
        let near = |own: u32| {
            [
                own - u32::from(!own.is_multiple_of(CELL)),
                own + u32::from(own % CELL < CELL - 1),
            ]
        };
        let (at, [left, right], [above, below]) =
            (|x, y| distances[(y * side + x) as usize], near(x), near(y));
        let slope =
            Vec2::new(at(right, y) - at(left, y), at(x, below) - at(x, above)).normalize_or_zero();
        let channels = [
            -at(x, y) / 1.5,
            slope.x / 2.0,
            slope.y / 2.0,
            at(x, y) / CELL as f32,
        ];
        channels.map(|it| ((it + 0.5) * 255.0 + 0.5) as u8)
    })
}

/// Two words as a distance field: a half at their edges, and more inside. `texel` spreads that
/// level over the channels.
pub(super) fn words(texel: fn(u8) -> [u8; 4]) -> Image {
    /// Each with the top left of its first cell.
    const LINES: [(&[u8], f32, f32); 2] = [(b"Distance", 7.0, 22.0), (b"field", 58.0, 92.0)];
    const ADVANCE: f32 = 34.0;
    /// The texels over which the level goes from 1 to 0.
    const RANGE: f32 = 14.0;
    picture(320, 180, |x, y| {
        let letters = LINES.iter().flat_map(|&(word, left, top)| {
            let corner = move |at: usize| Vec2::new(left + at as f32 * ADVANCE, top);
            (word.iter().enumerate()).map(move |(at, letter)| (letter, corner(at)))
        });
        let distances = letters.filter_map(|(letter, corner)| {
            let at = Vec2::new(x as f32, y as f32) + 0.5 - corner;
            let is_near = (8.0..56.0).contains(&at.x) && (-2.0..58.0).contains(&at.y);
            is_near.then(|| distance(GLYPHS[usize::from(letter - b'!')], at))
        });
        let level = 0.5 - (distances.fold(RANGE, f32::min) - 0.5) / RANGE;
        texel((level * 255.0 + 0.5) as u8)
    })
}
