//! The limit on a pixel's loops.

use shadewright_frame::{Backend, Draw, Format, Invocation, RenderError, Run, Size};

use crate::support::{
    Pair, VERTEX, cover, cover_with, every_axes, fragment, frame, gpu, lesser_gpu, link,
};

const SIZE: Size = Size::new(37, 41);
const GLOBALS: &str = "uniform int n;";

fn limited(mut pair: Pair) -> Pair {
    pair.run.max_steps = 1000;
    pair
}

/// The error, which both back ends must give alike.
#[track_caller]
fn verdict(pair: &mut Pair, draw: Draw) -> Option<RenderError> {
    let [cpu, gpu] = pair
        .draw(&frame(SIZE, Format::Rgba8, [draw]))
        .map(Result::err);
    assert_eq!(gpu, cpu);
    gpu
}

#[test]
#[ignore = "needs a GPU driver"]
fn an_endless_loop_is_named_with_its_first_pixel() {
    let (tiled, ..) = lesser_gpu(|device| device.required_limits.max_texture_dimension_2d = 16);
    let body = "for (int i = 0; i < n + 3; i++) o.y += p.x;
        if (abs(p.x - 25.) < 3. && abs(p.y - 20.) < 3.) while (n == 0) o.x += 1.;";
    for mut pair in [Pair::new(), Pair::with(tiled)].map(limited) {
        for axes in every_axes() {
            assert!(
                verdict(
                    &mut pair,
                    Draw {
                        axes,
                        ..cover(GLOBALS, body)
                    }
                )
                .is_some()
            );
        }
    }
}

#[test]
#[ignore = "needs a GPU driver"]
fn a_pixels_loops_share_the_limit_to_the_step() {
    let mut pair = limited(Pair::new());
    let twice = "for (int i = 0; i < n; i++) o.x = sin(o.x + p.x); for (int j = 0; j < 500; j++) o.y = cos(o.y + p.y);";
    for (n, passes_it) in [(500, false), (501, true)] {
        let draw = Draw {
            uniforms: vec![n],
            ..cover(GLOBALS, twice)
        };
        assert_eq!(verdict(&mut pair, draw).is_some(), passes_it);
    }
    let constant =
        "for (int i = 0; i < 40; i++) for (int j = 0; j < 400; j++) o.x = sin(o.x + p.x);";
    assert!(verdict(&mut pair, cover("", constant)).is_some());
}

#[test]
#[ignore = "needs a GPU driver"]
fn helpers_raise_no_error() {
    let mut pair = limited(Pair::new());
    for body in [
        "if (p.x == 3.5) discard; while (p.x == 3.5 + float(n)) o.x += 1.; o.y = dFdx(o.x);",
        "if (p.x == 3.5) discard; while (p.x == 3.5 + float(n)) o.x += 1.;",
        "while (p.x > 37. + float(n)) o.x += 1.; o.y = dFdx(o.x);",
    ] {
        assert_eq!(verdict(&mut pair, cover(GLOBALS, body)), None, "{body}");
    }
}

#[test]
#[ignore = "needs a GPU driver"]
fn a_vertex_stages_loop_is_stopped_too() {
    let vertex = VERTEX.replace("uv =", "while (gl_VertexID > n) gl_Position.x += 1.; uv =");
    let shader = link(
        &format!("{GLOBALS} {vertex}"),
        &fragment("", "o = uv.xyxy;"),
    );
    let error = verdict(&mut limited(Pair::new()), cover_with(shader));
    assert!(matches!(
        error,
        Some(RenderError::LoopLimit {
            invocation: Invocation::Vertex(1),
            ..
        })
    ));
}

/// llvmpipe ends loops without a word, so a long one must be finished or reported.
#[test]
#[ignore = "needs a GPU driver"]
fn a_long_loop_is_never_cut_short_in_silence() {
    let in_turn = "for (int i = 0; i < (int(p.x) & 1) * n; i++) o.x = max(o.x, float(i));
        for (int j = 0; j < (~int(p.x) & 1) * n; j++) o.y = max(o.y, float(j));";
    let mut pair = Pair::new();
    for (n, must_finish) in [(30_000, true), (50_000, false), (70_000, false)] {
        let draw = Draw {
            uniforms: vec![n],
            ..cover(GLOBALS, in_turn)
        };
        match pair.draw(&frame(Size::new(2, 2), Format::Rgba32Float, [draw])) {
            [_, Err(RenderError::LoopLimit { limit: 60_000, .. })] if !must_finish => {
                assert!(pair.gpu.is_software());
            }
            [cpu, gpu] => assert_eq!(gpu, cpu),
        }
    }
}

#[test]
#[ignore = "needs a GPU driver"]
fn a_slow_frame_can_be_cancelled() {
    let body = "for (int i = 0; i < 50000; i++) o.x = sin(o.x + p.x * p.y);";
    let passes = frame(Size::new(16, 512), Format::Rgba8, [cover("", body)]);
    let mut slow = passes.clone();
    slow.passes = vec![passes.passes[0].clone(); 100_000];
    let (mut gpu, run) = (gpu(), Run::default());
    let outcome = std::thread::scope(|scope| {
        let drawing = scope.spawn(|| gpu.render(&slow, &run));
        std::thread::sleep(std::time::Duration::from_millis(200));
        run.cancel.cancel();
        drawing.join().unwrap()
    });
    assert_eq!(outcome, Err(RenderError::Cancelled));
}
