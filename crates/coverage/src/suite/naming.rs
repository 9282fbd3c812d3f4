//! Names for new tests.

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

impl Names {
    /// Names a test after the obligation that it was made for: a path, after its last branches.
    pub fn fresh(&mut self, vag: &Vag, aim: &Obligation) -> Name {
        let diagram = key_of(&vag.name);
        let keys: Vec<_> = aim.key().split('+').map(|key| key.replace('-', "_")).collect();
        let ending = |length: usize| match &aim.goal {
            Goal::Follow(path) if path.turns.is_empty() => diagram.to_string(),
            _ => format!("{diagram}_{}", keys[keys.len().saturating_sub(length)..].join("_and_")),
        };
        let numbered = (2..).map(|count| format!("{}_{count}", ending(1)));
        let name = [ending(1), ending(2)]
            .into_iter()
            .chain(numbered)
            .find(|name| self.0.insert(name.clone()));
        name.unwrap_or_default().into()
    }
}
