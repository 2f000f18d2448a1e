//! A scene as the user has it at one moment, ready to hand to another thread.

use std::sync::Arc;

use shadewright_frame::Image;
use shadewright_scene::{Moment, Orbit, Scene};
use shadewright_source::Disk;

/// Names and values, as `--set` takes them.
pub type Edits = Arc<[(String, String)]>;

#[derive(Clone)]
pub struct Take {
    /// As the files have it.
    pub base: Arc<Scene>,
    pub edits: Edits,
    pub orbit: Orbit,
    pub keys: Option<Arc<Image>>,
    pub moment: Moment,
}

impl Take {
    pub fn scene(&self) -> Scene {
        let mut scene = Scene::clone(&self.base);
        for (name, text) in self.edits.iter() {
            // Only a scene with its shaders taken out lacks a name, and it has no use for it.
            scene.set(&Disk, name, text).ok();
        }
        scene.set_orbit(self.orbit);
        if let Some(keys) = &self.keys {
            scene.set_keyboard(keys);
        }
        scene
    }

    /// Holds what is the same in both only once.
    pub fn share_with(&mut self, other: &Self) {
        if self.edits == other.edits {
            self.edits = other.edits.clone();
        }
        if self.keys == other.keys {
            self.keys = other.keys.clone();
        }
    }

    pub fn of(&self, base: Arc<Scene>) -> Self {
        Self {
            base,
            ..self.clone()
        }
    }
}

impl PartialEq for Take {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.base, &other.base)
            && (&self.edits, self.orbit, self.moment) == (&other.edits, other.orbit, other.moment)
            && self.keys == other.keys
    }
}

/// Something that is compiled from a scene, kept for as long as the scene stays.
pub struct Derived<T>(Option<(Arc<Scene>, Arc<T>)>);

impl<T> Default for Derived<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Derived<T> {
    pub fn get(
        &mut self,
        base: &Arc<Scene>,
        make: impl FnOnce(&Scene) -> Result<T, shadewright_source::Error>,
    ) -> Result<Arc<T>, String> {
        match &self.0 {
            Some((from, made)) if Arc::ptr_eq(from, base) => Ok(made.clone()),
            _ => {
                let made = Arc::new(make(base).map_err(|error| error.to_string())?);
                self.0 = Some((base.clone(), made.clone()));
                Ok(made)
            }
        }
    }
}
