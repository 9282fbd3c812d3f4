//! Picks among the transitions that one event enables in one state.

use itertools::Itertools;
use oclave_model::ir::Expr;
use oclave_model::{Code, Diagnostic, Name, TextRange};

use super::Lowering;
use crate::builder::Alternative;
use crate::guards::are_complementary;
use crate::machine::chart::*;
use crate::vag::{Action, Condition, ElementId, ElementKind, Node, NodeIndex};
use crate::words::proposition_of;

/// Each guard is checked against those after it, which is quadratic.
const MOST_GUARDS_COMPARED: usize = 24;

pub(super) struct Outcomes {
    pub(super) taken: Vec<(TransitionId, NodeIndex)>,
    /// Where it arrives if no guard holds.
    pub(super) none: Option<NodeIndex>,
}

impl Lowering<'_> {
    /// Several guards in words are taken to cover every case, unless `may_fail` says that the case where
    /// none holds matters.
    pub(super) fn decide(
        &mut self,
        mut at: NodeIndex,
        transitions: &[TransitionId],
        may_fail: bool,
    ) -> Outcomes {
        let guard = |id: TransitionId| &self.chart.transitions[id].guard;
        let with = |wanted: fn(&Test) -> bool| -> Vec<_> {
            transitions.iter().copied().filter(|&id| wanted(guard(id))).collect()
        };
        let tested = with(|guard| matches!(guard, Test::Holds(..)));
        let worded = with(|guard| matches!(guard, Test::Words(..)));
        let plain = with(|guard| matches!(guard, Test::Always | Test::Else));
        let mut taken = Vec::new();
        for index in 0..tested.len() {
            let [holds, fails] = self.test(at, &tested[index..]);
            if index > 0 {
                self.builder.mark_sibling(fails);
            }
            taken.push((tested[index], holds));
            at = fails;
        }
        if !worded.is_empty() {
            let may_fail = may_fail || !plain.is_empty();
            let mut arrivals = self.assume(at, &worded, may_fail).into_iter();
            taken.extend(worded.iter().copied().zip(arrivals.by_ref()));
            let Some(none) = arrivals.next() else { return Outcomes { taken, none: None } };
            at = none;
        }
        match plain[..] {
            [] => return Outcomes { taken, none: Some(at) },
            [only] => taken.push((only, at)),
            _ => taken.extend(self.pick(at, &plain)),
        }
        Outcomes { taken, none: None }
    }

    /// Tests the first guard. UML does not say which transition fires if a later one holds too.
    fn test(&mut self, at: NodeIndex, transitions: &[TransitionId]) -> [NodeIndex; 2] {
        let chart = self.chart;
        let mut guards = transitions.iter().filter_map(|&id| match &chart.transitions[id].guard {
            Test::Holds(test, words, _) => Some((test, words)),
            _ => None,
        });
        let Some((test, words)) = guards.next() else { return [at, at] };
        let decision = self.decision_of(&transitions[..1]);
        let branches = [true, false].map(|sense| self.outcome(transitions[0], sense));
        let [holds, fails] = self.builder.decide(at, test.clone(), decision, branches);
        let others = guards.filter(|(other, _)| !are_complementary(test, other));
        let overlap = |(other, other_words): (&Expr, &Name)| {
            Condition::exclusive([(test, words), (other, other_words)])
        };
        let conditions: Vec<_> = others.take(MOST_GUARDS_COMPARED).map(overlap).collect();
        if conditions.is_empty() {
            return [holds, fails];
        }
        [self.builder.then(holds, Node { conditions, ..Node::default() }), fails]
    }

    /// Gives where each guard in words arrives, and last where none does, if that can happen.
    fn assume(
        &mut self,
        at: NodeIndex,
        transitions: &[TransitionId],
        may_fail: bool,
    ) -> Vec<NodeIndex> {
        let guards: Vec<_> = transitions.iter().filter_map(|&id| self.written(id)).collect();
        let mut alternatives: Vec<_> = (transitions.iter().zip(&guards))
            .map(|(&id, (words, _))| Alternative {
                words: words.clone(),
                sense: true,
                branch: self.outcome(id, true),
            })
            .collect();
        let claims: Vec<_> = guards.iter().filter_map(|(words, _)| proposition_of(words)).collect();
        let is_complete =
            claims.iter().any(|(text, sense)| claims.contains(&(text.clone(), !sense)));
        // With a lone guard at a choice, the author has not drawn the other case.
        let is_lone = guards.len() == 1
            && self.chart.vertices[self.chart.transitions[transitions[0]].source].is_state();
        let has_plain = may_fail && (!is_complete || self.has_plain_sibling(transitions[0]));
        if is_lone || has_plain {
            let words = guards.iter().map(|(words, _)| words).join(" or ").into();
            let branch = transitions.last().and_then(|&id| self.outcome(id, false));
            alternatives.push(Alternative { words, sense: false, branch });
        }
        let decision = self.decision_of(transitions);
        self.builder.choose(at, decision, &alternatives)
    }

    fn has_plain_sibling(&self, id: TransitionId) -> bool {
        let own = &self.chart.transitions[id];
        let mut siblings =
            self.chart.outgoing(own.source).filter(|other| other.events == own.events);
        siblings.any(|other| matches!(other.guard, Test::Always | Test::Else))
    }

    /// Among transitions that nothing tells apart. A typed machine should have none.
    fn pick(
        &mut self,
        at: NodeIndex,
        transitions: &[TransitionId],
    ) -> Vec<(TransitionId, NodeIndex)> {
        let chart = self.chart;
        let alternative = |&id: &TransitionId| {
            let Transition { source, target, .. } = chart.transitions[id];
            let verb = if chart.vertices[source].kind == VertexKind::Initial {
                "starts in"
            } else {
                "goes to"
            };
            let words = format!("it {verb} {}", chart.vertices[target].words).into();
            Alternative { words, sense: true, branch: None }
        };
        let alternatives: Vec<_> = transitions.iter().map(alternative).collect();
        let second = &chart.transitions[transitions[1]];
        if !self.builder.vag().is_sketch() && !second.range.is_empty() {
            let message = "an earlier transition from this state is enabled whenever this one is";
            let found = Diagnostic::warning(Code::OverlappingGuards, second.range, message);
            let found = found.with_help("Give them guards that exclude each other.");
            if !self.builder.sink.diagnostics.contains(&found) {
                self.builder.sink.report(found);
            }
        }
        // These words name no condition, so an earlier pick must not bind this one.
        let at = self.builder.then(at, Node::performing([Action::Forget]));
        transitions.iter().copied().zip(self.builder.choose(at, None, &alternatives)).collect()
    }

    fn written(&self, id: TransitionId) -> Option<(Name, TextRange)> {
        match &self.chart.transitions[id].guard {
            Test::Words(words, range) | Test::Holds(_, words, range) => {
                Some((words.clone(), *range))
            }
            Test::Always | Test::Else => None,
        }
    }

    /// The element of the first guard among `transitions`.
    pub(super) fn decision_of(&mut self, transitions: &[TransitionId]) -> Option<ElementId> {
        let (id, (words, range)) =
            transitions.iter().find_map(|&id| Some((id, self.written(id)?)))?;
        let source = &self.chart.vertices[self.chart.transitions[id].source].name;
        Some(self.builder.element(
            ElementKind::Decision,
            &format!("{source} {words}"),
            &words,
            range,
        ))
    }

    fn outcome(&mut self, id: TransitionId, sense: bool) -> Option<ElementId> {
        let (words, range) = self.written(id)?;
        let transition = &self.chart.transitions[id];
        let group = match transition.guard {
            Test::Words(..) => {
                self.enabled_by(transition.source, transition.events.first().copied())
            }
            _ => vec![id],
        };
        let decision = self.decision_of(&group)?;
        let source = &self.chart.vertices[transition.source].name;
        let (stem, label) =
            match (sense, group.iter().filter(|&&it| self.written(it).is_some()).count()) {
                (true, _) => (format!("{source} {words}"), words.to_string()),
                (false, 1) => (format!("{source} not {words}"), format!("not ({words})")),
                (false, _) => (format!("{source} else"), "else".to_owned()),
            };
        let branch = self.builder.branch(decision, &stem, &label, range);
        if let Some(element) = transition.element {
            self.builder.element_mut(branch).waivers =
                self.builder.vag().element(element).waivers.clone();
        }
        Some(branch)
    }
}
