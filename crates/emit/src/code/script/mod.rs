//! A test of the suite as statements on the driver, in no language.

mod constraints;
mod expectations;
mod messages;
mod refusals;
mod setup;
mod values;

use std::collections::{BTreeSet, HashMap};

use oclave_eval::run::{Note, Step};
use oclave_eval::{Configuration, ObjectId};
use oclave_flow::{EdgeIndex, Guard, Kind, Stimulus};
use oclave_generate::TestCase;
use oclave_model::ir::{ClassId, Classes, Declared, Model};
use serde::Serialize;

use super::Target;
use super::driver::{Driver, Purpose};
use super::forms::Form;
use super::term::Term;
use super::text::{Names, prose};

#[derive(Serialize)]
pub(super) struct Test {
    name: String,
    /// The name as the suite has it.
    title: String,
    scenario: String,
    diagram: String,
    line: usize,
    requirements: Vec<String>,
    covers: Vec<String>,
    /// Why it cannot run, if it cannot. Its sections then hold only comments.
    skipped: Option<String>,
    is_async: bool,
    pub(super) sections: Vec<Section>,
}

#[derive(Serialize)]
pub(super) struct Section {
    heading: &'static str,
    /// The code must fail in one of its statements.
    is_refused: bool,
    pub(super) statements: Vec<Term>,
}

/// Fails with the reason why the test has to be skipped.
type Written<T = ()> = Result<T, String>;

impl Test {
    pub(super) fn new(case: &TestCase, name: String, driver: &Driver, target: Target) -> Self {
        let mut script = Script {
            case,
            model: &case.model,
            driver,
            target,
            names: Names::new(target),
            objects: HashMap::new(),
            sections: Vec::new(),
            is_async: false,
        };
        let mut skipped = script.write().err();
        if skipped.is_some() {
            script.sections.clear();
        } else if case.vag.is_sketch() {
            skipped = Some("its diagram is a sketch, so it has no data".into());
        }
        script.tidy();
        Self {
            name,
            title: case.run.name.to_string(),
            scenario: prose(&case.scenario),
            diagram: prose(&case.vag.name),
            line: case.line,
            requirements: case.requirements().iter().map(|tag| prose(tag)).collect(),
            covers: case.covers.iter().map(ToString::to_string).collect(),
            is_async: script.is_async && skipped.is_none(),
            skipped,
            sections: script.sections,
        }
    }
}

struct Script<'a> {
    case: &'a TestCase,
    model: &'a Model,
    driver: &'a Driver,
    target: Target,
    names: Names,
    /// The variable that holds each object, and the class of its handle.
    objects: HashMap<ObjectId, (Term, ClassId)>,
    sections: Vec<Section>,
    is_async: bool,
}

impl Script<'_> {
    fn write(&mut self) -> Written {
        if let Some(fault) = &self.case.run.fault {
            return Err(fault.message.clone());
        }
        let (prefix, tested) = self.case.steps();
        if self.case.vag.is_sketch() {
            prefix.iter().chain(tested).for_each(|step| self.sketch(step));
            return Ok(());
        }
        let opening = self.case.run.trace.steps.first().ok_or("it has no step")?;
        if opening.is_refused() {
            return self.build_in_vain(opening);
        }
        let tested = if self.case.vag.kind == Kind::Classes { &[] } else { tested };
        self.begin("Given");
        self.build(opening)?;
        for step in prefix {
            let result = self.perform(step)?;
            self.name_new_objects(step, result.as_ref());
        }
        for (position, step) in tested.iter().enumerate() {
            if step.is_refused() {
                return self.call_in_vain(step);
            }
            self.begin("When");
            let is_watched = self.watch(step)?;
            let result = self.perform(step)?;
            self.begin("Then");
            self.name_new_objects(step, result.as_ref());
            self.expect_outcome(step, result.as_ref(), is_watched)?;
            self.begin("And nothing else has changed");
            self.expect_unchanged(step, position + 1 == tested.len());
        }
        if tested.is_empty() {
            self.begin("Then");
            self.expect_states(opening);
            self.expect_unchanged(opening, true);
        }
        Ok(())
    }

    fn sketch(&mut self, step: &Step) {
        self.begin("Steps");
        let guard = |edge: EdgeIndex| &self.case.vag.graph[edge].guard;
        if let Some(Guard::Stimulus(Stimulus::Words(words))) = step.stimulus.map(guard) {
            self.remark(&format!("When {words}"));
        }
        for note in &step.notes {
            match note {
                Note::Phrase(words) => self.remark(&format!("Then {words}")),
                Note::Assumed(edge) => {
                    let Guard::Assumed(it) = guard(*edge) else { continue };
                    self.remark(&format!(
                        "Assume {}{}",
                        if it.sense { "" } else { "not " },
                        it.words
                    ));
                }
            }
        }
    }

    /// Arranges the world outside and makes the step's call. Gives the variable that holds its result.
    fn perform(&mut self, step: &Step) -> Written<Option<(Term, Declared)>> {
        let guard = |edge: EdgeIndex| &self.case.vag.graph[edge].guard;
        for note in &step.notes {
            if let Note::Assumed(edge) = note
                && let Guard::Assumed(it) = guard(*edge)
            {
                self.run(Form::Arrange.of([Term::text(&it.words), values::boolean(it.sense)]));
            }
        }
        self.stub(step)?;
        let Some(stimulus) = step.stimulus.map(guard) else { return Ok(None) };
        let (Guard::Stimulus(Stimulus::Call { operation, .. }), Some((target, arguments))) =
            (stimulus, &step.call)
        else {
            return Err("one of its steps is not a call".into());
        };
        let operation = self.model.operation(*operation);
        let (subject, class) = match target.as_object() {
            Some(target) => self.variable(target).map(|(name, class)| (Some(name), class))?,
            None => (None, operation.id.class),
        };
        let mut parts = Vec::from_iter(subject.filter(|_| !operation.is_static));
        for (argument, parameter) in arguments.iter().zip(&operation.parameters) {
            parts.push(self.literal(argument, &parameter.declared)?);
        }
        let mut call = self.method(class, Purpose::Call(operation.id), parts)?;
        if operation.is_async {
            self.is_async = true;
            call = Form::Await.of([call]);
        }
        let Some(declared) = &operation.result else {
            self.run(call);
            return Ok(None);
        };
        Ok(Some((self.bind("result", call), declared.clone())))
    }

    fn method(&self, class: ClassId, purpose: Purpose, arguments: Vec<Term>) -> Written<Term> {
        let method = self.driver.method(class, purpose).ok_or_else(|| {
            format!("a member of {} has a type that drivers lack", self.model.class(class).name)
        })?;
        Ok(Form::Driver.of([Term::word(&method.name)].into_iter().chain(arguments)))
    }

    fn variable(&self, object: ObjectId) -> Written<(Term, ClassId)> {
        let found = self.objects.get(&object).cloned();
        found.ok_or_else(|| "it needs an object that no link leads to".into())
    }

    fn start(&self) -> &Configuration {
        &self.case.run.trace.steps[0].before
    }

    fn begin(&mut self, heading: &'static str) {
        self.sections.push(Section { heading, is_refused: false, statements: Vec::new() });
    }

    fn push(&mut self, statement: Term) {
        if let Some(section) = self.sections.last_mut() {
            section.statements.push(statement);
        }
    }

    fn run(&mut self, call: Term) {
        self.push(Form::Do.of([call]));
    }

    fn bind(&mut self, name: &str, value: Term) -> Term {
        let variable = Term::Word(self.names.fresh(name));
        self.push(Form::Let.of([variable.clone(), value]));
        variable
    }

    fn remark(&mut self, words: &str) {
        self.push(Form::Comment.of([Term::Word(prose(words))]));
    }

    /// Drops empty sections, and the variables that nothing reads.
    fn tidy(&mut self) {
        self.sections.retain(|section| !section.statements.is_empty());
        let mut read = BTreeSet::new();
        let statements = self.sections.iter_mut().flat_map(|section| &mut section.statements);
        for statement in statements.rev() {
            if let Term::Form(form @ Form::Let, parts) = statement
                && !read.contains(&parts[0].spelled(self.target))
            {
                *form = Form::Do;
                parts.remove(0);
            }
            statement.add_words(self.target, &mut read);
        }
    }
}
