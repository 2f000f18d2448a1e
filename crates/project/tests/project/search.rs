use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use shadewright_source::Files;

use crate::*;

const FRAGMENT: &str = "void main() { gl_FragColor = vec4(1.0); }";
const VERTEX: &str = "void main() { gl_Position = vec4(1.0); }";

/// Counts the names that listings give out.
struct Counting<'a>(Overlay<'a>, AtomicUsize);

impl Files for Counting<'_> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        self.0.open(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let entries = self.0.list(folder)?;
        self.1.fetch_add(entries.len(), Ordering::Relaxed);
        Ok(entries)
    }
}

#[test]
fn a_folder_is_not_listed_again_for_each_file() {
    let names_listed = |pairs: usize| {
        let mut files = Counting(Overlay::default(), AtomicUsize::new(0));
        for number in 0..pairs {
            files.0.insert(format!("fx/s{number}.frag"), FRAGMENT);
            files.0.insert(format!("fx/s{number}.vert"), VERTEX);
        }
        let project = Project::default();
        let shaders = project.search(&files, "fx".as_ref()).unwrap().shaders;
        assert_eq!(shaders.len(), pairs);
        for shader in shaders {
            let stages = project
                .stages(&files, &shader.address.input(), None)
                .unwrap();
            assert_eq!(stages.texts().count(), 2);
            assert_eq!(project.root(&files, &shader.address.file), None);
        }
        files.1.into_inner()
    };
    assert!(names_listed(200) <= 10 * names_listed(20));
}

#[test]
fn each_stage_is_in_some_pair() {
    let names = [
        "a.fs", "a.vert", "a.vs", "bVS.glsl", "b_.txt", "bvs.vert", "bxs.glsl",
    ];
    let files = names.map(|name| {
        (
            name,
            if name.contains("xs") || name == "a.fs" {
                FRAGMENT
            } else {
                VERTEX
            },
        )
    });
    let found = Project::default()
        .search(&game(&files), "".as_ref())
        .unwrap();
    let inputs = Vec::from_iter(found.shaders.iter().map(|it| it.address.to_string()));
    assert_eq!(inputs, ["a.fs", "a.vs", "bVS.glsl", "bvs.vert", "bxs.glsl"]);
    assert_eq!(found.left_out[0].0, Path::new("b_.txt"));
}

#[test]
fn a_games_root_is_the_nearest_folder_with_a_project_file() {
    for marker in [
        "My.YYP",
        "project.godot",
        "main.lua",
        "package.json",
        ".git/HEAD",
    ] {
        let marker = format!("all/game/{marker}");
        let game = game(&[
            ("all/.git/HEAD", ""),
            (&marker, ""),
            ("all/game/fx/a.glsl", ""),
        ]);
        let root = Project::default().root(&game, "all/game/fx/a.glsl".as_ref());
        assert_eq!(root, Some("all/game".into()), "{marker}");
    }
}

#[test]
fn a_changed_script_is_read_again() {
    let script = "import f from './f.glsl'; x = { fragmentShader: f }";
    let (mut game, project) = (
        game(&[("a.js", script), ("f.glsl", "old")]),
        Project::default(),
    );
    for text in ["old", "new"] {
        game.insert("f.glsl", text);
        let (material, _) = project.open(&game, "a.js".as_ref(), None).unwrap();
        assert_eq!(
            material
                .shader()
                .unwrap()
                .stages
                .texts()
                .next()
                .unwrap()
                .code(),
            text
        );
    }
}
