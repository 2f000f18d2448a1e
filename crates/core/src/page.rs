//! A scene as a page that plays it.

use std::path::PathBuf;

use shadewright_page as page;
use shadewright_source::Code;

use crate::{Error, Exported, Message, Moment, OutputFile, Renderer, Scene};

impl Renderer {
    pub(crate) fn export_page(
        &mut self,
        scene: &Scene,
        start: Moment,
        file: &OutputFile,
    ) -> Result<Exported, Error> {
        // The search for a shader's game reads the pages beside it, among them the last one written.
        let is_earlier = std::fs::read_to_string(file.path()).is_ok_and(|it| page::is_ours(&it));
        let inputs: &[PathBuf] = if is_earlier { &[] } else { &scene.inputs };
        let guard = file.guard(inputs);
        guard.check(file.path()).map_err(Error::output)?;

        start.check()?;
        let (moment, most) = (start.of_frame(start.frame()), self.run.max_steps);
        let limit = page::step_limit(&scene.inner, &moment, most).map_err(Error::input)?;
        // What cannot be drawn is refused here, at its line, and not in somebody else's browser.
        self.run.max_steps = limit;
        let drawn = self.render(scene, start);
        self.run.max_steps = most;
        drawn.map_err(|error| {
            let is_ours = limit < most && error.messages().iter().any(|it| it.code == Code::LoopLimit.name());
            let note = format!("a page of this size allows {limit} steps, whatever --max-steps says; a smaller --size allows more");
            error.after(is_ours.then(|| Message::note(Code::Limit, note)).as_slice())
        })?;

        let title = file
            .path()
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let text = page::page(&scene.inner, &title, &moment, limit).map_err(Error::input)?;
        guard
            .write(file.path(), text.as_bytes())
            .map_err(Error::output)?;
        Ok(Exported {
            frames: 1,
            messages: Vec::new(),
        })
    }
}
