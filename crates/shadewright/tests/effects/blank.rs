//! The blank start for each engine.

use crate::support::{Folder, agreement, repository};

#[test]
fn each_is_free_of_warnings_and_its_control_changes_its_picture() {
    for (engine, setting) in [
        ("gamemaker", "amount=1"),
        ("love", "amount=1"),
        ("godot", "amount=1"),
        ("three", "paint=0,0,1"),
        ("shadertoy", "speed=3"),
        ("glsl", "speed=3"),
    ] {
        let folder = Folder::new();
        let blank = repository().join("crates/effects/blank").join(engine);
        folder.copy_in(&blank, "copy");
        folder.run("check copy --deny warnings");
        let [usual, changed] =
            ["", setting].map(|it| folder.render(&format!("copy --size 96x54 --time 1 {it}")));
        assert!(agreement(&usual, &changed, 2) < 0.95, "{engine}");
    }
}
