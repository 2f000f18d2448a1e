//! `shadewright list`.

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use shadewright::{Game, GameMaterial};

use super::Failure;
use crate::console::{self, Console, table};

#[derive(Args)]
pub struct List {
    /// A game's folder, its .yyp or project.godot, or one of its files
    #[arg(default_value = ".")]
    game: PathBuf,
}

impl List {
    pub fn run(&self, console: &mut Console) -> Result<(), Failure> {
        let game = Game::open(&self.game)?;
        console.report(&game.messages);
        if console.is_json() {
            let all = Value::from_iter(game.materials.iter().map(data));
            return Ok(console.print(format_args!("{all:#}"))?);
        }
        if game.materials.is_empty() {
            console::say(
                "note",
                format_args!("{} has no shaders", self.game.display()),
            );
            return Ok(());
        }
        Ok(console.print(table(&Vec::from_iter(game.materials.iter().map(row))))?)
    }
}

fn data(material: &GameMaterial) -> Value {
    let mut data = json!({
        "input": material.input.to_string_lossy(),
        "name": material.name,
        "engine": material.engine,
        "file": material.file.to_string_lossy(),
        "line": material.line,
    });
    if let Some(reason) = &material.unsupported {
        data["unsupported"] = reason.as_str().into();
    }
    data
}

fn row(material: &GameMaterial) -> [String; 4] {
    let reason = material.unsupported.as_ref();
    [
        material.name.clone(),
        material.engine.unwrap_or_default().into(),
        material.input.to_string_lossy().into(),
        reason.map_or(String::new(), |reason| format!("(unsupported: {reason})")),
    ]
}
