//! The numbers that an accessor names. The library's own readers panic on a damaged file.

use std::borrow::Cow;

use gltf::Accessor;
use gltf::accessor::DataType;
use gltf::accessor::sparse::IndexType;
use gltf::buffer::View;

/// The most vertices, and the most indices, once every node has its copy. A float holds any index.
pub(super) const MOST_ELEMENTS: usize = 1 << 24;

/// The bytes of each of a file's buffers.
pub(super) struct Buffers<'a>(pub Vec<Cow<'a, [u8]>>);

impl Buffers<'_> {
    /// An accessor's elements, with a sparse one's changes made. None if there is no accessor.
    pub fn read<const N: usize>(
        &self,
        accessor: Option<Accessor<'_>>,
    ) -> Result<Vec<[f32; N]>, String> {
        let Some(accessor) = accessor else {
            return Ok(Vec::new());
        };
        (self.elements(&accessor)).map_err(|what| format!("accessor {} {what}", accessor.index()))
    }

    fn elements<const N: usize>(&self, accessor: &Accessor<'_>) -> Result<Vec<[f32; N]>, &str> {
        let (count, size, kind) = (accessor.count(), accessor.size(), accessor.data_type());
        if accessor.dimensions().multiplicity() != N {
            return Err("has the wrong type for its use");
        }
        let element = |bytes: &[u8]| -> [f32; N] {
            std::array::from_fn(|at| match number(kind, &bytes[at * kind.size()..]) {
                (number, most) if accessor.normalized() => (number / most).max(-1.0),
                (number, _) => number,
            })
        };
        let mut elements: Vec<_> = match accessor.view() {
            Some(view) => (self.runs(&view, accessor.offset(), count, size)?)
                .map(element)
                .collect(),
            None if count <= MOST_ELEMENTS => vec![[0.0; N]; count],
            None => return Err("has an impossible count"),
        };
        if let Some(sparse) = accessor.sparse() {
            let (indices, values, count) = (sparse.indices(), sparse.values(), sparse.count());
            let index_kind = match indices.index_type() {
                IndexType::U8 => DataType::U8,
                IndexType::U16 => DataType::U16,
                IndexType::U32 => DataType::U32,
            };
            let indices = self.runs(&indices.view(), indices.offset(), count, index_kind.size())?;
            let values = self.runs(&values.view(), values.offset(), count, size)?;
            for (index, value) in indices.zip(values) {
                let changed = elements.get_mut(number(index_kind, index).0 as usize);
                *changed.ok_or("changes an element that it does not have")? = element(value);
            }
        }
        Ok(elements)
    }

    /// `count` runs of `size` bytes in a view.
    fn runs(
        &self,
        view: &View<'_>,
        offset: usize,
        count: usize,
        size: usize,
    ) -> Result<impl Iterator<Item = &[u8]> + use<'_>, &str> {
        let stride = view.stride().unwrap_or(size);
        if !(1..=MOST_ELEMENTS).contains(&count) || stride < size {
            return Err("has an impossible count or stride");
        }
        let length = stride.saturating_mul(count - 1).saturating_add(size);
        let bytes = (self.0[view.buffer().index()].get(view.offset()..))
            .and_then(|rest| rest.get(..view.length())?.get(offset..)?.get(..length))
            .ok_or("runs past the end of its buffer, which may be cut short")?;
        Ok(bytes.chunks(stride))
    }
}

/// The number that `bytes` start with, and the one that stands for 1 when it is normalised.
fn number(kind: DataType, bytes: &[u8]) -> (f32, f32) {
    let two = || [bytes[0], bytes[1]];
    let four = || [bytes[0], bytes[1], bytes[2], bytes[3]];
    match kind {
        DataType::I8 => ((bytes[0] as i8).into(), 127.0),
        DataType::U8 => (bytes[0].into(), 255.0),
        DataType::I16 => (i16::from_le_bytes(two()).into(), 32_767.0),
        DataType::U16 => (u16::from_le_bytes(two()).into(), 65_535.0),
        DataType::U32 => (u32::from_le_bytes(four()) as f32, 1.0),
        DataType::F32 => (f32::from_le_bytes(four()), 1.0),
    }
}
