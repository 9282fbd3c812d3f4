//! Predicates as causes and gates, and their decision table.

use indexmap::IndexSet;
use oclave_model::ir::{Builtin, Expr, ExprKind, Model};

use super::transform::Origin;

/// A table can double with each cause.
const RULE_LIMIT: usize = 64;

pub struct Graph {
    /// Each once, and after its inputs.
    pub gates: IndexSet<Gate>,
    /// The guard is true, and the guard is false.
    pub effects: [Gate; 2],
    /// The columns of the decision table. `None` if there would be too many.
    pub rules: Option<Vec<Rule>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Gate {
    /// With the step that it is read in, if that is an earlier one.
    Cause(String, Option<String>),
    And(Vec<Input>),
    Or(Vec<Input>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Input {
    pub gate: usize,
    pub is_negated: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Rule {
    /// The causes that matter, each by its gate.
    pub values: Vec<(usize, bool)>,
    pub outcome: bool,
}

impl Input {
    fn negated(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }
}

impl Gate {
    pub fn inputs(&self) -> &[Input] {
        match self {
            Gate::Cause(..) => &[],
            Gate::And(inputs) | Gate::Or(inputs) => inputs,
        }
    }

    /// By De Morgan's laws.
    fn opposite(&self) -> Self {
        let inputs = self.inputs().iter().map(|input| input.negated()).collect();
        if matches!(self, Gate::And(_)) { Gate::Or(inputs) } else { Gate::And(inputs) }
    }
}

impl Graph {
    /// The origins are alternatives: one of them decides the guard.
    pub(super) fn new(model: &Model, origins: &[Origin]) -> Self {
        let mut gates = Gates { model, all: IndexSet::new(), when: None };
        let root = |(when, predicate): &Origin| {
            gates.when = when.clone();
            match predicate {
                Some(predicate) => gates.input(predicate, false),
                None => gates.add(Gate::Cause("what the contract leaves".into(), when.clone())),
            }
        };
        let roots: Vec<_> = origins.iter().map(root).collect();
        let mut rules = Vec::new();
        roots.iter().for_each(|&root| gates.tabulate(root, &mut Vec::new(), &mut rules));
        let mut gates = gates.all;
        // A lone predicate's outermost operator is the effect's own.
        let is_lone = roots.len() == 1 && !gates[roots[0].gate].inputs().is_empty();
        let effects = match is_lone.then(|| gates.pop()).flatten() {
            Some(top) => [top.clone(), top.opposite()],
            None => {
                [Gate::Or(roots.clone()), Gate::Or(roots.iter().map(|it| it.negated()).collect())]
            }
        };
        Self { gates, effects, rules: Some(rules).filter(|rules| rules.len() <= RULE_LIMIT) }
    }

    pub fn causes(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.gates.iter().filter_map(|gate| match gate {
            Gate::Cause(words, when) => Some((words.as_str(), when.as_deref())),
            _ => None,
        })
    }
}

struct Gates<'a> {
    model: &'a Model,
    all: IndexSet<Gate>,
    when: Option<String>,
}

impl Gates<'_> {
    fn add(&mut self, gate: Gate) -> Input {
        Input { gate: self.all.insert_full(gate).0, is_negated: false }
    }

    /// Negations move in to the causes, and nested operators of one kind become one gate.
    fn input(&mut self, expr: &Expr, is_negated: bool) -> Input {
        let mut inputs = Vec::new();
        match (&expr.kind, is_conjunction(expr, is_negated)) {
            (ExprKind::Builtin(Builtin::Not, inner), _) => self.input(&inner[0], !is_negated),
            (ExprKind::Builtin(Builtin::Xor, sides), _) => {
                for first in [false, true] {
                    let both = vec![
                        self.input(&sides[0], first),
                        self.input(&sides[1], first == is_negated),
                    ];
                    inputs.push(self.add(Gate::And(both)));
                }
                self.add(Gate::Or(inputs))
            }
            (_, Some(is_and)) => {
                self.operands(expr, (is_negated, is_and), &mut inputs);
                self.add(if is_and { Gate::And(inputs) } else { Gate::Or(inputs) })
            }
            _ => {
                let cause = Gate::Cause(expr.display(self.model).to_string(), self.when.clone());
                Input { is_negated, ..self.add(cause) }
            }
        }
    }

    fn operands(
        &mut self,
        expr: &Expr,
        (is_negated, is_and): (bool, bool),
        inputs: &mut Vec<Input>,
    ) {
        match &expr.kind {
            ExprKind::Builtin(builtin, sides)
                if is_conjunction(expr, is_negated) == Some(is_and) =>
            {
                self.operands(
                    &sides[0],
                    (is_negated != (*builtin == Builtin::Implies), is_and),
                    inputs,
                );
                self.operands(&sides[1], (is_negated, is_and), inputs);
            }
            _ => inputs.push(self.input(expr, is_negated)),
        }
    }

    /// Gives causes values one at a time, until they decide.
    fn tabulate(&self, root: Input, values: &mut Vec<(usize, bool)>, rules: &mut Vec<Rule>) {
        match self.value(root, values) {
            _ if rules.len() > RULE_LIMIT => {}
            Ok(outcome) => rules.push(Rule { values: values.clone(), outcome }),
            Err(cause) => {
                for value in [true, false] {
                    values.push((cause, value));
                    self.tabulate(root, values, rules);
                    values.pop();
                }
            }
        }
    }

    /// Or else the first cause that it waits for.
    fn value(&self, input: Input, values: &[(usize, bool)]) -> Result<bool, usize> {
        let gate = &self.all[input.gate];
        let deciding = matches!(gate, Gate::Or(_));
        let parts: Vec<_> = gate.inputs().iter().map(|&it| self.value(it, values)).collect();
        let value = match gate {
            Gate::Cause(..) => {
                values.iter().find(|it| it.0 == input.gate).map(|it| it.1).ok_or(input.gate)
            }
            _ if parts.contains(&Ok(deciding)) => Ok(deciding),
            _ => parts.into_iter().find(Result::is_err).unwrap_or(Ok(!deciding)),
        };
        Ok(value? != input.is_negated)
    }
}

/// `None` unless it is a conjunction or a disjunction.
fn is_conjunction(expr: &Expr, is_negated: bool) -> Option<bool> {
    match expr.kind {
        ExprKind::Builtin(Builtin::And, _) => Some(!is_negated),
        ExprKind::Builtin(Builtin::Or | Builtin::Implies, _) => Some(is_negated),
        _ => None,
    }
}
