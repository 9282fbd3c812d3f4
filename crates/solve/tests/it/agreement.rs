//! Z3 with bounds, Z3 without, the evaluator and exhaustive search agree on random models, writes and OCL.
//!
//! `OCLAVE_SEEDS=100..500` tries other seeds.

use itertools::Itertools;
use oclave_eval::{Configuration, Evaluator, Object, ObjectId, Slot, Validator, Value};
use oclave_model::ir::{ClassId, Classes, Declared, Expr, Model, PropertyId, Type};
use oclave_solve::{Encoder, Observation, Posed, Solver, State, Symbolic, Term, Verdict, search};

use crate::random::Generator;
use crate::{expression, model};

const CONDITIONS: usize = 5;
const OBSERVATIONS: usize = 8;

/// Its invariants leave few enough configurations to list them all.
fn tiny_model(random: &mut Generator) -> String {
    let (owner, parts) = (random.pick(&["0..1", "1"]), random.pick(&["*", "1..*", "1..2", "0..2"]));
    format!(
        "class Node {{
           n : Integer
         }}
         class Leaf extends Node
         class Part {{
           size : Integer [0..1] = 2
         }}
         Node \"{owner} owner\" -- \"{parts} parts\" Part
         Node \"0..1 previous\" -- \"0..1 next\" Node
         Node \"* users\" -- \"* used\" Part
         note as Rules
           context Node
           inv: Node.allInstances()->size() <= 2 and Leaf.allInstances()->size() <= 1
           inv: n = 0 or n = 1
           inv: used->forAll(it | it.size = null and n = 1) and used->size() <= 1
           inv: {} <> false
           def: total : Integer = parts.size->excluding(null)->sum() + n
           def: rank(base : Integer) : Integer = base + n
           context Leaf
           def: rank(base : Integer) : Integer = base - 1
           context Part
           inv: Part.allInstances()->size() <= 2 and (size = null or size = 2)
         end note",
        random.expression("Boolean", 1),
    )
}

fn property(model: &Model, class: &str, name: &str) -> PropertyId {
    model.property_named(ClassId::named(class), name).unwrap().id
}

/// Every valid configuration, with objects in the order that the solver gives them.
fn all_configurations(model: &Model) -> Vec<Configuration> {
    let nodes: [&[&str]; 4] = [&["Node"], &["Leaf"], &["Node", "Node"], &["Node", "Leaf"]];
    let mut all = Vec::new();
    for (nodes, parts) in nodes.into_iter().cartesian_product(0..=2) {
        let mut blank = Configuration::default();
        let mut add =
            |class| blank.insert(Object::blank(model, ClassId::named(class), "it".into()));
        let nodes: Vec<ObjectId> = nodes.iter().map(|class| add(class)).collect();
        let parts: Vec<ObjectId> = (0..parts).map(|_| add("Part")).collect();
        let optional = |objects: &[ObjectId]| {
            objects.iter().map(|&it| it.into()).chain([Value::Null]).collect()
        };
        let mut places: Vec<(ObjectId, PropertyId, Vec<Value>)> = Vec::new();
        for &node in &nodes {
            places.push((node, property(model, "Node", "n"), vec![0.into(), 1.into()]));
            places.push((node, property(model, "Node", "next"), optional(&nodes)));
        }
        for &part in &parts {
            places.push((part, property(model, "Part", "size"), vec![Value::Null, 2.into()]));
            places.push((part, property(model, "Part", "owner"), optional(&nodes)));
        }
        let mut choices = vec![blank];
        let uses =
            nodes.iter().map(|&node| (node, property(model, "Node", "used"), optional(&parts)));
        for (object, property, values) in places.into_iter().chain(uses) {
            let with = |(old, value): (&Configuration, &Value)| {
                let mut new = old.clone();
                new.set(model, object, property, value.clone().into());
                new
            };
            choices = choices
                .iter()
                .cartesian_product(&values)
                .map(with)
                .filter(|it| may_be_valid(model, it))
                .unique()
                .collect();
        }
        all.extend(choices);
    }
    let validator = Validator::new(model);
    all.retain(|configuration| validator.check(configuration).unwrap().is_empty());
    all
}

/// Prunes early by the invariant on `used`, which is set last.
fn may_be_valid(model: &Model, configuration: &Configuration) -> bool {
    let [used, n, size] =
        [("Node", "used"), ("Node", "n"), ("Part", "size")].map(|it| property(model, it.0, it.1));
    let get = |object, property| configuration.get(object, property).map(|slot| &slot.value);
    configuration.objects().all(|(node, _)| {
        let mut parts =
            get(node, used).into_iter().flat_map(Value::elements).filter_map(Value::as_object);
        parts.all(|part| get(node, n) == Some(&1.into()) && get(part, size) == Some(&Value::Null))
    })
}

enum Action {
    Set(Expr, PropertyId, Expr),
    /// Makes a part, and gives it this owner.
    Create(Expr),
    Destroy(Expr),
}

/// Guarded writes from a start state and a `self`, and then what is asked of the result.
struct Scenario<'a> {
    model: &'a Model,
    steps: Vec<(Expr, Action)>,
    conditions: Vec<Expr>,
    observed: Vec<Expr>,
    /// For a failure's report.
    text: Vec<String>,
}

impl<'a> Scenario<'a> {
    fn new(model: &'a Model, random: &mut Generator) -> Self {
        let mut text = Vec::new();
        let mut parsed = |label: &str, source: String| {
            text.push(format!("{label}: {source}"));
            expression(model, Some("Node"), &source)
        };
        let roles = [
            ("Node", "n", "Integer"),
            ("Node", "next", "Node"),
            ("Node", "previous", "Node"),
            ("Node", "parts", "Parts"),
            ("Node", "used", "Parts"),
            ("Part", "owner", "Node"),
        ];
        let mut steps = Vec::new();
        for _ in 0..random.pick(&[0, 0, 1, 2, 3]) {
            let guard = parsed("if", random.expression("Boolean", 0));
            let (class, name, ty) = random.pick(&roles);
            let object = parsed("on", random.expression(class, 0));
            // Neither semantics promises anything of a role that holds `invalid` or a null element.
            let value = match (ty, random.expression(ty, 1)) {
                ("Parts", it) => format!(
                    "if {it}->size().oclIsInvalid() then self.parts->reject(true) else {it}->excluding(null) endif"
                ),
                (_, it) => format!("if {it}.oclIsInvalid() then null else {it} endif"),
            };
            steps.push((
                guard,
                match random.rng.u8(..6) {
                    0 => Action::Create(parsed("create for", "self".into())),
                    1 => Action::Destroy(parsed(
                        "destroy",
                        random.pick(&["self.parts->any(true)", "self.next"]).into(),
                    )),
                    _ => Action::Set(object, property(model, class, name), parsed(name, value)),
                },
            ));
        }
        let conditions =
            (0..CONDITIONS).map(|_| parsed("condition", random.expression("Boolean", 2))).collect();
        let observed =
            (0..OBSERVATIONS).map(|_| parsed("observed", random.of_any_type(2))).collect();
        Self { model, steps, conditions, observed, text }
    }

    fn run(&self, start: &Configuration, this: &Value) -> Configuration {
        let (model, mut state) = (self.model, start.clone());
        for (guard, action) in &self.steps {
            let value = |expr| evaluate(model, &state, this, expr);
            match action {
                _ if !value(guard).is_true() => {}
                Action::Set(object, property, new) => {
                    if let (Value::Object(object), new) = (value(object), value(new)) {
                        state.set(model, object, *property, new.into());
                    }
                }
                Action::Create(owner) => {
                    let owner = value(owner);
                    let part = state.create(model, ClassId::named("Part"), "new".into()).unwrap();
                    state.set(model, part, property(model, "Part", "owner"), owner.into());
                }
                Action::Destroy(object) => {
                    value(object).as_object().into_iter().for_each(|it| state.destroy(model, it))
                }
            }
        }
        state
    }

    fn encode_run(&self, encoder: &mut Encoder, this: &[Symbolic]) -> State {
        let mut state = encoder.start();
        for (guard, action) in &self.steps {
            let mut value = |expr| encoder.expression(expr, this, state, state);
            let (guard, first) = match action {
                Action::Set(first, ..) | Action::Create(first) | Action::Destroy(first) => {
                    (value(guard), (value(first), first))
                }
            };
            let guard = encoder.is_true(&guard);
            match action {
                Action::Set(_, property, new) => {
                    let new = encoder.expression(new, this, state, state);
                    encoder.set(&mut state, guard, (&first.0, *property), new);
                }
                Action::Create(_) => {
                    let part = encoder.create(&mut state, guard, ClassId::named("Part"));
                    encoder.set(
                        &mut state,
                        guard,
                        (&part, property(self.model, "Part", "owner")),
                        first.0,
                    );
                }
                Action::Destroy(_) => {
                    encoder.destroy(&mut state, guard, &first.0, first.1.ty.class().unwrap())
                }
            }
        }
        state
    }

    /// Whether the end state is valid, whether it is not, and whether each condition has each truth value.
    fn goals_met(&self, validator: &Validator, start: &Configuration, this: &Value) -> Vec<bool> {
        let end = self.run(start, this);
        let is_valid = end == *start || validator.check(&end).unwrap().is_empty();
        let values = self.conditions.iter().map(|it| evaluate(self.model, &end, this, it));
        let truths = values.flat_map(|value| {
            [true.into(), false.into(), Value::Null, Value::Invalid].map(|it| it == value)
        });
        [is_valid, !is_valid].into_iter().chain(truths).collect()
    }

    fn pose(&self, encoder: &mut Encoder) -> Posed {
        let node = Declared::plain(Type::Object(ClassId::named("Node")));
        let this = [encoder.input("self", &node, encoder.start())];
        let state = self.encode_run(encoder, &this);
        let is_valid = encoder.terms.all(encoder.rules(state).into_iter().map(|rule| rule.1));
        let mut goals = vec![is_valid, encoder.terms.not(is_valid)];
        for condition in &self.conditions {
            let value = encoder.expression(condition, &this, state, state);
            goals.extend(
                [Encoder::is_true, Encoder::is_false, Encoder::is_null, Encoder::is_invalid]
                    .map(|test| test(encoder, &value)),
            );
        }
        let observed = self.observed.iter().filter(|_| encoder.is_bounded()).collect_vec();
        let values = observed.into_iter().map(|it| encoder.expression(it, &this, state, state));
        let observations = this.iter().cloned().chain(values).map(|value| Observation {
            tag: 0,
            guard: Term::TRUE,
            value,
        });
        Posed { goals, observations: observations.collect(), is_rough: true, ..Posed::default() }
    }
}

fn evaluate(model: &Model, state: &Configuration, this: &Value, expr: &Expr) -> Value {
    Evaluator::new(model, state).evaluate(expr, &[Slot::from(this.clone())]).unwrap().value
}

#[derive(Debug, Default)]
struct Tally {
    met: usize,
    proved: usize,
    bounded: usize,
    unknown: usize,
}

fn check_seed(seed: u64, tally: &mut Tally) {
    let mut random = Generator::new(seed);
    let source = tiny_model(&mut random);
    let (model, solver) = (model(&source), Solver::in_process());
    let (scenario, validator) = (Scenario::new(&model, &mut random), Validator::new(&model));
    let report = format!("seed {seed}\n{source}\n{}", scenario.text.join("\n"));
    let mut possible = vec![false; 2 + 4 * CONDITIONS];
    for start in all_configurations(&model) {
        for this in start.instances(&model, ClassId::named("Node")) {
            let met = scenario.goals_met(&validator, &start, &this.into());
            possible.iter_mut().zip(met).for_each(|(known, met)| *known |= met);
        }
    }

    let outcome = search(&model, &solver, &|encoder: &mut Encoder| scenario.pose(encoder));
    for witness in &outcome.witnesses {
        let (start, this) = (&witness.configuration, &witness.values[0].1);
        let (met, end) = (scenario.goals_met(&validator, start, this), scenario.run(start, this));
        witness
            .goals
            .iter()
            .for_each(|&goal| assert!(met[goal], "goal {goal} is not met\n{report}\n{witness:?}"));
        for (expr, (_, value)) in scenario.observed.iter().zip(&witness.values[1..]) {
            assert_eq!(
                *value,
                evaluate(&model, &end, this, expr),
                "{}\n{report}",
                expr.display(&*model)
            );
        }
    }
    for (goal, verdict) in outcome.verdicts.iter().enumerate() {
        let (count, says_possible) = match verdict {
            Verdict::Met(_) => (&mut tally.met, true),
            Verdict::Impossible(_) => (&mut tally.proved, false),
            Verdict::OutOfBounds(_) => (&mut tally.bounded, false),
            Verdict::Unknown(_) => (&mut tally.unknown, possible[goal]),
        };
        *count += 1;
        assert_eq!(says_possible, possible[goal], "goal {goal} is {verdict:?}\n{report}");
    }

    // A search never tries to refute a goal that it has met, so here it is given no chance to meet one.
    let proofs = search(&model, &solver, &|encoder: &mut Encoder| {
        let goals = if encoder.is_bounded() {
            vec![Term::FALSE; possible.len()]
        } else {
            scenario.pose(encoder).goals
        };
        Posed {
            goals: goals.into_iter().zip(&possible).filter(|it| *it.1).map(|it| it.0).collect(),
            ..Posed::default()
        }
    });
    let refuted = proofs.verdicts.iter().position(|it| matches!(it, Verdict::Impossible(_)));
    assert_eq!(
        refuted.and_then(|it| possible.iter().positions(|&it| it).nth(it)),
        None,
        "refuted\n{report}"
    );
}

#[test]
fn the_solver_agrees_with_exhaustive_search() {
    let seeds = std::env::var("OCLAVE_SEEDS").unwrap_or("0..6".into());
    let (first, end) =
        seeds.split("..").map(|it| it.parse::<u64>().unwrap()).collect_tuple().unwrap();
    let mut tally = Tally::default();
    (first..end).for_each(|seed| check_seed(seed, &mut tally));
    println!("{tally:?}");
    assert!(tally.met > 10 * tally.unknown && tally.proved > tally.bounded, "{tally:?}");
}
