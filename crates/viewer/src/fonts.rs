//! The system's fonts, for the scripts that the window's own fonts lack.

use std::collections::HashSet;
use std::sync::mpsc::{self, Sender};

use ab_glyph::{Font, FontRef};
use eframe::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use eframe::egui::{Context, FontData, FontFamily, FontId, Plugin, Shape};
use fontdb::{Database, FaceInfo, Style, Weight};

/// Each system's own for Chinese, Japanese and Korean. Any other that has a character will do.
const PREFERRED: [&str; 8] = [
    "Microsoft YaHei",
    "Yu Gothic",
    "Malgun Gothic",
    "Hiragino Sans",
    "Apple SD Gothic Neo",
    "Noto Sans CJK",
    "Source Han Sans",
    "Noto Sans",
];

/// Watches what is drawn. Reading the system's fonts is slow, so it waits until one is needed.
#[derive(Default)]
pub struct Fallback {
    seen: HashSet<char>,
    finder: Option<Sender<Vec<char>>>,
}

impl Plugin for Fallback {
    fn debug_name(&self) -> &'static str {
        "fallback fonts"
    }

    fn on_end_pass(&mut self, context: &Context) {
        let mut missing = Vec::new();
        let layers = context.memory(|memory| Vec::from_iter(memory.layer_ids()));
        context.graphics(|graphics| {
            let lists = layers.iter().filter_map(|&layer| graphics.get(layer));
            for clipped in lists.flat_map(|list| list.all_entries()) {
                if let Shape::Text(text) = &clipped.shape {
                    let others = text.galley.text().chars().filter(|it| !it.is_ascii());
                    missing.extend(others.filter(|&it| self.seen.insert(it)));
                }
            }
        });
        let font = FontId::monospace(12.0);
        missing.retain(|&it| !context.fonts_mut(|fonts| fonts.has_glyph(&font, it)));
        if !missing.is_empty() {
            let finder = self.finder.get_or_insert_with(|| start(context.clone()));
            finder.send(missing).ok();
        }
    }
}

fn start(context: Context) -> Sender<Vec<char>> {
    let (finder, wanted) = mpsc::channel::<Vec<char>>();
    std::thread::spawn(move || {
        let mut system = Database::new();
        system.load_system_fonts();
        let mut faces = Vec::from_iter(system.faces());
        faces.sort_by_cached_key(|face| rank(face));
        let mut added = HashSet::new();
        for mut missing in wanted {
            for face in &faces {
                if missing.is_empty() {
                    break;
                }
                system.with_face_data(face.id, |bytes, index| {
                    if strike_off(&mut missing, bytes, index) && added.insert(face.id) {
                        context.add_font(last_resort(&face.post_script_name, bytes, index));
                        context.request_repaint();
                    }
                });
            }
        }
    });
    finder
}

fn rank(face: &FaceInfo) -> impl Ord + use<> {
    let is_of = |family: &&str| face.families.iter().any(|it| it.0.starts_with(family));
    (
        face.style != Style::Normal,
        PREFERRED.iter().position(is_of).unwrap_or(usize::MAX),
        face.weight.0.abs_diff(Weight::NORMAL.0),
        face.post_script_name.clone(),
    )
}

/// Removes the characters that a face has outlines for, and says whether there were any.
fn strike_off(missing: &mut Vec<char>, bytes: &[u8], index: u32) -> bool {
    let Ok(face) = FontRef::try_from_slice_and_index(bytes, index) else {
        return false;
    };
    let before = missing.len();
    missing.retain(|&character| {
        let glyph = face.glyph_id(character);
        glyph.0 == 0 || face.outline(glyph).is_none()
    });
    missing.len() < before
}

fn last_resort(name: &str, bytes: &[u8], index: u32) -> FontInsert {
    let data = FontData {
        index,
        ..FontData::from_owned(bytes.to_vec())
    };
    let families = [FontFamily::Proportional, FontFamily::Monospace].map(|family| {
        let priority = FontPriority::Lowest;
        InsertFontFamily { family, priority }
    });
    FontInsert::new(name, data, families.into())
}
