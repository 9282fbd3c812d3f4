//! A Variable Assignment Graph in words.

use oclave_flow::{
    self as flow, Action, Call, EdgeIndex, Guard, NodeIndex, Reply, Return, Stimulus, Vag,
};
use oclave_model::ir::{Classes, Expr, Model, Place};

use super::{Coverage, Drawing, Edge, Node, NodeKind};

/// `coverage` says how the suite treats each edge. A node takes the best of those that touch it.
pub fn of_vag(vag: &Vag, model: &Model, coverage: impl Fn(EdgeIndex) -> Coverage) -> Drawing {
    let words = Words { vag, model };
    let mut nodes: Vec<_> = vag.graph.node_indices().map(|index| words.node(index)).collect();
    let mut edges = Vec::new();
    for from in vag.graph.node_indices() {
        for (position, &exit) in vag.graph[from].exits.iter().enumerate() {
            let guard = words.guard(&vag.graph[from], position);
            let (from, to, coverage) = (from.index(), vag.target(exit).index(), coverage(exit));
            for end in [from, to] {
                nodes[end].coverage =
                    Some(nodes[end].coverage.map_or(coverage, |it| it.min(coverage)));
            }
            edges.push(Edge { from, to, guard, coverage: Some(coverage) });
        }
    }
    Drawing { diagram: vag.name.to_string(), nodes, edges }
}

struct Words<'a> {
    vag: &'a Vag,
    model: &'a Model,
}

impl Words<'_> {
    fn node(&self, index: NodeIndex) -> Node {
        let node = &self.vag.graph[index];
        let own = node.element.map(|element| self.vag.element(element).label.to_string());
        let (kind, label) = match &node.kind {
            flow::NodeKind::Message => (NodeKind::Message, own),
            flow::NodeKind::Decision(test) => (NodeKind::Decision, Some(self.expression(test))),
            flow::NodeKind::Switch(_) | flow::NodeKind::Choice => (NodeKind::Decision, own),
            flow::NodeKind::Loop(rounds) => (NodeKind::Loop, Some(format!("loop {rounds}"))),
            flow::NodeKind::Wait => (NodeKind::Wait, own.or(Some("wait".into()))),
            _ if index == self.vag.start() => (NodeKind::Start, Some("start".into())),
            _ if node.exits.is_empty() => (NodeKind::End, Some("end".into())),
            _ => (NodeKind::Merge, own),
        };
        let describe = |actions: &[Action]| actions.iter().flat_map(|it| self.action(it)).collect();
        Node {
            id: index.index(),
            kind,
            label: label.unwrap_or_default(),
            condition: node.conditions.iter().map(|it| it.words.to_string()).collect(),
            control: describe(&node.control),
            effect: describe(&node.effect),
            ..Node::default()
        }
    }

    fn guard(&self, node: &flow::Node, position: usize) -> String {
        let edge = &self.vag.graph[node.exits[position]];
        match (&edge.guard, &node.kind) {
            (Guard::Assumed(assumed), _) if assumed.sense => assumed.words.to_string(),
            (Guard::Assumed(assumed), _) => format!("not ({})", assumed.words),
            (Guard::Stimulus(Stimulus::Words(words)), _) => words.to_string(),
            (Guard::Stimulus(Stimulus::Call { target, operation, parameters }), _) => {
                let names: Vec<_> = parameters.iter().map(|it| it.name.as_str()).collect();
                format!(
                    "{}.{}({})",
                    target.name,
                    self.model.operation(*operation).name,
                    names.join(", ")
                )
            }
            (_, flow::NodeKind::Decision(_)) => (position == 0).to_string(),
            _ => edge.element.map(|it| self.vag.element(it).label.to_string()).unwrap_or_default(),
        }
    }

    fn action(&self, action: &Action) -> Vec<String> {
        vec![match action {
            Action::Call(call) => return self.passing(call),
            Action::Return(end) => return self.returning(end),
            Action::Assign(place, value) => {
                format!("{} := {}", self.place(place), self.expression(value))
            }
            Action::Throw(exception) => format!("throw {exception}"),
            Action::Create(variable, class) => {
                format!("{} := new {}", variable.name, self.model.class(*class).name)
            }
            Action::Destroy(object) => format!("destroy {}", self.expression(object)),
            Action::Next { element, .. } => format!("next {}", element.name),
            Action::EnterState(state) => format!("enter {}", self.vag.element(*state).label),
            Action::LeaveState(state) => format!("leave {}", self.vag.element(*state).label),
            // The rest is the graph's own bookkeeping.
            _ => return Vec::new(),
        }]
    }

    fn passing(&self, call: &Call) -> Vec<String> {
        let pairs = self.model.operation(call.operation).parameters.iter().zip(&call.arguments);
        pairs
            .map(|(parameter, value)| format!("{} := {}", parameter.name, self.expression(value)))
            .collect()
    }

    /// The postconditions, said of the receiver, and where the result goes.
    fn returning(&self, end: &Return) -> Vec<String> {
        let receiver = end.of.as_ref().map_or("self", |(receiver, _)| receiver);
        let contract =
            end.of.as_ref().and_then(|&(_, it)| Some(self.model.contract(it.class, it)?.1));
        let said = |expr: &Expr| expr.display_on(self.model, receiver).to_string();
        let postconditions = contract.into_iter().flat_map(|contract| &contract.postconditions);
        let mut effects: Vec<_> = postconditions.map(|clause| said(&clause.expr)).collect();
        let value = match &end.reply {
            Reply::Value(value) => Some(self.expression(value)),
            _ => contract.and_then(|contract| contract.body.as_ref()).map(said),
        };
        match (&end.result, value) {
            (Some(variable), Some(value)) => effects.push(format!("{} := {value}", variable.name)),
            (Some(variable), None) => effects.push(format!("{} := result", variable.name)),
            (None, Some(value)) => effects.push(format!("result := {value}")),
            (None, None) => {}
        }
        effects
    }

    fn place(&self, place: &Place) -> String {
        match place {
            Place::Variable(variable, _) => variable.name.to_string(),
            Place::Property { object: Some(object), property } => {
                self.expression(&object.clone().navigate(self.model.property(*property)))
            }
            Place::Property { property, .. } => self.model.property(*property).name.to_string(),
        }
    }

    fn expression(&self, expr: &Expr) -> String {
        expr.display(self.model).to_string()
    }
}
