//! Ports a collection of shaders to every other engine, and counts how each port ends.
//!
//! ```text
//! cargo run --release --example port_corpus -- FOLDER LIST
//! ```

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::PathBuf;

use clap::Parser;
use shadewright::{Moment, Port, Renderer, SceneOptions};

const ENGINES: [&str; 7] = [
    "shadertoy",
    "gamemaker",
    "love",
    "three",
    "glsl",
    "godot",
    "godot@3",
];

/// Ports a collection of shaders to every other engine.
#[derive(Parser)]
struct Arguments {
    /// Holds the shaders
    folder: PathBuf,
    /// On each line a path in the folder, and perhaps a tab and its vertex stage's
    list: PathBuf,
    /// Ports only to this engine, and to Shadertoy
    #[arg(long)]
    to: Option<String>,
    /// Writes each port into this folder, as ENGINE/NUMBER
    #[arg(long)]
    keep: Option<PathBuf>,
}

fn outcome(port: &Result<Port, shadewright::Error>) -> (&'static str, String) {
    match port {
        Ok(port) if port.trials.iter().all(|trial| trial.is_flat) => ("flat", String::new()),
        Ok(port) if port.trials[0].agreement < 0.995 => ("same but for noise", String::new()),
        Ok(_) => ("same", String::new()),
        Err(error) => {
            let first = &error.messages()[0];
            let line = first.place.as_ref().map_or(0, |place| place.line);
            let kind = if first.code == "port-differs" {
                "differs"
            } else {
                "refused"
            };
            (kind, format!("{line}: {}", first.text))
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Arguments::parse();
    let (mut renderer, moment) = (Renderer::new()?, Moment::at(1.0));
    let mut counts = BTreeMap::<(&str, &str), usize>::new();
    for (number, line) in fs::read_to_string(&arguments.list)?.lines().enumerate() {
        let (shader, vertex) = line.split_once('\t').unwrap_or((line, ""));
        let mut options = SceneOptions::new().size(320, 180);
        if !vertex.is_empty() {
            options = options.vertex(arguments.folder.join(vertex));
        }
        let opened = options.open(arguments.folder.join(shader));
        let opened = opened.and_then(|scene| {
            Ok((
                renderer.render(&scene, moment).and(scene.info(moment))?,
                scene,
            ))
        });
        let Some((info, scene)) = opened.ok().filter(|(info, _)| info.shaders.len() == 1) else {
            println!("{number}\t-\tleft out\t{shader}\tit does not render, or has several passes");
            *counts
                .entry(("-", "left out: unrendered or several passes"))
                .or_default() += 1;
            continue;
        };
        let is_wanted = |engine: &&str| {
            *engine == ENGINES[0] || arguments.to.as_ref().is_none_or(|it| it == engine)
        };
        for engine in ENGINES.into_iter().filter(is_wanted) {
            let port = renderer.port(&scene, engine, moment);
            let (kind, detail) = outcome(&port);
            // Shadertoy comes first, and shows which shaders need more than the stock vertex stage.
            if engine == ENGINES[0]
                && (detail.contains("vertex stage") || detail.contains("draws points"))
            {
                println!("{number}\t-\tleft out\t{shader}\t{detail}");
                *counts
                    .entry(("-", "left out: meshes or moved vertices"))
                    .or_default() += 1;
                break;
            }
            if info.shaders[0].engine != engine {
                println!("{number}\t{engine}\t{kind}\t{shader}\t{detail}");
                *counts.entry((engine, kind)).or_default() += 1;
            }
            if let (Ok(port), Some(keep)) = (port, &arguments.keep) {
                port.replace_in(keep.join(engine).join(number.to_string()))?;
            }
        }
    }
    for ((engine, kind), count) in counts {
        println!("total\t{engine}\t{kind}\t{count}");
    }
    Ok(())
}
