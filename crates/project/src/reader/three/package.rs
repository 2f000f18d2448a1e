//! Where a project's bundler and its server find files, and which Three.js it has.

use std::path::{Path, PathBuf};

use serde_json_lenient::Value as Json;
use shadewright_source::{Files, enclosing, read_text, tidy};

use super::page::{Page, is_page};
use crate::Kind;

/// What a page is taken to run on, if its project does not say.
const NEWEST: u32 = 188;
/// The release from which a colour written in hex is made linear.
pub(super) const COLOUR_MANAGEMENT: u32 = 152;
/// The folders whose files servers and bundlers put at the top of a site.
const SERVED: [&str; 7] = ["", "public", "static", "assets", "src", "dist", "docs"];
/// How far above a script its page is looked for.
const MOST_LEVELS: usize = 4;

#[derive(Default)]
pub(super) struct Package {
    /// The folder of the nearest `package.json`.
    root: Option<PathBuf>,
    /// That of its `three`.
    pub own_release: Option<u32>,
    /// What the start of an import stands for.
    aliases: Vec<(String, PathBuf)>,
}

fn is_file(files: &dyn Files, path: &Path) -> bool {
    files.list(path).is_err() && files.open(path).is_ok()
}

fn json(files: &dyn Files, path: &Path) -> Option<Json> {
    serde_json_lenient::from_str(read_text(files, path).ok()?.trim_start_matches('\u{feff}')).ok()
}

/// The 150 of `^0.150.1`.
fn release(version: &str) -> Option<u32> {
    version
        .split_once("0.")?
        .1
        .split('.')
        .next()?
        .parse()
        .ok()
        .filter(|it| *it >= 10)
}

/// The pairs in a bundler's `alias: { "@": path.resolve(__dirname, "src") }`.
fn bundlers_aliases(text: &str) -> Vec<(&str, &str)> {
    let table = text
        .split_once("alias")
        .and_then(|it| it.1.split_once('{')?.1.split_once('}'));
    let lines = table.into_iter().flat_map(|it| it.0.lines());
    let pairs = lines.filter_map(|line| {
        let (name, rest) = line.split_once(':')?;
        let folder = rest.split(['\'', '"', '`']).skip(1).step_by(2).last()?;
        Some((
            name.trim_matches([' ', '\t', '\'', '"']),
            folder.trim_start_matches('/'),
        ))
    });
    pairs.collect()
}

impl Package {
    pub fn of(files: &dyn Files, script: &Path) -> Self {
        let mut manifests = enclosing(script).into_iter();
        let Some((manifest, root)) =
            manifests.find_map(|it| Some((json(files, &it.join("package.json"))?, it)))
        else {
            return Self::default();
        };
        let installed = json(files, &root.join("node_modules/three/package.json"));
        let asked = ["dependencies", "devDependencies"].map(|it| &manifest[it]["three"]);
        let versions = installed.iter().map(|it| &it["version"]).chain(asked);
        let own_release = versions.filter_map(Json::as_str).find_map(release);
        let mut aliases = Vec::new();
        let mut add = |base: &Path, name: &str, folder: &str| {
            aliases.push((
                name.trim_end_matches(['*', '/']).to_owned(),
                base.join(folder.trim_end_matches('*')),
            ));
        };
        let configurations = ["tsconfig.json", "tsconfig.app.json", "jsconfig.json"];
        for options in configurations
            .iter()
            .filter_map(|it| json(files, &root.join(it)))
        {
            let options = &options["compilerOptions"];
            let base = root.join(options["baseUrl"].as_str().unwrap_or_default());
            for (name, folders) in options["paths"].as_object().into_iter().flatten() {
                folders[0]
                    .as_str()
                    .into_iter()
                    .for_each(|it| add(&base, name, it));
            }
            options["baseUrl"]
                .as_str()
                .into_iter()
                .for_each(|_| add(&base, "", ""));
        }
        for (name, folder) in manifest["imports"].as_object().into_iter().flatten() {
            folder
                .as_str()
                .into_iter()
                .for_each(|it| add(&root, name, it));
        }
        for name in [
            "vite.config.js",
            "vite.config.ts",
            "vite.config.mjs",
            "webpack.config.js",
        ] {
            let text = read_text(files, &root.join(name)).unwrap_or_default();
            bundlers_aliases(&text)
                .into_iter()
                .for_each(|it| add(&root, it.0, it.1));
        }
        for (name, folder) in [("@", "src"), ("@", ""), ("~", "src"), ("~", "")] {
            add(&root, name, folder);
        }
        Self {
            root: Some(root),
            own_release,
            aliases,
        }
    }

    pub fn release(&self) -> u32 {
        self.own_release.unwrap_or(NEWEST)
    }

    pub fn manages_colour(&self) -> bool {
        self.release() >= COLOUR_MANAGEMENT
    }

    /// The file that an import names, as a bundler finds it. `None` for a library.
    pub fn resolve(&self, files: &dyn Files, from: &Path, name: &str) -> Option<PathBuf> {
        // Bundlers take a loader before an exclamation mark, and options after a question mark.
        let name = name.rsplit('!').next()?.split('?').next()?;
        if name.contains("://") || is_library(name) {
            return None;
        }
        let beside = tidy(&from.parent()?.join(name));
        if name.starts_with('.') {
            return Some(completed(files, &beside).unwrap_or(beside));
        }
        let aliased = self.aliases.iter().filter_map(|(start, folder)| {
            let rest = name.strip_prefix(start.as_str())?;
            let is_whole = start.is_empty() || rest.is_empty() || rest.starts_with('/');
            is_whole.then(|| folder.join(rest.trim_start_matches('/')))
        });
        let is_script = Kind::of(&beside) == Kind::Script || beside.extension().is_none();
        // A package's scripts are too large to read, unless they are there to hold shaders.
        let lower = name.to_lowercase();
        let is_read = !is_script
            || name.starts_with('/')
            || lower.contains("glsl")
            || lower.contains("shaders");
        let folders = enclosing(from).into_iter().filter(|_| is_read);
        let packaged = folders.map(|it| match name.strip_prefix('/') {
            Some(rest) => it.join(rest),
            None => it
                .join("node_modules")
                .join(name.replace("three/addons", "three/examples/jsm")),
        });
        let found = aliased
            .chain(packaged)
            .find_map(|it| completed(files, &tidy(&it)));
        found.or((!is_script).then_some(beside))
    }

    /// The file of a `<script src>`, unless it is a library's.
    pub fn script_of_page(&self, files: &dyn Files, page: &Path, name: &str) -> Option<PathBuf> {
        let name = format!("./{}", name.trim_start_matches('/'));
        let path = self
            .resolve(files, page, &name)
            .filter(|_| ![".min.", "bundle"].iter().any(|it| name.contains(it)));
        path.filter(|it| is_file(files, it))
    }

    /// The folders from a file's up to its project's.
    fn folders_above(&self, file: &Path) -> Vec<PathBuf> {
        let mut folders = enclosing(file);
        let own = folders.iter().position(|it| Some(it) == self.root.as_ref());
        folders.truncate(own.map_or(MOST_LEVELS, |it| it + 1));
        folders
    }

    /// The nearest pages that may be a script's.
    pub fn pages_around(&self, files: &dyn Files, script: &Path) -> Vec<PathBuf> {
        self.nearest_pages(files, script, |_| true)
    }

    /// The nearest that have it in a `<script src>`.
    pub fn pages_loading(&self, files: &dyn Files, script: &Path) -> Vec<PathBuf> {
        let own = tidy(script);
        self.nearest_pages(files, script, |page| {
            self.scripts_of(files, page).contains(&own)
        })
    }

    /// The files of a page's `<script src>` tags.
    pub fn scripts_of(&self, files: &dyn Files, page: &Path) -> Vec<PathBuf> {
        let text = shadewright_source::read_text(files, page).unwrap_or_default();
        let names = Page::of(&text).sources.into_iter();
        let paths = names.filter_map(|it| self.script_of_page(files, page, &it));
        paths.map(|it| tidy(&it)).collect()
    }

    fn nearest_pages(
        &self,
        files: &dyn Files,
        script: &Path,
        is_wanted: impl Fn(&Path) -> bool,
    ) -> Vec<PathBuf> {
        let folders = self.folders_above(script).into_iter();
        let mut pages = folders
            .flat_map(|it| SERVED.map(|served| it.join(served)))
            .map(|folder| {
                let mut own = files.list(&folder).unwrap_or_default();
                own.retain(|it| is_page(it) && is_wanted(it));
                own.sort();
                own
            });
        pages.find(|it| !it.is_empty()).unwrap_or_default()
    }

    /// The file that is served under a name to those scripts and pages. `None` is one on the web.
    pub fn asset(&self, files: &dyn Files, users: &[&Path], name: &str) -> Option<PathBuf> {
        let name = name
            .split(['?', '#'])
            .next()
            .filter(|it| !it.contains(':') && !it.starts_with("//"))?;
        let folders = users.iter().flat_map(|it| self.folders_above(it));
        // A browser goes no higher than the top of the site.
        let names = [
            name.trim_start_matches('/'),
            name.trim_start_matches(['.', '/']),
        ];
        let folders = folders.flat_map(|it| SERVED.map(|served| it.join(served)));
        let mut paths = folders
            .flat_map(|it| names.map(|name| tidy(&it.join(name))))
            .peekable();
        let first = paths.peek().cloned();
        paths.find(|it| is_file(files, it)).or(first)
    }
}

/// Whether it is Three.js's own build, which a project may keep a copy of.
pub(super) fn is_library(name: &str) -> bool {
    let mut words = name.rsplit(['/', '\\']).next().unwrap_or(name).split('.');
    let (first, second) = (words.next().unwrap_or_default(), words.next());
    first == "three"
        && (name.starts_with(['.', '/']) && second.is_some()
            || name.contains("build")
            || name == "three")
        || first == "Three" && name.contains("src")
}

/// A path as it is, or with an extension or an index file added.
fn completed(files: &dyn Files, path: &Path) -> Option<PathBuf> {
    let extensions = Kind::Script
        .extensions()
        .iter()
        .filter(|it| !it.starts_with("htm"));
    let longer = extensions.chain(&["glsl"]).flat_map(|extension| {
        let mut longer = path.to_path_buf().into_os_string();
        longer.push(format!(".{extension}"));
        // TypeScript is imported by the name that it will be compiled to.
        let renamed = (Kind::of(path) == Kind::Script).then(|| path.with_extension(extension));
        [
            renamed.unwrap_or(longer.into()),
            path.join(format!("index.{extension}")),
        ]
    });
    [path.into()]
        .into_iter()
        .chain(longer)
        .find(|it| is_file(files, it))
}
