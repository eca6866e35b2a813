//! Writes a model and its motion as glTF 2.0.

mod buffer;
mod motion;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use self::buffer::Buffer;
use self::motion::Curve;
pub use self::motion::Motion;
use crate::model::{Mesh, Model, Paint};
use crate::texture::Coat;

/// A model with its animation, ready to be written in either form.
pub struct Gltf {
    document: Value,
    buffer: Vec<u8>,
}

/// The parts of a document that grow as pieces are added.
#[derive(Default)]
struct Builder {
    buffer: Buffer,
    nodes: Vec<Value>,
    meshes: Vec<Value>,
    channels: Vec<Value>,
    samplers: Vec<Value>,
    images: Vec<Value>,
}

impl Gltf {
    /// `coats` has one for each of the model's paints, and `motions` one for each of its pieces.
    /// Each piece becomes the node of the same index and name.
    pub fn new(model: &Model, coats: &[Coat], motions: &[Motion]) -> Self {
        let nodes = model.pieces.iter().map(|piece| json!({ "name": piece.name })).collect();
        let mut builder = Builder { nodes, ..Builder::default() };
        let mut roots = Vec::new();
        for (node, (piece, motion)) in model.pieces.iter().zip(motions).enumerate() {
            match piece.parent {
                Some(parent) => builder.adopt(parent, node),
                None => roots.push(node),
            }
            builder.animate(node, "translation", &motion.translation, "LINEAR");
            builder.animate(node, "rotation", &motion.rotation, "LINEAR");
            builder.animate(node, "scale", &motion.scale, "LINEAR");
            if !piece.meshes.is_empty() {
                let shape = builder.shape_node(node, &piece.name, &motion.visibility);
                builder.add_mesh(shape, &piece.meshes, coats);
            }
        }
        let paints = model.paints.iter().zip(coats);
        let materials = paints.map(|(paint, coat)| builder.material(paint, coat)).collect();
        builder.finish(roots, materials)
    }

    /// The binary form, `.glb`.
    pub fn to_glb(&self) -> Vec<u8> {
        let mut file = [*b"glTF", 2_u32.to_le_bytes(), [0; 4]].concat();
        let text = self.document.to_string();
        let chunks = [(b"JSON", text.as_bytes(), b' '), (b"BIN\0", &self.buffer, 0)];
        for (kind, bytes, padding) in chunks.into_iter().filter(|chunk| !chunk.1.is_empty()) {
            file.extend((bytes.len().next_multiple_of(4) as u32).to_le_bytes());
            file.extend(kind);
            file.extend(bytes);
            file.resize(file.len().next_multiple_of(4), padding);
        }
        let length = file.len() as u32;
        file[8..12].copy_from_slice(&length.to_le_bytes());
        file
    }

    /// The text form, `.gltf`, with everything in the one file.
    pub fn to_text(&self) -> Vec<u8> {
        let mut document = self.document.clone();
        if let Some(buffer) = document.pointer_mut("/buffers/0") {
            let data = BASE64_STANDARD.encode(&self.buffer);
            buffer["uri"] = format!("data:application/octet-stream;base64,{data}").into();
        }
        document.to_string().into_bytes()
    }
}

impl Builder {
    fn adopt(&mut self, parent: usize, child: usize) {
        match &mut self.nodes[parent]["children"] {
            Value::Array(children) => children.push(child.into()),
            none => *none = json!([child]),
        }
    }

    /// Gives a node the curve's first value, and a channel if the curve goes on from there.
    fn animate<const N: usize>(&mut self, node: usize, path: &str, curve: &Curve<N>, blend: &str) {
        let Some(first) = curve.values.first() else { return };
        self.nodes[node][path] = first.as_slice().into();
        if !curve.is_constant() {
            let input = self.buffer.floats(&curve.times, None);
            let output = self.buffer.floats(&curve.values, None);
            let target = json!({ "node": node, "path": path });
            self.channels.push(json!({ "sampler": self.samplers.len(), "target": target }));
            self.samplers.push(json!({ "input": input, "output": output, "interpolation": blend }));
        }
    }

    /// The node for a piece's faces. glTF cannot hide a node, so faces that are ever hidden go into
    /// a child that shrinks to nothing, while the piece's other children stay.
    fn shape_node(&mut self, piece: usize, name: &str, visibility: &Curve<3>) -> usize {
        if visibility.values.iter().all(|scale| *scale == [1.0; 3]) {
            return piece;
        }
        let shape = self.nodes.len();
        self.nodes.push(json!({ "name": format!("{name}-shape") }));
        self.adopt(piece, shape);
        self.animate(shape, "scale", visibility, "STEP");
        shape
    }

    fn add_mesh(&mut self, node: usize, meshes: &[Mesh], coats: &[Coat]) {
        let primitives = meshes.iter().map(|mesh| {
            let mut attributes = json!({
                "POSITION": self.buffer.vertices(&mesh.positions),
                "NORMAL": self.buffer.vertices(&mesh.normals),
            });
            if let Coat::Image(_) = coats[mesh.paint] {
                attributes["TEXCOORD_0"] = self.buffer.vertices(&mesh.uvs).into();
            }
            let indices = self.buffer.indices(&mesh.indices);
            json!({ "attributes": attributes, "indices": indices, "material": mesh.paint })
        });
        let primitives: Vec<_> = primitives.collect();
        self.nodes[node]["mesh"] = self.meshes.len().into();
        self.meshes.push(json!({ "primitives": primitives }));
    }

    fn material(&mut self, paint: &Paint, coat: &Coat) -> Value {
        let mut surface = json!({ "metallicFactor": 0, "roughnessFactor": 0.8 });
        match coat {
            Coat::Color(color) => {
                let [red, green, blue] = color.map(linear);
                surface["baseColorFactor"] = json!([red, green, blue, 1]);
            }
            Coat::Image(image) => {
                surface["baseColorTexture"] = json!({ "index": self.images.len() });
                let view = self.buffer.view(&image.to_png(), None);
                self.images.push(json!({ "bufferView": view, "mimeType": "image/png" }));
            }
        }
        let name = match paint {
            Paint::Palette(index) => &format!("colour {index}"),
            Paint::Tile(name) | Paint::Skin(name) => name,
            Paint::Plain => "plain",
        };
        json!({ "name": name, "pbrMetallicRoughness": surface })
    }

    fn finish(self, roots: Vec<usize>, materials: Vec<Value>) -> Gltf {
        let Buffer { bytes, views, accessors } = self.buffer;
        let textures: Vec<_> = (0..self.images.len()).map(|it| json!({ "source": it })).collect();
        let buffer = (!bytes.is_empty()).then(|| json!({ "byteLength": bytes.len() }));
        let animation = (!self.channels.is_empty()).then(
            || json!({ "name": "run", "channels": self.channels, "samplers": self.samplers }),
        );
        let mut document = json!({
            "asset": { "version": "2.0", "generator": "opsmith" },
            "scene": 0,
            "scenes": [{ "nodes": roots }],
        });
        let lists = [
            ("nodes", self.nodes),
            ("meshes", self.meshes),
            ("materials", materials),
            ("textures", textures),
            ("images", self.images),
            ("animations", animation.into_iter().collect()),
            ("accessors", accessors),
            ("bufferViews", views),
            ("buffers", buffer.into_iter().collect()),
        ];
        // The format forbids empty lists.
        for (name, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
            document[name] = list.into();
        }
        Gltf { document, buffer: bytes }
    }
}

/// A channel of sRGB as a share of light, which is what a material's factor is.
fn linear(channel: u8) -> f32 {
    let share = f32::from(channel) / 255.0;
    if share <= 0.04045 { share / 12.92 } else { ((share + 0.055) / 1.055).powf(2.4).min(1.0) }
}
