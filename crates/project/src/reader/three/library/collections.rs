//! Arrays, maps, and `Object`'s functions.

use super::super::value::{Id, Value};
use super::super::walk::{MOST_ITEMS, MOST_TURNS, Walker};
use super::nth;
use crate::reader::text::Text;

impl Walker<'_> {
    /// Its keys with their values, if all of them were seen.
    pub fn entries(&mut self, value: &Value) -> Option<Vec<(Value, Value)>> {
        let object = self.object(value).filter(|it| !it.is_partial)?;
        let all: Vec<_> = match &*object.class {
            "Array" => (0..)
                .map(|at| f64::from(at).into())
                .zip(object.items.clone())
                .collect(),
            "" | "Map" => (object.entries().into_iter())
                .map(|it| ((*it.name).into(), it.value))
                .collect(),
            _ => return None,
        };
        self.spend(all.len());
        Some(all)
    }

    /// What `for (item of value)` goes through.
    pub fn iterated(&mut self, value: &Value) -> Option<Vec<Value>> {
        if self.object(value)?.is("Model") {
            return Some(vec![self.get(value, "0")]);
        }
        self.spread_items(value).or_else(|| {
            let pairs = self.entries(value)?.into_iter();
            Some(pairs.map(|it| self.list(vec![it.0, it.1])).collect())
        })
    }

    pub(super) fn of_collections(&mut self, name: &str, arguments: &[Value]) -> Value {
        let first = nth(arguments, 0);
        let items = match name {
            "freeze" | "seal" => return first,
            "assign" => {
                arguments
                    .iter()
                    .skip(1)
                    .for_each(|it| self.assign(&first, it));
                return first;
            }
            "create" => {
                let id = self.make("");
                self.objects[id].prototype = first.id();
                return Value::Object(id);
            }
            "isArray" if matches!(first, Value::Unknown | Value::Library(_)) => None,
            "isArray" => {
                return Value::Switch(self.object(&first).is_some_and(|it| it.is("Array")));
            }
            "keys" => self
                .entries(&first)
                .map(|all| all.into_iter().map(|it| it.0).collect()),
            "values" => self
                .entries(&first)
                .map(|all| all.into_iter().map(|it| it.1).collect()),
            "entries" => self.iterated(&first),
            "from" => {
                let count = self
                    .get(&first, "length")
                    .known()
                    .filter(|it| *it <= MOST_TURNS as f64);
                let blank = count.map(|it| vec![Value::Undefined; it as usize]);
                let list = match self.object(&first).is_some_and(|it| it.is("Array")) {
                    true => first,
                    false => blank.map_or(Value::Unknown, |it| self.list(it)),
                };
                return match arguments.get(1) {
                    Some(each) => self.library_method(&list, "map", std::slice::from_ref(each)),
                    None => list,
                };
            }
            _ => None,
        };
        items.map_or(Value::Unknown, |it| self.list(it))
    }

    pub(super) fn of_map(&mut self, id: Id, name: &str, arguments: &[Value]) -> Option<Value> {
        let key = nth(arguments, 0).plain()?;
        match name {
            "get" => return Some(self.find(id, &key).unwrap_or(Value::Undefined)),
            "has" => return Some(Value::Switch(self.objects[id].field(&key).is_some())),
            "set" => self.put(id, &key, nth(arguments, 1)),
            "delete" if !self.is_unsure_of(id) => {
                self.objects[id].fields.retain(|it| *it.name != key)
            }
            _ => return None,
        }
        Some(Value::Object(id))
    }

    /// The items of those that are arrays, and the others themselves, unless they are too many.
    fn flattened(&self, all: &[Value]) -> Option<Vec<Value>> {
        let count: usize = all
            .iter()
            .map(|it| self.object(it).map_or(1, |it| it.items.len()))
            .sum();
        let each = all
            .iter()
            .flat_map(|it| self.items(it).unwrap_or(vec![it.clone()]));
        (count <= MOST_ITEMS).then(|| each.collect())
    }

    pub(super) fn of_array(&mut self, id: Id, name: &str, arguments: &[Value]) -> Option<Value> {
        let (this, first) = (Value::Object(id), nth(arguments, 0));
        if name == "push" {
            let is_unsure = self.is_unsure_of(id) || self.objects[id].items.len() > MOST_ITEMS;
            let array = &mut self.objects[id];
            array.is_partial |= is_unsure;
            array
                .items
                .extend(arguments.iter().filter(|_| !is_unsure).cloned());
            (array.written, array.doubt) = (array.items.len(), array.doubt.or(self.doubt));
            return Some(Value::Unknown);
        }
        let mut items = self.items(&this)?;
        self.spend(items.len() / 4);
        match name {
            "join" => {
                let glue = Text::computed(if arguments.is_empty() {
                    ",".into()
                } else {
                    first.plain()?
                });
                let texts = items.iter().map(|item| self.text(item));
                let joined = texts.reduce(|all, next| all.join(glue.clone()).join(next));
                return Some(joined.unwrap_or_default().into());
            }
            "concat" => {
                items.extend(self.flattened(arguments)?);
            }
            "slice" if arguments.is_empty() => {}
            "flat" => items = self.flattened(&items)?,
            "fill" if arguments.len() == 1 => {
                self.objects[id].items.fill(first);
                return Some(this);
            }
            "forEach" | "map" | "filter" | "find" if items.len() <= MOST_TURNS => {
                let (mut results, picks) = (Vec::new(), self.picks);
                for (at, item) in items.into_iter().enumerate() {
                    let result = self.call(
                        &first,
                        Value::Undefined,
                        &[item.clone(), (at as f64).into()],
                    );
                    match name {
                        "filter" | "find" => results.extend(result.truth()?.then_some(item)),
                        _ => results.push(result),
                    }
                }
                if name == "find" {
                    return Some(nth(&results, 0));
                }
                let list = self.list(results);
                self.objects[list.id()?].doubt = (self.picks != picks).then_some(self.at);
                return Some(list);
            }
            "set" | "unshift" | "splice" | "sort" | "reverse" | "pop" | "shift" | "fill" => {
                self.objects[id].is_partial = true;
                return None;
            }
            _ => return None,
        }
        Some(self.list(items))
    }
}
