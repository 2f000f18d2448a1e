//! A TOML file's values by their dotted names, with numbers as they were typed.

use toml::de::{DeTable, DeValue};

use crate::Decimal;
use crate::engine::checked_iterations;
use crate::error::{Error, Result, quote};

pub struct Fields<'a>(pub DeTable<'a>);

impl<'a> Fields<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let table = DeTable::parse(text).map_err(|error| {
            let start = error.span().map_or(0, |span| span.start);
            let line = 1 + text.bytes().take(start).filter(|&b| b == b'\n').count();
            let shown = quote(text.lines().nth(line - 1).unwrap_or_default());
            Error::Input(format!("line {line}, {shown}: {}", error.message()))
        })?;
        Ok(Self(table.into_inner()))
    }

    pub fn get(&self, name: &str) -> Option<&DeValue<'a>> {
        let mut keys = name.split('.');
        let first = self.0.get(keys.next()?)?.get_ref();
        keys.try_fold(first, |value, key| Some(value.get(key)?.get_ref()))
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// Converts the value if it is there, and names it in any error.
    pub fn read<T>(
        &self,
        name: &str,
        convert: impl FnOnce(&DeValue<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        let converted = self.get(name).map(convert).transpose();
        converted.map_err(|error| error.within(quote(name)))
    }

    pub fn decimal(&self, name: &str) -> Result<Option<Decimal>> {
        self.read(name, decimal)
    }

    pub fn number(&self, name: &str) -> Result<Option<f64>> {
        self.read(name, |value| Ok(decimal(value)?.to_f64()))
    }

    pub fn iterations(&self, name: &str) -> Result<Option<u32>> {
        self.read(name, |value| checked_iterations(decimal(value)?.to_f64()))
    }

    pub fn flag(&self, name: &str) -> Result<bool> {
        let flag = |value: &DeValue| {
            value
                .as_bool()
                .ok_or(Error::input("expected true or false"))
        };
        Ok(self.read(name, flag)?.unwrap_or(false))
    }
}

/// With or without quotes, it never passes through a float.
fn decimal(value: &DeValue) -> Result<Decimal> {
    match value {
        DeValue::String(text) => text.parse(),
        DeValue::Float(number) => number.as_str().parse(),
        DeValue::Integer(number) if number.radix() == 10 => number.as_str().parse(),
        _ => Err(Error::input("expected a decimal number")),
    }
}

pub fn text<'a>(value: &'a DeValue) -> Result<&'a str> {
    value
        .as_str()
        .ok_or(Error::input("expected text in quotes"))
}
