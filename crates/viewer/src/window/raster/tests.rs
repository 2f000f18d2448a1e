use eframe::egui::{Color32, ColorImage, Pos2, Rect, TextureOptions, pos2, vec2};
use eframe::epaint::Mesh;

use super::*;

const WIDTH: usize = 50;
const HEIGHT: usize = 40;
const PICTURE: TextureId = TextureId::User(0);
const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

struct Display {
    raster: Raster,
    pixels: Vec<u32>,
}

impl Display {
    fn new() -> Self {
        let mut display = Self {
            raster: Raster::new().unwrap(),
            pixels: vec![u32::MAX; WIDTH * HEIGHT],
        };
        let white = ColorImage::filled([1, 1], Color32::WHITE);
        display.set(
            TextureId::default(),
            ImageDelta::full(white, TextureOptions::LINEAR),
        );
        display
    }

    fn set(&mut self, id: TextureId, change: ImageDelta) {
        self.raster.set_textures(vec![(id, change)]);
    }

    fn draw_within(&mut self, clip_rect: Rect, meshes: &[Mesh]) -> Vec<u32> {
        let meshes = Vec::from_iter(meshes.iter().map(|mesh| ClippedPrimitive {
            clip_rect,
            primitive: Primitive::Mesh(mesh.clone()),
        }));
        let mut buffer = self.pixels.clone();
        let screen = Screen {
            pixels: &mut buffer,
            width: WIDTH,
            pixels_per_point: 1.0,
            holds_last_frame: true,
        };
        for rows in self.raster.draw(&meshes, screen) {
            let changed = rows.start * WIDTH..rows.end * WIDTH;
            self.pixels[changed.clone()].copy_from_slice(&buffer[changed]);
        }
        self.pixels.clone()
    }

    fn draw(&mut self, meshes: &[Mesh]) -> Vec<u32> {
        self.draw_within(Rect::EVERYTHING, meshes)
    }
}

fn flat(rect: Rect, colour: Color32) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.add_colored_rect(rect, colour);
    mesh
}

fn picture(rect: Rect) -> Mesh {
    let mut mesh = Mesh::with_texture(PICTURE);
    mesh.add_rect_with_uv(rect, WHOLE, Color32::WHITE);
    mesh
}

fn noise(side: usize, options: TextureOptions) -> (Vec<u8>, ImageDelta) {
    let mut random = fastrand::Rng::with_seed(1);
    let greys = Vec::from_iter((0..side * side).map(|_| random.u8(..)));
    let image = ColorImage::from_gray([side; 2], &greys);
    (greys, ImageDelta::full(image, options))
}

fn each_pixel(pixels: Vec<u32>) -> impl Iterator<Item = (usize, usize, u32)> {
    (pixels.into_iter().enumerate()).map(|(at, pixel)| (at % WIDTH, at / WIDTH, pixel))
}

#[test]
fn triangles_that_share_edges_cover_each_pixel_of_the_clip_once() {
    let mut random = fastrand::Rng::with_seed(2);
    let clip = Rect::from_min_max(pos2(3.0, 5.0), pos2(47.0, 100.0));
    for _ in 0..50 {
        // Halves put many corners and edges right on the middles of pixels.
        let hub = pos2(random.u8(..100).into(), random.u8(..80).into()) / 2.0;
        let rim = [
            (-9.5, -9.5),
            (20.5, -30.0),
            (70.5, -9.5),
            (70.5, 70.5),
            (-9.5, 70.5),
        ];
        let mut fan = Mesh::default();
        for corner in [hub].into_iter().chain(rim.map(Pos2::from)) {
            fan.colored_vertex(corner, Color32::from_rgba_premultiplied(1, 2, 3, 0));
        }
        (1..=5).for_each(|corner| fan.add_triangle(0, corner, corner % 5 + 1));
        for (x, y, pixel) in each_pixel(Display::new().draw_within(clip, &[fan])) {
            let is_inside = (3..47).contains(&x) && y >= 5;
            assert_eq!(pixel, if is_inside { 0x01_02_03 } else { 0 }, "{x}, {y}");
        }
    }
}

#[test]
fn an_enlarged_picture_keeps_its_bytes_however_far_it_overhangs() {
    let (greys, change) = noise(300, TextureOptions::NEAREST);
    let mut display = Display::new();
    display.set(PICTURE, change);
    for zoom in [1, 2, 3, 64] {
        let (left, top) = (200 * zoom + 1, 7 * zoom);
        let corner = pos2(-(left as f32), -(top as f32));
        let rect = Rect::from_min_size(corner, vec2(300.0, 300.0) * zoom as f32);
        for (x, y, pixel) in each_pixel(display.draw(&[picture(rect)])) {
            let grey = greys[(y + top) / zoom * 300 + (x + left) / zoom];
            assert_eq!(pixel, u32::from(grey) * 0x01_01_01, "{x}, {y} at {zoom}");
        }
    }
}

#[test]
fn a_filtered_picture_mixes_the_four_nearest_texels() {
    for side in [1, 7, 53, 80, 333] {
        let (greys, change) = noise(side, TextureOptions::LINEAR);
        let mut display = Display::new();
        display.set(PICTURE, change);
        let rect = Rect::from_min_size(Pos2::ZERO, vec2(WIDTH as f32, HEIGHT as f32));
        let share = |texel: usize, pixel: usize, pixels: usize| {
            let place = (pixel as f64 + 0.5) * side as f64 / pixels as f64 - 0.5;
            (1.0 - (place.clamp(0.0, side as f64 - 1.0) - texel as f64).abs()).max(0.0)
        };
        for (x, y, pixel) in each_pixel(display.draw(&[picture(rect)])).step_by(7) {
            let rows = (0..side).filter(|&row| share(row, y, HEIGHT) > 0.0);
            let texels = rows.flat_map(|row| (0..side).map(move |column| (column, row)));
            let weighed = |(column, row): (usize, usize)| {
                f64::from(greys[row * side + column])
                    * share(column, x, WIDTH)
                    * share(row, y, HEIGHT)
            };
            let error = f64::from(pixel as u8) - texels.map(weighed).sum::<f64>();
            assert!(error.abs() < 2.0, "{error} at {x}, {y} of {side}");
        }
    }
}

#[test]
fn drawing_only_what_changed_gives_the_same_as_drawing_everything() {
    let mut random = fastrand::Rng::with_seed(3);
    let (mut kept, mut changes) = (Display::new(), vec![noise(8, TextureOptions::LINEAR).1]);
    kept.set(PICTURE, changes[0].clone());
    let mut meshes = vec![picture(Rect::from_min_size(pos2(9.0, 9.0), vec2(30.0, 20.0))); 4];
    for _ in 0..60 {
        let colour = Color32::from_rgba_unmultiplied(random.u8(..), 9, 99, random.u8(..));
        let [a, b] = [(); 2].map(|()| pos2(random.f32(), random.f32()) * 60.0 - vec2(5.0, 5.0));
        match random.u8(..4) {
            0 => meshes.swap(random.usize(..4), random.usize(..4)),
            1 => {
                let patch = ColorImage::filled([2, 3], colour);
                let place = [random.usize(..6), random.usize(..5)];
                changes.push(ImageDelta::partial(place, patch, TextureOptions::LINEAR));
                kept.set(PICTURE, changes[changes.len() - 1].clone());
            }
            2 => meshes[random.usize(..4)] = picture(Rect::from_two_pos(a, b)),
            _ => meshes[random.usize(..4)] = flat(Rect::from_two_pos(a, b), colour),
        }
        let mut fresh = Display::new();
        (changes.iter()).for_each(|change| fresh.set(PICTURE, change.clone()));
        assert!(kept.draw(&meshes) == fresh.draw(&meshes));
    }
    kept.pixels.fill(7);
    assert!(kept.draw(&meshes).iter().all(|&pixel| pixel == 7));
}

#[test]
fn shapes_that_make_no_sense_draw_nothing() {
    let mut display = Display::new();
    display.set(PICTURE, noise(8, TextureOptions::LINEAR).1);
    for far in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 5.0] {
        let mut mesh = picture(Rect::from_min_max(pos2(5.0, 5.0), pos2(30.0, 30.0)));
        (mesh.vertices.iter_mut().skip(1).step_by(2)).for_each(|corner| corner.pos.x = far);
        assert!(display.draw(&[mesh]).iter().all(|&pixel| pixel == 0));
    }
}
