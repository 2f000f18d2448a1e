//! What each engine's module supplies.

use shadewright_frame::Size;

use crate::{Camera, Conventions, Engine, Error, Stages};

pub(crate) const ALL: &[&dyn Dialect] = &[];

pub(crate) trait Dialect: Sync {
    fn name(&self) -> &'static str;
    fn title(&self) -> &'static str;
    fn release(&self, version: &str) -> Result<u32, String>;
    fn conventions(&self, release: Option<u32>) -> Conventions;
    fn pixel_camera(&self, size: Size) -> Camera;
}

pub(crate) fn recognise(_stages: &Stages) -> Result<Engine, Error> {
    Err(Error::new("unsupported", "no engine is known yet"))
}
