//! What there is to colour in each kind of diagram.

use oclave_syntax::diagram::{Body, activity, sequence, state, structure};

use super::Brush;

impl Brush<'_> {
    pub(super) fn body(&mut self, body: &Body) {
        match body {
            Body::Sequence(sequence) => self.sequence(&sequence.statements),
            Body::Class(structure) => structure.relations.iter().for_each(|it| self.link(it)),
            Body::State(machine) => self.regions(&machine.regions),
            Body::Activity(activity::Activity::Current(statements)) => self.activity(statements),
            Body::Activity(activity::Activity::Legacy(legacy)) => {
                // An action's words are its name, so colouring them would make another action.
                legacy.arrows.iter().for_each(|arrow| self.labels(arrow.range, &arrow.label))
            }
            Body::UseCase(_) | Body::Other(_) => {}
        }
    }

    fn sequence(&mut self, statements: &[sequence::Statement]) {
        use sequence::StatementKind::{Fragment, Message, Reference, Return};
        for sequence::Statement { range, kind } in statements {
            match kind {
                Message(sequence::Message { from, to, label, .. }) => {
                    self.arrow(*range, &[from, to, label].map(Option::as_ref));
                    self.labels(*range, label);
                }
                Return(label) => self.labels(*range, label),
                Reference { label, .. } => self.labels(*range, [label]),
                Fragment(fragment) => {
                    for (position, operand) in fragment.operands.iter().enumerate() {
                        match &operand.guard {
                            None if position > 0 => self.caption(operand.header, "else"),
                            guard => self.labels(operand.header, guard),
                        }
                        self.sequence(&operand.statements);
                    }
                }
                _ => {}
            }
        }
    }

    fn link(&mut self, relation: &structure::Relation) {
        let structure::Relation { range, left, right, label: Some(label), .. } = relation else {
            return;
        };
        let names = [&left.name, &right.name, label].map(Some);
        self.arrow(*range, &[&names[..], &[left.quoted.as_ref(), right.quoted.as_ref()]].concat());
        self.each_row(label);
    }

    fn regions(&mut self, regions: &[state::Region]) {
        for state::Statement { range, kind } in regions.iter().flat_map(|it| &it.statements) {
            match kind {
                state::StatementKind::State(state) => {
                    self.declared_state(*range, state);
                    state.description.iter().for_each(|text| self.each_row(text));
                    self.regions(&state.regions);
                }
                state::StatementKind::Transition(transition) => {
                    let [from, to] = [&transition.from, &transition.to].map(|end| match end {
                        state::Vertex::State(name) => Some(name),
                        _ => None,
                    });
                    self.arrow(*range, &[from, to, transition.label.as_ref()]);
                    self.labels(*range, &transition.label);
                    from.into_iter().chain(to).for_each(|name| self.mentioned_state(*range, name));
                }
                state::StatementKind::Description { state, text } => {
                    self.each_row(text);
                    self.mentioned_state(*range, state);
                }
                state::StatementKind::Note(_) => {}
            }
        }
    }

    fn activity(&mut self, statements: &[activity::Statement]) {
        use activity::StatementKind::{Action, Fork, Group, If, Repeat, Split, Switch, While};
        for activity::Statement { range, kind } in statements {
            match kind {
                Action(action) => self.labels(*range, [&action.label]),
                If(choice) | Switch { choice, .. } => {
                    for branch in &choice.branches {
                        self.labels(branch.header, branch.condition.iter().chain(&branch.label));
                        self.activity(&branch.statements);
                    }
                }
                While(repeated) | Repeat(repeated) => {
                    self.labels(repeated.header, &repeated.condition);
                    self.activity(&repeated.statements);
                    self.activity(repeated.backward.as_deref().map_or(&[], std::slice::from_ref));
                }
                Fork(parallel) | Split(parallel) => {
                    parallel.branches.iter().for_each(|branch| self.activity(branch))
                }
                Group { statements, .. } => self.activity(statements),
                _ => {}
            }
        }
    }
}
