//! Cause-effect graphs, each with its decision table.

use itertools::Itertools;
use oclave_coverage::{Causes, Gate, Graph};
use oclave_flow::ElementId;

use super::{Coverage, Drawing, Edge, Node, NodeKind};

/// `coverage` says how the suite treats a guard's being true or false, by the branch on which it is true.
pub fn of_causes(
    diagram: &str,
    guards: &[Causes],
    coverage: impl Fn(ElementId, bool) -> Coverage,
) -> Drawing {
    let mut drawing = Drawing { diagram: diagram.into(), nodes: Vec::new(), edges: Vec::new() };
    for causes in guards {
        let worst = |outcome| causes.branches.iter().map(|&it| coverage(it, outcome)).max();
        drawing.add_graph(&causes.guard, &causes.own, [true, false].map(worst));
        causes.combined.iter().for_each(|graph| drawing.add_graph(&causes.guard, graph, [None; 2]));
    }
    drawing
}

impl Drawing {
    fn add_graph(&mut self, guard: &str, graph: &Graph, coverage: [Option<Coverage>; 2]) {
        let first = self.nodes.len();
        let causes = graph.gates.iter().positions(|gate| gate.inputs().is_empty()).collect_vec();
        for (index, gate) in graph.gates.iter().enumerate() {
            let number = causes.partition_point(|&cause| cause <= index);
            let (kind, label) = match gate {
                Gate::Cause(words, None) => (NodeKind::Cause, format!("C{number}: {words}")),
                Gate::Cause(words, Some(step)) => {
                    (NodeKind::Cause, format!("C{number}: {words}, in {step}"))
                }
                _ => (NodeKind::Intermediate, operator(gate).into()),
            };
            self.add_gate(first, gate, Node { kind, label, ..Node::default() });
        }
        for ((gate, outcome), coverage) in graph.effects.iter().zip([true, false]).zip(coverage) {
            let joint = (gate.inputs().len() > 1).then(|| format!("{}: ", operator(gate)));
            let label = format!("{}{guard} is {outcome}", joint.unwrap_or_default());
            self.add_gate(
                first,
                gate,
                Node { kind: NodeKind::Effect, label, coverage, ..Node::default() },
            );
        }
        let (id, rows) = (self.nodes.len(), table(graph, &causes));
        let label =
            if rows.is_empty() { "The decision table is too large." } else { "Decision table" };
        self.nodes.push(Node {
            id,
            kind: NodeKind::Table,
            label: label.into(),
            rows,
            ..Node::default()
        });
        let edge = |from| Edge { from, to: id, guard: String::new(), coverage: None };
        self.edges.extend([id - 2, id - 1].map(edge));
    }

    fn add_gate(&mut self, first: usize, gate: &Gate, node: Node) {
        let id = self.nodes.len();
        self.nodes.push(Node { id, ..node });
        self.edges.extend(gate.inputs().iter().map(|input| Edge {
            from: first + input.gate,
            to: id,
            guard: if input.is_negated { "not".into() } else { String::new() },
            coverage: None,
        }));
    }
}

fn operator(gate: &Gate) -> &'static str {
    if matches!(gate, Gate::And(_)) { "∧" } else { "∨" }
}

/// A row for each cause and one for the guard, with a column for each rule.
fn table(graph: &Graph, causes: &[usize]) -> Vec<String> {
    let Some(rules) = &graph.rules else { return Vec::new() };
    let letter = |value: Option<bool>| value.map_or('-', |value| if value { 'T' } else { 'F' });
    let row = |(number, cause): (usize, &usize)| {
        let values =
            rules.iter().map(|rule| rule.values.iter().find(|it| it.0 == *cause).map(|it| it.1));
        format!("{} | C{number}", values.map(letter).format(" "))
    };
    let outcomes =
        format!("{} | guard", rules.iter().map(|rule| letter(Some(rule.outcome))).format(" "));
    (1..).zip(causes).map(row).chain([outcomes]).collect()
}
