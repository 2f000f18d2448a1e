//! `shadewright new blank`.

use shadewright_scene::Engine;

use crate::support::Folder;

#[test]
fn every_engine_has_one() {
    let folder = Folder::new();
    let names = Engine::all().map(|it| it.name());
    for (at, engine) in names.chain(["godot@3"]).enumerate() {
        folder
            .run(&format!("new blank own{at} --engine {engine}"))
            .succeeds();
        let info = folder
            .run(&format!("info own{at} --format json"))
            .succeeds()
            .json();
        let found = info["shaders"][0]["engine"].as_str().unwrap();
        assert!(found.starts_with(engine), "{found} for {engine}");
    }
}

#[test]
fn it_replaces_nothing_unless_told_to() {
    let folder = Folder::new();
    folder.run("new blank own").succeeds();
    let blank = folder.read("own/shader.frag");
    folder.write("own/shader.frag", "mine");
    folder
        .run("new blank own --engine glsl")
        .fails(1, &["exists already"]);
    assert_eq!(folder.read("own/shader.frag"), b"mine");
    folder.run("new blank own --engine glsl --force").succeeds();
    assert_eq!(folder.read("own/shader.frag"), blank);
    folder
        .run("new blank other --engine unity")
        .fails(2, &["unity", "gamemaker"]);
}
