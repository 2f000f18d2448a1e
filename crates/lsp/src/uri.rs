//! Between a client's URIs and paths.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

/// What no URI may hold.
#[rustfmt::skip]
const FORBIDDEN: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'[').add(b']')
    .add(b'\\').add(b'^').add(b'`').add(b'{').add(b'|').add(b'}');
const NOT_IN_PATH: &AsciiSet = &FORBIDDEN.add(b'%').add(b'#').add(b'?');

pub(crate) fn escaped(uri: &str) -> String {
    utf8_percent_encode(uri, FORBIDDEN).to_string()
}

/// `None` unless it names a file.
pub(crate) fn to_path(uri: &str) -> Option<PathBuf> {
    path_text(uri, cfg!(windows)).map(PathBuf::from)
}

pub(crate) fn of_path(path: &Path) -> Option<Uri> {
    let path = std::path::absolute(path).ok()?;
    uri_text(path.to_str()?, cfg!(windows)).parse().ok()
}

/// Where a document that is no file, such as a new tab, is imagined to be. Nothing is written there.
pub(crate) fn imagined(uri: &str, language: &str) -> PathBuf {
    let name = uri.rsplit(['/', ':']).next().unwrap_or_default();
    let extension = match language {
        "javascript" | "javascriptreact" => "jsx",
        "typescript" => "ts",
        "typescriptreact" => "tsx",
        "gdshader" | "lua" | "html" | "toml" => language,
        _ => "glsl",
    };
    let folder = String::from_iter(uri.chars().filter(char::is_ascii_alphanumeric));
    let file = Path::new(name).with_extension(extension);
    (std::env::temp_dir().join("unsaved").join(folder)).join(file)
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

fn path_text(uri: &str, is_windows: bool) -> Option<String> {
    let (scheme, rest) = uri.split_once(':')?;
    scheme.eq_ignore_ascii_case("file").then_some(())?;
    let rest = percent_decode_str(rest).decode_utf8_lossy();
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
        None => ("", &*rest),
    };
    let is_local = host.is_empty() || host == "localhost";
    if !is_windows {
        return is_local.then(|| path.into());
    }
    let mut path = match path.strip_prefix('/').filter(|rest| has_drive(rest)) {
        Some(rest) if is_local => rest.to_owned(),
        _ if has_drive(host) || host.is_empty() => format!("{host}{path}"),
        _ => format!("//{host}{path}"),
    };
    if has_drive(&path) {
        path[..1].make_ascii_uppercase();
    }
    Some(path.replace('/', "\\"))
}

fn uri_text(path: &str, is_windows: bool) -> String {
    let escape = |path: &str| utf8_percent_encode(path, NOT_IN_PATH).to_string();
    if !is_windows {
        return format!("file://{}", escape(path));
    }
    let path = path.replace('\\', "/");
    let local = (path.strip_prefix("//?/")).filter(|rest| has_drive(rest));
    let shared = (path.strip_prefix("//?/UNC/")).or(path.strip_prefix("//"));
    match (local, shared) {
        (None, Some(shared)) => format!("file://{}", escape(shared)),
        _ => format!("file:///{}", escape(local.unwrap_or(&path))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_clients_spelling_of_a_windows_path_is_read() {
        for (uri, path) in [
            ("file:///c%3A/My%20Game/a.fsh", r"C:\My Game\a.fsh"),
            (
                "file:///C:/caf%C3%A9/%5Bid%5D/a%23.fsh",
                r"C:\café\[id]\a#.fsh",
            ),
            ("file://c:/a.fsh", r"C:\a.fsh"),
            ("FILE:/c:/a.fsh", r"C:\a.fsh"),
            ("file://localhost/c:/a.fsh", r"C:\a.fsh"),
            ("file://nas/my%20games/a.fsh", r"\\nas\my games\a.fsh"),
            ("file:////nas/games/a.fsh", r"\\nas\games\a.fsh"),
            ("file://wsl%24/Debian/a.fsh", r"\\wsl$\Debian\a.fsh"),
        ] {
            assert_eq!(path_text(uri, true).as_deref(), Some(path));
            let again = uri_text(path, true);
            assert!(again.parse::<Uri>().is_ok(), "{again}");
            assert_eq!(path_text(&again, true).as_deref(), Some(path));
        }
        assert_eq!(uri_text(r"\\?\C:\a b\c", true), "file:///C:/a%20b/c");
        assert_eq!(uri_text(r"\\?\UNC\nas\a\c", true), "file://nas/a/c");
    }

    #[test]
    fn elsewhere_a_path_is_taken_as_it_is() {
        let path = "/c:/100% \\ é?/a.frag";
        assert_eq!(
            path_text(&uri_text(path, false), false).as_deref(),
            Some(path)
        );
        assert_eq!(path_text("untitled:Untitled-1", false), None);
    }
}
