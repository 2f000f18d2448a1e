//! The explorer, with no window.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use shadewright_fractal::{Colourer, Explorer, Location, Offset, Opened, Palette, Rgb, View};
use shadewright_frame::Size;

use crate::support::{count, view};

const SIZE: Size = Size::new(64, 36);
const CURSOR: Offset = Offset { x: -0.25, y: 0.125 };

fn at(view: View, iterations: u32) -> Opened {
    let location = Location {
        view,
        iterations: Some(iterations),
        ..Location::default()
    };
    Opened {
        has_density: true,
        ..location.into()
    }
}

#[track_caller]
fn until(explorer: &mut Explorer, mut holds: impl FnMut(&mut Explorer) -> bool) {
    let started = Instant::now();
    explorer.update(SIZE);
    while !holds(explorer) {
        assert!(started.elapsed().as_secs() < 60, "{:?}", explorer.status());
        std::thread::sleep(Duration::from_millis(1));
        explorer.update(SIZE);
    }
}

#[track_caller]
fn settle(explorer: &mut Explorer) {
    until(explorer, |explorer| !explorer.status().is_busy);
}

fn settled() -> Explorer {
    let mut explorer = Explorer::new(at(View::default(), 200), None, || {});
    settle(&mut explorer);
    explorer
}

/// Checks that all that is shown is the finished picture of the location.
#[track_caller]
fn assert_finished(explorer: &mut Explorer) {
    settle(explorer);
    let (location, side) = (explorer.location(), explorer.oversample());
    let grid = Size::new(SIZE.width * side, SIZE.height * side);
    let counts = count(&location.view, grid, location.iterations.unwrap());
    let [layer] = &explorer.layers()[..] else {
        panic!("there should be one layer")
    };
    assert_eq!((layer.centre, layer.width), (Offset::default(), 1.0));
    assert!(layer.picture.pixels == Colourer::new(&location.colouring).paint(&counts, None, side));
}

/// Just outside the cusp, where every point takes hundreds of millions of iterations.
fn endless() -> Opened {
    at(view("0.2500000000000001", "0", "1e-17"), 10_000_000)
}

#[test]
fn each_change_ends_in_the_finished_picture() {
    let mut explorer = settled();
    assert_finished(&mut explorer);
    explorer.zoom(CURSOR, 0.7);
    explorer.drag(CURSOR);
    assert_finished(&mut explorer);
    explorer.set_oversample(3);
    assert_finished(&mut explorer);
    explorer.set_iterations(Some(9));
    assert_finished(&mut explorer);
}

#[test]
fn the_last_picture_is_stretched_at_once() {
    // Held inside the call that announces its first picture, it cannot draw another.
    let gate = Arc::new(std::sync::Barrier::new(2));
    let (inner, calls) = (gate.clone(), AtomicU32::new(0));
    let wake = move || {
        if calls.fetch_add(1, Ordering::Relaxed) == 0 {
            inner.wait();
        }
    };
    let mut explorer = Explorer::new(at(View::default(), 200), None, wake);
    until(&mut explorer, |explorer| !explorer.layers().is_empty());
    explorer.zoom(CURSOR, 1.0 / explorer.zoom_speed());
    let layer = &explorer.layers()[0];
    assert_eq!(
        (layer.centre, layer.width),
        (Offset { x: 0.25, y: -0.125 }, 2.0)
    );
    explorer.drag(Offset { x: 0.25, y: 0.125 });
    assert_eq!(explorer.layers()[0].centre, Offset { x: 0.5, y: 0.0 });
    gate.wait();
}

#[test]
fn new_colours_and_a_still_view_count_nothing() {
    let mut explorer = settled();
    let (before, picture) = (explorer.status(), explorer.layers()[0].picture.clone());
    explorer.set_oversample(explorer.oversample());
    explorer.zoom(CURSOR, 0.0);
    settle(&mut explorer);
    assert!(Arc::ptr_eq(&picture, &explorer.layers()[0].picture));
    explorer.cycle_palette(1);
    explorer.fit_colours();
    assert_finished(&mut explorer);
    assert!(picture.pixels != explorer.layers()[0].picture.pixels);
    assert_eq!(explorer.status(), before);
}

#[test]
fn stale_work_is_cancelled() {
    let mut explorer = Explorer::new(endless(), None, || {});
    // At this size it would take hours.
    explorer.update(Size::new(4000, 4000));
    std::thread::sleep(Duration::from_millis(300));
    explorer.open(at(View::default(), 200));
    assert_finished(&mut explorer);
}

#[test]
fn pictures_keep_coming_while_the_view_moves() {
    let mut explorer = settled();
    let before = explorer.status().points_counted;
    until(&mut explorer, |explorer| {
        explorer.zoom(CURSOR, 1e-5);
        explorer.status().points_counted > before + 5 * SIZE.area() as u64
    });
}

#[test]
fn going_back_undoes_a_whole_move_and_keeps_the_colours() {
    let mut explorer = settled();
    (0..10).for_each(|_| explorer.zoom(CURSOR, 0.1));
    explorer.let_go();
    let zoomed = explorer.location().view.clone();
    explorer.drag(CURSOR);
    explorer.cycle_palette(-1);
    let dragged = explorer.location().clone();
    explorer.open(at(view("0", "1", "1e-40"), 500));

    explorer.back();
    assert_eq!(explorer.location(), &dragged);
    explorer.back();
    assert_eq!(explorer.location().view, zoomed);
    explorer.back();
    assert_eq!(explorer.location().view, View::default());
    assert_eq!(explorer.location().colouring, dragged.colouring);
    explorer.forward();
    assert_eq!(explorer.location().view, zoomed);
    explorer.drag(CURSOR);
    assert_eq!(explorer.can_retrace(), (true, false));
    assert_finished(&mut explorer);
}

#[test]
fn the_users_palette_comes_round_again() {
    let mut start = at(View::default(), 20);
    let own = Palette::new(vec![Rgb([1, 2, 3])]).unwrap();
    start.location.colouring.palette = own.clone();
    let mut explorer = Explorer::new(start, None, || {});
    explorer.cycle_palette(1);
    assert_eq!(explorer.location().colouring.palette, Palette::default());
    explorer.cycle_palette(-1);
    assert_eq!(explorer.location().colouring.palette, own);
}
