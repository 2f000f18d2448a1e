//! What must hold for any text at all. The fuzzers use this too.

use shadewright_glsl::grammar::{Construct, Grammar, Hint, ShaderType};
use shadewright_glsl::{Includes, Input, Profile, Shader, Stage, Version, compile, syntax};
use shadewright_source::{Diagnostic, SourceFile, Sources};

const GRAMMAR: Grammar = Grammar {
    title: "an engine's language",
    shader_types: &[ShaderType {
        name: "canvas_item",
        render_modes: &["unshaded"],
        stencil_modes: &[],
        everywhere: "const float TIME",
        entries: &[("vertex", "vec2 UV"), ("main", "vec4 COLOR; const vec2 UV")],
        functions: "",
        lacking: &[Construct::NamedLimit],
    }],
    later_render_modes: "",
    retired: &[],
    hints: &[
        (["hint_range", "range"], Hint::Range),
        (["hint_enum", ""], Hint::Choices),
    ],
    hint_column: 0,
    keywords: "global",
    samplers: "sampler2D samplerCubeArray",
    high_end_functions: "fma",
    lacking: &[&[
        Construct::AssignmentAsOperand,
        Construct::HiddenGlobal,
        Construct::LooseMatrix,
        Construct::Prototype,
    ]],
};

pub const PROFILES: [Profile; 6] = [
    Profile::lenient(Version::Desktop(330)),
    Profile::strict(Version::Es(100)),
    Profile::strict(Version::Es(300)),
    Profile::strict(Version::Desktop(120)),
    Profile {
        webgl: true,
        ..Profile::strict(Version::Es(100))
    },
    Profile {
        grammar: Some(&GRAMMAR),
        ..Profile::strict(Version::Es(300))
    },
];

const PRELUDE: &str = "uniform highp float time;\n#define Texel(image, at) texture2D(image, at)\n";

/// `<engine>` is an engine's chunk, and any other name is the including text again.
struct Mirror;

impl Includes for Mirror {
    fn resolve(&self, name: &str, _angled: bool, from: &SourceFile) -> Result<SourceFile, String> {
        Ok(match name {
            "engine" => SourceFile::hidden(
                name,
                "#define PI 3.14\nhighp float twice(highp float x) { return x + x; }",
            ),
            _ => SourceFile::user(name, from.text()),
        })
    }
}

/// Compiles a text behind a prelude, and panics if a promise is broken.
pub fn compile_checked(text: &str, stage: Stage, profile: Profile) -> Option<Shader> {
    assert_eq!(
        String::from_iter(syntax::tokens(text).map(|it| it.text)),
        text
    );
    let mut sources = Sources::new();
    let pieces = [
        SourceFile::hidden("prelude", PRELUDE),
        SourceFile::user("shader", text),
    ]
    .map(|file| sources.add(file));
    let input = Input {
        includes: Some(&Mirror),
        ..Input::new(stage, profile, &pieces)
    };
    let compilation = compile(&mut sources, &input);
    assert_eq!(
        compilation.shader.is_none(),
        compilation.diagnostics.iter().any(Diagnostic::is_error)
    );
    for diagnostic in &compilation.diagnostics {
        let hints = diagnostic.hints.iter().filter_map(|hint| hint.span);
        let edits = diagnostic
            .fix
            .iter()
            .flat_map(|fix| &*fix.edits)
            .map(|edit| edit.span);
        for span in hints.chain(edits).chain(diagnostic.span) {
            let file = &sources[span.file()];
            assert!(
                !file.is_hidden() && file.text().get(span.range()).is_some(),
                "{diagnostic:?}"
            );
        }
        assert!(
            diagnostic
                .render(&sources, false)
                .contains(diagnostic.code.name())
        );
    }
    compilation.shader
}
