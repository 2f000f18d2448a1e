//! JSON, with named bytes beside it.

use serde_json::{Value as Json, json};

pub struct Packet {
    pub body: Json,
    pub blobs: Vec<(String, Vec<u8>)>,
}

impl From<Json> for Packet {
    fn from(body: Json) -> Self {
        Self {
            body,
            blobs: Vec::new(),
        }
    }
}

impl Packet {
    pub fn with(mut self, name: &str, bytes: Vec<u8>) -> Self {
        self.blobs.push((name.into(), bytes));
        self
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        let (length, rest) = bytes
            .split_first_chunk()
            .expect("a packet starts with a length");
        let (text, mut rest) = rest.split_at(u32::from_le_bytes(*length) as usize);
        let (body, lengths): (Json, Vec<(String, usize)>) =
            serde_json::from_slice(text).expect("the worker sends JSON");
        let blobs = lengths.into_iter().map(|(name, length)| {
            (
                name,
                rest.split_off(..length).expect("and every blob").to_vec(),
            )
        });
        Self {
            body,
            blobs: blobs.collect(),
        }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let lengths = Json::from_iter(
            self.blobs
                .iter()
                .map(|(name, bytes)| json!([name, bytes.len()])),
        );
        let text = Json::Array(vec![self.body, lengths]).to_string();
        let mut bytes = [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat();
        self.blobs
            .iter()
            .for_each(|it| bytes.extend_from_slice(&it.1));
        bytes
    }
}
