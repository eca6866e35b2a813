//! The archives and models of games. Bytes go in and out; nothing here opens a file.

pub mod archive;
pub mod definition;
mod fields;
pub mod gltf;
pub mod model;
pub mod texture;
