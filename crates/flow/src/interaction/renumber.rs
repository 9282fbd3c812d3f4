//! `sequence-numbering`: says what is wrong with the numbers, and how to mend it.

use itertools::Itertools;
use oclave_model::{Code, Diagnostic, Edit, Fix, Severity};
use oclave_syntax::ocl::{Number, NumberPart, Prefix};

use super::numbering::{Fault, Numbered, Parts, plan, text_of, with_last, without_letter};

/// Trying a repair plans the whole diagram again.
const REPAIRS_TRIED: usize = 64;

/// One mistyped number makes several faults, so first look for the single change that mends them all.
pub(super) fn explain(
    written: &[(&Number, &Prefix)],
    messages: &[Numbered],
    faults: &[(usize, Fault)],
    severity: Severity,
) -> Vec<Diagnostic> {
    let describe = |(position, fault): &(usize, Fault)| {
        let (number, prefix) = written[*position];
        let (range, message) = match fault {
            Fault::Duplicate => (number.range, format!("there are two messages {}", number.text)),
            Fault::Gap(missing) => (
                number.range,
                format!("there is no message {} before {}", text_of(missing), number.text),
            ),
            Fault::UnknownPredecessor(index) => {
                let named = &prefix.predecessors[*index];
                (
                    named.range,
                    format!("there is no message {} for {} to follow", named.text, number.text),
                )
            }
            Fault::NoParent(parent) => (
                number.range,
                format!(
                    "there is no message {} for {} to be nested in",
                    text_of(parent),
                    number.text
                ),
            ),
            Fault::Cycle => {
                (number.range, format!("message {} waits for one that follows it", number.text))
            }
        };
        Diagnostic::new(severity, Code::SequenceNumbering, range, message)
    };
    if let Some((position, right)) = single_repair(messages, faults) {
        let (number, right) = (written[position].0, text_of(&right));
        let own = faults.iter().find(|(at, _)| *at == position).unwrap_or(&faults[0]);
        let found = Diagnostic { range: number.range, ..describe(own) };
        let found = found.with_help(format!("Message {} should be {right}.", number.text));
        return vec![found.with_fix(format!("Renumber to {right}"), number.range, right)];
    }
    let mut reported = Vec::new();
    let first_of_each = faults.iter().filter(|(position, fault)| {
        let missing = missing_number(&messages[*position], fault);
        let is_new = missing.is_none() || !reported.contains(&missing);
        reported.push(missing);
        is_new
    });
    let with_fix = |fault: &(usize, Fault)| {
        let mut found = describe(fault);
        if let Fault::Gap(missing) = &fault.1 {
            found.fixes.push(close_gap(written, missing));
        }
        found.with_help("Numbers count up from 1 at each level, and `3a/4` says that 4 follows 3a.")
    };
    first_of_each.map(with_fix).collect()
}

fn missing_number(message: &Numbered, fault: &Fault) -> Option<Parts> {
    match fault {
        Fault::Gap(missing) | Fault::NoParent(missing) => Some(missing.clone()),
        Fault::UnknownPredecessor(index) => Some(message.predecessors[*index].parts.clone()),
        Fault::Duplicate | Fault::Cycle => None,
    }
}

fn single_repair(messages: &[Numbered], faults: &[(usize, Fault)]) -> Option<(usize, Parts)> {
    let mut candidates = Vec::new();
    for (position, fault) in faults {
        // The culprit is the message with the fault, or one written a little before it.
        let nearby = (position.saturating_sub(3)..=*position).rev();
        let suspects = faults.iter().map(|(position, _)| *position).chain(nearby);
        match missing_number(&messages[*position], fault) {
            Some(missing) => candidates.extend(suspects.flat_map(|suspect| {
                let letter = messages[suspect].number.last().and_then(|part| part.letter);
                [
                    (suspect, with_last(&missing, |part| part.letter = part.letter.or(letter))),
                    (suspect, missing.clone()),
                ]
            })),
            None => candidates.push((
                *position,
                with_last(&messages[*position].number, |part| {
                    part.index = part.index.saturating_add(1)
                }),
            )),
        }
    }
    // Authors write messages roughly in order, so prefer the repair that keeps to it.
    let disorder = |(position, number): &(usize, Parts)| {
        let index = |number: &Parts| number.iter().map(|part| part.index).collect::<Vec<_>>();
        let before =
            messages[..*position].iter().filter(|other| index(&other.number) > index(number));
        before.count()
            + messages[position + 1..]
                .iter()
                .filter(|other| index(&other.number) < index(number))
                .count()
    };
    candidates.truncate(REPAIRS_TRIED);
    candidates.retain(|(position, number)| {
        let mut repaired = messages.to_vec();
        repaired[*position].number = number.clone();
        plan(&repaired).is_ok()
    });
    let gain = |candidate: &(usize, Parts)| {
        disorder(candidate) as isize
            - disorder(&(candidate.0, messages[candidate.0].number.clone())) as isize
    };
    candidates.into_iter().filter(|candidate| gain(candidate) <= 0).min_by_key(gain)
}

/// Lowers every later number of the level by as much as the gap is wide, wherever it is written.
fn close_gap(written: &[(&Number, &Prefix)], missing: &[NumberPart]) -> Fix {
    let level = missing.len() - 1;
    let is_in_level = |number: &Number| {
        number.parts.len() > level
            && number.parts[..level] == missing[..level]
            && number.parts[level].thread == missing[level].thread
    };
    let numbers = || written.iter().map(|(number, _)| *number).filter(|number| is_in_level(number));
    let before = numbers()
        .map(|number| number.parts[level].index)
        .filter(|&index| index < missing[level].index)
        .max();
    let width = missing[level].index - before.unwrap_or(0);
    let all =
        written.iter().flat_map(|(number, prefix)| prefix.predecessors.iter().chain([*number]));
    let later = all
        .filter(|number| is_in_level(number) && number.parts[level].index > missing[level].index);
    let edits = later.map(|number| {
        let mut parts = number.parts.clone();
        parts[level].index -= width;
        Edit { range: number.range, text: text_of(&parts) }
    });
    Fix { title: "Renumber the later messages".into(), edits: edits.collect() }
}

/// Checks that the numbers in a sequence diagram agree with the order of its lines.
#[derive(Default)]
pub(super) struct LineOrder {
    /// What the next number may follow, as written and as it should be. There are several after a
    /// fragment, whose operands may reuse numbers.
    previous: Vec<(Parts, Parts)>,
    faults: Vec<(Number, Parts)>,
    edits: Vec<Edit>,
}

impl LineOrder {
    pub(super) fn visit(&mut self, number: &Number) {
        if number.parts.iter().any(|part| part.thread.is_some()) {
            return;
        }
        let right = expected(self.previous.iter().map(|(_, right)| right), &number.parts);
        if right != number.parts {
            self.edits.push(Edit { range: number.range, text: text_of(&right) });
            if expected(self.previous.iter().map(|(written, _)| written), &number.parts)
                != number.parts
            {
                self.faults.push((number.clone(), right.clone()));
            }
        }
        self.previous = vec![(number.parts.clone(), right)];
    }

    pub(super) fn position(&self) -> Vec<(Parts, Parts)> {
        self.previous.clone()
    }

    pub(super) fn also_after(&mut self, position: &[(Parts, Parts)]) {
        self.previous = self.previous.iter().chain(position).unique().cloned().collect();
    }

    pub(super) fn diagnostics(self, severity: Severity) -> impl Iterator<Item = Diagnostic> {
        let fix = Fix { title: "Renumber the messages".into(), edits: self.edits };
        self.faults.into_iter().map(move |(number, right)| {
            let message = format!(
                "by the order of the lines, message {} is {}",
                number.text,
                text_of(&right)
            );
            let found = Diagnostic::new(severity, Code::SequenceNumbering, number.range, message);
            Diagnostic {
                fixes: vec![fix.clone()],
                ..found.with_help("Renumber it, or move its line.")
            }
        })
    }
}

/// `number` itself if it can follow one of `previous`, and otherwise the next at its depth.
fn expected<'a>(previous: impl Iterator<Item = &'a Parts>, number: &[NumberPart]) -> Parts {
    let first = NumberPart { thread: None, index: 1, letter: None };
    let letter = number.last().and_then(|part| part.letter);
    let next = |before: &[NumberPart]| match before.get(..number.len()) {
        Some(same)
            if without_letter(same) == without_letter(number)
                && same.last().is_some_and(|it| it.letter.is_some() && it.letter < letter) =>
        {
            number.to_vec()
        }
        Some(same) => with_last(same, |part| {
            *part = NumberPart { index: part.index.saturating_add(1), letter, ..first }
        }),
        None => before.iter().copied().chain([NumberPart { letter, ..first }]).collect(),
    };
    let options: Vec<Parts> = previous.map(|before| next(before)).collect();
    match options.iter().any(|option| option == number) {
        true => number.to_vec(),
        false => options.into_iter().max().unwrap_or_else(|| next(&[])),
    }
}
