//! Plays scripts, and tells which obligations each meets.

use itertools::Itertools;
use oclave_eval::run::{Player, Script, Step, Trace};
use oclave_flow::{EdgeIndex, ElementId, NodeIndex, Path, Vag};
use oclave_model::ir::{Model, Type};
use rustc_hash::FxHashMap;

use crate::{Breach, Chains, Goal, Obligation, Population};

pub struct Judge<'a> {
    pub player: Player<'a>,
    by_element: FxHashMap<ElementId, Vec<usize>>,
    paths: Vec<(usize, &'a Path)>,
    populations: Vec<(usize, &'a Population)>,
    breaches: Vec<(usize, &'a Breach)>,
    chains: Chains<'a>,
    discards: FxHashMap<(NodeIndex, EdgeIndex), usize>,
    has_free_order: bool,
}

impl<'a> Judge<'a> {
    pub fn new(model: &'a Model, vag: &'a Vag, obligations: &'a [Obligation]) -> Self {
        let mut sources = vag.graph.node_weights().filter_map(|node| node.loop_source());
        let has_free_order = sources
            .any(|(_, items)| matches!(items.ty, Type::Collection(kind, _) if !kind.is_ordered()));
        let mut judge = Self {
            player: Player::new(model, vag),
            by_element: FxHashMap::default(),
            paths: Vec::new(),
            populations: Vec::new(),
            breaches: Vec::new(),
            chains: Chains::default(),
            discards: FxHashMap::default(),
            has_free_order,
        };
        for (index, obligation) in obligations.iter().enumerate() {
            match &obligation.goal {
                Goal::Reach(element) => judge.by_element.entry(*element).or_default().push(index),
                Goal::Follow(path) => judge.paths.push((index, path)),
                Goal::Have(population) => judge.populations.push((index, population)),
                Goal::Break(breach) => judge.breaches.push((index, breach)),
                Goal::Chain(chain) => judge.chains.add(index, chain),
                Goal::Discard { wait, event, .. } => {
                    _ = judge.discards.insert((*wait, *event), index)
                }
                Goal::Hold(nodes, condition) => {
                    nodes.iter().for_each(|&node| {
                        judge.player.probes.entry(node).or_default().push((index, condition))
                    });
                }
            }
        }
        judge
    }

    /// Whatever depends on the order in which a set is gone through is open in the trace.
    pub fn play(&self, script: &Script) -> Trace {
        let mut trace = self.player.play(script);
        if self.has_free_order && trace.failure.is_none() {
            trace.open_differences(
                &self.player.play(&Script { goes_backwards: true, ..script.clone() }),
            );
        }
        trace
    }

    /// The positions of the obligations that a trace from [`Judge::play`] meets, in order.
    pub fn met(&self, trace: &Trace) -> Vec<usize> {
        if trace.failure.is_some() {
            return Vec::new();
        }
        if let Some(step) = trace.steps.last().filter(|step| step.is_refused()) {
            let shown = self.breaches.iter().filter(|(_, it)| it.is_shown(self.player.model, step));
            return shown.map(|(index, _)| *index).collect();
        }
        let reached =
            trace.elements.iter().filter_map(|element| self.by_element.get(element)).flatten();
        let is_followed =
            |path: &Path| trace.turns.starts_with(&path.turns) && (trace.is_complete || !path.ends);
        let followed =
            self.paths.iter().filter(|(_, path)| is_followed(path)).map(|(index, _)| index);
        let mut met: Vec<_> = reached.chain(followed).chain(&trace.held).copied().collect();
        met.extend(self.met_on_the_way(trace));
        met.extend(trace.discards.iter().filter_map(|discard| self.discards.get(discard)));
        let mut progress = Vec::new();
        trace
            .elements
            .iter()
            .for_each(|&element| self.chains.pass(element, &mut progress, &mut met));
        met.sort_unstable();
        met.dedup();
        met
    }

    /// Those that the configurations of a passing run meet. It may be a run of any diagram of the file.
    pub fn met_on_the_way(&self, trace: &Trace) -> Vec<usize> {
        if self.populations.is_empty() || trace.steps.iter().any(Step::is_refused) {
            return Vec::new();
        }
        let configurations = trace.configurations().dedup().collect_vec();
        let is_met = |population: &Population| {
            configurations.iter().any(|it| population.is_in(self.player.model, it))
        };
        self.populations.iter().filter(|(_, it)| is_met(it)).map(|(index, _)| *index).collect()
    }
}
