//! The names that scripts give files.

use bstr::ByteSlice;

/// The longest path that the engine's buffers hold.
const MAX_PATH_BYTES: usize = 1024;

/// A script's name for a file as a relative path with `/`; `None` if it leads out of the mod.
pub fn game_path(name: &[u8]) -> Option<String> {
    if name.len() > MAX_PATH_BYTES || matches!(name.first(), Some(b'/' | b'\\')) {
        return None;
    }
    let (name, mut parts) = (name.to_str_lossy(), Vec::new());
    for part in name.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            // Windows reads a colon as a drive or a stream, and drops final dots and spaces.
            _ if part.contains([':', '\0']) || part.ends_with(['.', ' ']) => return None,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/")).filter(|path| !path.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_path_leads_out_of_the_mod() {
        assert_eq!(game_path(br"./a\b/../c.cs").as_deref(), Some("a/c.cs"));
        for name in ["../a", "a/../../b", "/a", r"\a", "c:a", "a/.. /b", "", "."] {
            assert_eq!(game_path(name.as_bytes()), None, "{name}");
        }
    }
}
