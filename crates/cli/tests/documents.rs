//! `opsmith completions` and `opsmith man`.

#[expect(dead_code, reason = "these tests need no JSON")]
mod support;

use support::{folder_with, opsmith};

#[test]
fn completions_and_pages_cover_the_verbs() {
    let folder = folder_with(&[]);
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let (status, script, _) = opsmith(&folder, &format!("completions {shell}"));
        assert!(
            status == 0 && script.contains("decompile") && script.contains("explain"),
            "{shell}"
        );
    }
    assert_eq!(opsmith(&folder, "man pages").0, 0);
    let page = std::fs::read_to_string(folder.path().join("pages/opsmith-lint.1")).unwrap();
    assert!(page.contains("SARIF"));
}
