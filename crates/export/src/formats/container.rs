//! Whether a video's container was closed. ffmpeg fills in its sizes last, and exits with 0 even if
//! it could not.

use std::io::{self, Read, Seek, SeekFrom};

/// Its boxes fill it exactly, and the index and the frames are among them.
pub(super) fn is_whole_mp4(mut file: impl Read + Seek, length: u64) -> io::Result<bool> {
    let (mut at, mut names) = (0u64, Vec::new());
    while at < length {
        file.seek(SeekFrom::Start(at))?;
        let size = number(&mut file, 4)?;
        names.push((number(&mut file, 4)? as u32).to_be_bytes());
        match if size == 1 {
            number(&mut file, 8)?
        } else {
            size
        } {
            0..8 => return Ok(false),
            size => at = at.saturating_add(size),
        }
    }
    Ok(at == length && names.contains(b"moov") && names.contains(b"mdat"))
}

/// Its header and its segment fill it exactly.
pub(super) fn is_whole_webm(mut file: impl Read + Seek, length: u64) -> io::Result<bool> {
    let mut at = 0;
    for id in [0x1a45_dfa3, 0x1853_8067] {
        file.seek(SeekFrom::Start(at))?;
        // A size has one more byte for each zero before its first set bit.
        let (found, first) = (number(&mut file, 4)?, number(&mut file, 1)?);
        let more = (first as u8).leading_zeros();
        if found != id || more > 7 {
            return Ok(false);
        }
        let size = ((first & (0x7f >> more)) << (8 * more)) | number(&mut file, more as usize)?;
        at = file.stream_position()? + size;
    }
    Ok(at == length)
}

fn number(file: &mut impl Read, bytes: usize) -> io::Result<u64> {
    let mut big_endian = [0; 8];
    file.read_exact(&mut big_endian[8 - bytes..])?;
    Ok(u64::from_be_bytes(big_endian))
}
