//! What the browser and the packages that pages use would do, as far as a picture depends on it.

mod assets;
mod classes;
mod collections;
pub(super) mod colour;
mod methods;
mod react;
mod strings;
mod vectors;

use shadewright_engines::{Operation, Term};
use shadewright_math::Function;

use super::value::{Code, Value};
use super::walk::{Phase, Walker};
use crate::Number;
use crate::world::noise;

/// The fields that only a renderer has.
pub(super) const OF_RENDERER: [&str; 4] = [
    "toneMapping",
    "toneMappingExposure",
    "outputColorSpace",
    "outputEncoding",
];

/// The argument at that place.
fn nth(arguments: &[Value], at: usize) -> Value {
    arguments.get(at).cloned().unwrap_or(Value::Undefined)
}

/// Where something that a page adds to a library is kept.
pub(super) fn added(owner: &str, name: &str) -> String {
    format!("@{}.{name}", owner.to_lowercase())
}

pub(super) fn size(axis: usize) -> Value {
    Number::Input(Term::Size(axis)).into()
}

pub(super) fn delta() -> Value {
    Number::Input(Term::Delta).into()
}

pub(super) fn apply<const N: usize>(operation: Operation, operands: [Number; N]) -> Number {
    Number::of(operation, operands.into())
}

pub(super) fn times(number: Number, factor: f64) -> Number {
    apply(Operation::Multiply, [number, Number::Known(factor)])
}

/// A function of constants, which is the same on every machine.
pub(super) fn exactly(function: Function, a: f64, b: f64) -> f64 {
    f32::from_bits(function.evaluate([a, b, 0.0].map(|it| (it as f32).to_bits()))).into()
}

impl Walker<'_> {
    pub fn library_member(&mut self, owner: &str, name: &str) -> Value {
        let owner = owner.rsplit('.').next().unwrap_or(owner);
        if let Some(own) = self.objects[self.window].field(&added(owner, name)) {
            return own.value.clone();
        }
        match (owner, name) {
            ("Math", "PI") => std::f64::consts::PI.into(),
            ("Math", "E") => std::f64::consts::E.into(),
            ("Math", "SQRT2") => std::f64::consts::SQRT_2.into(),
            ("Math", "LN2") => std::f64::consts::LN_2.into(),
            (_, "DEG2RAD") => 1_f64.to_radians().into(),
            (_, "RAD2DEG") => 1_f64.to_degrees().into(),
            (_, "REVISION") => self.package.release().to_string().as_str().into(),
            ("env", "BASE_URL") => "/".into(),
            ("env", "PUBLIC_URL") => "".into(),
            ("window", "devicePixelRatio") => 1.0.into(),
            ("window", "scrollX" | "scrollY" | "pageYOffset") => 0.0.into(),
            ("window", "Infinity" | "NaN") => Value::Unknown,
            ("ShaderChunk", _) => format!("\n#include <{name}>\n").as_str().into(),
            (_, "innerWidth" | "innerHeight" | "clientWidth" | "clientHeight") => {
                self.member_of_unknown(name)
            }
            _ => Value::library(&format!("{owner}.{name}")),
        }
    }

    /// A few names say what they are, whatever has them.
    pub fn member_of_unknown(&mut self, name: &str) -> Value {
        match name {
            "innerWidth" | "clientWidth" | "offsetWidth" | "drawingBufferWidth" => size(0),
            "innerHeight" | "clientHeight" | "offsetHeight" | "drawingBufferHeight" => size(1),
            "elapsedTime" => self.clock().into(),
            _ => Value::Unknown,
        }
    }

    /// An assignment to a field of something that is no object of ours.
    pub fn set_on_library(&mut self, owner: &Value, name: &str, value: Value) {
        match (owner.constant(), name) {
            (
                Some(owner @ ("ShaderChunk" | "ShaderLib" | "UniformsLib" | "THREE" | "three")),
                _,
            ) => {
                self.put(self.window, &added(owner, name), value);
            }
            (Some("ColorManagement"), "enabled") => self.put(self.window, "@manages colour", value),
            _ if OF_RENDERER.contains(&name) => {
                let renderer = self.renderer();
                self.put(renderer, name, value);
            }
            _ => drop(self.handle(name, &value)),
        }
    }

    /// Says whether it is a handler such as `onload`.
    fn handle(&mut self, name: &str, function: &Value) -> bool {
        let event = name
            .strip_prefix("on")
            .filter(|_| self.is_function(function));
        event.is_some_and(|it| self.await_event(it, function))
    }

    /// Says whether a call is one that listens for an event, whoever's method it is.
    pub fn listen(&mut self, method: &str, arguments: &[Value]) -> bool {
        let ("on" | "once" | "addEventListener" | "addListener", [event, function, ..]) =
            (method, arguments)
        else {
            return false;
        };
        let event = event.plain().unwrap_or_default();
        self.await_event(event.split('.').next().unwrap_or_default(), function);
        self.is_function(function)
    }

    /// Any other event is the player's doing, and has not happened.
    fn await_event(&mut self, event: &str, function: &Value) -> bool {
        match event.to_lowercase().as_str() {
            "load" | "loaded" | "ready" | "domcontentloaded" | "end" | "groupend" => {
                self.later(Phase::Start, function, vec![Value::Unknown]);
            }
            "tick" | "update" | "frame" | "render" | "animate" | "beforerender" => {
                self.later(Phase::Frame, function, vec![Value::Unknown; 3]);
            }
            "mousemove" | "pointermove" => {
                let id = self.make("Event");
                for (axis, letter) in ["X", "Y"].into_iter().enumerate() {
                    for name in ["client", "page", "offset"] {
                        self.put(
                            id,
                            &format!("{name}{letter}"),
                            Number::Input(Term::Pointer(axis)).into(),
                        );
                    }
                }
                self.later(Phase::Pointer, function, vec![Value::Object(id)]);
            }
            _ => return false,
        }
        true
    }

    pub fn library_call(&mut self, path: &str, this: &Value, arguments: &[Value]) -> Value {
        let (owner, name) = path.rsplit_once('.').unwrap_or(("", path));
        let first = nth(arguments, 0);
        if self.listen(name, arguments) {
            return Value::Undefined;
        }
        if owner.starts_with("Math") && name.starts_with("rand") {
            return self
                .pick(name, first.number(), nth(arguments, 1).number())
                .into();
        }
        if owner.starts_with("Math") {
            return mathematics(name, &Vec::from_iter(arguments.iter().map(Value::number))).into();
        }
        match (owner, name) {
            (_, "require") => first
                .plain()
                .map_or(Value::Unknown, |it| self.import_now(&it)),
            ("Date" | "performance", "now") => times(self.clock(), 1000.0).into(),
            (_, "requestAnimationFrame" | "setInterval") | ("ticker", "add") => {
                let unit = if owner == "ticker" { 1.0 } else { 1000.0 };
                self.later(
                    Phase::Frame,
                    &first,
                    vec![times(Number::Input(Term::Time), unit).into()],
                );
                Value::Unknown
            }
            (_, "setTimeout" | "$" | "jQuery") if self.is_function(&first) => {
                self.perhaps(|this| this.call(&first, Value::Unknown, &[]));
                Value::Unknown
            }
            (_, "parseFloat" | "Number") => first.number().into(),
            (_, "parseInt") => {
                let text = first.plain().unwrap_or_default();
                let end = text
                    .find(|it: char| !it.is_ascii_hexdigit() && it != '-')
                    .unwrap_or(text.len());
                let radix = nth(arguments, 1)
                    .known()
                    .map_or(10, |it| (it as u32).clamp(2, 36));
                let whole = |end| i64::from_str_radix(&text[..end], radix).ok();
                (1..=end.min(20))
                    .rev()
                    .find_map(whole)
                    .map_or(Value::Unknown, |it| (it as f64).into())
            }
            (_, "String") => self.text(&first).into(),
            (_, "Boolean") => first.truth().map_or(Value::Unknown, Value::Switch),
            ("Promise", "resolve") => first,
            ("Promise", "all") => {
                let Some(promises) = self.items(&first) else {
                    return Value::Unknown;
                };
                let values = promises.into_iter().map(|it| self.awaited(it)).collect();
                self.list(values)
            }
            (_, "merge" | "mergeUniforms") if self.items(&first).is_some() => {
                let id = self.make("");
                for uniforms in self.items(&first).unwrap_or_default() {
                    let copy = self.clone_uniforms(&uniforms);
                    self.spread(id, &copy);
                }
                Value::Object(id)
            }
            ("UniformsUtils", "clone") | (_, "cloneUniforms") => self.clone_uniforms(&first),
            (_, "shaderMaterial") if arguments.len() >= 3 => self.drei_material(arguments),
            ("Object" | "Array" | "Float32Array", _) => self.of_collections(name, arguments),
            (_, "to" | "from" | "fromTo") => {
                // An animation by GSAP or its like.
                let changes = arguments
                    .get(1)
                    .and_then(|it| self.object(it))
                    .map(|it| it.entries());
                for field in changes.unwrap_or_default() {
                    if let Some(id) = first
                        .id()
                        .filter(|it| self.objects[*it].field(&field.name).is_some())
                    {
                        self.put(id, &field.name, Value::Unknown);
                    }
                }
                Value::Unknown
            }
            // An old script's `THREE.Mesh.call(this, ...)`.
            (_, "call") if owner.starts_with(char::is_uppercase) && first.id().is_some() => {
                self.library_class(owner, first.id().unwrap_or_default(), &arguments[1..])
            }
            _ => (self.hook(name, arguments))
                .or_else(|| self.fetch(owner, name, arguments))
                .unwrap_or_else(|| {
                    self.library_method(
                        &if this.id().is_some() {
                            this.clone()
                        } else {
                            Value::Unknown
                        },
                        name,
                        arguments,
                    )
                }),
        }
    }

    /// Stands in for a number that the page picks at random.
    fn pick(&mut self, function: &str, a: Number, b: Number) -> Number {
        (self.picks, self.doubt) = (self.picks.wrapping_add(1), Some(self.at));
        let share = Number::Known(noise(self.picks).into());
        match function {
            "randFloatSpread" => {
                mathematics("lerp", &[times(a.clone(), -0.5), times(a, 0.5), share])
            }
            "randFloat" => mathematics("lerp", &[a, b, share]),
            "randInt" => mathematics("round", &[mathematics("lerp", &[a, b, share])]),
            _ => share,
        }
    }

    /// What a promise is kept with. Anything else stands for itself.
    pub fn awaited(&mut self, promise: Value) -> Value {
        let Some(id) = promise.id().filter(|it| self.objects[*it].is("Promise")) else {
            return promise;
        };
        if self.phase == Phase::Start {
            self.descend(|this| this.settle(Phase::Start));
        }
        (self.objects[id].field("@value")).map_or(Value::Unknown, |it| it.value.clone())
    }

    fn promise(&mut self, id: usize, executor: &Value) {
        let resolve = self.callable(Code::Resolve(id));
        self.call(executor, Value::Undefined, &[resolve, Value::Unknown]);
    }

    /// Each uniform is new, and so is a vector or a colour in it.
    fn clone_uniforms(&mut self, uniforms: &Value) -> Value {
        let Some(id) = uniforms.id().map(|it| self.copy(it)) else {
            return Value::Unknown;
        };
        for at in 0..self.objects[id].fields.len() {
            let Some(own) = self.objects[id].fields[at]
                .value
                .id()
                .map(|it| self.copy(it))
            else {
                continue;
            };
            self.objects[id].fields[at].value = Value::Object(own);
            let place = self.objects[own]
                .fields
                .iter()
                .position(|it| &*it.name == "value");
            if let (Some(place), Some(inner)) = (place, self.own(own, "value").id())
                && !self.objects[inner].axes().is_empty()
            {
                self.objects[own].fields[place].value = Value::Object(self.copy(inner));
            }
        }
        Value::Object(id)
    }
}

/// `Math`'s functions, and those of Three.js's `MathUtils`.
fn mathematics(name: &str, operands: &[Number]) -> Number {
    use Operation::{Abs, Add, Cos, Divide, Floor, Max, Min, Multiply, Pow, Sin, Sqrt, Subtract};
    let [a, b, c] = [0, 1, 2].map(|at| operands.get(at).cloned().unwrap_or(Number::Unknown));
    let fold = |operation| {
        operands
            .iter()
            .cloned()
            .reduce(|all, next| apply(operation, [all, next]))
    };
    let of_constants = |function| match (a.known(), b.known()) {
        (Some(a), b) => apply(
            Add,
            [
                Number::Known(exactly(function, a, b.unwrap_or(1.0))),
                Number::Known(0.0),
            ],
        ),
        _ => Number::Unknown,
    };
    match name {
        "min" => fold(Min).unwrap_or(Number::Unknown),
        "max" => fold(Max).unwrap_or(Number::Unknown),
        "abs" => apply(Abs, [a]),
        "floor" | "trunc" => apply(Floor, [a]),
        "ceil" => times(apply(Floor, [times(a, -1.0)]), -1.0),
        "round" => apply(Floor, [apply(Add, [a, Number::Known(0.5)])]),
        "sqrt" => apply(Sqrt, [a]),
        "sin" => apply(Sin, [a]),
        "cos" => apply(Cos, [a]),
        "tan" => apply(Divide, [apply(Sin, [a.clone()]), apply(Cos, [a])]),
        "pow" => apply(Pow, [a, b]),
        "exp" => apply(Pow, [Number::Known(std::f64::consts::E), a]),
        "log" => of_constants(Function::Log),
        "log2" => of_constants(Function::Log2),
        "asin" => of_constants(Function::Asin),
        "acos" => of_constants(Function::Acos),
        "atan" => of_constants(Function::Atan),
        "atan2" if b.known().is_some() => of_constants(Function::Atan2),
        "degToRad" => times(a, 1_f64.to_radians()),
        "radToDeg" => times(a, 1_f64.to_degrees()),
        "clamp" => apply(Min, [apply(Max, [a, b]), c]),
        "lerp" => apply(
            Add,
            [a.clone(), apply(Multiply, [apply(Subtract, [b, a]), c])],
        ),
        _ => Number::Unknown,
    }
}
