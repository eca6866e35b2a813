//! Archives, models, textures and the definitions of units.

use std::sync::Arc;

use opsmith::assets::archive::Archive;
use opsmith::assets::definition::{read_fbi, read_lua};
use opsmith::assets::model::{Model, piece_names};
use opsmith::assets::texture::{Gaf, Palette};

/// How many entries or textures of one file are read.
const MOST: usize = 8;

/// An entry that reads has its declared size, and a path that stays inside.
pub fn archive(input: &[u8]) {
    let Ok(archive) = Archive::open(Arc::new(input.to_vec())) else { return };
    for (index, entry) in archive.entries().iter().enumerate().take(MOST) {
        if let Ok(path) = &entry.path {
            assert!(
                path.split('/')
                    .all(|part| !matches!(part, "" | "..") && !part.contains(['\\', ':']))
            );
        }
        if let Ok(content) = archive.read(index) {
            assert_eq!(content.len() as u64, entry.size);
        }
    }
}

/// The quick reader of piece names agrees with the whole one.
pub fn model(input: &[u8]) {
    let names = piece_names(input);
    if let Ok(model) = Model::read(input) {
        assert_eq!(names.ok().map(|names| names.len()), Some(model.pieces.len()));
    }
    if let Ok(gaf) = Gaf::read(input) {
        for index in 0..gaf.names().count().min(MOST) {
            let _ = gaf.image(index, &Palette([[0; 3]; 256]), [0; 3]);
        }
    }
    let _ = (read_fbi(input), read_lua(input));
}
