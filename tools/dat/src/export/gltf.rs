//! A glTF 2.0 document, and its two forms as one file.

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use ultraviolet::Vec3;

/// Of JSON, geometry and images together. A few records can name each other often enough to fill any memory.
const MOST_BYTES: usize = 256 << 20;

// From OpenGL.
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// Turns the game's axes (z up) into glTF's (y up), with north along -z. A rotation, so it keeps the winding.
pub(super) fn y_up(vector: Vec3) -> [f32; 3] {
    [vector.x, vector.z, -vector.y]
}

#[derive(Default)]
pub(super) struct Document {
    /// The items of each top-level array. As text they take a tenth of the memory.
    arrays: BTreeMap<&'static str, Vec<String>>,
    text_bytes: usize,
    buffer: Vec<u8>,
}

impl Document {
    /// Appends to a top-level array such as `nodes`, and returns the item's index.
    pub(super) fn add(&mut self, array: &'static str, item: &Value) -> Result<usize> {
        let (items, text) = (self.arrays.entry(array).or_default(), item.to_string());
        self.text_bytes += text.len();
        ensure!(self.text_bytes + self.buffer.len() <= MOST_BYTES, "it is over the limit of {} MiB", MOST_BYTES >> 20);
        items.push(text);
        Ok(items.len() - 1)
    }

    pub(super) fn add_png(&mut self, name: &str, png: Vec<u8>) -> Result<usize> {
        let view = self.add_view(png, json!({}))?;
        self.add("images", &json!({"name": name, "mimeType": "image/png", "bufferView": view}))
    }

    /// Returns an accessor. There must be at least one item, and all must be finite.
    pub(super) fn add_attribute<const N: usize>(&mut self, items: &[[f32; N]]) -> Result<usize> {
        let bytes = items.as_flattened().iter().flat_map(|number| number.to_le_bytes());
        let view = self.add_view(bytes, json!({"target": ARRAY_BUFFER}))?;
        let [min, max] = [f32::min, f32::max]
            .map(|pick| Vec::from_iter((0..N).filter_map(|axis| items.iter().map(|item| item[axis]).reduce(pick))));
        let (count, shape) = (items.len(), format!("VEC{N}"));
        let accessor =
            json!({"bufferView": view, "componentType": FLOAT, "count": count, "type": shape, "min": min, "max": max});
        self.add("accessors", &accessor)
    }

    /// Returns an accessor.
    pub(super) fn add_indices(&mut self, indices: &[u32]) -> Result<usize> {
        let bytes = indices.iter().flat_map(|index| index.to_le_bytes());
        let view = self.add_view(bytes, json!({"target": ELEMENT_ARRAY_BUFFER}))?;
        let count = indices.len();
        self.add(
            "accessors",
            &json!({"bufferView": view, "componentType": UNSIGNED_INT, "count": count, "type": "SCALAR"}),
        )
    }

    fn add_view(&mut self, bytes: impl IntoIterator<Item = u8>, mut view: Value) -> Result<usize> {
        let start = self.buffer.len();
        self.buffer.extend(bytes);
        (view["buffer"], view["byteOffset"]) = (0.into(), start.into());
        view["byteLength"] = (self.buffer.len() - start).into();
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.add("bufferViews", &view)
    }

    /// A `.gltf` file, with the buffer inside it.
    pub(super) fn into_text(self) -> Vec<u8> {
        let uri = format!(r#","uri":"data:application/octet-stream;base64,{}""#, BASE64_STANDARD.encode(&self.buffer));
        self.json(&uri).into_bytes()
    }

    /// A `.glb` file.
    pub(super) fn into_binary(self) -> Vec<u8> {
        let mut text = self.json("").into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let lengths = [28 + text.len() + self.buffer.len(), text.len(), self.buffer.len()];
        let [whole, text_length, buffer_length] = lengths.map(|length| (length as u32).to_le_bytes());
        let version = 2_u32.to_le_bytes();
        [b"glTF", &version[..], &whole, &text_length, b"JSON", &text, &buffer_length, b"BIN\0", &self.buffer].concat()
    }

    fn json(&self, more_of_buffer: &str) -> String {
        let asset = json!({"version": "2.0", "generator": concat!("portalstorm-dat ", env!("CARGO_PKG_VERSION"))});
        let arrays = self.arrays.iter().map(|(name, items)| format!(r#""{name}":[{}],"#, items.join(",")));
        let (arrays, length) = (String::from_iter(arrays), self.buffer.len());
        format!(r#"{{"asset":{asset},"scene":0,{arrays}"buffers":[{{"byteLength":{length}{more_of_buffer}}}]}}"#)
    }
}
