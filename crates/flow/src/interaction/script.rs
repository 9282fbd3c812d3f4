//! A sequence diagram as steps: names resolved to lifelines, and activations to the calls that made them.

use oclave_model::{Name, TextRange};
use oclave_syntax::diagram::Text;
use oclave_syntax::diagram::sequence::{
    self as tree, FragmentKind, ParticipantKind, StatementKind,
};

use super::cast::{Cast, Who};
use crate::source::Source;

pub(super) enum Step {
    Send(Send),
    Deactivate(Activation),
    Destroy(Who, TextRange),
    Fragment(FragmentKind, Vec<Operand>),
    Reference(Text, TextRange),
    Remark(Name),
}

#[derive(Clone)]
pub(super) struct Send {
    /// Identifies the message, and is where it is shown.
    pub(super) range: TextRange,
    pub(super) statement: TextRange,
    pub(super) label: Text,
    pub(super) from: Who,
    pub(super) to: Who,
    pub(super) is_reply: bool,
    pub(super) is_async: bool,
    pub(super) is_lost: bool,
    /// Later messages run under it, even if it goes to its own sender.
    pub(super) activates: bool,
    pub(super) creates: bool,
}

pub(super) struct Operand {
    pub(super) header: TextRange,
    pub(super) guard: Text,
    pub(super) steps: Vec<Step>,
}

impl Send {
    pub(super) fn new(range: TextRange, label: Option<&Text>, from: Who, to: Who) -> Self {
        Self {
            range,
            statement: range,
            label: or_empty(label, range),
            from,
            to,
            is_reply: false,
            is_async: false,
            is_lost: false,
            activates: false,
            creates: false,
        }
    }
}

fn or_empty(text: Option<&Text>, line: TextRange) -> Text {
    text.cloned()
        .unwrap_or_else(|| Text { text: Name::default(), range: TextRange::empty(line.end()) })
}

impl Step {
    pub(super) fn first_send(&self) -> Option<&Send> {
        match self {
            Step::Send(send) => Some(send),
            Step::Fragment(_, operands) => {
                operands.iter().find_map(|operand| first_send(&operand.steps))
            }
            _ => None,
        }
    }
}

pub(super) fn first_send(steps: &[Step]) -> Option<&Send> {
    steps.iter().find_map(Step::first_send)
}

pub(super) fn read(
    source: Source<'_>,
    sequence: &tree::Sequence,
    cast: &mut Cast,
    is_borrowed: bool,
) -> Vec<Step> {
    for participant in &sequence.participants {
        cast.declare(
            &participant.name,
            participant.display.as_ref(),
            participant.kind == ParticipantKind::Actor,
        );
    }
    let mut reader = Reader {
        source,
        cast,
        is_borrowed,
        activations: Vec::new(),
        latest: None,
        created: None,
        is_automatic: false,
    };
    reader.steps(&sequence.statements)
}

struct Reader<'a, 'c> {
    source: Source<'a>,
    cast: &'c mut Cast,
    /// The text is another diagram's, read for a `ref`.
    is_borrowed: bool,
    /// PlantUML keeps one stack of them, through every fragment.
    activations: Vec<Activation>,
    latest: Option<Activation>,
    /// Named by a `create` line, and waiting for its first message.
    created: Option<Who>,
    is_automatic: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Activation {
    /// The range of the message.
    pub(super) call: TextRange,
    caller: Who,
    receiver: Who,
}

impl Reader<'_, '_> {
    fn who(&mut self, code: Option<&Text>) -> Who {
        let who = self.cast.mention(code);
        if self.is_borrowed { self.cast.original(who) } else { who }
    }

    fn steps(&mut self, statements: &[tree::Statement]) -> Vec<Step> {
        let mut steps = Vec::with_capacity(statements.len());
        for statement in statements {
            self.statement(statement, &mut steps);
        }
        steps
    }

    fn statement(&mut self, statement: &tree::Statement, steps: &mut Vec<Step>) {
        let range = statement.range;
        match &statement.kind {
            StatementKind::Message(message) => self.message(message, range, steps),
            StatementKind::Return(label) => {
                if let Some(call) = self.activations.pop().or(self.latest) {
                    steps.push(Step::Send(Send {
                        is_reply: true,
                        ..Send::new(range, label.as_ref(), call.receiver, call.caller)
                    }));
                }
            }
            StatementKind::Activate(name) => {
                let receiver = self.who(Some(name));
                let call = self.latest.filter(|call| call.receiver == receiver);
                self.activations.push(call.unwrap_or(Activation {
                    call: range,
                    caller: Who::EDGE,
                    receiver,
                }));
                if let Some(Step::Send(send)) =
                    steps.iter_mut().rfind(|step| !matches!(step, Step::Remark(_)))
                {
                    send.activates |= send.to == receiver;
                }
            }
            StatementKind::Deactivate(name) => {
                let who = name.as_ref().map(|name| self.who(Some(name)));
                steps.extend(self.deactivate(who));
            }
            StatementKind::Create(name) => self.created = Some(self.who(Some(name))),
            StatementKind::Destroy(name) => steps.push(Step::Destroy(self.who(Some(name)), range)),
            StatementKind::Fragment(fragment) => {
                let operands = fragment.operands.iter().map(|operand| Operand {
                    header: operand.header,
                    guard: or_empty(operand.guard.as_ref(), operand.header),
                    steps: self.steps(&operand.statements),
                });
                steps.push(Step::Fragment(fragment.kind, operands.collect()));
            }
            StatementKind::Reference { over, label } => {
                for name in over {
                    self.who(Some(name));
                }
                steps.push(Step::Reference(label.clone(), range));
            }
            StatementKind::AutoActivate(is_on) => self.is_automatic = *is_on,
            StatementKind::Note(note) if self.source.context.is_none() => {
                steps.extend(self.source.note_phrase(*note).map(Step::Remark));
            }
            StatementKind::Note(_) | StatementKind::Divider(_) | StatementKind::Delay(_) => {}
        }
    }

    fn message(&mut self, message: &tree::Message, range: TextRange, steps: &mut Vec<Step>) {
        let (from, to) = (self.who(message.from.as_ref()), self.who(message.to.as_ref()));
        // A `deactivate` written just above the reply must not end the call without its result.
        let is_answered = |call: &Activation| (call.receiver, call.caller) == (from, to);
        if message.is_reply
            && matches!(steps.last(), Some(Step::Deactivate(call)) if is_answered(call))
        {
            steps.pop();
        }
        let activates = message.activates || self.is_automatic && !message.is_reply;
        steps.push(Step::Send(Send {
            is_reply: message.is_reply,
            is_async: message.is_async,
            is_lost: message.is_lost,
            activates,
            creates: message.creates || self.created.take_if(|created| *created == to).is_some(),
            ..Send::new(range, message.label.as_ref(), from, to)
        }));
        if message.deactivates || self.is_automatic && message.is_reply {
            steps.extend(self.deactivate(Some(from)));
        }
        let call = Activation { call: range, caller: from, receiver: to };
        self.latest = Some(call);
        self.activations.extend(activates.then_some(call));
        steps.extend(message.destroys.then_some(Step::Destroy(to, range)));
    }

    fn deactivate(&mut self, who: Option<Who>) -> Option<Step> {
        let index =
            self.activations.iter().rposition(|call| who.is_none_or(|who| call.receiver == who))?;
        Some(Step::Deactivate(self.activations.remove(index)))
    }
}
