//! What a sketched sequence diagram implies: a class for each participant, and its operations and links.

use heck::ToUpperCamelCase;
use indexmap::IndexMap;
use itertools::Itertools;
use oclave_model::TextRange;
use oclave_syntax::diagram::Text;
use oclave_syntax::diagram::sequence::{
    Fragment, FragmentKind, Message, ParticipantKind, Sequence, StatementKind,
};
use oclave_syntax::markup::plain;
use oclave_syntax::ocl::{quote_string, split_prefix};

use super::draft::{Draft, without_prefix};
use crate::actions::guess::type_of_literal;
use crate::text::{is_identifier, range_of, upper_first};
use crate::trees::{messages, participant_names, sequence_statements};

/// Gives the argument of `'@context`.
pub(super) fn read(draft: &mut Draft<'_>, sequence: &Sequence) -> Option<String> {
    let first = messages(&sequence.statements).next()?;
    let mut reader =
        Reader { draft, classes: IndexMap::new(), calls: Vec::new(), replies: Vec::new() };
    reader.name_classes(sequence, first.from.as_ref());
    let subject = reader.class(first.to.as_ref())?;
    for statement in sequence_statements(&sequence.statements) {
        match &statement.kind {
            StatementKind::Message(message) => reader.message(message, statement.range, &subject),
            StatementKind::Return(Some(label)) => {
                let call = reader.calls.len().checked_sub(1);
                reader.replies.extend(call.map(|call| (call, label.range)));
            }
            StatementKind::Fragment(fragment) => reader.fragment(fragment, &subject),
            _ => {}
        }
    }
    reader.type_replies();
    match reader.calls.iter().filter(|call| call.sender.is_none()).exactly_one() {
        Ok(only) => Some(format!("{subject}::{}", only.operation)),
        Err(_) => Some(subject),
    }
}

struct Reader<'a, 'text> {
    draft: &'a mut Draft<'text>,
    /// By participant. Those outside the system have none.
    classes: IndexMap<oclave_model::Name, String>,
    calls: Vec<Call>,
    /// Each label, with the position of the call that it answers.
    replies: Vec<(usize, TextRange)>,
}

struct Call {
    sender: Option<String>,
    receiver: String,
    operation: String,
}

impl Reader<'_, '_> {
    fn class(&self, participant: Option<&Text>) -> Option<String> {
        self.classes.get(&participant?.text).cloned()
    }

    /// A lifeline has the class that it states, or else the one that it is named after.
    fn name_classes(&mut self, sequence: &Sequence, driver: Option<&Text>) {
        let declared = sequence.participants.iter().into_group_map_by(|it| &it.name.text);
        for name in participant_names(sequence) {
            let declaration = declared.get(&name.text).map(|all| all[0]);
            if declaration.is_some_and(|it| it.kind == ParticipantKind::Actor)
                || driver.is_some_and(|driver| driver.text == name.text)
            {
                continue;
            }
            let class = self.class_of(name, declaration.and_then(|it| it.display.as_ref()));
            self.draft.class(&class);
            self.classes.insert(name.text.clone(), class);
        }
    }

    /// Where neither the name nor the drawn text can name a class, that text is changed to one that can.
    fn class_of(&mut self, name: &Text, display: Option<&Text>) -> String {
        let shown = display.unwrap_or(name);
        let is_prose = shown.text.contains(' ') && !shown.text.contains(':');
        match shown.text.split_once(':').map(|(_, class)| class.trim()) {
            Some(stated) if is_identifier(stated) => stated.into(),
            _ if is_identifier(&shown.text) => upper_first(&shown.text),
            _ if is_prose && is_identifier(&name.text) => upper_first(&name.text),
            _ => {
                let words = plain(&shown.text).to_upper_camel_case();
                let class = if is_identifier(&words) { words } else { format!("Part{words}") };
                self.draft.replace(shown.range, class.clone());
                class
            }
        }
    }

    fn message(&mut self, message: &Message, statement: TextRange, subject: &str) {
        let (sender, receiver) =
            (self.class(message.from.as_ref()), self.class(message.to.as_ref()));
        // The test reaches every other object through the one under test.
        let linked = sender.as_deref().unwrap_or(subject);
        let target = receiver.clone().filter(|it| it != linked && !message.is_reply);
        self.draft.class(linked).links.extend(target);
        let Some(label) = &message.label else {
            if let Some(receiver) = receiver.filter(|_| !message.is_reply) {
                let has_colon = self.draft.text[statement].ends_with(':');
                let label = if has_colon { " handle()" } else { " : handle()" };
                self.draft.replace(TextRange::empty(statement.end()), label.into());
                self.draft.operation(&receiver, "handle", Vec::new());
                self.calls.push(Call { sender, receiver, operation: "handle".into() });
            }
            return;
        };
        let (text, rest) = (self.draft.text, without_prefix(self.draft.text, label.range));
        let guard = split_prefix(&label.text, label.range.start()).guard;
        sender.iter().zip(guard).for_each(|(sender, guard)| self.draft.guard(sender, guard));
        let Some(receiver) = receiver.clone().filter(|_| !message.is_reply) else {
            let is_answered =
                |it: &Call| Some(&it.receiver) == sender.as_ref() && it.sender == receiver;
            let call = self.calls.iter().rposition(is_answered);
            return self.replies.extend(call.map(|call| (call, rest)));
        };
        let assigned = text[rest].split_once(":=").filter(|(name, _)| is_identifier(name.trim()));
        let call = assigned.map_or(rest, |(_, call)| range_of(text, call.trim_start()));
        let operation = self.draft.call(sender.as_deref(), &receiver, call);
        if let Some(sender) = &sender {
            self.draft.class(sender).known.extend(assigned.map(|(name, _)| name.trim().to_owned()));
        }
        if let Some((name, _)) = assigned {
            let ty = crate::actions::guess::type_of_name(text, name.trim());
            self.draft.class(&receiver).operations[&operation].result = Some(ty);
        }
        self.calls.push(Call { sender, receiver, operation });
    }

    fn fragment(&mut self, fragment: &Fragment, subject: &str) {
        if matches!(fragment.kind, FragmentKind::Par | FragmentKind::Critical | FragmentKind::Group)
        {
            return;
        }
        let first = messages(&fragment.operands[0].statements).next();
        let reader = first.and_then(|it| self.class(it.from.as_ref()));
        for guard in fragment.operands.iter().flat_map(|operand| &operand.guard) {
            let is_count = guard.text.starts_with(|first: char| first.is_ascii_digit());
            if !(fragment.kind == FragmentKind::Loop && is_count) {
                self.draft.guard(reader.as_deref().unwrap_or(subject), guard.range);
            }
        }
    }

    /// Where an operation's replies are not all literals of one type, their words become strings.
    fn type_replies(&mut self) {
        let text = self.draft.text;
        let literal = |range: &TextRange| {
            let is_alone = text[*range].starts_with('\'') || !text[*range].contains(' ');
            type_of_literal(&text[*range]).filter(|_| is_alone)
        };
        let by_operation = self.replies.iter().map(|(call, label)| {
            ((&self.calls[*call].receiver, &self.calls[*call].operation), *label)
        });
        for ((class, name), labels) in by_operation.into_group_map() {
            let operation = &mut self.draft.class(class).operations[name];
            let common = labels.iter().map(literal).all_equal_value().ok().flatten();
            if operation.result.is_some() && common.is_none() {
                continue;
            }
            operation.result = common.or(Some("String"));
            for &label in labels.iter().filter(|_| common.is_none()) {
                self.draft.replace(label, quote_string(&plain(&text[label])));
            }
        }
    }
}
