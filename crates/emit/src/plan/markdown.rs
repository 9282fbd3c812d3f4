//! A table of steps for each test.

use itertools::Itertools;

use super::Case;

pub(super) fn text(cases: &[Case], model_file: &str) -> String {
    let mut blocks = vec![format!("# Test plan for {}", escaped(model_file))];
    for cases in cases.chunk_by(|one, other| one.diagram == other.diagram) {
        blocks.push(format!("## {}", escaped(&cases[0].diagram)));
        for case in cases {
            blocks.push(format!("### {}", escaped(&case.name)));
            blocks.extend(
                (!case.summary.is_empty()).then(|| format!("Covers: {}", escaped(&case.summary))),
            );
            blocks.extend(
                (!case.requirements.is_empty())
                    .then(|| format!("Requirements: {}", escaped(&case.requirements.join(", ")))),
            );
            blocks.push(table(case));
        }
    }
    blocks.join("\n\n") + "\n"
}

fn table(case: &Case) -> String {
    let cell = |texts: &[String]| texts.iter().map(|text| escaped(text)).join("<br>");
    let rows = case.rows.iter().zip(1..).map(|(row, number)| {
        format!(
            "\n| {number} | {} | {} | {} |",
            cell(&row.arrange),
            cell(row.act.as_slice()),
            cell(&row.expect)
        )
    });
    format!("| Step | Arrange | Do | Expect |\n|---|---|---|---|{}", rows.format(""))
}

/// An underscore inside a word is no emphasis, and names have many.
fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for (index, letter) in text.char_indices() {
        let is_inside_word = text[..index].ends_with(char::is_alphanumeric)
            && text[index + letter.len_utf8()..].starts_with(char::is_alphanumeric);
        if "\\`*[]<>|&~#$".contains(letter) || letter == '_' && !is_inside_word {
            out.push('\\');
        }
        out.push(letter);
    }
    out
}
