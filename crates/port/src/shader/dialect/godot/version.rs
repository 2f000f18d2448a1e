//! Which of the two languages an engine has.

use shadewright_engines::Engine;

pub(super) fn is_3(engine: Engine) -> bool {
    engine.release() == Some(3)
}
