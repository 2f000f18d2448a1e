//! The HTML report, and the pictures beside it.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use shadewright_export::Guard;
use shadewright_frame::{Rect, Size};

use super::difference::Difference;
use super::suite::safe_name;
use super::writer::{Role, Writer};
use super::{TestCase, Tested, Verdict};
use crate::{Error, Picture};

const PAGE: &str = "report.html";
const HEAD: &str = include_str!("head.html");

/// What there is to show of one case.
#[derive(Default)]
pub(super) struct ReportEntry {
    /// Names its files.
    pub stem: String,
    /// The case as it is written.
    pub text: String,
    pub picture: Option<Picture>,
    /// The reference, if the picture differs from it.
    pub change: Option<(Picture, Difference)>,
}

/// Pictures are written as they come, and only their HTML is kept.
pub(super) struct Report<'a> {
    folder: PathBuf,
    writer: &'a Writer<'a>,
    /// The stems in use, in lower case.
    stems: HashSet<String>,
    sections: Vec<(Verdict, String)>,
}

fn page_guard() -> Guard {
    // Its styles may be an earlier release's.
    let start = HEAD.split("<style>").next().unwrap_or(HEAD);
    let is_report = move |path: &Path| {
        let mut found = vec![0; start.len()];
        let read = File::open(path).and_then(|mut file| file.read_exact(&mut found));
        read.is_ok() && found == start.as_bytes()
    };
    Guard::default().replacing_only(
        is_report,
        "it exists, and is not an earlier report; choose another folder with -o",
    )
}

impl<'a> Report<'a> {
    pub fn new(folder: &Path, writer: &'a Writer) -> Result<Self, Error> {
        (page_guard().check(&folder.join(PAGE))).map_err(Error::output)?;
        Ok(Self {
            folder: folder.into(),
            writer,
            stems: HashSet::new(),
            sections: Vec::new(),
        })
    }

    /// Also tells the case where its pictures are.
    pub fn add(&mut self, case: &mut TestCase, entry: ReportEntry) -> Result<(), Error> {
        let stem = self.unused_stem(&case.scene, &entry.stem);
        let [old, new, changed] = ["old", "new", "diff"].map(|kind| format!("{stem}.{kind}.png"));
        for path in [&old, &new, &changed].map(|name| self.folder.join(name)) {
            // An earlier run's picture would pass for this one's. A file that must stay is no fault.
            let _ = self.writer.guard(&path, Role::Report).remove(&path);
        }
        if case.verdict == Verdict::Passed {
            return Ok(());
        }
        let mut figures = String::new();
        if let Some(picture) = entry.picture {
            let save = |picture: &Picture, name: &str| {
                let path = self.folder.join(name);
                (self.writer.write(picture, &path, Role::Report)).map(|()| path)
            };
            case.picture = Some(save(&picture, &new)?);
            figures = match entry.change {
                None => figure("Now", &new, ""),
                Some((reference, difference)) => {
                    let frame = frame(difference.bounds, difference.picture.size);
                    save(&reference, &old)?;
                    case.difference = Some(save(&difference.picture, &changed)?);
                    let beneath = format!(r#"<img class="other" src="{}" alt="">"#, escape(&old));
                    figure("Reference", &old, "")
                        + &figure("Now; point at it for the reference", &new, &beneath)
                        + &figure(
                            &format!("{} pixels differ", case.differing),
                            &changed,
                            &frame,
                        )
                }
            };
        }
        let section = section(case, &figures, &entry.text);
        self.sections.push((case.verdict, section));
        Ok(())
    }

    /// Scenes in different folders often have one name.
    fn unused_stem(&mut self, scene: &Path, stem: &str) -> String {
        let folder = scene.parent().and_then(Path::file_name);
        let folder = folder.map(|folder| folder.to_string_lossy() + "-");
        let stem = safe_name(&format!("{}{stem}", folder.unwrap_or_default()));
        let mut unused = stem.clone();
        for number in 2.. {
            if self.stems.insert(unused.to_lowercase()) {
                break;
            }
            unused = format!("{stem}-{number}");
        }
        unused
    }

    /// Writes the page, and gives its path.
    pub fn finish(mut self, tested: &Tested) -> Result<PathBuf, Error> {
        let summary = tested.summary();
        let mut page = format!("{HEAD}<title>{summary}</title>\n<h1>{summary}</h1>\n");
        self.sections
            .sort_by_key(|&(verdict, _)| verdict != Verdict::Failed);
        page.extend(self.sections.into_iter().map(|(_, section)| section));
        page += "<ul>\n";
        let passed = (tested.cases.iter()).filter(|case| case.verdict == Verdict::Passed);
        page.extend(passed.map(|case| format!("<li>{}</li>\n", heading(case))));
        page += "</ul>\n</html>\n";
        let written = page_guard().write_all(&self.folder, &[(PAGE, page.as_bytes())]);
        written.map_err(Error::output)?;
        Ok(self.folder.join(PAGE))
    }
}

fn heading(case: &TestCase) -> String {
    let verdict = case.verdict;
    format!(
        r#"<b class="{verdict}">{verdict}</b> {}"#,
        escape(&case.title())
    )
}

fn section(case: &TestCase, figures: &str, text: &str) -> String {
    let mut html = format!(
        "<section>\n<h2>{}</h2>\n<div>{figures}</div>\n",
        heading(case)
    );
    for message in &case.messages {
        html += &format!("<pre>{}</pre>\n", escape(&message.to_string()));
    }
    if !text.is_empty() {
        let text = escape(text);
        html += &format!("<details><summary>The test</summary><pre>{text}</pre></details>\n");
    }
    html + "</section>\n"
}

/// `file` holds only letters, digits, `_`, `-` and `.`, so it is a relative address as it stands.
fn figure(caption: &str, file: &str, overlay: &str) -> String {
    let file = escape(file);
    format!(
        r#"<figure><a href="{file}"><img src="{file}" alt="{caption}" loading="lazy">{overlay}</a><figcaption>{caption}</figcaption></figure>"#
    )
}

/// A box round the differences, which could be too few to see.
fn frame(bounds: Rect, Size { width, height }: Size) -> String {
    let percent = |part: u32, whole: u32| 100.0 * f64::from(part) / f64::from(whole);
    format!(
        r#"<span style="left:{:.2}%;top:{:.2}%;width:{:.2}%;height:{:.2}%"></span>"#,
        percent(bounds.x, width),
        percent(bounds.y, height),
        percent(bounds.size.width, width),
        percent(bounds.size.height, height),
    )
}

fn escape(text: &str) -> String {
    let entities = [
        ('&', "&amp;"),
        ('<', "&lt;"),
        ('>', "&gt;"),
        ('"', "&quot;"),
        ('\'', "&#39;"),
    ];
    let replace = |text: String, (from, to)| text.replace(from, to);
    entities.into_iter().fold(text.into(), replace)
}
