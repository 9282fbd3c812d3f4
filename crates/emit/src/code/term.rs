//! Expressions, statements and types in no language, and how each target spells them.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Target;
use super::forms::{Form, Tightness};
use super::text::quoted;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Term {
    /// An identifier, or the digits of a number.
    Word(String),
    Text(String),
    Form(Form, Vec<Term>),
}

impl Form {
    pub(super) fn of(self, parts: impl IntoIterator<Item = Term>) -> Term {
        Term::Form(self, parts.into_iter().collect())
    }

    pub(super) fn alone(self) -> Term {
        self.of([])
    }
}

impl Term {
    pub(super) fn word(word: impl ToString) -> Self {
        Self::Word(word.to_string())
    }

    pub(super) fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub(super) fn spelled(&self, target: Target) -> String {
        let (form, parts) = match self {
            Self::Word(word) => return word.clone(),
            Self::Text(text) => return quoted(text, target),
            Self::Form(form, parts) => (form, parts),
        };
        let (mut code, mut next) = (String::new(), 0);
        let mut pattern = form.pattern(target).chars();
        while let Some(character) = pattern.next() {
            let loosest = match character {
                '$' => None,
                '@' => Some(form.tightness().min(Tightness::Arithmetic)),
                '^' => Some(Tightness::Arithmetic),
                _ => {
                    code.push(character);
                    continue;
                }
            };
            let Some(position) = pattern.next().and_then(|digit| digit.to_digit(10)) else {
                code += &parts[next..].iter().map(|part| part.spelled(target)).join(", ");
                continue;
            };
            next = position as usize + 1;
            let part = &parts[position as usize];
            if loosest.is_some_and(|loosest| part.tightness() <= loosest) {
                code += &format!("({})", part.spelled(target));
            } else {
                code += &part.spelled(target);
            }
        }
        code
    }

    fn tightness(&self) -> Tightness {
        match self {
            Self::Form(form, _) => form.tightness(),
            _ => Tightness::Atom,
        }
    }

    /// The identifiers in its code, by which a template imports only what is used.
    pub(super) fn add_words(&self, target: Target, words: &mut BTreeSet<String>) {
        match self {
            Self::Word(word) => drop(words.insert(word.clone())),
            Self::Text(_) | Self::Form(Form::Comment, _) => {}
            Self::Form(form, parts) => {
                let pattern = form.pattern(target);
                words.extend(pattern.split(|it: char| !it.is_alphabetic()).map(str::to_owned));
                let skipped = usize::from(matches!(form, Form::Let | Form::Named));
                parts.iter().skip(skipped).for_each(|part| part.add_words(target, words));
            }
        }
    }
}
