//! Every input that once broke a target, in `found/TARGET/`.

use std::fs;
use std::path::Path;

#[test]
fn earlier_finds_stay_mended() {
    let mut inputs = 0;
    for folder in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("found")).unwrap() {
        let folder = folder.unwrap();
        let target = opsmith_fuzz::named(folder.file_name().to_str().unwrap()).unwrap();
        for file in fs::read_dir(folder.path()).unwrap() {
            let path = file.unwrap().path();
            eprintln!("{}", path.display());
            target(&fs::read(path).unwrap());
            inputs += 1;
        }
    }
    assert!(inputs > 0);
}
