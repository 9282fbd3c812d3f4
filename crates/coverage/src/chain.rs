//! Goals that ask for several elements in order.

use std::sync::Arc;

use oclave_flow::ElementId;
use rustc_hash::FxHashMap;

/// A run passes the links in order, and no breaker between them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Chain {
    pub links: Vec<ElementId>,
    /// Sorted.
    pub breakers: Arc<[ElementId]>,
}

/// The chains that a run is in the middle of, each with how many links it has passed.
pub type Progress = Vec<(usize, usize)>;

/// Follows many chains at once, each under a number.
#[derive(Default)]
pub struct Chains<'a> {
    all: FxHashMap<usize, &'a Chain>,
    by_first: FxHashMap<ElementId, Vec<usize>>,
}

impl<'a> Chains<'a> {
    pub fn add(&mut self, number: usize, chain: &'a Chain) {
        self.all.insert(number, chain);
        self.by_first.entry(chain.links[0]).or_default().push(number);
    }

    /// Adds to `met` the chains that this element completes.
    pub fn pass(&self, element: ElementId, progress: &mut Progress, met: &mut Vec<usize>) {
        progress.extend(self.beginning_with(element).map(|number| (number, 0)));
        progress.retain_mut(|(number, passed)| {
            let Chain { links, breakers } = self.all[number];
            if links[*passed] != element {
                return breakers.binary_search(&element).is_err();
            }
            *passed += 1;
            met.extend((*passed == links.len()).then_some(*number));
            *passed < links.len()
        });
        progress.sort_unstable();
        progress.dedup();
    }

    pub fn beginning_with(&self, element: ElementId) -> impl Iterator<Item = usize> {
        self.by_first.get(&element).into_iter().flatten().copied()
    }
}
