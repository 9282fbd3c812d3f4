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
            StatementKind::Message(message) => reader.message(message),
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
            let shown = declaration.and_then(|it| it.display.as_ref()).unwrap_or(name).as_str();
            let stated = shown.split_once(':').map(|(_, class)| class.trim());
            let mut spellings = stated.into_iter().chain([shown, name.as_str()]);
            let class =
                spellings.find(|it| is_identifier(it)).map(upper_first).unwrap_or_else(|| {
                    let class = plain(&name.text).to_upper_camel_case();
                    self.draft.replace(name.range, class.clone());
                    class
                });
            self.draft.class(&class);
            self.classes.insert(name.text.clone(), class);
        }
    }

    fn message(&mut self, message: &Message) {
        let Some(label) = &message.label else { return };
        let (sender, receiver) =
            (self.class(message.from.as_ref()), self.class(message.to.as_ref()));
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
            let class = self.draft.class(sender);
            class.links.extend((*sender != receiver).then(|| receiver.clone()));
            class.known.extend(assigned.map(|(name, _)| name.trim().to_owned()));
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
