//! `view`, as a real window on a virtual display.

use crate::support::*;

#[cfg(not(feature = "viewer"))]
#[test]
fn a_build_without_the_window_says_how_to_get_it() {
    Folder::new()
        .run("view lantern")
        .fails(2, &["--features viewer"]);
}

#[cfg(feature = "viewer")]
#[test]
fn a_slip_in_the_arguments_opens_no_window() {
    let folder = Folder::with("ramp.glsl", RAMP);
    folder
        .run("view lantren --timeout 30")
        .fails(1, &["lantern"]);
    folder
        .run("view rmap.glsl --timeout 30")
        .fails(1, &["rmap.glsl"]);
    folder
        .run("view ramp.glsl --set nothing=1 --timeout 30")
        .fails(1, &["`nothing`"]);
}

#[cfg(all(feature = "viewer", target_os = "linux"))]
mod on_x11 {
    use std::fs::File;
    use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
    use std::process::{Child, Command, Stdio};
    use std::time::{Duration, Instant};

    use super::*;

    struct Running(Child);

    impl Drop for Running {
        fn drop(&mut self) {
            self.0.kill().and_then(|()| self.0.wait()).ok();
        }
    }

    /// A display whose pixels are the end of the file `Xvfb_screen0`, and its name.
    fn display(folder: &Folder) -> (Running, String) {
        display_of_depth(folder, 24)
    }

    fn display_of_depth(folder: &Folder, bits: u32) -> (Running, String) {
        let (mut server, screen) = (Command::new("Xvfb"), format!("1280x720x{bits}"));
        server.args(["-displayfd", "1", "-screen", "0", &screen, "-fbdir"]);
        let server = server.arg(folder.path("")).stdout(Stdio::piped()).spawn();
        let mut server = Running(server.expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.take().unwrap())
            .lines()
            .next();
        (server, format!(":{}", number.unwrap().unwrap()))
    }

    /// Waits until that many pixels have exactly that colour.
    #[track_caller]
    fn wait_for(folder: &Folder, colour: [u8; 3], count: usize) {
        wait_until(folder, colour, |found| found == count);
    }

    #[track_caller]
    fn wait_until(folder: &Folder, [red, green, blue]: [u8; 3], is_right: impl Fn(usize) -> bool) {
        let started = Instant::now();
        loop {
            let screen = folder.read("Xvfb_screen0");
            let pixels = screen.rchunks_exact(4).take(1280 * 720);
            let found = pixels
                .filter(|pixel| pixel[..3] == [blue, green, red])
                .count();
            if is_right(found) {
                return;
            }
            assert!(
                started.elapsed().as_secs() < 60,
                "it stayed at {found} pixels"
            );
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    /// The processor time that a process has used, in the kernel's ticks.
    fn ticks(process: &Running) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/stat", process.0.id())).unwrap();
        let times = status.split(' ').skip(13).take(2);
        times.map(|time| time.parse::<u64>().unwrap()).sum()
    }

    #[test]
    fn with_no_display_it_says_what_it_needs() {
        let folder = Folder::new();
        let mut command = folder.command("view lantern");
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        Outcome::of(&mut command).fails(1, &["cannot open a window", "desktop"]);
    }

    #[test]
    #[ignore = "needs Xvfb and a Vulkan driver"]
    fn shows_exact_pixels_follows_a_save_and_then_rests() {
        follows_a_save("", &[]);
        follows_a_save("--backend gpu", &[]);
    }

    #[test]
    #[ignore = "needs Xvfb and an OpenGL driver"]
    fn with_no_vulkan_driver_or_none_at_all_the_cpu_carries_on() {
        let no_vulkan = ("VK_ICD_FILENAMES", "none.json");
        follows_a_save("--backend gpu", &[no_vulkan]);
        follows_a_save("--backend gpu", &[no_vulkan, ("WGPU_BACKEND", "vulkan")]);
    }

    /// Waits until the display's bytes hold a row of that pixel.
    #[track_caller]
    fn wait_for_a_row(folder: &Folder, pixel: &[u8]) {
        let (row, started) = (pixel.repeat(800), Instant::now());
        while !(folder.read("Xvfb_screen0").windows(row.len())).any(|it| it == row) {
            assert!(started.elapsed().as_secs() < 60, "no row of {pixel:?}");
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    #[test]
    #[ignore = "needs Xvfb"]
    fn a_file_alone_opens_on_a_display_of_16_bits_or_30() {
        let magenta = [(16, &[0x1f, 0xf8][..]), (30, &[0xff, 0x03, 0xf0, 0x3f])];
        for (bits, pixel) in magenta {
            let folder = Folder::with("flat.glsl", flat("255, 0, 255"));
            let (_server, name) = display_of_depth(&folder, bits);
            let mut command = folder.command("flat.glsl");
            let _window = Running(command.env("DISPLAY", name).spawn().unwrap());
            wait_for_a_row(&folder, pixel);
        }
    }

    #[test]
    #[ignore = "needs Xvfb"]
    fn a_display_that_goes_ends_the_program_with_no_panic() {
        // One window rests, and the other is drawing.
        for motion in ["0.0", "(at.y < 9.0 ? fract(iTime) : 0.0)"] {
            let folder = Folder::with("a.glsl", flat(&format!("255, 255.0 * {motion}, 255")));
            let (server, name) = display(&folder);
            let mut command = folder.command("view a.glsl --timeout 60");
            let window = command.env("DISPLAY", name).spawn().unwrap();
            wait_until(&folder, [255, 0, 255], |count| count > 10_000);
            drop(server);
            let outcome = Outcome::from(window.wait_with_output().unwrap()).fails(1, &[]);
            let is_calm = !["panicked", "timed out"]
                .iter()
                .any(|it| outcome.stderr.contains(it));
            assert!(is_calm && !outcome.stderr.is_empty(), "{}", outcome.stderr);
        }
    }

    /// The compositor shows its output on an X display, of which the program is not told.
    #[test]
    #[ignore = "needs Xvfb and Weston"]
    fn opens_under_wayland_and_follows_a_save() {
        let folder = Folder::with("flat.glsl", flat("200, 100, 7"));
        let ((_server, name), sockets) = (display(&folder), Folder::new());
        let mut weston = Command::new("weston");
        weston.args("-B x11-backend.so --shell kiosk-shell.so --use-pixman -S wayland".split(' '));
        // With no input there is no pointer to hide a part of the picture.
        weston.args("--width=1280 --height=720 --no-input --log=/dev/null".split(' '));
        weston
            .env("DISPLAY", name)
            .env("XDG_RUNTIME_DIR", sockets.path(""));
        let mut compositor = Running(weston.spawn().expect("Weston is installed"));
        while !sockets.path("wayland").exists() {
            assert_eq!(compositor.0.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(20));
        }
        let mut command = folder.command("view flat.glsl --size 900x360");
        command
            .env_remove("DISPLAY")
            .env("WAYLAND_DISPLAY", sockets.path("wayland"));
        let _window = Running(command.stderr(Stdio::inherit()).spawn().unwrap());
        wait_for(&folder, [200, 100, 7], 900 * 360);
        folder.write("flat.glsl", flat("3, 150, 90"));
        wait_for(&folder, [3, 150, 90], 900 * 360);
    }

    /// The picture is shrunk to fit and partly clear, and the panel has text, sliders and a picker.
    #[test]
    #[ignore = "needs Xvfb and a Vulkan driver"]
    fn the_window_looks_the_same_with_a_gpu_and_without() {
        let head = "uniform float level; // = 0.4 in 0..1\nuniform vec3 ink; // = #c86407\n";
        let body = "at = floor(at);
            vec4 pattern = vec4(fract(at / 8.0), level, mod(floor(at.x / 64.0), 5.0) / 4.0);
            colour = at.y < 100.0 ? vec4(ink, 1.0) : pattern;";
        for scale in ["1", "1.5"] {
            let [plain, accelerated] = ["cpu", "gpu"].map(|backend| {
                let folder = Folder::with("a.glsl", format!("{head}{}", toy(body)));
                let (_server, name) = display(&folder);
                let arguments = format!("view a.glsl --alpha keep --backend {backend}");
                let mut command = folder.command(&arguments);
                command
                    .env("DISPLAY", name)
                    .env("WINIT_X11_SCALE_FACTOR", scale);
                let window = Running(command.spawn().unwrap());
                wait_until(&folder, [200, 100, 7], |count| count > 10_000);
                wait_for_rest(&window);
                folder.read("Xvfb_screen0")
            });
            // The bottom bar has the frame time.
            let pairs = (plain.rchunks_exact(4).zip(accelerated.rchunks_exact(4)))
                .take(1280 * 720)
                .skip(1280 * 40);
            let differs = |(a, b): &(&[u8], &[u8])| (0..3).any(|at| a[at].abs_diff(b[at]) > 3);
            let count = pairs.filter(differs).count();
            assert!(count < 100, "{count} pixels differ at a scale of {scale}");
        }
    }

    /// With the CPU drawing, it is egui that meets the loss; with the GPU, mostly the render thread.
    #[test]
    #[ignore = "needs Xvfb and Mesa's Vulkan driver"]
    fn a_window_whose_device_is_lost_opens_again() {
        let folder = Folder::with("driver.rs", include_str!("losing_driver.rs"));
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2021", "--crate-type=cdylib", "driver.rs"]);
        Outcome::of(rustc.current_dir(folder.path(""))).succeeds();
        let driver = r#"{"file_format_version": "1.0.0",
            "ICD": {"api_version": "1.1.0", "library_path": "./libdriver.so"}}"#;
        folder.write("driver.json", driver);
        for backend in ["cpu", "gpu"] {
            folder.write("flat.glsl", flat("200, 100, 7"));
            let (_server, name) = display(&folder);
            let arguments = format!("view flat.glsl --size 900x360 --backend {backend}");
            let mut command = folder.command(&arguments);
            command.env("VK_ICD_FILENAMES", folder.path("driver.json"));
            command.env("DISPLAY", name).stderr(Stdio::inherit());
            let _window = Running(command.spawn().unwrap());
            wait_for(&folder, [200, 100, 7], 900 * 360);
            folder.write("lose", "");
            for bytes @ [red, green, blue] in [[3, 150, 90], [60, 2, 220]] {
                folder.write("flat.glsl", flat(&format!("{red}, {green}, {blue}")));
                wait_for(&folder, bytes, 900 * 360);
            }
            assert!(!folder.path("lose").exists());
        }
    }

    /// Prints the manual's figures: from writing a scene to seeing its new colour on the display.
    #[test]
    #[ignore = "a timing, which is run by hand"]
    fn an_effects_save_is_shown_within_100_ms() {
        let mut slowest = Duration::ZERO;
        for effect in shadewright::Effect::all() {
            let name = effect.name();
            for (state, start) in [("paused", 1), ("playing", 0)] {
                let [.., median, _, _, worst] = times_to_show_a_save(name, start);
                println!("{name:18} {state:8} median {median:4.0?}, worst {worst:4.0?}");
                slowest = slowest.max(median);
            }
        }
        assert!(slowest < Duration::from_millis(100), "{slowest:?}");
    }

    /// In rising order. Saving the scene has all its shaders compiled again.
    fn times_to_show_a_save(effect: &str, start: u32) -> [Duration; 7] {
        let folder = Folder::new();
        folder.run(&format!("new {effect} copy")).succeeds();
        let scene = String::from_utf8(folder.read("copy/scene.toml")).unwrap();
        let (_server, display) = display(&folder);
        let mut command = folder.command(&format!("view copy --time {start}"));
        let _window = Running(command.env("DISPLAY", display).spawn().unwrap());
        // The first includes opening the window.
        let [_, mut times @ ..] = [1, 2, 3, 4, 5, 6, 7, 8].map(|count| {
            let last = format!("[[draw]]\ncover = true\ntint = '#c0{count}007'\n");
            let started = Instant::now();
            folder.write("copy/scene.toml", format!("{scene}\n{last}"));
            wait_for_the_middle(&folder, [0xc0, count << 4, 7]);
            let time = started.elapsed();
            std::thread::sleep(Duration::from_secs(1));
            time
        });
        times.sort();
        times
    }

    fn wait_for_the_middle(folder: &Folder, [red, green, blue]: [u8; 3]) {
        let mut screen = File::open(folder.path("Xvfb_screen0")).unwrap();
        let (started, mut pixel) = (Instant::now(), [0; 3]);
        while pixel != [blue, green, red] {
            assert!(started.elapsed().as_secs() < 60, "it stayed {pixel:?}");
            std::thread::sleep(Duration::from_millis(1));
            screen.seek(SeekFrom::End(-4 * (1280 * 360 + 780))).unwrap();
            screen.read_exact(&mut pixel).unwrap();
        }
    }

    fn flat(bytes: &str) -> String {
        toy(&format!("colour = vec4(vec3({bytes}) / 255.0, 1.0);"))
    }

    fn follows_a_save(options: &str, variables: &[(&str, &str)]) {
        let folder = Folder::with("flat.glsl", flat("200, 100, 7"));
        let (_server, name) = display(&folder);
        let mut command = folder.command(&format!("view flat.glsl --size 900x360 {options}"));
        command.envs(variables.iter().copied());
        command.env("DISPLAY", name).stderr(Stdio::inherit());
        let window = Running(command.spawn().unwrap());
        wait_for(&folder, [200, 100, 7], 900 * 360);
        folder.write("flat.glsl", flat("3, 150, 90"));
        wait_for(&folder, [3, 150, 90], 900 * 360);

        wait_for_rest(&window);
    }

    #[track_caller]
    fn wait_for_rest(window: &Running) {
        let is_resting = (0..20).any(|_| {
            let before = ticks(window);
            std::thread::sleep(Duration::from_secs(1));
            ticks(window) == before
        });
        assert!(is_resting);
    }
}
