//! A scene as the user has it at one moment, ready to hand to another thread.

use std::sync::Arc;

use shadewright_frame::Image;
use shadewright_scene::{Disk, Moment, Orbit, Scene};

#[derive(Clone)]
pub struct Take {
    /// As the files have it.
    pub base: Arc<Scene>,
    /// Names and values, as `--set` takes them.
    pub edits: Vec<(String, String)>,
    pub orbit: Orbit,
    pub keys: Option<Arc<Image>>,
    pub moment: Moment,
}

impl Take {
    pub fn scene(&self) -> Scene {
        let mut scene = Scene::clone(&self.base);
        for (name, text) in &self.edits {
            // Only a scene with its shaders taken out lacks a name, and it has no use for it.
            scene.set(&Disk, name, text).ok();
        }
        scene.set_orbit(self.orbit);
        if let Some(keys) = &self.keys {
            scene.set_keyboard(keys);
        }
        scene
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

/// Something that is compiled from a scene, kept for as long as the scene and the key stay.
pub struct Derived<T, K = ()>(Option<(Arc<Scene>, K, Arc<T>)>);

impl<T, K> Default for Derived<T, K> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T, K: PartialEq> Derived<T, K> {
    pub fn get(
        &mut self,
        base: &Arc<Scene>,
        key: K,
        make: impl FnOnce(&Scene) -> Result<T, shadewright_scene::Error>,
    ) -> Result<Arc<T>, String> {
        match &self.0 {
            Some((from, with, made)) if Arc::ptr_eq(from, base) && *with == key => Ok(made.clone()),
            _ => {
                let made = Arc::new(make(base).map_err(|error| error.to_string())?);
                self.0 = Some((base.clone(), key, made.clone()));
                Ok(made)
            }
        }
    }
}
