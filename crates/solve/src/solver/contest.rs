//! Which of a list of wishes to give up when some of them conflict.

use rustc_hash::FxHashMap;

use crate::term::Term;

/// A wish that gives way to more than this many others is not tried again when one of them goes.
const FEW_RIVALS: usize = 3;
/// After this many conflicts, all the wishes of a conflict are dropped at once.
const CAREFUL_CONFLICTS: usize = 200;

pub(super) struct Contest<'a> {
    wishes: &'a [Term],
    /// Where each wish first stands. Earlier is more important.
    places: FxHashMap<Term, usize>,
    /// For each dropped wish, the earlier ones that it gave way to.
    dropped: FxHashMap<usize, Vec<usize>>,
    conflicts: usize,
}

impl<'a> Contest<'a> {
    pub(super) fn new(wishes: &'a [Term]) -> Self {
        let places = wishes.iter().copied().zip(0..wishes.len()).rev().collect();
        Self { wishes, places, dropped: FxHashMap::default(), conflicts: 0 }
    }

    pub(super) fn live(&self) -> impl Iterator<Item = Term> {
        self.wishes.iter().copied().filter(|wish| !self.dropped.contains_key(&self.places[wish]))
    }

    /// Drops the least important wish of a conflict. False if the conflict holds none.
    pub(super) fn resolve(&mut self, conflict: &[Term]) -> bool {
        let mut rivals: Vec<_> =
            conflict.iter().filter_map(|it| self.places.get(it)).copied().collect();
        rivals.sort_unstable();
        let Some(last) = rivals.pop() else { return false };
        self.conflicts += 1;
        if self.conflicts <= CAREFUL_CONFLICTS {
            self.dropped.retain(|_, earlier| !earlier.contains(&last));
        } else {
            self.dropped.extend(rivals.drain(..).map(|rival| (rival, Vec::new())));
        }
        self.dropped.insert(last, if rivals.len() <= FEW_RIVALS { rivals } else { Vec::new() });
        true
    }
}

#[test]
fn a_wish_returns_when_the_one_that_it_gave_way_to_goes() {
    let wishes = [Term(5), Term(6), Term(7)];
    let mut contest = Contest::new(&wishes);
    assert!(contest.resolve(&wishes[1..]) && contest.resolve(&wishes[..2]));
    assert_eq!(contest.live().collect::<Vec<_>>(), [Term(5), Term(7)]);
}
