//! Palettes that are not text.

use std::collections::HashSet;
use std::io::Cursor;

use super::Colours;

const CUT_SHORT: &str = "the palette is damaged or cut short";

/// `None` if the bytes are in none of these formats.
pub(super) fn read(bytes: &[u8], extension: &str) -> Option<Colours> {
    let whole = |colours: Option<_>| colours.ok_or(CUT_SHORT.to_owned());
    let is_table = extension == "act" || extension == "pal" && bytes.contains(&0);
    Some(match bytes {
        [b'A', b'S', b'E', b'F', ..] => swatch_exchange(bytes).unwrap_or(whole(None)),
        [b'R', b'I', b'F', b'F', ..] if bytes.get(8..12) == Some(b"PAL ") => whole(riff(bytes)),
        [0x89, b'P', b'N', b'G', ..] => picture(bytes).map_err(|cause| cause.to_string()),
        // Adobe's colour table may end with a count; emulators' tables have 64 or 512 colours.
        _ if is_table && [192, 768, 772, 1536].contains(&bytes.len()) && !is_utf_16(bytes) => {
            let counted = bytes.get(768..770).filter(|_| bytes.len() == 772);
            let count = counted.map_or(512, |it| u16::from_be_bytes([it[0], it[1]]).min(256));
            let colours = bytes.chunks_exact(3).take(count.into());
            Ok(colours.map(opaque).collect())
        }
        [_, _, _, _, 0xe0, 0xa5, ..] => whole(aseprite(bytes)),
        _ => return None,
    })
}

fn is_utf_16(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xff\xfeJ\0") || bytes.starts_with(b"\xfe\xff\0J")
}

fn opaque(rgb: &[u8]) -> [u8; 4] {
    [rgb[0], rgb[1], rgb[2], u8::MAX]
}

/// Takes the first bytes off a slice.
fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

/// Microsoft's `.pal`.
fn riff(bytes: &[u8]) -> Option<Vec<[u8; 4]>> {
    let mut rest = bytes.get(22..)?;
    let count = u16::from_le_bytes(take(&mut rest)?);
    (0..count)
        .map(|_| Some(opaque(&take::<4>(&mut rest)?)))
        .collect()
}

/// Adobe's `.ase`: blocks, of which some are a name, a colour model and its channels.
fn swatch_exchange(bytes: &[u8]) -> Option<Colours> {
    let (mut rest, mut colours) = (bytes.get(8..)?, Vec::new());
    for _ in 0..u32::from_be_bytes(take(&mut rest)?) {
        let (kind, length) = (take(&mut rest)?, u32::from_be_bytes(take(&mut rest)?));
        let mut block = rest.split_off(..length as usize)?;
        if kind != [0, 1] {
            continue;
        }
        let name = u16::from_be_bytes(take(&mut block)?);
        block.split_off(..2 * usize::from(name))?;
        let model = take::<4>(&mut block)?;
        let mut channel = || Some((f32::from_be_bytes(take(&mut block)?) * 255.0).round() as u8);
        colours.push(opaque(&match &model {
            b"RGB " => [channel()?, channel()?, channel()?],
            b"Gray" => [channel()?; 3],
            _ => {
                let (number, model) = (colours.len() + 1, model.trim_ascii().escape_ascii());
                return Some(Err(format!("colour {number} is {model}; save it as RGB")));
            }
        }));
    }
    Some(Ok(colours))
}

/// Aseprite's `.ase`. Its first frame has the palette in an old chunk, a new one, or both.
fn aseprite(bytes: &[u8]) -> Option<Vec<[u8; 4]>> {
    let mut frame = bytes.get(128..)?;
    let length = u32::from_le_bytes(take(&mut frame)?) as usize;
    let (mut rest, mut old) = (frame.get(12..length.checked_sub(4)?)?, None);
    while let Some(length) = take(&mut rest).map(u32::from_le_bytes) {
        let mut chunk = rest.split_off(..(length as usize).checked_sub(4)?)?;
        match u16::from_le_bytes(take(&mut chunk)?) {
            0x0004 => old = Some(chunk.get(4..)?.chunks_exact(3).map(opaque).collect()),
            0x2019 => {
                let count = u32::from_le_bytes(take(&mut chunk)?);
                chunk.split_off(..16)?;
                let entry = |_| {
                    let ([flags, _], colour) = (take(&mut chunk)?, take(&mut chunk)?);
                    if flags & 1 == 1 {
                        let name = u16::from_le_bytes(take(&mut chunk)?);
                        chunk.split_off(..usize::from(name))?;
                    }
                    Some(colour)
                };
                return (0..count).map(entry).collect();
            }
            _ => {}
        }
    }
    old
}

/// Every pixel of a strip; of a larger picture, each colour once, in reading order.
fn picture(bytes: &[u8]) -> Result<Vec<[u8; 4]>, png::DecodingError> {
    const MOST_BYTES: usize = 1 << 26;
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    let mut reader = decoder.read_info()?;
    let size = reader.output_buffer_size().filter(|&it| it <= MOST_BYTES);
    let mut samples = vec![0; size.ok_or(png::DecodingError::LimitsExceeded)?];
    let frame = reader.next_frame(&mut samples)?;
    let pixels = samples[..frame.buffer_size()].chunks_exact(frame.color_type.samples());
    let colours = pixels.map(|pixel| match *pixel {
        [grey, alpha] => [grey, grey, grey, alpha],
        _ => [pixel[0], pixel[1], pixel[2], pixel[3]],
    });
    let (is_strip, mut seen) = (frame.width.min(frame.height) == 1, HashSet::new());
    Ok(colours.filter(|it| is_strip || seen.insert(*it)).collect())
}
