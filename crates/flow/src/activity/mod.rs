//! Lowers an activity diagram, in the current syntax or the legacy one.

mod blocks;
mod legacy;
mod sense;
mod steps;
mod typed;

use oclave_model::{Code, Diagnostic, Name, TextRange};
use oclave_syntax::diagram::Text;
use oclave_syntax::diagram::activity::Activity;
use petgraph::visit::{Dfs, Reversed};
use rustc_hash::FxHashMap;

use crate::builder::Builder;
use crate::source::Source;
use crate::words::one_line;
use crate::{Action, Edge, Guard, Kind, Node, NodeIndex, NodeKind, Stimulus};

struct Lowering<'a> {
    source: Source<'a>,
    builder: Builder,
    /// Absent for a sketch.
    typed: Option<typed::Typed<'a>>,
    /// Where each flow begins.
    entries: Vec<NodeIndex>,
    /// Every action in the order written, with its words.
    steps: Vec<(NodeIndex, TextRange, Name)>,
    /// The way back of every loop, with its head.
    rounds: Vec<(NodeIndex, NodeIndex)>,
    /// Labels and connectors, and whether anything follows each yet.
    places: FxHashMap<Name, (NodeIndex, bool)>,
    gotos: Vec<Text>,
    /// The `break`s of each enclosing loop.
    breaks: Vec<Vec<NodeIndex>>,
    /// How the present branch of each enclosing fork ends.
    forks: Vec<blocks::BranchEnds>,
    lane: Option<String>,
    is_detached: bool,
}

pub(crate) fn lower(source: Source<'_>, activity: &Activity) -> Builder {
    let mut builder = source.builder(Kind::Activity);
    let mut lowering = Lowering {
        typed: source.context.map(|context| typed::Typed::new(source, context, &mut builder)),
        builder,
        source,
        entries: Vec::new(),
        steps: Vec::new(),
        rounds: Vec::new(),
        places: FxHashMap::default(),
        gotos: Vec::new(),
        breaks: Vec::new(),
        forks: Vec::new(),
        lane: None,
        is_detached: false,
    };
    match activity {
        Activity::Current(statements) => lowering.flows(statements),
        Activity::Legacy(legacy) => lowering.legacy(legacy),
    }
    let graph = &lowering.builder.vag().graph;
    lowering.entries.retain(|&entry| !graph[entry].exits.is_empty());
    if let Some(mut typed) = lowering.typed.take() {
        let entry = lowering.entries.first().copied().unwrap_or_else(|| lowering.junction());
        typed.enclose(&mut lowering.builder, entry);
    } else {
        lowering.rest_in_endless_loops();
        lowering.begin();
    }
    lowering.report_unreachable_steps();
    lowering.builder
}

impl Lowering<'_> {
    fn junction(&mut self) -> NodeIndex {
        self.builder.add(Node::default())
    }

    fn jump(&mut self, at: NodeIndex, to: NodeIndex) {
        self.builder.connect(at, to, Edge::default());
    }

    fn entry(&mut self) -> NodeIndex {
        let entry = self.junction();
        self.entries.push(entry);
        entry
    }

    /// Closes a loop. Guards in words may have other values in the next round.
    fn go_round(&mut self, at: NodeIndex, head: NodeIndex) {
        let round = self.builder.then(at, Node::performing([Action::Forget]));
        self.jump(round, head);
        self.rounds.push((round, head));
    }

    /// A test needs somewhere to stop, so a loop that neither ends nor waits gets a wait between rounds.
    fn rest_in_endless_loops(&mut self) {
        let graph = &self.builder.vag().graph;
        let may_stop =
            |node: &NodeIndex| graph[*node].exits.is_empty() || graph[*node].kind == NodeKind::Wait;
        let mut search = Dfs::empty(Reversed(graph));
        search.stack.extend(graph.node_indices().filter(may_stop));
        while search.next(Reversed(graph)).is_some() {}
        // An outer loop closes later, and its wait serves the loops inside it too.
        for (round, head) in std::mem::take(&mut self.rounds).into_iter().rev() {
            if search.discovered.contains(round.index()) {
                continue;
            }
            let graph = Reversed(&self.builder.vag().graph);
            search.stack.push(round);
            while search.next(graph).is_some() {}
            let node = self.builder.node_mut(round);
            (node.kind, node.exits) = (NodeKind::Wait, Vec::new());
            let guard = Guard::Stimulus(Stimulus::Words("the next round begins".into()));
            self.builder.connect(round, head, Edge { guard, element: None });
        }
    }

    /// The first step of a test starts one of the flows.
    fn begin(&mut self) {
        let title = self.source.parsed.tree.title.as_ref().map(|title| one_line(title.as_str()));
        let whole =
            title.filter(|title| !title.is_empty()).unwrap_or_else(|| "the activity".into());
        let entries = std::mem::take(&mut self.entries);
        let wait = self.builder.then(self.builder.start(), Node::new(NodeKind::Wait, None));
        for (number, &entry) in (1..).zip(&entries) {
            let words = match entries.len() {
                1 => format!("{whole} starts"),
                _ => format!("flow {number} of {whole} starts"),
            };
            let guard = Guard::Stimulus(Stimulus::Words(words.into()));
            self.builder.connect(wait, entry, Edge { guard, element: None });
        }
    }

    /// Only the first of several in a row.
    fn report_unreachable_steps(&mut self) {
        if self.source.parsed.is_incomplete || !self.source.parsed.tree.errors.is_empty() {
            return;
        }
        let mut search = Dfs::new(&self.builder.vag().graph, self.builder.start());
        for (node, range, words) in std::mem::take(&mut self.steps) {
            while search.next(&self.builder.vag().graph).is_some() {}
            if !search.discovered.contains(node.index()) {
                search.stack.push(node);
                let message = format!("no flow reaches the step `{words}`");
                let found = Diagnostic::warning(Code::UnreachableState, range, message);
                let help = "Every path before it ends, or loops for ever. Move it, or remove it.";
                self.builder.sink.report(found.with_help(help));
            }
        }
    }
}
