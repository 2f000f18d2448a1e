//! MP4 and WebM, through the user's ffmpeg.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};

use super::container::{is_whole_mp4, is_whole_webm};
use crate::error::Failure;
use crate::rows::{Layout, Rows};
use crate::{Export, FileFormat};

/// Converts with BT.709 and says so, since players otherwise guess and shift the colours.
const TO_BT709: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd";
const BT709_TAGS: [&str; 8] = [
    "-colorspace",
    "bt709",
    "-color_primaries",
    "bt709",
    "-color_trc",
    "iec61966-2-1",
    "-color_range",
    "tv",
];

pub(super) fn write(export: &Export, rows: &mut Rows, path: &Path) -> Result<(), Failure> {
    let alpha = export.transparent && export.destination.format() == FileFormat::WebM;
    // A file, since a pipe that nobody reads meanwhile could fill and stall ffmpeg.
    let mut log = tempfile::tempfile()?;
    let mut ffmpeg = command(export, alpha, path)
        .stderr(log.try_clone()?)
        .spawn()
        .map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Failure::NoFfmpeg,
            _ => Failure::Ffmpeg(error.to_string()),
        })?;
    let input = ffmpeg.stdin.take().expect("its input is a pipe");
    let layout = if alpha { Layout::Rgba8 } else { Layout::Rgb8 };
    let sent = rows.pipe(export.frames.len(), layout, input);
    if matches!(sent, Err(Failure::SourceStopped)) {
        ffmpeg.kill()?;
    }
    let status = ffmpeg.wait()?;
    let mut said = Vec::new();
    log.rewind()?;
    log.take(4096).read_to_end(&mut said)?;
    let said = format!("\n{}", String::from_utf8_lossy(&said));
    let said = said.trim_end();
    // POSIX lets a program that is missing be reported this way too, as it is under an emulator.
    if status.code() == Some(127) && said.is_empty() {
        return Err(Failure::NoFfmpeg);
    }
    if !status.success() {
        return Err(Failure::Ffmpeg(format!("{status}{said}")));
    }
    match sent.is_ok() && is_whole(export, path)? {
        true => Ok(()),
        false => Err(Failure::BrokenVideo(said.into())),
    }
}

/// Whether the file is closed, and every frame can be read back from it.
fn is_whole(export: &Export, path: &Path) -> io::Result<bool> {
    let file = File::open(path)?;
    let is_closed = match (export.destination.format(), file.metadata()?.len()) {
        (FileFormat::Mp4, length) => is_whole_mp4(file, length),
        (_, length) => is_whole_webm(file, length),
    };
    if !is_closed.unwrap_or(false) {
        return Ok(false);
    }
    let mut list = ffmpeg();
    list.args(["-v", "error", "-xerror", "-i"]).arg(url(path));
    let list = (list.args(["-c", "copy", "-f", "framecrc", "pipe:1"])).output()?;
    let lines = list.stdout.split(|&byte| byte == b'\n');
    let frames = lines.filter(|line| line.starts_with(b"0,")).count();
    Ok(list.status.success() && frames >= export.frames.len())
}

fn ffmpeg() -> Command {
    #[cfg_attr(not(windows), expect(unused_mut))]
    let mut command = Command::new("ffmpeg");
    // `CREATE_NO_WINDOW`. After a double click there is no console, and it would open one.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
    command
}

/// The prefix keeps ffmpeg from reading any path as an option or a protocol.
fn url(path: &Path) -> OsString {
    OsString::from_iter(["file:".as_ref(), path.as_os_str()])
}

fn command(export: &Export, alpha: bool, path: &Path) -> Command {
    let (width, height) = (export.size.width, export.size.height);
    let mut command = ffmpeg();
    command.args(["-v", "error", "-y", "-f", "rawvideo"]);
    command.args(["-pixel_format", if alpha { "rgba" } else { "rgb24" }]);
    command.args(["-video_size", &format!("{width}x{height}")]);
    command.args(["-framerate", &export.fps.to_string(), "-i", "pipe:0"]);
    // The codec is ffmpeg's default for the container: H.264 and VP9 in the usual builds.
    if export.destination.format() == FileFormat::Mp4 {
        // H.264 needs even sides, so the last column or row is repeated.
        let (right, bottom) = (width % 2, height % 2);
        let pad = format!("format=gbrp,pad=iw+{right}:ih+{bottom}");
        let repeat = format!("fillborders=right={right}:bottom={bottom}:mode=smear");
        command.args(["-vf", &format!("{pad},{repeat},{TO_BT709}")]);
        command.args(["-crf", "18", "-movflags", "+faststart", "-f", "mp4"]);
    } else {
        command.args(["-vf", TO_BT709, "-crf", "24", "-b:v", "0"]);
        command.args(["-cpu-used", "4", "-row-mt", "1", "-f", "webm"]);
    }
    command
        .args(["-pix_fmt", if alpha { "yuva420p" } else { "yuv420p" }])
        .args(BT709_TAGS);
    command
        .arg(url(path))
        .stdin(Stdio::piped())
        .stdout(Stdio::null());
    command
}
