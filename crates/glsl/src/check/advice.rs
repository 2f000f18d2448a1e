//! Hints for names that belong to another language.

/// HLSL's and C's names, and GLSL's for the same thing.
const SYNONYMS: &[(&str, &str)] = &[
    ("lerp", "mix"),
    ("frac", "fract"),
    ("fmod", "mod"),
    ("fabs", "abs"),
    ("atan2", "atan"),
    ("rsqrt", "inversesqrt"),
    ("ddx", "dFdx"),
    ("ddy", "dFdy"),
    ("tex2D", "texture2D"),
    ("double", "float"),
    ("half", "float"),
    ("fixed", "float"),
    ("unsigned", "uint"),
];

pub(super) fn for_foreign_name(name: &str) -> Option<String> {
    let synonym = SYNONYMS
        .iter()
        .find(|pair| pair.0 == name)
        .map(|pair| pair.1.to_owned());
    if let Some(synonym) = synonym.or_else(|| hlsl_type(name)) {
        return Some(format!("GLSL calls it `{synonym}`"));
    }
    let advice = match name {
        "saturate" => "GLSL writes it as `clamp(x, 0.0, 1.0)`",
        "mul" => "GLSL multiplies matrices with `*`",
        "log10" => "GLSL writes it as `log(x) / log(10.0)`",
        "PI" | "M_PI" | "pi" => {
            return Some(format!(
                "GLSL has no name for it; add `const float {name} = 3.14159265;`"
            ));
        }
        "static" | "inline" => "GLSL has no such qualifier; leave it out",
        "var" | "let" | "auto" | "local" => {
            "a GLSL variable is declared with its type, such as `float`"
        }
        _ => return None,
    };
    Some(advice.to_owned())
}

fn hlsl_type(name: &str) -> Option<String> {
    let prefixes = [
        ("float", ""),
        ("half", ""),
        ("fixed", ""),
        ("dvec", ""),
        ("int", "i"),
        ("uint", "u"),
        ("bool", "b"),
    ];
    prefixes.into_iter().find_map(
        |(theirs, ours)| match *name.strip_prefix(theirs)?.as_bytes() {
            [size @ b'2'..=b'4'] => Some(format!("{ours}vec{}", size as char)),
            [size @ b'2'..=b'4', b'x', other] if size == other => {
                Some(format!("mat{}", size as char))
            }
            _ => None,
        },
    )
}
