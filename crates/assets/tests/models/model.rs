use opsmith_assets::model::vector::{self, dot};
use opsmith_assets::model::{Format, MAX_PIECES, Mesh, Model, Paint, Piece, piece_names};

use crate::{WARDEN_3DO, WARDEN_S3O, bytes, damaged};

const ONE: u32 = 65536;

fn error(file: &[u8]) -> String {
    Model::read(file).unwrap_err().to_string()
}

/// The record of a 3DO piece with no faces, whose name is empty.
fn bare(sibling: u32, child: u32) -> [u32; 13] {
    [1, 0, 0, u32::MAX, 0, 0, 0, 4, 0, 0, 0, sibling, child]
}

/// A 3DO of one piece at (1, 2, 3), with a textured unit square that faces up in the file.
fn square(indexes: [u16; 4]) -> Vec<u8> {
    let mut file = bytes(&[1, 4, 1, u32::MAX, ONE, 2 * ONE, 3 * ONE, 140, 0, 52, 100, 0, 0]);
    file.extend(bytes(&[0, 0, 0, 0, 0, ONE, ONE, 0, ONE, ONE, 0, 0]));
    file.extend(bytes(&[0xBAD, 4, 0, 132, 145, 0, 0, 0]));
    file.extend(indexes.into_iter().flat_map(u16::to_le_bytes));
    file.extend(b"base\0Metal3\0");
    file
}

/// An S3O of one piece, whose vertices zigzag along x with no normals.
fn ribbon(kind: u32, indexes: &[u32]) -> Vec<u8> {
    let mut file = b"Spring unit\0".to_vec();
    file.extend(bytes(&[0, 0, 0, 0, 0, 0, 52, 0, 0, 0]));
    // The pointer of the empty list of children is nonsense, as some tools leave it.
    let (count, nan) = (indexes.len() as u32, f32::NAN.to_bits());
    file.extend(bytes(&[12, 0, u32::MAX, 5, 104, 0, kind, count, 264, 0, 0, nan, 0]));
    for step in 0..5_u8 {
        let place = [f32::from(step), 0.0, f32::from(step % 2)].map(f32::to_bits);
        file.extend(bytes(&[&place[..], &[0, nan, 0, 0, 0]].concat()));
    }
    file.extend(bytes(indexes));
    file
}

fn triangles(mesh: &Mesh) -> impl Iterator<Item = [[f32; 3]; 3]> {
    let triangles = mesh.indices.as_chunks::<3>().0.iter();
    triangles.map(|triangle| triangle.map(|index| mesh.positions[index as usize]))
}

fn meshes(model: &Model) -> impl Iterator<Item = &Mesh> {
    model.pieces.iter().flat_map(|piece| &piece.meshes)
}

#[test]
fn a_3do_is_mirrored_in_z_and_still_faces_outward() {
    let model = Model::read(&square([0, 1, 2, 3])).unwrap();
    let Piece { name, offset, meshes, .. } = &model.pieces[0];
    assert_eq!((&**name, *offset), ("base", [1.0, 2.0, -3.0]));
    assert_eq!(model.paints, [Paint::Tile("metal3".into())]);
    assert_eq!(meshes[0].normals, [vector::UP; 4]);
    assert!(triangles(&meshes[0]).all(|corners| vector::normal(&corners) == vector::UP));
    let uv_at =
        |place| meshes[0].uvs[meshes[0].positions.iter().position(|&it| it == place).unwrap()];
    assert_eq!([uv_at([0.0; 3]), uv_at([0.0, 0.0, -1.0])], [[0.0, 0.0], [1.0, 0.0]]);
}

#[test]
fn both_formats_give_the_same_warden() {
    let [three_do, s3o] = [WARDEN_3DO, WARDEN_S3O].map(|file| Model::read(file).unwrap());
    assert_eq!((three_do.format, s3o.format), (Format::ThreeDo, Format::S3o));
    assert_eq!(s3o.paints, [Paint::Skin("warden.tga".into())]);
    let outline = |model: &Model| -> Vec<_> {
        let corners = |piece: &Piece| {
            let mut corners: Vec<_> = piece.meshes.iter().flat_map(triangles).collect();
            corners.sort_by(|left, right| left.partial_cmp(right).unwrap());
            corners
        };
        let offset = |piece: &Piece| piece.offset.map(|length| (length * 1000.0).round());
        model
            .pieces
            .iter()
            .map(|it| (it.name.clone(), it.parent, offset(it), corners(it)))
            .collect()
    };
    assert_eq!(outline(&three_do), outline(&s3o));
    assert_eq!(three_do.pieces[three_do.piece("FLARE").unwrap()].parent, three_do.piece("barrel"));
    assert_eq!(piece_names(WARDEN_3DO).unwrap()[..3], ["base", "body", "turret"]);
    assert_eq!(piece_names(WARDEN_S3O), piece_names(WARDEN_3DO));
}

#[test]
fn solids_have_their_faces_outward() {
    for model in [Model::read(WARDEN_3DO).unwrap(), Model::boxes(["one", "two"])] {
        for piece in &model.pieces[1..] {
            let triangles = piece.meshes.iter().flat_map(triangles);
            let volume =
                triangles.map(|[first, second, third]| dot(first, vector::cross(second, third)));
            assert!(volume.sum::<f32>() > 0.0, "{}", piece.name);
        }
    }
}

#[test]
fn strips_and_quads_become_triangles_and_nan_goes() {
    let indices = |kind, indexes| {
        Model::read(&ribbon(kind, indexes)).unwrap().pieces[0].meshes[0].indices.clone()
    };
    assert_eq!(indices(1, &[0, 1, 2, 3, u32::MAX, 2, 3, 4]), [0, 1, 2, 2, 1, 3, 2, 3, 4]);
    assert_eq!(indices(2, &[0, 1, 3, 2]), [0, 1, 3, 0, 3, 2]);
    let piece = Model::read(&ribbon(0, &[0, 2, 1])).unwrap().pieces.remove(0);
    assert_eq!((piece.offset, piece.meshes[0].normals[0]), ([0.0; 3], [0.0, -1.0, 0.0]));
}

#[test]
fn errors_name_the_field_and_its_place() {
    assert_eq!(error(b"text"), "piece at byte 0x0: needs 52 bytes at 0x0, but the file has 4");
    let stray = "indexes at byte 0x70: one names vertex 9, but the piece has 4";
    assert_eq!(error(&square([0, 1, 9, 3])), stray);
    assert!(error(&ribbon(0, &[0, 1, 5])).contains("names vertex 5"));
    assert!(error(&ribbon(7, &[0, 1, 2])).starts_with("primitive type at byte 0x4c: is 7"));
    let mut huge = bare(0, 0);
    huge[1] = u32::MAX;
    assert!(error(&bytes(&huge)).starts_with("vertices at byte 0x24: needs"));
}

#[test]
fn cycles_depth_and_counts_are_bounded() {
    let cycle = bytes(&[bare(0, 52), bare(52, 0)].concat());
    assert_eq!(
        error(&cycle),
        "piece offset at byte 0x60: leads to the piece at 0x34 a second time"
    );

    let chain = |count: usize, link: fn(u32) -> [u32; 13]| {
        let next = (1..count as u32).map(|index| index * 52).chain([0]);
        bytes(&next.flat_map(link).collect::<Vec<_>>())
    };
    assert_eq!(Model::read(&chain(256, |next| bare(0, next))).unwrap().pieces.len(), 256);
    assert!(error(&chain(257, |next| bare(0, next))).contains("deeper than the limit of 256"));
    assert!(Model::read(&chain(MAX_PIECES, |next| bare(next, 0))).is_ok());
    assert!(error(&chain(MAX_PIECES + 1, |next| bare(next, 0))).contains("limit of 4096 pieces"));

    // Each piece takes the whole file for its vertices.
    let shared = chain(1000, |next| [1, 4300, 0, 0, 0, 0, 0, 8, 0, 0, 0, next, 0]);
    assert!(error(&shared).contains("more than the limit of 4194304 vertices"));
}

#[test]
fn a_damaged_model_is_refused_or_sound() {
    let small = [square([0, 1, 2, 3]), ribbon(1, &[0, 1, 2, 3, 4])];
    let large = [WARDEN_3DO, WARDEN_S3O].into_iter().flat_map(|file| damaged(file, 60));
    let files = small.iter().flat_map(|file| damaged(file, 2000)).chain(large);
    let models: Vec<_> = files.filter_map(|file| Model::read(&file).ok()).collect();
    assert!(models.len() > 200);
    for mesh in models.iter().flat_map(meshes) {
        assert!(triangles(mesh).flatten().flatten().all(f32::is_finite));
        assert!(mesh.normals.iter().all(|&normal| (dot(normal, normal) - 1.0).abs() < 1e-4));
    }
}
