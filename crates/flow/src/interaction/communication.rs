//! Communication diagrams, where the numbers alone give the order.

use std::collections::{BTreeMap, BTreeSet};

use oclave_model::{Code, Diagnostic, TextRange, TextSize};
use oclave_syntax::diagram::Text;
use oclave_syntax::diagram::structure::{EntityKind, Head, Structure};
use oclave_syntax::ocl::{self, Prefix};

use super::Lowering;
use super::cast::Cast;
use super::cursor::Cursor;
use super::fork::{Arm, Order};
use super::numbering::{Numbered, Plan, plan, without_letter};
use super::renumber::explain;
use super::script::Send;

/// Alternatives in concurrent threads multiply.
const THREAD_LIMIT: usize = 256;
const NESTING_LIMIT: usize = 64;

pub(super) struct Message {
    pub(super) send: Send,
    pub(super) prefix: Prefix,
}

/// In the order of the text.
pub(super) fn read(structure: &Structure, cast: &mut Cast) -> Vec<Message> {
    for entity in &structure.entities {
        cast.declare(&entity.name, entity.display.as_ref(), entity.kind == EntityKind::Actor);
    }
    let mut messages: Vec<Message> = Vec::new();
    for relation in &structure.relations {
        let [mut from, mut to] = [&relation.left, &relation.right]
            .map(|end| cast.declare(&end.name, None, end.shape == Some(EntityKind::Actor)));
        if relation.left.head == Head::Arrow && relation.right.head != Head::Arrow {
            (from, to) = (to, from);
        }
        for label in relation.label.iter().flat_map(split_label) {
            let prefix = ocl::split_prefix(&label.text, label.range.start());
            let send = Send {
                statement: relation.range,
                ..Send::new(label.range, Some(&label), from, to)
            };
            messages.push(Message { send, prefix });
        }
    }
    messages
}

/// A line of a label starts a new message if it starts with a number.
fn split_label(label: &Text) -> Vec<Text> {
    let breaks = label.text.match_indices("\\n").map(|(index, _)| index);
    let starts = breaks
        .filter(|index| ocl::split_prefix(&label.text[index + 2..], 0.into()).number.is_some());
    let mut start = 0;
    let part = |end: usize| {
        let range = TextRange::new(TextSize::new(start as u32), TextSize::new(end as u32));
        start = end + 2;
        Text { text: label.text[range].into(), range: range + label.range.start() }
    };
    starts.chain([label.text.len()]).map(part).filter(|part| !part.text.trim().is_empty()).collect()
}

struct Schedule<'m> {
    messages: Vec<&'m Message>,
    plan: Plan,
    successors: Vec<Vec<usize>>,
}

/// Paths, and the messages of the level that may be sent on them next.
type Thread = (BTreeSet<usize>, Cursor);

impl Lowering<'_> {
    pub(super) fn communicate(&mut self, mut cursor: Cursor, messages: &[Message]) -> Vec<Cursor> {
        let (numbered, unnumbered): (Vec<_>, Vec<_>) =
            messages.iter().partition(|message| message.prefix.number.is_some());
        let mut has_entered = false;
        for message in unnumbered {
            if self.is_outside(message.send.from) && !std::mem::replace(&mut has_entered, true) {
                self.numbered_message(&mut cursor, message, true);
            } else if message.send.label.text.contains('(') {
                let found = Diagnostic::new(
                    self.source.severity(),
                    Code::SequenceNumbering,
                    message.send.range,
                    "this message has no number",
                );
                self.report(
                    found.with_help("Numbers give the order here. Write `2: operation()`."),
                );
            }
        }
        match self.schedule(numbered) {
            Some(schedule) => self.level(cursor, &schedule, None),
            None => vec![cursor],
        }
    }

    fn schedule<'m>(&mut self, messages: Vec<&'m Message>) -> Option<Schedule<'m>> {
        let written: Vec<_> = messages
            .iter()
            .filter_map(|it| Some((it.prefix.number.as_ref()?, &it.prefix)))
            .collect();
        if let Some((deep, _)) =
            written.iter().find(|(number, _)| number.parts.len() > NESTING_LIMIT)
        {
            self.refuse(deep.range, format!("messages are nested more than {NESTING_LIMIT} deep"));
            return None;
        }
        let numbers: Vec<_> = (written.iter())
            .map(|(number, prefix)| Numbered {
                number: number.parts.clone(),
                predecessors: prefix.predecessors.clone(),
            })
            .collect();
        let plan = match plan(&numbers) {
            Ok(plan) => plan,
            Err(faults) => {
                self.builder.sink.diagnostics.extend(explain(
                    &written,
                    &numbers,
                    &faults,
                    self.source.severity(),
                ));
                return None;
            }
        };
        let mut successors = vec![Vec::new(); messages.len()];
        for (message, predecessors) in plan.predecessors.iter().enumerate() {
            predecessors.iter().for_each(|&before| successors[before].push(message));
        }
        Some(Schedule { messages, plan, successors })
    }

    fn refuse(&mut self, range: TextRange, message: String) {
        let found =
            Diagnostic::new(self.source.severity(), Code::SequenceNumbering, range, message);
        self.report(found.with_help("Split the diagram into smaller ones."));
    }

    /// Lowers the messages directly under `parent`, each once for every distinct thing left to do after it.
    fn level(
        &mut self,
        cursor: Cursor,
        schedule: &Schedule<'_>,
        parent: Option<usize>,
    ) -> Vec<Cursor> {
        let order = schedule.plan.levels.get(&parent).map_or(&[][..], Vec::as_slice);
        let first =
            order.iter().copied().filter(|&message| schedule.plan.predecessors[message].is_empty());
        let mut threads: Vec<Thread> = vec![(first.collect(), cursor)];
        for &message in order {
            let group = schedule.alternatives(message, order);
            let mut due = BTreeMap::<BTreeSet<usize>, Vec<Cursor>>::new();
            for (pending, cursor) in
                threads.extract_if(.., |(pending, _)| pending.contains(&message))
            {
                due.entry(pending.into_iter().filter(|it| !group.contains(it)).collect())
                    .or_default()
                    .push(cursor);
            }
            for (others, cursors) in due {
                let Some(cursor) = self.merge(cursors) else { continue };
                let ends = self
                    .concurrently(!others.is_empty(), |this| this.group(cursor, schedule, &group));
                threads.extend(ends.into_iter().map(|(next, cursor)| (&next | &others, cursor)));
            }
            if threads.len() > THREAD_LIMIT {
                let range = schedule.messages[message].send.range;
                self.refuse(
                    range,
                    format!("the threads combine in more than {THREAD_LIMIT} ways here"),
                );
                break;
            }
        }
        threads.into_iter().map(|(_, cursor)| cursor).collect()
    }

    fn group(
        &mut self,
        mut cursor: Cursor,
        schedule: &Schedule<'_>,
        group: &[usize],
    ) -> Vec<Thread> {
        let first = schedule.messages[group[0]];
        self.check_control(&mut cursor, &first.send);
        let reader = self.reader(&cursor, Some(first.send.from));
        let after =
            |message: usize| schedule.successors[message].iter().copied().collect::<BTreeSet<_>>();
        if first.prefix.repeats || first.prefix.guard.is_none() {
            let mut body = |this: &mut Self, cursor| this.nested(cursor, schedule, group[0]);
            let ends = match first.prefix.repeats {
                true => self.repeat(cursor, reader, &first.arm(), &mut body),
                false => body(self, cursor),
            };
            return ends.into_iter().map(|cursor| (after(group[0]), cursor)).collect();
        }
        let arms: Vec<_> = group.iter().map(|&message| schedule.messages[message].arm()).collect();
        let order = if first.letter().is_some() { Order::Free } else { Order::Written };
        let mut arrivals = self.fork(cursor, reader, &arms, order).into_iter();
        let mut threads = Vec::new();
        for (&message, arrival) in group.iter().zip(&mut arrivals) {
            threads.extend(
                self.nested(arrival, schedule, message)
                    .into_iter()
                    .map(|cursor| (after(message), cursor)),
            );
        }
        // Where a message is skipped, only those go on whose senders have control without it.
        for cursor in arrivals {
            let mut next = if order == Order::Free { BTreeSet::new() } else { after(group[0]) };
            next.retain(|&message| self.has_control(&cursor, schedule.messages[message].send.from));
            threads.push((next, cursor));
        }
        threads
    }

    /// A message and all that is nested in it.
    fn nested(
        &mut self,
        mut cursor: Cursor,
        schedule: &Schedule<'_>,
        position: usize,
    ) -> Vec<Cursor> {
        let message = schedule.messages[position];
        let children = schedule.plan.levels.get(&Some(position));
        if let Some(child) =
            children.and_then(|children| children.first()).map(|&child| schedule.messages[child])
            && child.send.from != message.send.to
        {
            let [receiver, sender] =
                [message.send.to, child.send.from].map(|who| &self.cast[who].words);
            let text =
                format!("this is nested in a message to `{receiver}`, but `{sender}` sends it");
            let found = Diagnostic::new(
                self.source.severity(),
                Code::SequenceNumbering,
                child.number_range(),
                text,
            );
            self.report(
                found.with_help(
                    "The first nested message comes from the receiver of the outer one.",
                ),
            );
            self.excuse(&mut cursor, child.send.from);
        }
        // A call from outside lasts until the next one.
        let is_step = self.is_outside(message.send.from);
        let depth = if is_step { usize::MAX } else { cursor.stack.len() };
        self.numbered_message(&mut cursor, message, children.is_some());
        let mut cursors = self.level(cursor, schedule, Some(position));
        cursors.iter_mut().for_each(|cursor| self.unwind(cursor, depth));
        cursors
    }

    fn numbered_message(&mut self, cursor: &mut Cursor, message: &Message, activates: bool) {
        let send =
            Send { activates, label: message.part(message.prefix.rest), ..message.send.clone() };
        self.check_control(cursor, &message.send);
        if self.is_sketch() {
            self.sketch_message(cursor, &send);
        } else {
            let label = self.parsed(ocl::parse_message(&send.label.text, send.label.range.start()));
            self.typed_message(cursor, &send, label.action.as_ref());
        }
    }
}

impl Schedule<'_> {
    /// The guarded messages that differ from this one only in their letter, itself first.
    fn alternatives(&self, position: usize, level: &[usize]) -> Vec<usize> {
        let is_alternative = |message: &Message| {
            message.letter().is_some() && message.prefix.guard.is_some() && !message.prefix.repeats
        };
        if !is_alternative(self.messages[position]) {
            return vec![position];
        }
        let stem = |position: usize| {
            self.messages[position]
                .prefix
                .number
                .as_ref()
                .map(|number| without_letter(&number.parts))
        };
        let predecessors = &self.plan.predecessors;
        let siblings =
            level.iter().copied().filter(|&other| predecessors[other] == predecessors[position]);
        siblings
            .filter(|&other| is_alternative(self.messages[other]) && stem(other) == stem(position))
            .collect()
    }
}

impl Message {
    fn letter(&self) -> Option<char> {
        self.prefix.number.as_ref()?.parts.last()?.letter
    }

    fn number_range(&self) -> TextRange {
        self.prefix.number.as_ref().map_or(self.send.range, |number| number.range)
    }

    pub(super) fn part(&self, range: TextRange) -> Text {
        Text { text: self.send.label.text[range - self.send.label.range.start()].into(), range }
    }

    pub(super) fn arm(&self) -> Arm {
        let guard =
            self.part(self.prefix.guard.unwrap_or(TextRange::empty(self.send.label.range.start())));
        let first_message = Some(self.part(self.prefix.rest).text);
        Arm { range: self.send.range, statement: self.send.statement, guard, first_message }
    }
}

/// The message without a number that starts it all, or else message 1.
pub(super) fn first_send(messages: &[Message]) -> Option<&Send> {
    let calls =
        messages.iter().filter(|it| it.prefix.number.is_some() || it.send.label.text.contains('('));
    let first = calls.min_by_key(|it| it.prefix.number.as_ref().map(|number| &number.parts));
    first.map(|message| &message.send)
}
