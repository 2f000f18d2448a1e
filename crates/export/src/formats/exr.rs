//! OpenEXR, a block of rows at a time. Values are stored as the shader gave them.

use std::io::{Seek, Write};

use exr::block::writer::ChunksWriter;
use exr::block::{self, UncompressedBlock};
use exr::meta::BlockDescription;
use exr::meta::attribute::{ChannelDescription, LineOrder, SampleType};
use exr::meta::header::Header;
use exr::prelude::Compression;

use crate::Export;
use crate::error::Failure;
use crate::rows::Rows;

/// Each channel's name and its place in a pixel, in the alphabetical order that EXR requires.
const CHANNELS: [(&str, usize); 4] = [("A", 3), ("B", 2), ("G", 1), ("R", 0)];

pub(super) fn write(
    export: &Export,
    rows: &mut Rows,
    out: impl Write + Seek,
) -> Result<(), Failure> {
    let channels = if export.transparent {
        &CHANNELS[..]
    } else {
        &CHANNELS[1..]
    };
    let described = channels
        .iter()
        .map(|&(name, _)| ChannelDescription::named(name, SampleType::F32));
    let size = (export.size.width as usize, export.size.height as usize);
    let mut header = Header::new("picture".into(), size, described.collect()).with_encoding(
        Compression::ZIP16,
        BlockDescription::ScanLines,
        LineOrder::Increasing,
    );
    // Readers look for the colour channels in a layer with no name.
    header.own_attributes.layer_name = None;

    let check_header = true;
    block::write(
        out,
        [header].into_iter().collect(),
        check_header,
        |meta, chunks| {
            let mut compressor = chunks.sequential_blocks_compressor(&meta);
            for (number, index) in meta.enumerate_ordered_header_block_indices() {
                let mut data = Vec::new();
                for _ in 0..index.pixel_size.height() {
                    let row = rows.next_row().map_err(|_| exr::error::Error::Aborted)?;
                    for &(_, channel) in channels {
                        data.extend(row.colours().flat_map(|pixel| pixel[channel].to_ne_bytes()));
                    }
                }
                compressor.compress_block(number, UncompressedBlock { index, data })?;
            }
            Ok(())
        },
    )?;
    Ok(())
}
