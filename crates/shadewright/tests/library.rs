//! What a program can do that the command line cannot.

use shadewright::{Cancel, ErrorKind, Export, Moment, Renderer, Scene};
use tempfile::TempDir;

/// Each frame adds one step of red to the last, and marks the pointer's pixel with green.
const COUNTER: &str = r#"format = 1
size = [4, 1]
clear = false
mouse = [0, 0]

[controls]
step = 1

[[draw]]
cover = true
tint = ["step / 255", 0, 0]
blend = "add"

[[draw]]
rectangle = [1, 1]
position = "mouse"
tint = [0, 1, 0]
blend = "add"
"#;

fn counter() -> (Scene, TempDir) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("counter.toml");
    std::fs::write(&path, COUNTER).unwrap();
    (Scene::open(path).unwrap(), folder)
}

fn frame(number: u8) -> Moment {
    Moment::at(number.into()).fps(1.0)
}

#[test]
fn feedback_is_right_in_any_order_and_between_other_scenes() {
    let ((first, _), (mut second, _)) = (counter(), counter());
    second.set("step", [2.0]).unwrap();
    let mut renderer = Renderer::new().unwrap();
    let mut red = |scene, at| {
        renderer
            .render(scene, frame(at))
            .unwrap()
            .pixel(3, 0)
            .unwrap()[0]
    };
    for number in [3, 4, 9, 9, 0, 2] {
        assert_eq!(red(&first, number), number + 1);
    }
    assert_eq!([red(&second, 3), red(&first, 4)], [8, 5]);
}

#[test]
fn feedback_in_order_remembers_where_the_pointer_was() {
    let (scene, _) = counter();
    let mut renderer = Renderer::new().unwrap();
    renderer.render(&scene, frame(0).mouse(1.0, 0.0)).unwrap();
    let picture = renderer.render(&scene, frame(1).mouse(3.0, 0.0)).unwrap();
    assert_eq!(
        [0, 1, 2, 3].map(|x| picture.pixel(x, 0).unwrap()[1]),
        [0, 255, 0, 255]
    );
}

#[test]
fn progress_rises_to_one() {
    let (scene, folder) = counter();
    let mut reports = Vec::new();
    let export = Export::to(folder.path().join("a.gif")).frames(2..=3);
    let export = export.progress(|fraction| reports.push(fraction));
    assert_eq!(
        Renderer::new()
            .unwrap()
            .export(&scene, frame(0), export)
            .unwrap()
            .frames,
        2
    );
    assert_eq!(reports, [0.25, 0.5, 0.75, 1.0]);
}

#[test]
fn a_cancelled_export_leaves_no_file() {
    let (scene, _) = counter();
    let (folder, cancel) = (TempDir::new().unwrap(), Cancel::default());
    let mut renderer = Renderer::options().cancel(cancel.clone()).start().unwrap();
    let export = Export::to(folder.path().join("a.gif")).progress(|_| cancel.cancel());
    assert_eq!(
        renderer
            .export(&scene, frame(0), export)
            .unwrap_err()
            .kind(),
        ErrorKind::Cancelled
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn scenes_and_renderers_can_move_between_threads() {
    let ((scene, _), mut renderer) = (counter(), Renderer::new().unwrap());
    let picture = std::thread::spawn(move || renderer.render(&scene, frame(0)))
        .join()
        .unwrap();
    assert_eq!(picture.unwrap().pixel(3, 0), Some([1, 0, 0, 255]));
}
