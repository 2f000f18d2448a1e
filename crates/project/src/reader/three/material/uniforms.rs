//! A material's uniforms.

use shadewright_engines::{Operation, Term};

use super::super::library::apply;
use super::super::value::{At, Field, Id, Value};
use super::super::walk::replaced;
use super::Describer;
use crate::{Number, Setting, Value as Given};

/// How deep structs and arrays may nest, and how many settings they may come to.
const DEEPEST: usize = 4;
const MOST_SETTINGS: usize = 4096;

/// Whether a value is only there until the game sets the time or the window's size.
fn holds_a_place(name: &str, numbers: &[Number]) -> bool {
    let name = name.to_lowercase();
    let is_size = matches!(name.as_str(), "width" | "height") || name.ends_with("resolution");
    let all = |value: f64| numbers.iter().all(|number| number.known() == Some(value));
    numbers.is_empty()
        || all(0.0) && (is_size || name.ends_with("time") || name.ends_with("texelsize"))
        || all(1.0) && is_size
}

impl Describer<'_, '_> {
    pub(super) fn give(&mut self, name: &str, value: Given, at: At) {
        (self.shader.settings).push(Setting::new(name, value, self.walker.place(at)));
    }

    pub(super) fn uniforms(&mut self) {
        if self.walker.objects[self.material].is("Effect") {
            self.uniforms_of_pass();
        }
        // What a composer hands on is light.
        self.shader.drawing.main_reading.is_decoded = self.walker.objects[self.material]
            .is("Effect")
            || self.has("inputBuffer") && self.has("<colorspace_fragment>");
        let table = self.field("uniforms");
        if table.is_unknown() {
            self.note(
                self.written(self.material, "uniforms"),
                "only the running page has these uniforms",
            );
        }
        let all = self
            .walker
            .object(&table)
            .map_or(Vec::new(), |it| it.entries());
        let owners = || all.iter().filter_map(|it| self.walker.object(&it.value));
        let is_legacy = owners().any(|it| it.field("type").is_some())
            && self.walker.package.own_release.is_none();
        for field in all {
            let own = self
                .walker
                .object(&field.value)
                .and_then(|it| it.field("value"));
            match own.cloned() {
                Some(own) => self.uniform(&field.name, &own, is_legacy, 0),
                None if field.value.is_unknown() => self.give(&field.name, Given::Unread, field.at),
                None => {}
            }
        }
    }

    /// Those that an `EffectPass` sets.
    fn uniforms_of_pass(&mut self) {
        let sides = [0, 1].map(|axis| Number::Input(Term::Size(axis)));
        let all = [
            ("resolution", sides.to_vec()),
            (
                "texelSize",
                sides
                    .clone()
                    .map(|it| apply(Operation::Divide, [Number::Known(1.0), it]))
                    .into(),
            ),
            ("aspect", vec![apply(Operation::Divide, sides)]),
            ("time", vec![Number::Input(Term::Time)]),
            ("cameraNear", vec![Number::Known(0.3)]),
            ("cameraFar", vec![Number::Known(1000.0)]),
        ];
        for (name, numbers) in all {
            self.give(name, numbers.into(), self.walker.objects[self.material].at);
        }
    }

    fn uniform(&mut self, name: &str, field: &Field, is_legacy: bool, depth: usize) {
        if field.value.is_nullish() || depth > DEEPEST || self.shader.settings.len() > MOST_SETTINGS
        {
            return;
        }
        let (mut at, mut doubt) = (field.at, field.doubt);
        let Some(id) = field.value.id() else {
            return self.numbers(name, vec![field.value.number()], at, doubt);
        };
        let object = self.walker.objects[id].clone();
        let items = self.walker.items(&field.value).unwrap_or_default();
        let is_struct = |it: &Value| {
            self.walker.object(it).is_some_and(|it| {
                it.is("") && it.field("x").is_none() || it.class.ends_with("Texture")
            })
        };
        if is_struct(&field.value) && object.is("") || items.iter().any(is_struct) {
            for member in object.entries() {
                self.uniform(
                    &format!("{name}.{}", member.name),
                    &member,
                    is_legacy,
                    depth + 1,
                );
            }
            for (index, value) in items.into_iter().enumerate() {
                self.uniform(
                    &format!("{name}[{index}]"),
                    &Field {
                        value,
                        ..field.clone()
                    },
                    is_legacy,
                    depth + 1,
                );
            }
            return;
        }
        if object.class.ends_with("Texture") || object.is("Drawn") {
            let texture = self.texture(id, name);
            let is_drawn = texture.is_none() && object.is("Drawn");
            self.shader
                .drawing
                .surfaces
                .extend(is_drawn.then(|| name.to_owned()));
            return self.give(name, texture.map_or(Given::Unread, Given::Picture), at);
        }
        for axis in object.axes().iter().filter_map(|it| object.field(it)) {
            doubt = doubt.or(axis.doubt);
            at = if axis.at == object.at { at } else { axis.at };
        }
        let is_blank = object.field("@blank").is_some();
        if self.has(name) {
            self.note_unfollowed(id, &format!("`{name}`"));
        }
        // A library's is there to be filled in. A page's is what it draws with.
        if is_blank && (self.renderer().is_none() || doubt.is_some()) {
            return;
        }
        let colours = if object.is("Color") {
            vec![field.value.clone()]
        } else {
            items
        };
        let numbers = self.flattened(&field.value, 0);
        let is_colour = |it: &Value| self.walker.object(it).is_some_and(|it| it.is("Color"));
        let (Some(_), true) = (
            numbers
                .iter()
                .map(Number::known)
                .collect::<Option<Vec<_>>>(),
            !colours.is_empty() && colours.iter().all(is_colour),
        ) else {
            return self.numbers(name, numbers, at, doubt);
        };
        let said = self.walker.objects[self.walker.window]
            .field("@manages colour")
            .is_some();
        let is_encoded = !said
            && colours
                .iter()
                .all(|it| it.id().is_some_and(|it| self.walker.is_encoded(it)));
        let channels = match is_encoded {
            true => colours
                .iter()
                .flat_map(|it| self.walker.components(it))
                .flatten()
                .filter_map(|it| it.known())
                .collect(),
            false => numbers.iter().filter_map(Number::known).collect(),
        };
        let colours = Given::Colours {
            channels,
            is_encoded,
            is_legacy,
        };
        self.give_first(name, colours, at, doubt);
    }

    fn flattened(&self, value: &Value, depth: usize) -> Vec<Number> {
        let Some(id) = value.id().filter(|_| depth < DEEPEST / 2) else {
            return vec![value.number()];
        };
        let object = &self.walker.objects[id];
        let own = |name| object.field(name).map(|it| it.value.number());
        match (&*object.class, self.walker.items(value)) {
            ("Color", _) => self.walker.light_of(id).into(),
            ("Matrix3" | "Matrix4", _) => self.matrix(id),
            (_, Some(items)) => items
                .iter()
                .flat_map(|it| self.flattened(it, depth + 1))
                .collect(),
            _ if object.field("x").is_some() => {
                ["x", "y", "z", "w"].into_iter().map_while(own).collect()
            }
            _ => vec![Number::Unknown],
        }
    }

    /// Column by column. One that is not written out is the running page's to fill.
    fn matrix(&self, id: Id) -> Vec<Number> {
        let rows = self
            .walker
            .items(&self.walker.own(id, "@rows"))
            .unwrap_or_default();
        let side = rows.len().isqrt();
        Vec::from_iter((0..side * side).map(|at| rows[at % side * side + at / side].number()))
    }

    fn numbers(&mut self, name: &str, mut numbers: Vec<Number>, at: At, doubt: Option<At>) {
        if holds_a_place(name, &numbers) {
            return;
        }
        // The page's own measure of a frame comes out as all the time since the start.
        if name == "dt" || name.to_lowercase().contains("delta") {
            numbers = numbers
                .iter()
                .map(|it| replaced(it, &Term::Time, &Term::Delta))
                .collect();
        }
        let is_zero = numbers.iter().all(|it| it.known() == Some(0.0));
        match doubt {
            _ if numbers.iter().all(|it| *it == Number::Unknown) => {
                self.give(name, Given::Unread, at)
            }
            Some(at) if is_zero && self.renderer().is_none() => self.give(name, Given::Unread, at),
            _ => self.give_first(name, numbers.into(), at, doubt),
        }
    }

    /// A value that the page may change. With no page, it is a library's and is there to be changed.
    fn give_first(&mut self, name: &str, value: Given, at: At, doubt: Option<At>) {
        let may_change = doubt.is_some() || self.renderer().is_none();
        self.shader.settings.push(Setting {
            changes_to: may_change.then(Vec::new),
            ..Setting::new(name, value, self.walker.place(at))
        });
        if let Some(at) = doubt.filter(|_| self.has(name)) {
            self.note(
                at,
                format!("the running page may give `{name}` another value"),
            );
        }
    }
}
