//! Names for new tests.

use itertools::Itertools;
use oclave_flow::{Vag, key_of};
use oclave_model::Name;
use rustc_hash::FxHashSet;

use crate::{Goal, Obligation};

/// The names of a suite's tests. Code in any letter case must be able to tell them apart.
#[derive(Default)]
pub struct Names(FxHashSet<String>);

impl<'a> FromIterator<&'a Name> for Names {
    fn from_iter<I: IntoIterator<Item = &'a Name>>(names: I) -> Self {
        Self(names.into_iter().map(|name| name.to_lowercase()).collect())
    }
}

/// A diagram that is named after its file may have a whole path for a name.
const DIAGRAM_WORDS: usize = 3;
const KEY_WORDS: usize = 6;

impl Names {
    /// Names a test after the obligation that it was made for: a path, after a late branch.
    pub fn fresh(&mut self, vag: &Vag, aim: &Obligation) -> Name {
        let words: Vec<_> = vag
            .name
            .split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let diagram = key_of(&words[words.len().saturating_sub(DIAGRAM_WORDS)..].join(" "));
        let keys: Vec<_> = match &aim.goal {
            Goal::Follow(path) if path.turns.is_empty() => vec![String::new()],
            Goal::Have(_) if aim.key().contains('+') => {
                vec![format!("_{}_combinations", vag.element(aim.element).key)]
            }
            // The end of such a key is what sets it apart.
            Goal::Have(_) | Goal::Break(_) => vec![format!("_{}", aim.key().replace('-', "_"))],
            _ => aim
                .key()
                .rsplit('+')
                .map(|key| format!("_{}", key.split(['_', '-']).take(KEY_WORDS).format("_")))
                .collect(),
        };
        let pairs = keys[1..].iter().map(|earlier| format!("{earlier}_and{}", keys[0]));
        let numbered = (2..).map(|count| format!("{}_{count}", keys[0]));
        let mut names = keys
            .iter()
            .cloned()
            .chain(pairs)
            .chain(numbered)
            .map(|ending| format!("{diagram}{ending}"));
        names.find(|name| self.0.insert(name.clone())).unwrap_or_default().into()
    }
}
