//! What differs between two scripts, by function, and which files of two trees to compare.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;
use std::time::Duration;

use bstr::ByteSlice;
use opsmith_base::outline::Part;
use opsmith_base::{Diagnostics, Outcome};

use crate::inputs::Input;
use crate::toolchain::Earlier;
use crate::{Form, Job, Toolchain};

/// After this long, the comparison of two texts settles for a longer answer than the shortest.
const PATIENCE: Duration = Duration::from_secs(1);

/// How a part differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Change {
    /// Only the first script has it.
    Removed,
    /// Only the second script has it.
    Added,
    /// Both have it, with different meanings.
    Changed,
}

/// One function, or other part, that differs.
#[derive(Clone, Debug)]
pub struct Difference {
    /// The part's name.
    pub name: String,
    /// How it differs.
    pub change: Change,
    /// Its source, as the hunks of a unified diff.
    pub hunks: String,
}

/// Compares two scripts in any form. A source is compiled like the other side, if that is
/// compiled, so that only its content counts.
pub fn compare(language: &dyn Toolchain, sides: [(&Job, Form); 2]) -> Outcome<Vec<Difference>> {
    let mut diagnostics = Diagnostics::default();
    let [old, new] = [0, 1].map(|side| {
        let ((job, form), (other, other_form)) = (sides[side], sides[1 - side]);
        let like = (other_form == Form::Compiled).then_some(&other.bytes[..]);
        let built = match form {
            Form::Compiled => Outcome::ok(job.bytes.clone().into()),
            Form::Source => language.compile(job, Earlier { like, replaced: None }),
            Form::Listing => language.assemble(job),
        };
        built.into_result().map(|built| built.bytes).map_err(|errors| diagnostics.extend(errors))
    });
    let (Ok(old), Ok(new)) = (old, new) else { return diagnostics.fail() };
    if old == new && sides.iter().any(|&(_, form)| form != Form::Compiled) {
        return Outcome::ok(Vec::new());
    }
    // Both sides get the first one's settings, so that equal code reads the same.
    let outline = |bytes| language.outline(&sides[0].0.with_bytes(bytes));
    outline(old).and_then(|old| outline(new).map(|new| differences(&old, &new)))
}

fn differences(old: &[Part], new: &[Part]) -> Vec<Difference> {
    let mut unmatched: BTreeMap<String, VecDeque<usize>> = BTreeMap::new();
    for (index, part) in new.iter().enumerate() {
        unmatched.entry(part.name.to_lowercase()).or_default().push_back(index);
    }
    let mut found = Vec::new();
    for part in old {
        let twin = unmatched.get_mut(&part.name.to_lowercase()).and_then(VecDeque::pop_front);
        match twin.map(|index| &new[index]) {
            Some(twin) if twin.meaning == part.meaning => {}
            Some(twin) => found.push(difference(part, Change::Changed, &part.text, &twin.text)),
            None => found.push(difference(part, Change::Removed, &part.text, b"")),
        }
    }
    let mut added: Vec<usize> = unmatched.into_values().flatten().collect();
    added.sort_unstable();
    let added = added.into_iter().map(|index| &new[index]);
    found.extend(added.map(|part| difference(part, Change::Added, b"", &part.text)));
    found
}

fn difference(part: &Part, change: Change, old: &[u8], new: &[u8]) -> Difference {
    let (old, new) = (old.to_str_lossy(), new.to_str_lossy());
    let lines = similar::TextDiff::configure().timeout(PATIENCE).diff_lines(&*old, &*new);
    Difference { name: part.name.clone(), change, hunks: lines.unified_diff().to_string() }
}

/// Two files to compare; a missing one is `None`.
pub type Pair = [Option<Input>; 2];

/// Pairs each source of a tree with its compiled file, where it has one.
pub fn pairs_within(tree: Vec<Input>) -> Vec<Pair> {
    let scripts = scripts(tree).into_values();
    scripts.filter(|pair| pair.iter().all(Option::is_some)).collect()
}

/// Pairs the scripts of two trees by path. A script's compiled file stands for it if it has one.
pub fn pairs_between(trees: [Vec<Input>; 2]) -> Vec<Pair> {
    let mut pairs: BTreeMap<String, Pair> = BTreeMap::new();
    for (side, tree) in trees.into_iter().enumerate() {
        for (key, [source, compiled]) in scripts(tree) {
            pairs.entry(key).or_default()[side] = compiled.or(source);
        }
    }
    pairs.into_values().collect()
}

/// The source and the compiled file of each script, by the latter's path in lower case.
pub fn scripts(tree: Vec<Input>) -> BTreeMap<String, Pair> {
    let key = |path: &Path| path.to_string_lossy().to_lowercase();
    let mut scripts: BTreeMap<String, Pair> = BTreeMap::new();
    for input in tree {
        let (compiled, side) = match input.form {
            Form::Compiled => (Some(input.relative.clone()), 1),
            _ => (input.language.path_as(&input.relative, Form::Compiled), 0),
        };
        let Some(compiled) = compiled else { continue };
        // Names that differ only in letter case are different scripts.
        let is_taken = scripts.get(&key(&compiled)).is_some_and(|pair| pair[side].is_some());
        let suffix = if is_taken { compiled.to_string_lossy() } else { "".into() };
        scripts.entry(key(&compiled) + &suffix).or_default()[side] = Some(input);
    }
    scripts
}
