//! Writing a [`View`], as a scene or as a test.

use std::path::Path;

use super::draws::LONGEST_INLINE;
use super::toml::{Table, colour, list, number, quoted};
use crate::file::view::{View, relative};
use crate::file::words::{ALPHAS, FILTERS, WRAPS};
use crate::model::Part;
use crate::{Options, Orbit};

/// The first line of every scene file.
pub fn heading() -> String {
    format!("format = {}\n", number(crate::file::FORMAT))
}

impl View {
    /// A scene file that shows it from that folder.
    pub fn scene_file(&self, folder: &Path) -> String {
        heading() + &self.keys(Table::default(), folder, "")
    }

    /// A `[[test]]` of it, for a scene file in that folder.
    pub fn test(&self, folder: &Path, name: &str, time: Option<f64>, allow_nan: bool) -> String {
        let mut table = Table::default();
        table.put("name", quoted(name));
        table.put("time", time.map(number));
        table.put("allow_nan", allow_nan.then(|| "true".into()));
        "[[test]]\n".to_owned() + &self.keys(table, folder, "test.")
    }

    /// `prefix` is that of a table inside this one.
    fn keys(&self, mut table: Table, folder: &Path, prefix: &str) -> String {
        let Options {
            orbit: Orbit { round, over, back },
            ..
        } = self.options;
        let options = &self.options;
        let file = |path: &Path| quoted(&relative(path, folder));
        // What is built in has a bare name.
        let art = |path: &Path| match path.to_str().filter(|it| !it.contains(['.', '/', '\\'])) {
            Some(name) => quoted(name),
            None => file(path),
        };
        let after_name = table.0.len().min(1);
        (table.0).insert(after_name, ("input".into(), file(&self.input)));
        table.put("engine", options.engine.map(|it| quoted(&it.to_string())));
        table.put("vertex", options.vertex.as_deref().map(file));
        let folders = options.include_dirs.iter().map(|it| file(it));
        table.put("include_dirs", (folders.len() > 0).then(|| list(folders)));
        let defines = options
            .defines
            .iter()
            .map(|it| (it.0.clone(), quoted(&it.1)));
        table.put("defines", latest(defines).inline());
        table.put("image", options.image.as_deref().map(art));
        let textures = options.textures.iter().map(|it| (it.0.clone(), art(&it.1)));
        table.put("textures", latest(textures).inline());
        (options.filter.iter()).for_each(|&it| table.word("filter", FILTERS, it, None));
        (options.wrap.iter()).for_each(|&it| table.word("wrap", WRAPS, it, None));
        table.put("page", options.page.then(|| "true".into()));
        table.put("tint", options.tint.map(|it| colour(&it.map(Part::Number))));
        table.put("mesh", options.mesh.as_deref().map(art));
        let orbit = [round.to_degrees() % 360.0, over.to_degrees(), back];
        let orbit = (orbit != [0.0; 3]).then(|| list(orbit.map(|it| number(it.into()))));
        table.put("orbit", orbit);
        table.put("output", options.output.map(|it| it.to_string()));
        table.put("size", options.size.map(|it| list([it.width, it.height])));
        (options.alpha.iter()).for_each(|&it| table.word("alpha", ALPHAS, it, None));
        table.put("oversample", options.oversample.map(|it| it.to_string()));
        let mouse = self.mouse.map(|it| list(it.map(|it| number(it.into()))));
        table.put("mouse", mouse);
        let set = options.set.iter();
        let set = latest(set.map(|it| (it.0.clone(), value(&it.1, folder))));
        let text = table.under("");
        match set.inline() {
            None => text,
            Some(inline) if inline.len() <= LONGEST_INLINE => format!("{text}set = {inline}\n"),
            Some(_) => text + &set.under(&format!("[{prefix}set]\n")),
        }
    }
}

/// Of two options with one name, the later counts.
fn latest(entries: impl Iterator<Item = (String, String)>) -> Table {
    let mut table = Table::default();
    for (name, value) in entries {
        table.0.retain(|it| it.0 != name);
        table.0.push((name, value));
    }
    table
}

/// What `--set` takes, as a scene file has it.
fn value(text: &str, folder: &Path) -> String {
    if let Some(path) = text.trim().strip_prefix('@') {
        return quoted(&format!("@{}", relative(path.as_ref(), folder)));
    }
    let item = |item: &str| match item.trim() {
        switch @ ("true" | "false") => switch.to_owned(),
        item => (item.parse().ok().filter(|it: &f64| it.is_finite()))
            .map_or_else(|| quoted(item), number),
    };
    match &Vec::from_iter(text.split(',').map(item))[..] {
        [only] => only.clone(),
        all => list(all),
    }
}
