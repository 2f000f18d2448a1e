//! Lists the folders under `effects/` and `blank/` as Rust, so that adding an effect takes no code.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn Error>> {
    list_folders("effects")?;
    list_folders("blank")
}

fn list_folders(kind: &str) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={kind}");
    let root = Path::new(kind);
    let mut list = String::from("&[");
    // The playground fetches an effect when it is opened.
    println!("cargo::rerun-if-env-changed=SHADEWRIGHT_WITHOUT_ART");
    let is_embedded = env::var_os("SHADEWRIGHT_WITHOUT_ART").is_none();
    for name in visible_names(root)?.into_iter().filter(|_| is_embedded) {
        let scene = fs::read_to_string(root.join(&name).join("scene.toml"))?;
        let summary = scene
            .lines()
            .find_map(|line| line.strip_prefix("about = \"")?.strip_suffix('"'))
            .ok_or_else(|| format!("{kind}/{name}/scene.toml has no `about` line"))?;
        write!(
            list,
            "Effect {{ name: {name:?}, summary: {summary:?}, files: &["
        )?;
        for file in visible_names(&root.join(&name))? {
            let path = format!("/{kind}/{name}/{file}");
            let bytes = format!("include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))");
            write!(list, "File {{ name: {file:?}, bytes: {bytes} }},")?;
        }
        list.push_str("] },");
    }
    list.push(']');
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    Ok(fs::write(out.join(format!("{kind}.rs")), list)?)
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
