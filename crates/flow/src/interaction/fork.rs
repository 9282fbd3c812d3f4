//! Guarded alternatives.

use itertools::Itertools;
use oclave_model::ir::{Expr, Type};
use oclave_model::{Code, Diagnostic, Name, TextRange};
use oclave_syntax::diagram::Text;
use oclave_syntax::ocl::{self, GuardKind};

use super::Lowering;
use super::cast::Who;
use super::cursor::Cursor;
use crate::builder::Alternative;
use crate::guards::{are_complementary, code_words, opposite_words};
use crate::words::{UNLABELLED, guard_words, one_line};
use crate::{Condition, ElementId, ElementKind, Node};

/// The head of one alternative, or of a loop.
pub(super) struct Arm {
    pub(super) range: TextRange,
    pub(super) statement: TextRange,
    pub(super) guard: Text,
    /// Names an arm that has no guard.
    pub(super) first_message: Option<Name>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    /// The first guard that holds wins, and if none does, nothing happens.
    Written,
    /// Exactly one guard must hold.
    Free,
}

pub(super) enum Test {
    Holds {
        test: Expr,
        words: String,
        opposite: String,
    },
    /// The environment decides.
    Assumed(String),
    Otherwise,
}

impl Lowering<'_> {
    /// Gives where each arm starts, and then where the paths that take none go on, if there are any.
    pub(super) fn fork(
        &mut self,
        mut cursor: Cursor,
        reader: Who,
        arms: &[Arm],
        order: Order,
    ) -> Vec<Cursor> {
        let mut tests: Vec<Test> =
            arms.iter().map(|arm| self.test_of(&mut cursor, reader, arm)).collect();
        let last = arms.len() - 1;
        for (index, (arm, test)) in arms.iter().zip(&mut tests).enumerate() {
            if matches!(test, Test::Otherwise) && (index < last || last == 0) {
                *test = self.unguarded(arm);
            }
        }
        if tests.iter().all(|test| !matches!(test, Test::Holds { .. })) {
            return self.choose_in_words(cursor, arms, &tests);
        }
        if order == Order::Free {
            self.exclude_overlap(&mut cursor, &arms[0], &tests);
        }
        self.try_in_turn(cursor, arms, &tests, order)
    }

    fn test_of(&mut self, cursor: &mut Cursor, reader: Who, arm: &Arm) -> Test {
        if self.is_sketch() {
            let words = guard_words(&arm.guard.text);
            let is_else =
                ["", "else", "otherwise"].iter().any(|word| words.eq_ignore_ascii_case(word));
            return if is_else { Test::Otherwise } else { Test::Assumed(words) };
        }
        let guard = self.parsed(ocl::parse_guard(&arm.guard.text, arm.guard.range.start()));
        self.typed_test(cursor, reader, &guard)
    }

    pub(super) fn typed_test(
        &mut self,
        cursor: &mut Cursor,
        reader: Who,
        guard: &ocl::Guard,
    ) -> Test {
        let text = &self.source.parsed.text;
        match &guard.kind {
            GuardKind::Expression(expression) => Test::Holds {
                test: self.expression(cursor, reader, expression, Some(&Type::Boolean)),
                words: code_words(&text[guard.range]),
                opposite: opposite_words(expression, text),
            },
            GuardKind::Quoted(words) => Test::Assumed(one_line(words)),
            GuardKind::Else => Test::Otherwise,
            GuardKind::Throws(_) => {
                self.refuse_exception(guard.range);
                Test::Otherwise
            }
        }
    }

    fn unguarded(&mut self, arm: &Arm) -> Test {
        if !self.is_sketch() {
            let help = "Write an OCL condition, or words in double quotes for a choice of the environment.";
            self.report(
                Diagnostic::error(Code::Syntax, arm.range, "this branch has no guard")
                    .with_help(help),
            );
        }
        let message = arm.first_message.as_deref().map(one_line).filter(|words| !words.is_empty());
        Test::Assumed(format!("{UNLABELLED} {}", message.as_deref().unwrap_or("no label")))
    }

    /// In words, the last of several guards is whatever the others leave.
    fn choose_in_words(&mut self, cursor: Cursor, arms: &[Arm], tests: &[Test]) -> Vec<Cursor> {
        let first = match &tests[0] {
            Test::Assumed(words) => words.as_str(),
            _ => "",
        };
        let decision = self.decision(first, &arms[0]);
        let skip = (arms.len() == 1).then_some((&arms[0], &Test::Otherwise));
        let alternatives: Vec<_> = (arms.iter().zip(tests).chain(skip).enumerate())
            .map(|(index, (arm, test))| {
                let (words, sense, label) = match test {
                    Test::Assumed(words) => (words.as_str(), true, words.clone()),
                    _ if index == 1 => (first, false, format!("not ({first})")),
                    _ => ("otherwise", true, format!("neither {first} nor another case")),
                };
                let branch = self.branch(decision, &label, arm, index < arms.len());
                Alternative { words: words.into(), sense, branch: Some(branch) }
            })
            .collect();
        let arrivals = self.builder.choose(cursor.at, Some(decision), &alternatives);
        arrivals
            .into_iter()
            .zip(&alternatives)
            .map(|(at, exit)| cursor.through(at, exit.branch))
            .collect()
    }

    fn exclude_overlap(&mut self, cursor: &mut Cursor, first: &Arm, tests: &[Test]) {
        let guards: Vec<_> = (tests.iter())
            .filter_map(|test| match test {
                Test::Holds { test, words, .. } => Some((test, words.as_str())),
                _ => None,
            })
            .collect();
        let pairs = guards
            .iter()
            .tuple_combinations()
            .filter(|(one, other)| !are_complementary(one.0, other.0));
        let conditions: Vec<_> =
            pairs.map(|(one, other)| Condition::exclusive([*one, *other])).collect();
        if !conditions.is_empty() {
            let element = Some(self.decision(guards[0].1, first));
            cursor.at =
                self.builder.then(cursor.at, Node { conditions, element, ..Node::default() });
        }
    }

    fn try_in_turn(
        &mut self,
        mut rest: Cursor,
        arms: &[Arm],
        tests: &[Test],
        order: Order,
    ) -> Vec<Cursor> {
        let mut arrivals = Vec::new();
        let mut first_decision = None;
        for (index, (arm, test)) in arms.iter().zip(tests).enumerate() {
            let later = &tests[index + 1..];
            let (closes, opposite) = match (test, later) {
                (_, [Test::Otherwise]) => (true, None),
                (Test::Holds { test, .. }, [Test::Holds { test: next, words, .. }])
                    if are_complementary(test, next) =>
                {
                    (true, Some(words.as_str()))
                }
                _ => (false, None),
            };
            let other = match (closes, later.is_empty() && order == Order::Free) {
                (true, _) => Other::Arm(&arms[index + 1], opposite),
                (_, true) => Other::Nowhere,
                _ => Other::Onward,
            };
            let (decision, [taken, refused]) = self.split(&rest, arm, test, other);
            if order == Order::Free && index > 0 {
                self.builder.mark_sibling(refused.at);
            }
            first_decision.get_or_insert(decision);
            arrivals.push(taken);
            rest = refused;
            if closes {
                arrivals.push(rest);
                return arrivals;
            }
        }
        match order {
            Order::Written => arrivals.push(rest),
            Order::Free => {
                let stuck = Node {
                    conditions: vec![Condition::no_branch()],
                    element: first_decision,
                    ..Node::default()
                };
                self.builder.then(rest.at, stuck);
            }
        }
        arrivals
    }

    /// Adds a decision on one test, and gives the paths on which it holds and those on which it does not.
    pub(super) fn split(
        &mut self,
        cursor: &Cursor,
        arm: &Arm,
        test: &Test,
        other: Other<'_>,
    ) -> (ElementId, [Cursor; 2]) {
        let (words, opposite) = match test {
            Test::Holds { words, opposite, .. } => (words.as_str(), opposite.clone()),
            Test::Assumed(words) => (words.as_str(), format!("not ({words})")),
            Test::Otherwise => ("another round", "no more rounds".to_owned()),
        };
        let decision = self.decision(words, arm);
        let taken = Some(self.branch(decision, words, arm, true));
        let refused = match other {
            Other::Arm(arm, own) => {
                Some(self.branch(decision, own.unwrap_or(&opposite), arm, true))
            }
            Other::Onward => Some(self.branch(decision, &opposite, arm, false)),
            Other::Named(label) => Some(self.branch(decision, label, arm, false)),
            Other::Nowhere => None,
        };
        let [when_true, when_false] = match test {
            Test::Holds { test, .. } => {
                self.builder.decide(cursor.at, test.clone(), Some(decision), [taken, refused])
            }
            _ => {
                let exit = |sense, branch| Alternative { words: words.into(), sense, branch };
                let arrivals = self.builder.choose(
                    cursor.at,
                    Some(decision),
                    &[exit(true, taken), exit(false, refused)],
                );
                [arrivals[0], arrivals[1]]
            }
        };
        (decision, [cursor.through(when_true, taken), cursor.through(when_false, refused)])
    }

    fn decision(&mut self, words: &str, arm: &Arm) -> ElementId {
        self.builder.element(ElementKind::Decision, words, words, arm.range)
    }

    /// A branch that is not drawn takes the waivers of its arm, which is the only place to write them.
    fn branch(&mut self, decision: ElementId, label: &str, arm: &Arm, is_drawn: bool) -> ElementId {
        let branch = self.builder.branch(decision, label, label, arm.range);
        self.source.tag(&mut self.builder, branch, arm.statement);
        let element = self.builder.element_mut(branch);
        element.is_drawn = is_drawn;
        if !is_drawn {
            element.requirements.clear();
        }
        branch
    }
}

/// What happens when a test fails.
#[derive(Clone, Copy)]
pub(super) enum Other<'a> {
    /// Another arm is taken, which may have words of its own.
    Arm(&'a Arm, Option<&'a str>),
    /// The run goes on with what follows.
    Onward,
    /// The same, in these words.
    Named(&'a str),
    /// Nothing can.
    Nowhere,
}
