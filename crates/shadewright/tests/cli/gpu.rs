//! `--backend gpu`.

use crate::support::Folder;

#[test]
#[cfg(not(feature = "gpu"))]
fn a_build_without_it_says_how_to_get_it() {
    let folder = Folder::new();
    for command in ["render", "bench"] {
        let outcome = folder.run(&format!("{command} lantern --backend gpu"));
        outcome.fails(2, &["no GPU back end", "--features gpu"]);
    }
    assert!(folder.names().is_empty());
}

#[cfg(feature = "gpu")]
mod built_in {
    use image::RgbaImage;
    use shadewright::Effect;

    use super::Folder;
    use crate::support::{Outcome, difference, toy};

    #[test]
    fn with_no_adapter_it_points_to_the_cpu() {
        let folder = Folder::new();
        let mut command = folder.command("render lantern --backend gpu");
        // OpenGL is only for the window.
        Outcome::of(command.env("WGPU_BACKEND", "gl")).fails(1, &["no GPU", "--backend cpu"]);
        assert!(folder.names().is_empty());
    }

    /// The share of pixels that are within 2/255 of the CPU's.
    fn agreement(folder: &Folder, arguments: &str) -> f64 {
        let [cpu, gpu]: [RgbaImage; 2] = ["cpu", "gpu"]
            .map(|backend| folder.render(&format!("{arguments} --backend {backend}")));
        assert_eq!(cpu.dimensions(), gpu.dimensions());
        let pairs = cpu.pixels().zip(gpu.pixels());
        let close = pairs.filter(|(a, b)| difference(a.0, b.0) <= 2).count();
        close as f64 / cpu.pixels().len() as f64
    }

    #[test]
    #[ignore = "needs a GPU driver"]
    fn every_effect_agrees_with_the_cpu() {
        let folder = Folder::new();
        let mut misses = Vec::new();
        for effect in Effect::all() {
            for time in [0.0, 1.3] {
                let arguments = format!("{} --time {time}", effect.name());
                let share = agreement(&folder, &arguments);
                println!("{:.3}% of {arguments}", 100.0 * share);
                misses.extend((share < 0.99).then_some(arguments));
            }
        }
        assert!(misses.is_empty(), "{misses:?}");
    }

    #[test]
    #[ignore = "needs a GPU driver"]
    fn a_picture_may_be_wider_than_any_texture() {
        let places =
            "colour = vec4(mod(floor(at), 251.0) / 255.0, floor(at.x / 256.0) / 255.0, 1.0);";
        let folder = Folder::with("places.glsl", toy(places));
        assert_eq!(agreement(&folder, "places.glsl --size 40001x61"), 1.0);
    }

    #[test]
    #[ignore = "needs a GPU driver"]
    fn an_endless_loop_is_shown_with_advice_that_works() {
        let folder = Folder::with("stuck.glsl", toy("while (iTime < 1.0) colour.x += at.x;"));
        let run = |rest| {
            folder.run(&format!(
                "render stuck.glsl --size 64x64 --backend gpu {rest}"
            ))
        };
        run("--max-steps 99").fails(
            1,
            &["99 iterations at pixel 0,0", "stuck.glsl:2", "--max-steps"],
        );
        let outcome = run("").fails(1, &["stuck.glsl:2"]);
        let is_drivers_limit = outcome.stderr.contains("60000 iterations");
        assert_eq!(outcome.stderr.contains("--backend cpu"), is_drivers_limit);
        assert_eq!(outcome.stderr.contains("--max-steps"), !is_drivers_limit);
    }

    #[test]
    #[ignore = "needs a GPU driver"]
    fn what_needs_the_cpu_is_refused_before_any_file_is_changed() {
        let shader = "vec4 effect(vec4 c, Image i, vec2 uv, vec2 p) { return c * 2; }";
        let folder = Folder::with("a.glsl", shader);
        for command in ["check a.glsl --fix", "trace a.glsl --pixel 1,1"] {
            let outcome = folder.run(&format!("{command} --backend gpu"));
            outcome.fails(2, &["leave out --backend gpu"]);
        }
        assert_eq!(folder.read("a.glsl"), shader.as_bytes());
    }

    #[test]
    #[ignore = "needs a GPU driver"]
    fn a_value_is_shown_as_on_the_cpu() {
        let body =
            "if (at.y > 50.0) discard;\nfloat root = sqrt(at.x - 20.0);\ncolour = vec4(root);";
        let folder = Folder::with("a.glsl", toy(body));
        assert_eq!(agreement(&folder, "a.glsl --size 64x64 --show root@3"), 1.0);
    }

    #[test]
    #[ignore = "needs a GPU driver"]
    fn bench_names_the_adapter() {
        let arguments = "bench waves --size 64x64 --backend gpu --format json";
        let report = Folder::new().run(arguments).succeeds().json();
        let renderer = report["renderer"].as_str().unwrap();
        assert!(
            ["Vulkan", "Metal", "Dx12"]
                .iter()
                .any(|api| renderer.ends_with(api)),
            "{renderer}"
        );
        assert!(report["frame_ms"].as_f64().unwrap() > 0.0);
    }
}
