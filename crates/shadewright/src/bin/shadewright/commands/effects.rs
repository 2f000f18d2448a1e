//! `shadewright effects`.

use serde_json::{Value, json};
use shadewright::Effect;

use super::Failure;
use crate::console::{Console, table};

pub fn run(console: &Console) -> Result<(), Failure> {
    if console.is_json() {
        let entry = |effect: Effect| json!({ "name": effect.name(), "summary": effect.summary() });
        return Ok(console.print(format_args!(
            "{:#}",
            Value::from_iter(Effect::all().map(entry))
        ))?);
    }
    let rows = Effect::all().map(|effect| [effect.name().into(), effect.summary().into()]);
    Ok(console.print(table(&rows.collect::<Vec<_>>()))?)
}
