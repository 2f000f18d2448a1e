//! The limit on a pixel's loops, on every form of the back end.

use std::num::NonZeroUsize;

use shadewright_cpu::{Cpu, Options};
use shadewright_frame::{Invocation, RenderError, Run, Size};

use crate::rig::{Job, Rig, link, try_draw};

const LIMIT: u32 = 1000;
const SIZE: Size = Size::new(37, 9);

fn program(body: &str) -> String {
    format!(
        "uniform int n; out vec4 o; void main() {{ int x = int(gl_FragCoord.x), y = int(gl_FragCoord.y); {body} }}"
    )
}

/// The pixel that is named and the text of the loop that is marked, or `None` if the picture is finished.
#[track_caller]
fn stopped(rig: &mut Rig, body: &str, n: u32) -> Option<(Invocation, String)> {
    let fragment = program(body);
    let job = Job {
        fragment: &fragment,
        uniforms: &[n],
        textures: &[],
        size: SIZE,
    };
    let [plain, optimised] =
        link(&fragment).map(
            |shader| match rig.run_limited(&shader, &job, LIMIT).err()? {
                RenderError::LoopLimit {
                    span, invocation, ..
                } => Some((invocation, fragment[span.range()].to_owned())),
                other => panic!("{other}"),
            },
        );
    assert_eq!(plain, optimised, "optimising changed the verdict on {body}");
    plain
}

#[test]
fn every_kind_of_endless_loop_is_stopped_at_its_first_pixel() {
    let mut rig = Rig::new();
    for endless in [
        "while (true) { o.x += 1.0; }",
        "for (;;) { o.x = sin(o.x + 1.0); if (o.x > 2.0) break; }",
        "do { o.y += 1.0; if (x > 0) continue; o.x += 1.0; } while (n == 0);",
        "for (int i = x; i != -1; i += n) o.x += 1.0;",
        "for (float t = 16777216.0; t < 2e7; t += 1.0) o.x += t;",
    ] {
        let (pixel, marked) = stopped(
            &mut rig,
            &format!("if (x > 20 && y > 4) {{ {endless} }}"),
            0,
        )
        .expect(endless);
        assert_eq!(pixel, Invocation::Pixel(21, 5), "{endless}");
        assert!(
            !marked.is_empty() && endless.contains(&marked),
            "{endless} was blamed on {marked}"
        );
    }
}

#[test]
fn a_pixels_loops_share_the_limit() {
    let mut rig = Rig::new();
    let twice = "for (int i = 0; i < n; i++) o.x = sin(o.x + 1.0); for (int j = 0; j < n; j++) o.y = cos(o.y);";
    assert_eq!(stopped(&mut rig, twice, 490), None);
    assert!(stopped(&mut rig, twice, 510).is_some_and(|(_, marked)| marked == "j < n"));
    let nested =
        "for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) o.x = sin(o.x + gl_FragCoord.x);";
    assert_eq!(stopped(&mut rig, nested, 29), None);
    assert!(stopped(&mut rig, nested, 33).is_some());
}

#[test]
fn a_pixel_does_not_pay_for_its_neighbours() {
    let mut rig = Rig::new();
    let in_turn = "for (int i = 0; i < (x & 1) * n; i++) o.x = sin(o.x + 1.0); for (int j = 0; j < (~x & 1) * n; j++) o.y = cos(o.y);";
    assert_eq!(stopped(&mut rig, in_turn, 900), None);
    // These run only to give their neighbours derivatives.
    let discarded = "if (x == 3) discard; while (x == 3 + n) o.x += 1.0; o.y = dFdx(o.x);";
    assert_eq!(stopped(&mut rig, discarded, 0), None);
    let outside = "while (x > 36 + n || y > 8) o.x += 1.0; o.y = dFdx(o.x);";
    assert_eq!(stopped(&mut rig, outside, 0), None);
}

#[test]
fn the_pixel_that_is_named_does_not_depend_on_the_threads() {
    let fragment = program("while (x + 2 * y > 400 + n) o.x += 1.0;");
    let job = Job {
        fragment: &fragment,
        uniforms: &[0],
        textures: &[],
        size: Size::new(200, 300),
    };
    let ([_, shader], run) = (
        link(&fragment),
        Run {
            max_steps: LIMIT,
            ..Run::default()
        },
    );
    let errors = [1, 2, 5].map(|threads| {
        let mut cpu = Cpu::new(Options {
            threads: NonZeroUsize::new(threads),
            ..Options::default()
        })
        .unwrap();
        try_draw(&mut cpu, &shader, &job, &run).expect_err("the loop never ends")
    });
    assert!(
        matches!(errors[0], RenderError::LoopLimit { invocation: Invocation::Pixel(x, y), .. } if x + 2 * y > 400)
    );
    assert!(errors.iter().all(|error| *error == errors[0]), "{errors:?}");
}
