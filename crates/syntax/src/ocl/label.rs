//! The labels of typed diagrams: messages, guards, loop headers, transitions and actions.

use super::lexer::Token;
use super::parser::{Parsed, Parser, Tokens};
use super::text::unquote;
use super::{
    Binding, CollectionItem, CollectionKind, Declaration, Expression, ExpressionKind, Feature,
    Identifier, Path, Prefix, Source, split_prefix,
};
use crate::{Name, TextRange, TextSize};

/// The label of a call or a reply.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Message {
    pub prefix: Prefix,
    pub condition: Option<Condition>,
    /// `None` when nothing follows the prefix.
    pub action: Option<Action>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    /// `[guard]`
    Guard(Guard),
    /// `*[iteration]`
    Iteration(LoopHeader),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Guard {
    /// Without the square brackets.
    pub range: TextRange,
    pub kind: GuardKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum GuardKind {
    Expression(Expression),
    /// `"words"`: a choice of the environment.
    Quoted(Name),
    /// `else`, or no text at all.
    Else,
    /// `throws Name`
    Throws(Identifier),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum LoopHeader {
    /// No text.
    Unbounded,
    While(Guard),
    /// `min, max`, in round brackets or not, and then perhaps `[guard]`. `max` is `None` for `*`. `n times`
    /// gives both bounds, and so does a lone number.
    Bounds {
        min: Expression,
        max: Option<Expression>,
        guard: Option<Guard>,
    },
    /// `x : collection` or `x in collection`. `i := 1..n` arrives as `i : Sequence{1..n}`.
    Each {
        variable: Identifier,
        collection: Expression,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Action {
    pub range: TextRange,
    pub kind: ActionKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ActionKind {
    /// A call (see [`Expression::as_call`] and [`Expression::as_name`]), a reply's value, or a broken action.
    Expression(Expression),
    /// `target := value`, where the value may be a call.
    Assign { target: Expression, value: Expression },
    /// `send receiver.signal(arguments)`
    Send { receiver: Option<Expression>, signal: Identifier, arguments: Vec<Expression> },
    /// `[target :=] create [Class](attribute = value, …)`
    Create { target: Option<Expression>, class: Option<Path>, values: Vec<Binding> },
    /// `throw Name`
    Throw(Identifier),
}

/// `trigger, trigger [guard] / action; action`. `entry / action` and `Entry: action` have an event named so.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Transition {
    /// Empty for a completion transition.
    pub triggers: Vec<Trigger>,
    pub guard: Option<Guard>,
    pub actions: Vec<Action>,
    /// Whether the effect is `defer`.
    pub defers: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Trigger {
    pub range: TextRange,
    pub kind: TriggerKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TriggerKind {
    Event {
        name: Identifier,
        parameters: Vec<Declaration>,
    },
    /// `after(amount unit)`; `unit` is in milliseconds.
    After {
        amount: Expression,
        unit: u32,
    },
    When(Expression),
    /// Text with a syntax error, already reported.
    Broken,
}

pub fn parse_message(text: &str, base: TextSize) -> Parsed<Message> {
    let prefix = split_prefix(text, base);
    let condition = prefix.guard.map(|range| {
        Parser::run(&text[range - base], range.start(), |parser, tokens| match prefix.repeats {
            true => Condition::Iteration(parser.loop_header(tokens)),
            false => Condition::Guard(parser.guard(tokens)),
        })
    });
    let action =
        Parser::run(&text[prefix.rest - base], prefix.rest.start(), Parser::message_action);
    let (condition, mut errors) = match condition {
        Some(condition) => (Some(condition.tree), condition.errors),
        None => (prefix.repeats.then_some(Condition::Iteration(LoopHeader::Unbounded)), Vec::new()),
    };
    errors.extend(action.errors);
    Parsed { tree: Message { prefix, condition, action: action.tree }, errors }
}

/// Reads a guard, with or without its square brackets.
pub fn parse_guard(text: &str, base: TextSize) -> Parsed<Guard> {
    Parser::run(text, base, Parser::guard)
}

/// Reads what follows `loop`, with or without square brackets.
pub fn parse_loop_header(text: &str, base: TextSize) -> Parsed<LoopHeader> {
    Parser::run(text, base, Parser::loop_header)
}

pub fn parse_transition(text: &str, base: TextSize) -> Parsed<Transition> {
    Parser::run(text, base, Parser::transition)
}

/// Reads `signal(parameters)`, `after(10 ms)` or `when(condition)`.
pub fn parse_trigger(text: &str, base: TextSize) -> Parsed<Trigger> {
    Parser::run(text, base, Parser::trigger)
}

/// Reads actions separated by `;`.
pub fn parse_actions(text: &str, base: TextSize) -> Parsed<Vec<Action>> {
    Parser::run(text, base, Parser::actions)
}

/// The length of a unit of time.
pub fn milliseconds_in(unit: &str) -> Option<u32> {
    Some(match unit {
        "ms" | "msec" | "millisecond" | "milliseconds" => 1,
        "s" | "sec" | "secs" | "second" | "seconds" => 1_000,
        "min" | "mins" | "minute" | "minutes" => 60_000,
        "h" | "hour" | "hours" => 3_600_000,
        "d" | "day" | "days" => 86_400_000,
        _ => return None,
    })
}

fn in_round(tokens: Tokens<'_>) -> Option<Tokens<'_>> {
    tokens.inside(Token::OpenRound, Token::CloseRound)
}

fn unbracketed(tokens: Tokens<'_>) -> Tokens<'_> {
    tokens.inside(Token::OpenSquare, Token::CloseSquare).unwrap_or(tokens)
}

impl Parser<'_> {
    fn guard(&mut self, tokens: Tokens<'_>) -> Guard {
        let tokens = unbracketed(tokens);
        let range = tokens.range();
        let kind = match (tokens.len(), tokens.at(0)) {
            (0, _) | (1, Some(Token::Else)) => GuardKind::Else,
            (1, Some(Token::String)) if self.text(range).starts_with('"') => {
                GuardKind::Quoted(unquote(self.text(range)))
            }
            (2, _) if self.word(tokens, 0) == "throws" && tokens.at(1) == Some(Token::Name) => {
                GuardKind::Throws(self.identifier(tokens, 1))
            }
            _ => GuardKind::Expression(self.expression(tokens)),
        };
        Guard { range, kind }
    }

    fn loop_header(&mut self, tokens: Tokens<'_>) -> LoopHeader {
        let mut tokens = unbracketed(tokens);
        while matches!(self.word(tokens, 0), "for" | "each" | "foreach" | "while")
            && tokens.at(1) == Some(Token::Name)
        {
            tokens = tokens.skip(1);
        }
        if tokens.is_empty() {
            return LoopHeader::Unbounded;
        }
        if tokens.at(0) == Some(Token::Name)
            && matches!(tokens.at(1), Some(Token::Colon | Token::In | Token::Assign))
        {
            return LoopHeader::Each {
                variable: self.identifier(tokens, 0),
                collection: self.range(tokens.skip(2)),
            };
        }
        self.bounds(tokens).unwrap_or_else(|| LoopHeader::While(self.guard(tokens)))
    }

    /// A collection, or `first..last`.
    fn range(&mut self, tokens: Tokens<'_>) -> Expression {
        let Some((first, last)) = tokens.split_once(Token::DotDot) else {
            return self.expression(tokens);
        };
        let items = vec![CollectionItem {
            first: self.expression(first),
            last: Some(self.expression(last)),
        }];
        Expression::new(
            tokens.range(),
            ExpressionKind::Collection { kind: CollectionKind::Sequence, element: None, items },
        )
    }

    fn bounds(&mut self, tokens: Tokens<'_>) -> Option<LoopHeader> {
        let length = tokens.find(|token| token == Token::OpenSquare).unwrap_or(tokens.len());
        let bounds = in_round(tokens.take(length)).unwrap_or(tokens.take(length));
        let (min, max) = match bounds
            .split_once(Token::Comma)
            .or_else(|| bounds.split_once(Token::DotDot))
        {
            Some(_) if bounds.at(0) == Some(Token::Let) => return None,
            Some(pair) => pair,
            None if bounds.len() > 1 && self.word(bounds, bounds.len() - 1) == "times" => {
                (bounds.take(bounds.len() - 1), bounds.take(bounds.len() - 1))
            }
            None if bounds.len() == 1 && bounds.at(0) == Some(Token::Integer) => (bounds, bounds),
            None => return None,
        };
        let is_exact = min.range() == max.range();
        let min = self.expression(min);
        let max = match max.at(0) {
            _ if is_exact => Some(min.clone()),
            Some(Token::Star) if max.len() == 1 => None,
            _ => Some(self.expression(max)),
        };
        Some(LoopHeader::Bounds {
            min,
            max,
            guard: (length < tokens.len()).then(|| self.guard(tokens.skip(length))),
        })
    }

    fn transition(&mut self, tokens: Tokens<'_>) -> Transition {
        let mut transition = Transition::default();
        let effect = tokens.find(|token| matches!(token, Token::Slash | Token::Colon));
        let head = tokens.take(effect.unwrap_or(tokens.len()));
        let guard = head.find(|token| matches!(token, Token::OpenSquare | Token::Else));
        let triggers = head.take(guard.unwrap_or(head.len()));
        if !triggers.is_empty() {
            transition.triggers =
                triggers.split(Token::Comma).map(|trigger| self.trigger(trigger)).collect();
        }
        transition.guard = guard.map(|start| self.transition_guard(head.skip(start)));
        if let Some(effect) = effect.map(|slash| tokens.skip(slash + 1)) {
            transition.defers = effect.len() == 1 && self.word(effect, 0) == "defer";
            if !transition.defers {
                transition.actions = self.actions(effect);
            }
        }
        transition
    }

    fn transition_guard(&mut self, tokens: Tokens<'_>) -> Guard {
        if tokens.at(0) == Some(Token::Else) || unbracketed(tokens).len() < tokens.len() {
            return self.guard(tokens);
        }
        let errors = self.errors.len();
        let inside = self
            .expression(tokens.take(tokens.find(Token::closes).unwrap_or(tokens.len())).skip(1));
        if self.errors.len() == errors {
            self.error(
                tokens.range(),
                "a guard must end with `]`",
                "write `trigger [guard] / action`",
            );
        }
        let broken = Expression::new(tokens.range(), ExpressionKind::Broken(Some(inside)));
        Guard { range: tokens.range(), kind: GuardKind::Expression(broken) }
    }

    fn trigger(&mut self, tokens: Tokens<'_>) -> Trigger {
        let word = self.word(tokens, 0);
        let rest = tokens.skip(tokens.len().min(1));
        let kind = match (word, in_round(rest)) {
            ("after", inside) if !rest.is_empty() => self.delay(inside.unwrap_or(rest)),
            ("when", _) if !rest.is_empty() => TriggerKind::When(self.expression(rest)),
            (_, inside) if !word.is_empty() && (inside.is_some() || rest.is_empty()) => {
                let parameters = inside.map(|inside| self.declarations(inside)).unwrap_or_default();
                TriggerKind::Event { name: self.identifier(tokens, 0), parameters }
            }
            _ => {
                let help = "write `operation(parameters)`, `after(5 s)` or `when(condition)`";
                self.error(tokens.range(), "this is not a trigger", help);
                TriggerKind::Broken
            }
        };
        Trigger { range: tokens.range(), kind }
    }

    fn delay(&mut self, tokens: Tokens<'_>) -> TriggerKind {
        let last = tokens.len().saturating_sub(1);
        match milliseconds_in(self.word(tokens, last)) {
            Some(unit) => TriggerKind::After { amount: self.expression(tokens.take(last)), unit },
            None => {
                let help = "end it with `ms`, `s`, `min`, `h` or `d`, as in `after(5 s)`";
                self.error(tokens.range(), "this delay has no unit of time", help);
                TriggerKind::Broken
            }
        }
    }

    fn actions(&mut self, tokens: Tokens<'_>) -> Vec<Action> {
        tokens
            .split(Token::Semicolon)
            .filter(|action| !action.is_empty())
            .map(|action| self.action(action))
            .collect()
    }

    fn message_action(&mut self, tokens: Tokens<'_>) -> Option<Action> {
        let range = tokens.range();
        if matches!(self.text(range), "<<create>>" | "«create»") {
            return Some(Action {
                range,
                kind: ActionKind::Create { target: None, class: None, values: Vec::new() },
            });
        }
        let tokens = tokens.skip(usize::from(self.word(tokens, 0) == "return"));
        (!tokens.is_empty()).then(|| self.action(tokens))
    }

    fn action(&mut self, tokens: Tokens<'_>) -> Action {
        let (target, value) = match tokens.split_once(Token::Assign) {
            Some((target, value)) => (Some(self.expression(target)), value),
            None => (None, tokens),
        };
        let names_something = value.at(1) == Some(Token::Name);
        let kind = match (self.word(value, 0), target) {
            ("create", target)
                if names_something || matches!(value.at(1), None | Some(Token::OpenRound)) =>
            {
                self.creation(target, value.skip(1))
            }
            ("send", None) if names_something => self.sending(value.skip(1)),
            ("throw", None) if names_something && value.len() == 2 => {
                ActionKind::Throw(self.identifier(value, 1))
            }
            (_, Some(target)) => ActionKind::Assign { target, value: self.expression(value) },
            (_, None) => ActionKind::Expression(self.expression(value)),
        };
        Action { range: tokens.range(), kind }
    }

    fn creation(&mut self, target: Option<Expression>, tokens: Tokens<'_>) -> ActionKind {
        let open = tokens.find(|token| token == Token::OpenRound).unwrap_or(tokens.len());
        let (name, values) = (tokens.take(open), tokens.skip(open));
        let errors = self.errors.len();
        let class = (!name.is_empty()).then(|| self.expression(name).as_path());
        let values = if values.is_empty() {
            Some(Vec::new())
        } else {
            in_round(values).map(|all| self.bindings(all))
        };
        match values {
            Some(values) if class != Some(None) && self.errors.len() == errors => {
                ActionKind::Create { target, class: class.flatten(), values }
            }
            _ => {
                self.errors.truncate(errors);
                self.broken_action(
                    tokens,
                    "this is not a creation",
                    "write `create Class(attribute = value, …)`",
                )
            }
        }
    }

    fn sending(&mut self, tokens: Tokens<'_>) -> ActionKind {
        let expression = self.expression(tokens);
        if expression.is_broken() {
            return ActionKind::Expression(expression);
        }
        if let ExpressionKind::Feature(Feature { source, name, at_pre: false, arguments }) =
            *expression.kind
            && matches!(source, Source::Implicit | Source::Dot(_))
        {
            let receiver = if let Source::Dot(receiver) = source { Some(receiver) } else { None };
            return ActionKind::Send {
                receiver,
                signal: name,
                arguments: arguments.unwrap_or_default(),
            };
        }
        self.broken_action(tokens, "this is not a signal", "write `send target.signal(arguments)`")
    }

    fn broken_action(&mut self, tokens: Tokens<'_>, message: &str, help: &str) -> ActionKind {
        self.error(tokens.range(), message, help);
        ActionKind::Expression(Expression::broken(tokens.range()))
    }
}
