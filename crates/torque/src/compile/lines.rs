//! Puts recorded line numbers in place of the source's own.

use foldhash::HashMap;

use super::emit::Output;
use crate::record::{FILE_SCOPE, Lines, qualified_name};
use crate::syntax::Symbols;

/// A function takes the next record of its name, if that still has a line for each statement.
/// So an edit affects only the function that it is in.
pub(super) fn restore(output: &mut Output, records: &[Lines], symbols: &Symbols) {
    if records.is_empty() {
        return;
    }
    let pair_count = output.lines.len();
    let mut by_owner: HashMap<Vec<u8>, Vec<&Lines>> = HashMap::default();
    for lines in records.iter().rev() {
        by_owner.entry(lines.owner.to_ascii_lowercase()).or_default().push(lines);
    }
    let mut restore = |mut owner: Vec<u8>, pairs: &mut dyn ExactSizeIterator<Item = usize>| {
        owner.make_ascii_lowercase();
        let lines = by_owner.get_mut(&owner).and_then(Vec::pop);
        if let Some(lines) = lines.filter(|lines| lines.count() == pairs.len() as u64) {
            pairs.zip(lines.iter()).for_each(|(pair, line)| output.lines[pair].line = line);
        }
    };
    let (mut outside, mut next) = (Vec::new(), 0);
    for function in output.functions.iter().filter(|function| !function.pairs.is_empty()) {
        let [package, namespace] =
            [function.package, function.namespace].map(|name| name.map(|name| symbols.text(name)));
        restore(
            qualified_name(package, namespace, symbols.text(function.name)),
            &mut function.pairs.clone(),
        );
        outside.extend(next..function.pairs.start);
        next = function.pairs.end;
    }
    outside.extend(next..pair_count);
    restore(FILE_SCOPE.into(), &mut outside.into_iter());
}
