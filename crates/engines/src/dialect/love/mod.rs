//! LÖVE's shaders, as 11 runs them on a desktop, with the entry points of 0.10 and 12.

mod builds;
mod inputs;
mod rules;

use shadewright_frame::{Axes, Blend, Direction, Equation, Factor, Filter, Operation};
use shadewright_glsl::{Profile, Stage, Version};
use shadewright_ir::{Attribute, Shader, Uniform};
use shadewright_source::SourceFile;

use super::{
    Claim, Dialect, Entry, Evidence, OPENGL, OVER, Unit, Wrapping, clamped, roles_by_name,
};
use crate::outline::Outline;
use crate::prelude::Prelude;
use crate::stock::Stock;
use crate::{Build, Conventions, Engine, FlatSpace, Formula, Platform, Role, Rules, Stages};

pub(super) struct Love;

const BLEND_MODES: &[(&str, Blend)] = {
    use Factor::{DestinationColour, One, OneMinusSourceColour, SourceAlpha, Zero};
    const fn by(operation: Operation, source: Factor, destination: Factor) -> Equation {
        Equation {
            source,
            destination,
            operation,
        }
    }
    const fn mode(colour: Equation, alpha: Equation) -> Blend {
        Blend { colour, alpha }
    }
    const KEEP: Equation = Equation::add(Zero, One);
    &[
        ("alpha", OVER),
        ("add", mode(Equation::add(SourceAlpha, One), KEEP)),
        (
            "subtract",
            mode(by(Operation::ReverseSubtract, SourceAlpha, One), KEEP),
        ),
        (
            "screen",
            mode(Equation::add(SourceAlpha, OneMinusSourceColour), OVER.alpha),
        ),
        (
            "replace",
            mode(Equation::add(SourceAlpha, Zero), Equation::add(One, Zero)),
        ),
        (
            "multiply",
            Blend::all(Equation::add(DestinationColour, Zero)),
        ),
        ("lighten", Blend::all(by(Operation::Max, One, One))),
        ("darken", Blend::all(by(Operation::Min, One, One))),
    ]
};

const ADVICE: &[(&str, &str)] = &[
    (
        "gl_TexCoord",
        "LÖVE 11 has no such name; the texture coordinate is the third parameter of `effect`",
    ),
    (
        "gl_Color",
        "LÖVE 11 has no such name; the colour is the first parameter of `effect`",
    ),
    (
        "iTime iResolution iMouse",
        "that is Shadertoy's; in LÖVE, declare it with `extern` and send it from the game",
    ),
    (
        "MainTex",
        "a `void effect()` declares it itself, as `uniform Image MainTex;`",
    ),
    (
        "VertexPosition VertexTexCoord VertexColor ConstantColor",
        "this name is available only in the vertex stage; pass the value on in a varying",
    ),
];

/// An entry point, and the `main` that calls it.
#[derive(Clone, Copy)]
struct Call {
    result: &'static str,
    entry: Entry,
    main: &'static str,
}

const fn call(
    result: &'static str,
    name: &'static str,
    signature: &'static str,
    main: &'static str,
) -> Call {
    Call {
        result,
        entry: Entry { name, signature },
        main,
    }
}

/// The usual one first.
const VERTEX_CALLS: &[Call] = &[
    call(
        "vec4",
        "position",
        "vec4 position(mat4 transform_projection, vec4 vertex_position)",
        "void main() {
            VaryingTexCoord = VertexTexCoord;
            VaryingColor = VertexColor * ConstantColor;
            gl_Position = position(ClipSpaceFromLocal, VertexPosition);
        }",
    ),
    call(
        "void",
        "vertexmain",
        "void vertexmain()",
        "void main() { vertexmain(); }",
    ),
];

/// The usual one first.
const PIXEL_CALLS: &[Call] = &[
    call(
        "vec4",
        "effect",
        "vec4 effect(vec4 color, Image tex, vec2 texture_coords, vec2 screen_coords)",
        "void main() { love_PixelColor = effect(VaryingColor, MainTex, VaryingTexCoord.st, love_PixelCoord); }",
    ),
    call(
        "void",
        "effect",
        "void effect()",
        "void main() { effect(); }",
    ),
    call(
        "void",
        "effects",
        "void effects(vec4 color, Image tex, vec2 texture_coords, vec2 screen_coords)",
        "void main() { effects(VaryingColor, MainTex, VaryingTexCoord.st, love_PixelCoord); }",
    ),
    call(
        "void",
        "pixelmain",
        "void pixelmain()",
        "void main() { pixelmain(); }",
    ),
];

fn find_call(calls: &[Call], outline: &Outline<'_>) -> Option<Call> {
    calls
        .iter()
        .copied()
        .find(|call| outline.result_of(call.entry.name) == Some(call.result))
}

/// Whether a text has one of LÖVE's entry points.
pub(crate) fn has_entry_point(outline: &Outline<'_>) -> bool {
    find_call(PIXEL_CALLS, outline)
        .or(find_call(VERTEX_CALLS, outline))
        .is_some()
}

impl Dialect for Love {
    fn name(&self) -> &'static str {
        "love"
    }

    fn title(&self) -> &'static str {
        "LÖVE"
    }

    fn release(&self, version: &str) -> Result<Option<u32>, String> {
        match version.split('.').next() {
            Some("0") => Ok(Some(0)),
            Some("11") => Ok(None),
            Some("12") => Ok(Some(12)),
            _ => Err(format!("there is no LÖVE {version}; give 0.10, 11 or 12")),
        }
    }

    fn rules(&self) -> &'static Rules {
        &rules::RULES
    }

    fn claim(&self, Evidence { all, .. }: &Evidence<'_>) -> Option<Claim> {
        if has_entry_point(all) && !all.defines("main") {
            return Some(Claim::EntryPoint);
        }
        all.assumes_any("extern Texel love_ScreenSize love_PixelCoord love_Canvases")
            .then_some(Claim::Dependence)
    }

    fn conventions(&self, _release: Option<u32>) -> Conventions {
        Conventions {
            surface_axes: Axes {
                clip_y: Direction::Down,
                frag_coord_y: Direction::Down,
            },
            flat_space: FlatSpace::Pixels,
            image_sampling: clamped(Filter::Linear, Direction::Down),
            surface_sampling: clamped(Filter::Linear, Direction::Down),
            unbound: [255; 4],
            blend_modes: BLEND_MODES,
            ..OPENGL
        }
    }

    /// LÖVE sorts its texts by their entry points, and one text may have both.
    fn arrange(&self, stages: Stages) -> Stages {
        let holds =
            |calls, text: &SourceFile| find_call(calls, &Outline::of([text.code()])).is_some();
        let choose = |own: &Option<SourceFile>, other: &Option<SourceFile>, calls, other_calls| {
            let found = [own, other]
                .into_iter()
                .flatten()
                .find(|text| holds(calls, text));
            // A text with no entry point stays where it is, to be told so.
            found
                .or(own.as_ref().filter(|text| !holds(other_calls, text)))
                .cloned()
        };
        Stages {
            vertex: choose(&stages.vertex, &stages.fragment, VERTEX_CALLS, PIXEL_CALLS),
            fragment: choose(&stages.fragment, &stages.vertex, PIXEL_CALLS, VERTEX_CALLS),
            common: stages.common,
        }
    }

    fn wrap(&self, unit: &Unit<'_>) -> Wrapping {
        let outline = unit.outline;
        let (text, calls) = match unit.stage {
            Stage::Vertex => (include_str!("vertex.glsl"), VERTEX_CALLS),
            Stage::Fragment => (include_str!("pixel.glsl"), PIXEL_CALLS),
        };
        let call = find_call(calls, outline).unwrap_or(calls[0]);
        let mut prelude = Prelude::default();
        prelude.add(include_str!("both.glsl"), outline);
        prelude.add(text, outline);
        if !unit.strict {
            prelude.push(texel(outline));
        }
        if !asks_for_glsl3(unit.code, unit.release) {
            prelude.add("#define LOVE_GLSL1_ON_GLSL3 1", outline);
        }
        if unit.stage == Stage::Fragment {
            prelude.add(
                if outline.mentions("love_Canvases") {
                    SEVERAL_CANVASES
                } else {
                    ONE_CANVAS
                },
                outline,
            );
        }
        if call.main.contains("MainTex") {
            prelude.add(
                "uniform sampler2D MainTex;\n#define _tex0_ MainTex",
                outline,
            );
        }
        if let Some(build) = unit.build {
            builds::finish(&mut prelude, unit, build, call);
        }
        Wrapping {
            profile: Profile {
                legacy_builtins: unit.release == Some(0),
                ..Profile::lenient(Version::Desktop(330))
            },
            epilogue: call.main.into(),
            entry: Some(call.entry),
            advice: ADVICE,
            ..Wrapping::new(Version::Desktop(330), prelude)
        }
    }

    fn builds(&self, platform: Platform, release: Option<u32>, stages: &Stages) -> Vec<Build> {
        builds::list(platform, release, stages)
    }

    fn always_declares(&self, _stage: Stage, _outline: &Outline<'_>) -> bool {
        true
    }

    fn stock(&self) -> Stock {
        Stock {
            uniforms: "uniform mat4 ClipSpaceFromLocal;",
            transform: "ClipSpaceFromLocal",
            varyings: &[
                ("VaryingTexCoord", "stock_uv"),
                ("VaryingColor", "stock_colour"),
                ("gl_TexCoord", "stock_uv"),
                ("gl_FrontColor", "stock_colour"),
            ],
        }
    }

    fn stock_fragment(&self) -> &'static str {
        "vec4 effect(vec4 colour, Image image, vec2 uv, vec2 pixel) { return Texel(image, uv) * colour; }"
    }

    fn main_sampler(&self) -> &'static str {
        "MainTex"
    }

    fn roles(&self, attributes: &[Attribute]) -> Vec<Option<Role>> {
        // LÖVE batches its draws, so the draw colour is in each vertex.
        roles_by_name(
            attributes,
            &[
                ("VertexPosition gl_Vertex", Role::Position),
                ("VertexTexCoord gl_MultiTexCoord0", Role::Uv),
                ("VertexColor gl_Color", Role::Colour),
                ("VertexNormal", Role::Normal),
                ("ConstantColor", Role::One),
            ],
        )
    }

    fn built_in(&self, _engine: Engine, uniform: &Uniform, _shader: &Shader) -> Option<Formula> {
        inputs::of(&uniform.name)
    }
}

const ONE_CANVAS: &str = "#define love_PixelColor gl_FragColor";
const SEVERAL_CANVASES: &str = "#define LOVE_MULTI_CANVAS 1\n#define love_Canvases gl_FragData\n#define love_PixelColor gl_FragData[0]";

/// A macro keeps each look-up at the user's own line, but a parameter named `texture` hides the
/// function that takes every kind of image.
fn texel(outline: &Outline<'_>) -> &'static str {
    if outline.provides("Texel") {
        ""
    } else if !outline.declares("Texel") && !outline.declares("texture") {
        "#define Texel texture"
    } else if outline.misses("texture2D") {
        include_str!("texel.glsl")
    } else {
        "#define Texel texture2D"
    }
}

/// The pragma counts only when nothing comes before it.
fn asks_for_glsl3(code: &str, release: Option<u32>) -> bool {
    let words: Vec<_> = code.split_whitespace().take(3).collect();
    release == Some(12) || matches!(words[..], ["#pragma", "language", "glsl3" | "glsl4"])
}
