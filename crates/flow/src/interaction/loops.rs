//! `loop` fragments and iterated messages.

use oclave_model::ir::{Builtin, Declared, Expr, ExprKind, Literal, Multiplicity, Type, Variable};
use oclave_model::{Code, Diagnostic, Name};
use oclave_syntax::ocl::{self, Expression, LoopHeader};

use super::Lowering;
use super::cast::Who;
use super::cursor::{Cursor, Known};
use super::fork::{Arm, Other, Test};
use crate::guards::code_words;
use crate::words::guard_words;
use crate::{Action, Blame, Condition, Edge, Node, NodeKind};

pub(super) type Body<'b, 'a> = dyn FnMut(&mut Lowering<'a>, Cursor) -> Vec<Cursor> + 'b;

/// In a sketch, these leave no choice of how often to go round.
const ENDLESS_WORDS: [&str; 7] =
    ["forever", "true", "always", "endless", "infinite", "every ", "periodic"];

/// How a loop decides on each round.
struct Rounds {
    head: NodeKind,
    test: Test,
    /// The words for leaving it.
    done: Option<String>,
    entering: Node,
    leaving: Node,
}

impl Rounds {
    fn on(test: Test) -> Self {
        Self {
            head: NodeKind::Junction,
            test,
            done: None,
            entering: Node::default(),
            leaving: Node::default(),
        }
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn repeat(
        &mut self,
        mut cursor: Cursor,
        reader: Who,
        arm: &Arm,
        body: &mut Body<'_, 'a>,
    ) -> Vec<Cursor> {
        if self.is_sketch() {
            return self.repeat_in_words(cursor, arm, body);
        }
        let rounds = match self
            .parsed(ocl::parse_loop_header(&arm.guard.text, arm.guard.range.start()))
        {
            LoopHeader::Unbounded => Rounds::on(Test::Otherwise),
            LoopHeader::While(guard) => Rounds::on(self.typed_test(&mut cursor, reader, &guard)),
            LoopHeader::Bounds { min, max, guard } => {
                let test = guard
                    .map_or(Test::Otherwise, |guard| self.typed_test(&mut cursor, reader, &guard));
                self.counted(&mut cursor, reader, (&min, max.as_ref()), test)
            }
            LoopHeader::Each { variable, collection } => {
                let words = code_words(&self.source.parsed.text[collection.range]);
                let items = self.collection(&mut cursor, reader, &collection);
                let element = self.declare(reader, &variable, items.ty.element().clone());
                let outer = cursor
                    .known
                    .insert((reader, variable.text.clone()), Known::Always(element.clone()));
                let mut cursors = self.for_each(cursor, arm, (items, &words), element, body);
                for cursor in &mut cursors {
                    cursor.known.remove(&(reader, variable.text.clone()));
                    cursor.known.extend(
                        outer.clone().map(|outer| ((reader, variable.text.clone()), outer)),
                    );
                }
                return cursors;
            }
        };
        self.go_round(cursor, arm, rounds, body)
    }

    fn repeat_in_words(
        &mut self,
        mut cursor: Cursor,
        arm: &Arm,
        body: &mut Body<'_, 'a>,
    ) -> Vec<Cursor> {
        let words = guard_words(&arm.guard.text);
        let lower = words.to_lowercase();
        let header = ocl::parse_loop_header(&words, 0.into());
        let is_counted =
            header.errors.is_empty() && matches!(header.tree, LoopHeader::Bounds { .. });
        if is_counted
            || ENDLESS_WORDS.iter().any(|word| lower.trim_start_matches("while ").starts_with(word))
        {
            self.remark(&mut cursor, format!("What follows is repeated: {words}").into());
            let mut cursors = body(self, cursor);
            cursors.iter_mut().for_each(|cursor| cursor.is_breaking = false);
            return cursors;
        }
        let name = if words.is_empty() { "the loop" } else { &words };
        let done = Some(format!("no more rounds of: {name}"));
        self.go_round(
            cursor,
            arm,
            Rounds { done, ..Rounds::on(Test::Assumed(format!("a round of: {name}"))) },
            body,
        )
    }

    fn collection(&mut self, cursor: &mut Cursor, reader: Who, written: &Expression) -> Expr {
        let items = self.expression(cursor, reader, written, None);
        if matches!(items.ty, Type::Collection(..) | Type::Error) {
            return items;
        }
        let found =
            Diagnostic::error(Code::TypeMismatch, written.range, "this is not a collection");
        self.report(found.with_help("Write `loop x : collection`, with a to-many role or a list."));
        Expr::ERROR
    }

    pub(super) fn for_each(
        &mut self,
        mut cursor: Cursor,
        arm: &Arm,
        (items, words): (Expr, &str),
        element: Variable,
        body: &mut Body<'_, 'a>,
    ) -> Vec<Cursor> {
        let is_unordered = matches!(items.ty, Type::Collection(kind, _) if !kind.is_ordered());
        let rest = self
            .builder
            .variable(format!("rest of {words}").into(), Declared::plain(items.ty.clone()));
        cursor.at =
            self.builder.then(cursor.at, Node::performing([self.builder.assign(&rest, items)]));
        let test = Test::Holds {
            test: Expr::test(Builtin::NotEmpty, [self.builder.read(&rest)]),
            words: format!("another of {words}"),
            opposite: format!("no more of {words}"),
        };
        let rounds = Rounds {
            entering: Node::performing([Action::Next { element, rest }]),
            ..Rounds::on(test)
        };
        self.concurrently(is_unordered, |this| this.go_round(cursor, arm, rounds, body))
    }

    /// At least `min` rounds and at most `max`; between them the guard decides, or else the environment.
    fn counted(
        &mut self,
        cursor: &mut Cursor,
        reader: Who,
        bounds: (&Expression, Option<&Expression>),
        test: Test,
    ) -> Rounds {
        let text = self.source.parsed.text.clone();
        let is_exact = bounds.1 == Some(bounds.0);
        let min = self.expression(cursor, reader, bounds.0, Some(&Type::Integer));
        let max = bounds.1.map(|max| self.expression(cursor, reader, max, Some(&Type::Integer)));
        let stated = Multiplicity {
            lower: constant(&min).unwrap_or(0),
            upper: max.as_ref().and_then(constant),
        };

        let mut start = Vec::new();
        let mut variable = |name: &'static str, value: Expr| {
            let variable =
                self.builder.variable(Name::new_static(name), Declared::plain(Type::Integer));
            start.push(self.builder.assign(&variable, value));
            variable
        };
        let round = variable("rounds so far", Expr::integer(0));
        let (min, max) =
            (variable("least rounds", min), max.map(|max| variable("most rounds", max)));
        cursor.at = self.builder.then(cursor.at, Node::performing(start));
        let below = |bound: &Variable| {
            Expr::test(Builtin::Less, [self.builder.read(&round), self.builder.read(bound)])
        };
        let (must, may) = (below(&min), max.as_ref().map_or(Expr::boolean(true), below));
        let next = Expr::builtin(
            Builtin::Add,
            [self.builder.read(&round), Expr::integer(1)],
            Type::Integer,
        );

        let mut rounds = Rounds { head: NodeKind::Loop(stated), ..Rounds::on(test) };
        rounds.entering.effect.push(self.builder.assign(&round, next));
        match &mut rounds.test {
            Test::Holds { test, .. } => {
                *test =
                    Expr::test(Builtin::Or, [must, Expr::test(Builtin::And, [may, test.clone()])]);
            }
            _ if is_exact => {
                let times = code_words(&text[bounds.0.range]);
                let (words, opposite) =
                    (format!("fewer than {times} rounds"), format!("{times} rounds are done"));
                rounds.test = Test::Holds { test: must, words, opposite };
            }
            _ => {
                let limit = |words, test| Condition {
                    words: Name::new_static(words),
                    binding: None,
                    test,
                    blame: Blame::Test,
                };
                rounds.entering.conditions.push(limit("the loop may make another round", may));
                rounds.leaving.conditions.push(limit(
                    "the loop has made enough rounds",
                    Expr::test(Builtin::Not, [must]),
                ));
            }
        }
        rounds
    }

    fn go_round(
        &mut self,
        mut cursor: Cursor,
        arm: &Arm,
        rounds: Rounds,
        body: &mut Body<'_, 'a>,
    ) -> Vec<Cursor> {
        let head = Node { kind: rounds.head, effect: vec![Action::Forget], ..Node::default() };
        let head = self.builder.then(cursor.at, head);
        cursor.at = head;
        let other = rounds.done.as_deref().map_or(Other::Onward, Other::Named);
        let (_, [mut inside, mut after]) = self.split(&cursor, arm, &rounds.test, other);
        inside.at = self.builder.then(inside.at, rounds.entering);
        after.at = self.builder.then(after.at, rounds.leaving);

        let mut leaving = Vec::new();
        for mut end in body(self, inside) {
            // A reply to a call from outside the loop leaves it, as a `break` does.
            if end.is_breaking || end.shared_depth(&cursor.stack) < cursor.stack.len() {
                leaving.push(Cursor { is_breaking: false, ..end });
            } else {
                self.unwind(&mut end, cursor.stack.len());
                self.builder.connect(end.at, head, Edge::default());
                after.absorb(end);
            }
        }
        leaving.insert(0, after);
        leaving
    }
}

fn constant(bound: &Expr) -> Option<u32> {
    let ExprKind::Literal(Literal::Integer(value)) = &bound.kind else { return None };
    value.try_into().ok()
}
