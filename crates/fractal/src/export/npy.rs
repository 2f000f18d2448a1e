//! Counts as a NumPy array.

use shadewright_frame::Size;

use crate::Counts;

/// The start of a version 1.0 file of int64, with the shape (height, width).
pub fn header(size: Size) -> Vec<u8> {
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    const LENGTH: usize = 128;
    let Size { width, height } = size;
    let text =
        format!("{{'descr': '<i8', 'fortran_order': False, 'shape': ({height}, {width}), }}");
    let rest = (LENGTH - MAGIC.len() - 2) as u16;
    let mut header = [MAGIC, &rest.to_le_bytes(), text.as_bytes()].concat();
    header.resize(LENGTH - 1, b' ');
    header.push(b'\n');
    header
}

/// With -1 for a point that did not escape.
pub fn rows(counts: &Counts) -> Vec<u8> {
    let values = counts
        .escapes
        .iter()
        .map(|escape| escape.count().map_or(-1, i64::from));
    values
        .map(i64::to_le_bytes)
        .collect::<Vec<_>>()
        .into_flattened()
}
