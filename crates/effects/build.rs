//! Lists the folders under `effects/` as Rust, so that adding an effect takes no code.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=effects");
    let root = Path::new("effects");
    let mut list = String::from("&[");
    for name in visible_names(root)? {
        let scene = fs::read_to_string(root.join(&name).join("scene.toml"))?;
        let summary = scene
            .lines()
            .find_map(|line| line.strip_prefix("about = \"")?.strip_suffix('"'))
            .ok_or_else(|| format!("effects/{name}/scene.toml has no `about` line"))?;
        write!(
            list,
            "Effect {{ name: {name:?}, summary: {summary:?}, files: &["
        )?;
        for file in visible_names(&root.join(&name))? {
            let path = format!("/effects/{name}/{file}");
            let bytes = format!("include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))");
            write!(list, "File {{ name: {file:?}, bytes: {bytes} }},")?;
        }
        list.push_str("] },");
    }
    list.push(']');
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    Ok(fs::write(out.join("effects.rs"), list)?)
}

/// A folder's entries in order, without the hidden files that editors and file managers leave.
fn visible_names(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    Ok(names)
}
