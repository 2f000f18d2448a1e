//! Counts against direct big-number iteration.

use std::collections::HashSet;
use std::path::Path;

use dashu_int::IBig;
use shadewright_fractal::{Error, Location, Offset, Orientation, Plan, View};
use shadewright_frame::{Cancel, Size};

use crate::support::{Direct, assert_refused, count, count_at, view};

const SIZE: Size = Size::new(65, 37);

/// Compares random pixels, and gives the counts that were seen. A pixel may differ only if a
/// millionth of a pixel changes its true count, and most must agree.
#[track_caller]
fn compare(view: &View, limit: u32, samples: usize) -> HashSet<Option<u32>> {
    let (counts, direct) = (count(view, SIZE, limit), Direct::new(view, SIZE, limit));
    let mut random = fastrand::Rng::with_seed(7);
    let (mut seen, mut unstable) = (HashSet::new(), 0);
    let middle = (SIZE.width / 2, SIZE.height / 2);
    let others = std::iter::repeat_with(|| (random.u32(..SIZE.width), random.u32(..SIZE.height)));
    for (x, y) in others.take(samples).chain([middle]) {
        let (found, expected) = (count_at(&counts, x, y), direct.count(x, y, [0, 0]));
        if found != expected {
            assert!(
                !direct.is_stable(x, y, expected),
                "{found:?} for {expected:?} at {x},{y} of {view:?}"
            );
            unstable += 1;
        }
        seen.insert(expected);
    }
    assert!(2 * unstable <= samples, "{unstable} differ in {view:?}");
    seen
}

#[test]
fn the_whole_set_matches() {
    let seen = compare(&View::default(), 500, 600);
    assert!(seen.contains(&None) && seen.len() > 15);
    assert!(compare(&view("3", "40", "900"), 50, 100).contains(&Some(1)));
}

#[test]
fn both_sides_of_the_change_of_method_match() {
    for width in ["4e-6", "3.8e-6", "1e-12"] {
        let seen = compare(
            &view("-0.743643887037151", "0.13182590420533", width),
            8000,
            60,
        );
        assert!(seen.len() > 20);
    }
}

#[test]
fn depths_around_the_ends_of_floats_match() {
    for depth in [20, 89, 91, 153, 156, 271, 307, 309, 325, 700] {
        assert!(compare(&view("0", "1", &format!("3e-{depth}")), 3000, 12).len() > 2);
    }
}

#[test]
fn the_real_axis_and_its_tip_match() {
    assert!(compare(&view("-2", "0", "1e-400"), 2000, 20).len() > 2);
    assert!(compare(&view("-1.41", "0", "1e-30"), 2000, 12).len() > 2);
}

/// The centre of the minibrot of that period that is nearest the tip, by Newton's method.
fn last_minibrot(period: usize) -> String {
    let (bits, places) = (5 * period, 4 * period / 3);
    let one = IBig::ONE << bits;
    let mut c = -2 * &one;
    for _ in 0..12 {
        let (mut z, mut slope) = (IBig::ZERO, IBig::ZERO);
        for _ in 0..period {
            slope = ((&z * slope) >> (bits - 1)) + &one;
            z = ((&z * &z) >> bits) + &c;
        }
        c -= (z << bits) / slope;
    }
    format!("{}e-{places}", (c * IBig::from(10).pow(places)) >> bits)
}

/// At the deepest, the reference's own dips are too small for floats.
#[test]
fn minibrots_match_inside_and_out() {
    for (period, width) in [
        (12, "8e-13"),
        (60, "1.3e-70"),
        (280, "1.6e-335"),
        (560, "1.1e-672"),
    ] {
        let minibrot = view(&last_minibrot(period), "0", width);
        let aside = minibrot.panned(Offset { x: 0.21, y: 0.2 });
        for view in [minibrot, aside] {
            let seen = compare(&view, 30 * period as u32, 24);
            assert!(seen.contains(&None) && seen.len() > 4, "{period}: {seen:?}");
        }
    }
}

#[test]
fn a_slow_passage_beside_a_cusp_is_not_taken_for_interior() {
    for cusp in [
        view("0.2501", "0", "4e-6"),
        view("0.25000002", "0", "1e-13"),
        view("-0.75", "0.0002", "1e-9"),
    ] {
        assert!(!compare(&cusp, 100_000, 2).contains(&None));
    }
}

#[test]
fn a_centre_whose_orbit_is_exactly_zero_is_interior() {
    for re in ["0", "-1"] {
        let counts = count(&view(re, "0", "1e-2000"), SIZE, 1_000_000_000);
        assert!(counts.escapes.iter().all(|escape| escape.count().is_none()));
    }
}

#[test]
fn the_built_in_locations_match() {
    for (_, location) in Location::built_in() {
        let [re, im, width] =
            [View::re, View::im, View::width].map(|part| part(&location.view).to_string());
        let upright = view(&re, &im, &width);
        let plan = Plan::new(&upright, SIZE, None, &Cancel::default()).unwrap();
        assert!(compare(&upright, plan.iterations().min(150_000), 5).len() > 2);
    }
}

/// Follows the slowest points down, which leads through spirals and past minibrots.
#[test]
fn random_dives_match() {
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut view = View::default();
        for step in 1..=24 {
            let counts = count(&view, SIZE, 5000);
            let pixels = (0..40).map(|_| (random.u32(..SIZE.width), random.u32(..SIZE.height)));
            let (x, y) = pixels
                .max_by_key(|&(x, y)| count_at(&counts, x, y))
                .unwrap();
            let target = Offset {
                x: (f64::from(x) - 32.0) / 65.0,
                y: (18.0 - f64::from(y)) / 65.0,
            };
            view = view.panned(target).zoomed(Offset::default(), 0.125);
            if step % 6 == 0 {
                compare(&view, 5000, 16);
            }
        }
    }
}

#[test]
fn a_count_equal_to_the_limit_is_kept_and_a_higher_one_is_not() {
    for view in [view("0", "1", "1e-3"), view("0", "1", "1e-350")] {
        let all = count(&view, SIZE, 100_000);
        let limit = count_at(&all, 20, 20).unwrap();
        let limited = count(&view, SIZE, limit);
        for (all, limited) in all.escapes.iter().zip(&limited.escapes) {
            assert_eq!(limited.count(), all.count().filter(|&count| count <= limit));
        }
    }
}

#[test]
fn the_chosen_limit_leaves_hardly_any_point_that_would_escape() {
    for (name, location) in Location::built_in() {
        let plan = Plan::new(&location.view, SIZE, None, &Cancel::default()).unwrap();
        let escaped = |limit| {
            let escapes = count(&location.view, SIZE, limit).escapes;
            escapes.iter().filter_map(|escape| escape.count()).count()
        };
        let lost = escaped(20 * plan.iterations()) - escaped(plan.iterations());
        assert!(lost <= SIZE.area() / 400, "{name} loses {lost}");
    }
}

#[test]
fn a_quarter_turn_and_a_mirror_move_the_pixels_as_they_say() {
    let (size, plain) = (Size::new(9, 9), view("0", "1", "1e-30"));
    let turned = |degrees, mirror| {
        let [re, im, width] = [plain.re(), plain.im(), plain.width()].map(Clone::clone);
        count(
            &View::new(re, im, width, Orientation { degrees, mirror }).unwrap(),
            size,
            999,
        )
    };
    let (upright, quarter, mirrored) = (turned(0.0, false), turned(90.0, false), turned(0.0, true));
    for (x, y) in (0..81).map(|index| (index % 9, index / 9)) {
        assert_eq!(count_at(&quarter, x, y), count_at(&upright, y, 8 - x));
        assert_eq!(count_at(&mirrored, x, y), count_at(&upright, x, 8 - y));
    }
}

#[test]
fn work_that_is_cancelled_or_past_a_limit_is_an_error() {
    let (cancel, deep) = (Cancel::default(), view("0", "1", "1e-50"));
    assert_refused(Plan::new(&deep, SIZE, Some(0), &cancel), "at least 1");
    assert_refused(Plan::new(&deep, SIZE, Some(u32::MAX), &cancel), "limit of");
    let plan = Plan::new(&deep, SIZE, None, &cancel).unwrap();
    cancel.cancel();
    assert!(matches!(
        plan.count(SIZE, 0..9, &cancel),
        Err(Error::Cancelled)
    ));
    assert!(matches!(
        Plan::new(&deep, SIZE, None, &cancel),
        Err(Error::Cancelled)
    ));
}

#[test]
#[ignore = "needs ../shared"]
fn every_sample_of_the_shared_locations_matches() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/deep-zoom/locations");
    let mut samples = 0;
    for path in folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let data: serde_json::Value =
            serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let [re, im, width] = ["re", "im", "width"].map(|key| data[key].as_str().unwrap());
        let whole = |value: &serde_json::Value| value.as_u64().map(|value| value as u32);
        let size = Size::new(
            whole(&data["size"][0]).unwrap(),
            whole(&data["size"][1]).unwrap(),
        );
        let counts = count(
            &view(re, im, width),
            size,
            whole(&data["max_iterations"]).unwrap(),
        );
        for sample in data["samples"].as_array().unwrap() {
            let [x, y, expected] = [0, 1, 2].map(|index| whole(&sample[index]));
            assert_eq!(
                count_at(&counts, x.unwrap(), y.unwrap()),
                expected,
                "{path:?} {sample}"
            );
            samples += 1;
        }
    }
    assert!(samples > 0);
}
