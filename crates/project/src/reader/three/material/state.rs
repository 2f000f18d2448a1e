//! How a material is blended, culled and fogged, and what it is drawn over.

use shadewright_frame::{Blend, Compare, Cull, DepthTest, Equation, Factor, Operation};

use super::super::library::colour::encoded;
use super::super::reach::Standing;
use super::super::value::{Id, Value};
use super::Describer;
use crate::world::World;
use crate::{Number, Value as Given};

const BLENDINGS: &str = "NoBlending NormalBlending AdditiveBlending SubtractiveBlending MultiplyBlending CustomBlending";

const FACTORS: [(&str, Factor); 11] = [
    ("ZeroFactor", Factor::Zero),
    ("OneFactor", Factor::One),
    ("SrcColorFactor", Factor::SourceColour),
    ("OneMinusSrcColorFactor", Factor::OneMinusSourceColour),
    ("SrcAlphaFactor", Factor::SourceAlpha),
    ("OneMinusSrcAlphaFactor", Factor::OneMinusSourceAlpha),
    ("DstAlphaFactor", Factor::DestinationAlpha),
    ("OneMinusDstAlphaFactor", Factor::OneMinusDestinationAlpha),
    ("DstColorFactor", Factor::DestinationColour),
    ("OneMinusDstColorFactor", Factor::OneMinusDestinationColour),
    ("SrcAlphaSaturateFactor", Factor::SourceAlphaSaturate),
];

const OPERATIONS: [(&str, Operation); 5] = [
    ("AddEquation", Operation::Add),
    ("SubtractEquation", Operation::Subtract),
    ("ReverseSubtractEquation", Operation::ReverseSubtract),
    ("MinEquation", Operation::Min),
    ("MaxEquation", Operation::Max),
];

/// A material's fields that change a picture, and not ours.
const LEFT_OUT: &str = "onBeforeCompile stencilWrite polygonOffset clippingPlanes alphaToCoverage \
    alphaHash depthFunc skinning morphTargets";

/// Behind a transparent material of no page, it shows both dark and light.
const GREY: [f64; 4] = [0.35, 0.35, 0.35, 1.0];

/// Which of some constants a value is, by its name or its place among them.
pub(super) fn named(value: &Value, names: &'static str) -> Option<&'static str> {
    let number = value.known().filter(|_| !value.is_nullish());
    let mut all = names.split_whitespace().enumerate();
    all.find(|it| Some(it.1) == value.constant() || Some(it.0 as f64) == number)
        .map(|it| it.1)
}

impl Describer<'_, '_> {
    pub(super) fn side(&self) -> &'static str {
        named(&self.field("side"), "FrontSide BackSide DoubleSide").unwrap_or("FrontSide")
    }

    fn is_off(&self, name: &str) -> bool {
        matches!(self.field(name), Value::Switch(false))
    }

    pub(super) fn state(&mut self) {
        let is_flat = ["@is pass", "@computation"]
            .iter()
            .any(|it| !self.field(it).is_nullish());
        if is_flat || self.walker.objects[self.material].is("Effect") {
            return;
        }
        for name in LEFT_OUT.split_whitespace() {
            if self.field(name).truth() != Some(false) {
                self.note(
                    self.written(self.material, name),
                    format!("the material is drawn without its `{name}`"),
                );
            }
        }
        if self.is_off("colorWrite") {
            self.note(
                self.written(self.material, "colorWrite"),
                "the material's colours are shown, though it writes none",
            );
        }
        let (meshes, scene) = self.meshes();
        let camera = self.camera(scene);
        let depth = DepthTest {
            compare: Compare::LessEqual,
            write: !self.is_off("depthWrite"),
        };
        let blend = self.blend();
        let place = (!meshes.is_empty()).then(|| meshes[0].place.clone());
        if place.is_some() || blend != Blend::REPLACE && self.standing > Standing::Description {
            let covers = blend.colour.destination == Factor::OneMinusSourceAlpha;
            let usual = match self.renderer() {
                None if covers => Some(GREY),
                None if blend != Blend::REPLACE => None,
                _ => Some([0.0, 0.0, 0.0, 1.0]),
            };
            self.shader.drawing.clear = self.clear(scene).or(usual);
            (self.shader.drawing.blend, self.shader.drawing.place) = (Some(blend), place);
        }
        self.fog(scene);
        self.shader.drawing.world = Some(World {
            meshes: self.filling(meshes, camera.as_ref()),
            camera: camera.map(|it| it.view),
            lights: self.lights(scene),
            cull: match self.side() {
                "DoubleSide" => Cull::None,
                "BackSide" => Cull::Front,
                _ => Cull::Back,
            },
            depth: (!self.is_off("depthTest")).then_some(depth),
        });
    }

    fn blend(&mut self) -> Blend {
        let name = named(&self.field("blending"), BLENDINGS).unwrap_or("NormalBlending");
        let engine = self.shader.engine.map(|it| it.conventions());
        let mut modes = engine.iter().flat_map(|it| it.blend_modes);
        let own = modes
            .find(|it| name.to_lowercase().starts_with(it.0))
            .map(|it| it.1);
        let mut blend = match name {
            "NormalBlending" if !self.is_on("transparent") => return Blend::REPLACE,
            "CustomBlending" => return self.custom_blend(),
            _ => own.unwrap_or(Blend::REPLACE),
        };
        if self.is_on("premultipliedAlpha") && blend.colour.source == Factor::SourceAlpha {
            blend.colour.source = Factor::One;
        }
        blend
    }

    fn custom_blend(&self) -> Blend {
        fn pick<T: Copy>(value: Value, first: f64, all: &[(&str, T)]) -> Option<T> {
            let mut all = all.iter().enumerate();
            let found = all.find(|it| {
                Some(it.1.0) == value.constant() || Some(first + it.0 as f64) == value.known()
            });
            found.map(|it| it.1.1)
        }
        let equation = |end: &str, usual: Equation| Equation {
            source: pick(self.field(&format!("blendSrc{end}")), 200.0, &FACTORS)
                .unwrap_or(usual.source),
            destination: pick(self.field(&format!("blendDst{end}")), 200.0, &FACTORS)
                .unwrap_or(usual.destination),
            operation: pick(
                self.field(&format!("blendEquation{end}")),
                100.0,
                &OPERATIONS,
            )
            .unwrap_or(usual.operation),
        };
        let colour = equation(
            "",
            Equation::add(Factor::SourceAlpha, Factor::OneMinusSourceAlpha),
        );
        Blend {
            colour,
            alpha: equation("Alpha", colour),
        }
    }

    /// A `Color` as the renderer puts it on the screen.
    fn shown(&self, colour: &Value) -> Option<Vec<f64>> {
        let id = colour
            .id()
            .filter(|it| self.walker.objects[*it].is("Color"))?;
        let encodes = self.walker.manages_colour() && !self.is_output_linear();
        if encodes && self.walker.is_encoded(id) {
            return self
                .walker
                .components(colour)?
                .iter()
                .map(Value::known)
                .collect();
        }
        let light = self.walker.light_of(id).map(|it| it.known());
        light
            .into_iter()
            .map(|it| it.map(|it| if encodes { encoded(it) } else { it }))
            .collect()
    }

    fn clear(&mut self, scene: Option<Id>) -> Option<[f64; 4]> {
        let background = scene.map_or(Value::Undefined, |it| self.walker.own(it, "background"));
        let own = self.shown(&background);
        if let Some(scene) = scene.filter(|_| own.is_none() && !background.is_nullish()) {
            self.note(
                self.written(scene, "background"),
                "the scene's background is not drawn",
            );
        }
        let channels = own.or_else(|| self.shown(&self.walker.own(self.renderer()?, "@clear")))?;
        Some([channels[0], channels[1], channels[2], 1.0])
    }

    fn fog(&mut self, scene: Option<Id>) {
        let Some(fog) = scene
            .and_then(|it| self.walker.own(it, "fog").id())
            .filter(|_| self.is_on("fog"))
        else {
            return;
        };
        let at = self.walker.objects[fog].at;
        self.define("USE_FOG", "", at);
        if self.walker.objects[fog].is("FogExp2") {
            self.define("FOG_EXP2", "", at);
        }
        let colour = self.shown(&self.walker.own(fog, "color"));
        self.give("fogColor", colour.map_or(Given::Unread, Given::Numbers), at);
        for (uniform, field) in [
            ("fogNear", "near"),
            ("fogFar", "far"),
            ("fogDensity", "density"),
        ] {
            let number = self.walker.own(fog, field).number();
            if number != Number::Unknown {
                self.give(uniform, vec![number].into(), self.written(fog, field));
            }
        }
    }
}
