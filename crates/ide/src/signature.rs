//! The parameters of the call that is being typed.

use oclave_model::{Database, SourceFile, TextSize, scope};

use crate::completion::{Situation, candidates, probe, situation};
use crate::text::{line_before, word_at};
use crate::{Completion, model_file};

pub struct SignatureHelp {
    /// Never empty.
    pub overloads: Vec<Completion>,
    /// The position of the argument at the cursor.
    pub argument: usize,
}

/// The database is left as it was.
pub fn signature_help(
    db: &mut Database,
    file: SourceFile,
    offset: TextSize,
) -> Option<SignatureHelp> {
    let text = file.text(db);
    let before = line_before(text, offset);
    let (bracket, argument) = open_call(before)?;
    let word = word_at(text, offset - TextSize::of(&before[bracket..]));
    let name = text[word].to_owned();
    let Situation::Expression(_) = situation(db, file, word.start()) else { return None };
    let missing = probe(db, file, word)?;
    let mut overloads = candidates(&scope(db, model_file(db, file)?), &missing);
    overloads.retain(|it| it.label == name && it.parameters.is_some());
    (!overloads.is_empty()).then_some(SignatureHelp { overloads, argument })
}

/// The innermost open bracket that follows a name, and how many of its arguments are finished.
fn open_call(line: &str) -> Option<(usize, usize)> {
    let (mut open, mut is_quoted) = (Vec::new(), false);
    for (index, letter) in line.char_indices() {
        match letter {
            '\'' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' | '{' => open.push((index, 0)),
            ')' | '}' => _ = open.pop(),
            ',' => open.last_mut().into_iter().for_each(|(_, commas)| *commas += 1),
            _ => {}
        }
    }
    let is_call = |&(index, _): &(usize, usize)| {
        line[index..].starts_with('(') && line[..index].ends_with(crate::text::is_name_letter)
    };
    open.into_iter().rfind(is_call)
}
