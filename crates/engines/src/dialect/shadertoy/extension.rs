//! What the Shader Toy extension of VS Code adds to the site's names.

use crate::outline::Outline;
use crate::prelude::Prelude;

/// The lines that name inputs for the Shader Toy extension, and are no part of the shader.
#[rustfmt::skip]
pub const TOOLS_DIRECTIVES: &[&str] = &[
    "iChannel0", "iChannel1", "iChannel2", "iChannel3", "iChannel4", "iChannel5", "iChannel6", "iChannel7",
    "iChannel8", "iChannel9", "iUniform", "iKeyboard", "iVertex", "iFirstPersonControls", "StrictCompatibility",
];

/// The sampler that its functions for keys read.
pub const KEYBOARD_SAMPLER: &str = "iKeyboard";

/// Runs of JavaScript's key codes: the first of each, and their names after `Key_`.
#[rustfmt::skip]
const KEYS: &[(u8, &str)] = &[
    (8, "Backspace Tab"), (13, "Enter"), (16, "Shift Ctrl Alt Pause Caps"), (27, "Escape"),
    (33, "PageUp PageDown End Home LeftArrow UpArrow RightArrow DownArrow"), (45, "Insert Delete"),
    (48, "0 1 2 3 4 5 6 7 8 9"),
    (65, "A B C D E F G H I J K L M N O P Q R S T U V W X Y Z LeftWindow RightWindows Select"),
    (96, "Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 NumpadMultiply NumpadAdd"),
    (109, "NumpadSubtract NumpadPeriod NumpadDivide F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12"),
    (144, "NumLock ScrollLock"), (186, "SemiColon Equal Comma Dash Period ForwardSlash GraveAccent"),
    (219, "OpenBracket BackSlash CloseBraket SingleQuote"),
];

const TYPES: &str = "float vec2 vec3 vec4 int ivec2 ivec3 ivec4";

pub(super) fn is_used(outline: &Outline<'_>) -> bool {
    TOOLS_DIRECTIVES.iter().any(|it| outline.has_directive(it))
}

pub(super) fn declare(prelude: &mut Prelude, outline: &Outline<'_>) {
    let mut text = String::from(
        "#define SHADER_TOY\n#define texture2D texture\n#define textureCube texture\n",
    );
    text += include_str!("extension.glsl");
    for &(first, names) in KEYS {
        let named = names
            .split(' ')
            .zip(first..)
            .map(|(name, code)| (format!("Key_{name}"), code));
        let used = named.filter(|it| outline.mentions(&it.0));
        text.extend(used.map(|(name, code)| format!("const int {name} = {code};\n")));
    }
    for (name, kind) in outline.directive_uniforms() {
        let kind = if *kind == "color3" { "vec3" } else { kind };
        if TYPES.split(' ').any(|it| it == kind) {
            text += &format!("uniform {kind} {name};\n");
        }
    }
    prelude.add(&text, outline);
}
