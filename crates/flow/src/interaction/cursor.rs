//! Where the lowering stands on some of the paths, and what is true on all of those.

use oclave_model::ir::{OperationId, Place, Variable};
use oclave_model::{Name, TextRange};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Lowering;
use super::cast::Who;
use crate::{ElementId, NodeIndex};

#[derive(Clone)]
pub(super) struct Cursor {
    pub(super) at: NodeIndex,
    /// The calls in progress, outermost first.
    pub(super) stack: Vec<Activation>,
    /// The parameters, results and creations of each lifeline.
    pub(super) known: FxHashMap<(Who, Name), Known>,
    /// The lifelines that have an object: on every path, or only on some.
    pub(super) bound: FxHashMap<Who, bool>,
    /// The lifelines that have had control.
    pub(super) informed: FxHashSet<Who>,
    /// The latest of `Lowering::calls` that all these paths share.
    pub(super) trail: Option<usize>,
    /// Calls that returned inside a fragment, and may still be in progress on other paths.
    pub(super) returned: FxHashSet<TextRange>,
    /// The latest branch, which names these paths.
    pub(super) branch: Option<ElementId>,
    /// It has left through a `break`, and waits for the end of the loop.
    pub(super) is_breaking: bool,
}

#[derive(Clone, PartialEq)]
pub(super) enum Known {
    Always(Variable),
    /// Not on the paths through this branch.
    Except(Option<ElementId>),
}

#[derive(Clone)]
pub(super) struct Activation {
    /// The range of the message that made the call.
    pub(super) call: TextRange,
    pub(super) caller: Who,
    pub(super) receiver: Who,
    /// Absent where the message has an error, or only creates.
    pub(super) operation: Option<OperationId>,
    pub(super) destination: Destination,
    /// Its parameters hide these names of an outer call on the same lifeline.
    pub(super) hidden: Vec<(Name, Known)>,
    /// How many fragments enclose the call.
    pub(super) depth: usize,
}

/// What `name :=` before a call stands for.
#[derive(Clone)]
pub(super) enum Destination {
    Nowhere,
    Variable(oclave_syntax::ocl::Identifier),
    Property(Place),
}

impl Cursor {
    pub(super) fn new(at: NodeIndex) -> Self {
        Self {
            at,
            stack: Vec::new(),
            known: FxHashMap::default(),
            bound: FxHashMap::default(),
            informed: FxHashSet::default(),
            trail: None,
            returned: FxHashSet::default(),
            branch: None,
            is_breaking: false,
        }
    }

    pub(super) fn through(&self, at: NodeIndex, branch: Option<ElementId>) -> Self {
        Self { at, branch: branch.or(self.branch), ..self.clone() }
    }

    /// The number of calls up to and including the innermost on `who`.
    pub(super) fn depth_of(&self, who: Who) -> Option<usize> {
        self.stack.iter().rposition(|activation| activation.receiver == who).map(|index| index + 1)
    }

    pub(super) fn shared_depth(&self, stack: &[Activation]) -> usize {
        self.stack.iter().zip(stack).take_while(|(one, other)| one.call == other.call).count()
    }

    pub(super) fn absorb(&mut self, other: Cursor) {
        for (name, known) in &mut self.known {
            match (&*known, other.known.get(name)) {
                (Known::Except(_), _) => {}
                (Known::Always(one), Some(Known::Always(same))) if one == same => {}
                (_, Some(except @ Known::Except(_))) => *known = except.clone(),
                _ => *known = Known::Except(other.branch),
            }
        }
        for name in other.known.into_keys() {
            self.known.entry(name).or_insert(Known::Except(self.branch));
        }
        for (who, always) in &mut self.bound {
            *always &= other.bound.get(who) == Some(&true);
        }
        for who in other.bound.into_keys() {
            self.bound.entry(who).or_insert(false);
        }
        self.informed.extend(other.informed);
        self.returned.extend(other.returned);
    }
}

impl Lowering<'_> {
    /// Joins the paths, after ending the calls that they do not share.
    pub(super) fn merge(&mut self, mut cursors: Vec<Cursor>) -> Option<Cursor> {
        if cursors.len() <= 1 {
            return cursors.pop();
        }
        let depth = cursors.iter().map(|cursor| cursor.shared_depth(&cursors[0].stack)).min()?;
        cursors.iter_mut().for_each(|cursor| self.unwind(cursor, depth));
        let at = self.builder.join(cursors.iter().map(|cursor| cursor.at));
        let trail = cursors
            .iter()
            .map(|cursor| cursor.trail)
            .reduce(|one, other| self.shared_trail(one, other))?;
        let mut cursors = cursors.into_iter();
        let mut merged = cursors.next()?;
        cursors.for_each(|cursor| merged.absorb(cursor));
        Some(Cursor { at, trail, ..merged })
    }

    fn shared_trail(&self, mut one: Option<usize>, mut other: Option<usize>) -> Option<usize> {
        while one != other {
            (one, other) = (self.calls[one.max(other)?].before, one.min(other));
        }
        one
    }

    /// Takes out and joins the paths on which `sender` sends next. A path that has already returned from
    /// a call in which the others still are skips the rest of that call.
    pub(super) fn wake(
        &mut self,
        cursors: &mut Vec<Cursor>,
        sender: Option<Who>,
    ) -> Option<Cursor> {
        let depth = |cursor: &Cursor| match sender {
            Some(sender) if self.is_outside(sender) => Some(0),
            Some(sender) => cursor.depth_of(sender),
            None => None,
        };
        let running = || cursors.iter().filter(|cursor| !cursor.is_breaking);
        let is_held = running().any(|cursor| depth(cursor).is_some());
        let in_progress: Vec<TextRange> = running()
            .filter(|cursor| !is_held || depth(cursor).is_some())
            .flat_map(|cursor| &cursor.stack[..depth(cursor).unwrap_or(cursor.stack.len())])
            .map(|activation| activation.call)
            .collect();
        let is_awake = |cursor: &mut Cursor| {
            !cursor.is_breaking && !in_progress.iter().any(|call| cursor.returned.contains(call))
        };
        let awake: Vec<_> =
            cursors.extract_if(.., is_awake).map(|cursor| (depth(&cursor), cursor)).collect();
        let unwound = awake.into_iter().map(|(depth, mut cursor)| {
            self.unwind(&mut cursor, depth.unwrap_or(usize::MAX));
            cursor
        });
        let unwound = unwound.collect();
        self.merge(unwound)
    }
}
