//! Random programs port to every engine, and agree at values that the proof did not try.
//!
//! `SHADEWRIGHT_PROGRAMS` is how many, or which seeds, as in `100..400`. `SHADEWRIGHT_ENGINES` lists
//! fewer engines, and `SHADEWRIGHT_SAVE_PROGRAMS` names a folder to write the programs to.

mod generator;
mod patterns;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::{env, fs};

use fastrand::Rng;
use shadewright_source::Code;

use crate::support::{Given, difference, try_port};

const ENGINES: &str = "gamemaker love three shadertoy glsl godot godot@3";
/// The share of programs that must port to each engine. The rest are refused with a line.
const PORTED: f64 = 0.7;

fn seeds() -> Range<u64> {
    let wanted = env::var("SHADEWRIGHT_PROGRAMS").unwrap_or("12".into());
    let (first, end) = wanted.split_once("..").unwrap_or(("0", &wanted));
    first.parse().unwrap()..end.parse().unwrap()
}

/// Sixteenths that are odd, which the proof's thousandths and eighths are not, at sizes of its own.
fn untried(random: &mut Rng) -> Given {
    let mut float = || f64::from(2 * random.i32(-60..60) + 1) / 16.0;
    let (gain, shift) = (float(), format!("{},{}", float(), float()));
    let mode = [random.i32(-2..8), random.i32(-90..90)][random.u32(0..2) as usize];
    Given {
        size: (random.u32(17..40), random.u32(9..25)),
        time: random.u32(0..800) as f32 / 8.0 + 0.1,
        set: format!(
            "gain={gain} shift={shift} mode={mode} flag={}",
            random.bool()
        ),
    }
}

/// Whether it ports, or what is wrong.
fn judge(files: &[(&str, &str)], engine: &str, random: &mut Rng) -> Result<bool, String> {
    let mut given = untried(random);
    let port = match try_port(files, engine, &given, Default::default()) {
        Ok(port) => port,
        Err(error) => {
            let first = &error.diagnostics[0];
            println!("{} to {engine}: {}", files[0].0, first.message);
            let has_line = first.code == Code::Unportable && first.span.is_some();
            return has_line.then_some(false).ok_or(error.to_string());
        }
    };
    for _ in 0..6 {
        let mut next = untried(random);
        let mut for_port = next.clone();
        // There the uniforms have become constants.
        if engine == "shadertoy" {
            next.set = given.set;
            for_port.set.clear();
        }
        given = next;
        let gap = difference(&given.picture(files), &port.picture(&for_port));
        if gap > 1 {
            return Err(format!("it differs by {gap} with {given:?}"));
        }
    }
    Ok(true)
}

#[test]
fn random_programs_port_to_every_engine() {
    let engines = env::var("SHADEWRIGHT_ENGINES").unwrap_or(ENGINES.into());
    let mut counts = Vec::from_iter(engines.split([' ', ',']).map(|it| (it, 0)));
    let mut faults = Vec::new();
    for seed in seeds() {
        let (name, text) = generator::program(seed);
        if let Some(folder) = env::var_os("SHADEWRIGHT_SAVE_PROGRAMS") {
            fs::create_dir_all(&folder).unwrap();
            fs::write(Path::new(&folder).join(&name), &text).unwrap();
        }
        for (engine, count) in &mut counts {
            let run = || judge(&[(&name, &text)], engine, &mut Rng::with_seed(!seed));
            match catch_unwind(AssertUnwindSafe(run)).unwrap_or(Err("it panics".into())) {
                Ok(is_ported) => *count += u32::from(is_ported),
                Err(fault) => faults.push(format!("{name} to {engine}: {fault}")),
            }
        }
    }
    let all = seeds().count() as f64;
    println!("of {all} programs, these port: {counts:?}");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(
        counts.iter().all(|it| f64::from(it.1) >= PORTED * all),
        "{counts:?}"
    );
}
