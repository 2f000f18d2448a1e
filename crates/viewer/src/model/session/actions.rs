//! What the user does.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadewright_scene::{Mouse, Orbit, Platform};

use super::{Session, Stale};
use crate::model::clock::Clock;
use crate::model::controls::Controls;
use crate::model::inspector::Question;
use crate::model::keyboard::Keyboard;
use crate::model::loader::Home;
use crate::model::painter::Look;
use crate::model::save;
use crate::{Animation, Export, Input};

const IMAGES: [&str; 8] = ["png", "jpg", "jpeg", "gif", "bmp", "tga", "exr", "webp"];

impl Session {
    /// Starts afresh with another input, or with none.
    pub fn open(&mut self, input: Option<Input>) {
        self.painter.cancel();
        self.checker.forget();
        self.inspect(|question| *question = Question::default());
        self.epoch += 1;
        (self.input, self.fallback, self.loaded, self.painting) = (None, None, None, None);
        (
            self.load_error,
            self.draw_error,
            self.stale,
            self.reload_time,
        ) = (None, None, None, None);
        (self.follows, self.controls, self.keyboard) = Default::default();
        (self.mouse, self.unseen_press, self.orbit, self.look) = Default::default();
        self.clock = Clock::new(0.0);
        if let Some(input) = input {
            self.load(input);
        }
    }

    pub fn reload(&mut self) {
        if let Some(input) = self.input().cloned() {
            self.load(input);
        }
    }

    /// An image is applied to what is open, and anything else is opened.
    pub fn drop_file(&mut self, path: PathBuf) {
        let extension = path.extension().unwrap_or_default();
        let is_image = IMAGES.iter().any(|it| extension.eq_ignore_ascii_case(it));
        match self.input().cloned() {
            Some(input) if is_image => {
                self.fallback.get_or_insert(input.clone());
                self.load(Input {
                    image: Some(path),
                    ..input
                });
            }
            None if is_image => self.say(Err("Open a shader or an effect first".into())),
            _ => self.open(Some(Input {
                path,
                ..Input::default()
            })),
        }
    }

    pub fn set_as_a_phone(&mut self, is_on: bool) {
        if let Some(input) = self.input().cloned() {
            let platform = if is_on {
                Platform::Mobile
            } else {
                Platform::Desktop
            };
            self.load(Input { platform, ..input });
        }
    }

    pub fn inspect(&mut self, change: impl FnOnce(&mut Question)) {
        self.inspector.ask(change);
        (self.wake)();
    }

    pub fn tune(&mut self, change: impl FnOnce(&mut Controls)) {
        change(&mut self.controls);
        self.outdate(Stale::Tuned);
    }

    pub fn change_look(&mut self, change: impl FnOnce(&mut Look)) {
        change(&mut self.look);
        self.outdate(Stale::Tuned);
    }

    pub fn change_time(&mut self, change: impl FnOnce(&mut Clock)) {
        change(&mut self.clock);
        self.outdate(Stale::Sought);
    }

    pub fn set_orbit(&mut self, orbit: Orbit) {
        self.orbit = orbit;
        self.outdate(Stale::Tuned);
    }

    /// `position` is in the scene's pixels.
    pub fn point(&mut self, position: glam::Vec2, is_held: bool) {
        let earlier = self.mouse.and_then(|mouse| mouse.pressed_at);
        let mouse = Some(Mouse {
            position,
            pressed_at: is_held.then(|| earlier.unwrap_or(position)),
        });
        if is_held && earlier.is_none() {
            self.unseen_press = mouse;
        }
        if std::mem::replace(&mut self.mouse, mouse) != mouse {
            self.outdate(Stale::Tuned);
        }
    }

    /// `change` says whether it changed anything.
    pub fn change_keys(&mut self, change: impl FnOnce(&mut Keyboard) -> bool) {
        if change(&mut self.keyboard) {
            self.outdate(Stale::Tuned);
        }
    }

    /// Writes the edits to the scene or the shaders. An effect needs [`Session::save_copy`].
    pub fn save(&mut self) {
        let Some(loaded) = &self.loaded else { return };
        let dials: Vec<_> = self.controls.edited().collect();
        let outcome = match &loaded.home {
            Home::SceneFile(path) => save::to_scene_file(path, &dials),
            Home::Shader => save::to_shaders(&loaded.scene, &dials),
            Home::Effect(_) => return,
        };
        self.say(outcome.and_then(|left_out| saved(dials.len(), &left_out)));
    }

    /// Copies the built-in effect into a folder with the edits, and goes on with the copy.
    pub fn save_copy(&mut self, folder: &Path) -> Result<(), String> {
        let home = self.loaded.as_ref().map(|loaded| &loaded.home);
        let (Some(Home::Effect(name)), Some(input)) = (home, self.input().cloned()) else {
            return Ok(());
        };
        let path = self.host.copy_effect(name, folder)?;
        let dials: Vec<_> = self.controls.edited().collect();
        let left_out = save::to_scene_file(&path, &dials)?;
        let done = format!("Now showing {}: edit its files and save", path.display());
        self.say(saved(dials.len(), &left_out).map(|_| done));
        self.load(Input { path, ..input });
        Ok(())
    }

    /// A picture is of the present moment, and an animation starts from 0.
    pub fn export(&mut self, file: PathBuf, animation: Option<Animation>) {
        let (Some(take), Some(loaded)) = (self.take(), &self.loaded) else {
            return;
        };
        self.exporter.start(Export {
            scene: Arc::new(take.scene()),
            inputs: loaded.files.clone(),
            file,
            time: animation.map_or(self.clock.time(), |_| 0.0),
            mouse: self.mouse.map(|mouse| mouse.position),
            animation,
        });
    }

    pub fn cancel_export(&mut self) {
        self.exporter.cancel();
        self.say(Ok("Export cancelled".into()));
    }
}

fn saved(edited: usize, left_out: &[String]) -> Result<String, String> {
    let count = edited - left_out.len();
    let done = format!("Saved {count} value{}", if count == 1 { "" } else { "s" });
    match left_out {
        [] => Ok(done),
        _ => Err(format!("{done}. Not saved:\n{}", left_out.join("\n"))),
    }
}
