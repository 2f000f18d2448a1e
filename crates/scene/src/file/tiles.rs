//! Reading tile maps.

use std::collections::HashMap;

use shadewright_frame::{Size, TextureSource};
use shadewright_source::{Code, Diagnostic, Span, read_text};

use super::Reader;
use super::node::{Kind, Node};
use crate::model::TileLayer;
use crate::picture::{LONGEST_SIDE, Picture};

const MOST_TILES: usize = 2_000_000;

/// Rows of tile numbers, with `None` where there is no tile.
type Rows = Vec<Vec<Option<u32>>>;

/// How many tiles a picture holds, if its size is settled.
fn tile_count(picture: &Picture, tile: Size) -> Option<u32> {
    let [width, height] = match (&picture.cell, &picture.source) {
        (Some(cell), _) => cell.size.as_uvec2().to_array(),
        (None, TextureSource::Image(image)) => [image.size().width, image.size().height],
        _ => return None,
    };
    Some((width / tile.width) * (height / tile.height))
}

/// The tile that a number in a map means. Tiled writes one with flips as signed or as unsigned.
fn tile(number: f64, count: Option<u32>) -> Result<Option<u32>, String> {
    let bits = number as i64 as u32;
    let index = bits & TileLayer::INDEX;
    let range = f64::from(i32::MIN)..=f64::from(u32::MAX);
    // The bit below the flips is set in any small negative number.
    let is_marked = bits & TileLayer::HEXAGONAL != 0;
    match count {
        _ if number == -1.0 => Ok(None),
        _ if number.fract() != 0.0 || !range.contains(&number) || is_marked && index >= 1 << 24 => {
            Err(format!("{number} is not a tile's number, or -1 for none"))
        }
        _ if is_marked => Err(format!(
            "{number} is a tile turned on one of Tiled's hexagonal maps, and a layer is a square grid"
        )),
        Some(count) if index >= count => Err(format!(
            "there is no tile {index}: the picture holds {count}, numbered from 0"
        )),
        _ => Ok(Some(bits)),
    }
}

impl Reader<'_> {
    pub(super) fn tile_layer(
        &mut self,
        draw: &Node,
        picture: &Picture,
    ) -> Result<TileLayer, Diagnostic> {
        let size = draw.require("a tile layer", "tile_size")?;
        let [width, height] = self.whole_numbers(size, 1)?;
        let tile = Size::new(width, height);
        let count = tile_count(picture, tile);
        if count == Some(0) || width.max(height) > LONGEST_SIDE {
            return Err(size.error(format!(
                "a tile of {width}x{height} is larger than its picture"
            )));
        }
        let map = draw.require("a tile layer", "map")?;
        let rows = match &map.kind {
            Kind::Text(text) => match text.strip_prefix('@') {
                Some(name) if !name.contains('\n') => self.file_rows(map, name, count)?,
                _ => self.text_rows(
                    map,
                    text,
                    draw.require("a map that is text", "legend")?,
                    count,
                )?,
            },
            Kind::List(rows) => {
                let row = |row: &Node| {
                    row.items()
                        .iter()
                        .map(|item| self.numbered_tile(item, count))
                        .collect()
                };
                rows.iter().map(row).collect::<Result<_, _>>()?
            }
            _ => return Err(map.expected("text, or rows of numbers")),
        };
        if rows.is_empty() {
            return Err(map.error("this map has no rows"));
        }
        let tiles = rows.iter().zip(0..).flat_map(|(tiles, row)| {
            tiles
                .iter()
                .zip(0..)
                .filter_map(move |(&number, column)| Some([column, row, number?]))
        });
        if tiles.clone().count() > MOST_TILES {
            return Err(map.refuse(
                Code::Limit,
                format!("a layer can have at most {MOST_TILES} tiles"),
            ));
        }
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        Ok(TileLayer {
            tile,
            extent: Size::new(columns as u32, rows.len() as u32),
            tiles: tiles.collect(),
        })
    }

    fn numbered_tile(
        &mut self,
        node: &Node,
        count: Option<u32>,
    ) -> Result<Option<u32>, Diagnostic> {
        let [number] = self.fixed_whole(node)?;
        tile(number, count).map_err(|message| node.error(message))
    }

    fn file_rows(&self, map: &Node, name: &str, count: Option<u32>) -> Result<Rows, Diagnostic> {
        let path = self.path(name);
        let text = read_text(self.files, &path)
            .map_err(|mut error| self.file_error(map, &path, error.diagnostics.remove(0)))?;
        let cell = |cell: &str| match cell.trim().trim_matches('"') {
            "" => Ok(None),
            word => tile(
                word.parse().map_err(|_| {
                    format!(
                        "`{:.40}` is not a tile's number",
                        word.escape_debug().to_string()
                    )
                })?,
                count,
            ),
        };
        let row = |(line, number): (&str, u32)| {
            let cells = line
                .trim_end()
                .trim_end_matches([',', ';'])
                .split([',', ';', '\t'])
                .map(cell);
            cells
                .collect::<Result<_, _>>()
                .map_err(|cause| map.error(format!("{}, line {number}: {cause}", path.display())))
        };
        let lines = text.trim_end().lines().flat_map(|line| line.split('\r'));
        lines.zip(1..).map(row).collect()
    }

    fn text_rows(
        &mut self,
        map: &Node,
        text: &str,
        legend: &Node,
        count: Option<u32>,
    ) -> Result<Rows, Diagnostic> {
        let mut meanings = HashMap::from([(' ', None), ('.', None)]);
        for entry in legend.entries()? {
            let letter = entry.name.parse::<char>();
            let letter = letter
                .map_err(|_| entry.refuse_key(Code::BadName, "a legend's key is one character"))?;
            meanings.insert(letter, self.numbered_tile(entry, count)?);
        }
        let unknown = |letter: char| {
            let start = map.span.range().start;
            let spelled = self.scene.sources.text(map.span).find(letter);
            let span = spelled.map_or(map.span, |at| {
                Span::new(self.file, start + at..start + at + letter.len_utf8())
            });
            Diagnostic::error(
                Code::UnknownName,
                span,
                format!("`{}` is not in the legend", letter.escape_debug()),
            )
        };
        let row = |line: &str| {
            line.chars()
                .map(|letter| {
                    meanings
                        .get(&letter)
                        .copied()
                        .ok_or_else(|| unknown(letter))
                })
                .collect()
        };
        text.trim_end_matches([' ', '\t'])
            .lines()
            .map(row)
            .collect()
    }
}
