//! Published shaders against pictures from the real engines.

use std::fs;

use image::{GrayImage, Luma, RgbaImage};

use crate::support::{Folder, Outcome, difference, shared};

/// Pixels that the mask leaves out depend on a sine hash, so only their means are compared.
fn compare(found: &RgbaImage, expected: &RgbaImage, mask: &GrayImage) -> Result<(), String> {
    if found.dimensions() != expected.dimensions() {
        return Err(format!("the size is {:?}", found.dimensions()));
    }
    let pixels = found.pixels().zip(expected.pixels()).zip(mask.pixels());
    let (exact, hashed): (Vec<_>, Vec<_>) = pixels.partition(|(_, mask)| mask[0] > 127);
    let close = exact
        .iter()
        .filter(|((a, b), _)| difference(a.0, b.0) <= 2)
        .count();
    if close * 1000 < exact.len() * 995 {
        return Err(format!(
            "only {close} of {} pixels are within 2/255",
            exact.len()
        ));
    }
    for channel in 0..4 {
        let gaps = hashed
            .iter()
            .map(|((a, b), _)| i64::from(a[channel]) - i64::from(b[channel]));
        if gaps.sum::<i64>().unsigned_abs() > 5 * hashed.len() as u64 {
            return Err(format!(
                "the means of channel {channel} differ by more than 5/255"
            ));
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs ../shared"]
fn every_case_matches_its_engine() {
    check_every_case("cpu");
}

#[test]
#[cfg(feature = "gpu")]
#[ignore = "needs ../shared and a GPU driver"]
fn every_case_matches_its_engine_on_the_gpu() {
    check_every_case("gpu");
}

fn check_every_case(backend: &str) {
    let articles = shared().join("articles");
    let cases: toml::Table = fs::read_to_string(articles.join("cases.toml"))
        .unwrap()
        .parse()
        .unwrap();
    assert!(!cases.is_empty());
    let folder = Folder::new();
    let mut misses = Vec::new();
    for (name, case) in &cases {
        let [shader, arguments] = ["shader", "args"].map(|key| case[key].as_str().unwrap());
        let mut command = folder.command(&format!(
            "render shaders/{shader} {arguments} --backend {backend} -o"
        ));
        let outcome = Outcome::of(command.arg(folder.path("out.png")).current_dir(&articles));
        if outcome.status != Some(0) {
            misses.push(format!("{name}: {}", outcome.stderr));
            continue;
        }
        let expected = image::open(articles.join(format!("expected/{name}.png"))).unwrap();
        let mask = match articles.join(format!("expected/{name}.mask.png")) {
            mask if mask.exists() => image::open(mask).unwrap().into_luma8(),
            _ => GrayImage::from_pixel(expected.width(), expected.height(), Luma([255])),
        };
        let verdict = compare(&folder.picture("out.png"), &expected.into_rgba8(), &mask);
        misses.extend(verdict.err().map(|why| format!("{name}: {why}")));
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}
