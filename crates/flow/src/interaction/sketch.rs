//! Messages in words.

use oclave_model::Name;

use super::Lowering;
use super::cursor::Cursor;
use super::script::Send;
use crate::words::one_line;
use crate::{ElementKind, Guard, Node, NodeKind, Stimulus};

impl Lowering<'_> {
    /// What an actor or the first sender does is a step of the test; all else is what the tester expects.
    pub(super) fn sketch_message(&mut self, cursor: &mut Cursor, send: &Send) {
        let label = one_line(&send.label.text);
        let sentence = self.sentence(send, &label);
        let stem = if label.is_empty() { &sentence } else { label.as_str() };
        let element = self.builder.element(ElementKind::Message, stem, &sentence, send.range);
        self.source.tag(&mut self.builder, element, send.statement);

        let mut node = Node::new(NodeKind::Message, Some(element));
        let is_step = self.cast[send.from].is_outside
            || self.driver == Some(send.from) && send.to != send.from;
        if is_step {
            let wait = self.builder.then(cursor.at, Node::new(NodeKind::Wait, None));
            cursor.at = self.builder.exit(wait, Guard::Stimulus(Stimulus::Words(sentence)), None);
        } else {
            node.phrases.push(sentence);
        }
        cursor.at = self.builder.then(cursor.at, node);
        cursor.informed.insert(send.to);
        self.senders.insert(send.from);
    }

    fn sentence(&self, send: &Send, label: &str) -> Name {
        let (from, to) = (&self.cast[send.from].words, &self.cast[send.to].words);
        let is_answer = send.is_reply && self.answers(send);
        let mut sentence = match (send.creates, send.from == send.to, is_answer) {
            (true, ..) => format!("{from} creates {to}"),
            (_, true, _) if label.is_empty() => format!("{from} works on its own"),
            (_, true, _) => from.to_string(),
            (.., true) => format!("{from} replies to {to}"),
            _ if label.is_empty() => format!("{from} calls {to}"),
            _ => format!("{from} sends {to}"),
        };
        if !label.is_empty() {
            sentence.extend([": ", label]);
        }
        if send.is_lost {
            sentence.push_str(" (it does not arrive)");
        }
        sentence.into()
    }

    /// Some authors dot every arrow, so one is a reply only if its receiver has sent something before.
    fn answers(&self, send: &Send) -> bool {
        self.senders.contains(&send.to)
    }

    pub(super) fn remark(&mut self, cursor: &mut Cursor, words: Name) {
        cursor.at = self.builder.then(cursor.at, Node { phrases: vec![words], ..Node::default() });
    }
}
