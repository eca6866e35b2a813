//! Models, textures and definitions, on files that the tests build and on the example unit.

mod definition;
mod model;
mod texture;

const WARDEN_3DO: &[u8] = include_bytes!("../../../../examples/mod/objects3d/warden.3do");
const WARDEN_GAF: &[u8] = include_bytes!("../../../../examples/mod/textures/warden.gaf");
const WARDEN_S3O: &[u8] = include_bytes!("../fixtures/warden.s3o");

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Copies of a file that are cut short, or have a few words changed, the same in every run.
fn damaged(file: &[u8], count: u64) -> impl Iterator<Item = Vec<u8>> {
    (0..count).map(|seed| {
        let (mut random, mut copy) = (fastrand::Rng::with_seed(seed), file.to_vec());
        for _ in 0..random.usize(1..8) {
            let word = [0, u32::MAX, 1 << 31, random.u32(..file.len() as u32)][random.usize(..4)];
            let start = random.usize(..file.len() - 4);
            copy[start..start + 4].copy_from_slice(&word.to_le_bytes());
        }
        copy.truncate(random.usize(..8 * file.len()));
        copy
    })
}
