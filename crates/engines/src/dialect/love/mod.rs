//! LÖVE's shaders, as 11 runs them on a desktop, with the entry points of 0.10 and 12.

mod builds;
mod inputs;
mod rules;
mod search;

use shadewright_frame::{Axes, Blend, Direction, Equation, Factor, Filter, Operation};
use shadewright_glsl::{Profile, Stage, Version};
use shadewright_source::SourceFile;

use super::{Confidence, Dialect, Entry, Evidence, OPENGL, OVER, Unit, Wrapping, clamped, plain};
use crate::outline::Outline;
use crate::prelude::Prelude;
use crate::stock::DefaultShader;
use crate::{Conventions, FlatSpace, Platform, Role, Stages};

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
        "_tex0_",
        "that is LÖVE 0.10's; write `MainTex`, or give --engine love@0.10",
    ),
    (
        "love_Canvases",
        "only a `void effect()` can draw to several canvases",
    ),
    (
        "DepthImage DepthArrayImage DepthCubeImage",
        "it needs `#pragma language glsl3`",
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
type Call = (Entry, &'static str);

/// The usual one first.
const VERTEX_CALLS: &[Call] = &[
    (
        Entry("vec4 position(mat4 transform_projection, vec4 vertex_position)"),
        "void main() {
            VaryingTexCoord = VertexTexCoord;
            VaryingColor = VertexColor * ConstantColor;
            gl_Position = position(ClipSpaceFromLocal, VertexPosition);
        }",
    ),
    (Entry("void vertexmain()"), "void main() { vertexmain(); }"),
];

/// The usual one first.
const PIXEL_CALLS: &[Call] = &[
    (
        Entry("vec4 effect(vec4 color, Image tex, vec2 texture_coords, vec2 screen_coords)"),
        "void main() { love_PixelColor = effect(VaryingColor, MainTex, VaryingTexCoord.st, love_PixelCoord); }",
    ),
    (Entry("void effect()"), "void main() { effect(); }"),
    (
        Entry("void effects(vec4 color, Image tex, vec2 texture_coords, vec2 screen_coords)"),
        "void main() { effects(VaryingColor, MainTex, VaryingTexCoord.st, love_PixelCoord); }",
    ),
    (Entry("void pixelmain()"), "void main() { pixelmain(); }"),
];

fn find_call(calls: &[Call], outline: &Outline<'_>) -> Option<Call> {
    calls
        .iter()
        .copied()
        .find(|call| outline.result_of(call.0.name()) == Some(call.0.result()))
}

/// Whether a text has one of LÖVE's entry points.
pub(crate) fn has_entry_point(outline: &Outline<'_>) -> bool {
    find_call(PIXEL_CALLS, outline)
        .or(find_call(VERTEX_CALLS, outline))
        .is_some()
}

pub(super) const DIALECT: Dialect = Dialect {
    name: "love",
    title: "LÖVE",
    glossary: include_str!("glossary.txt"),
    rules: rules::RULES,
    other_platforms: Platform::ALL.split_at(1).1,
    main_sampler: "MainTex",
    // LÖVE batches its draws, so the draw colour is in each vertex.
    attributes: &[
        ("VertexPosition gl_Vertex", Role::Position),
        ("VertexTexCoord gl_MultiTexCoord0", Role::Uv),
        ("VertexColor gl_Color", Role::Colour),
        ("VertexNormal", Role::Normal),
        ("ConstantColor", Role::One),
    ],
    default_shader: DefaultShader {
        uniforms: "uniform mat4 ClipSpaceFromLocal;",
        transform: "ClipSpaceFromLocal",
        varyings: &[
            ("VaryingTexCoord", "stock_uv"),
            ("VaryingColor", "stock_colour"),
            ("gl_TexCoord", "stock_uv"),
            ("gl_FrontColor", "stock_colour"),
        ],
        fragment: "vec4 effect(vec4 colour, Image image, vec2 uv, vec2 pixel) { return Texel(image, uv) * colour; }",
    },
    input: |_, uniform, _| inputs::of(&uniform.name),
    builds: builds::list,
    always_declares: |_, _| true,
    release: Some(release),
    release_needed: |Evidence { all, .. }| {
        (all.defines("pixelmain") || all.defines("vertexmain")).then_some(12)
    },
    claim,
    conventions,
    arrange,
    wrap,
    ..plain::DIALECT
};

fn release(version: &str) -> Result<Option<u32>, String> {
    match version.split('.').next() {
        Some("0") => Ok(Some(0)),
        Some("11") => Ok(None),
        Some("12") => Ok(Some(12)),
        _ => Err(format!("there is no LÖVE {version}; give 0.10, 11 or 12")),
    }
}

fn claim(Evidence { all, .. }: &Evidence<'_>) -> Option<Confidence> {
    if has_entry_point(all) && !all.defines("main") {
        return Some(Confidence::EntryPoint);
    }
    all.assumes_any("extern Texel love_ScreenSize love_PixelCoord love_Canvases")
        .then_some(Confidence::Dependence)
}

fn conventions(_release: Option<u32>) -> Conventions {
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
fn arrange(stages: Stages) -> Stages {
    // Each text, with whether it holds the vertex stage, and whether the pixel stage.
    let texts = [&stages.vertex, &stages.fragment].map(|text| {
        let text = text.as_ref()?;
        let outline = Outline::of([text.code()]);
        Some((
            text,
            [VERTEX_CALLS, PIXEL_CALLS].map(|it| find_call(it, &outline).is_some()),
        ))
    });
    let choose = |stage: usize| -> Option<SourceFile> {
        let (own, other) = (texts[stage], texts[1 - stage]);
        let found = [own, other].into_iter().flatten().find(|it| it.1[stage]);
        // A text with no entry point stays where it is, to be told so.
        Some(found.or(own.filter(|it| !it.1[1 - stage]))?.0.clone())
    };
    Stages {
        vertex: choose(0),
        fragment: choose(1),
        ..stages
    }
}

fn wrap(unit: &Unit<'_>) -> Wrapping {
    let outline = unit.outline;
    let (text, calls) = match unit.stage {
        Stage::Vertex => (include_str!("vertex.glsl"), VERTEX_CALLS),
        Stage::Fragment => (include_str!("pixel.glsl"), PIXEL_CALLS),
    };
    // The branches of an `#if` may each have an `effect`.
    let searched = search::pixel_call(unit.code).map(|found| found.0);
    let searched = searched.filter(|_| unit.stage == Stage::Fragment);
    let searched =
        searched.filter(|_| unit.strict && unit.release.is_none() || outline.misses("effect"));
    let (entry, main) = searched.or(find_call(calls, outline)).unwrap_or(calls[0]);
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
        let canvases = match has_canvases(unit, entry) {
            true => SEVERAL_CANVASES,
            false => ONE_CANVAS,
        };
        prelude.add(canvases, outline);
    }
    if main.contains("MainTex") {
        prelude.add(
            "uniform sampler2D MainTex;\n#define _tex0_ MainTex",
            outline,
        );
    }
    if let Some(build) = unit.build {
        builds::finish(&mut prelude, unit, build, entry);
    }
    // LÖVE's `main` comes before the text, where no macro of the user's reaches it.
    if unit.strict {
        prelude.push(main);
    }
    Wrapping {
        profile: Profile {
            legacy_builtins: unit.release == Some(0),
            mesa: unit.build.is_some_and(|build| build.desktop),
            is_upgraded: !asks_for_glsl3(unit.code, unit.release),
            ..Profile::lenient(Version::Desktop(330))
        },
        epilogue: if unit.strict { "" } else { main }.into(),
        entry: Some(entry),
        advice: ADVICE,
        ..Wrapping::new(Version::Desktop(330), prelude)
    }
}

fn has_canvases(unit: &Unit<'_>, entry: Entry) -> bool {
    unit.outline.mentions("love_Canvases") && (!unit.strict || entry.result() == "void")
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

fn asks_for_glsl3(code: &str, release: Option<u32>) -> bool {
    release == Some(12) || matches!(search::language(code), "glsl3" | "glsl4")
}
