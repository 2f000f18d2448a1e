//! Where files come from, and what they hold.

use std::io::{Cursor, Write};

use serde_json::{Value as Json, json};
use shadewright_core::live::input_error;
use shadewright_core::{Error, SceneOptions};
use shadewright_source::{Kind, Overlay, read_text};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::problems;

#[expect(unsafe_code, reason = "an import needs an `extern` block")]
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Gives the length of a built-in picture's file, and writes it at `to` if there is room.
    fn sample(name: *const u8, name_length: usize, to: *mut u8, room: usize) -> usize;
}

#[expect(unsafe_code, reason = "the worker writes into our memory")]
pub fn fetch_sample(name: &str) -> Vec<u8> {
    // SAFETY: the worker reads only the name, and writes only within the room that it is given.
    let fill =
        |to: &mut [u8]| unsafe { sample(name.as_ptr(), name.len(), to.as_mut_ptr(), to.len()) };
    let mut bytes = vec![0; fill(&mut [])];
    fill(&mut bytes);
    bytes
}

/// The files that are code, decoded as the command line would decode them.
pub fn texts(files: &Overlay<'_>) -> Result<Json, Error> {
    let is_code = |kind: Kind| kind.is_shader() || kind.is_host() || kind == Kind::Toml;
    let paths = files
        .iter()
        .map(|it| it.0)
        .filter(|path| is_code(Kind::of(path)));
    paths
        .map(|path| Ok(json!([path, read_text(files, path).map_err(input_error)?])))
        .collect()
}

/// What `list` finds.
pub fn inputs(files: &Overlay<'static>) -> Result<Json, Error> {
    let game = SceneOptions::new().files(files.clone()).list(".")?;
    let materials = game.materials.iter();
    let materials = materials.map(|it| json!({ "entry": it.input, "unsupported": it.unsupported }));
    Ok(json!({
        "inputs": Json::from_iter(materials),
        "problems": problems::of_messages(files, &game.messages),
    }))
}

pub fn zipped<'a>(files: impl Iterator<Item = (impl AsRef<str>, &'a [u8])>) -> Vec<u8> {
    let write = || -> zip::result::ZipResult<_> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in files {
            archive.start_file(name.as_ref(), SimpleFileOptions::default())?;
            archive.write_all(bytes)?;
        }
        Ok(archive.finish()?.into_inner())
    };
    write().expect("the names differ, and memory takes any write")
}
