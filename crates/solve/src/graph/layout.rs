//! Some steps of a state machine or of an object's life, written out without cycles.
//!
//! Each place knows the values of the registers, so only the states that are really active cost anything.

use indexmap::IndexSet;
use oclave_flow::{Control, EdgeIndex, NodeIndex, NodeKind, Vag};
use rustc_hash::{FxBuildHasher, FxHashMap};

const PLACE_LIMIT: usize = 40_000;
/// The solver looks for a run only where that is quick.
const OPEN_PLACE_LIMIT: usize = 2_500;
/// How often one step may come back to where it has been.
const LAP_LIMIT: u32 = 8;

/// Where a run waits between steps, apart from its data.
pub type Station = (NodeIndex, Control);

pub struct Layout {
    pub(super) places: Vec<Place>,
    /// The places, each after all that lead to it.
    pub(super) order: Vec<usize>,
    /// The start, and then for [`Layout::any_step`] the departure from each station.
    pub(super) entries: Vec<usize>,
    /// The first place after the route.
    pub(super) open: usize,
    /// Those at which the last step may end.
    pub stations: IndexSet<Station, FxBuildHasher>,
}

pub(super) struct Place {
    pub(super) node: NodeIndex,
    pub(super) role: Role,
    pub(super) ways: Vec<Way>,
}

/// A wait is two places: one ends a step, and the other begins the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Passage,
    /// With its station, if it ends the last step.
    Arrival(Option<usize>),
    Departure {
        may_stop: bool,
    },
}

pub(super) struct Way {
    /// Absent between the two places of a wait.
    pub(super) edge: Option<EdgeIndex>,
    /// Absent if it would be one lap too many.
    pub(super) to: Option<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    node: NodeIndex,
    control: Control,
    is_departing: bool,
    steps_left: usize,
    /// Runs with different calls in progress may not share a place.
    stimulus: Option<EdgeIndex>,
    laps: u32,
}

impl Layout {
    /// The runs that take the edges of `route`, finish that step, and then take up to `steps` more.
    /// `None` if that is too large.
    pub fn along(vag: &Vag, route: &[EdgeIndex], steps: usize) -> Option<Self> {
        let mut writer = Writer::new(vag);
        let mut key = Key { steps_left: steps, ..Key::start(vag) };
        for &edge in route {
            let node = &vag.graph[key.node];
            node.actions().for_each(|action| key.control.perform(action));
            key.control.take(&vag.graph[edge]);
            if node.kind == NodeKind::Wait {
                writer.append(key.node, Role::Arrival(None), None);
                writer.append(key.node, Role::Departure { may_stop: false }, Some(edge));
            } else {
                writer.append(key.node, Role::Passage, Some(edge));
            }
            key.node = vag.target(edge);
        }
        writer.limit = writer.layout.places.len() + OPEN_PLACE_LIMIT;
        let open = writer.write(key)?;
        writer.layout.order.extend((0..open).rev());
        writer.layout.order.reverse();
        Some(Layout { entries: vec![0], open, ..writer.layout })
    }

    /// What comes before the first step, or one step from any station that could be reached if every guard
    /// could go both ways.
    pub fn any_step(vag: &Vag) -> Option<Self> {
        let mut writer = Writer::new(vag);
        let mut entries = vec![writer.write(Key::start(vag))?];
        while let Some(station) = writer.layout.stations.get_index(entries.len() - 1) {
            entries.push(writer.write(Key::leaving(vag, station))?);
        }
        writer.layout.order.reverse();
        Some(Layout { entries, ..writer.layout })
    }
}

impl Key {
    fn start(vag: &Vag) -> Self {
        let (node, control) = (vag.start(), Control::new(vag));
        Self { node, control, is_departing: false, steps_left: 0, stimulus: None, laps: 0 }
    }

    fn leaving(vag: &Vag, (node, control): &Station) -> Self {
        Self { node: *node, control: control.clone(), is_departing: true, ..Self::start(vag) }
    }
}

/// A place whose ways are still being followed, with those that are left.
type Visit = (usize, std::vec::IntoIter<(Option<EdgeIndex>, Key)>);

struct Writer<'a> {
    vag: &'a Vag,
    /// Its order is still last first.
    layout: Layout,
    known: FxHashMap<Key, usize>,
    is_finished: Vec<bool>,
    limit: usize,
}

impl<'a> Writer<'a> {
    fn new(vag: &'a Vag) -> Self {
        let (places, order, entries) = Default::default();
        let layout = Layout { places, order, entries, open: 0, stations: IndexSet::default() };
        Self {
            vag,
            layout,
            known: FxHashMap::default(),
            is_finished: Vec::new(),
            limit: PLACE_LIMIT,
        }
    }

    fn append(&mut self, node: NodeIndex, role: Role, edge: Option<EdgeIndex>) {
        let ways = vec![Way { edge, to: Some(self.layout.places.len() + 1) }];
        self.layout.places.push(Place { node, role, ways });
        self.is_finished.push(true);
    }

    /// Depth first, so that a way back to an unfinished place shows a loop.
    fn write(&mut self, first: Key) -> Option<usize> {
        let mut path = vec![self.begin(first)];
        let entry = path[0].0;
        while let Some((place, ways)) = path.last_mut() {
            let place = *place;
            let Some((edge, mut key)) = ways.next() else {
                self.is_finished[place] = true;
                self.layout.order.push(place);
                path.pop();
                continue;
            };
            while self.known.get(&key).is_some_and(|&known| !self.is_finished[known]) {
                key.laps += 1;
            }
            let to = match self.known.get(&key) {
                _ if key.laps > LAP_LIMIT => None,
                Some(&known) => Some(known),
                None => {
                    path.push(self.begin(key));
                    Some(self.layout.places.len() - 1)
                }
            };
            self.layout.places[place].ways.push(Way { edge, to });
            if self.layout.places.len() > self.limit {
                return None;
            }
        }
        Some(entry)
    }

    fn begin(&mut self, mut key: Key) -> Visit {
        let (index, node) = (self.layout.places.len(), &self.vag.graph[key.node]);
        self.known.insert(key.clone(), index);
        if !key.is_departing {
            node.actions().for_each(|action| key.control.perform(action));
        }
        let onward =
            |exits: &[EdgeIndex]| exits.iter().filter_map(|&it| self.after(&key, it)).collect();
        let (role, ways): (_, Vec<_>) = match node.kind {
            _ if key.is_departing => (Role::Departure { may_stop: true }, onward(&node.exits)),
            NodeKind::Wait if key.steps_left == 0 => {
                let station = self.layout.stations.insert_full((key.node, key.control.clone())).0;
                (Role::Arrival(Some(station)), Vec::new())
            }
            NodeKind::Wait => {
                let next =
                    Key { is_departing: true, steps_left: key.steps_left - 1, ..key.clone() };
                (Role::Arrival(None), vec![(None, next)])
            }
            NodeKind::Switch(register) => {
                let exit = key.control.read(register);
                (Role::Passage, onward(node.exits.get(exit..=exit).unwrap_or_default()))
            }
            _ => (Role::Passage, onward(&node.exits)),
        };
        self.layout.places.push(Place { node: key.node, role, ways: Vec::new() });
        self.is_finished.push(false);
        (index, ways.into_iter())
    }

    fn after(&self, key: &Key, exit: EdgeIndex) -> Option<(Option<EdgeIndex>, Key)> {
        let edge = Some(&self.vag.graph[exit]).filter(|edge| key.control.admits(edge))?;
        let mut next = Key { node: self.vag.target(exit), is_departing: false, ..key.clone() };
        next.control.take(edge);
        if self.vag.graph[next.node].kind == NodeKind::Wait {
            (next.stimulus, next.laps) = (None, 0);
        } else if key.is_departing {
            next.stimulus = Some(exit);
        }
        Some((Some(exit), next))
    }
}
