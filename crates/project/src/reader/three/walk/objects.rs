//! Making objects, and reading and writing their fields.

use std::rc::Rc;

use shadewright_engines::{Condition, Term};

use super::super::value::{Code, Field, Id, Object, Value};
use super::super::{FRAGMENT, VERTEX};
use super::{Phase, Walker};
use crate::Number;
use crate::reader::text::Text;

/// The most items of an array whose numbers are kept.
pub const MOST_ITEMS: usize = 1 << 16;
/// How many prototypes are looked through.
const MOST_PROTOTYPES: usize = 32;

impl<'a> Walker<'a> {
    pub fn make(&mut self, class: &str) -> Id {
        self.spend(2);
        self.objects.push(Object {
            class: class.into(),
            at: self.at,
            fields: Vec::new(),
            items: Vec::new(),
            is_partial: false,
            written: 0,
            doubt: None,
            prototype: None,
            accessors: Vec::new(),
            code: Code::None,
            sites: Vec::new(),
            unfollowed: Vec::new(),
        });
        self.objects.len() - 1
    }

    pub fn make_with(&mut self, class: &str, fields: &[(&str, Value)]) -> Value {
        let id = self.make(class);
        for (name, value) in fields {
            self.put(id, name, value.clone());
        }
        Value::Object(id)
    }

    pub fn list(&mut self, items: Vec<Value>) -> Value {
        self.spend(items.len());
        let id = self.make("Array");
        self.objects[id].items = items;
        Value::Object(id)
    }

    pub fn object(&self, value: &Value) -> Option<&Object<'a>> {
        Some(&self.objects[value.id()?])
    }

    /// An array's, if all of them were seen.
    pub fn items(&self, value: &Value) -> Option<Vec<Value>> {
        let array = self
            .object(value)
            .filter(|it| it.is("Array") && !it.is_partial);
        array.map(|it| it.items.clone())
    }

    pub fn is_function(&self, value: &Value) -> bool {
        self.object(value)
            .is_some_and(|it| !matches!(it.code, Code::None))
    }

    /// One of an object's own fields, with no getter or library involved.
    pub fn own(&self, id: Id, name: &str) -> Value {
        (self.objects[id].field(name)).map_or(Value::Undefined, |it| it.value.clone())
    }

    pub fn prototypes(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |it| self.objects[*it].prototype).take(MOST_PROTOTYPES)
    }

    fn accessor(&self, id: Id, name: &str, is_setter: bool) -> Option<Value> {
        let mut all = self
            .prototypes(id)
            .flat_map(|it| &self.objects[it].accessors);
        let found = all.find(|it| &*it.0 == name && it.1 == is_setter);
        found.map(|it| it.2.clone())
    }

    /// A field's value, which carries its doubt on to whatever is made of it.
    pub(super) fn take(&mut self, field: Field) -> Value {
        if field.value.id().is_none() {
            self.doubt = self.doubt.or(field.doubt);
        }
        field.value
    }

    /// What the scripts themselves have given an object under that name.
    pub fn find(&mut self, id: Id, name: &str) -> Option<Value> {
        self.spend(self.objects[id].fields.len() / 16);
        let field = self
            .prototypes(id)
            .find_map(|it| self.objects[it].field(name));
        if let Some(field) = field.cloned() {
            return Some(self.take(field));
        }
        let getter = self.accessor(id, name, false)?;
        Some(self.call(&getter, Value::Object(id), &[]))
    }

    pub fn get(&mut self, whole: &Value, name: &str) -> Value {
        match whole {
            &Value::Object(id) => self
                .find(id, name)
                .unwrap_or_else(|| self.missing(id, name)),
            Value::Exports(path) => self.export(path, name),
            Value::File(_) if matches!(name, "default" | "href" | "src") => whole.clone(),
            Value::Library(owner) => self.library_member(owner, name),
            Value::Text(text) if name == "length" => {
                (text.plain()).map_or(Value::Unknown, |it| (it.len() as f64).into())
            }
            Value::Unknown => self.member_of_unknown(name),
            _ => Value::Unknown,
        }
    }

    fn missing(&mut self, id: Id, name: &str) -> Value {
        let object = &self.objects[id];
        match (&*object.class, name) {
            (_, "prototype") if !matches!(object.code, Code::None) => {
                let prototype = self.make_with("", &[]);
                self.put(id, name, prototype.clone());
                prototype
            }
            ("Array", "length") if object.is_partial => self.own(id, "@length").number().into(),
            ("" | "Array", _) if object.is_partial => Value::Unknown,
            ("Array", "length") => (object.items.len() as f64).into(),
            ("Array", _) => (name.parse().ok())
                .and_then(|at: usize| object.items.get(at).cloned())
                .unwrap_or(Value::Undefined),
            ("", _) => Value::Undefined,
            _ => self.library_field(id, name),
        }
    }

    /// `whole.name = value`.
    pub fn set(&mut self, whole: &Value, name: &str, value: Value) {
        let Some(id) = whole.id() else {
            return self.set_on_library(whole, name, value);
        };
        if let Some(setter) = self.accessor(id, name, true) {
            self.call(&setter, whole.clone(), &[value]);
        } else if let (true, Ok(at)) = (self.objects[id].is("Array"), name.parse::<usize>()) {
            let is_sure = !self.is_unsure_of(id);
            let array = &mut self.objects[id];
            if !is_sure || at >= MOST_ITEMS {
                array.is_partial = true;
                return;
            }
            let grown = (at + 1).saturating_sub(array.items.len());
            array
                .items
                .extend(std::iter::repeat_n(Value::Undefined, grown));
            array.items[at] = value;
            array.written = array.written.max(at + 1);
            array.doubt = array.doubt.or(self.doubt);
            self.spend(grown);
        } else if !self.set_library_field(id, name, &value) {
            self.put(id, name, value);
        }
    }

    /// Whether what is now done to an object may never be done.
    pub fn is_unsure_of(&self, id: Id) -> bool {
        self.branch.is_some_and(|it| id < it.objects)
    }

    /// Writes an object's own field.
    pub fn put(&mut self, id: Id, name: &str, value: Value) {
        let (name, at, doubt) = (name.into(), self.at, self.doubt);
        self.put_field(
            id,
            Field {
                name,
                value,
                at,
                doubt,
            },
        );
    }

    pub fn put_field(&mut self, id: Id, mut new: Field) {
        self.spend(1 + self.objects[id].fields.len() / 16);
        if [VERTEX, FRAGMENT].contains(&&*new.name) && !self.objects[id].sites.contains(&new.at) {
            self.objects[id].sites.push(new.at);
        }
        if &*new.name == "material" && self.objects[id].is_mesh() {
            let materials = self.items(&new.value).unwrap_or(vec![new.value.clone()]);
            (self.uses).extend(materials.iter().filter_map(|it| Some((it.id()?, id))));
        }
        let (is_unsure, is_old) = (self.is_unsure_of(id), id < self.phase_mark.objects);
        match self.objects[id]
            .fields
            .iter()
            .position(|it| it.name == new.name)
        {
            Some(at) => {
                let old = &self.objects[id].fields[at];
                self.objects[id].fields[at] = self.merged(old, new, is_unsure, is_old);
            }
            None => {
                new.doubt = new.doubt.or(is_unsure.then_some(new.at));
                self.objects[id].fields.push(new);
            }
        }
    }

    /// What a field holds after a write. A first value is worth drawing with, so it outlasts one
    /// that is unknown or that may never be written.
    pub(super) fn merged(
        &self,
        old: &Field,
        mut new: Field,
        is_unsure: bool,
        is_old: bool,
    ) -> Field {
        if self.phase == Phase::Pointer && is_old {
            let terms = [&new, old].map(|it| it.value.number().term(&|_| None));
            let ([Some(moved), Some(resting)], Value::Number(number)) = (terms, &new.value) else {
                return old.clone();
            };
            if number.known().is_some() {
                return old.clone();
            }
            new.value = Number::Input(Condition::PointerPlaced.select(moved, resting)).into();
            return new;
        }
        let is_open = old.value.is_nullish() || old.value.is_unknown();
        // A library's constants start with a capital, and the rest is the running page's.
        let is_pages = new
            .value
            .constant()
            .is_some_and(|it| !it.starts_with(char::is_uppercase));
        if !is_open && (is_unsure || is_pages || new.value.is_unknown()) {
            return Field {
                doubt: Some(new.at),
                ..old.clone()
            };
        }
        new.doubt = new.doubt.or(is_unsure.then_some(new.at));
        new
    }

    /// Copies one object's fields to another, as a spread does.
    pub fn spread(&mut self, id: Id, from: &Value) {
        let object = self.object(from).filter(|it| !it.is("Array"));
        let is_whole = object.map_or(from.is_nullish(), |it| !it.is_partial);
        for field in object.map_or(Vec::new(), Object::entries) {
            self.put_field(id, field);
        }
        self.objects[id].is_partial |= !is_whole;
    }

    /// Another object like this one, which shares what its fields hold.
    pub fn copy(&mut self, id: Id) -> Id {
        let object = self.objects[id].clone();
        self.spend(2 + object.fields.len() + object.items.len());
        self.objects.push(object);
        self.objects.len() - 1
    }

    pub fn text(&mut self, value: &Value) -> Text {
        match value {
            Value::Text(_) if self.is_exhausted() => Text::unknown(),
            Value::Text(text) => {
                self.spend(text.pieces.len() / 4);
                Text::clone(text)
            }
            Value::File(path) => self.file_text(&Rc::clone(path)),
            other => other.plain().map_or(Text::unknown(), Text::computed),
        }
    }

    /// The page's clock, in seconds.
    pub fn clock(&self) -> Number {
        match self.phase {
            Phase::Frame => Number::Input(Term::Time),
            _ => Number::Known(0.0),
        }
    }
}
