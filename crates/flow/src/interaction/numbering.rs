//! The order that the numbers of a communication diagram give.

use oclave_syntax::ocl::{Number, NumberPart};
use rustc_hash::FxHashMap;

pub(super) type Parts = Vec<NumberPart>;

/// A message's number and its named predecessors.
#[derive(Clone)]
pub(super) struct Numbered {
    pub(super) number: Parts,
    pub(super) predecessors: Vec<Number>,
}

/// Messages are known by their place in the text.
#[derive(Default)]
pub(super) struct Plan {
    /// The messages directly under each message, or under none, so that each follows its predecessors.
    pub(super) levels: FxHashMap<Option<usize>, Vec<usize>>,
    /// Only those of the same level.
    pub(super) predecessors: Vec<Vec<usize>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Fault {
    Duplicate,
    /// There is no message with this number, which should come just before.
    Gap(Parts),
    /// The predecessor in this position names no message.
    UnknownPredecessor(usize),
    /// There is no message with this number to be nested in.
    NoParent(Parts),
    Cycle,
}

pub(super) fn text_of(number: &[NumberPart]) -> String {
    let part = |part: &NumberPart| {
        let [thread, letter] =
            [part.thread, part.letter].map(|mark| mark.map(String::from).unwrap_or_default());
        format!("{thread}{}{letter}", part.index)
    };
    number.iter().map(part).collect::<Vec<_>>().join(".")
}

/// The number with its last part changed.
pub(super) fn with_last(number: &[NumberPart], change: impl FnOnce(&mut NumberPart)) -> Parts {
    let mut number = number.to_vec();
    number.last_mut().map(change);
    number
}

pub(super) fn without_letter(number: &[NumberPart]) -> Parts {
    with_last(number, |part| part.letter = None)
}

pub(super) fn plan(messages: &[Numbered]) -> Result<Plan, Vec<(usize, Fault)>> {
    let mut faults = Vec::new();
    let mut index = Index::default();
    for (position, message) in messages.iter().enumerate() {
        if *index.exact.entry(&message.number).or_insert(position) != position {
            faults.push((position, Fault::Duplicate));
        }
        index.unlettered.entry(without_letter(&message.number)).or_default().push(position);
    }

    let mut plan = Plan::default();
    for (position, message) in messages.iter().enumerate() {
        let parent = &message.number[..message.number.len() - 1];
        let owner = index.exact.get(parent).copied();
        let predecessors = match owner {
            None if !parent.is_empty() => Err(Fault::NoParent(parent.to_vec())),
            _ => index.predecessors(message),
        };
        plan.levels.entry(owner).or_default().push(position);
        plan.predecessors.push(predecessors.unwrap_or_else(|fault| {
            faults.push((position, fault));
            Vec::new()
        }));
    }
    for level in plan.levels.values_mut() {
        faults.extend(
            sort(level, messages, &plan.predecessors).map(|position| (position, Fault::Cycle)),
        );
    }
    faults.sort_by_key(|(position, _)| *position);
    if faults.is_empty() { Ok(plan) } else { Err(faults) }
}

#[derive(Default)]
struct Index<'a> {
    exact: FxHashMap<&'a [NumberPart], usize>,
    unlettered: FxHashMap<Parts, Vec<usize>>,
}

impl Index<'_> {
    /// The message with that number, or else all that differ from it only by a letter.
    fn near(&self, number: &[NumberPart]) -> Option<Vec<usize>> {
        let exact = self.exact.get(number).map(|&position| vec![position]);
        exact.or_else(|| self.unlettered.get(&without_letter(number)).cloned())
    }

    fn predecessors(&self, message: &Numbered) -> Result<Vec<usize>, Fault> {
        let depth = message.number.len();
        let mut named = Vec::new();
        for (position, predecessor) in message.predecessors.iter().enumerate() {
            let number = &predecessor.parts;
            let is_known =
                self.exact.contains_key(&number[..]) || self.unlettered.contains_key(number);
            if !is_known {
                return Err(Fault::UnknownPredecessor(position));
            }
            // To follow a nested message is to follow the one of this level that it is part of.
            if number.len() >= depth && number[..depth - 1] == message.number[..depth - 1] {
                named.extend(self.near(&number[..depth]).unwrap_or_default());
            }
        }
        if message.number[depth - 1].index <= 1 {
            return Ok(named);
        }
        let previous = with_last(&message.number, |part| part.index -= 1);
        let implied = self.near(&previous).ok_or_else(|| Fault::Gap(without_letter(&previous)))?;
        Ok(if named.is_empty() { implied } else { named })
    }
}

/// Orders a level by predecessors, and otherwise by number. Gives a message that waits for itself, if any.
fn sort(
    level: &mut Vec<usize>,
    messages: &[Numbered],
    predecessors: &[Vec<usize>],
) -> Option<usize> {
    let mut waiting: FxHashMap<usize, usize> =
        level.iter().map(|&it| (it, predecessors[it].len())).collect();
    let mut successors = FxHashMap::<usize, Vec<usize>>::default();
    for &message in level.iter() {
        predecessors[message]
            .iter()
            .for_each(|&before| successors.entry(before).or_default().push(message));
    }
    let entry = |message: usize| (&messages[message].number, message);
    let mut ready: std::collections::BTreeSet<_> =
        level.iter().filter(|it| waiting[it] == 0).map(|&it| entry(it)).collect();
    let mut sorted = Vec::with_capacity(level.len());
    while let Some((_, message)) = ready.pop_first() {
        sorted.push(message);
        for &after in successors.get(&message).into_iter().flatten() {
            if *waiting.entry(after).and_modify(|count| *count -= 1).or_default() == 0 {
                ready.insert(entry(after));
            }
        }
    }
    let stuck = level.iter().copied().find(|message| waiting[message] > 0);
    *level = sorted;
    stuck
}
