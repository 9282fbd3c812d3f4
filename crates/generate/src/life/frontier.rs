//! Which state to explore next.
//!
//! Breadth first alone would never get a counter to 500 beside other data. So it takes turns with states
//! at new stations, and with those that hold the least or greatest value seen at theirs.

use std::collections::VecDeque;

use indexmap::IndexMap;
use oclave_coverage::Progress;
use oclave_eval::Value;
use oclave_solve::Station;
use rustc_hash::FxBuildHasher;

use super::step::Run;

#[derive(Default)]
pub(super) struct Frontier {
    /// Midway through a step, or just after a new goal.
    urgent: VecDeque<usize>,
    /// States at new stations, those that set a record, and all.
    queues: [VecDeque<usize>; 3],
    turn: usize,
    pub(super) stations: IndexMap<(Station, Progress), Visits, FxBuildHasher>,
    /// How many records each state holds.
    records: Vec<u32>,
    is_taken: Vec<bool>,
}

pub(super) struct Visits {
    pub(super) first: usize,
    /// The latest state to set a record.
    pub(super) farthest: usize,
    /// For each number in the configuration and for its negation, the greatest value and who holds it.
    greatest: Vec<(i64, usize)>,
}

const RECORDS: usize = 1;

impl Frontier {
    /// States are added in the order of their numbers.
    pub(super) fn add(&mut self, state: usize, waiting: Option<&Run<'_>>, is_urgent: bool) {
        self.records.resize(state + 1, 0);
        self.is_taken.resize(state + 1, false);
        self.urgent.extend(is_urgent.then_some(state));
        self.queues[2].push_back(state);
        let Some(Run { machine, progress }) = waiting else { return };
        let visits = self
            .stations
            .entry(((machine.at, machine.control.clone()), progress.clone()))
            .or_insert_with(|| {
                self.queues[0].push_back(state);
                Visits { first: state, farthest: state, greatest: Vec::new() }
            });
        let slots = machine.configuration.objects().flat_map(|(_, object)| &object.slots);
        let statics = machine.configuration.statics().map(|(_, slot)| slot);
        let numbers = slots.map(|(_, slot)| slot).chain(statics).chain(&machine.frame).map(|it| {
            match &it.value {
                Value::Collection(items) => items.items().len() as i64,
                value => value.as_i64().unwrap_or(0),
            }
        });
        for (place, number) in numbers.flat_map(|it| [it, it.saturating_neg()]).enumerate() {
            match visits.greatest.get_mut(place) {
                Some((greatest, _)) if number <= *greatest => continue,
                Some(record) => self.records[std::mem::replace(record, (number, state)).1] -= 1,
                None => visits.greatest.push((number, state)),
            }
            self.records[state] += 1;
        }
        if self.records[state] > 0 {
            visits.farthest = state;
            self.queues[RECORDS].push_back(state);
        }
    }

    pub(super) fn next(&mut self) -> Option<usize> {
        while let Some(state) = self.urgent.pop_front() {
            if !std::mem::replace(&mut self.is_taken[state], true) {
                return Some(state);
            }
        }
        for _ in 0..self.queues.len() {
            self.turn = (self.turn + 1) % self.queues.len();
            while let Some(state) = self.queues[self.turn].pop_front() {
                let is_outdone = self.turn == RECORDS && self.records[state] == 0;
                if !is_outdone && !std::mem::replace(&mut self.is_taken[state], true) {
                    return Some(state);
                }
            }
        }
        None
    }

    pub(super) fn is_taken(&self, state: usize) -> bool {
        self.is_taken[state]
    }
}
