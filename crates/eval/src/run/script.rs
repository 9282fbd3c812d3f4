//! Plays a test's inputs to a machine, and records the trace.

use oclave_flow::{EdgeIndex, Guard, NodeIndex, Stimulus, Vag};
use oclave_model::Name;
use oclave_model::ir::{Classes, Declared, Expr, Model, OperationId};
use rustc_hash::FxHashMap;

use super::{Cause, Failure, Machine, Note, Observer, Sent, Step, Stop, Trace};
use crate::{Configuration, Evaluator, Location, Slot, Validator, Value};

/// Everything that the environment decides in one run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    pub configuration: Configuration,
    /// The object under test. Where it is null, it is the target of the first call.
    pub subject: Value,
    /// What the variables of written operands stand for.
    pub names: Vec<Slot>,
    pub moves: Vec<Move>,
    pub inputs: Vec<Operand>,
    pub witnesses: Vec<Operand>,
    /// See [`Machine::goes_backwards`].
    pub goes_backwards: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Move {
    Assume {
        words: Name,
        sense: bool,
    },
    Words(Name),
    /// So many milliseconds pass.
    Elapse(Operand),
    Call {
        target: Operand,
        operation: OperationId,
        arguments: Vec<Operand>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operand {
    Known(Value),
    /// Evaluated when its step begins, so that it can name what an earlier step created.
    Written(Expr),
}

impl Move {
    /// The move that takes an exit. `operands` are a call's target and arguments.
    pub fn taking(
        vag: &Vag,
        exit: EdgeIndex,
        mut operands: impl Iterator<Item = Value>,
    ) -> Option<Self> {
        Some(match &vag.graph[exit].guard {
            Guard::None => return None,
            Guard::Assumed(assumption) => {
                Move::Assume { words: assumption.words.clone(), sense: assumption.sense }
            }
            Guard::Stimulus(Stimulus::Words(words)) => Move::Words(words.clone()),
            Guard::Stimulus(Stimulus::Call { operation, parameters, .. }) => Move::Call {
                target: Operand::Known(operands.next()?),
                operation: *operation,
                arguments: operands.take(parameters.len()).map(Operand::Known).collect(),
            },
        })
    }

    pub fn takes(&self, guard: &Guard, model: &Model) -> bool {
        match (self, guard) {
            (Move::Assume { words, sense }, Guard::Assumed(it)) => {
                (words, *sense) == (&it.words, it.sense)
            }
            (Move::Words(words), Guard::Stimulus(Stimulus::Words(other))) => words == other,
            (
                Move::Call { operation, arguments, .. },
                Guard::Stimulus(Stimulus::Call { operation: other, parameters, .. }),
            ) => {
                model.operation(*operation).name == model.operation(*other).name
                    && arguments.len() == parameters.len()
            }
            _ => false,
        }
    }
}

/// Keep one to play many scripts on one graph.
pub struct Player<'a> {
    pub model: &'a Model,
    pub vag: &'a Vag,
    pub validator: Validator<'a>,
    /// Conditions to try at each node, and the numbers that the trace reports them by.
    pub probes: FxHashMap<NodeIndex, Vec<(usize, &'a Expr)>>,
}

impl<'a> Player<'a> {
    pub fn new(model: &'a Model, vag: &'a Vag) -> Self {
        Self { model, vag, validator: Validator::new(model), probes: FxHashMap::default() }
    }

    /// The start configuration is taken to be valid.
    pub fn play(&self, script: &Script) -> Trace {
        let step = Step { before: script.configuration.clone(), ..Step::default() };
        let mut recorder = Recorder {
            script,
            player: self,
            model: self.model,
            trace: Trace::default(),
            step,
            used: [0, 0],
            about: Vec::new(),
        };
        let first_target = script
            .moves
            .iter()
            .find_map(|it| if let Move::Call { target, .. } = it { Some(target) } else { None });
        let subject = first_target
            .filter(|_| script.subject.is_null())
            .map_or_else(|| script.subject.clone(), |it| recorder.value(it));
        let mut machine = Machine::new(self.model, self.vag, script.configuration.clone(), subject);
        machine.goes_backwards = script.goes_backwards;
        let mut position = None;
        let outcome = recorder.play(&mut machine, &self.validator, &mut position);
        recorder.end_step(&machine);
        Trace {
            frame: machine.frame,
            is_complete: outcome == Ok(Stop::End),
            failure: outcome.err().map(|it| (position, it)),
            ..recorder.trace
        }
    }
}

struct Recorder<'a> {
    script: &'a Script,
    player: &'a Player<'a>,
    model: &'a Model,
    trace: Trace,
    step: Step,
    /// How many inputs and witnesses have been used.
    used: [usize; 2],
    /// What each of the step's constraints is about.
    about: Vec<Vec<Location>>,
}

impl Recorder<'_> {
    fn play(
        &mut self,
        machine: &mut Machine<'_>,
        validator: &Validator<'_>,
        position: &mut Option<usize>,
    ) -> Result<Stop, Failure> {
        let mut stop = machine.start(self)?;
        for (index, next) in self.script.moves.iter().enumerate() {
            if stop != Stop::Choice {
                machine.settle(validator)?;
            }
            *position = Some(index);
            if let (Move::Elapse(time), Stop::Wait | Stop::End) = (next, stop) {
                let time = self.begin_pause(machine, time)?;
                stop = machine.elapse(time, validator, self)?;
                continue;
            }
            let exit = machine
                .open_exits()
                .find(|&exit| next.takes(&machine.vag.graph[exit].guard, self.model));
            if exit.is_none()
                && stop != Stop::Choice
                && let Some(elsewhere) = self.event_of(next)
            {
                self.begin_step(machine, elsewhere, next)?;
                machine.discard(elsewhere, self)?;
                self.trace.discards.push((machine.at, elsewhere));
                continue;
            }
            let exit = exit.ok_or_else(|| self.refusal(machine))?;
            match stop {
                Stop::Choice => self.step.notes.push(Note::Assumed(exit)),
                _ => self.begin_step(machine, exit, next)?,
            }
            stop = machine.take(exit, self)?;
        }
        if stop == Stop::Choice {
            return Err(self.refusal(machine));
        }
        machine.settle(validator).map(|()| stop)
    }

    /// Gives the milliseconds of a step in which only time passes.
    fn begin_pause(&mut self, machine: &Machine<'_>, time: &Operand) -> Result<i64, Failure> {
        let (vag, refusal) =
            (machine.vag, |message: &str| machine.failure(Cause::Test(None), message.into()));
        let is_timer = |&exit: &EdgeIndex| {
            matches!(vag.graph[exit].guard, Guard::Stimulus(Stimulus::Words(_)))
        };
        let timer = vag.graph.edge_indices().find(is_timer).filter(|_| !vag.is_sketch());
        let stimulus =
            Some(timer.ok_or_else(|| refusal("this diagram does not wait for time to pass"))?);
        self.end_step(machine);
        self.step = Step { stimulus, before: machine.configuration.clone(), ..Step::default() };
        self.step.elapsed = self.value(time).as_i64().filter(|time| *time >= 0);
        self.step.elapsed.ok_or_else(|| refusal("this is not a time that can pass"))
    }

    /// The exit that stands for a state machine's event, wherever that is taken.
    fn event_of(&self, next: &Move) -> Option<EdgeIndex> {
        let vag = self.player.vag;
        vag.shape
            .events
            .iter()
            .copied()
            .find(|&event| next.takes(&vag.graph[event].guard, self.model))
    }

    /// Says what the diagram would take in place of the test's next move.
    fn refusal(&self, machine: &Machine<'_>) -> Failure {
        use itertools::Itertools;
        const SHOWN: usize = 3;
        let describe = |exit: EdgeIndex| match &machine.vag.graph[exit].guard {
            Guard::Assumed(it) => {
                format!("`assume {}\"{}\"`", if it.sense { "" } else { "not " }, it.words)
            }
            Guard::Stimulus(Stimulus::Words(words)) => format!("`when \"{words}\"`"),
            Guard::Stimulus(Stimulus::Call { operation, .. }) => {
                format!("a call of `{}`", self.model.operation(*operation).name)
            }
            Guard::None => String::new(),
        };
        let mut options: Vec<_> = machine.open_exits().take(SHOWN + 1).map(describe).collect();
        if let Some(more) = options.get_mut(SHOWN) {
            *more = "another".into();
        }
        let message = match options.is_empty() {
            true => "the diagram has come to its end here".into(),
            false => format!("here the diagram needs {}", options.iter().join(" or ")),
        };
        machine.failure(Cause::Test(None), message)
    }

    fn begin_step(
        &mut self,
        machine: &mut Machine<'_>,
        exit: EdgeIndex,
        next: &Move,
    ) -> Result<(), Failure> {
        self.end_step(machine);
        self.step =
            Step { stimulus: Some(exit), before: machine.configuration.clone(), ..Step::default() };
        let (
            Move::Call { target, arguments, .. },
            Guard::Stimulus(Stimulus::Call { target: meant, parameters, .. }),
        ) = (next, &machine.vag.graph[exit].guard)
        else {
            return Ok(());
        };
        let (target, arguments) =
            (self.value(target), arguments.iter().map(|it| self.value(it)).collect::<Vec<_>>());
        let held = &machine.frame[meant.slot as usize].value;
        let class = machine.vag.variables[meant.slot as usize].declared.ty.class();
        let object = target.as_object().and_then(|object| machine.configuration.object(object));
        if *held != target
            || object
                .zip(class)
                .is_some_and(|(object, class)| !self.model.is_subclass(object.class, class))
        {
            let message = format!(
                "this call goes to the lifeline `{}`, which is not `{}`",
                meant.name,
                machine.show(&target)
            );
            return Err(machine.failure(Cause::Test(None), message));
        }
        for (parameter, argument) in parameters.iter().zip(&arguments) {
            machine.frame[parameter.slot as usize] = argument.clone().into();
        }
        self.step.call = Some((target, arguments));
        Ok(())
    }

    fn end_step(&mut self, machine: &Machine<'_>) {
        self.about.clear();
        let step = std::mem::take(&mut self.step);
        self.trace.steps.push(Step {
            after: machine.configuration.clone(),
            states: machine.leaf_states().collect(),
            ..step
        });
    }

    fn value(&self, operand: &Operand) -> Value {
        match operand {
            Operand::Known(value) => value.clone(),
            Operand::Written(expr) => Evaluator::new(self.model, &self.step.before)
                .evaluate(expr, &self.script.names)
                .map_or(Value::Invalid, |it| it.value),
        }
    }
}

impl Observer for Recorder<'_> {
    fn node(&mut self, index: NodeIndex, machine: &Machine<'_>) {
        let node = &machine.vag.graph[index];
        self.trace.elements.extend(node.element);
        self.step.notes.extend(node.phrases.iter().cloned().map(Note::Phrase));
        for (number, probe) in self.player.probes.get(&index).into_iter().flatten() {
            if machine.evaluate(probe).is_ok_and(|slot| slot.value.is_true() && !slot.is_open) {
                self.trace.held.push(*number);
            }
        }
    }

    fn edge(&mut self, edge: EdgeIndex, machine: &Machine<'_>) {
        self.trace.elements.extend(machine.vag.graph[edge].element);
        self.trace.turns.extend(machine.vag.is_turn(edge).then_some(edge));
    }

    fn sent(&mut self, message: Sent) {
        self.step.messages.push(message);
    }

    fn result(&mut self, result: Slot) {
        self.step.result = Some(result);
    }

    fn constraint(&mut self, constraint: Expr, about: &[Location]) {
        self.step.constraints.push(constraint);
        self.about.push(about.to_vec());
    }

    fn wrote(&mut self, location: Location) {
        let mut about = self.about.iter();
        self.step
            .constraints
            .retain(|_| about.next().is_some_and(|about| !about.contains(&location)));
        self.about.retain(|about| !about.contains(&location));
    }

    fn input(&mut self, _: &Declared) -> Option<Value> {
        let value = self.value(self.script.inputs.get(self.used[0])?);
        self.used[0] += 1;
        self.step.inputs.push(value.clone());
        Some(value)
    }

    fn witness(&mut self, _: &Declared) -> Option<Value> {
        let value = self.value(self.script.witnesses.get(self.used[1])?);
        self.used[1] += 1;
        self.step.witnesses.push(value.clone());
        Some(value)
    }
}
