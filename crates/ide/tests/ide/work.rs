//! What a keystroke costs, in files read and in memory kept.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use shadewright_ide::Workspace;
use shadewright_source::{Files, Overlay};

use crate::support::EFFECT;

thread_local!(static HELD: Cell<isize> = const { Cell::new(0) });

/// Counts the bytes that each thread holds.
struct Counting;

#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: each call is handed to the system's allocator as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HELD.set(HELD.get() + layout.size() as isize);
        // SAFETY: the caller's promises are those that it needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size() as isize);
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

struct Watched(Overlay<'static>, Mutex<Vec<PathBuf>>);

impl Files for Watched {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        self.1.lock().unwrap().push(path.into());
        self.0.open(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.0.list(folder)
    }
}

#[test]
fn a_keystroke_reads_only_the_shaders_own_files() {
    let mut saved = Overlay::default();
    let shader = format!("#include \"glow.glsl\"\n{EFFECT} {{ return glow(); }}");
    let texts = [
        ("g/a.glsl", &*shader),
        ("g/glow.glsl", "vec4 glow() { return vec4(1.0); }"),
    ];
    texts.iter().for_each(|it| saved.insert(it.0, it.1));
    saved.insert("g/main.lua", "love.graphics.newShader('a.glsl')");
    saved.insert("g/other.glsl", shader.replace("glow.glsl", "none"));
    let files = Watched(saved, Mutex::default());
    let mut workspace = Workspace::new(&files);
    for (path, text) in texts {
        for typed in [" ", "  "] {
            files.1.lock().unwrap().clear();
            workspace.set(path.as_ref(), &format!("{text}{typed}"));
            let document = workspace.open(path.as_ref());
            assert!(
                document.errors().is_empty() && !document.complete(text.len()).items.is_empty()
            );
        }
        let read = files.1.lock().unwrap();
        assert!(
            read.iter()
                .all(|path| texts.iter().any(|it| path == Path::new(it.0))),
            "{read:?}"
        );
    }
}

#[test]
fn memory_is_level_over_ten_thousand_edits() {
    let saved = Overlay::default();
    let (mut workspace, mut held) = (Workspace::new(&saved), Vec::with_capacity(2));
    for edit in 0..10_000 {
        let shader = format!("void main() {{ float n{edit:05} = 1.0; }}");
        let (path, text) = match edit % 100 {
            0 => ("a.js", format!("m = {{ fragmentShader: `{shader}` }};")),
            _ => ("a.frag", shader),
        };
        workspace.set(path.as_ref(), &text);
        let document = workspace.open(path.as_ref());
        if edit % 100 < 2 {
            assert!(
                document.errors().is_empty()
                    && !document
                        .complete(text.find("1.0").unwrap())
                        .items
                        .is_empty()
            );
        }
        held.extend([999, 9_999].contains(&edit).then(|| HELD.get()));
    }
    assert!(held[1] <= held[0], "{held:?}");
}
