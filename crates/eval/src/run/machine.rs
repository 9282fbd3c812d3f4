//! A run in progress, which goes on until the environment has to decide.

use oclave_flow::{
    Action, Blame, Condition, Control, EdgeIndex, ElementId, Node, NodeIndex, NodeKind, Vag,
};
use oclave_model::ir::{Classes, Declared, Expr, Model, Place, Rule, Variable};

use super::calls::OpenCall;
use super::{Cause, Failure, Sent};
use crate::{
    Configuration, Effects, Evaluator, Limit, Location, Slot, Validator, Value, Violation,
};

/// A loop that needs no input could otherwise go on for ever.
const NODES_BETWEEN_INPUTS: usize = 1_000_000;
/// A state machine is searched for such loops after each edit.
const NODES_BETWEEN_EVENTS: usize = 100_000;

/// Cloning one forks the run.
#[derive(Clone)]
pub struct Machine<'a> {
    pub model: &'a Model,
    pub vag: &'a Vag,
    /// The node that it has stopped at.
    pub at: NodeIndex,
    pub configuration: Configuration,
    /// The graph's variables.
    pub frame: Vec<Slot>,
    pub control: Control,
    /// The active states, sorted.
    pub active: Vec<ElementId>,
    /// Takes the elements of unordered collections last first, which shows what depends on their order.
    pub goes_backwards: bool,
    pub(super) calls: Vec<OpenCall>,
    /// What this step has written, and in which element.
    pub(super) writes: Vec<(Location, ElementId)>,
    /// The latest element passed.
    pub(super) element: ElementId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// A step is over, and another may follow.
    Wait,
    /// The environment must pick an exit.
    Choice,
    End,
}

/// Watches a run, and gives it the values that it cannot compute.
pub trait Observer {
    /// Called after the node's conditions, and before its actions.
    fn node(&mut self, _node: NodeIndex, _machine: &Machine<'_>) {}
    fn edge(&mut self, _edge: EdgeIndex, _machine: &Machine<'_>) {}
    fn sent(&mut self, _message: Sent) {}
    /// The result of the test's own call.
    fn result(&mut self, _result: Slot) {}
    /// What a postcondition says about open values. It holds until one of `about` is written again.
    fn constraint(&mut self, _constraint: Expr, _about: &[Location]) {}
    fn wrote(&mut self, _location: Location) {}

    /// The result of a call of an external class.
    fn input(&mut self, declared: &Declared) -> Option<Value> {
        Some(Value::example(declared))
    }

    /// One of the values that the model allows where it fixes none.
    fn witness(&mut self, _declared: &Declared) -> Option<Value> {
        None
    }
}

impl<'a> Machine<'a> {
    /// `subject` is the object under test, and null for a sketch.
    pub fn new(
        model: &'a Model,
        vag: &'a Vag,
        configuration: Configuration,
        subject: Value,
    ) -> Self {
        let mut frame = vec![Slot::default(); vag.variables.len()];
        if let Some(first) = frame.first_mut() {
            *first = subject.into();
        }
        Self {
            model,
            vag,
            at: vag.start(),
            configuration,
            frame,
            control: Control::new(vag),
            active: Vec::new(),
            goes_backwards: false,
            calls: Vec::new(),
            writes: Vec::new(),
            element: ElementId::DIAGRAM,
        }
    }

    /// Runs from the start to the first stop.
    pub fn start(&mut self, observer: &mut impl Observer) -> Result<Stop, Failure> {
        let is_machine = self.vag.kind == oclave_flow::Kind::StateMachine;
        let limit = if is_machine { NODES_BETWEEN_EVENTS } else { NODES_BETWEEN_INPUTS };
        for _ in 0..limit {
            let node = &self.vag.graph[self.at];
            self.execute(node, observer)?;
            let exit = match &node.kind {
                NodeKind::Wait => return Ok(Stop::Wait),
                NodeKind::Choice => return Ok(Stop::Choice),
                NodeKind::Decision(guard) => usize::from(!self.decide(guard)?),
                NodeKind::Switch(register) => self.control.read(*register),
                NodeKind::Junction | NodeKind::Loop(_) | NodeKind::Message => 0,
            };
            let Some(&edge) = node.exits.get(exit) else { return Ok(Stop::End) };
            self.pass(edge, observer);
        }
        Err(self.failure(
            if is_machine { Cause::Endless } else { Cause::Limit },
            format!("the run passes {limit} nodes without waiting for anything"),
        ))
    }

    /// The exits that the environment may pick where the run has stopped.
    pub fn open_exits(&self) -> impl Iterator<Item = EdgeIndex> {
        self.vag.graph[self.at]
            .exits
            .iter()
            .copied()
            .filter(|&exit| self.control.admits(&self.vag.graph[exit]))
    }

    /// Leaves by one of the open exits, and runs to the next stop. Put any arguments in the frame first.
    pub fn take(&mut self, exit: EdgeIndex, observer: &mut impl Observer) -> Result<Stop, Failure> {
        self.control.take(&self.vag.graph[exit]);
        self.pass(exit, observer);
        self.start(observer)
    }

    /// Takes an event that no active state names, which changes nothing. `exit` is one that the event takes
    /// elsewhere. Put any arguments in the frame first: they must still meet the precondition.
    pub fn discard(
        &mut self,
        exit: EdgeIndex,
        observer: &mut impl Observer,
    ) -> Result<(), Failure> {
        if let Some(Action::Call(call)) = self.vag.graph[self.vag.target(exit)].control.first() {
            self.call(call, observer)?;
            self.calls.pop();
        }
        Ok(())
    }

    /// Checks the invariants and multiplicities at the end of a step.
    pub fn settle(&mut self, validator: &Validator<'_>) -> Result<(), Failure> {
        if self.writes.is_empty() {
            return Ok(());
        }
        let violations =
            validator.check(&self.configuration).map_err(|it| self.past_limit(it.into()))?;
        let Some(violation) = violations.first() else {
            self.writes.clear();
            return Ok(());
        };
        let cause = if violation.is_open {
            Cause::Test(Some(violation.rule))
        } else {
            Cause::Broken(violation.rule)
        };
        Err(Failure {
            cause,
            element: self.culprit(violation),
            message: violation.message(self.model, &self.configuration),
        })
    }

    /// The active states that contain no other.
    pub fn leaf_states(&self) -> impl Iterator<Item = ElementId> {
        let is_leaf = |state: &ElementId| {
            !self.active.iter().any(|&other| self.vag.element(other).parent == Some(*state))
        };
        self.active.iter().copied().filter(is_leaf)
    }

    /// The latest write that has most to do with a broken rule.
    fn culprit(&self, violation: &Violation) -> ElementId {
        let mut read = Vec::new();
        match violation.rule {
            Rule::Multiplicity(property) | Rule::Range(property) => read.push(property),
            Rule::Invariant(class, index) => {
                read = self.model.rules(class).invariants[index as usize].expr.properties()
            }
            Rule::Precondition(..) | Rule::Postcondition(..) => {}
        }
        let opposites: Vec<_> = read
            .iter()
            .filter_map(|&it| Some(self.model.property(it).role.as_ref()?.opposite))
            .collect();
        let relevance = |(location, _): &&(Location, ElementId)| match *location {
            Location::Property(object, property) => (
                read.contains(&property) || opposites.contains(&property),
                Some(object) == violation.object,
            ),
            Location::Static(property) => (read.contains(&property), false),
            Location::Variable(_) => (false, false),
        };
        self.writes.iter().max_by_key(relevance).map_or(self.element, |(_, element)| *element)
    }

    fn pass(&mut self, edge: EdgeIndex, observer: &mut impl Observer) {
        self.element = self.vag.graph[edge].element.unwrap_or(self.element);
        observer.edge(edge, self);
        self.at = self.vag.target(edge);
    }

    fn execute(&mut self, node: &'a Node, observer: &mut impl Observer) -> Result<(), Failure> {
        self.element = node.element.unwrap_or(self.element);
        node.conditions.iter().try_for_each(|condition| self.require(condition))?;
        observer.node(self.at, self);
        node.actions().try_for_each(|action| self.perform(action, observer))
    }

    fn require(&mut self, condition: &Condition) -> Result<(), Failure> {
        if let Some((variable, object)) = &condition.binding {
            self.frame[variable.slot as usize] = self.evaluate(object)?;
        }
        if self.evaluate(&condition.test)?.value.is_true() {
            return Ok(());
        }
        let words = &condition.words;
        let message = match condition.blame {
            Blame::Test => format!("the diagram takes for granted that {words}"),
            Blame::MissingLink => {
                format!("there is no `{}` to send to", words.split(' ').next().unwrap_or_default())
            }
            Blame::Substitution => words.to_string(),
            Blame::MissingFlow => "no branch applies".to_owned(),
            Blame::OverlappingGuards => words.replace("do not both hold", "both hold"),
        };
        Err(self.failure(condition.blame.into(), message))
    }

    fn decide(&mut self, guard: &Expr) -> Result<bool, Failure> {
        let shown = || guard.display(self.model);
        match self.evaluate(guard)? {
            Slot { is_open: true, .. } => Err(self.failure(
                Cause::Open,
                format!("`{}` turns on a value that the model leaves open", shown()),
            )),
            Slot { value: Value::Boolean(holds), .. } => Ok(holds),
            Slot { value, .. } => Err(self.failure(
                Cause::Undefined,
                format!("the guard `{}` is {}", shown(), self.show(&value)),
            )),
        }
    }

    fn perform(&mut self, action: &'a Action, observer: &mut impl Observer) -> Result<(), Failure> {
        match action {
            Action::Assign(place, value) => {
                let value = self.defined(value)?;
                return self.assign(place, value, observer);
            }
            Action::Call(call) => return self.call(call, observer),
            Action::Return(back) => return self.finish_call(back, observer),
            Action::Throw(_) => drop(self.calls.pop()),
            Action::Create(variable, class) => {
                let created = self
                    .configuration
                    .instantiate(self.model, *class)
                    .map_err(|it| self.past_limit(it))?;
                self.frame[variable.slot as usize] = created.into();
                self.writes.push((Location::Variable(variable.slot), self.element));
            }
            Action::Destroy(object) => {
                if let Value::Object(object) = self.evaluate(object)?.value {
                    self.configuration.destroy(self.model, object);
                    self.writes.push((Location::Variable(0), self.element));
                }
            }
            Action::Next { element, rest } => self.take_element(element, rest),
            Action::EnterState(state) => {
                if let Err(place) = self.active.binary_search(state) {
                    self.active.insert(place, *state);
                }
            }
            Action::LeaveState(state) => self.active.retain(|other| other != state),
            Action::SetRegister(..) | Action::CopyRegister { .. } | Action::Forget => {
                self.control.perform(action)
            }
        }
        Ok(())
    }

    fn assign(
        &mut self,
        place: &Place,
        value: Slot,
        observer: &mut impl Observer,
    ) -> Result<(), Failure> {
        if let Place::Property { object: Some(object), .. } = place {
            let owner = self.evaluate(object)?.value;
            if owner.is_invalid()
                || owner.is_null()
                    && !object.ty.class().is_some_and(|it| crate::is_data_type(self.model, it))
            {
                return Err(self.failure(
                    Cause::Undefined,
                    format!("`{}` is {}", object.display(self.model), self.show(&owner)),
                ));
            }
        }
        let unused = Configuration::default();
        let mut effects = Effects::new(self.model, &mut self.configuration, &unused);
        let outcome = effects.assign(place, value, &mut self.frame).map(|()| effects.written);
        let written = outcome.map_err(|limit| self.past_limit(limit))?;
        self.note_writes(&written, self.element, observer);
        Ok(())
    }

    pub(super) fn note_writes(
        &mut self,
        written: &[Location],
        element: ElementId,
        observer: &mut impl Observer,
    ) {
        for &location in
            written.iter().filter(|location| !matches!(location, Location::Variable(_)))
        {
            observer.wrote(location);
            self.writes.push((location, element));
        }
    }

    fn take_element(&mut self, element: &Variable, rest: &Variable) {
        let Slot { value: Value::Collection(items), is_open } =
            std::mem::take(&mut self.frame[rest.slot as usize])
        else {
            return;
        };
        let mut others = items.items().to_vec();
        let position = if self.goes_backwards && !items.kind().is_ordered() {
            others.len().saturating_sub(1)
        } else {
            0
        };
        let value = if others.is_empty() { Value::Invalid } else { others.remove(position) };
        self.frame[element.slot as usize] = Slot { value, is_open };
        self.frame[rest.slot as usize] =
            Slot { value: Value::collection(items.kind(), others), is_open };
    }

    pub(super) fn evaluate(&self, expr: &Expr) -> Result<Slot, Failure> {
        Evaluator::new(self.model, &self.configuration)
            .evaluate(expr, &self.frame)
            .map_err(|limit| self.past_limit(limit))
    }

    /// Code has no `invalid` to pass on: it would crash here.
    pub(super) fn defined(&self, expr: &Expr) -> Result<Slot, Failure> {
        let slot = self.evaluate(expr)?;
        match slot.value {
            Value::Invalid => Err(self
                .failure(Cause::Undefined, format!("`{}` is invalid", expr.display(self.model)))),
            _ => Ok(slot),
        }
    }

    pub(super) fn show(&self, value: &Value) -> String {
        value.display(self.model, &self.configuration).to_string()
    }

    pub fn failure(&self, cause: Cause, message: String) -> Failure {
        Failure { cause, element: self.element, message }
    }

    pub(super) fn past_limit(&self, limit: Limit) -> Failure {
        self.failure(Cause::Limit, limit.to_string())
    }
}
