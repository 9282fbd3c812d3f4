//! Actions and decisions in words.

use oclave_model::{Name, TextRange};
use oclave_syntax::diagram::activity::ActionKind;
use oclave_syntax::diagram::{NoteIndex, Text};

use super::Lowering;
use super::sense::{is_else, sense_of};
use crate::builder::Alternative;
use crate::guards::code_words;
use crate::words::{UNLABELLED, guard_words, one_line};
use crate::{ElementKind, Guard, Node, NodeIndex, NodeKind, Stimulus};

/// One way out of a decision.
pub(super) struct Way {
    pub(super) label: String,
    pub(super) range: TextRange,
}

impl Way {
    pub(super) fn new(label: Option<&Text>, range: TextRange) -> Self {
        Self { label: label.map(words_of).unwrap_or_default(), range }
    }
}

/// A condition or a label, without its brackets or quotes.
pub(super) fn words_of(text: &Text) -> String {
    let words = guard_words(text.as_str());
    let inner = words.strip_prefix('"').and_then(|inner| inner.strip_suffix('"'));
    inner
        .filter(|inner| !inner.contains('"'))
        .map_or_else(|| words.clone(), |it| it.trim().to_owned())
}

/// Whether the condition holds on the first of two ways.
pub(super) fn first_sense(first: &Way, second: &Way) -> bool {
    sense_of(&first.label).or(sense_of(&second.label).map(|sense| !sense)).unwrap_or(true)
}

impl Lowering<'_> {
    /// An action that waits is a step of the test, and any other is something that the tester expects.
    pub(super) fn step(
        &mut self,
        mut at: NodeIndex,
        label: &Text,
        kind: ActionKind,
        statement: TextRange,
    ) -> NodeIndex {
        let words =
            if self.typed.is_some() { code_words(&label.text) } else { one_line(&label.text) };
        if words.is_empty() {
            return at;
        }
        let mut sentence =
            self.lane.as_ref().map_or_else(|| words.clone(), |lane| format!("{lane}: {words}"));
        let element = self.builder.element(ElementKind::Message, &words, &sentence, label.range);
        self.source.tag(&mut self.builder, element, statement);
        if let Some(typed) = &mut self.typed {
            typed.set_concurrent(!self.forks.is_empty());
            let node = typed.step(&mut self.builder, at, (label, kind), element);
            self.steps.push((node, label.range, words.into()));
            return node;
        }
        let mut node = Node::new(NodeKind::Message, Some(element));
        if matches!(kind, ActionKind::Input | ActionKind::TimeEvent) {
            let wait = self.builder.then(at, Node::new(NodeKind::Wait, None));
            at = self.builder.exit(wait, Guard::Stimulus(Stimulus::Words(sentence.into())), None);
        } else {
            if !self.forks.is_empty() {
                sentence.push_str(" (in parallel)");
            }
            node.phrases.push(sentence.into());
        }
        let node = self.builder.then(at, node);
        self.steps.push((node, label.range, words.into()));
        node
    }

    /// A label of several words on an arrow says what happens on the way. A single one only names a branch.
    pub(super) fn passage(&mut self, at: NodeIndex, label: &Text) -> NodeIndex {
        let words = words_of(label);
        if !words.contains(' ') || self.source.context.is_some() {
            return at;
        }
        self.builder.then(at, Node { phrases: vec![words.into()], ..Node::default() })
    }

    pub(super) fn remark(&mut self, at: NodeIndex, note: NoteIndex) -> NodeIndex {
        let phrases =
            self.source.note_phrase(note).into_iter().filter(|_| self.typed.is_none()).collect();
        self.builder.then(at, Node { phrases, ..Node::default() })
    }

    /// Gives where the two ways of a condition arrive, be it OCL or words.
    pub(super) fn either(
        &mut self,
        at: NodeIndex,
        condition: &Text,
        header: TextRange,
        ways: &[Way; 2],
    ) -> [NodeIndex; 2] {
        self.test(at, condition, header, ways).unwrap_or_else(|| {
            let arrivals = self.decide(at, &words_of(condition), header, ways);
            [arrivals[0], arrivals[1]]
        })
    }

    /// Gives where each way arrives. `header` is the line that asks `question`, which may be empty.
    pub(super) fn decide(
        &mut self,
        at: NodeIndex,
        question: &str,
        header: TextRange,
        ways: &[Way],
    ) -> Vec<NodeIndex> {
        let claims = claims(question, ways);
        let name = if question.is_empty() {
            claims.first().map_or("", |(words, _)| words)
        } else {
            question
        };
        let decision = self.builder.element(ElementKind::Decision, name, name, header);
        self.source.tag(&mut self.builder, decision, header);
        let mut alternatives = Vec::new();
        for (way, (words, sense)) in ways.iter().zip(claims) {
            let (stem, label) = match sense {
                true => (words.clone(), words.clone()),
                false => (format!("not {words}"), format!("not ({words})")),
            };
            let branch = self.builder.branch(decision, &stem, &label, way.range);
            self.source.tag(&mut self.builder, branch, way.range);
            alternatives.push(Alternative {
                words: Name::from(words),
                sense,
                branch: Some(branch),
            });
        }
        self.builder.choose(at, Some(decision), &alternatives)
    }
}

/// What a tester arranges for each way: some words, and whether they hold.
fn claims(question: &str, ways: &[Way]) -> Vec<(String, bool)> {
    let is_answer = |way: &Way| is_else(&way.label) || sense_of(&way.label).is_some();
    if let [first, second] = ways
        && !question.is_empty()
        && (ways.iter().all(is_answer) || ways.iter().any(|way| sense_of(&way.label).is_some()))
    {
        let sense = first_sense(first, second);
        return vec![(question.to_owned(), sense), (question.to_owned(), !sense)];
    }
    let said = |label: &str| match question.trim_end_matches(':') {
        "" => label.to_owned(),
        asked if asked.ends_with('?') => format!("{asked} {label}"),
        asked => format!("{asked}: {label}"),
    };
    let (plain, labelled): (Vec<_>, Vec<_>) = ways.iter().partition(|way| is_else(&way.label));
    let claim =
        |(way, number): (&Way, u32)| match (is_else(&way.label), plain.len(), labelled.len()) {
            (false, ..) => (said(&way.label), true),
            (true, 1, 1..) => {
                let labels: Vec<_> = labelled.iter().map(|way| way.label.as_str()).collect();
                (said(&labels.join(" or ")), false)
            }
            (true, ..) => (format!("{UNLABELLED} number {number} is taken"), true),
        };
    ways.iter().zip(1..).map(claim).collect()
}
