use opsmith_assets::texture::{Gaf, Image, Palette, TeamMask};

use crate::{WARDEN_GAF, bytes, damaged};

fn dds(width: u32, height: u32, format: [u32; 3], pixels: &[u8]) -> Vec<u8> {
    let mut header = [0; 32];
    header[..5].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0, height, width]);
    header[20..23].copy_from_slice(&format);
    [&bytes(&header), pixels].concat()
}

/// A DXT5 of one block, which is half transparent, with a red first row over blue ones.
fn dxt5(width: u32, height: u32) -> Vec<u8> {
    let block = [128, 128, 0, 0, 0, 0, 0, 0, 0x00, 0xF8, 0x1F, 0x00, 0x00, 0x55, 0x55, 0x55];
    dds(width, height, [4, u32::from_le_bytes(*b"DXT5"), 0], &block)
}

/// A GAF of one entry with one frame of packed rows.
fn packed_gaf(width: u32, rows: &[&[u8]]) -> Vec<u8> {
    let mut file = bytes(&[0x10100, 1, 0, 16, 1, 0, u32::from_le_bytes(*b"RUST")]);
    file.resize(56, 0);
    file.extend(bytes(&[64, 10, (rows.len() as u32) << 16 | width, 0, 0x109, 0, 88, 0]));
    rows.iter().for_each(|row| file.extend([&[row.len() as u8, 0], *row].concat()));
    file
}

#[test]
fn a_dds_comes_upside_down_and_cut_to_its_size() {
    let expected = vec![0, 0, 255, 128, 255, 0, 0, 128];
    assert_eq!(Image::read(&dxt5(1, 2)).unwrap(), Image { width: 1, height: 2, rgba: expected });
    let plain = dds(1, 2, [0x40, 0, 24], &[1, 2, 3, 4, 5, 6]);
    assert_eq!(Image::read(&plain).unwrap().rgba, [6, 5, 4, 255, 3, 2, 1, 255]);
}

#[test]
fn sizes_are_checked_before_memory_is_taken() {
    let error = |file: &[u8]| Image::read(file).unwrap_err().to_string();
    assert!(error(&dxt5(1 << 20, 4)).contains("each side must be from 1 to 8192"));
    assert!(error(&dxt5(8192, 8192)).starts_with("pixels at byte 0x0: needs 67108864 bytes"));
    let tga = [&[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0][..], &[255, 255, 1, 0, 32, 8]].concat();
    assert!(error(&tga).contains("exceeds limit"));
    let wide = packed_gaf(60000, &[&[]]);
    assert!(Gaf::read(&wide).unwrap().image(0, &Palette::default(), [0; 3]).is_err());
}

#[test]
fn a_tga_has_its_top_row_first_and_survives_png() {
    let bottom_first =
        [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 32, 8, 1, 2, 3, 4, 5, 6, 7, 8];
    let image = Image::read(&bottom_first).unwrap();
    assert_eq!(image.rgba, [7, 6, 5, 8, 3, 2, 1, 4]);
    assert_eq!(Image::read(&image.to_png()).unwrap(), image);
}

#[test]
fn a_tga_with_a_colour_map_may_claim_alpha() {
    let file = [0, 1, 1, 0, 0, 2, 0, 24, 0, 0, 0, 0, 1, 0, 1, 0, 8, 8, 0, 0, 0, 1, 2, 3, 1];
    assert_eq!(Image::read(&file).unwrap().rgba, [3, 2, 1, 255]);
}

#[test]
fn the_team_shows_through_alpha_or_purple() {
    let image = Image { width: 2, height: 1, rgba: vec![100, 0, 100, 0, 10, 20, 30, 255] };
    let painted = |mask| image.clone().for_team([0, 255, 51], mask).rgba;
    assert_eq!(painted(TeamMask::None), [100, 0, 100, 255, 10, 20, 30, 255]);
    assert_eq!(painted(TeamMask::Alpha), [100, 0, 100, 255, 0, 255, 51, 255]);
    assert_eq!(painted(TeamMask::Purple), [0, 150, 30, 255, 10, 20, 30, 255]);
}

#[test]
fn packed_rows_skip_repeat_and_copy() {
    let greys: Vec<_> = (0..=255).flat_map(|grey| [grey, grey, grey, 0]).collect();
    let file = packed_gaf(5, &[&[3, 6, 9, 4, 7, 8], &[], &[0xFE, 4]]);
    let gaf = Gaf::read(&file).unwrap();
    assert_eq!(gaf.names().collect::<Vec<_>>(), ["rust"]);
    let image = gaf.image(0, &Palette::read(&greys).unwrap(), [0; 3]).unwrap();
    let reds: Vec<_> = image.rgba.into_iter().step_by(4).collect();
    assert_eq!(reds, [[0, 9, 9, 7, 8], [0; 5], [4; 5]].concat());
}

#[test]
fn a_team_gets_the_frame_of_its_hue() {
    let gaf = Gaf::read(WARDEN_GAF).unwrap();
    let index = gaf.names().position(|name| name == "warden_team").unwrap();
    for channel in 0..3 {
        let team = [0, 1, 2].map(|it| if it == channel { 255 } else { 0 });
        let pixel = &gaf.image(index, &Palette::default(), team).unwrap().rgba[4 * 200..][..3];
        assert_eq!((0..3).max_by_key(|&it| pixel[it]), Some(channel));
    }
}

#[test]
fn a_damaged_texture_is_refused_or_whole() {
    let (gaf, dds, palette) =
        (packed_gaf(5, &[&[3, 6, 9, 4, 7, 8]]), dxt5(4, 4), Palette::default());
    let frames = damaged(&gaf, 1000).filter_map(|file| {
        let gaf = Gaf::read(&file).ok().filter(|gaf| gaf.names().next().is_some())?;
        gaf.image(0, &palette, [0; 3]).ok()
    });
    let images: Vec<_> =
        damaged(&dds, 1000).filter_map(|it| Image::read(&it).ok()).chain(frames).collect();
    assert!(images.len() > 200);
    assert!(images.iter().all(|it| it.rgba.len() as u32 == 4 * it.width * it.height));
}
