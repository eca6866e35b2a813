//! A unit's model, as buffers to draw.

use opsmith::assets::model::Mesh;
use opsmith::assets::texture::Coat;
use opsmith::base::Diagnostic;
use opsmith::units::{DEFAULT_TEAM, Figure};
use opsmith_wasm_common::{List, list};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::UnitScript;
use crate::{OpenMod, failure};

/// A piece of a model.
#[derive(Serialize, Tsify)]
pub struct UnitPiece {
    name: String,
    /// Always an earlier piece.
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<usize>,
}

/// The triangles of one piece that have one coat.
#[wasm_bindgen(getter_with_clone)]
pub struct UnitMesh {
    /// The index of its piece.
    pub piece: usize,
    /// The index of its coat.
    pub coat: usize,
    /// Three numbers for each vertex.
    pub positions: Vec<f32>,
    /// Three numbers for each vertex.
    pub normals: Vec<f32>,
    /// Two numbers for each vertex.
    pub uvs: Vec<f32>,
    /// Three vertices for each triangle.
    pub indices: Vec<u32>,
}

/// A texture. A plain colour is one of a single pixel.
#[wasm_bindgen(getter_with_clone)]
pub struct UnitCoat {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// The pixels in sRGB, top row first.
    pub rgba: Vec<u8>,
    /// Why it is grey, if its texture cannot be had.
    pub problem: Option<String>,
}

/// The model that a script moves.
#[wasm_bindgen]
pub struct UnitFigure(pub(super) Figure);

#[wasm_bindgen]
impl UnitFigure {
    /// The model that the game would give the script, if the mod has it.
    pub fn find(opened: &OpenMod, script: &UnitScript) -> Result<Option<UnitFigure>, JsError> {
        let found = Figure::find(opened.project(), &script.path, &script.program);
        Ok(found.map_err(|error| failure([error]))?.map(Self))
    }

    /// A box for each of the script's pieces.
    pub fn boxes(script: &UnitScript) -> Self {
        Self(Figure::boxes(&script.program))
    }

    /// The model's file; none for boxes.
    pub fn path(&self) -> Option<String> {
        self.0.path.as_ref().map(|path| path.to_string_lossy().into_owned())
    }

    /// Its pieces, parents first.
    pub fn pieces(&self) -> List<UnitPiece> {
        let pieces = self.0.model.pieces.iter();
        list(pieces.map(|piece| UnitPiece { name: piece.name.clone(), parent: piece.parent }))
    }

    /// Its geometry.
    pub fn meshes(&self) -> Vec<UnitMesh> {
        let convert = |piece, mesh: &Mesh| UnitMesh {
            piece,
            coat: mesh.paint,
            positions: mesh.positions.concat(),
            normals: mesh.normals.concat(),
            uvs: mesh.uvs.concat(),
            indices: mesh.indices.clone(),
        };
        let pieces = self.0.model.pieces.iter().enumerate();
        pieces
            .flat_map(|(index, it)| it.meshes.iter().map(move |mesh| convert(index, mesh)))
            .collect()
    }

    /// Reads its textures.
    pub fn coats(&self, opened: &OpenMod) -> Vec<UnitCoat> {
        let convert = |coat: Result<Coat, Diagnostic>| {
            let problem = coat.as_ref().err().map(|error| error.message.clone());
            let (width, height, rgba) = match coat.unwrap_or_default() {
                Coat::Color([red, green, blue]) => (1, 1, vec![red, green, blue, u8::MAX]),
                Coat::Image(image) => (image.width, image.height, image.rgba.clone()),
            };
            UnitCoat { width, height, rgba, problem }
        };
        self.0.coats_or_errors(opened.project(), DEFAULT_TEAM).into_iter().map(convert).collect()
    }
}
