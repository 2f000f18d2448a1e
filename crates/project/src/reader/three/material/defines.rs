//! A material's macros: its own, and those that stand for its state and its renderer's.

use super::super::value::{At, Value};
use super::Describer;
use super::state::named;
use crate::{Setting, Value as Given};

/// A switch of a material, its macro, and the chunks that ask for that.
const SWITCHES: [(&str, &str, &str); 4] = [
    ("vertexColors", "USE_COLOR", "<color_"),
    ("flatShading", "FLAT_SHADED", "<normal_"),
    (
        "premultipliedAlpha",
        "PREMULTIPLIED_ALPHA",
        "<premultiplied_",
    ),
    ("dithering", "DITHERING", "<dithering_"),
];

const CURVES: &str = "NoToneMapping LinearToneMapping ReinhardToneMapping CineonToneMapping \
    ACESFilmicToneMapping CustomToneMapping AgXToneMapping NeutralToneMapping";

/// The blend functions of `postprocessing` in the order of their numbers, each with the colour
/// that it makes, unless that is the effect's own.
const BLENDS: [(&str, &str); 33] = [
    ("ADD", "UNDER + OVER"),
    ("ALPHA", ""),
    ("AVERAGE", "(UNDER + OVER) / 2.0"),
    (
        "COLOR",
        "HSLToRGB(vec3(RGBToHSL(OVER).xy, RGBToHSL(UNDER).z))",
    ),
    (
        "COLOR_BURN",
        "1.0 - clamp((1.0 - UNDER) / max(OVER, 1e-9), 0.0, 1.0)",
    ),
    (
        "COLOR_DODGE",
        "clamp(UNDER / max(1.0 - OVER, 1e-9), 0.0, 1.0)",
    ),
    ("DARKEN", "min(UNDER, OVER)"),
    ("DIFFERENCE", "abs(UNDER - OVER)"),
    ("DIVIDE", "UNDER / max(OVER, 1e-9)"),
    ("DST", "UNDER"),
    ("EXCLUSION", "UNDER + OVER - 2.0 * UNDER * OVER"),
    (
        "HARD_LIGHT",
        "mix(2.0 * UNDER * OVER, 1.0 - 2.0 * (1.0 - UNDER) * (1.0 - OVER), step(0.5, OVER))",
    ),
    ("HARD_MIX", "step(1.0, UNDER + OVER)"),
    (
        "HUE",
        "HSLToRGB(vec3(RGBToHSL(OVER).x, RGBToHSL(UNDER).yz))",
    ),
    ("INVERT", "max(1.0 - OVER, 0.0)"),
    ("INVERT_RGB", "OVER * max(1.0 - UNDER, 0.0)"),
    ("LIGHTEN", "max(UNDER, OVER)"),
    ("LINEAR_BURN", "clamp(UNDER + OVER - 1.0, 0.0, 1.0)"),
    ("LINEAR_DODGE", "min(UNDER + OVER, 1.0)"),
    ("LINEAR_LIGHT", "clamp(UNDER + 2.0 * OVER - 1.0, 0.0, 1.0)"),
    (
        "LUMINOSITY",
        "HSLToRGB(vec3(RGBToHSL(UNDER).xy, RGBToHSL(OVER).z))",
    ),
    ("MULTIPLY", "UNDER * OVER"),
    ("NEGATION", "max(1.0 - abs(1.0 - UNDER - OVER), 0.0)"),
    ("NORMAL", ""),
    (
        "OVERLAY",
        "mix(2.0 * UNDER * OVER, 1.0 - 2.0 * (1.0 - UNDER) * (1.0 - OVER), step(0.5, UNDER))",
    ),
    ("PIN_LIGHT", "clamp(UNDER, 2.0 * OVER - 1.0, 2.0 * OVER)"),
    ("REFLECT", "min(UNDER * UNDER / max(1.0 - OVER, 1e-9), 1.0)"),
    (
        "SATURATION",
        "HSLToRGB(mix(RGBToHSL(UNDER), RGBToHSL(OVER), vec3(0.0, 1.0, 0.0)))",
    ),
    ("SCREEN", "UNDER + OVER - min(UNDER * OVER, 1.0)"),
    (
        "SOFT_LIGHT",
        "UNDER + (2.0 * OVER - 1.0) * mix(UNDER - UNDER * UNDER, sqrt(UNDER) - UNDER, step(0.5, OVER))",
    ),
    ("SRC", ""),
    ("SUBTRACT", "max(UNDER - OVER, 0.0)"),
    (
        "VIVID_LIGHT",
        "clamp(mix(1.0 - (1.0 - UNDER) / (2.0 * OVER), UNDER / (2.0 - 2.0 * OVER), step(0.5, OVER)), 0.0, 1.0)",
    ),
];

impl Describer<'_, '_> {
    pub(super) fn define(&mut self, name: &str, text: impl Into<String>, at: At) {
        let setting = Setting::new(name, Given::Macro(text.into()), self.walker.place(at));
        self.shader.settings.retain(|it| it.name != name);
        self.shader.settings.push(setting);
    }

    pub(super) fn defines(&mut self) {
        for (switch, name, chunks) in SWITCHES {
            if self.is_on(switch) && (self.has(name) || self.has(chunks)) {
                self.define(name, "", self.written(self.material, switch));
            }
        }
        let side = match self.side() {
            "DoubleSide" => "DOUBLE_SIDED",
            "BackSide" => "FLIP_SIDED",
            _ => "",
        };
        if !side.is_empty() && (self.has(side) || self.has("normal_")) {
            self.define(side, "", self.written(self.material, "side"));
        }
        let own = self
            .walker
            .object(&self.field("defines"))
            .map(|it| it.entries());
        for field in own.unwrap_or_default() {
            match (&field.value, self.walker.text(&field.value).plain()) {
                // Three.js leaves out a macro that is `false`.
                (Value::Switch(false) | Value::Undefined, _) => {}
                (_, Some(text)) => {
                    self.define(&field.name, text.replace(['\r', '\n'], " "), field.at)
                }
                _ if self.has(&field.name) => {
                    self.note(
                        field.at,
                        format!(
                            "only the running page has the macro `{}`, so it is 1",
                            field.name
                        ),
                    );
                    self.define(&field.name, "1", field.at);
                }
                _ => {}
            }
        }
        match self.walker.objects[self.material].is("Effect") {
            true => self.effect(),
            false => self.output(),
        }
    }

    /// Whether the renderer leaves colours as amounts of light.
    pub(super) fn is_output_linear(&self) -> bool {
        let said = self
            .renderer()
            .map(|it| ["outputColorSpace", "outputEncoding"].map(|name| self.walker.own(it, name)));
        match said
            .iter()
            .flatten()
            .find_map(|it| Some(it.constant()?.to_owned()).or(it.plain()))
        {
            Some(space) => space.to_lowercase().contains("linear"),
            None => !self.walker.package.manages_colour(),
        }
    }

    fn output(&mut self) {
        let Some(renderer) = self.renderer() else {
            return;
        };
        if self.is_output_linear()
            && [
                "colorspace_fragment",
                "encodings_fragment",
                "linearToOutputTexel",
            ]
            .iter()
            .any(|it| self.has(it))
        {
            self.define(
                "THREE_LINEAR_OUTPUT",
                "",
                self.written(renderer, "outputColorSpace"),
            );
        }
        let curve = named(&self.walker.own(renderer, "toneMapping"), CURVES);
        let is_wanted = ["tonemapping_fragment", "TONE_MAPPING"]
            .iter()
            .any(|it| self.has(it))
            && !self.has("tonemapping_pars_fragment")
            && self
                .field("toneMapped")
                .truth()
                .is_none_or(|on| on || self.field("toneMapped").is_nullish());
        if let Some(curve) = curve.filter(|it| *it != "NoToneMapping" && is_wanted) {
            let exposure = self.walker.own(renderer, "toneMappingExposure").known();
            self.define(
                "THREE_TONE_CURVE",
                curve,
                self.written(renderer, "toneMapping"),
            );
            self.define(
                "THREE_EXPOSURE",
                format!("{:?}", exposure.unwrap_or(1.0)),
                self.written(renderer, "toneMappingExposure"),
            );
        }
    }

    fn effect(&mut self) {
        let Some(mode) = self.field("blendMode").id() else {
            return;
        };
        let (function, at) = (
            self.walker.own(mode, "blendFunction"),
            self.written(self.material, "blendFunction"),
        );
        let number = function.known().filter(|_| !function.is_nullish());
        let mut all = BLENDS.iter().enumerate();
        let found =
            all.find(|it| Some(it.1.0) == function.constant() || Some(it.0 as f64) == number);
        let (name, colour) = found.map_or(("NORMAL", ""), |it| *it.1);
        if !colour.is_empty() {
            self.define("EFFECT_BLEND", colour, at);
        }
        let opacity = self.walker.own(mode, "opacity").id().unwrap_or(mode);
        match (
            name,
            self.walker.own(opacity, "value").known().unwrap_or(1.0),
        ) {
            ("ALPHA", share) => self.define("EFFECT_OPACITY", format!("ALPHA * {share:?}"), at),
            ("SRC", _) | (_, 1.0) => {}
            (_, share) => self.define(
                "EFFECT_OPACITY",
                format!("{share:?}"),
                self.written(opacity, "value"),
            ),
        }
        if self.field("inputColorSpace").constant() == Some("SRGBColorSpace") {
            self.define(
                "EFFECT_IN_SRGB",
                "",
                self.written(self.material, "inputColorSpace"),
            );
        }
    }
}
