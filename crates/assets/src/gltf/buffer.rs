//! The binary part of a glTF, with the views and accessors that describe it.

use serde_json::{Value, json};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// Each method adds something, and gives its index.
#[derive(Default)]
pub struct Buffer {
    pub bytes: Vec<u8>,
    pub views: Vec<Value>,
    pub accessors: Vec<Value>,
}

impl Buffer {
    pub fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let start = self.bytes.len().next_multiple_of(4);
        self.bytes.resize(start, 0);
        self.bytes.extend(bytes);
        let mut view = json!({ "buffer": 0, "byteOffset": start, "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.views.push(view);
        self.views.len() - 1
    }

    pub fn vertices<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        self.floats(items, Some(ARRAY_BUFFER))
    }

    pub fn floats<const N: usize>(&mut self, items: &[[f32; N]], target: Option<u32>) -> usize {
        let bytes: Vec<_> = items.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect();
        let bound = |pick: fn(f32, f32) -> f32| -> Vec<_> {
            (0..N).filter_map(|part| items.iter().map(|item| item[part]).reduce(pick)).collect()
        };
        let kind = if N == 1 { "SCALAR".to_owned() } else { format!("VEC{N}") };
        let view = self.view(&bytes, target);
        self.accessor(json!({
            "bufferView": view, "componentType": FLOAT, "type": kind, "count": items.len(),
            "min": bound(f32::min), "max": bound(f32::max),
        }))
    }

    pub fn indices(&mut self, indices: &[u32]) -> usize {
        let bytes: Vec<_> = indices.iter().flat_map(|index| index.to_le_bytes()).collect();
        let view = self.view(&bytes, Some(ELEMENT_ARRAY_BUFFER));
        self.accessor(json!({
            "bufferView": view, "componentType": UNSIGNED_INT, "type": "SCALAR",
            "count": indices.len(),
        }))
    }

    fn accessor(&mut self, accessor: Value) -> usize {
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }
}
