//! Asteroids under the rainbow shader: `cargo run --example asteroids`.
//!
//! `game.rs` has the rules and `scene.toml` the look. For each frame, this file gives the game's
//! numbers to the scene, renders it, and shows the pixels in a window of its own.

mod game;

use eframe::egui::{self, ColorImage, Key, Slider, TextureHandle, TextureOptions};
use shadewright::{Error, Moment, Picture, Renderer, Scene, SceneOptions};

use game::{Body, FIELD, Game, MOST_BODIES, Pilot};

struct Screen {
    scene: Scene,
    renderer: Renderer,
}

impl Screen {
    fn new() -> Result<Self, Error> {
        // An array keeps the length that it is opened with.
        let scene = SceneOptions::new()
            .size(FIELD.x as u32, FIELD.y as u32)
            .set("rocks", [0.0; 4 * MOST_BODIES])
            .set("shots", [0.0; 3 * MOST_BODIES])
            .open(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/examples/asteroids/scene.toml"
            ))?;
        let renderer = Renderer::new()?;
        Ok(Self { scene, renderer })
    }

    fn draw(&mut self, game: &Game) -> Result<Picture, Error> {
        let pose = |body: &Body| [body.position.x, body.position.y, body.heading];
        let rocks = game.rocks.iter().flat_map(|rock| {
            let [x, y] = rock.body.position.to_array();
            [x, y, rock.radius, rock.shape.into()]
        });
        let shots = game.shots.iter().flat_map(|shot| pose(&shot.body));
        let zeros = || std::iter::repeat(0.0);

        let scene = &mut self.scene;
        scene.set("rocks", rocks.chain(zeros()).take(4 * MOST_BODIES))?;
        scene.set("rock_count", [game.rocks.len() as f64])?;
        scene.set("shots", shots.chain(zeros()).take(3 * MOST_BODIES))?;
        scene.set("shot_count", [game.shots.len() as f64])?;
        scene.set("shot_length", [game.shot_length])?;
        scene.set("ship", pose(&game.ship))?;
        scene.set("ship_shown", [game.is_ship_shown().into()])?;
        scene.set("thrusting", [game.is_thrusting.into()])?;
        self.renderer.render(scene, Moment::at(game.time))
    }
}

fn play(context: &egui::Context, game: &mut Game) {
    context.input(|input| {
        let held = |keys: [Key; 2]| keys.into_iter().any(|key| input.key_down(key));
        let pilot = Pilot {
            turn: f64::from(held([Key::ArrowRight, Key::D]))
                - f64::from(held([Key::ArrowLeft, Key::A])),
            thrust: held([Key::ArrowUp, Key::W]),
            fire: input.key_down(Key::Space) || input.key_pressed(Key::Space),
        };
        if game.lives == 0 && input.key_pressed(Key::Enter) {
            game.restart();
        }
        game.advance(pilot, input.stable_dt.min(0.05).into());
    });
    egui::TopBottomPanel::top("bar").show(context, |ui| {
        ui.horizontal(|ui| {
            ui.add(
                Slider::new(&mut game.shot_length, 4.0..=600.0)
                    .integer()
                    .text("shot length"),
            );
            ui.add(
                Slider::new(&mut game.shot_speed, 0.0..=900.0)
                    .integer()
                    .text("added speed"),
            );
            ui.separator();
            ui.strong(format!("Score {}   Lives {}", game.score, game.lives));
            ui.label(match game.lives {
                0 => "Game over. Enter starts again.",
                _ => "Arrows or W, A, D fly. Space fires.",
            });
        });
    });
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut game, mut screen) = (Game::new(fastrand::Rng::new()), Screen::new()?);
    let mut texture: Option<TextureHandle> = None;
    let size = egui::vec2(FIELD.x as f32, FIELD.y as f32 + 24.0);
    let window = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default().with_inner_size(size),
        ..Default::default()
    };
    eframe::run_simple_native("Asteroids", window, move |context, _| {
        play(context, &mut game);
        let panel = egui::CentralPanel::default().frame(egui::Frame::NONE);
        panel.show(context, |ui| match screen.draw(&game) {
            Ok(picture) => {
                let size = [picture.size().0 as usize, picture.size().1 as usize];
                let pixels = ColorImage::new(size, bytemuck::pod_collect_to_vec(picture.rgba()));
                let pixels = context.load_texture("field", pixels, TextureOptions::LINEAR);
                let image = egui::Image::new(&*texture.insert(pixels)).shrink_to_fit();
                ui.centered_and_justified(|ui| ui.add(image)).inner
            }
            Err(error) => ui.monospace(error.to_string()),
        });
        context.request_repaint();
    })?;
    Ok(())
}

#[cfg(test)]
mod tests;
