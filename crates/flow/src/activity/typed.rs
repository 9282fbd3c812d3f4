//! Actions and decisions of an activity that has a context.

use oclave_model::check::Named;
use oclave_model::ir::{Builtin, Classes, Expr, OperationId, Type};
use oclave_model::{Name, TextRange};
use oclave_syntax::diagram::Text;
use oclave_syntax::diagram::activity::ActionKind;
use oclave_syntax::ocl::{self, GuardKind, TriggerKind};

use super::Lowering;
use super::sense::is_else;
use super::steps::{Way, first_sense};
use crate::actions::{Actions, refuse, tree_of};
use crate::builder::Builder;
use crate::source::Source;
use crate::{
    Action, Condition, Context, ElementId, ElementKind, Guard, Node, NodeIndex, NodeKind, Register,
    Reply,
};

pub(super) struct Typed<'a> {
    actions: Actions<'a>,
    /// The operation whose body this is. Without one, it is the life of an object.
    operation: Option<OperationId>,
    reply: Reply,
    /// Whether a call of the test is in progress.
    is_called: Register,
}

impl<'a> Typed<'a> {
    pub(super) fn new(source: Source<'a>, context: Context, builder: &mut Builder) -> Self {
        let mut actions = Actions::new(source, context.class, builder);
        actions.declares = true;
        let mut reply = Reply::Unstated;
        if let Some(operation) = context.operation {
            actions.names = actions.parameters(builder, operation);
            if let Some(declared) = source.classes.operation(operation).result.clone() {
                let result = builder.variable("result".into(), declared);
                reply = Reply::Value(builder.read(&result));
                actions.names.push(Named {
                    value: builder.read(&result),
                    name: result.name,
                    symbol: None,
                });
            }
        }
        Self { actions, operation: context.operation, reply, is_called: builder.register() }
    }

    pub(super) fn step(
        &mut self,
        builder: &mut Builder,
        at: NodeIndex,
        (label, kind): (&Text, ActionKind),
        element: ElementId,
    ) -> NodeIndex {
        let start = label.range.start();
        if matches!(kind, ActionKind::Input | ActionKind::TimeEvent) {
            let trigger = tree_of(builder, ocl::parse_trigger(&label.text, start));
            let at = self.input(builder, at, &trigger).unwrap_or(at);
            return builder.then(at, Node::new(NodeKind::Message, Some(element)));
        }
        let actions = tree_of(builder, ocl::parse_actions(&label.text, start));
        let mut element = Some(element);
        actions.iter().fold(at, |at, action| {
            let node = self.actions.lower(builder, action);
            builder.then(at, Node { element: element.take(), ..node })
        })
    }

    pub(super) fn set_concurrent(&mut self, is_concurrent: bool) {
        self.actions.is_concurrent = is_concurrent;
    }

    fn input(
        &mut self,
        builder: &mut Builder,
        at: NodeIndex,
        trigger: &ocl::Trigger,
    ) -> Option<NodeIndex> {
        let (message, help) = match (&trigger.kind, self.operation) {
            (TriggerKind::Broken, _) => return None,
            (_, Some(_)) => {
                ("the body of an operation cannot wait", "Name only the class in `'@context`.")
            }
            (TriggerKind::Event { name, parameters }, None) => {
                let (operation, names) = self.actions.event(builder, name, parameters)?;
                self.actions.names.extend(names);
                let at = self.end_step(builder, at);
                return Some(self.await_call(builder, at, operation));
            }
            _ => (
                "oclave can test only a wait for a signal",
                "Write `:operation(parameters); <<input>>`.",
            ),
        };
        refuse(builder, trigger.range, message, help);
        None
    }

    fn await_call(
        &mut self,
        builder: &mut Builder,
        at: NodeIndex,
        operation: OperationId,
    ) -> NodeIndex {
        let (stimulus, mut arrival) = self.actions.arrival(builder, operation);
        arrival.effect.push(Action::SetRegister(self.is_called, 1));
        let wait = builder.then(at, Node::new(NodeKind::Wait, None));
        let at = builder.exit(wait, Guard::Stimulus(stimulus), None);
        builder.then(at, arrival)
    }

    fn end_step(&self, builder: &mut Builder, at: NodeIndex) -> NodeIndex {
        let departure = Actions::departure(self.reply.clone());
        if self.operation.is_some() {
            return builder.then(at, departure);
        }
        let switch = builder.then(at, Node::new(NodeKind::Switch(self.is_called), None));
        let [idle, called] = [(); 2].map(|()| builder.exit(switch, Guard::None, None));
        let returned = builder.then(called, departure);
        builder.join([idle, returned])
    }

    /// Starts the flow at `entry`, and ends the test's call wherever it stops.
    pub(super) fn enclose(&mut self, builder: &mut Builder, entry: NodeIndex) {
        let graph = &builder.vag().graph;
        let is_end =
            |node: &NodeIndex| graph[*node].exits.is_empty() && !graph[*node].is_dead_end();
        let ends: Vec<_> = graph.node_indices().skip(1).filter(is_end).collect();
        let end = builder.join(ends);
        self.end_step(builder, end);
        let start = builder.start();
        let at =
            self.operation.map_or(start, |operation| self.await_call(builder, start, operation));
        builder.connect(at, entry, Default::default());
    }
}

impl Lowering<'_> {
    /// Gives where the two ways arrive, or nothing if the condition is in words.
    pub(super) fn test(
        &mut self,
        at: NodeIndex,
        condition: &Text,
        header: TextRange,
        ways: &[Way; 2],
    ) -> Option<[NodeIndex; 2]> {
        let actions = &self.typed.as_ref()?.actions;
        let code = condition.text.trim_end().trim_end_matches('?');
        let guard = tree_of(&mut self.builder, ocl::parse_guard(code, condition.range.start()));
        let GuardKind::Expression(written) = &guard.kind else { return None };
        let test = actions.check(&mut self.builder, written, Some(&Type::Boolean));
        let opposite = crate::guards::opposite_words(written, &self.source.parsed.text).into();
        let words = [actions.words(guard.range), opposite];
        let sense = first_sense(&ways[0], &ways[1]);
        let ranges =
            if sense { [ways[0].range, ways[1].range] } else { [ways[1].range, ways[0].range] };
        let [holds, fails] = self.branch_on(at, (test, words), header, ranges.map(Some));
        Some(if sense { [holds, fails] } else { [fails, holds] })
    }

    /// Compares the subject with each case in turn. Nothing for a sketch.
    pub(super) fn cases(
        &mut self,
        mut at: NodeIndex,
        subject: &Text,
        cases: &[(Option<&Text>, TextRange)],
    ) -> Option<Vec<NodeIndex>> {
        let value = self.value(subject)?;
        let mut arrivals = Vec::new();
        for &(case, header) in cases {
            arrivals.push(match case.filter(|case| !is_else(case.text.trim())) {
                Some(case) => {
                    let test = Expr::test(Builtin::Equal, [value.clone(), self.value(case)?]);
                    let words = ["=", "<>"].map(|sign| {
                        format!("{} {sign} {}", subject.text.trim(), case.text.trim()).into()
                    });
                    let [holds, fails] =
                        self.branch_on(at, (test, words), header, [Some(header), None]);
                    at = fails;
                    Some(holds)
                }
                None => None,
            });
        }
        if arrivals.iter().all(Option::is_some) {
            self.builder
                .then(at, Node { conditions: vec![Condition::no_branch()], ..Node::default() });
        }
        let mut otherwise = Some(at);
        let rest = |arrival: Option<_>| {
            arrival.or_else(|| otherwise.take()).unwrap_or_else(|| self.junction())
        };
        Some(arrivals.into_iter().map(rest).collect())
    }

    fn value(&mut self, text: &Text) -> Option<Expr> {
        let actions = &self.typed.as_ref()?.actions;
        let written =
            tree_of(&mut self.builder, ocl::parse_expression(&text.text, text.range.start()));
        Some(actions.check(&mut self.builder, &written, None))
    }

    /// `words` and `ranges` are those of the true way, then the false one.
    fn branch_on(
        &mut self,
        at: NodeIndex,
        (test, words): (Expr, [Name; 2]),
        header: TextRange,
        ranges: [Option<TextRange>; 2],
    ) -> [NodeIndex; 2] {
        let decision = self.builder.element(ElementKind::Decision, &words[0], &words[0], header);
        self.source.tag(&mut self.builder, decision, header);
        let branches = [0, 1].map(|way| {
            let branch = self.builder.branch(decision, &words[way], &words[way], ranges[way]?);
            self.source.tag(&mut self.builder, branch, ranges[way]?);
            Some(branch)
        });
        self.builder.decide(at, test, Some(decision), branches)
    }
}
