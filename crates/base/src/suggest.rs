//! Finds the name that was probably meant.

/// Longer words are not typing mistakes, and comparing them takes quadratic time.
const MAX_WORD_BYTES: usize = 64;

/// The candidate nearest to `word`, ignoring letter case, if it is within one edit for every
/// three characters. Of equally near ones the first wins.
pub fn nearest<T: AsRef<[u8]>>(word: &[u8], candidates: impl IntoIterator<Item = T>) -> Option<T> {
    nearest_within(word, candidates, (word.len() / 3).max(1))
}

/// The candidate nearest to `word`, ignoring letter case, if it is within `edits` edits.
pub fn nearest_within<T: AsRef<[u8]>>(
    word: &[u8],
    candidates: impl IntoIterator<Item = T>,
    edits: usize,
) -> Option<T> {
    if word.len() > MAX_WORD_BYTES {
        return None;
    }
    let folded = |name: &[u8]| String::from_utf8_lossy(name).to_ascii_lowercase();
    let wanted = folded(word);
    candidates
        .into_iter()
        .filter(|name| name.as_ref().len().abs_diff(word.len()) <= edits)
        .map(|name| (strsim::osa_distance(&wanted, &folded(name.as_ref())), name))
        .filter(|(distance, _)| *distance <= edits)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn finds_slips_and_nothing_else() {
        assert_eq!(nearest(b"turert", ["base", "Turret"]), Some("Turret"));
        assert_eq!(nearest(b"wheel", ["base", "Turret"]), None);
    }
}
