//! Godot 4's grammar.

use shadewright_engines::{Engine, Options, Platform, Stages};
use shadewright_source::{Diagnostic, Disk, SourceFile};

/// A line of code after `+` if Godot 4.6's Compatibility renderer compiled it, or `-` if it did not.
const VERDICTS: &str = include_str!("godot_4.txt");

#[test]
fn the_strict_build_gives_godots_verdicts() {
    let engine: Engine = "godot@4".parse().unwrap();
    let accepts = |code: &str| {
        let text = format!("shader_type canvas_item;\n{code}");
        let stages = Stages {
            fragment: Some(SourceFile::user("case.gdshader", text)),
            ..Stages::default()
        };
        let build = engine.builds(&stages, Platform::Desktop)[0];
        let compiled = engine.compile(&Disk, &stages, &Options::default());
        compiled.is_ok_and(|it| !it.refusals(&Disk, build).1.iter().any(Diagnostic::is_error))
    };
    let wrong = VERDICTS
        .lines()
        .filter(|line| line.starts_with('+') != accepts(&line[1..]));
    assert_eq!(Vec::from_iter(wrong), [""; 0]);
}
